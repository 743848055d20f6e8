//! Validates, authenticates and routes one HTTP request.

use std::time::Duration;

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{AUTHORIZATION, CONTENT_LENGTH, HeaderValue, ORIGIN, WWW_AUTHENTICATE};
use hyper::http::request::Parts;
use hyper::{HeaderMap, Method, Request, StatusCode};
use rmcp::ServerHandler;
use rmcp::transport::StreamableHttpService;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use tokio::time::timeout;

use super::cors;
use crate::runtime::serve::line::{
    MAX_MESSAGE_BYTES, join_batch, remove_null_arguments, split_batch,
};
use crate::runtime::serve::oauth::AuthorizationServer;
use crate::runtime::serve::response::{
    Response, create_json_response, create_response, create_text_response,
};
use crate::runtime::serve::secret::Secret;

/// Applies to a request's headers, to its body, and between requests.
pub const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_OAUTH_BODY_BYTES: usize = 16 << 10;
/// The only protocol version with JSON-RPC batches. It is also the version of a request without the header.
const BATCH_PROTOCOL_VERSION: &str = "2025-03-26";

pub enum Authentication {
    None,
    Bearer(Secret),
    /// The secret itself is not accepted as a bearer token, which would bypass the consent page's rate limit.
    OAuth(Box<AuthorizationServer>),
}

pub struct Endpoint<H> {
    pub service: StreamableHttpService<H, NeverSessionManager>,
    pub authentication: Authentication,
}

impl<H: ServerHandler> Endpoint<H> {
    pub async fn handle_request(&self, request: Request<Incoming>) -> Response {
        let (head, body) = request.into_parts();
        if let Some(rejection) = self.check_host_and_origin(&head).await {
            return rejection;
        }
        let origin = head.headers.get(ORIGIN).cloned();
        let mut response = self.route_request(head, body).await;
        if let Some(origin) = origin {
            cors::allow_origin(&mut response, origin);
        }
        response
    }

    /// rmcp exposes its validation only through `handle`, which checks these headers before the method.
    async fn check_host_and_origin(&self, head: &Parts) -> Option<Response> {
        let mut head = head.clone();
        head.method = Method::OPTIONS;
        let response = self.call_service(head, Bytes::new()).await;
        (response.status() != StatusCode::METHOD_NOT_ALLOWED).then_some(response)
    }

    async fn route_request(&self, head: Parts, body: Incoming) -> Response {
        if head.method == Method::OPTIONS {
            return cors::create_preflight_response(&head.headers);
        }
        if head.uri.path().trim_end_matches('/') == "/mcp" {
            if let Some(challenge) = self.check_credentials(&head.headers) {
                return create_unauthorized_response(challenge);
            }
            return match read_body(body, MAX_MESSAGE_BYTES).await {
                Ok(body) => self.handle_mcp_request(head, body).await,
                Err(rejection) => *rejection,
            };
        }
        if let Authentication::OAuth(server) = &self.authentication {
            let body = match read_body(body, MAX_OAUTH_BODY_BYTES).await {
                Ok(body) => body,
                Err(rejection) => return *rejection,
            };
            if let Some(response) = server.handle_request(&head, &body) {
                return response;
            }
        }
        create_text_response(StatusCode::NOT_FOUND, "MCP is served at /mcp.\n")
    }

    /// Returns the `WWW-Authenticate` challenge if the request is not authorized.
    fn check_credentials(&self, headers: &HeaderMap) -> Option<HeaderValue> {
        let token = get_bearer_token(headers).unwrap_or_default();
        match &self.authentication {
            Authentication::Bearer(secret) if !secret.matches(token) => {
                Some(HeaderValue::from_static("Bearer"))
            }
            Authentication::OAuth(server) if !server.is_access_token_valid(token) => {
                Some(server.challenge.clone())
            }
            _ => None,
        }
    }

    async fn handle_mcp_request(&self, head: Parts, body: Bytes) -> Response {
        let version = head.headers.get("mcp-protocol-version");
        if version.is_some_and(|version| version != BATCH_PROTOCOL_VERSION) {
            return self.call_service(head, body).await;
        }
        match split_batch(&body) {
            Ok(None) => self.call_service(head, body).await,
            Ok(Some(messages)) => self.handle_batch(head, messages).await,
            Err(error) => create_json_response(StatusCode::BAD_REQUEST, &error),
        }
    }

    async fn handle_batch(&self, head: Parts, messages: Vec<Vec<u8>>) -> Response {
        let mut responses = Vec::new();
        for message in messages {
            let response = self.call_service(head.clone(), message.into()).await;
            match response.status() {
                StatusCode::ACCEPTED => {}
                StatusCode::OK => {
                    let Ok(body) = response.into_body().collect().await;
                    responses.push(body.to_bytes().to_vec());
                }
                _ => return response,
            }
        }
        if responses.is_empty() {
            return create_text_response(StatusCode::ACCEPTED, "");
        }
        match join_batch(&responses) {
            Ok(body) => create_response(StatusCode::OK, "application/json", body),
            Err(error) => {
                create_text_response(StatusCode::INTERNAL_SERVER_ERROR, error.to_string())
            }
        }
    }

    async fn call_service(&self, mut head: Parts, body: Bytes) -> Response {
        let body = remove_null_arguments(&body).map_or(body, Bytes::from);
        head.headers.remove(CONTENT_LENGTH);
        self.service
            .handle(Request::from_parts(head, Full::new(body)))
            .await
    }
}

fn get_bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme
        .eq_ignore_ascii_case("bearer")
        .then_some(token.trim())
}

fn create_unauthorized_response(challenge: HeaderValue) -> Response {
    let mut response = create_text_response(
        StatusCode::UNAUTHORIZED,
        "Send the header `Authorization: Bearer TOKEN`.\n",
    );
    response.headers_mut().insert(WWW_AUTHENTICATE, challenge);
    response
}

async fn read_body(body: Incoming, max_bytes: usize) -> Result<Bytes, Box<Response>> {
    let (status, message) =
        match timeout(REQUEST_TIMEOUT, Limited::new(body, max_bytes).collect()).await {
            Ok(Ok(body)) => return Ok(body.to_bytes()),
            Ok(Err(error)) if error.is::<LengthLimitError>() => (
                StatusCode::PAYLOAD_TOO_LARGE,
                format!("The body exceeds the limit of {max_bytes} bytes.\n"),
            ),
            Ok(Err(error)) => (
                StatusCode::BAD_REQUEST,
                format!("Cannot read the body: {error}.\n"),
            ),
            Err(_) => (
                StatusCode::REQUEST_TIMEOUT,
                format!("The body took over {} s.\n", REQUEST_TIMEOUT.as_secs()),
            ),
        };
    Err(Box::new(create_text_response(status, message)))
}
