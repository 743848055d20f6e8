//! `serve --public-url`. tests/interop runs the same flow with the official SDK's client.

use std::collections::HashMap;
use std::process::Command;

use serde_json::{Value, json};
use url::Url;

use super::server::{HttpResponse, HttpServer, SECRET};
use crate::seed::{DROPBAG, NOW};

const PUBLIC_URL: &str = "https://coach.invalid";
const REDIRECT_URI: &str = "https://assistant.invalid/callback";
/// The example of RFC 7636, appendix B.
const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";

type Parameters<'a> = &'a [(&'a str, &'a str)];

/// A server, and a client that is registered with it.
struct Flow {
    server: HttpServer,
    client_id: String,
}

fn encode_form(defaults: Parameters, overrides: Parameters) -> String {
    let parameters: HashMap<_, _> = defaults.iter().chain(overrides).copied().collect();
    form_urlencoded::Serializer::new(String::new())
        .extend_pairs(parameters)
        .finish()
}

impl Flow {
    fn start() -> Self {
        Self::start_with(PUBLIC_URL, SECRET, NOW)
    }

    fn start_with(public_url: &str, secret: &str, now: &str) -> Self {
        let mut command = Command::new(DROPBAG);
        command.env("DROPBAG_TOKEN", secret).env("DROPBAG_NOW", now);
        let server = HttpServer::start(&mut command, &["--public-url", public_url]);
        let metadata = json!({"client_name": "<b>Assistant</b>", "redirect_uris": [REDIRECT_URI]});
        let registration = server.send_request("POST /register", &[], &metadata.to_string());
        let client_id = registration.parse_json()["client_id"]
            .as_str()
            .unwrap()
            .to_owned();
        Self { server, client_id }
    }

    fn authorize(&self, method: &str, secret: &str, overrides: Parameters) -> HttpResponse {
        let defaults = [
            ("response_type", "code"),
            ("client_id", &self.client_id),
            ("redirect_uri", REDIRECT_URI),
            ("code_challenge", CHALLENGE),
            ("code_challenge_method", "S256"),
            ("resource", "https://coach.invalid/mcp"),
            ("state", "a&b"),
        ];
        let request_line = format!("{method} /authorize?{}", encode_form(&defaults, overrides));
        let headers = ["Host: coach.invalid", "Origin: https://coach.invalid"];
        self.server
            .send_request(&request_line, &headers, &format!("secret={secret}"))
    }

    fn obtain_code(&self) -> String {
        let response = self.authorize("POST", SECRET, &[]);
        let location = Url::parse(response.get_header("location").unwrap()).unwrap();
        let query: HashMap<_, _> = location.query_pairs().collect();
        assert!(location.as_str().starts_with(REDIRECT_URI));
        assert_eq!([&query["state"], &query["iss"]], ["a&b", PUBLIC_URL]);
        query["code"].to_string()
    }

    fn redeem_code(&self, code: &str, overrides: Parameters) -> Value {
        let defaults = [
            ("grant_type", "authorization_code"),
            ("code", code),
            ("client_id", &self.client_id),
            ("redirect_uri", REDIRECT_URI),
            ("code_verifier", VERIFIER),
        ];
        self.server
            .send_request("POST /token", &[], &encode_form(&defaults, overrides))
            .parse_json()
    }

    fn obtain_tokens(&self) -> Value {
        self.redeem_code(&self.obtain_code(), &[])
    }

    fn refresh_tokens(&self, tokens: &Value) -> Value {
        let parameters = [
            ("grant_type", "refresh_token"),
            ("refresh_token", tokens["refresh_token"].as_str().unwrap()),
            ("client_id", &self.client_id),
        ];
        self.server
            .send_request("POST /token", &[], &encode_form(&parameters, &[]))
            .parse_json()
    }

    fn get_mcp_status(&self, token: &Value) -> u16 {
        let header = format!("Authorization: Bearer {}", token.as_str().unwrap());
        self.server.list_tools(&[&header]).status
    }
}

#[test]
fn challenge_leads_to_server_metadata() {
    let server = Flow::start().server;
    assert_eq!(
        server.list_tools(&[]).get_header("www-authenticate"),
        Some(
            r#"Bearer resource_metadata="https://coach.invalid/.well-known/oauth-protected-resource/mcp""#
        )
    );
    for suffix in ["", "/mcp"] {
        let request_line = format!("GET /.well-known/oauth-protected-resource{suffix}");
        let metadata = server.send_request(&request_line, &[], "").parse_json();
        assert_eq!(metadata["resource"], "https://coach.invalid/mcp");
        assert_eq!(metadata["authorization_servers"], json!([PUBLIC_URL]));
    }
    let metadata = server
        .send_request("GET /.well-known/oauth-authorization-server", &[], "")
        .parse_json();
    assert_eq!(metadata["token_endpoint"], "https://coach.invalid/token");
    assert_eq!(
        metadata["code_challenge_methods_supported"],
        json!(["S256"])
    );
}

