//! Days as a request names them: "2027-05-30", "tomorrow", "last week", "June", "July 4".

use chrono::{Datelike, Months, NaiveDate, TimeDelta};

use crate::dates::{DateRange, PartialDate, YEARS, parse_date, parse_month, parse_weekday};
use crate::error::ParseError;
use crate::text::parse_number_word;

/// 29 February can be this many years from the next.
const MAX_YEARS_BETWEEN_LEAP_DAYS: i32 = 8;

/// Whether a name with no year or week, such as "Monday", means the previous one or the next one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Past,
    Future,
}

/// The bounds that a request gives. Each tool has its own defaults for the missing ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DateBounds {
    pub start: Option<NaiveDate>,
    pub end: Option<NaiveDate>,
}

impl DateBounds {
    /// Returns the end of a range that looks back: by default `today`, or the start if that is later.
    pub fn resolve_end(&self, today: NaiveDate) -> NaiveDate {
        let default_end = self.start.map_or(today, |start| start.max(today));
        self.end.unwrap_or(default_end)
    }
}

/// Returns the day or days that `phrase` covers.
pub fn parse_date_phrase(
    phrase: &str,
    today: NaiveDate,
    direction: Direction,
) -> Result<DateRange, ParseError> {
    PhraseParser {
        today,
        direction,
        earliest: None,
    }
    .parse(phrase)
}

/// Parses a request's `start_date` and `end_date`. A start that spans several days, such as
/// "last week", implies its end.
pub fn parse_date_bounds(
    start_date: Option<&str>,
    end_date: Option<&str>,
    today: NaiveDate,
    direction: Direction,
) -> Result<DateBounds, ParseError> {
    let mut bounds = DateBounds {
        start: None,
        end: None,
    };
    if let Some(phrase) = start_date {
        let range = parse_date_phrase(phrase, today, direction)?;
        bounds.start = Some(range.start);
        if range.day_count() > 1 {
            bounds.end = Some(range.end);
        }
    }
    if let Some(phrase) = end_date {
        let parser = PhraseParser {
            today,
            direction,
            earliest: bounds.start,
        };
        bounds.end = Some(parser.parse(phrase)?.end);
    }
    Ok(bounds)
}

#[derive(Clone, Copy)]
struct PhraseParser {
    today: NaiveDate,
    direction: Direction,
    /// When parsing the end of a range, its start: "Friday" is then the first Friday from there.
    earliest: Option<NaiveDate>,
}

/// "last", "this" or "next". The value is a count of weeks, months or years from the current one.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    Last = -1,
    This = 0,
    Next = 1,
}

impl PhraseParser {
    fn parse(self, phrase: &str) -> Result<DateRange, ParseError> {
        let lower = phrase.to_lowercase().replace('_', " ");
        if let Some(start) = lower.strip_prefix("since ")
            && !start.contains("since")
        {
            let start = parse_date_phrase(start, self.today, Direction::Past)?.start;
            return Ok(DateRange {
                start,
                end: self.today.max(start),
            });
        }
        let mut words: Vec<&str> = lower.split_whitespace().collect();
        words.retain(|word| !matches!(*word, "the" | "on"));
        if let Some(range) = self.parse_words(&words)
            && YEARS.contains(&range.start.year())
            && YEARS.contains(&range.end.year())
        {
            return Ok(range);
        }
        parse_date(strip_time(phrase))
            .map(DateRange::from_day)
            .map_err(add_phrases_to_hint)
    }

    fn parse_words(self, words: &[&str]) -> Option<DateRange> {
        match *words {
            ["today" | "tonight" | "now"] | ["this", "morning" | "afternoon" | "evening"] => {
                self.offset_today(0, "day")
            }
            ["tomorrow"] | ["tomorrow", "morning" | "afternoon" | "evening" | "night"] => {
                self.offset_today(1, "day")
            }
            ["yesterday"] => self.offset_today(-1, "day"),
            ["in", count, unit] | [count, unit, "from", "now" | "today"] => {
                self.offset_today(parse_count(count)?, unit)
            }
            [count, unit, "ago"] => self.offset_today(-parse_count(count)?, unit),
            [step, count, unit] if let Some(step) = parse_step(step) => {
                self.resolve_rolling_range(step, parse_count(count)?, unit)
            }
            [step, noun] if let Some(step) = parse_step(step) => self.resolve_period(step, noun),
            ["in", word] | [word] if let Some(range) = self.parse_word(word) => Some(range),
            [month, year]
                if year.len() == 4
                    && let Some(range) = parse_month_of(month, year) =>
            {
                Some(range)
            }
            _ => self.resolve_partial_date(PartialDate::parse(&words.join(" "), None).ok()?),
        }
    }

