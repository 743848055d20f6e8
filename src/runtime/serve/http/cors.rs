//! The CORS headers that let a page from an allowed origin call the server.

use hyper::header::{self, HeaderValue};
use hyper::{HeaderMap, StatusCode};

use crate::runtime::serve::response::{Response, create_text_response};

/// A preflight request carries no credentials, so it is answered before authentication.
pub fn create_preflight_response(request_headers: &HeaderMap) -> Response {
    let mut response = create_text_response(StatusCode::NO_CONTENT, "");
    let headers = response.headers_mut();
    headers.insert(
        header::ACCESS_CONTROL_ALLOW_METHODS,
        HeaderValue::from_static("GET, POST"),
    );
    headers.insert(
        header::ACCESS_CONTROL_MAX_AGE,
        HeaderValue::from_static("600"),
    );
    if let Some(header_names) = request_headers.get(header::ACCESS_CONTROL_REQUEST_HEADERS) {
        headers.insert(header::ACCESS_CONTROL_ALLOW_HEADERS, header_names.clone());
    }
    response
}

/// `origin` must have been validated.
pub fn allow_origin(response: &mut Response, origin: HeaderValue) {
    let headers = response.headers_mut();
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
    headers.insert(
        header::ACCESS_CONTROL_EXPOSE_HEADERS,
        HeaderValue::from_static("WWW-Authenticate"),
    );
    headers.append(header::VARY, HeaderValue::from_static("Origin"));
}
