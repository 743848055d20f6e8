//! The child processes of `serve --reload`.

use std::env;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Output, Stdio};

use crate::runtime::serve::secret::SECRET_VARIABLE;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Role {
    /// Serves on stdio.
    Worker,
    /// Verifies the pack, prints its catalog and exits.
    Probe,
}

/// The child receives this process's arguments, and so its `--now`.
fn create_command(executable: &Path, role_argument: &str) -> Command {
    let mut command = Command::new(executable);
    command
        .args(env::args_os().skip(1))
        .arg(role_argument)
        .env_remove(SECRET_VARIABLE);
    command
}

pub fn run_probe(executable: &Path) -> io::Result<Output> {
    create_command(executable, "--role=probe").output()
}

pub struct Worker {
    // Fields drop in order: closing `stdin` ends the process that `process` then waits for.
    stdin: ChildStdin,
    stdout: BufReader<ChildStdout>,
    process: ChildGuard,
}

struct ChildGuard(Child);

impl Drop for ChildGuard {
    fn drop(&mut self) {
        self.0.wait().ok();
    }
}

impl Worker {
    pub fn spawn(executable: &Path) -> io::Result<Self> {
        let mut process = create_command(executable, "--role=worker")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let stdin = process.stdin.take().expect("stdin is piped");
        let stdout = process.stdout.take().expect("stdout is piped");
        Ok(Self {
            stdin,
            stdout: BufReader::with_capacity(64 << 10, stdout),
            process: ChildGuard(process),
        })
    }

    pub fn send_notification(&mut self, message: &[u8]) -> io::Result<()> {
        // One write, so that the worker wakes once.
        self.stdin.write_all(&[message, b"\n"].concat())
    }

    /// Returns the response, with its line feed.
    pub fn send_request(&mut self, message: &[u8]) -> io::Result<Vec<u8>> {
        self.send_notification(message)?;
        let mut response = Vec::new();
        self.stdout.read_until(b'\n', &mut response)?;
        if !response.ends_with(b"\n") {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(response)
    }

    pub fn has_exited(&mut self) -> bool {
        matches!(self.process.0.try_wait(), Ok(Some(_)))
    }
}
