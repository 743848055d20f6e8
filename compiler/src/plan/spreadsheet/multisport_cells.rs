//! Splits a cell such as "Swim 1500 m, bike 45 min" into a workout for each sport.

use dropbag_pack::plan::Kind;
use dropbag_values::sport::{NormalizedName, Sport};

use crate::plan::workout::{WorkoutText, has_size, parse_workout};

const SEPARATORS: [&str; 11] = [
    "\n", "+", "&", ",", ";", " / ", " | ", "→", " then ", " and ", " PM",
];

/// A race, and a text whose size is in another cell, stay whole. So does a brick, unless each leg has a size.
pub fn split_by_sport(text: WorkoutText) -> Vec<WorkoutText> {
    if text.sport.is_some() || !text.totals.is_empty() {
        return vec![text];
    }
    let clauses = split_clauses(text.title);
    if clauses.len() < 2 {
        return vec![text];
    }
    // The description is that of the whole cell, so its figures belong to no part.
    let create_part = |title| WorkoutText {
        title,
        description: "",
        ..text
    };
    let mut parts = Vec::new();
    let mut current_sport = None;
    let (mut start, mut end) = (0, 0);
    for clause in clauses {
        let sport = find_clause_sport(create_part(clause), current_sport);
        if sport.is_some() && current_sport.is_some() && sport != current_sport {
            parts.push(create_part(trim_separators(&text.title[start..end])));
            start = end;
        }
        current_sport = sport.or(current_sport);
        end += clause.len();
    }
    if parts.is_empty() || parse_workout(text).kind != Kind::Workout {
        return vec![text];
    }
    parts.push(create_part(trim_separators(&text.title[start..])));
    let is_brick = NormalizedName::new(text.title).contains_phrase("brick koppeltraining");
    if is_brick && !parts.iter().all(|&part| has_size(parse_workout(part))) {
        return vec![text];
    }
    parts
}

/// Each clause but the first starts with its separator. Parentheses are not split.
fn split_clauses(text: &str) -> Vec<&str> {
    let mut clauses = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    for (index, character) in text.char_indices() {
        match character {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        let is_decimal_comma = character == ',' && text[index + 1..].starts_with(char::is_numeric);
        let is_separator = SEPARATORS
            .iter()
            .any(|separator| text[index..].starts_with(separator));
        if is_separator && depth == 0 && !is_decimal_comma && index > start {
            clauses.push(&text[start..index]);
            start = index;
        }
    }
    clauses.push(&text[start..]);
    clauses
}

fn trim_separators(text: &str) -> &str {
    let text = text.trim_start_matches(|character| "\n+&,;/|→ ".contains(character));
    text.trim_start_matches("then ")
        .trim_start_matches("and ")
        .trim_end()
}

/// Returns the sport of a clause that could be a workout of its own. "+ core" is only a detail.
fn find_clause_sport(clause: WorkoutText, previous_sport: Option<Sport>) -> Option<Sport> {
    let name = NormalizedName::new(clause.title);
    if name.contains_phrase("or optional optionally no") {
        return None;
    }
    if let Some(sport) = find_leg_sport(clause.title) {
        return Some(sport);
    }
    let workout = parse_workout(clause);
    let is_gym = |sport| matches!(sport, Some(Sport::Strength | Sport::Yoga));
    if is_gym(workout.sport) {
        return workout
            .sport
            .filter(|_| workout.duration.is_some() && !is_gym(previous_sport));
    }
    // Beside a gym session, "5 km" or "easy 40 min" is a run.
    let may_be_run =
        workout.sport.is_none() && (previous_sport.is_none() || is_gym(previous_sport));
    let is_sized =
        workout.distance.is_some() || (workout.duration.is_some() && workout.effort.is_some());
    (may_be_run && is_sized).then_some(Sport::Run)
}

/// Returns the first leg of a triathlon that `text` names.
pub fn find_leg_sport(text: &str) -> Option<Sport> {
    let name = NormalizedName::new(text);
    let mut sports = name.iter_words().filter_map(Sport::from_word);
    sports.find(|sport| Sport::Triathlon.get_legs().contains(sport))
}
