//! The user's operating system and directories, as a value, so that the paths of every system are testable on any.

use std::collections::HashMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use anyhow::{Context, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OperatingSystem {
    Linux,
    MacOs,
    Windows,
}

pub struct Host {
    pub system: OperatingSystem,
    pub home_directory: PathBuf,
    pub environment: HashMap<OsString, OsString>,
}

impl Host {
    pub fn detect() -> Result<Self> {
        let system = match env::consts::OS {
            "macos" => OperatingSystem::MacOs,
            "windows" => OperatingSystem::Windows,
            _ => OperatingSystem::Linux,
        };
        Ok(Self {
            system,
            home_directory: env::home_dir().context("cannot find your home directory")?,
            environment: env::vars_os().collect(),
        })
    }

    /// Returns the directory in the environment variable `variable`, or else `default_path` under the home directory.
    pub fn resolve_directory(&self, variable: &str, default_path: &str) -> PathBuf {
        match self.environment.get(OsStr::new(variable)) {
            Some(directory) if !directory.is_empty() => directory.into(),
            _ => self.home_directory.join(default_path),
        }
    }

    pub fn get_config_directory(&self) -> PathBuf {
        match self.system {
            OperatingSystem::Linux => self.resolve_directory("XDG_CONFIG_HOME", ".config"),
            OperatingSystem::MacOs => self.home_directory.join("Library/Application Support"),
            OperatingSystem::Windows => self.resolve_directory("APPDATA", "AppData/Roaming"),
        }
    }

    #[cfg(test)]
    pub fn new(system: OperatingSystem, home_directory: impl Into<PathBuf>) -> Self {
        Self {
            system,
            home_directory: home_directory.into(),
            environment: HashMap::new(),
        }
    }
}
