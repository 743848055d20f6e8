//! What a file's name says about it: system files, copies and e-mail addresses.

const BACKUP_SUFFIXES: [&str; 6] = ["~", ".swp", ".bak", ".tmp", ".orig", ":zone.identifier"];
const SYSTEM_NAMES: [&str; 10] = [
    "#recycle",
    "#snapshot",
    "$recycle.bin",
    "@eadir",
    "__macosx",
    "desktop.ini",
    "icon\r",
    "lost+found",
    "system volume information",
    "thumbs.db",
];
/// The word that Finder, Explorer and Nautilus add to a duplicate's name, in several languages.
const COPY_WORDS: [&str; 7] = ["copy", "kopie", "copie", "copia", "cópia", "kopia", "kopi"];

/// Returns true if `name` is a hidden, lock, backup, system, README or license file.
pub fn is_ignored_file(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_lock_file = name.starts_with("~$") || (name.starts_with('#') && name.ends_with('#'));
    let is_backup = BACKUP_SUFFIXES.iter().any(|suffix| name.ends_with(suffix));
    let stem = name.trim_end_matches(".md").trim_end_matches(".txt");
    let is_documentation = matches!(stem, "readme" | "license" | "licence");
    name.starts_with('.')
        || is_lock_file
        || is_backup
        || is_documentation
        || SYSTEM_NAMES.contains(&name.as_str())
}

/// iCloud replaces a file "x.fit" that is not downloaded with ".x.fit.icloud". Returns "x.fit".
pub fn parse_icloud_placeholder(name: &str) -> Option<&str> {
    name.strip_prefix('.')?.strip_suffix(".icloud")
}

/// For a conflict copy of Dropbox, Nextcloud, ownCloud, Syncthing or OneDrive, returns the original's stem.
pub fn strip_conflict_suffix(stem: &str) -> Option<&str> {
    if let Some((original, suffix)) = stem.rsplit_once(" (")
        && (suffix.contains("onflict") || suffix.contains("Konflikt"))
    {
        return Some(original);
    }
    for marker in [".sync-conflict-", "_conflict-", "-DESKTOP-", "-LAPTOP-"] {
        if let Some((original, _)) = stem.split_once(marker) {
            return Some(original);
        }
    }
    None
}

/// For "x (1)", "x(2)", "x copy", "x copy 2", "x - Copy" or "x (copy)", returns "x".
pub fn strip_copy_suffix(stem: &str) -> Option<&str> {
    if let Some((original, suffix)) = stem
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once('('))
    {
        let original = original.trim_end();
        if suffix.parse::<u8>().is_ok() || is_copy_word(suffix) {
            return Some(strip_copy_word(original).unwrap_or(original));
        }
    }
    strip_copy_word(
        stem.trim_end_matches(|character: char| character.is_ascii_digit())
            .trim_end(),
    )
}

fn strip_copy_word(stem: &str) -> Option<&str> {
    let (original, last_word) = stem.rsplit_once(' ')?;
    if !is_copy_word(last_word) {
        return None;
    }
    Some(original.trim_end_matches([' ', '-', '–']))
}

fn is_copy_word(word: &str) -> bool {
    COPY_WORDS.contains(&word.to_lowercase().as_str())
}

/// Replaces the user name or id that starts the name of a file in Garmin's account export with "[account]".
pub fn redact_account_name(path: &str) -> String {
    const SUFFIXES: [&str; 5] = [
        "_summarizedActivities.json",
        "_gear.json",
        "_sleepData.json",
        "_userBioMetrics.json",
        "_healthStatusData.json",
    ];
    let Some(suffix) = SUFFIXES.iter().find(|suffix| path.ends_with(*suffix)) else {
        return path.to_owned();
    };
    let name_index = path.rfind('/').map_or(0, |index| index + 1);
    format!("{}[account]{suffix}", &path[..name_index])
}

/// Replaces each e-mail address in `path` with "[e-mail]".
pub fn redact_email_addresses(path: &str) -> String {
    let mut redacted = String::new();
    let mut remaining = path;
    while let Some((before, after)) = remaining.split_once('@') {
        let prefix = before.trim_end_matches(|character: char| {
            character.is_alphanumeric() || "._%+-".contains(character)
        });
        let suffix = after.trim_start_matches(|character: char| {
            character.is_alphanumeric() || ".-".contains(character)
        });
        let domain = &after[..after.len() - suffix.len()];
        if prefix.len() < before.len() && domain.contains('.') {
            redacted.extend([prefix, "[e-mail]"]);
            remaining = suffix;
        } else {
            redacted.extend([before, "@"]);
            remaining = after;
        }
    }
    redacted + remaining
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tilde_prefix_is_ignored_only_for_office_lock_files() {
        assert!(is_ignored_file("~$plan.xlsx"));
        assert!(!is_ignored_file("~5k.fit"));
    }

    #[test]
    fn copy_suffixes_are_recognised() {
        for stem in [
            "log (1)",
            "log(2)",
            "log copy",
            "log copy 2",
            "log - Copy",
            "log - Kopie (2)",
            "log (copy)",
        ] {
            assert_eq!(strip_copy_suffix(stem), Some("log"), "{stem}");
        }
        for stem in ["log", "log 2", "log (2027)", "photocopy"] {
            assert_eq!(strip_copy_suffix(stem), None, "{stem}");
        }
    }

    #[test]
    fn conflict_suffixes_are_recognised() {
        for stem in [
            "log (laptop's conflicted copy 2027-02-03)",
            "log.sync-conflict-20270203-AB",
            "log-DESKTOP-1A2B",
        ] {
            assert_eq!(strip_conflict_suffix(stem), Some("log"), "{stem}");
        }
    }

    #[test]
    fn email_addresses_are_redacted() {
        let path = "activities/a.b@example.org/a.b@example.org_17.fit";
        assert_eq!(
            redact_email_addresses(path),
            "activities/[e-mail]/[e-mail]_17.fit"
        );
        assert_eq!(
            redact_email_addresses("activities/5 km @ 4.30.gpx"),
            "activities/5 km @ 4.30.gpx"
        );
    }
}
