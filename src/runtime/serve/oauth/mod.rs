//! `serve --public-url`: an OAuth 2.1 authorization server for one owner, with PKCE and dynamic client registration.
//!
//! Client IDs and tokens are self-contained, so they survive a restart and registration stores nothing. oauth-as
//! provides the protocol's messages, PKCE and the rate limiter; its own server would store both.

mod client;
mod consent_page;
mod grants;
mod server;
mod tokens;
mod urls;

pub use server::AuthorizationServer;
pub use urls::{LOOPBACK_HOSTS, PublicUrl};
