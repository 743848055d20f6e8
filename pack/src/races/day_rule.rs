//! Recurring days: of a weekly ride, a monthly run or a yearly race.

use std::fmt;

use chrono::{Datelike, Days, Month, NaiveDate, TimeDelta, Weekday};
use dropbag_values::dates::{DateRange, get_weekday_name, parse_month, parse_weekday};
use dropbag_values::{ParseError, text};
use serde::{Deserialize, Serialize};

const IGNORED_WORDS: &[&str] = &[
    "the", "of", "in", "on", "to", "a", "every", "each", "weekly", "year", "yearly",
];
/// It has every day that any year has.
const LEAP_YEAR: i32 = 2000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DayRule {
    /// "Tuesday".
    Weekly(Weekday),
    /// "Second Wednesday of the month".
    Monthly(Nth, Weekday),
    Yearly(YearlyDay),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Nth {
    First,
    Second,
    Third,
    Fourth,
    Fifth,
    Last,
}

/// "Second Sunday of September", "July 4", or a weekday before, after or nearest one of those.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct YearlyDay {
    shift: Option<WeekdayShift>,
    anchor: Anchor,
    pub(super) month: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Anchor {
    Weekday(Nth, Weekday),
    Day(u32),
}

/// "Sunday before".
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct WeekdayShift {
    weekday: Weekday,
    direction: ShiftDirection,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum ShiftDirection {
    Before,
    After,
    Nearest,
}

impl DayRule {
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let key = text::normalize_key(text);
        let mut words: Vec<&str> = key.split('_').collect();
        words.retain(|word| !IGNORED_WORDS.contains(word));
        let hint =
            r#"write it like "Tuesday", "second Wednesday of the month" or "last Sunday of May""#;
        Self::from_words(&words)
            .ok_or_else(|| ParseError::invalid_value(text, "a recurring day", hint))
    }

    fn from_words(words: &[&str]) -> Option<Self> {
        match *words {
            [weekday] | [weekday, "week"] => parse_weekday(weekday).ok().map(Self::Weekly),
            [nth, weekday] | [nth, weekday, "month" | "monthly"]
                if let Ok(weekday) = parse_weekday(weekday) =>
            {
                Some(Self::Monthly(Nth::from_word(nth)?, weekday))
            }
            _ => YearlyDay::from_words(words).map(Self::Yearly),
        }
    }

    pub fn falls_on(self, date: NaiveDate) -> bool {
        match self {
            Self::Weekly(weekday) => date.weekday() == weekday,
            Self::Monthly(nth, weekday) => {
                nth.find_in_month(weekday, date.year(), date.month()) == Some(date)
            }
            Self::Yearly(rule) => rule.iter_days(DateRange::from_day(date)).next().is_some(),
        }
    }

    /// Yields the rule's days within `range`, in order.
    pub fn iter_days(self, range: DateRange) -> impl Iterator<Item = NaiveDate> {
        range.iter_days().filter(move |&date| self.falls_on(date))
    }

    /// Returns `None` for a fixed day of the year, such as July 4.
    pub fn get_weekday(self) -> Option<Weekday> {
        match self {
            Self::Weekly(weekday) | Self::Monthly(_, weekday) => Some(weekday),
            Self::Yearly(rule) => match (rule.shift, rule.anchor) {
                (Some(shift), _) => Some(shift.weekday),
                (None, Anchor::Weekday(_, weekday)) => Some(weekday),
                (None, Anchor::Day(_)) => None,
            },
        }
    }
}

impl Nth {
    const NUMBERED: [Self; 5] = [
        Self::First,
        Self::Second,
        Self::Third,
        Self::Fourth,
        Self::Fifth,
    ];

    fn from_word(word: &str) -> Option<Self> {
        if matches!(word, "last" | "final") {
            return Some(Self::Last);
        }
        let index = text::parse_ordinal(word)?.checked_sub(1)?;
        Self::NUMBERED.get(index as usize).copied()
    }

    /// Returns `None` for the fifth `weekday` of a month that has four.
    fn find_in_month(self, weekday: Weekday, year: i32, month: u32) -> Option<NaiveDate> {
        if self != Self::Last {
            return NaiveDate::from_weekday_of_month_opt(year, month, weekday, self as u8 + 1);
        }
        let fifth = Self::Fifth.find_in_month(weekday, year, month);
        fifth.or(Self::Fourth.find_in_month(weekday, year, month))
    }
}

impl WeekdayShift {
    fn from_words(weekday: &str, direction: &str) -> Option<Self> {
        let direction = match direction {
            "before" => ShiftDirection::Before,
            "after" => ShiftDirection::After,
            "nearest" | "closest" => ShiftDirection::Nearest,
            _ => return None,
        };
        let weekday = parse_weekday(weekday).ok()?;
        Some(Self { weekday, direction })
    }

    fn apply_to(self, anchor: NaiveDate) -> Option<NaiveDate> {
        // Each direction selects seven consecutive days, which contain the weekday once.
        let start_offset = match self.direction {
            ShiftDirection::Before => -7,
            ShiftDirection::Nearest => -3,
            ShiftDirection::After => 1,
        };
        let start = anchor.checked_add_signed(TimeDelta::days(start_offset))?;
        start.checked_add_days(Days::new(self.weekday.days_since(start.weekday()).into()))
    }
}

impl YearlyDay {
    fn from_words(words: &[&str]) -> Option<Self> {
        match *words {
            [weekday, direction, ref anchor_words @ ..]
                if let Some(shift) = WeekdayShift::from_words(weekday, direction) =>
            {
                let rule = Self::from_anchor_words(anchor_words)?;
                Some(Self {
                    shift: Some(shift),
                    ..rule
                })
            }
            _ => Self::from_anchor_words(words),
        }
    }

    fn from_anchor_words(words: &[&str]) -> Option<Self> {
        match *words {
            [nth, weekday, month] => Some(Self {
                shift: None,
                anchor: Anchor::Weekday(Nth::from_word(nth)?, parse_weekday(weekday).ok()?),
                month: parse_month(month)?,
            }),
            [first, second] => {
                Self::from_day_and_month(first, second).or(Self::from_day_and_month(second, first))
            }
            _ => None,
        }
    }

    fn from_day_and_month(day: &str, month: &str) -> Option<Self> {
        let day = day.parse().ok().or(text::parse_ordinal(day))?;
        let month = parse_month(month)?;
        NaiveDate::from_ymd_opt(LEAP_YEAR, month, day)?;
        Some(Self {
            shift: None,
            anchor: Anchor::Day(day),
            month,
        })
    }

    /// Yields the rule's days within `range`, in order.
    pub fn iter_days(self, range: DateRange) -> impl Iterator<Item = NaiveDate> {
        // "The Saturday before January 1" is in the year before its anchor.
        let first_year = range.start.year() - i32::from(self.month == 12);
        let last_year = range.end.year() + i32::from(self.month == 1);
        let dates = (first_year..=last_year).filter_map(move |year| self.find_date(year));
        dates.filter(move |&date| range.contains(date))
    }

    fn find_date(self, anchor_year: i32) -> Option<NaiveDate> {
        let anchor = match self.anchor {
            Anchor::Weekday(nth, weekday) => nth.find_in_month(weekday, anchor_year, self.month)?,
            Anchor::Day(day) => NaiveDate::from_ymd_opt(anchor_year, self.month, day)?,
        };
        match self.shift {
            Some(shift) => shift.apply_to(anchor),
            None => Some(anchor),
        }
    }
}

pub fn get_month_name(month: u32) -> &'static str {
    Month::try_from(month as u8).map_or("", |month| month.name())
}

