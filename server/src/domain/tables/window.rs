//! Resolves opening and closing cells to instants.

use chrono::{DateTime, Datelike, Days, NaiveDate, NaiveTime, Utc};
use dropbag_pack::tables::{Cell, ColumnType};
use dropbag_values::dates::{Weekdays, resolve_local_time};
use dropbag_values::time_zone::Tz;

/// Yesterday's window may still be open, and a weekly one may be seven days away.
const SEARCHED_DAY_COUNT: usize = 9;

#[derive(Clone, Copy)]
pub struct TypedCell<'a> {
    pub column_type: &'a ColumnType,
    pub cell: Cell,
}

/// One row's cells. `None` means that the tool has no such column.
pub struct WindowCells<'a> {
    pub opens: Option<TypedCell<'a>>,
    pub closes: Option<TypedCell<'a>>,
    pub days: Option<TypedCell<'a>>,
}

/// Includes `opens`, and excludes `closes`. An absent end is no limit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Interval {
    pub opens: Option<DateTime<Utc>>,
    pub closes: Option<DateTime<Utc>>,
}

/// In the order in which windows are listed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Open,
    Upcoming,
    Closed,
}

impl Interval {
    pub fn get_phase(self, now: DateTime<Utc>) -> Phase {
        match self {
            Self {
                closes: Some(closes),
                ..
            } if closes <= now => Phase::Closed,
            Self {
                opens: Some(opens), ..
            } if now < opens => Phase::Upcoming,
            _ => Phase::Open,
        }
    }

    /// Returns the seconds until it opens or closes, or since it closed.
    pub fn get_seconds_from_transition(self, now: DateTime<Utc>) -> Option<u64> {
        let transition = match self.get_phase(now) {
            Phase::Upcoming => self.opens?,
            Phase::Open | Phase::Closed => self.closes?,
        };
        Some(transition.timestamp().abs_diff(now.timestamp()))
    }
}

impl WindowCells<'_> {
    /// For times of day, returns the interval that contains `now`, or else the next.
    pub fn resolve_interval(&self, now: DateTime<Tz>) -> Interval {
        let zone = now.timezone();
        if !matches!(
            self.opens.or(self.closes),
            Some(TypedCell {
                column_type: ColumnType::Time,
                ..
            })
        ) {
            return Interval {
                opens: self.opens.map(|end| resolve_end(end, Days::new(0), zone)),
                // A closing date is the last open day.
                closes: self.closes.map(|end| resolve_end(end, Days::new(1), zone)),
            };
        }
        let weekdays = match self.days {
            Some(TypedCell {
                column_type: ColumnType::Date,
                cell,
            }) => return self.resolve_on_day(cell.to_date(), zone),
            Some(days) => days.cell.to_weekdays(),
            None => Weekdays::ALL,
        };
        let today = now.date_naive();
        for day in (today - Days::new(1)).iter_days().take(SEARCHED_DAY_COUNT) {
            if weekdays.contains(day.weekday()) {
                let interval = self.resolve_on_day(day, zone);
                if interval.get_phase(now.to_utc()) != Phase::Closed {
                    return interval;
                }
            }
        }
        self.resolve_on_day(today, zone)
    }

    fn resolve_on_day(&self, day: NaiveDate, zone: Tz) -> Interval {
        let opening_time = to_time_or_midnight(self.opens);
        let closing_time = to_time_or_midnight(self.closes);
        let closing_day = if closing_time <= opening_time {
            day + Days::new(1)
        } else {
            day
        };
        Interval {
            opens: Some(to_instant(day, opening_time, zone)),
            closes: Some(to_instant(closing_day, closing_time, zone)),
        }
    }
}

/// A date resolves to the midnight `date_offset` after its start.
fn resolve_end(end: TypedCell, date_offset: Days, zone: Tz) -> DateTime<Utc> {
    match end.column_type {
        ColumnType::Date => to_instant(end.cell.to_date() + date_offset, NaiveTime::MIN, zone),
        _ => end.cell.to_instant(),
    }
}

fn to_time_or_midnight(end: Option<TypedCell>) -> NaiveTime {
    match end {
        Some(end) => end.cell.to_time(),
        None => NaiveTime::MIN,
    }
}

fn to_instant(day: NaiveDate, time: NaiveTime, zone: Tz) -> DateTime<Utc> {
    resolve_local_time(&zone, day.and_time(time)).to_utc()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Resolves a window from 22:00 to 02:00 on Saturdays.
    fn resolve_saturday_night(now: DateTime<Utc>) -> Interval {
        let at_hour = |hour| {
            let cell = NaiveTime::from_hms_opt(hour, 0, 0)?.into();
            Some(TypedCell {
                column_type: &ColumnType::Time,
                cell,
            })
        };
        let days = TypedCell {
            column_type: &ColumnType::Weekdays,
            cell: Weekdays::parse("Sat").unwrap().into(),
        };
        WindowCells {
            opens: at_hour(22),
            closes: at_hour(2),
            days: Some(days),
        }
        .resolve_interval(now.with_timezone(&Tz::UTC))
    }

    #[test]
    fn window_stays_open_past_midnight() {
        let now = "2027-04-18T01:00:00Z".parse().unwrap();
        let interval = resolve_saturday_night(now);
        assert_eq!(interval.get_phase(now), Phase::Open);
        assert_eq!(interval.get_seconds_from_transition(now), Some(3600));
    }

    #[test]
    fn closed_weekly_window_resolves_to_next_week() {
        let interval = resolve_saturday_night("2027-04-18T02:00:00Z".parse().unwrap());
        assert_eq!(interval.opens, "2027-04-24T22:00:00Z".parse().ok());
    }
}
