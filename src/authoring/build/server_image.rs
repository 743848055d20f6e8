//! Finds the executable into which `build` seals.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

use crate::output::print_to_stderr;
use crate::seal::{self, System};

#[derive(Clone)]
pub struct ServerImage {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub system: System,
}

impl ServerImage {
    /// Loads `requested_path`, or else the `dropbag-server` beside this executable, or else this executable.
    pub fn load(requested_path: Option<&Path>) -> Result<Self> {
        if let Some(path) = requested_path {
            return Self::read(path);
        }
        let own_path = env::current_exe()?.canonicalize()?;
        let sibling_path =
            own_path.with_file_name(format!("dropbag-server{}", env::consts::EXE_SUFFIX));
        // `cargo run` builds only `dropbag`, so the sibling may be missing or outdated.
        if let Ok(sibling) = Self::read(&sibling_path) {
            return Ok(sibling);
        }
        print_to_stderr(
            "note: there is no dropbag-server of this version beside dropbag, so the sealed file is a copy of dropbag, which is larger\n",
        );
        Self::read(&own_path)
    }

    fn read(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let describe_failure = || format!("cannot seal into {}", path.display());
        let system = seal::require_system(&bytes).with_context(describe_failure)?;
        seal::require_current_schema(&bytes).with_context(describe_failure)?;
        Ok(Self {
            path: path.to_owned(),
            bytes,
            system,
        })
    }

    /// Returns true if `path` is this server or the running `dropbag`.
    pub fn is_installed_file(&self, path: &Path) -> bool {
        let canonical_path = path.canonicalize().ok();
        let own_path = env::current_exe().unwrap_or_default();
        canonical_path == self.path.canonicalize().ok()
            || canonical_path == own_path.canonicalize().ok()
    }
}
