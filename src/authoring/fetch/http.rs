//! GET requests with a timeout, a size limit and retries. No error message contains a URL or a secret.

use std::cell::Cell;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use backon::{BlockingRetryable, ExponentialBuilder};
use chrono::{DateTime, Utc};
use dropbag_values::text::quote_text;
use serde_json::Value;
use ureq::Agent;
use ureq::config::RedirectAuthHeaders;
use ureq::http::response::Parts;
use ureq::http::{StatusCode, header};
use ureq::tls::TlsConfig;
use url::{Host, Url};

use super::environment::{read_duration, read_variable};
use super::request_error::{RequestError, RequestErrorKind, parse_retry_after};

const MAX_ATTEMPTS: usize = 4;
/// After decompression. Ten thousand activities take about 5 MB.
const MAX_RESPONSE_BYTES: u64 = 32 << 20;
const MAX_RETRY_DELAY: Duration = Duration::from_secs(120);
/// Multiplies the initial delay after a 429 without `Retry-After`. By default that gives a minute, Open-Meteo's shortest window.
const RATE_LIMIT_DELAY_FACTOR: u32 = 30;
/// Consecutive failed requests after which a service is skipped.
const MAX_CONSECUTIVE_FAILURES: u32 = 2;

/// The settings that all services share.
pub struct Client {
    user_agent: String,
    timeout: Duration,
    initial_retry_delay: Duration,
    now: DateTime<Utc>,
}

impl Client {
    pub fn new(contact: Option<&str>, now: DateTime<Utc>) -> Result<Self> {
        let mut user_agent = format!("dropbag/{}", env!("CARGO_PKG_VERSION"));
        if let Some(contact) = contact {
            user_agent += &format!(" ({contact})");
        }
        Ok(Self {
            user_agent,
            timeout: read_duration("DROPBAG_FETCH_TIMEOUT", 60)?,
            initial_retry_delay: read_duration("DROPBAG_FETCH_PAUSE", 2)?,
            now,
        })
    }

    /// The environment variable `url_variable` overrides `default_url`.
    pub fn create_service(
        &self,
        name: &'static str,
        url_variable: &str,
        default_url: &str,
    ) -> Result<Service<'_>> {
        let configured_url = read_variable(url_variable);
        match Url::parse(configured_url.as_deref().unwrap_or(default_url)) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => {
                Ok(self.create_service_at(name, url))
            }
            _ => bail!("{url_variable} is not an http or https URL"),
        }
    }

    pub fn create_service_at(&self, name: &'static str, base_url: Url) -> Service<'_> {
        #[expect(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but is far lighter to build than aws-lc"
        )]
        let crypto_provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls_config = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(crypto_provider)
            .build();
        let mut config = Agent::config_builder()
            .tls_config(tls_config)
            .user_agent(&self.user_agent)
            .timeout_global(Some(self.timeout))
            .http_status_as_error(false)
            // A redirect must not downgrade to http or forward credentials.
            .https_only(base_url.scheme() == "https")
            .redirect_auth_headers(RedirectAuthHeaders::Never);
        if is_loopback(&base_url) {
            config = config.proxy(None);
        }
        Service {
            client: self,
            name,
            base_url,
            agent: config.build().new_agent(),
            secret: None,
            consecutive_failure_count: Cell::new(0),
        }
    }
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// The confidential part of a request.
pub enum Secret {
    Url,
    Header { name: &'static str, value: String },
}

pub struct Service<'a> {
    client: &'a Client,
    name: &'static str,
    base_url: Url,
    agent: Agent,
    secret: Option<Secret>,
    consecutive_failure_count: Cell<u32>,
}

