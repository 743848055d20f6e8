//! Properties of the tools as a whole.

use serde_json::{Map, Value, json};

use crate::client::Client;
use crate::seed::{DROPBAG, Seed, run_command};

/// An assistant reads every tool's name, description and input schema on every turn.
const MAX_BYTES_PER_TOOL: usize = 850;
const MAX_RESPONSE_BYTES: usize = 10_000;

fn list_sample_tools() -> Vec<Value> {
    let mut result = Client::start_sample()
        .send_request("tools/list", json!({}))
        .unwrap();
    serde_json::from_value(result["tools"].take()).unwrap()
}

/// Returns the arguments of one call of each of the sample's tools, by tool name.
fn read_sample_calls() -> Map<String, Value> {
    let mut calls: Value = serde_json::from_str(include_str!("../calls.json")).unwrap();
    serde_json::from_value(calls["seed"].take()).unwrap()
}

#[test]
fn tool_list_is_small_and_arguments_are_scalars() {
    let tools = list_sample_tools();
    let mut byte_count = 0;
    for tool in &tools {
        byte_count += json!([tool["name"], tool["description"], tool["inputSchema"]])
            .to_string()
            .len();
        assert_eq!(tool["annotations"]["readOnlyHint"], true);
        assert_eq!(tool["outputSchema"]["type"], "object");
        for (name, schema) in tool["inputSchema"]["properties"].as_object().unwrap() {
            assert!(
                matches!(
                    schema["type"].as_str(),
                    Some("string" | "integer" | "number" | "boolean")
                ),
                "{name}"
            );
        }
    }
    assert!(
        byte_count < tools.len() * MAX_BYTES_PER_TOOL,
        "{byte_count} bytes"
    );
}

#[test]
fn responses_are_small_and_equal_in_the_shell() {
    let seed = Seed::new();
    let mut client = Client::start_sample();
    let calls = read_sample_calls();
    assert_eq!(calls.len(), list_sample_tools().len());
    for (tool, arguments) in calls {
        let mut command = seed.create_command(DROPBAG);
        command.arg(tool.replace('_', "-")).arg("--json");
        for (name, value) in arguments.as_object().unwrap() {
            let text = value.as_str().map_or(value.to_string(), str::to_owned);
            command.arg(format!("--{}={text}", name.replace('_', "-")));
        }
        let (_, printed) = run_command(&mut command);
        let response = client.call_tool(&tool, arguments);
        assert!(response.to_string().len() < MAX_RESPONSE_BYTES, "{tool}");
        assert_eq!(serde_json::from_str::<Value>(&printed).unwrap(), response);
    }
}

#[test]
fn table_tool_shadows_a_newer_command_or_tool() {
    let mut seed = Seed::new().with_file("tables/shoes.csv", "name,size\nTrainer,44");
    for name in ["test", "race_pacing"] {
        seed = seed.with_settings(&format!(
            "[tables.shoes.tools.{name}]\nkind = 'search'\ndescription = 'Shoes.'\nshow = ['name']"
        ));
    }
    let sealed = seed.seal();
    for subcommand in ["test", "race-pacing"] {
        let (_, output) = run_command(seed.create_command(&sealed).arg(subcommand));
        assert!(output.contains("Trainer"), "{output}");
    }
}
