//! The MCP App's shells and views.

use std::process::Command;

use serde_json::{Value, json};

use super::html::extract_text;
use crate::client::{Client, collect_field};
use crate::seed::{DROPBAG, NOW};

const SHELL_MIME_TYPE: &str = "text/html;profile=mcp-app";
const VIEW_KEY: &str = "dropbag/view";
const MAX_VIEW_BYTES: usize = 60_000;

fn build_capabilities(mime_type: &str) -> Value {
    json!({"extensions": {"io.modelcontextprotocol/ui": {"mimeTypes": [mime_type]}}})
}

fn spawn_sample() -> Client {
    Client::spawn(Command::new(DROPBAG).env("DROPBAG_NOW", NOW))
}

fn start_app_client() -> Client {
    spawn_sample().initialize(build_capabilities(SHELL_MIME_TYPE))
}

fn request_result(client: &mut Client, tool: &str, arguments: &Value) -> Value {
    client
        .send_request("tools/call", json!({"name": tool, "arguments": arguments}))
        .unwrap()
}

fn request_view(client: &mut Client, tool: &str, arguments: &Value) -> String {
    let result = request_result(client, tool, arguments);
    result["_meta"][VIEW_KEY].as_str().unwrap().to_owned()
}

#[test]
fn three_tools_link_to_a_shell_without_data() {
    let mut client = start_app_client();
    let tools = client.send_request("tools/list", json!({})).unwrap()["tools"].take();
    let resources = client.send_request("resources/list", json!({})).unwrap()["resources"].take();
    let listed_uris = collect_field(&resources, "uri");
    let shell_uris: Vec<_> = tools
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|tool| tool["_meta"]["ui"]["resourceUri"].as_str())
        .collect();
    assert_eq!(shell_uris.len(), 3);
    for uri in shell_uris {
        assert!(
            listed_uris.as_array().unwrap().contains(&json!(uri)),
            "{uri}"
        );
        let shell = client.read_resource(uri);
        assert!(
            shell.contains("ui/initialize")
                && !shell.contains("<section")
                && !shell.contains("http")
        );
    }
}

#[test]
fn view_is_the_only_addition_to_a_result() {
    let mut plain_client = Client::start_sample();
    let mut app_client = start_app_client();
    for (tool, arguments, expected) in [
        (
            "compare_plan_to_actual",
            json!({"start_date": "2026-12-14"}),
            "Mon 14 Dec 2026",
        ),
        (
            "get_training_load",
            json!({"end_date": "2026-11-01"}),
            "As of Sun 1 Nov 2026",
        ),
        (
            "race_prep",
            json!({"race": "madison marathon", "temperature": "27 C"}),
            "As supplied At the start 27 °C",
        ),
        ("race_prep", json!({"race": "madison"}), "Which race?"),
    ] {
        let mut result = request_result(&mut app_client, tool, &arguments);
        let meta = result.as_object_mut().unwrap().remove("_meta").unwrap();
        assert_eq!(result, request_result(&mut plain_client, tool, &arguments));
        let view = meta[VIEW_KEY].as_str().unwrap();
        assert!(extract_text(view).contains(expected), "{view}");
        assert_eq!(
            plain_client.read_resource(&format!("ui://dropbag/{tool}/{arguments}")),
            view
        );
    }
}

#[test]
fn climate_normal_is_labelled_and_dashed() {
    let view = request_view(
        &mut start_app_client(),
        "race_prep",
        &json!({"race": "madison marathon"}),
    );
    assert!(
        view.contains("Climate normal, not a forecast") && view.contains("temperature estimated"),
        "{view}"
    );
}

#[test]
fn capabilities_in_a_request_select_the_view() {
    let mut client = spawn_sample();
    for (mime_type, has_view) in [(SHELL_MIME_TYPE, true), ("image/png", false)] {
        let meta = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": build_capabilities(mime_type),
        });
        let result = client
            .send_request(
                "tools/call",
                json!({"name": "get_training_load", "_meta": meta}),
            )
            .unwrap();
        assert_eq!(
            result["_meta"][VIEW_KEY].is_string(),
            has_view,
            "{mime_type}"
        );
    }
}

#[test]
fn view_of_any_range_is_small() {
    let mut client = start_app_client();
    for (start, end) in [
        ("1800-01-01", "2060-12-31"),
        ("1990-01-01", "1990-02-01"),
        ("2026-12-01", "2026-12-31"),
        ("2026-09-07", "2026-09-07"),
    ] {
        for tool in ["compare_plan_to_actual", "get_training_load"] {
            let view = request_view(
                &mut client,
                tool,
                &json!({"start_date": start, "end_date": end}),
            );
            assert!(
                view.len() < MAX_VIEW_BYTES && !view.contains("NaN"),
                "{tool} from {start}: {}",
                view.len()
            );
        }
    }
}

#[test]
fn uri_without_a_view_is_an_error() {
    let mut client = Client::start_sample();
    for path in [
        "get_race",
        "race_prep/",
        "race_prep/%FF",
        "race_prep/[]",
        "race_prep/{}",
    ] {
        let error = client
            .send_request(
                "resources/read",
                json!({"uri": format!("ui://dropbag/{path}")}),
            )
            .unwrap_err();
        assert!(error.to_string().contains("race"), "{error}");
    }
}
