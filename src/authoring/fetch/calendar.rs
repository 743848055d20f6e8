//! Fetches the plan from a calendar's private address.

use anyhow::{Context, Result, ensure};
use dropbag_compiler::fetched::{
    CALENDAR_VARIABLE, count_calendar_events, merge_calendar_feed, unfold_calendar,
};
use dropbag_pack::contents::SeedDirectory;
use dropbag_values::time_zone::list_zone_names;
use url::{Position, Url};

use super::environment::read_secret;
use super::fetched_file::FetchedFile;
use super::http::Secret;
use super::session::FetchSession;

const FIRST_LINE: &str = "BEGIN:VCALENDAR";
/// Shorter parts of an address are too likely to occur in an event by chance.
const MIN_TOKEN_BYTES: usize = 10;
/// A longer part of an address is a token, even if it has only letters.
const MAX_WORDS_BYTES: usize = 19;

pub fn refresh(session: &FetchSession) {
    session.refresh_file("calendar", SeedDirectory::Plan, "calendar.ics", |file| {
        update_file(session, file)
    });
}

fn update_file(session: &FetchSession, file: &FetchedFile) -> Result<String> {
    let home_zone = session.profile.zone;
    let url = parse_feed_url(&read_secret(CALENDAR_VARIABLE)?)
        .with_context(|| format!("{CALENDAR_VARIABLE} is not an https or webcal address"))?;
    let mut calendar = download_feed(session, &url)?;
    if let Some(previous) = &file.previous {
        calendar = merge_calendar_feed(&calendar, &previous.text, session.get_today(), home_zone)?;
    }
    write_feed(session, file, &calendar)
}

pub fn write_feed(session: &FetchSession, file: &FetchedFile, calendar: &str) -> Result<String> {
    let (_, body) = calendar.split_once('\n').unwrap_or_default();
    let render = |stamp: &str| format!("{FIRST_LINE}\r\nX-DROPBAG:{stamp}\r\n{body}");
    let count_events = |text: &str| Ok(count_calendar_events(text, session.profile.zone)?);
    file.write_text(render, |text| {
        file.validate_item_count(text, "event", count_events)
    })
}

pub fn download_feed(session: &FetchSession, url: &Url) -> Result<String> {
    let service = session
        .client
        .create_service_at("the calendar's server", url.clone());
    let bytes = service.with_secret(Secret::Url)?.get_bytes()?;
    // A fold can fall inside a secret.
    let feed = redact_url(url, &unfold_calendar(&bytes));
    let first_line = feed.trim_start().lines().next().unwrap_or_default();
    ensure!(
        first_line.trim().eq_ignore_ascii_case(FIRST_LINE),
        "the response is not a calendar; use the iCal (.ics) address"
    );
    Ok(feed.trim_start().to_owned())
}

/// `webcal:` asks a browser to open a calendar program, and stands for `https:`.
pub fn parse_feed_url(text: &str) -> Option<Url> {
    let (scheme, rest) = text.split_once("://").unwrap_or_default();
    match scheme.to_lowercase().as_str() {
        "https" | "webcal" | "webcals" => Url::parse(&format!("https://{rest}")).ok(),
        "http" => Url::parse(text).ok(),
        _ => None,
    }
}

/// Feeds repeat their own address, or its token, in `SOURCE`, in UIDs and in links.
fn redact_url(url: &Url, feed: &str) -> String {
    let mut redacted = feed.replace(&url[Position::BeforeHost..Position::AfterQuery], "private");
    let parts = url[Position::BeforePath..].split(['/', '?', '&', '=', '.', '#']);
    for part in parts.chain(url.password()) {
        if is_token(part) {
            redacted = redacted.replace(part, "private");
        }
    }
    redacted
}

/// Returns true if `part` of an address could be a credential, and not a word that events use.
fn is_token(part: &str) -> bool {
    if part.len() < MIN_TOKEN_BYTES {
        return false;
    }
    let has_only_words = part
        .chars()
        .skip(1)
        .all(|character| matches!(character, 'a'..='z' | '-' | '_'));
    if has_only_words && part.len() <= MAX_WORDS_BYTES {
        return false;
    }
    !list_zone_names().any(|name| name.contains(part))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn webcal_scheme_becomes_https() {
        let url = parse_feed_url("WEBCAL://feed.invalid/a.ics").unwrap();
        assert_eq!(url.as_str(), "https://feed.invalid/a.ics");
    }

    #[test]
    fn file_scheme_is_rejected() {
        assert_eq!(parse_feed_url("file:///plan.ics"), None);
    }

    #[test]
    fn url_and_token_are_redacted_but_words_and_zones_are_kept() {
        let url = "https://feed.invalid/intervals-plan/K7Q2M9X4TB.ics?tz=America/Los_Angeles"
            .parse()
            .unwrap();
        let feed = format!("SOURCE:{url}\nUID:1-K7Q2M9X4TB\nX:intervals-plan America/Los_Angeles");
        let expected =
            "SOURCE:https://private\nUID:1-private\nX:intervals-plan America/Los_Angeles";
        assert_eq!(redact_url(&url, &feed), expected);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn folded_token_is_redacted(token in "[A-Z0-9]{12,40}", fold_index in 0..12usize) {
            let url = parse_feed_url(&format!("webcal://feed.invalid/plan?key={token}")).unwrap();
            let feed = format!("UID:{}\r\n {}", &token[..fold_index], &token[fold_index..]);
            prop_assert_eq!(redact_url(&url, &unfold_calendar(feed.as_bytes())), "UID:private\r\n");
        }
    }
}
