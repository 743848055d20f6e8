//! The compiler, `fetch`, the server and the built-in sample.

use std::process::ExitCode;

fn main() -> ExitCode {
    dropbag::run_authoring(dropbag::include_pack!())
}
