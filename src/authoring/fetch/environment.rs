//! Settings and secrets that come from environment variables.

use std::env;
use std::time::Duration;

use anyhow::{Context, Result, bail};

const MAX_DURATION_SECONDS: f64 = 3600.0;

/// Returns `None` if `variable` is unset or blank.
pub fn read_variable(variable: &str) -> Option<String> {
    let value = env::var(variable).ok()?;
    let value = value.trim();
    if value.is_empty() {
        return None;
    }
    Some(value.to_owned())
}

pub fn read_secret(variable: &str) -> Result<String> {
    read_variable(variable)
        .with_context(|| format!("the environment variable {variable} is not set"))
}

pub fn read_duration(variable: &str, default_seconds: u64) -> Result<Duration> {
    let Some(value) = read_variable(variable) else {
        return Ok(Duration::from_secs(default_seconds));
    };
    match value.parse() {
        Ok(seconds @ 0.0..=MAX_DURATION_SECONDS) => Ok(Duration::from_secs_f64(seconds)),
        _ => bail!("{variable} is {value:?}; expected 0 to {MAX_DURATION_SECONDS} seconds"),
    }
}
