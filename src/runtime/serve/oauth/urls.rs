//! The server's public URL, and the rules for redirect URIs.

use hyper::Uri;

pub const LOOPBACK_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

#[derive(Clone, Debug)]
pub struct PublicUrl {
    /// The issuer identifier, such as `https://coach.example`.
    pub origin: String,
    pub origin_with_port: String,
    pub host: String,
}

impl PublicUrl {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let uri =
            parse_secure_uri(text).ok_or("expected an https URL, like https://coach.example")?;
        if !matches!(uri.path().trim_end_matches('/'), "" | "/mcp") || uri.query().is_some() {
            return Err("expected no path, or the path /mcp");
        }
        let scheme = uri.scheme_str().unwrap_or_default();
        let host = uri.host().unwrap_or_default().to_ascii_lowercase();
        let default_port = if scheme == "https" { 443 } else { 80 };
        let port = uri.port_u16().unwrap_or(default_port);
        let origin_with_port = format!("{scheme}://{host}:{port}");
        let origin = if port == default_port {
            format!("{scheme}://{host}")
        } else {
            origin_with_port.clone()
        };
        Ok(Self {
            origin,
            origin_with_port,
            host,
        })
    }

    /// The resource identifier (RFC 8707), which is the audience of every token.
    pub fn get_resource(&self) -> String {
        format!("{}/mcp", self.origin)
    }
}

/// Accepts https, or http on loopback. Rejects user information and fragments, which can disguise the host.
pub fn parse_secure_uri(text: &str) -> Option<Uri> {
    let uri: Uri = text.parse().ok()?;
    if uri.authority()?.as_str().contains('@')
        || text.contains(['#', '\\'])
        || uri.host()?.is_empty()
    {
        return None;
    }
    (uri.scheme_str()? == "https" || is_http_loopback(&uri)).then_some(uri)
}

/// The URIs must be equal, except that a native client may use any loopback port (RFC 8252, section 7.3).
pub fn matches_redirect_uri(registered: &str, requested: &str) -> bool {
    let (Some(registered_uri), Some(requested_uri)) =
        (parse_secure_uri(registered), parse_secure_uri(requested))
    else {
        return false;
    };
    if is_http_loopback(&registered_uri) && is_http_loopback(&requested_uri) {
        return registered_uri.host() == requested_uri.host()
            && registered_uri.path_and_query() == requested_uri.path_and_query();
    }
    registered == requested
}

fn is_http_loopback(uri: &Uri) -> bool {
    uri.scheme_str() == Some("http") && LOOPBACK_HOSTS.contains(&uri.host().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn public_url_is_normalized() {
        for text in ["https://Coach.invalid", "https://coach.invalid:443/mcp/"] {
            assert_eq!(
                PublicUrl::parse(text).unwrap().get_resource(),
                "https://coach.invalid/mcp"
            );
        }
    }

    #[test]
    fn public_url_rejects_http_and_other_paths() {
        assert!(
            PublicUrl::parse("http://coach.invalid")
                .unwrap_err()
                .contains("https")
        );
        assert!(
            PublicUrl::parse("https://coach.invalid/a")
                .unwrap_err()
                .contains("path")
        );
    }

    #[test]
    fn redirect_uri_may_differ_only_in_loopback_port() {
        assert!(matches_redirect_uri(
            "http://localhost/callback",
            "http://localhost:5173/callback"
        ));
        assert!(!matches_redirect_uri(
            "http://localhost/callback",
            "http://localhost/other"
        ));
        assert!(!matches_redirect_uri(
            "https://app.invalid/callback",
            "https://app.invalid:8443/callback"
        ));
    }

    #[test]
    fn insecure_uris_are_rejected() {
        for text in [
            "http://app.invalid/",
            "https://a.invalid@b.invalid/",
            "https://a.invalid/#x",
            "javascript:0",
            "/callback",
        ] {
            assert_eq!(parse_secure_uri(text), None, "{text}");
        }
    }
}