    /// Parses "monday", "june", "weekend", "2027" or "2027-06".
    fn parse_word(self, word: &str) -> Option<DateRange> {
        if parse_weekday(word).is_ok() || parse_month(word).is_some() {
            return self.resolve_name(word);
        }
        if let Some(range) = self.resolve_period(Step::This, word) {
            return Some(range);
        }
        let (year, rest) = word.split_at_checked(4)?;
        let new_year = NaiveDate::from_ymd_opt(year.parse().ok()?, 1, 1)?;
        if rest.is_empty() {
            return Some(DateRange::from_year_of(new_year));
        }
        let month = rest.strip_prefix('-')?.parse().ok()?;
        new_year.with_month(month).map(DateRange::from_month_of)
    }

    fn offset_today(self, count: i64, unit: &str) -> Option<DateRange> {
        add_units(self.today, count, unit).map(DateRange::from_day)
    }

    /// "Last 7 days" and "next 7 days" are seven days each, with today among them.
    fn resolve_rolling_range(self, step: Step, count: i64, unit: &str) -> Option<DateRange> {
        if step == Step::This || count == 0 {
            return None;
        }
        let sign = step as i64;
        let first_excluded = add_units(self.today, sign * count, unit)?;
        let far_end = add_units(first_excluded, -sign, "day")?;
        Some(DateRange {
            start: far_end.min(self.today),
            end: far_end.max(self.today),
        })
    }

    /// Resolves this, next or last week, weekend, month, year, weekday or named month.
    fn resolve_period(self, step: Step, noun: &str) -> Option<DateRange> {
        let shift_by = |unit| add_units(self.today, step as i64, unit);
        match noun {
            "week" => shift_by("week").map(DateRange::from_week_of),
            "weekend" => {
                let sunday = DateRange::from_week_of(shift_by("week")?).end;
                Some(DateRange {
                    start: sunday.pred_opt()?,
                    end: sunday,
                })
            }
            "month" => shift_by("month").map(DateRange::from_month_of),
            "year" | "season" => shift_by("year").map(DateRange::from_year_of),
            // Of the past, "this Monday" is in the current week and "this January" in the current year.
            name if step == Step::This && self.direction == Direction::Past => {
                let period = if parse_weekday(name).is_ok() {
                    "week"
                } else {
                    "year"
                };
                find_named_period(name, step, self.resolve_period(step, period)?.start)
            }
            name => find_named_period(name, step, self.today),
        }
    }

    /// Resolves a weekday or month with no "this", "next" or "last".
    fn resolve_name(self, name: &str) -> Option<DateRange> {
        let upcoming = find_named_period(name, Step::This, self.earliest.unwrap_or(self.today))?;
        if self.is_past_direction() && upcoming.start > self.today {
            return find_named_period(name, Step::Last, self.today);
        }
        Some(upcoming)
    }

    fn resolve_partial_date(self, date: PartialDate) -> Option<DateRange> {
        if date.weekday.is_some() {
            return date.resolve_near(self.today).map(DateRange::from_day);
        }
        let origin = self.earliest.unwrap_or(self.today);
        let sign = if self.is_past_direction() { -1 } else { 1 };
        for year_count in 0..=MAX_YEARS_BETWEEN_LEAP_DAYS {
            if let Some(day) = date.in_year(origin.year() + sign * year_count)
                && (day - origin).num_days() * i64::from(sign) >= 0
            {
                return Some(DateRange::from_day(day));
            }
        }
        None
    }

    fn is_past_direction(self) -> bool {
        self.direction == Direction::Past && self.earliest.is_none()
    }
}

/// Finds a named weekday or month. "This" may be the one that contains `origin`; "next" and "last"
/// never are.
fn find_named_period(name: &str, step: Step, origin: NaiveDate) -> Option<DateRange> {
    if let Ok(weekday) = parse_weekday(name) {
        let day_count = apply_step(step, weekday.days_since(origin.weekday()), 7);
        return add_units(origin, day_count, "day").map(DateRange::from_day);
    }
    let month_count = apply_step(step, (parse_month(name)? + 12 - origin.month()) % 12, 12);
    add_units(origin, month_count, "month").map(DateRange::from_month_of)
}

fn apply_step(step: Step, count_ahead: u32, cycle_length: i64) -> i64 {
    match step {
        Step::Next if count_ahead == 0 => cycle_length,
        Step::Next | Step::This => i64::from(count_ahead),
        Step::Last => i64::from(count_ahead) - cycle_length,
    }
}

fn parse_step(word: &str) -> Option<Step> {
    match word {
        "this" | "current" => Some(Step::This),
        "next" | "coming" => Some(Step::Next),
        "last" | "past" | "previous" => Some(Step::Last),
        _ => None,
    }
}

fn parse_count(word: &str) -> Option<i64> {
    if word == "a" {
        return Some(1);
    }
    if let Some(count) = parse_number_word(word) {
        return Some(count.into());
    }
    word.parse::<u16>().ok().map(i64::from)
}

