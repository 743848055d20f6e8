//! MCP on stdio: protocol versions, batches and invalid input.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::client::Client;
use crate::seed::DROPBAG;

/// Adds the `_meta` that replaces `initialize` in protocol version 2026-07-28.
pub fn add_request_meta(mut params: Value) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
    });
    params
}

#[test]
fn request_with_meta_needs_no_initialize_and_has_cache_hints() {
    let mut client = Client::spawn(&mut Command::new(DROPBAG));
    for method in [
        "server/discover",
        "tools/list",
        "prompts/list",
        "resources/list",
        "resources/templates/list",
    ] {
        let result = client
            .send_request(method, add_request_meta(json!({})))
            .unwrap();
        assert_eq!(
            [&result["resultType"], &result["cacheScope"]],
            ["complete", "private"],
            "{method}"
        );
        assert!(result["ttlMs"].as_u64().unwrap() > 0);
    }
    let missing = client.send_request(
        "resources/read",
        add_request_meta(json!({"uri": "dropbag://nothing"})),
    );
    assert_eq!(missing.unwrap_err()["code"], -32602);
}

#[test]
fn initialize_echoes_each_older_version() {
    for version in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let params = json!({"protocolVersion": version, "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}});
        let result = Client::spawn(&mut Command::new(DROPBAG))
            .send_request("initialize", params)
            .unwrap();
        assert_eq!(result["protocolVersion"], version);
        assert!(result["instructions"].as_str().unwrap().len() < 2048);
    }
}

#[test]
fn request_after_invalid_line_succeeds() {
    let mut client = Client::start_sample();
    let (oversized_line, nested_line) =
        (format!("\"{}\"", "x".repeat(20 << 20)), "[".repeat(100_000));
    for (line, code) in [
        ("{not json", -32700),
        (&nested_line, -32700),
        (&oversized_line, -32600),
        ("[]", -32600),
        (r#"{"jsonrpc":"2.0","id":7}"#, -32600),
        (
            r#"{"jsonrpc":"2.0","id":7,"method":"nothing/here"}"#,
            -32601,
        ),
        (
            r#"{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"nothing"}}"#,
            -32602,
        ),
        (
            r#"{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":5}}"#,
            -32602,
        ),
    ] {
        client.send_line(line);
        assert_eq!(
            client.receive_message()["error"]["code"],
            code,
            "{line:.80}"
        );
        client.send_line("");
        assert_eq!(client.send_request("ping", json!({})), Ok(json!({})));
    }
}

#[test]
fn last_line_needs_no_line_feed() {
    let mut server = Command::new(DROPBAG)
        .arg("serve")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    write!(
        server.stdin.take().unwrap(),
        r#"{{"jsonrpc":"2.0","id":1,"method":"ping"}}"#
    )
    .unwrap();
    let output = server.wait_with_output().unwrap();
    assert!(output.status.success());
    assert_eq!(
        String::from_utf8(output.stdout).unwrap(),
        "{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}}\n"
    );
}

#[test]
fn closed_stdout_exits_with_status_0() {
    for (arguments, request) in [
        ("serve", add_request_meta(json!({}))),
        ("inspect", Value::Null),
    ] {
        let mut command = Command::new(DROPBAG);
        let mut server = command
            .arg(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(server.stdout.take());
        let mut input = server.stdin.take().unwrap();
        writeln!(
            input,
            "{}",
            json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": request})
        )
        .ok();
        let output = server.wait_with_output().unwrap();
        assert_eq!(
            (
                output.status.code(),
                String::from_utf8(output.stderr).unwrap()
            ),
            (Some(0), String::new())
        );
    }
}

#[test]
fn null_arguments_are_accepted() {
    let response = Client::start_sample().call_tool("get_current_date", Value::Null);
    assert_eq!(response["date"], "2027-04-18");
}

#[test]
fn batch_returns_one_response_for_each_request() {
    let mut client = Client::start_sample();
    let notification = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
    let call = json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "get_current_date"}});
    client.send_line(&json!([notification]).to_string());
    client.send_line(&json!([call, notification, 7]).to_string());
    let responses = client.receive_message();
    assert_eq!(responses.as_array().unwrap().len(), 2);
    assert_eq!(
        responses[0]["result"]["structuredContent"]["date"],
        "2027-04-18"
    );
    assert_eq!(responses[1]["error"]["code"], -32600);
}

#[test]
fn app_resources_are_listed_without_client_capability() {
    let result = Client::start_sample()
        .send_request("resources/list", json!({}))
        .unwrap();
    assert!(result.to_string().contains("ui://dropbag/"), "{result}");
}
