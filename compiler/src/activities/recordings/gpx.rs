//! Reads GPX. A track with recorded times is an activity.

use std::mem::take;

use dropbag_pack::activities::ActivityMetrics;
use dropbag_values::geo::Coordinates;

use super::planned_route::is_planned_route;
use super::recording::{Recording, report_read_result};
use super::sample::{Sample, format_limit_problem, get_unix_seconds};
use super::xml::{self, Element, Visitor};
use crate::activities::activity_type::ActivityType;
use crate::activities::entry::{Entry, SourceFormat};
use crate::activities::parsed::ParsedActivities;
use crate::activities::start_time::StartTime;
use crate::diagnostic::Diagnostic;

/// Some apps start a new track at each lap or pause. A track continues the previous one if it has
/// the same type and starts within this many seconds.
const MAX_TRACK_GAP_SECONDS: f64 = 15.0 * 60.0;

#[derive(Default)]
struct TrackHeader {
    title: String,
    description: String,
    type_name: String,
}

struct OpenActivity {
    header: TrackHeader,
    start: StartTime,
    recording: Recording,
}

#[derive(Default)]
struct GpxReader<'a> {
    file_name: &'a str,
    creator: String,
    /// OsmAnd names the sport in the file's metadata.
    default_type_name: String,
    /// The current track's header, until its first point with a time takes it.
    header: Option<TrackHeader>,
    activity: Option<OpenActivity>,
    sample: Sample,
    sample_time: Option<StartTime>,
    is_new_segment: bool,
    parsed: ParsedActivities,
}

pub fn read_gpx(name: &str, document: &str) -> ParsedActivities {
    let mut reader = GpxReader {
        file_name: name,
        ..GpxReader::default()
    };
    let result = xml::visit_elements(name, document, &mut reader);
    // A track has no summary, so a part of one would pass for a shorter activity.
    if result.is_ok() {
        reader.finish_activity();
    }
    report_read_result(name, reader.parsed, result)
}

pub fn parse_position(point: &Element) -> Option<Coordinates> {
    let latitude = point.get_attribute("lat")?.trim().parse().ok()?;
    let longitude = point.get_attribute("lon")?.trim().parse().ok()?;
    Coordinates::new(latitude, longitude).ok()
}

impl Visitor for GpxReader<'_> {
    fn visit_start(&mut self, element: &Element) {
        match element.name {
            "gpx" => self.creator = element.get_attribute("creator").unwrap_or_default().into(),
            "trk" => self.header = Some(TrackHeader::default()),
            "trkseg" => self.is_new_segment = true,
            "trkpt" => self.sample = Sample::default(),
            _ => {}
        }
    }

    fn visit_end(&mut self, element: &Element) -> Result<(), String> {
        match (element.parent_name, element.name) {
            ("trkpt", "time") => self.sample_time = parse_time(element.text),
            ("trkpt", "ele") => self.sample.altitude = element.parse_altitude(),
            (_, "hr" | "heartrate") => self.sample.heart_rate = element.parse_integer(),
            (_, "power" | "PowerInWatts") => self.sample.watts = element.parse_integer(),
            (_, "cad" | "cadence") => self.sample.cadence = element.parse_integer(),
            (_, "trkpt") => return self.add_sample(element),
            ("extensions", "activity") => self.default_type_name = element.text.to_owned(),
            ("trk", _) => self.set_header_field(element),
            _ => {}
        }
        Ok(())
    }
}

impl GpxReader<'_> {
    fn set_header_field(&mut self, element: &Element) {
        let Some(header) = &mut self.header else {
            return;
        };
        match element.name {
            "name" => header.title = element.text.to_owned(),
            "desc" => header.description = element.text.to_owned(),
            "type" => header.type_name = element.text.to_owned(),
            _ => {}
        }
    }

    fn add_sample(&mut self, point: &Element) -> Result<(), String> {
        let Some(time) = self.sample_time.take() else {
            return Ok(());
        };
        let sample = Sample {
            time: get_unix_seconds(time),
            position: parse_position(point),
            is_after_pause: take(&mut self.is_new_segment),
            ..self.sample
        };
        if let Some(header) = self.header.take()
            && !self.is_continuation(&header, &sample)
        {
            self.finish_activity();
            self.activity = Some(OpenActivity {
                header,
                start: time,
                recording: Recording::default(),
            });
        }
        if let Some(activity) = &mut self.activity {
            activity.recording.samples.push(sample);
            if activity.recording.is_over_limit() {
                return Err(format_limit_problem());
            }
        }
        Ok(())
    }

    fn is_continuation(&self, header: &TrackHeader, sample: &Sample) -> bool {
        let Some(activity) = &self.activity else {
            return false;
        };
        let Some(last_sample) = activity.recording.samples.last() else {
            return false;
        };
        activity.header.type_name == header.type_name
            && (0.0..=MAX_TRACK_GAP_SECONDS).contains(&(sample.time - last_sample.time))
    }

    fn finish_activity(&mut self) {
        let Some(OpenActivity {
            header,
            start,
            recording,
        }) = self.activity.take()
        else {
            return;
        };
        let type_name = match header.type_name.as_str() {
            "" => &self.default_type_name,
            type_name => translate_strava_type(type_name),
        };
        if type_name.is_empty() && is_planned_route(&recording.samples, &self.creator) {
            return;
        }
        let start = match StartTime::validate(Some(start)) {
            Ok(start) => start,
            Err(error) => {
                return self
                    .parsed
                    .add_skipped(Diagnostic::from_parse_error(self.file_name, error));
            }
        };
        let activity_type = ActivityType::parse(type_name).or_from_title(&header.title);
        let mut entry = Entry::new(
            SourceFormat::Gpx,
            start,
            activity_type,
            ActivityMetrics::default(),
        );
        entry.title = header.title;
        entry.description = header.description;
        recording.add_entry(entry, self.file_name, &mut self.parsed);
    }
}

/// Strava's older files give the type as a number.
fn translate_strava_type(type_name: &str) -> &str {
    match type_name {
        "1" => "ride",
        "2" => "alpine ski",
        "3" | "7" => "ski",
        "4" | "10" => "walk",
        "9" => "run",
        "16" => "swim",
        "17" => "virtual ride",
        "18" => "e-bike ride",
        "53" => "virtual run",
        _ => type_name,
    }
}

/// The GPX schema defines times as UTC.
fn parse_time(text: &str) -> Option<StartTime> {
    match StartTime::parse(text)? {
        StartTime::WallClock(time) => Some(StartTime::Utc(time.and_utc())),
        time => Some(time),
    }
}
