//! Removes credentials from an event's text, because a sealed file is made to be shared.

use std::sync::LazyLock;

use regex::{Captures, Regex};

const REDACTED_LINK: &str = "[private link]";
const REDACTED_CODE: &str = "$label[removed]";
/// A link to one of these is enough to join a meeting or to read a calendar.
const PRIVATE_LINK_PARTS: [&str; 16] = [
    "webcal",
    ".ics",
    "/ical",
    "zoom.us/",
    "zoomgov.com/",
    "meet.google.",
    "teams.microsoft.",
    "teams.live.",
    "webex.com/",
    "meet.jit.si/",
    "whereby.com/",
    "gotomeet",
    "tel.meet/",
    "chat.whatsapp.",
    "discord.gg/",
    "facetime.apple.",
];
const SECRET_PARAMETER_PARTS: [&str; 9] = [
    "pw", "pass", "token", "key", "secret", "auth", "sig", "code", "pin",
];
/// A random string this long is a capability, such as a document's sharing link.
const MIN_TOKEN_CHARS: usize = 16;

static LINK: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(
        r#"(?i-u:[a-z]{3,8}://|[a-z0-9.-]+\.(?:com|org|net|us|io|icu|si|gg)/)[^\s<>"]*[^\s<>".,;)]"#,
    )
});
/// A labelled code, or the codes that a dial-in number has after its commas.
static CODE: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(concat!(
        r"(?<label>(?i-u:\b(?:pass ?(?:code|word)|pwd|pin|(?:access|door|gate|entry|meeting) code",
        r"|(?:meeting|conference|webinar)[ -](?:id|number)|kenncode|kennwort|passwort|wachtwoord",
        r"|mot de passe|code secret)(?: is)?[ \t]*[:=]\s*|\bpass ?(?:code|word)(?: is)? )|[0-9],,+)",
        r"(?:[0-9][0-9 ]*[0-9](?-u:\b)[#,*0-9]*|\S+)"
    ))
});

fn compile_pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns are constant, and the tests use each")
}

pub fn redact_secrets(text: &str) -> String {
    let mut redacted = text.to_owned();
    // These tests spare most plans the cost of compiling a pattern.
    if redacted.contains('/') {
        redacted = LINK.replace_all(&redacted, redact_link).into_owned();
    }
    if redacted.contains([':', '=', '#']) || redacted.contains("ass") {
        redacted = CODE.replace_all(&redacted, REDACTED_CODE).into_owned();
    }
    redacted
}

fn redact_link(captures: &Captures) -> String {
    let link = &captures[0];
    if carries_credential(link) {
        REDACTED_LINK
    } else {
        link
    }
    .to_owned()
}

fn carries_credential(link: &str) -> bool {
    let lowercase = link.to_lowercase();
    if PRIVATE_LINK_PARTS
        .iter()
        .any(|part| lowercase.contains(part))
    {
        return true;
    }
    let without_scheme = lowercase
        .split_once("://")
        .map_or(lowercase.as_str(), |(_, rest)| rest);
    let (authority, rest) = without_scheme
        .split_once(['/', '?'])
        .unwrap_or((without_scheme, ""));
    if authority.contains('@') {
        return true;
    }
    for parameter in rest.split(['?', '&', '#']) {
        if let Some((name, _)) = parameter.split_once('=')
            && SECRET_PARAMETER_PARTS
                .iter()
                .any(|part| name.contains(part))
        {
            return true;
        }
    }
    rest.split(['/', '?', '&', '=', '#', '.'])
        .any(is_random_token)
}

/// Tells "9f3a-c41d-77b0-e2c5" from "spring-half-marathon-2027" and from a numeric id.
fn is_random_token(part: &str) -> bool {
    let mut alternation_count = 0;
    for [previous, next] in part.as_bytes().array_windows() {
        if previous.is_ascii_alphanumeric()
            && next.is_ascii_alphanumeric()
            && previous.is_ascii_digit() != next.is_ascii_digit()
        {
            alternation_count += 1;
        }
    }
    part.len() >= MIN_TOKEN_CHARS && alternation_count >= 3
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_with_credentials_are_redacted() {
        let links = [
            "https://meet.invalid/j/1?pwd=hunter2",
            "https://coach:hunter2@plans.invalid/week",
            "webcal://feed.invalid/athlete",
            "https://feed.invalid/u/7/basic.ics",
            "https://docs.invalid/d/1a8Fk3Zq0Lm47Xc9Tt2/edit",
            "club.zoom.us/j/5550001111",
        ];
        for link in links {
            assert_eq!(
                redact_secrets(&format!("Join ({link}).")),
                "Join ([private link]).",
                "{link}"
            );
        }
    }

    #[test]
    fn meeting_codes_are_redacted() {
        let text =
            "Meeting ID: 555 000 1111\nPasscode: 7up!x\nDial +15550100,,5550001111#,,,,*4242# now";
        let expected = "Meeting ID: [removed]\nPasscode: [removed]\nDial +15550100,,[removed] now";
        assert_eq!(redact_secrets(text), expected);
    }

    #[test]
    fn routes_and_paces_are_kept() {
        let text = "Spin: 4:30/km, https://maps.invalid/routes/3141592653589793238 or https://club.invalid/spring-10k-route-2027?unit=km";
        assert_eq!(redact_secrets(text), text);
    }
}
