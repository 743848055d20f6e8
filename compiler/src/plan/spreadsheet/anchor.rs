//! Gives dates to a plan that has only week and day numbers.

use chrono::{Datelike, NaiveDate, TimeDelta};
use dropbag_pack::plan::Kind;
use dropbag_values::ParseError;
use dropbag_values::dates::get_weekday_name;

use super::reader::{Item, ItemList, Position, Reader};
use super::settings::Anchor;

/// Returns the date of offset 0. A plan that names weekdays keeps them.
pub fn find_first_date(list: &ItemList, reader: &mut Reader) -> Result<NaiveDate, ParseError> {
    let Some(anchor) = reader.anchor else {
        let hint = "add `start = 2027-01-04` (its first day) or `race = 2027-05-30` (race day, or the name of a race in races/) under [plan] in dropbag.toml";
        return Err(ParseError::new("the plan has no dates", hint));
    };
    let (date, offset) = match anchor {
        Anchor::Start(date) => (date, 0),
        Anchor::Race(date) => (date, find_race_offset(&list.items)),
    };
    let anchored_offset = match list.first_weekday {
        Some(first_weekday) => offset / 7 * 7 + i64::from(date.weekday().days_since(first_weekday)),
        None => offset,
    };
    let first_date = date - TimeDelta::days(anchored_offset);
    let key = if matches!(anchor, Anchor::Start(_)) {
        "start"
    } else {
        "race"
    };
    reader.explanations.push(format!(
        "it has no dates, so `{key}` puts its first week at {first_date}"
    ));

    let ends_with_race = list
        .items
        .iter()
        .any(|item| item.position == Position::Offset(offset) && is_race(item));
    if anchor == Anchor::Race(date) && ends_with_race && anchored_offset != offset {
        let planned_weekday = get_weekday_name((first_date + TimeDelta::days(offset)).weekday());
        let problem = format!(
            "the plan races on a {planned_weekday}, but `race` is {date}, a {}",
            get_weekday_name(date.weekday())
        );
        reader.report_file_warning(problem, "move the race in this file");
    }
    Ok(first_date)
}

/// The goal is a race in the last week, or else a race that is the plan's longest day, before
/// weeks of recovery. With neither, it is the last day.
fn find_race_offset(items: &[Item]) -> i64 {
    let last_offset = items.iter().map(get_offset).max().unwrap_or(0);
    let races = items.iter().filter(|item| is_race(item));
    if let Some(offset) = races
        .clone()
        .map(get_offset)
        .filter(|offset| offset / 7 == last_offset / 7)
        .max()
    {
        return offset;
    }
    let max_metres = items.iter().map(get_metres).max().unwrap_or(0);
    let longest_races = races.filter(|race| max_metres > 0 && get_metres(race) == max_metres);
    longest_races.map(get_offset).max().unwrap_or(last_offset)
}

fn is_race(item: &Item) -> bool {
    item.entry.workout.kind == Kind::Race
}

fn get_offset(item: &Item) -> i64 {
    match item.position {
        Position::Offset(offset) => offset + item.day_count - 1,
        Position::Date(_) => 0,
    }
}

fn get_metres(item: &Item) -> u64 {
    item.entry
        .workout
        .distance
        .map_or(0, |distance| distance.max.metres() as u64)
}
