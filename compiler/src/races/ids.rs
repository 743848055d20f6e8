//! Gives each race a readable id.

use std::collections::HashMap;

use chrono::Datelike;
use dropbag_pack::name_index::{parse_year, tokenize_name};
use dropbag_pack::races::Race;
use dropbag_values::text::quote_text;

use super::entry::RaceEntry;
use crate::diagnostic::{Diagnostic, Severity};

const MAX_NAME_TOKEN_COUNT: usize = 8;

/// What an id adds to the name.
#[derive(Clone, Copy, PartialEq)]
enum IdSuffix {
    Year,
    TownAndYear,
    TownAndDate,
}

/// An id is the name and the year. Races that would share one all add the town, and then the date.
pub fn assign_ids<'a>(
    entries: impl Iterator<Item = &'a mut RaceEntry>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let mut use_counts = HashMap::<String, usize>::new();
    let mut unassigned = Vec::new();
    for entry in entries {
        if entry.race.id.is_empty() {
            unassigned.push(&mut entry.race);
        } else if use_counts.insert(entry.race.id.clone(), 1).is_some() {
            let problem = format!("`id`: another race has {}", quote_text(&entry.race.id));
            diagnostics.push(Diagnostic {
                severity: Severity::Error,
                ..entry.build_warning(problem, "give each race its own id, or leave it out")
            });
        }
    }
    for suffix in [IdSuffix::Year, IdSuffix::TownAndYear, IdSuffix::TownAndDate] {
        for race in &mut unassigned {
            race.id = build_id(race, suffix);
            *use_counts.entry(race.id.clone()).or_default() += 1;
        }
        unassigned.retain(|race| use_counts[&race.id] > 1);
    }
    for (serial_number, race) in (1..).zip(unassigned) {
        // No token contains a tilde.
        race.id += &format!("~{serial_number}");
    }
}

fn build_id(race: &Race, suffix: IdSuffix) -> String {
    let date = race.calendar.get_date();
    let mut tokens = tokenize_name(&race.name);
    if let Some(date) = date {
        tokens.retain(|token| parse_year(token) != Some(date.year()));
    }
    tokens.truncate(MAX_NAME_TOKEN_COUNT);
    if suffix != IdSuffix::Year
        && let Some(town) = &race.town
    {
        tokens.extend(tokenize_name(town));
    }
    match date {
        Some(date) if suffix == IdSuffix::TownAndDate => tokens.push(date.to_string()),
        Some(date) => tokens.push(date.year().to_string()),
        None => {}
    }
    tokens.join("-")
}
