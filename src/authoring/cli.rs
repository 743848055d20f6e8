//! The commands that only `dropbag` has.

use std::process::ExitCode;

use anyhow::Result;
use dropbag_server::Server;

use super::{build, check, compile, diff, fetch, init, schedule};
use crate::runtime::cli::ExecutableCommand;
use crate::runtime::clock::Clock;
use crate::runtime::test;

#[derive(clap::Subcommand)]
pub enum AuthoringCommand {
    /// Start a seed folder
    Init(init::Arguments),
    /// Report all that is wrong with a seed folder, and what it holds
    Check(check::Arguments),
    /// Refresh a seed folder's downloaded files
    Fetch(fetch::Arguments),
    /// Compile a seed folder, and seal it into an executable
    Build(build::Arguments),
    /// Install, show or remove a daily `build --fetch`
    Schedule(schedule::Arguments),
    /// Compile a seed folder, and run its tests
    Test(test::Arguments),
    /// List the records that differ between two seed folders or sealed files
    Diff(diff::Arguments),
}

impl ExecutableCommand for AuthoringCommand {
    fn run(self, _: Result<Server>, clock: Clock) -> Result<ExitCode> {
        match self {
            Self::Init(arguments) => init::run(arguments),
            Self::Check(arguments) => check::run(&arguments),
            Self::Fetch(arguments) => fetch::run(&arguments, clock.get_time()),
            Self::Build(arguments) => build::run(&arguments, clock),
            Self::Schedule(arguments) => schedule::run(arguments, clock.get_time()),
            Self::Diff(arguments) => Ok(diff::run(&arguments)),
            Self::Test(arguments) => {
                let pack = compile::compile_quietly(&arguments.seed)?;
                test::run(&arguments, &Server::open(pack.leak())?)
            }
        }
    }
}
