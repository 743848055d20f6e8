//! Queries about the athlete's own races: "my next race", "my marathon", "my goals".

use dropbag_pack::name_index::{is_stop_word, parse_year, tokenize_name};
use dropbag_pack::races::{Terrain, find_mentioned_courses};
use dropbag_values::dates::parse_month;
use dropbag_values::sport::Sport;

use super::edition::Edition;
use super::query::is_category_word;

pub struct OwnQuery {
    /// True if the query asks for the soonest match.
    pub is_next: bool,
    /// The tokens that narrow the match: "marathon", "tri", "october", or part of a name.
    tokens: Vec<String>,
}

impl OwnQuery {
    /// Returns `None` unless `tokens` starts with "my" or "next".
    pub fn parse(tokens: &[String]) -> Option<Self> {
        let first_token = tokens.iter().find(|token| *token != "the")?;
        if first_token != "my" && !is_next_word(first_token) {
            return None;
        }
        let mut query = Self {
            is_next: false,
            tokens: Vec::new(),
        };
        let mut is_plural = false;
        for token in tokens {
            match token.as_str() {
                "races" | "events" | "goals" => is_plural = true,
                "my" | "race" | "event" | "goal" | "target" | "big" | "planned" => {}
                "run" | "walk" => query.tokens.push(token.clone()),
                _ if is_next_word(token) => query.is_next = true,
                _ if is_stop_word(token) && parse_year(token).is_none() => {}
                _ => query.tokens.push(token.clone()),
            }
        }
        query.is_next &= !is_plural;
        Some(query)
    }

    pub fn get_text(&self) -> String {
        self.tokens.join(" ")
    }

    /// Returns true if no token could be part of a race's name.
    pub fn is_generic(&self) -> bool {
        self.tokens.iter().all(|token| is_generic_word(token))
    }

    pub fn matches_edition(&self, edition: &Edition) -> bool {
        let sport = edition.get_sport();
        let requested_courses = find_mentioned_courses(&self.get_text(), sport);
        let has_requested_course = match &edition.course {
            Some(course) if !requested_courses.is_empty() => requested_courses
                .iter()
                .all(|requested| course.is_equivalent_to(requested)),
            _ => false,
        };
        let race_tokens = list_race_tokens(edition);
        self.tokens.iter().all(|token| match token.as_str() {
            _ if let Some(named_sport) = Sport::from_word(token) => named_sport == sport,
            // "My ironman" is any race of that brand, but "my marathon" is not a half marathon.
            "ironman" | "im" => has_requested_course || race_tokens.contains(&"ironman".to_owned()),
            // "Half" alone is a run, although a 70.3 is a half too.
            "half" if self.tokens.len() == 1 => has_requested_course && sport != Sport::Triathlon,
            _ if is_category_word(token) => has_requested_course,
            _ if let Some(month) = parse_month(token)
                && edition.race.calendar.schedule.get_month() == Some(month) =>
            {
                true
            }
            _ => race_tokens.contains(token),
        })
    }
}

fn is_next_word(token: &str) -> bool {
    matches!(token, "next" | "upcoming")
}

fn is_generic_word(token: &str) -> bool {
    is_category_word(token)
        || parse_month(token).is_some()
        || parse_year(token).is_some()
        || Terrain::find_in_text(token).is_some()
}

fn list_race_tokens(edition: &Edition) -> Vec<String> {
    let hints = edition.race.list_search_hints();
    let mut tokens = Vec::new();
    for text in edition.race.iter_names().chain(&hints) {
        tokens.extend(tokenize_name(text));
    }
    if let Some(year) = edition.day.get_year() {
        tokens.push(year.to_string());
    }
    tokens
}
