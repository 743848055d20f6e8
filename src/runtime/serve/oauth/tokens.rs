//! Access and refresh tokens: JWTs signed with HS256 under the owner's secret.

use anyhow::Result;
use chrono::{DateTime, TimeDelta, Utc};
use hmac::{Hmac, KeyInit, Mac};
use jsonwebtoken::crypto::{CryptoProvider, JwtSigner, JwtVerifier, KeyUtils};
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::signature::{self, Signer, Verifier};
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use serde::{Deserialize, Serialize};
use sha2::Sha256;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TokenKind {
    Access,
    Refresh,
}

impl TokenKind {
    pub fn get_lifetime(self) -> TimeDelta {
        match self {
            Self::Access => TimeDelta::hours(1),
            Self::Refresh => TimeDelta::days(90),
        }
    }
}

/// One approval by the owner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grant {
    pub id: String,
    pub client_id: String,
    /// The number of refreshes so far.
    pub generation: u64,
}

#[derive(Serialize, Deserialize)]
struct Claims {
    aud: String,
    exp: i64,
    kind: TokenKind,
    grant: Grant,
}

pub struct TokenCodec {
    audience: String,
    encoding_key: EncodingKey,
    decoding_key: DecodingKey,
    validation: Validation,
}

impl TokenCodec {
    pub fn new(signing_key: &[u8], audience: String) -> Result<Self> {
        // An error means that it is already installed.
        HS256_PROVIDER.install_default().ok();
        let mut validation = Validation::new(Algorithm::HS256);
        validation.set_audience(&[&audience]);
        // `decode_token` checks expiry against the server's clock.
        validation.validate_exp = false;
        Ok(Self {
            audience,
            encoding_key: EncodingKey::from_secret(signing_key)?,
            decoding_key: DecodingKey::from_secret(signing_key)?,
            validation,
        })
    }

    pub fn encode_token(
        &self,
        kind: TokenKind,
        grant: &Grant,
        now: DateTime<Utc>,
    ) -> Result<String> {
        let claims = Claims {
            aud: self.audience.clone(),
            exp: (now + kind.get_lifetime()).timestamp(),
            kind,
            grant: grant.clone(),
        };
        Ok(jsonwebtoken::encode(
            &Header::new(Algorithm::HS256),
            &claims,
            &self.encoding_key,
        )?)
    }

    /// Returns `None` if the signature, audience or kind is wrong, or if the token has expired.
    pub fn decode_token(&self, kind: TokenKind, token: &str, now: DateTime<Utc>) -> Option<Grant> {
        let claims: Claims = jsonwebtoken::decode(token, &self.decoding_key, &self.validation)
            .ok()?
            .claims;
        (claims.kind == kind && now.timestamp() < claims.exp).then_some(claims.grant)
    }
}

/// jsonwebtoken's own providers would also link RSA and three elliptic curves.
static HS256_PROVIDER: CryptoProvider = CryptoProvider {
    signer_factory: |_, key| Ok(Box::new(Hs256::new(key.as_bytes())?)),
    verifier_factory: |_, key| Ok(Box::new(Hs256::new(key.try_get_as_bytes()?)?)),
    key_utils: KeyUtils::new_unimplemented(),
};

struct Hs256(Hmac<Sha256>);

impl Hs256 {
    fn new(key: &[u8]) -> Result<Self, ErrorKind> {
        Hmac::new_from_slice(key)
            .map(Self)
            .or(Err(ErrorKind::InvalidKeyFormat))
    }
}

impl Signer<Vec<u8>> for Hs256 {
    fn try_sign(&self, message: &[u8]) -> Result<Vec<u8>, signature::Error> {
        Ok(self
            .0
            .clone()
            .chain_update(message)
            .finalize()
            .into_bytes()
            .to_vec())
    }
}

impl Verifier<Vec<u8>> for Hs256 {
    fn verify(&self, message: &[u8], tag: &Vec<u8>) -> Result<(), signature::Error> {
        self.0
            .clone()
            .chain_update(message)
            .verify_slice(tag)
            .or(Err(signature::Error::new()))
    }
}

impl JwtSigner for Hs256 {
    fn algorithm(&self) -> Algorithm {
        Algorithm::HS256
    }
}

impl JwtVerifier for Hs256 {
    fn algorithm(&self) -> Algorithm {
        Algorithm::HS256
    }
}
