//! Reads the saved responses of race listing services. An invalid event is skipped, and the others are kept.

mod athletereg;
mod event;
mod runsignup;

use chrono::{DateTime, FixedOffset};
use dropbag_pack::races::find_mentioned_courses;
use dropbag_values::ParseError;
use dropbag_values::time_zone::Tz;
use serde::Deserialize;
use serde_json::value::RawValue;

use self::event::ListedEvent;
pub use self::event::is_non_race_name;
use super::entry::{FileContents, RaceEntry};
use super::status::take_status_marker;
use crate::diagnostic::Diagnostic;

type EventReader = fn(&str, Tz) -> Result<ListedEvent, ParseError>;

/// The fields of either format that hold its events.
#[derive(Deserialize)]
struct Response<'a> {
    #[serde(rename = "MatchingEvents", borrow)]
    matching_events: Option<Vec<&'a RawValue>>,
    #[serde(borrow)]
    races: Option<Vec<RaceWrapper<'a>>>,
    #[serde(borrow)]
    race: Option<&'a RawValue>,
    /// Added by `dropbag fetch`.
    fetched_at: Option<DateTime<FixedOffset>>,
}

#[derive(Deserialize)]
struct RaceWrapper<'a> {
    #[serde(borrow)]
    race: &'a RawValue,
}

impl<'a> Response<'a> {
    fn into_events(self) -> Option<(Vec<&'a RawValue>, EventReader)> {
        if let Some(events) = self.matching_events {
            return Some((events, athletereg::read_event));
        }
        let events = match (self.races, self.race) {
            (Some(wrappers), _) => wrappers.iter().map(|wrapper| wrapper.race).collect(),
            (None, Some(race)) if race.get().contains("\"race_id\"") => vec![race],
            _ => return None,
        };
        Some((events, runsignup::read_event))
    }
}

/// Returns `None` if `json` is not the response of a listing service.
pub fn read_listing(
    file_name: &str,
    json: &str,
    home_zone: Tz,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<FileContents> {
    let response: Response = serde_json::from_str(json).ok()?;
    let last_checked = response
        .fetched_at
        .map(|time| time.with_timezone(&home_zone).date_naive());
    let (events, read_event) = response.into_events()?;

    let mut contents = FileContents::default();
    let mut line = 1;
    let mut previous_offset = 0;
    for (event_number, event) in (1..).zip(events) {
        // A raw value is a slice of `json`, so its address gives its offset.
        let offset = event.get().as_ptr().addr() - json.as_ptr().addr();
        line += memchr::memchr_iter(b'\n', &json.as_bytes()[previous_offset..offset]).count();
        previous_offset = offset;
        match read_event(event.get(), home_zone) {
            Ok(ListedEvent::Races { races, has_zone }) => {
                for mut race in races {
                    race.last_checked = last_checked;
                    race.status = take_status_marker(&mut race.name);
                    if race.courses.is_empty() {
                        race.courses = find_mentioned_courses(&race.name, race.sport);
                    }
                    contents.entries.push(RaceEntry {
                        has_zone,
                        ..RaceEntry::new(race, file_name, line)
                    });
                }
            }
            Ok(ListedEvent::NonRace) => contents.non_race_count += 1,
            Err(error) => {
                contents.invalid_event_count += 1;
                let problem = format!("event {event_number} is skipped: {}", error.problem);
                diagnostics
                    .push(Diagnostic::warning(file_name, problem, error.hint).with_line(line));
            }
        }
    }
    Some(contents)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn every_event_is_read_or_reported(
            date in r"/Date\(-?[0-9]{0,19}([+-][0-9é]{0,5})?\)/|[0-9]{1,2}/[0-9]{1,2}/[0-9]{1,5}( [0-9:]{0,6})?",
            text in "([0-9]{0,9}|k|miles|[:+ ]|\\PC){0,4}",
        ) {
            let category = json!({ "CategoryDates": [date], "Distance": text, "StartTime": text });
            let athletereg = json!({ "MatchingEvents": [{
                "EventName": text, "EventDate": date, "EventEndDate": date, "RegOpenDate": date,
                "Categories": [category],
            }] });
            let periods = json!([{ "registration_opens": date }]);
            let event = json!({ "distance": text, "start_time": date, "registration_periods": periods });
            let race = json!({ "name": text, "next_date": date, "events": [event] });
            for response in [athletereg, json!({ "races": [{ "race": race }] })] {
                let mut diagnostics = Vec::new();
                let contents = read_listing("a.json", &response.to_string(), Tz::UTC, &mut diagnostics).unwrap();
                prop_assert_eq!(contents.entries.len() + diagnostics.len(), 1);
            }
        }
    }
}
