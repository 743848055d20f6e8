//! The command line that every executable has.

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use chrono::{DateTime, Utc};
use clap::{ArgMatches, Command, FromArgMatches, Subcommand};
use clap_complete::Shell;
use dropbag_server::Server;

use super::clock::{Clock, parse_time};
use super::{inspect, install, report, serve, shell, test};
use crate::output::{print_line, print_to_stderr};

/// Packs an endurance athlete's files into one executable that answers an AI assistant, offline.
#[derive(clap::Args)]
struct GlobalArguments {
    /// Answer as if it were this time, like 2027-04-18T19:30:00-05:00
    #[arg(long, global = true, env = "DROPBAG_NOW", value_name = "TIME", value_parser = parse_time)]
    now: Option<DateTime<Utc>>,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum RuntimeCommand {
    /// Register this executable with an MCP client
    Install(install::Arguments),
    /// Verify the pack of this executable or of a sealed file, and list its contents
    Inspect(inspect::Arguments),
    /// Draw the season as one HTML page
    Report(report::Arguments),
    /// Answer an MCP client, on stdio or over HTTP
    Serve(serve::Arguments),
    /// Print a completion script for a shell
    Completions { shell: Shell },
}

/// The subcommands in which `dropbag` and a sealed file differ.
pub trait ExecutableCommand: Subcommand {
    fn run(self, server: Result<Server>, clock: Clock) -> Result<ExitCode>;
}

#[derive(Subcommand)]
#[command(defer = true)]
pub enum SealedCommand {
    /// Run a seed's tests against this executable's pack
    Test(test::Arguments),
}

impl ExecutableCommand for SealedCommand {
    fn run(self, server: Result<Server>, _: Clock) -> Result<ExitCode> {
        let Self::Test(arguments) = self;
        test::run(&arguments, &server?)
    }
}

pub fn run<C: ExecutableCommand>(pack: Result<&'static [u8]>) -> ExitCode {
    // An unreadable pack is an error only for the commands that use it.
    let server = pack.and_then(|bytes| Ok(Server::open(bytes)?));
    let error = match dispatch::<C>(server) {
        Ok(exit_code) => return exit_code,
        Err(error) => error,
    };
    // The reader closed the pipe, as `head` does.
    if let Some(io_error) = error.downcast_ref::<io::Error>()
        && io_error.kind() == io::ErrorKind::BrokenPipe
    {
        return ExitCode::SUCCESS;
    }
    print_to_stderr(format_args!("error: {error:#}"));
    ExitCode::FAILURE
}

fn dispatch<C: ExecutableCommand>(server: Result<Server>) -> Result<ExitCode> {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let mut command = build_command::<C>(server.as_ref().ok(), &arguments);
    let matches = match command.try_get_matches_from_mut(arguments) {
        Ok(matches) => matches,
        Err(error) => error.exit(),
    };
    let clock = Clock {
        fixed_time: matches.get_one("now").copied(),
    };

    let Some((name, subcommand_matches)) = matches.subcommand() else {
        print_line(command.render_help().to_string().trim_end())?;
        return Ok(ExitCode::SUCCESS);
    };
    if let Ok(server) = &server
        && let Some(tool) = shell::find_tool(server, name)
    {
        return shell::run_tool(
            tool,
            &server.create_context(clock.get_time()),
            subcommand_matches,
        );
    }
    if C::has_subcommand(name) {
        return C::from_arg_matches(&matches)?.run(server, clock);
    }
    run_runtime_command(&matches, command, server, clock)
}

fn build_command<C: Subcommand>(server: Option<&Server>, arguments: &[OsString]) -> Command {
    let mut command = C::augment_subcommands(Command::new("dropbag"));
    command = RuntimeCommand::augment_subcommands(command);
    command = <GlobalArguments as clap::Args>::augment_args(command);
    command = command.version(format_version(server));
    let Some(server) = server else {
        // Any name may be a tool's, and must give the pack's error rather than a usage error.
        return command.allow_external_subcommands(true);
    };
    // A client waits for `serve` to start, and it needs no tool's subcommand.
    if let [_, name, ..] = arguments
        && name == "serve"
        && server.find_tool("serve").is_none()
    {
        return command;
    }
    for tool in server.get_tools() {
        let subcommand = shell::build_subcommand(tool, arguments);
        let name = subcommand.get_name().to_owned();
        // A seed's table tool keeps its name if a later release adds a command with that name.
        if command.find_subcommand(&name).is_some() {
            command = command.mut_subcommand(name, |_| subcommand);
        } else {
            command = command.subcommand(subcommand);
        }
    }
    command
}

fn format_version(server: Option<&Server>) -> String {
    let mut version = env!("CARGO_PKG_VERSION").to_owned();
    if let Some(profile) = server.map(Server::get_profile)
        && let Some(seed_version) = &profile.version
    {
        version += &format!(" ({} {seed_version})", profile.name);
    }
    version
}

fn run_runtime_command(
    matches: &ArgMatches,
    command: Command,
    server: Result<Server>,
    clock: Clock,
) -> Result<ExitCode> {
    let runtime_command = match RuntimeCommand::from_arg_matches(matches) {
        Ok(runtime_command) => runtime_command,
        Err(usage_error) => return Err(server.err().unwrap_or(usage_error.into())),
    };
    match runtime_command {
        RuntimeCommand::Install(arguments) => install::run(arguments, &server?),
        RuntimeCommand::Inspect(arguments) => inspect::run(&arguments, server, clock.get_time()),
        RuntimeCommand::Report(arguments) => report::run(&arguments, &server?, clock.get_time()),
        RuntimeCommand::Serve(arguments) => {
            serve::run(arguments, server?, Arc::new(move || clock.get_time()))
        }
        RuntimeCommand::Completions { shell } => print_completions(shell, command),
    }
}

fn print_completions(shell: Shell, mut command: Command) -> Result<ExitCode> {
    // A sealed file completes under its own name, with its own tools.
    let name = command.get_bin_name().unwrap_or("dropbag").to_owned();
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, name, &mut script);
    print_line(String::from_utf8(script)?)?;
    Ok(ExitCode::SUCCESS)
}
