//! Infers the sport of a race whose list does not give it.

use dropbag_pack::name_index::tokenize_name;
use dropbag_pack::races::find_mentioned_courses;
use dropbag_values::sport::Sport;
use dropbag_values::text::format_count;
use itertools::Itertools;

use crate::diagnostic::Diagnostic;
use crate::sheet::FileSettings;

/// Returns the sport that a race's name, categories or distances imply.
pub fn infer_sport(text: &str) -> Option<Sport> {
    let tokens = tokenize_name(text);
    let tokens = tokens.iter().map(String::as_str).collect_vec();
    let mut named_sports = Vec::new();
    for index in 0..tokens.len() {
        named_sports.extend(parse_sport_word(&tokens[index..]));
    }
    // A multisport's name may also list its legs.
    let multisport = named_sports
        .iter()
        .find(|sport| !sport.get_legs().is_empty());
    if let Some(&sport) = multisport.or(named_sports.first()) {
        return Some(sport);
    }
    if let Some(sport) = tokens.iter().copied().find_map(parse_discipline) {
        return Some(sport);
    }
    // Every sport races over 50 km and a triathlon may be a "half", but a 10K is a run.
    let courses = find_mentioned_courses(&text.to_lowercase().replace("half", ""), Sport::Run);
    if courses
        .iter()
        .any(|course| course.distance.kilometres() < 22.0)
        || tokens.contains(&"marathon")
    {
        return Some(Sport::Run);
    }
    Sport::from_title(text).filter(|sport| matches!(sport, Sport::Run | Sport::Walk | Sport::Ski))
}

fn parse_sport_word(tokens: &[&str]) -> Option<Sport> {
    match *tokens {
        ["tri", "county" | "state" | "city" | "cities", ..] => None,
        ["ironman" | "70.3" | "140.6", ..] => Some(Sport::Triathlon),
        [word, ..] => match Sport::from_word(word)? {
            sport @ (Sport::Run
            | Sport::Ride
            | Sport::Swim
            | Sport::Triathlon
            | Sport::Duathlon) => Some(sport),
            _ => None,
        },
        [] => None,
    }
}

fn parse_discipline(token: &str) -> Option<Sport> {
    match token {
        "fondo" | "granfondo" | "sportive" | "audax" | "crit" | "gravel" | "mountainbike" => {
            Some(Sport::Ride)
        }
        "fell" | "trail" | "ultra" | "ultramarathon" | "parkrun" | "trot" => Some(Sport::Run),
        _ => None,
    }
}

/// The sports of one file's races, which give a default to those that have none.
#[derive(Default)]
pub struct SportCounts {
    known_sports: Vec<Sport>,
    unknown_count: usize,
}

impl SportCounts {
    pub fn add_sport(&mut self, sport: Option<Sport>) {
        match sport {
            Some(sport) => self.known_sports.push(sport),
            None => self.unknown_count += 1,
        }
    }

    pub fn has_unknown_sport(&self) -> bool {
        self.unknown_count > 0
    }

    /// Returns the sport in `file_name`, or else the most frequent one, or else running.
    pub fn get_default_sport(&self, file_name: &str) -> Sport {
        if let Some(sport) = infer_sport(file_name) {
            return sport;
        }
        let counts = self.known_sports.iter().sorted().dedup_with_count();
        match counts.max() {
            Some((_, &sport)) => sport,
            None => Sport::Run,
        }
    }

    pub fn build_warning(&self, file_name: &str, settings: &FileSettings) -> Option<Diagnostic> {
        if !self.has_unknown_sport() {
            return None;
        }
        let sport = self.get_default_sport(file_name);
        let races = format_count(self.unknown_count, "race");
        let problem = format!("no sport is given for {races}, so {sport} is assumed");
        let hint = format!(
            "set defaults.sport = \"{sport}\", or the correct sport, under [{}] in dropbag.toml",
            settings.get_section()
        );
        Some(Diagnostic::warning(file_name, problem, hint))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sport_is_inferred_from_name() {
        for (name, expected) in [
            ("Tri-County 10K", Some(Sport::Run)),
            ("Swim Bike Run Triathlon", Some(Sport::Triathlon)),
            ("Moor Trail Ride", Some(Sport::Ride)),
            ("Moor Gran Fondo", Some(Sport::Ride)),
            ("Walk and Run for Otters", Some(Sport::Run)),
            ("Moor 100 km", None),
            ("Moor Half", None),
            ("Gym Row Challenge", None),
        ] {
            assert_eq!(infer_sport(name), expected, "{name}");
        }
    }
}
