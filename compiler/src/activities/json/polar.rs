//! A training session of Polar Flow's account export, in the layouts before and after version 2.7.

use chrono::{FixedOffset, NaiveDateTime};
use dropbag_values::ParseError;
use dropbag_values::units::Elapsed;
use serde::Deserialize;
use serde_json::Value;

use super::items::format_id;
use crate::activities::activity_type::ActivityType;
use crate::activities::entry::{
    Entry, RawMetrics, SourceFormat, fill_missing_metrics, validate_duration,
};
use crate::activities::parsed::ParsedActivities;
use crate::activities::start_time::StartTime;

/// The ids of Polar Flow's sport list, as the wiki of pcolby/bipolar gives them, by type name.
const SPORT_IDS: [(&str, &[u32]); 21] = [
    ("running", &[1, 4, 19, 84, 92]),
    ("treadmill running", &[17]),
    ("trail running", &[27]),
    ("track running", &[36]),
    ("cycling", &[2, 5, 38, 86]),
    ("indoor cycling", &[18, 118]),
    ("walking", &[3, 9, 11, 116]),
    ("skiing", &[6, 24, 25, 59, 60, 85, 87, 113]),
    ("downhill skiing", &[7, 112]),
    ("rowing", &[8]),
    ("indoor rowing", &[117]),
    ("strength training", &[15, 34]),
    ("swimming", &[23]),
    ("pool swimming", &[103]),
    ("open water swimming", &[105]),
    ("yoga", &[33]),
    ("pilates", &[65]),
    ("triathlon", &[68, 70]),
    ("duathlon", &[69, 71]),
    ("kayaking", &[95]),
    ("canoeing", &[96]),
];

/// A session or one of its exercises. Samples, routes and the athlete's profile are not deserialized.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Summary {
    name: Option<String>,
    note: Option<String>,
    start_time: Option<String>,
    stop_time: Option<String>,
    #[serde(alias = "timeZoneOffset", alias = "timezoneOffset")]
    timezone_offset_minutes: Option<i32>,
    duration: Option<String>,
    duration_millis: Option<f64>,
    #[serde(alias = "distance")]
    distance_meters: Option<f64>,
    #[serde(alias = "ascent")]
    ascent_meters: Option<f64>,
    #[serde(alias = "averageHeartRate")]
    hr_avg: Option<f64>,
    #[serde(alias = "maximumHeartRate")]
    hr_max: Option<f64>,
    heart_rate: Option<Statistics>,
    power: Option<Statistics>,
    /// A name, or an object with an id.
    #[serde(default)]
    sport: Value,
    #[serde(default)]
    exercises: Vec<Summary>,
}

#[derive(Clone, Copy, Default, Deserialize)]
struct Statistics {
    avg: Option<f64>,
    max: Option<f64>,
}

/// A training target also has `startTime` and `exercises`, but no `stopTime`.
pub fn is_session(text: &str) -> bool {
    let has_key = |key| text.contains(key);
    text.trim_start().starts_with('{')
        && has_key("\"stopTime\"")
        && has_key("\"startTime\"")
        && (has_key("\"exercises\"") || has_key("\"durationMillis\""))
}

pub fn read_session(name: &str, text: &str) -> serde_json::Result<ParsedActivities> {
    let session: Summary = serde_json::from_str(text)?;
    let results = match &session.exercises[..] {
        _ if session.start_time.is_none() => Vec::new(),
        [] => vec![build_entry(&session, &session)],
        exercises => exercises
            .iter()
            .map(|exercise| build_entry(exercise, &session))
            .collect(),
    };
    Ok(ParsedActivities::from_results(name, results))
}

fn build_entry(exercise: &Summary, session: &Summary) -> Result<Entry, ParseError> {
    let is_multisport = session.exercises.len() > 1;
    let offset_minutes = exercise
        .timezone_offset_minutes
        .or(session.timezone_offset_minutes);
    let session_start = session.parse_start(offset_minutes);
    let start = StartTime::validate(exercise.parse_start(offset_minutes).or(session_start))?;
    let sport = if exercise.sport.is_null() {
        &session.sport
    } else {
        &exercise.sport
    };
    let title = session.name.clone().unwrap_or_default();
    let activity_type = ActivityType::parse(get_type_name(sport)).or_from_title(&title);

    let mut entry = Entry::new(
        SourceFormat::Polar,
        start,
        activity_type,
        exercise.get_metrics(),
    );
    if is_multisport {
        entry.multisport_start = StartTime::validate(session_start).ok();
    } else {
        // The session's summary has the athlete's corrections.
        entry.metrics = fill_missing_metrics(session.get_metrics().into(), entry.metrics);
    }
    if let (Some(start), Some(stop)) = (
        parse_time(&exercise.start_time),
        parse_time(&exercise.stop_time),
    ) {
        entry.elapsed = validate_duration(Some((stop - start).as_seconds_f64()));
    }
    entry.title = title;
    entry.private_note = session.note.clone().unwrap_or_default();
    Ok(entry)
}

impl Summary {
    fn parse_start(&self, offset_minutes: Option<i32>) -> Option<StartTime> {
        let wall_clock = parse_time(&self.start_time)?;
        let Some(offset_minutes) = offset_minutes else {
            return Some(StartTime::WallClock(wall_clock));
        };
        let offset = FixedOffset::east_opt(offset_minutes.checked_mul(60)?)?;
        wall_clock
            .and_local_timezone(offset)
            .single()
            .map(StartTime::Local)
    }

    fn get_metrics(&self) -> RawMetrics {
        let heart_rate = self.heart_rate.unwrap_or_default();
        let seconds = match &self.duration {
            Some(duration) => Elapsed::parse(duration).ok().map(Elapsed::seconds),
            None => self
                .duration_millis
                .map(|milliseconds| milliseconds / 1000.0),
        };
        RawMetrics {
            metres: self.distance_meters,
            seconds,
            average_hr: self.hr_avg.or(heart_rate.avg),
            max_hr: self.hr_max.or(heart_rate.max),
            ascent: self.ascent_meters,
            watts: self.power.unwrap_or_default().avg,
        }
    }
}

/// Parses a local time, with or without seconds.
fn parse_time(text: &Option<String>) -> Option<NaiveDateTime> {
    let text = text.as_deref()?;
    text.parse()
        .or(NaiveDateTime::parse_from_str(text, "%Y-%m-%dT%H:%M"))
        .ok()
}

fn get_type_name(sport: &Value) -> &str {
    if let Some(name) = sport.as_str() {
        return name;
    }
    let id = format_id(&sport["id"])
        .unwrap_or_default()
        .parse()
        .unwrap_or(0);
    SPORT_IDS
        .iter()
        .find(|(_, ids)| ids.contains(&id))
        .map_or("", |(name, _)| name)
}
