//! The command lines of `dropbag` and of sealed files.
//!
//! To serve a seed from a program of your own, call `dropbag_compiler::embed_seed` in its build script, and then
//! [`run_embedded`]. `examples/embedded` has an example.

#![cfg_attr(not(feature = "authoring"), allow(dead_code, unused_imports))]

#[cfg(feature = "authoring")]
mod authoring;
mod host;
mod output;
mod private_file;
mod runtime;
mod seal;

use std::process::ExitCode;

use anyhow::Context;
pub use dropbag_server::{Server, ToolError, include_pack};

use crate::runtime::cli::{self, SealedCommand};

/// Runs the command line of a sealed file on `pack`: `serve`, the tools, `report`, `test` and the rest.
pub fn run_embedded(pack: &'static [u8]) -> ExitCode {
    cli::run::<SealedCommand>(Ok(pack))
}

/// The `dropbag-server` executable.
#[doc(hidden)]
pub fn run_server() -> ExitCode {
    let message = "this file has no pack: it is unsealed, or was damaged by truncation or `strip`; \
        write it with `dropbag build SEED -o FILE`";
    cli::run::<SealedCommand>(seal::map_own_pack().and_then(|pack| pack.context(message)))
}

/// The `dropbag` executable.
#[cfg(feature = "authoring")]
#[doc(hidden)]
pub fn run_authoring(built_in_pack: &'static [u8]) -> ExitCode {
    // `build` seals a copy of this executable if it finds no `dropbag-server`. That copy acts as any sealed file does.
    if let Ok(Some(pack)) = seal::map_own_pack() {
        return run_embedded(pack);
    }
    cli::run::<authoring::cli::AuthoringCommand>(Ok(built_in_pack))
}
