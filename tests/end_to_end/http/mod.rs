//! `serve --http`, on loopback.

mod guards;
mod oauth;
pub mod server;
