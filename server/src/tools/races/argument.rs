//! The `race` argument of any tool: its resolution, its messages and its completion.

use dropbag_pack::name_index::tokenize_name;
use dropbag_pack::races::Race;
use dropbag_values::text::quote_text;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::summary::RaceSummary;
use crate::context::Context;
use crate::domain::races::edition::Edition;
use crate::domain::races::lookup::complete_race_name;
use crate::domain::races::resolution::{Basis, Mismatch, Outcome};
use crate::domain::races::resolve::resolve_race;
use crate::error::ToolError;

const MAX_COMPLETION_COUNT: usize = 20;

pub struct RaceMatch {
    /// Present exactly if the match is unique.
    pub edition: Option<Edition>,
    pub info: MatchInfo,
}

/// Flattened into the response of every tool that takes a race.
#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct MatchInfo {
    #[serde(rename = "match")]
    pub kind: MatchKind,
    /// The races that match or, with no match, the nearest.
    pub candidates: Option<Vec<RaceSummary>>,
    pub match_note: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MatchKind {
    Unique,
    Ambiguous,
    None,
}

impl MatchInfo {
    /// Returns the note and the candidates as text, for a prompt or an error.
    pub fn format_explanation(&self) -> String {
        let mut sentences = Vec::from_iter(self.match_note.clone());
        if let Some(candidates) = &self.candidates
            && !candidates.is_empty()
        {
            let list = candidates
                .iter()
                .map(|race| format!("{} ({})", race.name, race.id))
                .join("; ");
            sentences.push(format!("Candidates: {list}."));
        }
        sentences.join(" ")
    }
}

pub fn resolve_race_argument(context: &Context, query: &str) -> Result<RaceMatch, ToolError> {
    if tokenize_name(query).is_empty() {
        return Err(ToolError::new(
            r#"`race` has no letter or digit. Name a race, or say "my next race"."#,
        ));
    }
    let resolution = resolve_race(context.store, context.today, query)?;
    let mut notes = Vec::from_iter(format_outcome_note(resolution.outcome, query));
    notes.extend(
        resolution
            .unresolved_goals
            .iter()
            .map(|goal| format_unresolved_goal_note(goal)),
    );
    let mut candidates = None;
    if let Some(edition) = resolution.get_unique() {
        notes.extend(format_status_note(&edition.race));
        notes.extend(edition.race.conflict_note.clone());
    } else {
        let editions = resolution.editions.iter();
        candidates = Some(
            editions
                .map(|edition| RaceSummary::new(context, &edition.race, edition.day))
                .collect(),
        );
    }
    let info = MatchInfo {
        kind: match resolution.outcome {
            Outcome::Unique(_) => MatchKind::Unique,
            Outcome::Ambiguous(_) => MatchKind::Ambiguous,
            Outcome::None(_) => MatchKind::None,
        },
        candidates,
        match_note: (!notes.is_empty()).then_some(notes.join(" ")),
    };
    Ok(RaceMatch {
        edition: resolution.into_unique(),
        info,
    })
}

/// As [`resolve_race_argument`], for a tool that cannot return candidates.
pub fn require_race(context: &Context, query: &str) -> Result<Edition, ToolError> {
    let RaceMatch { edition, info } = resolve_race_argument(context, query)?;
    edition.ok_or_else(|| ToolError::new(info.format_explanation()))
}

/// Returns a sentence if the race is cancelled, postponed or sold out.
pub fn format_status_note(race: &Race) -> Option<String> {
    Some(format!("{} is listed as {}.", race.name, race.status?))
}

pub(super) fn format_unresolved_goal_note(goal: &str) -> String {
    format!(
        "The goal {} names no one race in this pack.",
        quote_text(goal)
    )
}

fn format_outcome_note(outcome: Outcome, query: &str) -> Option<String> {
    const NO_TARGETS: &str = "No goal race or planned race is to come";
    let query = quote_text(query);
    Some(match outcome {
        Outcome::Unique(Basis::Name | Basis::Targets) => return None,
        Outcome::Unique(Basis::CorrectedName) => {
            format!("{query} was taken as a misspelling of this race.")
        }
        Outcome::Unique(Basis::RaceList) => format!("{NO_TARGETS}; this is from the race list."),
        Outcome::Ambiguous(Basis::Name | Basis::CorrectedName) => {
            format!("Several races fit {query}. Ask which is meant, and pass its id.")
        }
        Outcome::Ambiguous(Basis::Targets) => {
            "Several of the athlete's races fit. Ask which is meant.".to_owned()
        }
        Outcome::Ambiguous(Basis::RaceList) => {
            format!("{NO_TARGETS}; these are from the race list.")
        }
        Outcome::None(Mismatch::Name) => format!("No race in this pack fits {query}."),
        Outcome::None(Mismatch::Year(year)) => {
            format!("This pack has no {year} edition of that race.")
        }
        Outcome::None(Mismatch::Edition) => {
            format!("No one edition of that race fits every part of {query}.")
        }
        Outcome::None(Mismatch::FullMarathon) => {
            format!("No full marathon in this pack fits {query}.")
        }
        Outcome::None(Mismatch::Targets) => "None of the athlete's coming races fits.".to_owned(),
        Outcome::None(Mismatch::NoUpcomingRace) => {
            format!("{NO_TARGETS}. Name the race, or add goals to dropbag.toml.")
        }
    })
}

/// Races that share a name are offered by id.
pub fn complete_race_argument(context: &Context, text: &str) -> Result<Vec<String>, ToolError> {
    let races = complete_race_name(
        context.store.open_races()?,
        context.today,
        text,
        MAX_COMPLETION_COUNT,
    )?;
    let name_counts = races.iter().counts_by(|race| &race.name);
    let mut completions = Vec::new();
    for race in &races {
        let completion = if name_counts[&race.name] > 1 {
            &race.id
        } else {
            &race.name
        };
        completions.push(completion.clone());
    }
    Ok(completions)
}