impl fmt::Display for DayRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Weekly(weekday) => write!(formatter, "every {}", get_weekday_name(weekday)),
            Self::Monthly(nth, weekday) => write!(
                formatter,
                "{nth} {} of the month",
                get_weekday_name(weekday)
            ),
            Self::Yearly(rule) => rule.fmt(formatter),
        }
    }
}

impl fmt::Display for YearlyDay {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(shift) = self.shift {
            write!(
                formatter,
                "{} {} ",
                get_weekday_name(shift.weekday),
                shift.direction
            )?;
            if matches!(self.anchor, Anchor::Weekday(..)) {
                formatter.write_str("the ")?;
            }
        }
        let month = get_month_name(self.month);
        match self.anchor {
            Anchor::Weekday(nth, weekday) => {
                write!(formatter, "{nth} {} of {month}", get_weekday_name(weekday))
            }
            Anchor::Day(day) => write!(formatter, "{month} {day}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rule_yields_its_days_and_round_trips() {
        let year = DateRange {
            start: "2027-01-01".parse().unwrap(),
            end: "2027-12-31".parse().unwrap(),
        };
        for (text, first, count) in [
            ("Tuesdays", "2027-01-05", 52),
            ("2nd Wednesday of each month", "2027-01-13", 12),
            ("last friday", "2027-01-29", 12),
            ("second Sunday of September", "2027-09-12", 1),
            ("Sunday before the last Monday of May", "2027-05-30", 1),
            ("Saturday before March 17", "2027-03-13", 1),
            ("Wednesday before March 17", "2027-03-10", 1),
            ("Saturday closest to 17th May", "2027-05-15", 1),
            ("Sunday after July 4", "2027-07-11", 1),
            ("July 4th", "2027-07-04", 1),
            ("Thursday before January 1", "2027-12-30", 1),
        ] {
            let rule = DayRule::parse(text).unwrap();
            assert_eq!(
                (rule.iter_days(year).next(), rule.iter_days(year).count()),
                (first.parse().ok(), count),
                "{text}"
            );
            assert_eq!(DayRule::parse(&rule.to_string()), Ok(rule));
        }
    }

    #[test]
    fn imprecise_day_is_rejected() {
        for text in [
            "",
            "a Saturday in June",
            "February 30",
            "every other Tuesday",
            "Sunday before",
            "May 2027",
        ] {
            let error = DayRule::parse(text).unwrap_err();
            assert!(error.problem.ends_with("a recurring day"), "{text}");
        }
    }
}