impl Service<'_> {
    /// Fails unless the service uses TLS or is on loopback.
    pub fn with_secret(self, secret: Secret) -> Result<Self> {
        let is_confidential = self.base_url.scheme() == "https" || is_loopback(&self.base_url);
        ensure!(
            is_confidential,
            "{} has an http URL, which would expose its secret; use https",
            self.name
        );
        Ok(Self {
            secret: Some(secret),
            ..self
        })
    }

    /// `path` is relative to the base URL.
    pub fn get_json(&self, path: &str, query: &[(&str, &str)]) -> Result<Value> {
        let mut url = self.base_url.clone();
        url.set_path(&format!(
            "{}/{path}",
            self.base_url.path().trim_end_matches('/')
        ));
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        let body = self.get_with_retries(&url)?;
        match serde_json::from_slice(&body) {
            Ok(value) => Ok(value),
            Err(error) => match body.trim_ascii_start().first() {
                None => bail!("{} sent an empty response", self.name),
                Some(b'<') => bail!("{} sent HTML or XML instead of JSON", self.name),
                Some(_) => bail!("{} sent invalid JSON ({error})", self.name),
            },
        }
    }

    /// Downloads the base URL itself.
    pub fn get_bytes(&self) -> Result<Vec<u8>> {
        self.get_with_retries(&self.base_url)
    }

    fn get_with_retries(&self, url: &Url) -> Result<Vec<u8>> {
        let name = self.name;
        let failure_count = self.consecutive_failure_count.get();
        ensure!(
            failure_count < MAX_CONSECUTIVE_FAILURES,
            "{name} was skipped after earlier failures"
        );
        self.consecutive_failure_count.set(0);

        let backoff = ExponentialBuilder::new()
            .with_min_delay(self.client.initial_retry_delay)
            .without_max_delay()
            .with_max_times(MAX_ATTEMPTS - 1);
        let request = || self.get_once(url);
        let result = request
            .retry(backoff)
            .when(RequestError::is_transient)
            .notify(extend_retry_delay)
            .call();
        let RequestError { message, kind } = match result {
            Ok(body) => return Ok(body),
            Err(error) => error,
        };
        match kind {
            RequestErrorKind::Permanent => bail!("{name} {message}"),
            RequestErrorKind::Transient { .. } => {
                self.consecutive_failure_count.set(failure_count + 1);
                bail!("{name} {message} ({MAX_ATTEMPTS} attempts)")
            }
            RequestErrorKind::QuotaExceeded => {
                self.consecutive_failure_count.set(MAX_CONSECUTIVE_FAILURES);
                bail!("{name} {message}")
            }
        }
    }

    fn get_once(&self, url: &Url) -> Result<Vec<u8>, RequestError> {
        let mut request = self.agent.get(url.as_str());
        if let Some(Secret::Header { name, value }) = &self.secret {
            request = request.header(*name, value);
            // ureq removes `Authorization` on a redirect, but forwards custom headers.
            if header::AUTHORIZATION != *name {
                request = request.config().max_redirects(0).build();
            }
        }
        let convert_error = |error| RequestError::from_transport_error(error, self.client.timeout);
        let (head, body) = request.call().map_err(convert_error)?.into_parts();
        let body = body
            .into_with_config()
            .limit(MAX_RESPONSE_BYTES)
            .read_to_vec();
        if head.status != StatusCode::OK {
            return Err(self.classify_error_response(&head, &body.unwrap_or_default()));
        }
        body.map_err(convert_error)
    }

    fn classify_error_response(&self, head: &Parts, body: &[u8]) -> RequestError {
        let reason = parse_error_reason(body).unwrap_or_default();
        let mut message = format!("returned {}", head.status);
        match (&self.secret, head.status.as_u16()) {
            // The reason from a service with a secret could repeat that secret.
            (None, _) if !reason.is_empty() => message += &format!(": {}", quote_text(&reason)),
            (Some(Secret::Header { .. }), 401 | 403) => message += "; check the key",
            (Some(Secret::Url), 401 | 403 | 404 | 410) => message += "; check the URL",
            _ => {}
        }

        let is_rate_limited = head.status == StatusCode::TOO_MANY_REQUESTS;
        let kind = match parse_retry_after(&head.headers, self.client.now) {
            _ if !is_rate_limited && !head.status.is_server_error() => RequestErrorKind::Permanent,
            Some(delay) if delay > MAX_RETRY_DELAY => {
                message += &format!(
                    "; Retry-After is {} s, over the limit of {} s",
                    delay.as_secs(),
                    MAX_RETRY_DELAY.as_secs()
                );
                RequestErrorKind::QuotaExceeded
            }
            Some(min_delay) => RequestErrorKind::Transient { min_delay },
            None if is_rate_limited && names_long_term_quota(&reason) => {
                RequestErrorKind::QuotaExceeded
            }
            None if is_rate_limited => {
                let delay = self.client.initial_retry_delay * RATE_LIMIT_DELAY_FACTOR;
                RequestErrorKind::Transient {
                    min_delay: delay.min(MAX_RETRY_DELAY),
                }
            }
            None => RequestErrorKind::Transient {
                min_delay: Duration::ZERO,
            },
        };
        RequestError { message, kind }
    }
}

/// Sleeps for the part of the server's requested delay that `backoff_delay` does not cover.
fn extend_retry_delay(error: &RequestError, backoff_delay: Duration) {
    if let RequestErrorKind::Transient { min_delay } = error.kind {
        thread::sleep(min_delay.saturating_sub(backoff_delay));
    }
}

/// Open-Meteo explains an error in `reason`, and NWS in `title`.
fn parse_error_reason(body: &[u8]) -> Option<String> {
    let body: Value = serde_json::from_slice(body).ok()?;
    let reason = body["reason"].as_str().or(body["title"].as_str())?;
    Some(reason.to_owned())
}

/// The `reason` of Open-Meteo's 429 starts with the window of the exceeded limit: "Minutely", "Hourly" or "Daily".
fn names_long_term_quota(reason: &str) -> bool {
    reason.starts_with("Hourly") || reason.starts_with("Daily")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn attach_secret(url: &str) -> Result<(), String> {
        let client = Client::new(None, DateTime::UNIX_EPOCH).unwrap();
        match client
            .create_service_at("feed", url.parse().unwrap())
            .with_secret(Secret::Url)
        {
            Ok(_) => Ok(()),
            Err(error) => Err(error.to_string()),
        }
    }

    #[test]
    fn secret_is_allowed_over_tls_or_loopback() {
        for url in [
            "https://feed.invalid/a",
            "http://127.0.0.1/a",
            "http://[::1]/a",
        ] {
            assert_eq!(attach_secret(url), Ok(()), "{url}");
        }
    }

    #[test]
    fn secret_is_rejected_over_remote_http() {
        for url in ["http://feed.invalid/a", "http://localhost.invalid/a"] {
            assert!(
                attach_secret(url).unwrap_err().contains("use https"),
                "{url}"
            );
        }
    }
}
