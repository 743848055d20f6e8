//! Parses a range of days relative to a race: "5 to 8 weeks before my marathon".

use chrono::{Months, NaiveDate, TimeDelta};
use dropbag_values::ParseError;
use dropbag_values::dates::DateRange;
use dropbag_values::relative_dates::{Direction, parse_date_phrase};

use super::argument::require_race;
use crate::context::Context;
use crate::error::ToolError;

pub struct Window {
    pub range: DateRange,
    /// The race's name and date. A plain phrase, such as "next month", has none.
    pub reference: Option<String>,
}

struct RelativePhrase<'a> {
    /// "5 to 8 weeks".
    offset: &'a str,
    direction: Direction,
    race: &'a str,
}

pub fn parse_window(context: &Context, text: &str) -> Result<Window, ToolError> {
    let hint = r#"write it like "5 to 8 weeks before my marathon""#;
    let error = ParseError::invalid_value(text, "a window", hint);
    let lower_case = text.to_lowercase();
    let Some(phrase) = split_phrase(&lower_case) else {
        let range = parse_date_phrase(text, context.today, Direction::Future).or(Err(error))?;
        return Ok(Window {
            range,
            reference: None,
        });
    };
    let edition = require_race(context, phrase.race)?;
    let name = &edition.race.name;
    let Some(race_date) = edition.get_date() else {
        return Err(ToolError::new(format!(
            "{name} has no known day; give start_date and end_date instead."
        )));
    };
    let mut details = vec![race_date.to_string()];
    if edition.day.is_estimated() {
        details.push("estimated".to_owned());
    }
    if let Some(status) = edition.race.status {
        details.push(status.to_string());
    }
    Ok(Window {
        range: parse_offset(&phrase, race_date, context.today).ok_or(error)?,
        reference: Some(format!("{name} ({})", details.join(", "))),
    })
}

/// Splits at the first "before" or "after", since the race's name may contain either word.
fn split_phrase(text: &str) -> Option<RelativePhrase<'_>> {
    let mut phrases = Vec::new();
    for (word, direction) in [("before ", Direction::Past), ("after ", Direction::Future)] {
        if let Some((offset, race)) = text.split_once(word) {
            phrases.push(RelativePhrase {
                offset,
                direction,
                race,
            });
        }
    }
    phrases.into_iter().min_by_key(|phrase| phrase.offset.len())
}

/// Parses "5 to 8 weeks", "within 10 days", "6 weeks" (plus or minus half a week), or no words for every day.
fn parse_offset(
    phrase: &RelativePhrase,
    race_date: NaiveDate,
    today: NaiveDate,
) -> Option<DateRange> {
    let offset = phrase.offset.replace(['-', '–'], " ");
    let mut words: Vec<&str> = offset.split_whitespace().collect();
    words.retain(|word| !matches!(*word, "between" | "from" | "to" | "and" | "the"));

    let (adjacent_date, suffix) = match phrase.direction {
        Direction::Past => (race_date.pred_opt()?, "ago"),
        Direction::Future => (race_date.succ_opt()?, "from now"),
    };
    let shift_date = |count: &str, unit: &str| {
        let range = parse_date_phrase(
            &format!("{count} {unit} {suffix}"),
            race_date,
            Direction::Future,
        )
        .ok()?;
        Some(range.start)
    };
    let (first, second) = match words[..] {
        [] if adjacent_date < race_date => (today.min(adjacent_date), adjacent_date),
        [] => (adjacent_date, race_date + Months::new(12)),
        ["within" | "up" | "in", count, unit] => (adjacent_date, shift_date(count, unit)?),
        [unit] | ["in", unit] => (adjacent_date, shift_date("1", unit)?),
        [min_count, max_count, unit] => {
            (shift_date(min_count, unit)?, shift_date(max_count, unit)?)
        }
        [count, unit] => {
            let half_unit = TimeDelta::days((shift_date("1", unit)? - race_date).num_days() / 2);
            let centre = shift_date(count, unit)?;
            (
                centre.checked_sub_signed(half_unit)?,
                centre.checked_add_signed(half_unit)?,
            )
        }
        _ => return None,
    };
    Some(DateRange {
        start: first.min(second),
        end: first.max(second),
    })
}
