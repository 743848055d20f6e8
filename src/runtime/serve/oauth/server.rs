//! The OAuth endpoints: metadata, registration, authorization and token.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};
use dropbag_server::mcp::Clock;
use hyper::header::{CACHE_CONTROL, HeaderValue, LOCATION};
use hyper::http::request::Parts;
use hyper::{Method, StatusCode};
use oauth_as::{
    Attempt, AuthorizationRequest, AuthorizationResponse, ErrorCode, ErrorResponse,
    FixedWindowRateLimiter, RateLimitConfig, RateLimitDecision, RateLimiter,
};
use serde_json::{Value, json};

use super::client::{ClientMetadata, register_client};
use super::consent_page::{render_consent_page, render_error_page};
use super::grants::{Approval, CodeRedemption, GrantStore};
use super::tokens::{Grant, TokenCodec, TokenKind};
use super::urls::{PublicUrl, parse_secure_uri};
use crate::runtime::serve::response::{Response, create_json_response, create_text_response};
use crate::runtime::serve::secret::{Secret, generate_random_token};

const RESOURCE_METADATA_PATH: &str = "/.well-known/oauth-protected-resource";
/// Shared by all callers, because behind a tunnel they have one IP address.
const MAX_CONSENT_ATTEMPTS_PER_MINUTE: u64 = 10;
/// A SHA-256 digest in unpadded base64.
const CODE_CHALLENGE_CHARS: usize = 43;

type Form<'a> = HashMap<Cow<'a, str>, Cow<'a, str>>;

pub struct AuthorizationServer {
    /// The value of `WWW-Authenticate` in a 401 response.
    pub challenge: HeaderValue,
    public_url: PublicUrl,
    secret: Secret,
    clock: Clock,
    codec: TokenCodec,
    consent_limiter: FixedWindowRateLimiter,
    store: Mutex<GrantStore>,
}

/// An authorization request that the owner may approve.
struct ConsentRequest {
    client_id: String,
    client_name: String,
    redirect_uri: String,
    redirect_host: String,
    code_challenge: String,
    state: Option<String>,
}

impl AuthorizationServer {
    pub fn new(public_url: PublicUrl, secret: Secret, clock: Clock) -> Result<Self> {
        let challenge = format!(
            r#"Bearer resource_metadata="{}{RESOURCE_METADATA_PATH}/mcp""#,
            public_url.origin
        );
        // The budget for device codes is oauth-as's limit on guessing a typed secret.
        let limits = RateLimitConfig::default()
            .with_device_user_code_budget(MAX_CONSENT_ATTEMPTS_PER_MINUTE, 0);
        Ok(Self {
            challenge: challenge.try_into()?,
            codec: TokenCodec::new(secret.get_signing_key(), public_url.get_resource())?,
            consent_limiter: FixedWindowRateLimiter::with_config(limits),
            store: Mutex::default(),
            public_url,
            secret,
            clock,
        })
    }

    pub fn is_access_token_valid(&self, token: &str) -> bool {
        match self
            .codec
            .decode_token(TokenKind::Access, token, (self.clock)())
        {
            Some(grant) => !self.lock_store().is_revoked(&grant),
            None => false,
        }
    }

    /// Returns `None` if no endpoint has this method and path.
    pub fn handle_request(&self, head: &Parts, body: &[u8]) -> Option<Response> {
        let query = head.uri.query().unwrap_or_default();
        let mut response = match (&head.method, head.uri.path()) {
            (&Method::GET, path) if path.trim_end_matches("/mcp") == RESOURCE_METADATA_PATH => {
                create_json_response(StatusCode::OK, &self.create_resource_metadata())
            }
            (&Method::GET, oauth_as::WELL_KNOWN_PATH) => {
                create_json_response(StatusCode::OK, &self.create_server_metadata())
            }
            (&Method::POST, "/register") => match register_client(body) {
                Ok(registration) => create_json_response(StatusCode::CREATED, &registration),
                Err(error) => create_json_response(StatusCode::BAD_REQUEST, &error),
            },
            (&Method::GET, "/authorize") => self.handle_authorization(query, None),
            (&Method::POST, "/authorize") => {
                self.handle_authorization(query, Some(&parse_form(body)))
            }
            (&Method::POST, "/token") => self.handle_token_request(&parse_form(body)),
            _ => return None,
        };
        response
            .headers_mut()
            .insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
        Some(response)
    }

