//! Recognises the built-in sample.

use dropbag_server::Server;

/// Returns true if `server` has the pack that build.rs compiled from `seed/`, and that pack says that it is a sample.
/// Someone may have edited `seed/`, so nothing that protects data is switched off by this alone.
pub fn is_built_in_sample(server: &Server) -> bool {
    let fingerprint = server.get_pack().get_fingerprint().to_string();
    server.get_profile().sample && option_env!("DROPBAG_SAMPLE_FINGERPRINT") == Some(&fingerprint)
}
