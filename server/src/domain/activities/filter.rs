//! Selects activities by sport, distance, race, text and gear.

use std::collections::BTreeSet;

use dropbag_pack::activities::{Activity, build_search_text};
use dropbag_values::sport::Sport;
use dropbag_values::units::Distance;
use memchr::memmem::Finder;

/// A watch measures a certified course slightly short or long: 9.98 km is a 10K.
const DISTANCE_TOLERANCE: f64 = 0.01;

/// An excerpt has this many words, of which a third precede the match.
const EXCERPT_WORD_COUNT: usize = 36;

/// An absent criterion matches every activity.
#[derive(Debug, Default)]
pub struct ActivityFilter<'a> {
    pub sport: Option<Sport>,
    pub min_distance: Option<Distance>,
    pub max_distance: Option<Distance>,
    pub is_race: Option<bool>,
    pub text: Option<TextQuery>,
    pub gear_names: Option<BTreeSet<&'a str>>,
}

impl ActivityFilter<'_> {
    pub fn matches_activity(&self, activity: &Activity) -> bool {
        if let Some(sport) = self.sport
            && !matches_sport(activity, sport)
        {
            return false;
        }
        if let Some(is_race) = self.is_race
            && activity.is_race() != is_race
        {
            return false;
        }
        if let Some(text) = &self.text
            && !text.matches_search_text(&activity.search_text)
        {
            return false;
        }
        if let Some(gear_names) = &self.gear_names
            && !gear_names.contains(&*activity.gear)
        {
            return false;
        }
        self.matches_distance(activity.metrics.distance)
    }

    fn matches_distance(&self, distance: Option<Distance>) -> bool {
        let Some(distance) = distance else {
            return self.min_distance.is_none() && self.max_distance.is_none();
        };
        distance >= self.min_distance.unwrap_or(distance) * (1.0 - DISTANCE_TOLERANCE)
            && distance <= self.max_distance.unwrap_or(distance) * (1.0 + DISTANCE_TOLERANCE)
    }
}

/// A multisport matches each of its legs.
fn matches_sport(activity: &Activity, sport: Sport) -> bool {
    activity.sport == sport || (activity.multisport_start.is_some() && !sport.get_legs().is_empty())
}

/// Matches text that has a word starting with each of its own, in any case and with any accents.
#[derive(Debug)]
pub struct TextQuery {
    terms: Vec<Finder<'static>>,
}

impl TextQuery {
    /// Returns `None` if `query` has no word.
    pub fn new(query: &str) -> Option<Self> {
        let mut terms = Vec::new();
        for word in build_search_text(query).split('_') {
            if !word.is_empty() {
                terms.push(Finder::new(&format!("_{word}")).into_owned());
            }
        }
        (!terms.is_empty()).then_some(Self { terms })
    }

    pub fn matches_search_text(&self, search_text: &str) -> bool {
        self.terms
            .iter()
            .all(|term| term.find(search_text.as_bytes()).is_some())
    }

    /// Returns the words around the first match in `text`, or its first words if none matches.
    pub fn extract_excerpt(&self, text: &str) -> String {
        let words: Vec<&str> = text.split(' ').collect();
        let match_index = words
            .iter()
            .position(|word| self.matches_any_term(word))
            .unwrap_or(0);
        let last_start = words.len().saturating_sub(EXCERPT_WORD_COUNT);
        let start = match_index
            .saturating_sub(EXCERPT_WORD_COUNT / 3)
            .min(last_start);
        let end = words.len().min(start + EXCERPT_WORD_COUNT);
        let prefix = if start > 0 { "…" } else { "" };
        let suffix = if end < words.len() { "…" } else { "" };
        format!("{prefix}{}{suffix}", words[start..end].join(" "))
    }

    fn matches_any_term(&self, word: &str) -> bool {
        let search_text = build_search_text(word);
        self.terms
            .iter()
            .any(|term| term.find(search_text.as_bytes()).is_some())
    }
}

pub fn list_gear_names<'a>(activities: &[&'a Activity]) -> BTreeSet<&'a str> {
    let mut names = BTreeSet::new();
    for activity in activities {
        if !activity.gear.is_empty() {
            names.insert(&*activity.gear);
        }
    }
    names
}

/// Returns the names that equal `query`, or else contain it as whole words, or else match it as a
/// [`TextQuery`]. So "pegasus 4" selects "Pegasus 40" only if there is no "Pegasus 4".
pub fn match_gear_names<'a>(names: &BTreeSet<&'a str>, query: &str) -> BTreeSet<&'a str> {
    let phrase = build_search_text(query);
    let text_query = TextQuery::new(query);
    let mut matches_by_rank = [const { BTreeSet::new() }; 3];
    for &name in names {
        let search_text = build_search_text(name);
        if search_text == phrase {
            matches_by_rank[0].insert(name);
        } else if search_text.contains(&phrase) {
            matches_by_rank[1].insert(name);
        } else if let Some(text_query) = &text_query
            && text_query.matches_search_text(&search_text)
        {
            matches_by_rank[2].insert(name);
        }
    }
    matches_by_rank
        .into_iter()
        .find(|matches| !matches.is_empty())
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::activities::fixtures::build_activity;

    fn matches_text(query: &str, text: &str) -> bool {
        TextQuery::new(query)
            .unwrap()
            .matches_search_text(&build_search_text(text))
    }

    #[test]
    fn text_matches_word_prefixes_in_any_order_and_case() {
        assert!(matches_text("KNEE sore", "Sore knees on the descent"));
        assert!(matches_text("cote", "La côte, twice"));
        assert!(!matches_text("ill", "Hill repeats"));
        assert!(!matches_text("sore hip", "Sore knees"));
    }

    #[test]
    fn excerpt_contains_late_match() {
        let text = format!("{}calf tight", "word ".repeat(100));
        let excerpt = TextQuery::new("calf").unwrap().extract_excerpt(&text);
        assert_eq!(excerpt, format!("…{}calf tight", "word ".repeat(34)));
    }

    #[test]
    fn gear_prefers_whole_words_to_prefixes() {
        let names = BTreeSet::from(["Acme Glide 4", "Acme Glide 40", "Gravel bike"]);
        assert_eq!(
            match_gear_names(&names, "glide 4"),
            BTreeSet::from(["Acme Glide 4"])
        );
        assert_eq!(match_gear_names(&names, "glide").len(), 2);
        assert_eq!(
            match_gear_names(&names, "grav"),
            BTreeSet::from(["Gravel bike"])
        );
        assert_eq!(match_gear_names(&names, "spikes"), BTreeSet::new());
    }

    #[test]
    fn distance_bound_excludes_activity_without_distance() {
        let filter = ActivityFilter {
            max_distance: Some(Distance::from_kilometres(10.0)),
            ..ActivityFilter::default()
        };
        assert!(filter.matches_activity(&build_activity("2027-03-01", Sport::Run, 10.0, 50.0)));
        assert!(!filter.matches_activity(&build_activity("2027-03-01", Sport::Run, 0.0, 50.0)));
    }
}
