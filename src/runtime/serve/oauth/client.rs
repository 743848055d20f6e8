//! Dynamic client registration (RFC 7591). A client ID encodes the client's metadata.
//!
//! The ID is not signed. Anyone may register, so a signature would prove nothing, and would allow offline guessing of
//! the secret.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use dropbag_values::text::{clean_line, truncate_text};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::urls::{matches_redirect_uri, parse_secure_uri};

const MAX_CLIENT_ID_BYTES: usize = 2000;
const MAX_NAME_CHARS: usize = 60;

#[derive(Serialize, Deserialize)]
pub struct ClientMetadata {
    redirect_uris: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    client_name: Option<String>,
}

impl ClientMetadata {
    pub fn from_client_id(client_id: &str) -> Option<Self> {
        if client_id.len() > MAX_CLIENT_ID_BYTES {
            return None;
        }
        serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(client_id).ok()?).ok()
    }

    pub fn get_display_name(&self) -> String {
        truncate_text(
            &clean_line(self.client_name.as_deref().unwrap_or("Unnamed client")),
            MAX_NAME_CHARS,
        )
    }

    pub fn allows_redirect_uri(&self, requested: &str) -> bool {
        self.redirect_uris
            .iter()
            .any(|registered| matches_redirect_uri(registered, requested))
    }
}

/// Returns the body of the registration response, or the body of the error response.
pub fn register_client(request_body: &[u8]) -> Result<Value, Value> {
    let Ok(metadata) = serde_json::from_slice::<ClientMetadata>(request_body) else {
        return Err(create_error(
            "invalid_client_metadata",
            "expected a JSON object with redirect_uris",
        ));
    };
    let has_invalid_uri = metadata
        .redirect_uris
        .iter()
        .any(|uri| parse_secure_uri(uri).is_none());
    if metadata.redirect_uris.is_empty() || has_invalid_uri {
        return Err(create_error(
            "invalid_redirect_uri",
            "each redirect URI must use https, or http on loopback",
        ));
    }
    let mut response = json!(metadata);
    let client_id = BASE64_URL_SAFE_NO_PAD.encode(response.to_string());
    if client_id.len() > MAX_CLIENT_ID_BYTES {
        let description =
            format!("the encoded client_name and redirect_uris exceed {MAX_CLIENT_ID_BYTES} bytes");
        return Err(create_error("invalid_client_metadata", &description));
    }
    response["client_id"] = client_id.into();
    response["token_endpoint_auth_method"] = "none".into();
    response["grant_types"] = json!(["authorization_code", "refresh_token"]);
    response["response_types"] = json!(["code"]);
    Ok(response)
}

fn create_error(code: &str, description: &str) -> Value {
    json!({"error": code, "error_description": description})
}
