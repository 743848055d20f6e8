//! The pages that the owner sees in a browser.

use hyper::StatusCode;
use hyper::header::{self, HeaderValue};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::runtime::serve::response::{Response, create_response};

const STYLE: &str = ":root{color-scheme:light dark}\
    body{font:1.1rem/1.5 system-ui;max-width:28rem;margin:3rem auto;padding:0 1rem;overflow-wrap:anywhere}\
    input,button{font:inherit;display:block;box-sizing:border-box;width:100%;padding:.5rem;margin:.25rem 0 1rem}";

/// The form posts to the page's own URL, whose query is the authorization request.
pub fn render_consent_page(
    status: StatusCode,
    client_name: &str,
    redirect_host: &str,
    error_message: Option<&str>,
) -> Response {
    let content = html! {
        h1 { "Allow " (redirect_host) " to read your training data?" }
        p { "The client calls itself “" bdi { (client_name) } "”. It could read everything in this server, and change nothing." }
        p { "If you did not just add this server to an assistant at " strong { (redirect_host) } ", close this page." }
        @if let Some(message) = error_message {
            p role="alert" { strong { (message) } }
        }
        form method="post" {
            label for="secret" { "Your secret (DROPBAG_TOKEN)" }
            input #secret name="secret" type="password" autocomplete="current-password" required autofocus;
            button { "Allow" }
        }
    };
    render_page(status, &content)
}

pub fn render_error_page(status: StatusCode, message: &str) -> Response {
    let content = html! {
        h1 { "Cannot connect this client" }
        p { (message) "." }
    };
    render_page(status, &content)
}

fn render_page(status: StatusCode, content: &Markup) -> Response {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "dropbag" }
                style { (PreEscaped(STYLE)) }
            }
            body { main { (content) } }
        }
    };
    let mut response = create_response(status, "text/html; charset=utf-8", page.into_string());
    let headers = response.headers_mut();
    let policy = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";
    headers.insert(
        header::CONTENT_SECURITY_POLICY,
        HeaderValue::from_static(policy),
    );
    // With `no-referrer`, browsers would post the form with `Origin: null`, which is rejected.
    headers.insert(
        header::REFERRER_POLICY,
        HeaderValue::from_static("same-origin"),
    );
    response
}
