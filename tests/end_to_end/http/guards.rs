//! The bearer token, Host and Origin checks, CORS and limits.

use std::io::{BufRead, BufReader, Read};
use std::net::TcpStream;
use std::process::Command;

use serde_json::json;

use super::server::{BEARER_HEADER, HttpServer};
use crate::protocol::add_request_meta;
use crate::seed::{DROPBAG, NOW, Seed, run_command};

fn start_sample_with_secret(options: &[&str]) -> HttpServer {
    HttpServer::start_with_secret(Command::new(DROPBAG).env("DROPBAG_NOW", NOW), options)
}

#[test]
fn modified_sample_requires_generated_token() {
    let seed = Seed::from_project("seed").with_file("books/diary.md", "My knee hurts.");
    let server = HttpServer::start(&mut seed.create_command(seed.seal()), &[]);
    assert!(server.address.starts_with("127.0.0.1:"));
    assert_eq!(server.list_tools(&[]).status, 401);
    assert_eq!(
        server.list_tools(&["Authorization: Bearer guess"]).status,
        401
    );
    assert_eq!(
        server
            .list_tools(&[server.generated_header.as_ref().unwrap()])
            .status,
        200
    );
}

#[test]
fn built_in_sample_requires_token_unless_disabled() {
    let seed = Seed::new();
    for (options, expected_status) in [(&[][..], 401), (&["--no-token"], 200)] {
        let server = HttpServer::start(&mut seed.create_command(DROPBAG), options);
        assert_eq!(
            server.list_tools(&[]).status,
            expected_status,
            "{options:?}"
        );
    }
}

#[test]
fn no_token_is_rejected_for_personal_data_or_with_reload() {
    let seed = Seed::new();
    let arguments = ["serve", "--http", "0", "--no-token"];
    let (succeeded, output) = run_command(seed.create_command(seed.seal()).args(arguments));
    assert!(
        !succeeded && output.contains("only for the built-in sample"),
        "{output}"
    );
    let (succeeded, output) =
        run_command(seed.create_command(DROPBAG).args(arguments).arg("--reload"));
    assert!(
        !succeeded && output.contains("cannot be used with"),
        "{output}"
    );
}

#[test]
fn short_token_is_rejected() {
    let seed = Seed::new();
    let mut command = seed.create_command(DROPBAG);
    let (succeeded, output) = run_command(
        command
            .env("DROPBAG_TOKEN", "")
            .args(["serve", "--http", "0"]),
    );
    assert!(!succeeded && output.contains("at least 16"), "{output}");
}

#[test]
fn foreign_host_or_origin_gets_403() {
    let server = start_sample_with_secret(&["--allow-host", "coach.invalid"]);
    let own_origin = format!("Origin: http://{}", server.address);
    for (header, expected_status) in [
        ("Host: other.invalid", 403),
        ("Origin: https://other.invalid", 403),
        ("Host: coach.invalid", 200),
        (&own_origin, 200),
    ] {
        assert_eq!(
            server.list_tools(&[BEARER_HEADER, header]).status,
            expected_status,
            "{header}"
        );
    }
}

#[test]
fn allowed_origin_gets_cors_headers() {
    const ORIGIN_HEADER: &str = "Origin: https://page.invalid";
    let server = start_sample_with_secret(&["--allow-origin", "https://page.invalid:443"]);
    let headers = [
        ORIGIN_HEADER,
        "Access-Control-Request-Method: POST",
        "Access-Control-Request-Headers: authorization,content-type",
    ];
    let preflight = server.send_request("OPTIONS /mcp", &headers, "");
    assert_eq!(preflight.status, 204);
    assert_eq!(
        preflight.get_header("access-control-allow-headers"),
        Some("authorization,content-type")
    );
    let authorized = server.list_tools(&[ORIGIN_HEADER, BEARER_HEADER]);
    let unauthorized = server.list_tools(&[ORIGIN_HEADER]);
    assert_eq!([authorized.status, unauthorized.status], [200, 401]);
    for response in [preflight, authorized, unauthorized] {
        assert_eq!(
            response.get_header("access-control-allow-origin"),
            Some("https://page.invalid")
        );
    }
}

#[test]
fn preflight_from_foreign_origin_gets_no_cors_headers() {
    let server = start_sample_with_secret(&[]);
    let response = server.send_request("OPTIONS /mcp", &["Origin: https://other.invalid"], "");
    assert_eq!(response.status, 403);
    assert_eq!(response.get_header("access-control-allow-origin"), None);
}

#[test]
fn request_with_meta_needs_no_initialize() {
    let headers = [
        BEARER_HEADER,
        "MCP-Protocol-Version: 2026-07-28",
        "Mcp-Method: server/discover",
    ];
    let response = start_sample_with_secret(&[]).call_method(
        &headers,
        "server/discover",
        add_request_meta(json!({})),
    );
    assert_eq!(response.parse_json()["result"]["cacheScope"], "private");
}

#[test]
fn batch_with_null_arguments_is_accepted() {
    let batch = json!([
        {"jsonrpc": "2.0", "id": 1, "method": "ping"},
        {"jsonrpc": "2.0", "method": "notifications/initialized"},
        {"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "get_current_date", "arguments": null}},
    ]);
    let server = start_sample_with_secret(&[]);
    let responses = server
        .send_request("POST /mcp", &[BEARER_HEADER], &batch.to_string())
        .parse_json();
    assert_eq!(responses[0]["id"], 1);
    assert_eq!(
        responses[1]["result"]["structuredContent"]["date"],
        "2027-04-18"
    );
}

#[test]
fn invalid_or_oversized_body_is_rejected() {
    let server = start_sample_with_secret(&[]);
    for (body, expected_status) in [("{".to_owned(), 400), (" ".repeat((1 << 20) + 1), 413)] {
        assert_eq!(
            server
                .send_request("POST /mcp", &[BEARER_HEADER], &body)
                .status,
            expected_status
        );
    }
}

#[test]
fn connection_above_limit_gets_503_until_idle_connections_time_out() {
    let server = start_sample_with_secret(&[]);
    let idle_connections: Vec<_> = (0..210)
        .map(|_| TcpStream::connect(&server.address).unwrap())
        .collect();
    let status_line = BufReader::new(&idle_connections[209])
        .lines()
        .next()
        .unwrap()
        .unwrap();
    assert_eq!(status_line, "HTTP/1.1 503 Too Many Connections");
    assert_eq!(
        (&idle_connections[0]).read_to_end(&mut Vec::new()).unwrap(),
        0
    );
    assert_eq!(server.list_tools(&[BEARER_HEADER]).status, 200);
}
