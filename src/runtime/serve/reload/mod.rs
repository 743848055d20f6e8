//! `serve --reload`. This process watches its executable, and forwards requests to a worker process started from it.
//!
//! The worker is a plain stdio server under the seccomp filter. Replacing a process, and not only its pack, releases
//! the old file and also loads a file sealed by a newer release.

mod proxy;
mod relay;
mod supervisor;
mod worker;

pub use proxy::Proxy;
pub use relay::relay_stdio;
pub use worker::Role;
