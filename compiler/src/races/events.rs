//! Groups entries with one name and one place into events.

use std::collections::BTreeMap;

use dropbag_pack::name_index::{is_ordinal, parse_year, tokenize_name};
use dropbag_pack::races::{Origin, Race};
use itertools::Itertools;

use super::entry::{Event, RaceEntry};
use super::location::is_same_locality;

/// Entries are sorted, so a match is among this many predecessors or does not exist.
pub const MAX_LOOKBACK_COUNT: usize = 64;

pub fn group_into_events(entries: Vec<RaceEntry>) -> Vec<Event> {
    let mut name_keys_by_alias = BTreeMap::new();
    for RaceEntry { race, .. } in &entries {
        for alias in &race.aliases {
            name_keys_by_alias.insert(get_name_key(alias), get_name_key(&race.name));
        }
    }
    let mut entries_by_name = BTreeMap::<String, Vec<RaceEntry>>::new();
    for entry in entries {
        let mut name_key = get_name_key(&entry.race.name);
        // A listing under one of the athlete's aliases is the athlete's race.
        if entry.race.origin != Origin::Own
            && let Some(own_name_key) = name_keys_by_alias.get(&name_key)
        {
            name_key.clone_from(own_name_key);
        }
        entries_by_name.entry(name_key).or_default().push(entry);
    }
    entries_by_name
        .into_values()
        .flat_map(group_by_place)
        .collect()
}

/// Returns `name` without the words that vary between years or listings.
fn get_name_key(name: &str) -> String {
    let tokens = tokenize_name(name);
    let mut stable_tokens = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let is_edition_number =
            is_ordinal(token) && tokens.get(index + 1).is_some_and(|next| next == "annual");
        let is_variable =
            matches!(token.as_str(), "the" | "and" | "annual") || parse_year(token).is_some();
        if !is_edition_number && !is_variable {
            stable_tokens.push(token.as_str());
        }
    }
    if stable_tokens.is_empty() {
        return tokens.join(" ");
    }
    stable_tokens.join(" ")
}

fn group_by_place(mut entries: Vec<RaceEntry>) -> Vec<Event> {
    // Entries with a place come first, so that one with none cannot join two places.
    entries.sort_by_cached_key(|RaceEntry { race, .. }| {
        let latitude = race
            .coordinates
            .map(|point| (point.latitude() * 1e4) as i32);
        (
            race.town.is_none() && latitude.is_none(),
            race.get_town_key(),
            latitude,
        )
    });
    let mut events: Vec<Event> = Vec::new();
    for entry in entries {
        let recent_events = events.iter_mut().rev().take(MAX_LOOKBACK_COUNT);
        let matching_events =
            recent_events.filter(|event| is_same_event(&event[0].race, &entry.race));
        match matching_events.exactly_one().ok() {
            Some(event) => event.push(entry),
            None => events.push(vec![entry]),
        }
    }
    events
}

fn is_same_event(first: &Race, second: &Race) -> bool {
    // A listing's sport is often inferred.
    if first.sport != second.sport && first.origin == second.origin {
        return false;
    }
    match (first.coordinates, second.coordinates) {
        (Some(first), Some(second)) => is_same_locality(first, second),
        _ => !first.has_different_town(second),
    }
}
