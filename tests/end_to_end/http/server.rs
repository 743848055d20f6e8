//! A `serve --http` process, and a minimal client that can send any header.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

pub const SECRET: &str = "sixteen-or-more-letters";
pub const BEARER_HEADER: &str = "Authorization: Bearer sixteen-or-more-letters";

pub struct HttpServer {
    process: Child,
    pub address: String,
    /// The header line that the server printed, if it generated a token.
    pub generated_header: Option<String>,
}

pub struct HttpResponse {
    pub status: u16,
    head: String,
    pub body: String,
}

impl HttpResponse {
    pub fn get_header(&self, name: &str) -> Option<&str> {
        let prefix = format!("{name}: ");
        self.head
            .lines()
            .find_map(|line| line.strip_prefix(&prefix))
    }

    pub fn parse_json(&self) -> Value {
        serde_json::from_str(&self.body).expect(&self.body)
    }
}

impl HttpServer {
    pub fn start(command: &mut Command, options: &[&str]) -> Self {
        command.args(["serve", "--http", "0"]).args(options);
        let process = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut server = Self {
            process,
            address: String::new(),
            generated_header: None,
        };
        for line in BufReader::new(server.process.stderr.take().unwrap()).lines() {
            let line = line.unwrap();
            if let Some(url) = line.strip_prefix("Serving http://") {
                server.address = url.trim_end_matches("/mcp").to_owned();
                return server;
            }
            if line.starts_with("Authorization") {
                server.generated_header = Some(line);
            }
        }
        panic!("the server exited before it printed its address");
    }

    pub fn start_with_secret(command: &mut Command, options: &[&str]) -> Self {
        Self::start(command.env("DROPBAG_TOKEN", SECRET), options)
    }

    /// `request_line` is a method and a path, such as "POST /mcp".
    pub fn open_request(&self, request_line: &str, headers: &[&str], body: &str) -> TcpStream {
        let mut request = format!("{request_line} HTTP/1.1\r\n");
        if !headers.iter().any(|header| header.starts_with("Host")) {
            request += &format!("Host: {}\r\n", self.address);
        }
        for header in headers {
            request += &format!("{header}\r\n");
        }
        request += "Connection: close\r\nContent-Type: application/json\r\n";
        request += "Accept: application/json, text/event-stream\r\n";
        request += &format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let mut stream = TcpStream::connect(&self.address).unwrap();
        // The server may respond and close before it has read the whole request.
        stream.write_all(request.as_bytes()).ok();
        stream
    }

    pub fn send_request(&self, request_line: &str, headers: &[&str], body: &str) -> HttpResponse {
        let mut bytes = Vec::new();
        self.open_request(request_line, headers, body)
            .read_to_end(&mut bytes)
            .ok();
        let text = String::from_utf8(bytes).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        HttpResponse {
            status: head.split(' ').nth(1).unwrap().parse().unwrap(),
            head: head.to_owned(),
            body: body.to_owned(),
        }
    }

    pub fn call_method(&self, headers: &[&str], method: &str, params: Value) -> HttpResponse {
        let message = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        self.send_request("POST /mcp", headers, &message.to_string())
    }

    pub fn list_tools(&self, headers: &[&str]) -> HttpResponse {
        self.call_method(headers, "tools/list", json!({}))
    }
}

impl Drop for HttpServer {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
