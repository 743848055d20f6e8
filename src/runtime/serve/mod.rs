//! `dropbag serve`: the transports.

mod connection;
mod http;
mod line;
mod oauth;
mod reload;
mod response;
#[cfg(target_os = "linux")]
mod seccomp;
mod secret;
mod stdio;

use std::process::ExitCode;

use anyhow::{Result, ensure};
use dropbag_server::Server;
use dropbag_server::mcp::{Clock, Encoder, HandlerOptions, McpHandler};

use self::reload::{Proxy, Role};
use super::sample;
use crate::output::print_line;

#[derive(clap::Args)]
pub struct Arguments {
    /// Switch to this file's new contents whenever it is rebuilt
    // A reload could replace the sample with personal data.
    #[arg(long, conflicts_with = "no_token")]
    reload: bool,
    #[command(flatten)]
    http: http::Arguments,
    /// Set by --reload on its child processes
    #[arg(long, hide = true)]
    role: Option<Role>,
}

pub fn run(arguments: Arguments, server: Server, clock: Clock) -> Result<ExitCode> {
    if arguments.role == Some(Role::Probe) {
        server.get_pack().verify()?;
    }
    ensure!(
        !arguments.http.no_token || sample::is_built_in_sample(&server),
        "--no-token is only for the built-in sample, and this executable has other data"
    );
    let address = arguments.http.get_address();
    let options = HandlerOptions {
        encoder: if address.is_some() && arguments.role.is_none() {
            Encoder::Rmcp
        } else {
            Encoder::Line
        },
        is_reloadable: arguments.reload,
    };
    let handler = McpHandler::new(server, clock.clone(), options);

    match (arguments.role, address) {
        (Some(Role::Probe), _) => print_line(handler.serialize_catalog())?,
        (Some(Role::Worker), _) => stdio::serve(handler)?,
        (None, None) if arguments.reload => reload::relay_stdio(handler)?,
        (None, None) => stdio::serve(handler)?,
        (None, Some(address)) if arguments.reload => {
            http::serve(address, arguments.http, Proxy::start(handler)?, clock)?
        }
        (None, Some(address)) => http::serve(address, arguments.http, handler, clock)?,
    }
    Ok(ExitCode::SUCCESS)
}
