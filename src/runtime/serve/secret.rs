//! The owner's secret: the bearer token of `serve --http`, or the consent password and signing key of OAuth.

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use constant_time_eq::constant_time_eq;
use sha2::{Digest, Sha256};

pub const SECRET_VARIABLE: &str = "DROPBAG_TOKEN";
const MIN_SECRET_CHARS: usize = 16;

/// Stored as a digest, so that a comparison takes the same time for a candidate of any length.
pub struct Secret {
    digest: [u8; 32],
}

impl Secret {
    pub fn new(text: &str) -> Self {
        Self {
            digest: Sha256::digest(text).into(),
        }
    }

    /// Reads `path`, or else the environment. A command-line argument would be visible to other users.
    pub fn load(path: Option<&Path>) -> Result<Option<Self>> {
        let text = if let Some(path) = path {
            fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?
        } else if let Some(text) = env::var_os(SECRET_VARIABLE) {
            text.to_string_lossy().into_owned()
        } else {
            return Ok(None);
        };
        let text = text.trim();
        let is_valid =
            text.len() >= MIN_SECRET_CHARS && text.bytes().all(|byte| byte.is_ascii_graphic());
        ensure!(
            is_valid,
            "the token must have at least {MIN_SECRET_CHARS} ASCII characters and no spaces"
        );
        Ok(Some(Self::new(text)))
    }

    pub fn matches(&self, candidate: &str) -> bool {
        constant_time_eq(&Self::new(candidate.trim()).digest, &self.digest)
    }

    pub fn get_signing_key(&self) -> &[u8] {
        &self.digest
    }
}

/// Returns 256 random bits as URL-safe text.
pub fn generate_random_token() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes)
        .map_err(|error| anyhow!("cannot generate a random token: {error}"))?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(bytes))
}
