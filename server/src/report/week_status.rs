//! Sums up a week in a few words, against what is due so far.

use dropbag_values::text::format_count;

use super::period::TrainingPeriod;
use crate::domain::analysis::comparison::Status;

#[derive(Debug, Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum StatusLevel {
    Good,
    Caution,
    Neutral,
}

pub struct WeekStatus {
    pub headline: String,
    pub level: StatusLevel,
}

#[derive(Default)]
pub struct StatusCounts {
    /// Done as planned, on their day or another.
    pub done: usize,
    /// Done, but shorter, longer or easier.
    pub changed: usize,
    pub missed: usize,
    pub upcoming: usize,
    pub unknown: usize,
    /// Activities that were no planned workout.
    pub extra: usize,
}

impl StatusCounts {
    pub fn new(period: &TrainingPeriod) -> Self {
        let mut counts = Self {
            extra: period.comparison.extras.len(),
            ..Self::default()
        };
        for outcome in &period.comparison.outcomes {
            match outcome.status {
                Status::Done | Status::Moved => counts.done += 1,
                Status::Short | Status::Long | Status::Easier => counts.changed += 1,
                Status::Missed => counts.missed += 1,
                Status::Upcoming => counts.upcoming += 1,
                Status::Unknown => counts.unknown += 1,
            }
        }
        counts
    }

    pub fn count_due(&self) -> usize {
        self.done + self.changed + self.missed
    }

    pub fn count_planned(&self) -> usize {
        self.count_due() + self.upcoming + self.unknown
    }

    /// An unknown workout is never counted as missed.
    pub fn get_week_status(&self) -> WeekStatus {
        let (headline, level) = if self.missed > 0 {
            (
                format!("{} missed", format_count(self.missed, "workout")),
                StatusLevel::Caution,
            )
        } else if self.changed > 0 {
            (
                format!("{} not as planned", format_count(self.changed, "workout")),
                StatusLevel::Caution,
            )
        } else if self.done > 0 && self.unknown > 0 {
            (
                "On plan, as far as the log shows".to_owned(),
                StatusLevel::Good,
            )
        } else if self.done > 0 {
            ("On plan".to_owned(), StatusLevel::Good)
        } else if self.unknown > 0 {
            ("Not in the log yet".to_owned(), StatusLevel::Neutral)
        } else if self.extra > 0 {
            (format_count(self.extra, "session"), StatusLevel::Neutral)
        } else if self.upcoming > 0 {
            ("Nothing is due yet".to_owned(), StatusLevel::Neutral)
        } else {
            ("No training logged".to_owned(), StatusLevel::Neutral)
        };
        WeekStatus { headline, level }
    }

    /// "4 of 5 due workouts done, 2 to come." Empty if nothing is planned.
    pub fn format_progress(&self) -> String {
        if self.count_planned() == 0 {
            return String::new();
        }
        let mut parts = Vec::new();
        if self.count_due() > 0 {
            parts.push(format!(
                "{} of {} done",
                self.done + self.changed,
                format_count(self.count_due(), "due workout")
            ));
        }
        for (count, label) in [
            (self.extra, "extra"),
            (self.unknown, "unknown"),
            (self.upcoming, "to come"),
        ] {
            if count > 0 {
                parts.push(format!("{count} {label}"));
            }
        }
        parts.join(", ") + "."
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn upcoming_workouts_do_not_count_against_the_plan() {
        let counts = StatusCounts {
            done: 3,
            upcoming: 2,
            ..StatusCounts::default()
        };
        assert_eq!(counts.get_week_status().headline, "On plan");
        assert_eq!(
            counts.format_progress(),
            "3 of 3 due workouts done, 2 to come."
        );
    }

    #[test]
    fn unknown_workouts_are_neither_missed_nor_done() {
        let counts = StatusCounts {
            unknown: 4,
            ..StatusCounts::default()
        };
        assert_eq!(counts.get_week_status().headline, "Not in the log yet");
    }

    #[test]
    fn missed_workout_outranks_all_else() {
        let counts = StatusCounts {
            done: 3,
            changed: 1,
            missed: 1,
            ..StatusCounts::default()
        };
        assert_eq!(counts.get_week_status().headline, "1 workout missed");
    }
}