    fn create_resource_metadata(&self) -> Value {
        json!({
            "resource": self.public_url.get_resource(),
            "authorization_servers": [self.public_url.origin],
            "bearer_methods_supported": ["header"],
        })
    }

    fn create_server_metadata(&self) -> Value {
        let issuer = &self.public_url.origin;
        json!({
            "issuer": issuer,
            "authorization_endpoint": format!("{issuer}/authorize"),
            "token_endpoint": format!("{issuer}/token"),
            "registration_endpoint": format!("{issuer}/register"),
            "response_types_supported": ["code"],
            "grant_types_supported": ["authorization_code", "refresh_token"],
            "code_challenge_methods_supported": ["S256"],
            "token_endpoint_auth_methods_supported": ["none"],
            "authorization_response_iss_parameter_supported": true,
        })
    }

    /// Errors are displayed and never redirected: anyone can register a URI, so that would be an open redirect.
    fn handle_authorization(&self, query: &str, consent_form: Option<&Form>) -> Response {
        let request = match self.parse_consent_request(query) {
            Ok(request) => request,
            Err(error) => return render_error_page(StatusCode::BAD_REQUEST, &error.to_string()),
        };
        let render_page = |status, message| {
            render_consent_page(
                status,
                &request.client_name,
                &request.redirect_host,
                message,
            )
        };
        let Some(form) = consent_form else {
            return render_page(StatusCode::OK, None);
        };
        if self.consent_limiter.check(Attempt::DeviceUserCodeEntry) == RateLimitDecision::Deny {
            return render_page(
                StatusCode::TOO_MANY_REQUESTS,
                Some("Too many attempts. Try again in a minute."),
            );
        }
        if !self.secret.matches(get_field(form, "secret")) {
            return render_page(StatusCode::FORBIDDEN, Some("The secret is incorrect."));
        }
        match self.redirect_with_code(request) {
            Ok(response) => response,
            Err(error) => render_error_page(StatusCode::SERVICE_UNAVAILABLE, &error.to_string()),
        }
    }

    fn parse_consent_request(&self, query: &str) -> Result<ConsentRequest> {
        let request = AuthorizationRequest::from_pairs(form_urlencoded::parse(query.as_bytes()));
        let client_id = request.client_id.unwrap_or_default();
        let client = ClientMetadata::from_client_id(&client_id).context(
            "client_id is unknown; leave it empty in the assistant, which then registers itself",
        )?;
        let redirect_uri = request.redirect_uri.unwrap_or_default();
        ensure!(
            client.allows_redirect_uri(&redirect_uri),
            "redirect_uri is not registered for this client_id"
        );
        let parsed_redirect_uri = parse_secure_uri(&redirect_uri).unwrap_or_default();
        ensure!(
            request.response_type.as_deref() == Some("code"),
            "response_type must be code"
        );
        let code_challenge = request.code_challenge.unwrap_or_default();
        ensure!(
            request.code_challenge_method.as_deref() == Some("S256")
                && code_challenge.len() == CODE_CHALLENGE_CHARS,
            "code_challenge is required, with code_challenge_method S256"
        );
        for resource in &request.resource {
            self.validate_resource(resource)?;
        }
        Ok(ConsentRequest {
            client_id: client_id.into_owned(),
            client_name: client.get_display_name(),
            redirect_host: parsed_redirect_uri.host().unwrap_or_default().to_owned(),
            redirect_uri: redirect_uri.into_owned(),
            code_challenge: code_challenge.into_owned(),
            state: request.state.map(Cow::into_owned),
        })
    }

