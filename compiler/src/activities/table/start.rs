//! Reads each row's start from a table's date and time columns.

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use dropbag_values::ParseError;
use dropbag_values::dates::{DateOrder, Timestamp, YEARS, parse_international_month};
use dropbag_values::sport::NormalizedName;

use super::columns::Table;
use super::vendor::Vendor;
use super::vocabulary::Field;
use crate::activities::start_time::{StartTime, round_to_zone_offset};
use crate::diagnostic::Diagnostic;
use crate::exports::column::{self, Column};
use crate::sheet::{FormatOverrides, Line};

/// Unix time from 2001 to 2099.
const UNIX_SECONDS: std::ops::Range<f64> = 1e9..4.1e9;

pub enum StartReader<'a> {
    Timestamp {
        local: Option<Column<'a>>,
        utc: Option<Column<'a>>,
        time_of_day: Option<Column<'a>>,
        /// For dates that have none.
        year: Option<Column<'a>>,
    },
    Parts {
        year: Column<'a>,
        month: Column<'a>,
        day: Column<'a>,
    },
}

impl<'a> StartReader<'a> {
    /// Returns `None` if `table` has no dates.
    pub fn new(table: &Table<'a>) -> Option<Self> {
        let mut local: Option<Column> = None;
        let mut utc: Option<Column> = None;
        for mapped in table
            .iter_mapped(Field::Date)
            .chain(table.iter_mapped(Field::UtcDate))
        {
            let mut column = mapped.column.clone();
            if table.vendor == Vendor::PolarSession {
                let overrides = FormatOverrides {
                    order: Some(DateOrder::DayFirst),
                    ..FormatOverrides::default()
                };
                column.format = column.format.with_overrides(overrides);
            }
            if !column.has_dates() && !column.is_mostly(|cell| parse_unix_time(cell).is_some()) {
                continue;
            }
            let is_utc = mapped.field == Field::UtcDate
                || (table.vendor == Vendor::Strava
                    && matches!(mapped.name.as_str(), "activitydate" | "date"))
                || (table.vendor == Vendor::StravaApi && mapped.name == "startdate");
            let selected = if is_utc { &mut utc } else { &mut local };
            *selected = Some(match selected.take() {
                Some(earlier) => select_date_column(table, earlier, column),
                None => column,
            });
        }
        if local.is_none() && utc.is_none() {
            if let Some(parts) = Self::from_parts(table) {
                return Some(parts);
            }
            local = Some(column::find_date_column(table.sheet, table.settings)?);
        }
        if utc.as_ref().is_some_and(has_times) {
            // A date that a script derived from the time in UTC says nothing of the local time.
            local = local.filter(has_times);
        }
        Some(Self::Timestamp {
            local,
            utc,
            time_of_day: table.get_column(Field::TimeOfDay).cloned(),
            year: table.get_column(Field::Year).cloned(),
        })
    }

    fn from_parts(table: &Table<'a>) -> Option<Self> {
        let day = table
            .iter_mapped(Field::Date)
            .find(|mapped| mapped.column.is_mostly(|cell| cell.parse::<u8>().is_ok()))?;
        Some(Self::Parts {
            year: table.get_column(Field::Year)?.clone(),
            month: table.get_column(Field::Month)?.clone(),
            day: day.column.clone(),
        })
    }

