//! Chooses whether to state an amount of training as a distance, a time or a count.

use dropbag_values::sport::Sport;
use dropbag_values::text::format_count;
use dropbag_values::units::{Distance, Units};

use super::format::{capitalize_word, format_hours_minutes};
use crate::tools::plan::volume::Volume;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Measure {
    Distance,
    Duration,
    Sessions,
}

impl Measure {
    /// Returns distance or duration, whichever more sessions have, or a count if none has either.
    pub fn from_volumes(volumes: &[Volume]) -> Self {
        let count_omitted = |measure: Self| -> usize {
            volumes
                .iter()
                .map(|&volume| measure.count_omitted(volume))
                .sum()
        };
        let session_count: usize = volumes.iter().map(|volume| volume.count).sum();
        let best = std::cmp::min_by_key(Self::Distance, Self::Duration, |&measure| {
            count_omitted(measure)
        });
        if count_omitted(best) == session_count {
            Self::Sessions
        } else {
            best
        }
    }

    /// Counts the sessions that do not have this measure.
    pub fn count_omitted(self, volume: Volume) -> usize {
        match self {
            Self::Distance if volume.size.distance.is_some() => {
                volume.without_distance.unwrap_or(0)
            }
            Self::Duration if volume.size.duration.is_some() => {
                volume.without_duration.unwrap_or(0)
            }
            Self::Distance | Self::Duration => volume.count,
            Self::Sessions => 0,
        }
    }

    /// "41 km" or "3 h 05 min", or else "2 sessions".
    pub fn format_amount(self, volume: Volume) -> String {
        match (self, volume.size.distance, volume.size.duration) {
            (Self::Distance, Some(distance), _) => distance.to_string(),
            (Self::Duration, _, Some(duration)) => format_hours_minutes(duration.value),
            _ => format_count(volume.count, "session"),
        }
    }

    /// " and 1 session of unknown size", if [`Measure::format_amount`] leaves any out.
    pub fn format_omitted(self, volume: Volume) -> String {
        let omitted_count = self.count_omitted(volume);
        if omitted_count == 0 || omitted_count == volume.count {
            return String::new();
        }
        format!(
            " and {} of unknown size",
            format_count(omitted_count, "session")
        )
    }

    pub fn format_total(self, volume: Volume) -> String {
        self.format_amount(volume) + &self.format_omitted(volume)
    }
}

/// The unit of a chart's y axis.
pub struct ChartUnit {
    pub measure: Measure,
    pub name: &'static str,
    unit_distance: Distance,
}

impl ChartUnit {
    pub fn new(measure: Measure, sport: Option<Sport>, units: Units) -> Self {
        let (unit_distance, distance_name) = match (sport, units) {
            (_, Units::Metric) => (Distance::from_kilometres(1.0), "km"),
            (Some(Sport::Swim), Units::Imperial) => (Distance::from_yards(1000.0), "thousand yd"),
            (_, Units::Imperial) => (Distance::from_miles(1.0), "mi"),
        };
        let name = match measure {
            Measure::Distance => distance_name,
            Measure::Duration => "hours",
            Measure::Sessions => "sessions",
        };
        Self {
            measure,
            name,
            unit_distance,
        }
    }

    pub fn get_value(&self, volume: Volume) -> f64 {
        match (self.measure, volume.size.distance, volume.size.duration) {
            (Measure::Distance, Some(distance), _) => distance.value.1 / self.unit_distance,
            (Measure::Duration, _, Some(duration)) => duration.value.hours(),
            (Measure::Sessions, ..) => volume.count as f64,
            _ => 0.0,
        }
    }
}

pub fn format_sport(sport: Option<Sport>) -> String {
    match sport {
        Some(sport) => capitalize_word(sport.into()),
        None => "No sport named".to_owned(),
    }
}
