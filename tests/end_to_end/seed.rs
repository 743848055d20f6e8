//! Seed directories for tests, and the executables sealed from them.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

use crate::client::Client;

/// A Sunday evening in Madison; already Monday in UTC.
pub const NOW: &str = "2027-04-18T19:30:00-05:00";
pub const DROPBAG: &str = env!("CARGO_BIN_EXE_dropbag");
pub const DROPBAG_SERVER: &str = env!("CARGO_BIN_EXE_dropbag-server");
pub const PROJECT_DIRECTORY: &str = env!("CARGO_MANIFEST_DIR");
const MANIFEST: &str = r#"name = "test"
timezone = "America/Chicago"
units = "metric"

[home]
latitude = 43.0747
longitude = -89.3842
"#;

/// A seed directory and a home directory, both removed afterwards.
pub struct Seed(TempDir);

impl Seed {
    /// A metric seed in Madison, with a manifest alone.
    pub fn new() -> Self {
        Self(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
            .with_file("dropbag.toml", MANIFEST)
    }

    /// A copy of one of the project's seeds, such as "seed" or "examples/oslo".
    pub fn from_project(directory: &str) -> Self {
        let source = Path::new(PROJECT_DIRECTORY).join(directory);
        let mut seed = Self::new();
        for path in list_files(&source) {
            seed = seed.with_file(
                path.strip_prefix(&source).unwrap(),
                fs::read(&path).unwrap(),
            );
        }
        seed
    }

    pub fn with_file(self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Self {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Adds sections to the manifest.
    pub fn with_settings(self, toml: &str) -> Self {
        let manifest = fs::read_to_string(self.path().join("dropbag.toml")).unwrap();
        self.with_file("dropbag.toml", format!("{manifest}\n{toml}\n"))
    }

    pub fn with_imperial_units(self) -> Self {
        let manifest = fs::read_to_string(self.path().join("dropbag.toml")).unwrap();
        self.with_file(
            "dropbag.toml",
            manifest.replace(r#""metric""#, r#""imperial""#),
        )
    }

    pub fn home(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self) -> PathBuf {
        self.home().join("seed")
    }

    /// Runs in this seed's home, with nothing of the real user's environment.
    pub fn create_command(&self, executable: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(executable);
        command
            .current_dir(self.home())
            .env_clear()
            .env("HOME", self.home())
            .env("DROPBAG_NOW", NOW);
        command
    }

    pub fn list_files(&self) -> Vec<PathBuf> {
        list_files(&self.path())
    }

    /// Runs `dropbag` with `arguments`, as [`run_command`] does.
    pub fn run(&self, arguments: &[&str]) -> (bool, String) {
        run_command(self.create_command(DROPBAG).args(arguments))
    }

    /// Whether `dropbag check` passes, and all that it prints.
    pub fn check(&self) -> (bool, String) {
        run_command(self.create_command(DROPBAG).args(["check", "seed"]))
    }

    pub fn seal(&self) -> PathBuf {
        let (built, text) = run_command(
            self.create_command(DROPBAG)
                .args(["build", "seed", "-o", "sealed"]),
        );
        assert!(built, "{text}");
        self.home().join("sealed")
    }

    pub fn serve(&self) -> Client {
        self.serve_at(NOW)
    }

    pub fn serve_at(&self, now: &str) -> Client {
        Client::start(self.create_command(self.seal()).env("DROPBAG_NOW", now))
    }
}

fn list_files(directory: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(directory)
        .into_iter()
        .map(Result::unwrap);
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
        .collect()
}

/// Returns whether `command` succeeds, and its standard error followed by its standard output.
pub fn run_command(command: &mut Command) -> (bool, String) {
    let Output {
        status,
        stdout,
        stderr,
    } = command.output().unwrap();
    (
        status.success(),
        String::from_utf8([stderr, stdout].concat()).unwrap(),
    )
}
