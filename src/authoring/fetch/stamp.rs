//! The stamp that distinguishes a fetched file from the user's own: `dropbag-fetch TIME DIGEST`.
//!
//! The digest covers the file's relative path and its text. Editing, copying or renaming the file invalidates it.

use chrono::{DateTime, SecondsFormat, Utc};
use dropbag_compiler::fetched::STAMP_PREFIX;
use sha2::{Digest, Sha256};

/// Replaces the digest in the text while the digest is computed.
const DIGEST_PLACEHOLDER: &str = "0000000000000000";

pub fn format_timestamp(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}

/// `render` receives a stamp, and returns the file's text with that stamp in it.
pub fn render_stamped_text(
    relative_path: &str,
    fetched_at: DateTime<Utc>,
    render: impl FnOnce(&str) -> String,
) -> String {
    let timestamp = format_timestamp(fetched_at);
    let placeholder_stamp = format!("{STAMP_PREFIX}{timestamp} {DIGEST_PLACEHOLDER}");
    let text = render(&placeholder_stamp);
    let stamp = format!(
        "{STAMP_PREFIX}{timestamp} {}",
        compute_digest(relative_path, &text)
    );
    text.replacen(&placeholder_stamp, &stamp, 1)
}

/// Returns the fetch time if `text` has a valid stamp.
pub fn verify_stamp(relative_path: &str, text: &str) -> Option<DateTime<Utc>> {
    let (_, stamp_onward) = text.split_once(STAMP_PREFIX)?;
    let (timestamp, digest_onward) = stamp_onward.split_once(' ')?;
    let (stored_digest, after_digest) = digest_onward.split_at_checked(DIGEST_PLACEHOLDER.len())?;
    let before_digest = text.strip_suffix(digest_onward)?;
    let original_text = [before_digest, DIGEST_PLACEHOLDER, after_digest].concat();
    if compute_digest(relative_path, &original_text) != stored_digest {
        return None;
    }
    timestamp.parse().ok()
}

/// Ignores line endings, because git and sync tools change them.
fn compute_digest(relative_path: &str, text: &str) -> String {
    let mut hasher = Sha256::new_with_prefix(relative_path);
    for line in text.split(['\r', '\n']) {
        hasher.update(line);
    }
    let hash = hasher.finalize();
    hash[..DIGEST_PLACEHOLDER.len() / 2]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const NOW: DateTime<Utc> = DateTime::UNIX_EPOCH;
    const PATH: &str = "races/fetched/a.json";

    fn create_stamped_text() -> String {
        render_stamped_text(PATH, NOW, |stamp| format!("{stamp}\ndistance:10\n"))
    }

    #[test]
    fn stamp_is_valid_with_either_line_ending() {
        let text = create_stamped_text();
        assert_eq!(verify_stamp(PATH, &text), Some(NOW));
        assert_eq!(verify_stamp(PATH, &text.replace('\n', "\r\n")), Some(NOW));
    }

    #[test]
    fn stamp_is_invalid_after_edit_or_rename() {
        let text = create_stamped_text();
        assert_eq!(verify_stamp(PATH, &text.replace(":10", ":11")), None);
        assert_eq!(verify_stamp("races/fetched/copy.json", &text), None);
    }

    #[test]
    fn stamp_of_first_release_is_valid() {
        let text = r#"{"stamp":"dropbag-fetch 1970-01-01T00:00:00Z c963d4210c3e55ea","fetched_at":"1970-01-01T00:00:00Z"}"#;
        assert_eq!(verify_stamp(PATH, text), Some(NOW));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn arbitrary_text_has_no_valid_stamp(text in "(dropbag-fetch |1970-01-01T00:00:00Z| |0000|\\PC){0,12}") {
            prop_assert_eq!(verify_stamp(PATH, &text), None);
        }
    }
}