    fn validate_resource(&self, resource: &str) -> Result<()> {
        let expected_resource = self.public_url.get_resource();
        ensure!(
            resource.trim_end_matches('/') == expected_resource,
            "resource must be {expected_resource}"
        );
        Ok(())
    }

    fn redirect_with_code(&self, request: ConsentRequest) -> Result<Response> {
        let code = generate_random_token()?;
        let authorization = AuthorizationResponse {
            code: code.clone(),
            state: request.state,
            iss: self.public_url.origin.clone(),
        };
        let location = authorization.location(&request.redirect_uri);
        let approval = Approval {
            grant: Grant {
                id: generate_random_token()?,
                client_id: request.client_id,
                generation: 0,
            },
            redirect_uri: request.redirect_uri,
            code_challenge: request.code_challenge,
        };
        self.lock_store()
            .add_code(code, approval, (self.clock)())
            .map_err(|message| anyhow!(message))?;
        let mut response = create_text_response(StatusCode::SEE_OTHER, "");
        response
            .headers_mut()
            .insert(LOCATION, location.try_into()?);
        Ok(response)
    }

    fn handle_token_request(&self, form: &Form) -> Response {
        if let Some(resource) = form.get("resource")
            && let Err(error) = self.validate_resource(resource)
        {
            return create_token_error(ErrorCode::InvalidTarget, error.to_string());
        }
        let grant = match get_field(form, "grant_type") {
            "authorization_code" => self.redeem_code(form),
            "refresh_token" => self.redeem_refresh_token(form),
            _ => {
                return create_token_error(
                    ErrorCode::UnsupportedGrantType,
                    "grant_type must be authorization_code or refresh_token",
                );
            }
        };
        let grant = match grant {
            Ok(grant) => grant,
            Err(description) => return create_token_error(ErrorCode::InvalidGrant, description),
        };
        match self.issue_tokens(&grant) {
            Ok(tokens) => create_json_response(StatusCode::OK, &tokens),
            Err(error) => {
                create_text_response(StatusCode::INTERNAL_SERVER_ERROR, error.to_string())
            }
        }
    }

    fn redeem_code(&self, form: &Form) -> Result<Grant, &'static str> {
        let redemption = CodeRedemption {
            code: get_field(form, "code"),
            client_id: get_field(form, "client_id"),
            code_verifier: get_field(form, "code_verifier"),
            redirect_uri: form.get("redirect_uri").map(Cow::as_ref),
        };
        self.lock_store().redeem_code(&redemption, (self.clock)())
    }

    fn redeem_refresh_token(&self, form: &Form) -> Result<Grant, &'static str> {
        let now = (self.clock)();
        let Some(grant) =
            self.codec
                .decode_token(TokenKind::Refresh, get_field(form, "refresh_token"), now)
        else {
            return Err("refresh_token is invalid or expired");
        };
        if form
            .get("client_id")
            .is_some_and(|client_id| *client_id != grant.client_id)
        {
            return Err("refresh_token was issued to another client_id");
        }
        self.lock_store().rotate_grant(grant, now)
    }

    fn issue_tokens(&self, grant: &Grant) -> Result<Value> {
        let now = (self.clock)();
        Ok(json!({
            "access_token": self.codec.encode_token(TokenKind::Access, grant, now)?,
            "token_type": "Bearer",
            "expires_in": TokenKind::Access.get_lifetime().num_seconds(),
            "refresh_token": self.codec.encode_token(TokenKind::Refresh, grant, now)?,
        }))
    }

    fn lock_store(&self) -> MutexGuard<'_, GrantStore> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn parse_form(body: &[u8]) -> Form<'_> {
    form_urlencoded::parse(body).collect()
}

/// Returns an empty string for an absent field.
fn get_field<'a>(form: &'a Form, name: &str) -> &'a str {
    form.get(name).map_or("", Cow::as_ref)
}

fn create_token_error(code: ErrorCode, description: impl Into<Cow<'static, str>>) -> Response {
    create_json_response(
        StatusCode::BAD_REQUEST,
        &ErrorResponse::new(code).with_description(description),
    )
}