    pub fn read(&self, line: &Line) -> Result<StartTime, ParseError> {
        let start = match self {
            Self::Parts { year, month, day } => {
                let [year, month, day] =
                    [year, month, day].map(|column| line.get_cell(column.index));
                let Some(date) = parse_date_parts(year, month, day) else {
                    let text = format!("{year}-{month}-{day}");
                    return Err(ParseError::invalid_value(
                        &text,
                        "a date",
                        "correct the year, month and day",
                    ));
                };
                StartTime::Date(date)
            }
            Self::Timestamp {
                local,
                utc,
                time_of_day,
                year,
            } => {
                let mut timestamp = read_timestamp(local.as_ref(), line);
                if let Some(column) = local
                    && let Some(year) = year
                    && let Ok(year) = line.get_cell(year.index).parse()
                    && YEARS.contains(&year)
                {
                    timestamp = read_timestamp(Some(&column.with_year(year)), line);
                }
                let mut timestamp = timestamp?;
                if let Some(timestamp) = &mut timestamp
                    && let Some(column) = time_of_day
                    && let Some(cell) = column.get_text(line)
                    && timestamp.time.is_none_or(|time| time == NaiveTime::MIN)
                {
                    timestamp.time = column.format.parse_time(cell).ok();
                }
                let is_declared_local = local
                    .as_ref()
                    .is_some_and(|column| column.format_heading().to_lowercase().contains("local"));
                combine_timestamps(
                    timestamp,
                    read_timestamp(utc.as_ref(), line)?,
                    is_declared_local,
                )?
            }
        };
        StartTime::validate(Some(start))
    }

    pub fn explain(&self) -> String {
        match self {
            Self::Parts { year, month, day } => {
                format!(
                    "date: {}, {} and {}",
                    year.format_heading(),
                    month.format_heading(),
                    day.format_heading()
                )
            }
            Self::Timestamp {
                local,
                utc,
                time_of_day,
                ..
            } => {
                let mut parts = Vec::new();
                parts.extend(
                    local
                        .iter()
                        .map(|column| format!("date: {}", column.explain_dates())),
                );
                parts.extend(
                    utc.iter()
                        .map(|column| format!("date in UTC: {}", column.explain_dates())),
                );
                parts.extend(
                    time_of_day
                        .iter()
                        .map(|column| format!("time_of_day: {}", column.format_heading())),
                );
                parts.join("\n")
            }
        }
    }

    /// Returns the date column's heading if it names a week, as "Week of" does, and the manifest did not select it.
    pub fn get_week_heading(&self, table: &Table) -> Option<String> {
        let Self::Timestamp {
            local: Some(column),
            ..
        } = self
        else {
            return None;
        };
        let is_mapped = table
            .iter_columns(Field::Date)
            .any(|mapped| mapped.index == column.index);
        let heading = column.format_heading();
        let words = NormalizedName::new(&heading);
        let names_week = words.contains_phrase("week") && !words.contains_phrase("day");
        (names_week && !is_mapped).then_some(heading)
    }

    pub fn get_local_index(&self) -> Option<usize> {
        match self {
            Self::Timestamp { local, .. } => Some(local.as_ref()?.index),
            Self::Parts { .. } => None,
        }
    }

    pub fn report_assumed_year(&self) -> Option<Diagnostic> {
        match self {
            Self::Timestamp {
                local, year: None, ..
            } => local.as_ref()?.report_assumed_year(),
            _ => None,
        }
    }
}

/// Returns the seconds from `start` to the time in `column`, if both have a time of day.
pub fn read_seconds_to_end(
    column: &Column,
    line: &Line,
    start: StartTime,
) -> Result<Option<f64>, ParseError> {
    let Some(cell) = column.get_text(line).filter(|_| start.has_time()) else {
        return Ok(None);
    };
    let start = start.get_instant();
    let interval = match column.format.parse_time(cell) {
        Ok(time) if time >= start.time() => time - start.time(),
        // "12:30" to "1:10" is more likely on a 12-hour clock than overnight.
        Ok(time) if start.time() - time > TimeDelta::hours(12) => {
            time - start.time() + TimeDelta::days(1)
        }
        Ok(time) => time - start.time(),
        Err(_) => {
            combine_timestamps(Some(column.parse_timestamp(cell)?), None, false)?.get_instant()
                - start
        }
    };
    if interval < TimeDelta::zero() {
        return Err(ParseError::invalid_value(
            cell,
            "a time after the start",
            "correct it, or write it on a 24-hour clock",
        ));
    }
    Ok(Some(interval.as_seconds_f64()))
}

