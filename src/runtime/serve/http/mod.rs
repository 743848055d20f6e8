//! Stateless Streamable HTTP at `/mcp`.

mod cors;
mod endpoint;
mod listener;

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use dropbag_server::mcp::Clock;
use rmcp::ServerHandler;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::TcpListener;

use self::endpoint::{Authentication, Endpoint};
use super::oauth::{AuthorizationServer, LOOPBACK_HOSTS, PublicUrl};
use super::secret::{SECRET_VARIABLE, Secret, generate_random_token};
use crate::output::print_to_stderr;
use crate::runtime::serve::line::MAX_MESSAGE_BYTES;

const DEFAULT_PORT: &str = "8642";

#[derive(clap::Args)]
#[group(id = "network", multiple = true, args = ["http", "public_url"])]
pub struct Arguments {
    /// Serve Streamable HTTP at /mcp, on a loopback port or at IP:PORT [default port: 8642]
    #[arg(id = "http", long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = DEFAULT_PORT, value_parser = parse_address)]
    address: Option<SocketAddr>,
    /// Serve HTTP with OAuth, for assistants that reach this server at this URL, like https://coach.example
    #[arg(long, value_name = "URL", value_parser = PublicUrl::parse)]
    public_url: Option<PublicUrl>,
    /// Read the token from this file, and not from DROPBAG_TOKEN
    #[arg(long, value_name = "FILE", requires = "network")]
    token_file: Option<PathBuf>,
    /// Serve the built-in sample on loopback without a token
    #[arg(long, requires = "http", conflicts_with_all = ["token_file", "public_url"])]
    pub no_token: bool,
    /// Also accept this Host header, such as a proxy's public name
    #[arg(long, value_name = "HOST", requires = "network")]
    allow_host: Vec<String>,
    /// Also accept web pages from this origin, like https://coach.example:443
    #[arg(long, value_name = "ORIGIN", requires = "network")]
    allow_origin: Vec<String>,
}

impl Arguments {
    /// Returns `None` for stdio.
    pub fn get_address(&self) -> Option<SocketAddr> {
        if self.address.is_none() && self.public_url.is_some() {
            return parse_address(DEFAULT_PORT).ok();
        }
        self.address
    }
}

fn parse_address(text: &str) -> Result<SocketAddr, &'static str> {
    if let Ok(port) = text
        .trim_start_matches("localhost")
        .trim_start_matches(':')
        .parse()
    {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    text.parse().or(Err(
        "expected a port, like 8642, or an IP address and a port, like 127.0.0.1:8642",
    ))
}

pub fn serve<H: ServerHandler + Clone>(
    address: SocketAddr,
    arguments: Arguments,
    handler: H,
    clock: Clock,
) -> Result<()> {
    ensure!(
        !arguments.no_token || address.ip().is_loopback(),
        "--no-token needs a loopback address, not {address}"
    );
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .enable_all()
        .build()?;
    let listener = runtime
        .block_on(TcpListener::bind(address))
        .with_context(|| format!("cannot listen on {address}"))?;
    let address = listener.local_addr()?;
    let authentication = configure_authentication(&arguments, clock)?;
    let config = create_config(address, arguments);
    let service = StreamableHttpService::new(move || Ok(handler.clone()), Arc::default(), config);
    print_to_stderr(format_args!("Serving http://{address}/mcp"));
    runtime.block_on(listener::accept_connections(
        listener,
        Endpoint {
            service,
            authentication,
        },
    ))
}

fn configure_authentication(arguments: &Arguments, clock: Clock) -> Result<Authentication> {
    if arguments.no_token {
        return Ok(Authentication::None);
    }
    let secret = Secret::load(arguments.token_file.as_deref())?;
    match (secret, &arguments.public_url) {
        (Some(secret), Some(public_url)) => {
            print_to_stderr(format_args!(
                "Add {} to your assistant as a connector.",
                public_url.get_resource()
            ));
            let server = AuthorizationServer::new(public_url.clone(), secret, clock)?;
            Ok(Authentication::OAuth(Box::new(server)))
        }
        (None, Some(_)) => bail!(
            "--public-url needs a secret to approve clients with; set {SECRET_VARIABLE} or pass --token-file"
        ),
        (Some(secret), None) => Ok(Authentication::Bearer(secret)),
        // Loopback is not private: other local users and proxies can reach it.
        (None, None) => {
            let token = generate_random_token()?;
            print_to_stderr(format_args!(
                "Clients must send this header (set {SECRET_VARIABLE} to keep one token):"
            ));
            print_to_stderr(format_args!("Authorization: Bearer {token}"));
            Ok(Authentication::Bearer(Secret::new(&token)))
        }
    }
}

fn create_config(address: SocketAddr, arguments: Arguments) -> StreamableHttpServerConfig {
    let mut hosts = arguments.allow_host;
    let mut origins = arguments.allow_origin;
    hosts.push(address.to_string());
    for host in LOOPBACK_HOSTS {
        hosts.push(host.to_owned());
        origins.push(format!("http://{host}:{}", address.port()));
    }
    if let Some(public_url) = arguments.public_url {
        origins.push(public_url.origin_with_port);
        hosts.push(public_url.host);
    }
    StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(MAX_MESSAGE_BYTES)
        .with_allowed_hosts(hosts)
        .with_allowed_origins(origins)
        .enforce_origin_validation()
}
