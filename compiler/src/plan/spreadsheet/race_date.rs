//! Resolves the manifest's `race`: a date, or the name of a listed race.

use chrono::{Datelike, NaiveDate};
use dropbag_pack::name_index::tokenize_name;
use dropbag_pack::races::Race;
use dropbag_values::ParseError;
use dropbag_values::dates::parse_date;
use dropbag_values::text::{find_nearest_name, join_limited, quote_text};
use itertools::Itertools;

const MAX_LISTED_RACES: usize = 4;

/// A name matches by whole words, and may include the year. It must select one exact date, because
/// the compiler has no clock with which to choose the next edition.
pub fn parse_race_date(text: &str, races: &[&Race]) -> Result<NaiveDate, ParseError> {
    let date_error = match parse_date(text) {
        Ok(date) => return Ok(date),
        Err(error) => error,
    };
    if !text.contains(char::is_alphabetic) {
        return Err(date_error);
    }
    let name = quote_text(text);
    let matches = find_races(text, races);
    if matches.is_empty() {
        let names = races.iter().map(|race| race.name.as_str());
        let hint = match find_nearest_name(text, names) {
            Some(nearest) => format!("did you mean {}?", quote_text(nearest)),
            None => "list it in races/, or write its date, like 2027-05-30".to_owned(),
        };
        let problem = format!("{name} is neither a date nor a race in races/");
        return Err(ParseError::new(problem, hint));
    }
    let dates = matches.iter().filter_map(|race| race.calendar.get_date());
    match dates.unique().collect_vec()[..] {
        [date] => Ok(date),
        [] => Err(ParseError::new(
            format!("the race {name} has no exact date"),
            "write its date, like 2027-05-30",
        )),
        _ => {
            let editions = matches
                .iter()
                .filter_map(|race| Some(format!("{} ({})", race.name, race.calendar.get_date()?)));
            let editions = join_limited(editions, MAX_LISTED_RACES);
            Err(ParseError::new(
                format!("{name} matches several races: {editions}"),
                "write its whole name and year, or its date",
            ))
        }
    }
}

/// Returns the races whose id or name is `query`, or else those with all of its words.
fn find_races<'a>(query: &str, races: &[&'a Race]) -> Vec<&'a Race> {
    let query_words = tokenize_name(query);
    let mut whole_matches = Vec::new();
    let mut partial_matches = Vec::new();
    for &race in races {
        let year = race.calendar.get_date().map(|date| date.year().to_string());
        let is_year = |word: &&String| Some(*word) == year.as_ref();
        let expected = query_words.iter().filter(|word| !is_year(word));
        for name in race.aliases.iter().chain([&race.name, &race.id]) {
            let words = tokenize_name(name);
            let name_words = words.iter().filter(|word| !is_year(word));
            if expected.clone().eq(name_words) {
                whole_matches.push(race);
            } else if expected.clone().all(|word| words.contains(word)) {
                partial_matches.push(race);
            }
        }
    }
    let mut matches = if whole_matches.is_empty() {
        partial_matches
    } else {
        whole_matches
    };
    matches.dedup_by_key(|race| &race.id);
    matches
}
