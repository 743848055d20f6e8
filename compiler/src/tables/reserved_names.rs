//! Names that a table's tool or parameter cannot have.

use std::collections::HashSet;

use dropbag_values::text::{normalize_key, quote_text};
use itertools::Itertools;

use super::settings::{ManifestErrors, Name};

// These two lists never grow, because a seed that builds must keep building. A table's tool replaces
// any later tool or command of the same name.
const RESERVED_TOOLS: &str = "get_current_date get_week_range search_training_books \
    read_training_book get_training_program_events get_activities compare_plan_to_actual \
    get_training_load get_training_paces predict_race find_races get_race race_weather race_prep \
    find_group_rides get_weather";
const RESERVED_COMMANDS: &str =
    "init check build fetch serve inspect install report completions help";
/// The command line's own options, and pagination.
const RESERVED_PARAMETERS: [&str; 5] = ["json", "now", "help", "limit", "offset"];

/// Cursor's limit for a server's name and a tool's name together.
const MAX_QUALIFIED_NAME_CHARS: usize = 60;
const MAX_PARAMETER_CHARS: usize = 64;

/// Describes what already has the tool name `key`.
pub fn find_tool_name_owner(key: &str) -> Option<&'static str> {
    if RESERVED_TOOLS.split(' ').contains(&key) {
        return Some("a built-in tool");
    }
    RESERVED_COMMANDS
        .split(' ')
        .contains(&key)
        .then_some("a dropbag command")
}

pub fn is_reserved_parameter(key: &str) -> bool {
    RESERVED_PARAMETERS.contains(&key)
}

pub fn check_tool_names<'a>(
    names: impl Iterator<Item = &'a Name>,
    seed_name: &str,
    errors: &mut ManifestErrors,
) {
    let max_length = MAX_QUALIFIED_NAME_CHARS - seed_name.len();
    check_names(
        names,
        max_length,
        "another tool",
        find_tool_name_owner,
        errors,
    );
}

/// `built_in_parameters` are those that this kind of tool always has.
pub fn check_parameter_names<'a>(
    names: impl Iterator<Item = &'a Name>,
    built_in_parameters: &[&str],
    errors: &mut ManifestErrors,
) {
    let find_owner = |key: &str| {
        if is_reserved_parameter(key) {
            return Some("an option of dropbag's own");
        }
        built_in_parameters
            .contains(&key)
            .then_some("a parameter that this kind of tool has already")
    };
    check_names(
        names,
        MAX_PARAMETER_CHARS,
        "another parameter",
        find_owner,
        errors,
    );
}

/// Compares names as keys, since `find-pubs` and `find_pubs` are one subcommand.
fn check_names<'a>(
    names: impl Iterator<Item = &'a Name>,
    max_length: usize,
    duplicate_owner: &'static str,
    find_owner: impl Fn(&str) -> Option<&'static str>,
    errors: &mut ManifestErrors,
) {
    let mut seen_keys = HashSet::new();
    for name in names.sorted_by_key(|name| name.span().start) {
        let key = normalize_key(name.get_ref());
        if !key.starts_with(char::is_alphabetic) || key.len() > max_length {
            let problem = format!(
                "{} is not a name that clients accept",
                quote_text(name.get_ref())
            );
            errors.add(
                name,
                problem,
                format!("start with a letter, and use at most {max_length} characters"),
            );
            continue;
        }
        let is_duplicate = !seen_keys.insert(key.clone());
        if let Some(owner) = find_owner(&key).or(is_duplicate.then_some(duplicate_owner)) {
            errors.add(
                name,
                format!("`{key}` is the name of {owner}"),
                "choose another name",
            );
        }
    }
}
