//! Reads the dates and times of a race table's row.

use chrono::{NaiveDate, NaiveTime};
use dropbag_pack::races::{MAX_EVENT_DAY_COUNT, Race, Schedule, get_month_name};
use dropbag_values::ParseError;
use dropbag_values::dates::DateRange;
use itertools::Itertools;

use super::date_range::parse_date_range;
use super::status::parse_status;
use crate::sheet::{Row, is_unknown};

/// Sets the race's calendar, start time and registration. Its zone must already be set.
pub fn read_dates(row: &mut Row, race: &mut Race) {
    read_schedule(row, race);
    if let Some(start_time) = row.parse_time("start_time") {
        race.start_time = Some(start_time);
    }
    if let Some(start) = race.calendar.get_date()
        && let Some(end) = row.parse_date("end_date")
    {
        match DateRange::new(start, end) {
            Ok(range) => set_date_range(race, range),
            Err(error) => row.report_invalid_cell("end_date", error),
        }
    }
    read_registration(row, race);
    race.last_checked = row.parse_date("last_checked");
}

/// A range longer than one event is kept as a note.
pub fn set_date_range(race: &mut Race, range: DateRange) {
    race.calendar = Schedule::On(range.start).into();
    if range.day_count() <= MAX_EVENT_DAY_COUNT.into() {
        race.extra_day_count = (range.day_count() - 1) as u8;
        return;
    }
    let note = format!("Listed as running from {} to {}.", range.start, range.end);
    race.notes = Some([note].into_iter().chain(race.notes.take()).join(" "));
}

fn read_schedule(row: &mut Row, race: &mut Race) {
    let Some(text) = join_date_cells(row) else {
        return;
    };
    let format = row.get_format("date");
    let parse_date = |text: &str| Some(format.parse_timestamp(text).ok()?.date);
    let error = match format.parse_timestamp(&text) {
        Ok(timestamp) => {
            // The row reports a year that the column's format has assumed.
            if format.get_assumed_year().is_some() {
                row.parse_timestamp("date");
            }
            let timestamp = timestamp.to_local(&race.zone);
            race.calendar = Schedule::On(timestamp.date).into();
            // A spreadsheet or a database writes a date without a time as midnight.
            race.start_time = timestamp.time.filter(|&time| time != NaiveTime::MIN);
            return;
        }
        Err(error) => error,
    };
    if let Some(schedule) = Schedule::parse_inexact(&text) {
        race.calendar = schedule.into();
    } else if let Some(range) = parse_date_range(&text, parse_date) {
        set_date_range(race, range);
    } else if let Some(range) = parse_date_range(&text, parse_day_of_year)
        && let Some(schedule) = Schedule::parse_inexact(&range.start.format("%B %d").to_string())
    {
        set_date_range(race, range);
        race.calendar = schedule.into();
    } else if let Ok(Some(status)) = parse_status(&text) {
        race.status = Some(status);
    } else if text.contains(char::is_numeric) {
        row.report_invalid_cell("date", error);
    } else {
        let hint = r#"write a date, a rule like "last Sunday of May", or only the month"#;
        row.report_invalid_cell("date", ParseError::new(error.problem, hint));
    }
}

/// Returns the `date` cell, or the date that `day`, `month` and `year` columns spell.
fn join_date_cells(row: &Row) -> Option<String> {
    let year = row.get_text("year");
    if let Some(date) = row.get_text("date") {
        // An asterisk refers to a footnote.
        let date = date.trim_end_matches('*');
        if is_unknown(date) {
            return None;
        }
        let lacks_year = matches!(
            Schedule::parse_inexact(date),
            Some(Schedule::Yearly(_) | Schedule::Month { year: None, .. })
        );
        return match year {
            Some(year) if lacks_year => Some(format!("{date} {year}")),
            _ => Some(date.to_owned()),
        };
    }
    let mut month = row.get_text("month")?;
    if let Ok(number @ 1..=12) = month.parse() {
        month = get_month_name(number).to_owned();
    }
    // A `day` column may hold the weekday.
    let day = row
        .get_text("day")
        .filter(|day| day.starts_with(char::is_numeric));
    Some([day, Some(month), year].iter().flatten().join(" "))
}

/// Parses "5 June" in an arbitrary leap year.
fn parse_day_of_year(text: &str) -> Option<NaiveDate> {
    if !matches!(Schedule::parse_inexact(text)?, Schedule::Yearly(_)) {
        return None;
    }
    dropbag_values::dates::parse_date(&format!("{text} 2000")).ok()
}

fn read_registration(row: &mut Row, race: &mut Race) {
    let registration = &mut race.registration;
    if let Some(opens) = row.parse_timestamp("registration_opens") {
        registration.opens = Some(opens.to_instant(&race.zone, NaiveTime::MIN));
    }
    if let Some(closes) = row.parse_timestamp("registration_closes")
        && let Some(end_of_day) = NaiveTime::from_hms_opt(23, 59, 59)
    {
        registration.closes = Some(closes.to_instant(&race.zone, end_of_day));
    }
    if registration.closes.is_some() && registration.closes < registration.opens {
        let error = ParseError::new(
            "it is before `registration_opens`",
            "swap or correct the two",
        );
        row.report_invalid_cell("registration_closes", error);
        *registration = Default::default();
    }
}