#[test]
fn consent_page_shows_redirect_host_and_escapes_client_name() {
    let page = Flow::start().authorize("GET", "", &[]).body;
    assert!(page.contains("Allow assistant.invalid to read"), "{page}");
    assert!(page.contains("&lt;b&gt;Assistant"), "{page}");
}

#[test]
fn only_access_token_authorizes_mcp() {
    let flow = Flow::start();
    let tokens = flow.obtain_tokens();
    assert_eq!(flow.get_mcp_status(&tokens["access_token"]), 200);
    assert_eq!(flow.get_mcp_status(&tokens["refresh_token"]), 401);
    assert_eq!(flow.get_mcp_status(&json!(SECRET)), 401);
}

#[test]
fn consent_attempts_are_rate_limited() {
    let flow = Flow::start();
    for _ in 0..10 {
        assert_eq!(flow.authorize("POST", "guess", &[]).status, 403);
    }
    assert_eq!(flow.authorize("POST", SECRET, &[]).status, 429);
}

#[test]
fn invalid_authorization_request_is_not_redirected() {
    let flow = Flow::start();
    for (name, value) in [
        ("redirect_uri", "https://other.invalid/callback"),
        ("client_id", "unknown"),
        ("code_challenge_method", "plain"),
        ("resource", "https://other.invalid/mcp"),
    ] {
        let response = flow.authorize("POST", SECRET, &[(name, value)]);
        assert_eq!(
            (response.status, response.get_header("location")),
            (400, None)
        );
        assert!(response.body.contains(name), "{}", response.body);
    }
}

#[test]
fn mismatched_token_request_is_rejected() {
    let flow = Flow::start();
    for (name, value, expected_error) in [
        ("code_verifier", CHALLENGE, "invalid_grant"),
        (
            "redirect_uri",
            "https://other.invalid/callback",
            "invalid_grant",
        ),
        ("client_id", "other", "invalid_grant"),
        ("resource", "https://other.invalid/mcp", "invalid_target"),
    ] {
        let response = flow.redeem_code(&flow.obtain_code(), &[(name, value)]);
        assert_eq!(response["error"], expected_error);
        assert!(
            response["error_description"]
                .as_str()
                .unwrap()
                .contains(name),
            "{response}"
        );
    }
}

#[test]
fn reused_code_revokes_its_tokens() {
    let flow = Flow::start();
    let code = flow.obtain_code();
    let tokens = flow.redeem_code(&code, &[]);
    assert_eq!(flow.redeem_code(&code, &[])["error"], "invalid_grant");
    assert_eq!(flow.get_mcp_status(&tokens["access_token"]), 401);
}

#[test]
fn reused_refresh_token_revokes_its_successor() {
    let flow = Flow::start();
    let first_tokens = flow.obtain_tokens();
    let second_tokens = flow.refresh_tokens(&first_tokens);
    assert_eq!(flow.get_mcp_status(&second_tokens["access_token"]), 200);
    assert_eq!(flow.refresh_tokens(&first_tokens)["error"], "invalid_grant");
    assert_eq!(
        flow.refresh_tokens(&second_tokens)["error"],
        "invalid_grant"
    );
}

#[test]
fn expired_access_token_is_rejected_and_refreshed_after_restart() {
    let tokens = Flow::start().obtain_tokens();
    let later_flow = Flow::start_with(PUBLIC_URL, SECRET, "2027-04-18T20:30:00-05:00");
    assert_eq!(later_flow.get_mcp_status(&tokens["access_token"]), 401);
    let refreshed_tokens = later_flow.refresh_tokens(&tokens);
    assert_eq!(
        later_flow.get_mcp_status(&refreshed_tokens["access_token"]),
        200
    );
}

#[test]
fn tokens_are_rejected_under_another_audience_or_secret() {
    let tokens = Flow::start().obtain_tokens();
    for (public_url, secret) in [
        ("https://other.invalid", SECRET),
        (PUBLIC_URL, "another-secret-of-some-length"),
    ] {
        let flow = Flow::start_with(public_url, secret, NOW);
        assert_eq!(flow.get_mcp_status(&tokens["access_token"]), 401);
        assert_eq!(flow.refresh_tokens(&tokens)["error"], "invalid_grant");
    }
}
