//! The server alone. `dropbag build` seals a pack into a copy of it.

use std::process::ExitCode;

fn main() -> ExitCode {
    dropbag::run_server()
}