/// Prefers a column with times, unless it is often on other days: a form's timestamp says when a row was entered.
fn select_date_column<'a>(table: &Table, earlier: Column<'a>, later: Column<'a>) -> Column<'a> {
    let (timed, untimed) = match (has_times(&earlier), has_times(&later)) {
        (true, false) => (earlier, later),
        (false, true) => (later, earlier),
        _ => return earlier,
    };
    if table.vendor != Vendor::Unknown {
        return timed;
    }
    let read_date =
        |column: &Column, line: &Line| Some(read_timestamp(Some(column), line).ok()??.date);
    let is_on_other_day = |line: &&Line| matches!((read_date(&timed, line), read_date(&untimed, line)), (Some(first), Some(second)) if first != second);
    let lines = &table.sheet.rows;
    if 10 * lines.iter().filter(is_on_other_day).count() > lines.len() {
        return untimed;
    }
    timed
}

fn has_times(column: &Column) -> bool {
    column.is_mostly(|cell| {
        (cell.contains(':') && !cell.ends_with(" 00:00:00")) || parse_unix_time(cell).is_some()
    })
}

fn parse_date_parts(year: &str, month: &str, day: &str) -> Option<NaiveDate> {
    let month = month.parse().ok().or(parse_international_month(month))?;
    NaiveDate::from_ymd_opt(year.parse().ok()?, month, day.parse().ok()?)
}

/// Parses seconds or milliseconds since 1970.
fn parse_unix_time(cell: &str) -> Option<NaiveDateTime> {
    let number: f64 = cell.parse().ok()?;
    let seconds = [number, number / 1000.0]
        .into_iter()
        .find(|seconds| UNIX_SECONDS.contains(seconds))?;
    Some(DateTime::from_timestamp_secs(seconds as i64)?.naive_utc())
}

fn read_timestamp(column: Option<&Column>, line: &Line) -> Result<Option<Timestamp>, ParseError> {
    let Some(column) = column else {
        return Ok(None);
    };
    let Some(cell) = column.get_text(line) else {
        return Ok(None);
    };
    if let Some(time) = parse_unix_time(cell) {
        return Ok(Some(Timestamp {
            date: time.date(),
            time: Some(time.time()),
            offset: FixedOffset::east_opt(0),
        }));
    }
    column.parse_timestamp(cell).map(Some)
}

/// If `is_declared_local`, an offset of zero is ignored: Strava's API ends its local times with `Z`.
fn combine_timestamps(
    local: Option<Timestamp>,
    utc: Option<Timestamp>,
    is_declared_local: bool,
) -> Result<StartTime, ParseError> {
    let get_date_time = |timestamp: Timestamp| Some(timestamp.date.and_time(timestamp.time?));
    if let Some(utc) = utc
        && let Some(time) = get_date_time(utc)
    {
        let instant = time - utc.offset.map_or(TimeDelta::zero(), get_offset_delta);
        return Ok(StartTime::from_instant(
            instant.and_utc(),
            local.and_then(get_date_time),
        ));
    }
    let Some(timestamp) = local.or(utc) else {
        return Err(ParseError::new(
            "the row has no date",
            "add its date, or delete the row",
        ));
    };
    // Spreadsheets and data frames write a date alone as its midnight.
    let Some(time) = get_date_time(timestamp).filter(|time| time.time() != NaiveTime::MIN) else {
        return Ok(StartTime::Date(timestamp.date));
    };
    Ok(match timestamp.offset.map(get_offset_delta) {
        Some(offset) if offset.is_zero() && !is_declared_local => StartTime::Utc(time.and_utc()),
        // garmin-connect-export can write +16:00 for -08:00.
        Some(offset) if !offset.is_zero() && round_to_zone_offset(offset, 0).is_some() => {
            StartTime::from_instant((time - offset).and_utc(), Some(time))
        }
        _ => StartTime::WallClock(time),
    })
}

fn get_offset_delta(offset: FixedOffset) -> TimeDelta {
    TimeDelta::seconds(offset.local_minus_utc().into())
}