fn parse_month_of(month: &str, year: &str) -> Option<DateRange> {
    let first_day = NaiveDate::from_ymd_opt(year.parse().ok()?, parse_month(month)?, 1)?;
    Some(DateRange::from_month_of(first_day))
}

fn add_units(day: NaiveDate, count: i64, unit: &str) -> Option<NaiveDate> {
    match unit.trim_end_matches('s') {
        "day" => day.checked_add_signed(TimeDelta::days(count)),
        "week" => day.checked_add_signed(TimeDelta::weeks(count)),
        "month" if count < 0 => day.checked_sub_months(Months::new(count.unsigned_abs() as u32)),
        "month" => day.checked_add_months(Months::new(count as u32)),
        "year" => add_units(day, count * 12, "month"),
        _ => None,
    }
}

/// A client may send a whole timestamp for a date argument; its own date is the one meant.
fn strip_time(phrase: &str) -> &str {
    match phrase.split_once('T') {
        Some((date, _)) if date.len() == "2027-05-30".len() => date,
        _ => phrase,
    }
}

fn add_phrases_to_hint(mut error: ParseError) -> ParseError {
    error.hint += r#", or use words like "tomorrow" or "last week""#;
    error
}

#[cfg(test)]
mod tests {
    use super::*;

    const SUNDAY: NaiveDate = NaiveDate::from_ymd_opt(2027, 4, 18).unwrap();

    fn format_range(phrase: &str, direction: Direction) -> String {
        let range = parse_date_phrase(phrase, SUNDAY, direction).unwrap();
        if range.day_count() == 1 {
            return range.start.to_string();
        }
        format!("{} to {}", range.start, range.end)
    }

    #[test]
    fn phrases_resolve_towards_the_future() {
        for (phrase, expected) in [
            ("Tomorrow", "2027-04-19"),
            ("this week", "2027-04-12 to 2027-04-18"),
            ("last week", "2027-04-05 to 2027-04-11"),
            ("next weekend", "2027-04-24 to 2027-04-25"),
            ("the last 7 days", "2027-04-12 to 2027-04-18"),
            ("next two weeks", "2027-04-18 to 2027-05-01"),
            ("3 weeks ago", "2027-03-28"),
            ("sunday", "2027-04-18"),
            ("next sunday", "2027-04-25"),
            ("last tuesday", "2027-04-13"),
            ("june", "2027-06-01 to 2027-06-30"),
            ("last february", "2027-02-01 to 2027-02-28"),
            ("since June", "2026-06-01 to 2027-04-18"),
            ("since 2027-03-05", "2027-03-05 to 2027-04-18"),
            ("2028-02", "2028-02-01 to 2028-02-29"),
            ("May 2026", "2026-05-01 to 2026-05-31"),
            ("2026", "2026-01-01 to 2026-12-31"),
            ("2027-05-30T23:00:00-05:00", "2027-05-30"),
            ("August 12th", "2027-08-12"),
            ("the 1st of March", "2028-03-01"),
            ("Sat 20 Feb", "2027-02-20"),
        ] {
            assert_eq!(
                format_range(phrase, Direction::Future),
                expected,
                "{phrase}"
            );
        }
    }

    #[test]
    fn phrases_resolve_towards_the_past() {
        for (phrase, expected) in [
            ("monday", "2027-04-12"),
            ("sunday", "2027-04-18"),
            ("this tuesday", "2027-04-13"),
            ("next monday", "2027-04-19"),
            ("in June", "2026-06-01 to 2026-06-30"),
            ("april", "2027-04-01 to 2027-04-30"),
            ("this february", "2027-02-01 to 2027-02-28"),
            ("August 12", "2026-08-12"),
            ("29 Feb", "2024-02-29"),
        ] {
            assert_eq!(format_range(phrase, Direction::Past), expected, "{phrase}");
        }
    }

    #[test]
    fn end_of_a_range_follows_its_start() {
        let bounds = parse_date_bounds(Some("April 1"), Some("May 2"), SUNDAY, Direction::Past);
        assert_eq!(bounds.unwrap().end, NaiveDate::from_ymd_opt(2027, 5, 2));
    }

    #[test]
    fn default_end_is_today_or_a_later_start() {
        let today = NaiveDate::from_ymd_opt(2027, 4, 18).unwrap();
        for (start, expected) in [("2027-04-01", "2027-04-18"), ("2027-05-01", "2027-05-01")] {
            let bounds = parse_date_bounds(Some(start), None, today, Direction::Past).unwrap();
            assert_eq!(bounds.resolve_end(today).to_string(), expected);
        }
    }

    #[test]
    fn invalid_phrase_gets_a_hint() {
        for phrase in [
            "06-07-2027",
            "soon",
            "",
            "in 60000 years",
            "last 0 days",
            "0000",
            "4/7",
        ] {
            let error = parse_date_phrase(phrase, SUNDAY, Direction::Future).unwrap_err();
            assert!(error.hint.ends_with(r#""last week""#), "{phrase}");
        }
    }
}
