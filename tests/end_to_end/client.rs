//! A small MCP client on stdio.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::seed::{DROPBAG, NOW};

pub struct Client {
    pub process: Child,
    replies: BufReader<ChildStdout>,
}

impl Client {
    /// The built-in sample.
    pub fn start_sample() -> Self {
        Self::start(Command::new(DROPBAG).env("DROPBAG_NOW", NOW))
    }

    /// Starts `serve`, and says nothing yet.
    pub fn spawn(command: &mut Command) -> Self {
        Self::spawn_with_options(command, &[])
    }

    pub fn spawn_with_options(command: &mut Command, options: &[&str]) -> Self {
        let mut process = command
            .arg("serve")
            .args(options)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        Self {
            replies: BufReader::new(process.stdout.take().unwrap()),
            process,
        }
    }

    pub fn start(command: &mut Command) -> Self {
        Self::spawn(command).initialize(json!({}))
    }

    pub fn initialize(mut self, capabilities: Value) -> Self {
        let client = json!({"name": "test", "version": "1"});
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": capabilities, "clientInfo": client});
        self.send_request("initialize", hello).unwrap();
        self.send_line(r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#);
        self
    }

    pub fn send_line(&mut self, line: &str) {
        self.process
            .stdin
            .as_mut()
            .unwrap()
            .write_all(format!("{line}\n").as_bytes())
            .unwrap();
    }

    pub fn receive_message(&mut self) -> Value {
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    /// The result, or the JSON-RPC error.
    pub fn send_request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.send_line(
            &json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string(),
        );
        let mut reply = self.receive_message();
        if reply["error"].is_null() {
            Ok(reply["result"].take())
        } else {
            Err(reply["error"].take())
        }
    }

    /// A tool's answer, which must keep the rules that hold for all of them.
    pub fn call_tool(&mut self, tool: &str, arguments: Value) -> Value {
        let mut result = self
            .send_request("tools/call", json!({"name": tool, "arguments": arguments}))
            .unwrap();
        let text = result["content"][0]["text"].as_str().unwrap();
        assert_ne!(result["isError"], true, "{tool} refused: {text}");
        assert_eq!(
            serde_json::from_str::<Value>(text).unwrap(),
            result["structuredContent"]
        );
        assert!(
            !has_null(&result["structuredContent"]),
            "what is unknown must be absent: {text}"
        );
        result["structuredContent"].take()
    }

    /// The sentence with which a tool refuses.
    pub fn call_expecting_error(&mut self, tool: &str, arguments: Value) -> String {
        let result = self
            .send_request("tools/call", json!({"name": tool, "arguments": arguments}))
            .unwrap();
        assert_eq!(result["isError"], true, "{tool} answered: {result}");
        result["content"][0]["text"].as_str().unwrap().to_owned()
    }

    pub fn get_prompt(&mut self, name: &str, arguments: Value) -> String {
        let result = self
            .send_request("prompts/get", json!({"name": name, "arguments": arguments}))
            .unwrap();
        result["messages"][0]["content"]["text"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    pub fn read_resource(&mut self, uri: &str) -> String {
        let result = self
            .send_request("resources/read", json!({"uri": uri}))
            .unwrap();
        result["contents"][0]["text"].as_str().unwrap().to_owned()
    }

    /// Completes an argument of a prompt, or of a resource template if `owner` is its address.
    pub fn complete_argument(&mut self, owner: &str, argument: &str, typed: &str) -> Value {
        let reference = match owner.contains("://") {
            true => json!({"type": "ref/resource", "uri": owner}),
            false => json!({"type": "ref/prompt", "name": owner}),
        };
        let params = json!({"ref": reference, "argument": {"name": argument, "value": typed}});
        self.send_request("completion/complete", params).unwrap()["completion"]["values"].take()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        self.process.wait().ok();
    }
}

fn has_null(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_null),
        Value::Object(fields) => fields.values().any(has_null),
        other => other.is_null(),
    }
}

/// One field of each item in a list: `each(&answer["races"], "name")`.
pub fn collect_field(list: &Value, field: &str) -> Value {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item[field].clone())
        .collect()
}
