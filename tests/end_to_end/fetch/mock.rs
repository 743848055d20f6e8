//! One HTTP server on loopback that mocks every service.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::Value;
use url::Url;

use crate::seed::{DROPBAG, Seed};

pub const API_KEY: &str = "k3y0fthe4thlete";
pub const TOKEN: &str = "S3CR3TT0K3N99";
pub const FEED_PATH: &str = "/feed/S3CR3TT0K3N99.ics";

#[derive(Clone)]
pub enum Response {
    /// A status, header lines and a body.
    Complete(u16, String, String),
    /// Declares this body's length, and closes after sending half of it.
    Truncated(String),
    /// Sends nothing until the client disconnects.
    Hang,
}

impl Response {
    pub fn from_body(body: impl ToString) -> Self {
        Self::Complete(200, String::new(), body.to_string())
    }

    pub fn from_status(status: u16) -> Self {
        Self::with_header(status, "Content-Type: text/html")
    }

    pub fn with_header(status: u16, header: &str) -> Self {
        Self::Complete(
            status,
            format!("{header}\r\n"),
            "<html><h1>Error</h1></html>".to_owned(),
        )
    }
}

impl From<Value> for Response {
    fn from(body: Value) -> Self {
        Self::from_body(body)
    }
}

#[derive(Clone)]
pub struct Request {
    pub url: Url,
    /// Header lines, as sent.
    pub headers: Vec<String>,
}

impl Request {
    pub fn get_query_value(&self, key: &str) -> Option<String> {
        self.url
            .query_pairs()
            .find(|(other, _)| other == key)
            .map(|(_, value)| value.into_owned())
    }

    pub fn get_header(&self, name: &str) -> Option<&str> {
        let mut headers = self.headers.iter().filter_map(|line| line.split_once(": "));
        headers
            .find(|(other, _)| other.eq_ignore_ascii_case(name))
            .map(|(_, value)| value)
    }
}

struct Route {
    prefix: &'static str,
    /// Returned before `handler` is called.
    queued: VecDeque<Response>,
    handler: Box<dyn Fn(&Request) -> Response + Send>,
}

#[derive(Default)]
struct State {
    routes: Vec<Route>,
    requests: Vec<Request>,
}

#[derive(Clone)]
pub struct Mock {
    pub address: String,
    state: Arc<Mutex<State>>,
}

impl Mock {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self {
            address: format!("http://{}", listener.local_addr().unwrap()),
            state: Arc::default(),
        };
        let server = mock.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let server = server.clone();
                thread::spawn(move || server.serve_connection(&stream));
            }
        });
        mock
    }

    /// Handles paths that start with `prefix`, replacing any earlier handler.
    pub fn set_handler(
        &self,
        prefix: &'static str,
        handler: impl Fn(&Request) -> Response + Send + 'static,
    ) -> &Self {
        self.state.lock().unwrap().routes.insert(
            0,
            Route {
                prefix,
                queued: VecDeque::new(),
                handler: Box::new(handler),
            },
        );
        self
    }

    pub fn set_response(&self, prefix: &'static str, response: impl Into<Response>) -> &Self {
        let response = response.into();
        self.set_handler(prefix, move |_| response.clone())
    }

    /// Returns each of `responses` once, before the route's handler is used again.
    pub fn queue_responses(&self, prefix: &str, responses: impl IntoIterator<Item = Response>) {
        let routes = &mut self.state.lock().unwrap().routes;
        routes
            .iter_mut()
            .find(|route| route.prefix == prefix)
            .unwrap()
            .queued
            .extend(responses);
    }

    /// The requests since the last call, of those whose path starts with `prefix`.
    pub fn take_requests(&self, prefix: &str) -> Vec<Request> {
        let requests = &mut self.state.lock().unwrap().requests;
        requests
            .extract_if(.., |request| request.url.path().starts_with(prefix))
            .collect()
    }

    /// `dropbag`, with every service's URL set to this mock, so that no test can reach a real one.
    pub fn create_command(&self, seed: &Seed) -> Command {
        let mut command = seed.create_command(DROPBAG);
        for service in [
            "NWS",
            "OPEN_METEO",
            "ARCHIVE",
            "GEOCODER",
            "INTERVALS",
            "BIKEREG",
            "RUNREG",
            "TRIREG",
            "RUNSIGNUP",
        ] {
            command.env(format!("DROPBAG_{service}_URL"), &self.address);
        }
        command.env(
            "DROPBAG_CALENDAR_URL",
            format!("{}{FEED_PATH}", self.address),
        );
        command
            .env("DROPBAG_INTERVALS_KEY", API_KEY)
            .env("DROPBAG_FETCH_PAUSE", "0");
        command
    }

    fn serve_connection(&self, mut stream: &TcpStream) -> io::Result<()> {
        let mut lines = BufReader::new(stream)
            .lines()
            .map_while(Result::ok)
            .take_while(|line| !line.is_empty());
        let target = lines
            .next()
            .and_then(|line| Some(line.split(' ').nth(1)?.to_owned()))
            .unwrap_or_default();
        let url = Url::parse(&format!("{}{target}", self.address)).map_err(io::Error::other)?;
        let (status, headers, body, divisor) = match self.create_response(Request {
            url,
            headers: lines.collect(),
        }) {
            Response::Complete(status, headers, body) => (status, headers, body, 1),
            Response::Truncated(body) => (200, String::new(), body, 2),
            Response::Hang => return io::copy(&mut stream, &mut io::sink()).map(drop),
        };
        let length = body.len();
        let head = format!(
            "HTTP/1.1 {status} Mock\r\n{headers}Content-Length: {length}\r\nConnection: close\r\n\r\n"
        );
        stream.write_all(&[head.as_bytes(), &body.as_bytes()[..length / divisor]].concat())
    }

    fn create_response(&self, request: Request) -> Response {
        let mut state = self.state.lock().unwrap();
        let route = state
            .routes
            .iter_mut()
            .find(|route| request.url.path().starts_with(route.prefix));
        let response = route.map(|route| {
            route
                .queued
                .pop_front()
                .unwrap_or_else(|| (route.handler)(&request))
        });
        state.requests.push(request);
        response.unwrap_or(Response::from_status(404))
    }
}
