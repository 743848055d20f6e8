//! Writes to the standard streams. `println!` and `eprintln!` panic if their stream is closed.

use std::fmt::Display;
use std::io::{self, Write};

pub fn print_line(line: impl Display) -> io::Result<()> {
    io::stdout().write_all(format!("{line}\n").as_bytes())
}

/// A failure is ignored, as there is nowhere left to report it.
pub fn print_to_stderr(line: impl Display) {
    io::stderr().write_all(format!("{line}\n").as_bytes()).ok();
}
