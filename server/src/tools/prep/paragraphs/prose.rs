//! Building blocks of a paragraph.

use std::fmt;

use chrono::{DateTime, FixedOffset, Timelike};
use dropbag_values::units::Elapsed;

/// Sentences separated by spaces.
#[derive(Default)]
pub struct Paragraph(String);

impl Paragraph {
    pub fn push(&mut self, sentence: impl AsRef<str>) {
        if !self.0.is_empty() {
            self.0.push(' ');
        }
        self.0.push_str(sentence.as_ref());
    }

    pub fn into_text(self) -> String {
        self.0
    }
}

/// The magnitude of a duration, at a precision that suits a prediction: "23 min", "1 h 45 min" or "23 h 30 min".
#[derive(Clone, Copy)]
pub struct RoundedDuration(pub Elapsed);

impl fmt::Display for RoundedDuration {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exact_minutes = self.0.minutes().abs();
        let step = match exact_minutes {
            ..300.0 => 1.0,
            ..900.0 => 5.0,
            _ => 15.0,
        };
        let total_minutes = ((exact_minutes / step).round() * step) as u64;
        match (total_minutes / 60, total_minutes % 60) {
            (0, 0) => write!(formatter, "{} s", self.0.seconds().abs().round()),
            (0, minutes) => write!(formatter, "{minutes} min"),
            (hours, 0) => write!(formatter, "{hours} h"),
            (hours, minutes) => write!(formatter, "{hours} h {minutes} min"),
        }
    }
}

/// Returns a time such as "07:00".
pub fn format_clock_time(time: DateTime<FixedOffset>) -> String {
    format!("{:02}:{:02}", time.hour(), time.minute())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn longer_durations_have_coarser_rounding() {
        for (minutes, expected) in [
            (0.4, "24 s"),
            (22.6, "23 min"),
            (119.7, "2 h"),
            (343.0, "5 h 45 min"),
            (1417.0, "23 h 30 min"),
        ] {
            assert_eq!(
                RoundedDuration(Elapsed::from_minutes(minutes)).to_string(),
                expected
            );
        }
    }
}
