//! HTTP responses with a complete body.

use std::convert::Infallible;

use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full};
use hyper::StatusCode;
use hyper::body::Bytes;
use hyper::header::{CONTENT_TYPE, HeaderValue};

pub type Response = hyper::Response<BoxBody<Bytes, Infallible>>;

pub fn create_response(
    status: StatusCode,
    content_type: &'static str,
    body: impl Into<Bytes>,
) -> Response {
    let mut response = Response::new(Full::new(body.into()).boxed());
    *response.status_mut() = status;
    response
        .headers_mut()
        .insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}

pub fn create_text_response(status: StatusCode, text: impl Into<String>) -> Response {
    create_response(status, "text/plain; charset=utf-8", text.into())
}

pub fn create_json_response(status: StatusCode, value: &impl serde::Serialize) -> Response {
    match serde_json::to_vec(value) {
        Ok(body) => create_response(status, "application/json", body),
        Err(error) => create_text_response(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()),
    }
}
