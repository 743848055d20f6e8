//! Classifies a failed HTTP request as transient or permanent.

use std::io::ErrorKind;
use std::time::Duration;

use chrono::{DateTime, Utc};
use ureq::http::{HeaderMap, HeaderName, header};

/// The failure of one attempt. `message` continues a sentence that starts with the service's name.
pub struct RequestError {
    pub message: String,
    pub kind: RequestErrorKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum RequestErrorKind {
    /// The same request would fail again.
    Permanent,
    /// A retry may succeed after `min_delay`.
    Transient { min_delay: Duration },
    /// No request to this service can succeed during this run.
    QuotaExceeded,
}

impl RequestError {
    fn permanent(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            kind: RequestErrorKind::Permanent,
        }
    }

    fn transient(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            kind: RequestErrorKind::Transient {
                min_delay: Duration::ZERO,
            },
        }
    }

    pub fn is_transient(&self) -> bool {
        matches!(self.kind, RequestErrorKind::Transient { .. })
    }

    /// ureq's own messages can contain the URL, which may be a secret, so none is reused.
    pub fn from_transport_error(error: ureq::Error, timeout: Duration) -> Self {
        use ureq::Error;
        const TLS_MESSAGE: &str = "failed the TLS handshake or certificate check";
        const TRUNCATED_MESSAGE: &str = "sent a truncated response";

        match error {
            Error::Timeout(_) => Self::transient(format!(
                "timed out after {} s (DROPBAG_FETCH_TIMEOUT)",
                timeout.as_secs_f64()
            )),
            Error::HostNotFound | Error::ConnectionFailed | Error::ConnectProxyFailed(_) => {
                Self::transient("is unreachable")
            }
            Error::Io(error) if is_tls_error(&error) => Self::permanent(TLS_MESSAGE),
            Error::Io(error) if error.kind() == ErrorKind::UnexpectedEof => {
                Self::transient(TRUNCATED_MESSAGE)
            }
            Error::Io(error) => Self::transient(format!("is unreachable: {}", error.kind())),
            Error::Decompress(..) => Self::transient(TRUNCATED_MESSAGE),
            Error::Tls(_) | Error::Rustls(_) => Self::permanent(TLS_MESSAGE),
            Error::BodyExceedsLimit(max_bytes) => Self::permanent(format!(
                "sent a response over the limit of {} MB",
                max_bytes >> 20
            )),
            Error::RequireHttpsOnly(_) => Self::permanent("redirected from https to http"),
            Error::TooManyRedirects => Self::permanent("sent too many redirects"),
            Error::RedirectFailed => Self::permanent("sent an invalid redirect"),
            _ => Self::permanent("sent an invalid HTTP response"),
        }
    }
}

fn is_tls_error(error: &std::io::Error) -> bool {
    error
        .get_ref()
        .is_some_and(|cause| cause.is::<rustls::Error>())
}

/// `Retry-After` is a number of seconds or a date. A date is relative to the `Date` header, or else to `now`.
pub fn parse_retry_after(headers: &HeaderMap, now: DateTime<Utc>) -> Option<Duration> {
    let value = headers.get(header::RETRY_AFTER)?.to_str().ok()?;
    if let Ok(seconds) = value.trim().parse() {
        return Some(Duration::from_secs(seconds));
    }
    let retry_time = parse_date_header(headers, header::RETRY_AFTER)?;
    let server_time = parse_date_header(headers, header::DATE).unwrap_or(now);
    Some((retry_time - server_time).to_std().unwrap_or_default())
}

fn parse_date_header(headers: &HeaderMap, name: HeaderName) -> Option<DateTime<Utc>> {
    let value = headers.get(name)?.to_str().ok()?;
    Some(DateTime::parse_from_rfc2822(value.trim()).ok()?.to_utc())
}

#[cfg(test)]
mod tests {
    use super::*;

    const ONE_MINUTE_AFTER_EPOCH: &str = "Thu, 01 Jan 1970 00:01:00 GMT";

    fn get_delay_seconds(retry_after: &str, date: Option<&str>) -> Option<u64> {
        let mut headers = HeaderMap::new();
        headers.insert(header::RETRY_AFTER, retry_after.parse().unwrap());
        if let Some(date) = date {
            headers.insert(header::DATE, date.parse().unwrap());
        }
        Some(parse_retry_after(&headers, DateTime::UNIX_EPOCH)?.as_secs())
    }

    #[test]
    fn retry_after_accepts_seconds_or_a_date() {
        assert_eq!(get_delay_seconds("7", None), Some(7));
        assert_eq!(get_delay_seconds(ONE_MINUTE_AFTER_EPOCH, None), Some(60));
        assert_eq!(get_delay_seconds("soon", None), None);
    }

    #[test]
    fn retry_after_date_is_relative_to_date_header() {
        let earlier_date = Some("Thu, 01 Jan 1970 00:00:50 GMT");
        let later_date = Some("Thu, 01 Jan 1970 00:05:00 GMT");
        assert_eq!(
            get_delay_seconds(ONE_MINUTE_AFTER_EPOCH, earlier_date),
            Some(10)
        );
        assert_eq!(
            get_delay_seconds(ONE_MINUTE_AFTER_EPOCH, later_date),
            Some(0)
        );
    }
}
