//! The location and format of each client's list of servers.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::host::{Host, OperatingSystem};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Client {
    ClaudeCode,
    ClaudeDesktop,
    Cursor,
    #[value(name = "vscode", alias = "vs-code")]
    VsCode,
    #[value(alias = "gemini-cli")]
    Gemini,
    Codex,
}

/// `key` holds the servers by name.
#[derive(Clone, Copy)]
pub enum ConfigFormat {
    Json {
        key: &'static str,
        has_type_field: bool,
    },
    Toml {
        key: &'static str,
    },
}

impl Client {
    pub fn get_config_format(self) -> ConfigFormat {
        match self {
            Self::ClaudeCode | Self::Cursor => ConfigFormat::Json {
                key: "mcpServers",
                has_type_field: true,
            },
            Self::ClaudeDesktop | Self::Gemini => ConfigFormat::Json {
                key: "mcpServers",
                has_type_field: false,
            },
            Self::VsCode => ConfigFormat::Json {
                key: "servers",
                has_type_field: true,
            },
            Self::Codex => ConfigFormat::Toml { key: "mcp_servers" },
        }
    }

    pub fn get_project_config_path(self) -> Result<PathBuf> {
        let path = match self {
            Self::ClaudeCode => ".mcp.json",
            Self::ClaudeDesktop => {
                bail!("Claude Desktop has no project configuration; omit --project")
            }
            Self::Cursor => ".cursor/mcp.json",
            Self::VsCode => ".vscode/mcp.json",
            Self::Gemini => ".gemini/settings.json",
            Self::Codex => ".codex/config.toml",
        };
        Ok(path.into())
    }

    pub fn get_user_config_path(self, host: &Host) -> PathBuf {
        match self {
            Self::ClaudeCode => host
                .resolve_directory("CLAUDE_CONFIG_DIR", "")
                .join(".claude.json"),
            Self::ClaudeDesktop => {
                find_claude_desktop_directory(host).join("claude_desktop_config.json")
            }
            Self::Cursor => host.home_directory.join(".cursor/mcp.json"),
            Self::VsCode => host.get_config_directory().join("Code/User/mcp.json"),
            Self::Gemini => host
                .resolve_directory("GEMINI_CLI_HOME", "")
                .join(".gemini/settings.json"),
            Self::Codex => host
                .resolve_directory("CODEX_HOME", ".codex")
                .join("config.toml"),
        }
    }
}

/// Windows redirects the `%APPDATA%` of the MSIX app into its package directory.
fn find_claude_desktop_directory(host: &Host) -> PathBuf {
    let packages_directory = host
        .resolve_directory("LOCALAPPDATA", "AppData/Local")
        .join("Packages");
    if host.system == OperatingSystem::Windows
        && let Ok(packages) = fs::read_dir(packages_directory)
    {
        for package in packages.flatten() {
            let directory = package.path().join("LocalCache/Roaming/Claude");
            if package.file_name().to_string_lossy().starts_with("Claude_") && directory.is_dir() {
                return directory;
            }
        }
    }
    host.get_config_directory().join("Claude")
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn claude_desktop_path_depends_on_operating_system() {
        for (system, expected_directory) in [
            (OperatingSystem::Linux, "home/.config/Claude"),
            (
                OperatingSystem::MacOs,
                "home/Library/Application Support/Claude",
            ),
            (OperatingSystem::Windows, "home/AppData/Roaming/Claude"),
        ] {
            let path = Client::ClaudeDesktop.get_user_config_path(&Host::new(system, "home"));
            assert_eq!(
                path,
                Path::new(expected_directory).join("claude_desktop_config.json")
            );
        }
    }

    #[test]
    fn claude_desktop_prefers_msix_directory_on_windows() {
        let home = tempfile::tempdir().unwrap();
        let directory = home
            .path()
            .join("AppData/Local/Packages/Claude_abc123/LocalCache/Roaming/Claude");
        fs::create_dir_all(&directory).unwrap();
        let host = Host::new(OperatingSystem::Windows, home.path());
        assert_eq!(
            Client::ClaudeDesktop.get_user_config_path(&host),
            directory.join("claude_desktop_config.json")
        );
    }

    #[test]
    fn environment_variable_overrides_client_directory() {
        for (client, variable, expected_path) in [
            (
                Client::Gemini,
                "GEMINI_CLI_HOME",
                "custom/.gemini/settings.json",
            ),
            (Client::Codex, "CODEX_HOME", "custom/config.toml"),
            (
                Client::ClaudeCode,
                "CLAUDE_CONFIG_DIR",
                "custom/.claude.json",
            ),
            (Client::VsCode, "APPDATA", "custom/Code/User/mcp.json"),
        ] {
            let mut host = Host::new(OperatingSystem::Windows, "home");
            host.environment.insert(variable.into(), "custom".into());
            assert_eq!(client.get_user_config_path(&host), Path::new(expected_path));
        }
    }
}
