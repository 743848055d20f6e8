//! Chooses round values and dates at which to label an axis.

use std::ops::Range;

use chrono::{Datelike, NaiveDate, Weekday};
use dropbag_values::dates::DateRange;
use itertools::Itertools;

const MAX_DATE_LABELS: usize = 12;

/// A text at a position on an axis.
pub struct Label {
    pub position: f64,
    pub text: String,
}

/// Returns multiples of 1, 2 or 5 times a power of ten that enclose `values` in about `step_count` steps.
pub fn choose_ticks(values: impl Iterator<Item = f64>, step_count: u8) -> Vec<f64> {
    let (min, max) = values.minmax().into_option().unwrap_or_default();
    let min_step = (max - min).max(1.0) / f64::from(step_count);
    let magnitude = 10_f64.powf(min_step.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * magnitude);
    let step = steps
        .find(|&step| step >= min_step)
        .unwrap_or(10.0 * magnitude);
    let first_index = (min / step).floor() as i32;
    let last_index = ((max / step).ceil() as i32).max(first_index + 1);
    (first_index..=last_index)
        .map(|index| f64::from(index) * step)
        .collect()
}

/// On an axis of days, a day lasts from its number to the next.
pub fn get_day_span(days: DateRange) -> Range<f64> {
    f64::from(days.start.num_days_from_ce())..f64::from(days.end.num_days_from_ce() + 1)
}

pub fn get_day_center(day: NaiveDate) -> f64 {
    f64::from(day.num_days_from_ce()) + 0.5
}

#[derive(Clone, Copy)]
enum DateStep {
    Day,
    Week,
    Month,
    Year,
}

impl DateStep {
    fn starts_on(self, day: NaiveDate) -> bool {
        match self {
            Self::Day => true,
            Self::Week => day.weekday() == Weekday::Mon,
            Self::Month => day.day() == 1,
            Self::Year => day.ordinal() == 1,
        }
    }
}

/// Labels days, Mondays, months or years, whichever suit `range`.
pub fn choose_date_labels(range: DateRange) -> Vec<Label> {
    let (step, format, max_count) = match range.day_count() {
        ..=13 => (DateStep::Day, "%-d %b", 7),
        14..=90 => (DateStep::Week, "%-d %b", 7),
        91..=366 => (DateStep::Month, "%b", MAX_DATE_LABELS),
        367..=1100 => (DateStep::Month, "%b ’%y", 7),
        _ => (DateStep::Year, "%Y", MAX_DATE_LABELS),
    };
    let days = range
        .iter_days()
        .filter(|&day| step.starts_on(day))
        .collect_vec();
    let mut labels = Vec::new();
    for &day in days.iter().step_by(days.len().div_ceil(max_count).max(1)) {
        let position = get_day_span(DateRange::from_day(day)).start;
        labels.push(Label {
            position,
            text: day.format(format).to_string(),
        });
    }
    labels
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_enclose_the_values() {
        assert_eq!(
            choose_ticks([0.0, 68.8].into_iter(), 4),
            [0.0, 20.0, 40.0, 60.0, 80.0]
        );
        assert_eq!(
            choose_ticks([-12.0, 22.6].into_iter(), 2),
            [-20.0, 0.0, 20.0, 40.0]
        );
    }

    #[test]
    fn one_value_or_none_gives_two_ticks() {
        assert_eq!(choose_ticks([15.0].into_iter(), 1), [15.0, 16.0]);
        assert_eq!(choose_ticks([].into_iter(), 1), [0.0, 1.0]);
    }

    #[test]
    fn date_labels_suit_the_range() {
        for (start, expected) in [
            ("2026-12-10", "14 Dec, 21 Dec, 28 Dec"),
            ("2026-09-10", "Oct, Nov, Dec, Jan"),
            ("2022-06-01", "2023, 2024, 2025, 2026, 2027"),
        ] {
            let range = DateRange {
                start: start.parse().unwrap(),
                end: "2027-01-02".parse().unwrap(),
            };
            let labels = choose_date_labels(range);
            assert_eq!(labels.iter().map(|label| &label.text).join(", "), expected);
        }
    }
}
