//! An activity as a response shows it.

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate};
use dropbag_pack::activities::{Activity, ActivityMetrics, RaceSource, Start, Venue};
use dropbag_values::dates::get_weekday_name;
use dropbag_values::sport::Sport;
use dropbag_values::units::{Elapsed, Formatted, Height, Pace, Speed, Units};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::quantities::{Rate, SportDistance, format_distance, format_optional, round_to_tenth};

/// `elapsed` is shown if it exceeds the timer time by this much.
const MIN_PAUSE_DURATION: Elapsed = Elapsed::from_minutes(1.0);

#[skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct ActivitySummary {
    pub id: u64,
    pub start: StartValue,
    pub weekday: &'static str,
    pub sport: Sport,
    pub venue: Option<Venue>,
    pub title: Option<String>,
    pub race: Option<bool>,
    pub race_source: Option<RaceSource>,
    /// By a motor or a lift.
    pub assisted: Option<bool>,
    #[serde(rename = "virtual")]
    pub is_virtual: Option<bool>,
    #[serde(flatten)]
    pub metrics: MetricsSummary,
    /// With pauses, where they come to a minute or more.
    pub elapsed: Option<Formatted<Elapsed>>,
    pub weighted_watts: Option<u16>,
    /// The pace on level ground at the same effort.
    pub graded_pace: Option<Formatted<Pace>>,
    /// The fall in speed or power per heartbeat, from the first half to the second.
    pub drift_percent: Option<f64>,
    /// The legs of one triathlon share this start.
    pub multisport_start: Option<DateTime<FixedOffset>>,
    pub lap_count: Option<u32>,
    pub repeat_count: Option<u32>,
    pub gear: Option<String>,
    /// Only with `id` or `text`, as is `private_note`.
    pub description: Option<String>,
    pub private_note: Option<String>,
}

/// A date alone if the log gives no time of day.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum StartValue {
    Time(DateTime<FixedOffset>),
    Date(NaiveDate),
}

#[skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct MetricsSummary {
    pub distance: Option<Formatted<SportDistance>>,
    pub duration: Option<Formatted<Elapsed>>,
    #[serde(flatten)]
    pub rate: Rate,
    pub average_hr: Option<u8>,
    pub max_hr: Option<u8>,
    pub ascent: Option<Formatted<Height>>,
    pub average_watts: Option<u16>,
}

impl ActivitySummary {
    /// Leaves out the description and the private note.
    pub fn new(activity: &Activity, units: Units) -> Self {
        let analysis = &activity.analysis;
        let start = if activity.has_start_time {
            StartValue::Time(activity.start.to_local_time())
        } else {
            StartValue::Date(activity.get_date())
        };
        Self {
            id: activity.id,
            start,
            weekday: get_weekday_name(activity.get_date().weekday()),
            sport: activity.sport,
            venue: activity.venue,
            title: copy_non_empty(&activity.title),
            race: activity.is_race().then_some(true),
            race_source: activity.race,
            assisted: activity.is_assisted.then_some(true),
            is_virtual: activity.is_virtual.then_some(true),
            metrics: MetricsSummary::with_speed(
                activity.metrics,
                activity.get_speed(),
                activity.sport,
                units,
            ),
            elapsed: format_optional(get_elapsed_with_pauses(activity), units),
            weighted_watts: analysis.weighted_watts,
            graded_pace: format_optional(analysis.graded_speed.map(Pace), units),
            drift_percent: analysis.drift_percent.map(round_to_tenth),
            multisport_start: activity.multisport_start.map(Start::to_local_time),
            lap_count: (activity.lap_count > 1).then_some(activity.lap_count),
            repeat_count: (analysis.repeat_count > 0).then_some(analysis.repeat_count),
            gear: copy_non_empty(&activity.gear),
            description: None,
            private_note: None,
        }
    }
}

impl MetricsSummary {
    pub fn new(metrics: ActivityMetrics, sport: Sport, units: Units) -> Self {
        Self::with_speed(metrics, metrics.get_speed(), sport, units)
    }

    fn with_speed(
        metrics: ActivityMetrics,
        speed: Option<Speed>,
        sport: Sport,
        units: Units,
    ) -> Self {
        Self {
            distance: format_distance(metrics.distance, sport, units),
            duration: format_optional(metrics.duration, units),
            rate: Rate::new(speed, sport, units),
            average_hr: metrics.average_hr,
            max_hr: metrics.max_hr,
            ascent: format_optional(metrics.ascent.map(Height), units),
            average_watts: metrics.average_watts,
        }
    }
}

pub fn copy_non_empty(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.to_owned())
}

fn get_elapsed_with_pauses(activity: &Activity) -> Option<Elapsed> {
    let elapsed = activity.elapsed?;
    match activity.metrics.duration {
        Some(duration) if elapsed - duration < MIN_PAUSE_DURATION => None,
        _ => Some(elapsed),
    }
}
