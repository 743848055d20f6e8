//! The in-memory state that makes authorization codes and refresh tokens single-use.

use std::collections::HashMap;

use chrono::{DateTime, TimeDelta, Utc};
use oauth_as::pkce;

use super::tokens::{Grant, TokenKind};

const CODE_LIFETIME: TimeDelta = TimeDelta::minutes(5);
/// For codes and for grants. Only the owner's approval creates either.
const MAX_ENTRIES: usize = 1000;

/// An approved authorization request.
pub struct Approval {
    pub grant: Grant,
    pub redirect_uri: String,
    pub code_challenge: String,
}

/// The parameters of a token request with `grant_type=authorization_code`.
pub struct CodeRedemption<'a> {
    pub code: &'a str,
    pub client_id: &'a str,
    pub code_verifier: &'a str,
    /// OAuth 2.1 makes this optional.
    pub redirect_uri: Option<&'a str>,
}

struct CodeEntry {
    approval: Approval,
    expires_at: DateTime<Utc>,
    is_used: bool,
}

struct GrantEntry {
    status: GrantStatus,
    expires_at: DateTime<Utc>,
}

#[derive(Clone, Copy, PartialEq)]
enum GrantStatus {
    Active { generation: u64 },
    Revoked,
}

/// Each error is an `error_description`.
#[derive(Default)]
pub struct GrantStore {
    codes: HashMap<String, CodeEntry>,
    grants: HashMap<String, GrantEntry>,
}

impl GrantStore {
    pub fn add_code(
        &mut self,
        code: String,
        approval: Approval,
        now: DateTime<Utc>,
    ) -> Result<(), &'static str> {
        self.codes.retain(|_, entry| now < entry.expires_at);
        if self.codes.len() >= MAX_ENTRIES {
            return Err("too many authorization codes are pending");
        }
        self.codes.insert(
            code,
            CodeEntry {
                approval,
                expires_at: now + CODE_LIFETIME,
                is_used: false,
            },
        );
        Ok(())
    }

    /// The first attempt consumes the code, even if it fails. A second attempt revokes the code's grant.
    pub fn redeem_code(
        &mut self,
        redemption: &CodeRedemption,
        now: DateTime<Utc>,
    ) -> Result<Grant, &'static str> {
        let entry = match self.codes.get_mut(redemption.code) {
            Some(entry) if now < entry.expires_at => entry,
            _ => return Err("code is unknown or expired"),
        };
        let approval = &entry.approval;
        let grant = approval.grant.clone();
        if entry.is_used {
            self.set_status(&grant, GrantStatus::Revoked, now)?;
            return Err("code was already used");
        }
        entry.is_used = true;
        if redemption.client_id != grant.client_id {
            return Err("code was issued to another client_id");
        }
        if redemption
            .redirect_uri
            .is_some_and(|uri| uri != approval.redirect_uri)
        {
            return Err("redirect_uri differs from the authorization request");
        }
        if !pkce::verify_s256(redemption.code_verifier, &approval.code_challenge) {
            return Err("code_verifier does not match code_challenge");
        }
        self.activate_grant(grant, now)
    }

    /// Returns the next generation of `grant`, or revokes it if its refresh token was already used.
    ///
    /// A grant from before a restart is unknown, and is accepted on the strength of its signature.
    pub fn rotate_grant(
        &mut self,
        mut grant: Grant,
        now: DateTime<Utc>,
    ) -> Result<Grant, &'static str> {
        if let Some(entry) = self.grants.get(&grant.id)
            && entry.status
                != (GrantStatus::Active {
                    generation: grant.generation,
                })
        {
            self.set_status(&grant, GrantStatus::Revoked, now)?;
            return Err("refresh_token was already used or revoked");
        }
        grant.generation += 1;
        self.activate_grant(grant, now)
    }

    pub fn is_revoked(&self, grant: &Grant) -> bool {
        self.grants
            .get(&grant.id)
            .is_some_and(|entry| entry.status == GrantStatus::Revoked)
    }

    fn activate_grant(&mut self, grant: Grant, now: DateTime<Utc>) -> Result<Grant, &'static str> {
        let generation = grant.generation;
        self.set_status(&grant, GrantStatus::Active { generation }, now)?;
        Ok(grant)
    }

    fn set_status(
        &mut self,
        grant: &Grant,
        status: GrantStatus,
        now: DateTime<Utc>,
    ) -> Result<(), &'static str> {
        self.grants.retain(|_, entry| now < entry.expires_at);
        if self.grants.len() >= MAX_ENTRIES && !self.grants.contains_key(&grant.id) {
            return Err("too many grants are active; restart the server");
        }
        let expires_at = now + TokenKind::Refresh.get_lifetime();
        self.grants
            .insert(grant.id.clone(), GrantEntry { status, expires_at });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: DateTime<Utc> = DateTime::UNIX_EPOCH;
    const VERIFIER: &str = "0123456789012345678901234567890123456789012";

    fn create_approval() -> Approval {
        Approval {
            grant: Grant {
                id: "grant".to_owned(),
                client_id: "client".to_owned(),
                generation: 0,
            },
            redirect_uri: "https://app.invalid/".to_owned(),
            code_challenge: pkce::code_challenge_s256(VERIFIER),
        }
    }

    #[test]
    fn expired_code_is_rejected() {
        let mut store = GrantStore::default();
        store
            .add_code("code".to_owned(), create_approval(), NOW)
            .unwrap();
        let redemption = CodeRedemption {
            code: "code",
            client_id: "client",
            code_verifier: VERIFIER,
            redirect_uri: None,
        };
        assert_eq!(
            store.redeem_code(&redemption, NOW + CODE_LIFETIME),
            Err("code is unknown or expired")
        );
    }

    #[test]
    fn pending_codes_are_limited_until_they_expire() {
        let mut store = GrantStore::default();
        for index in 0..MAX_ENTRIES {
            store
                .add_code(index.to_string(), create_approval(), NOW)
                .unwrap();
        }
        assert_eq!(
            store.add_code("extra".to_owned(), create_approval(), NOW),
            Err("too many authorization codes are pending")
        );
        assert_eq!(
            store.add_code("extra".to_owned(), create_approval(), NOW + CODE_LIFETIME),
            Ok(())
        );
    }
}
