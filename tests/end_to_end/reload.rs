//! `serve --reload`, on stdio and over HTTP.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::client::Client;
use crate::http::server::{BEARER_HEADER, HttpServer};
use crate::protocol::add_request_meta;
use crate::seed::Seed;

const TOOLS_CHANGED: &str = "notifications/tools/list_changed";

fn spawn_reloading_client(seed: &Seed) -> Client {
    Client::spawn_with_options(&mut seed.create_command(seed.seal()), &["--reload"])
}

/// Rebuilds the sealed file with a book, which adds `search_training_books`.
fn rebuild_with_book(seed: Seed) -> Seed {
    let seed = seed.with_file("books/notes.md", "# Hills\n\nRun them at an even effort.\n");
    seed.seal();
    seed
}

fn create_search_params() -> Value {
    json!({"name": "search_training_books", "arguments": {"query": "effort"}})
}

fn create_listen_request() -> String {
    let params = add_request_meta(json!({"notifications": {"toolsListChanged": true}}));
    json!({"jsonrpc": "2.0", "id": 9, "method": "subscriptions/listen", "params": params})
        .to_string()
}

#[test]
fn initialized_client_is_notified_and_loses_no_request() {
    let seed = Seed::new();
    let mut client = spawn_reloading_client(&seed).initialize(json!({}));
    let _seed = rebuild_with_book(seed);

    let mut notifications = Vec::new();
    let mut request_id = 0;
    while notifications.len() < 3 {
        request_id += 1;
        client
            .send_line(&json!({"jsonrpc": "2.0", "id": request_id, "method": "ping"}).to_string());
        let mut message = client.receive_message();
        while message["id"].is_null() {
            notifications.push(message["method"].take());
            message = client.receive_message();
        }
        assert_eq!(
            message,
            json!({"jsonrpc": "2.0", "id": request_id, "result": {}})
        );
    }
    assert_eq!(notifications[0], TOOLS_CHANGED);
    let result = client
        .send_request("tools/call", create_search_params())
        .unwrap();
    assert!(
        result["structuredContent"]
            .to_string()
            .contains("even effort"),
        "{result}"
    );
}

#[test]
fn subscriber_receives_only_requested_notifications() {
    let seed = Seed::new();
    let mut client = spawn_reloading_client(&seed);
    client.send_line(&create_listen_request());
    assert_eq!(
        client.receive_message()["params"]["notifications"],
        json!({"toolsListChanged": true})
    );
    client
        .send_request("tools/list", add_request_meta(json!({})))
        .unwrap();
    let _seed = rebuild_with_book(seed);

    let notification = client.receive_message();
    assert_eq!(notification["method"], TOOLS_CHANGED);
    assert_eq!(
        notification["params"]["_meta"]["io.modelcontextprotocol/subscriptionId"],
        9
    );
    let result = client
        .send_request("tools/call", add_request_meta(create_search_params()))
        .unwrap();
    assert_eq!(result["isError"], false);
}

#[test]
fn truncated_file_is_not_loaded() {
    let seed = Seed::new();
    let executable = seed.seal();
    let mut command = seed.create_command(&executable);
    let mut client = Client::spawn_with_options(command.stderr(Stdio::piped()), &["--reload"])
        .initialize(json!({}));

    let truncated_path = seed.home().join("truncated");
    let size_bytes = fs::copy(&executable, &truncated_path).unwrap();
    fs::File::options()
        .write(true)
        .open(&truncated_path)
        .unwrap()
        .set_len(size_bytes / 2)
        .unwrap();
    fs::rename(truncated_path, executable).unwrap();

    let mut stderr_lines = BufReader::new(client.process.stderr.take().unwrap()).lines();
    assert!(stderr_lines.any(|line| line.unwrap().contains("was not reloaded")));
    assert_eq!(
        client.call_tool("get_current_date", json!({}))["date"],
        "2027-04-18"
    );
}

#[test]
fn http_subscriber_is_notified_and_new_tool_responds() {
    let seed = Seed::new();
    let server =
        HttpServer::start_with_secret(&mut seed.create_command(seed.seal()), &["--reload"]);
    let response = server.call_method(&[BEARER_HEADER], "tools/call", create_search_params());
    assert_eq!(response.parse_json()["error"]["code"], -32602);

    let headers = [
        BEARER_HEADER,
        "MCP-Protocol-Version: 2026-07-28",
        "Mcp-Method: subscriptions/listen",
    ];
    let mut event_lines =
        BufReader::new(server.open_request("POST /mcp", &headers, &create_listen_request()))
            .lines();
    assert!(event_lines.any(|line| line.unwrap().contains("acknowledged")));
    let _seed = rebuild_with_book(seed);
    assert!(event_lines.any(|line| line.unwrap().contains(TOOLS_CHANGED)));

    let response = server
        .call_method(&[BEARER_HEADER], "tools/call", create_search_params())
        .parse_json();
    assert!(
        response["result"]["structuredContent"]
            .to_string()
            .contains("even effort"),
        "{response}"
    );
}
