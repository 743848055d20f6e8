//! Reads TCX. An activity's summary is the sum of its laps.

use std::mem::take;

use dropbag_pack::activities::ActivityMetrics;
use dropbag_values::geo::Coordinates;
use dropbag_values::sport::Sport;

use super::recording::{Recording, report_read_result};
use super::sample::{Lap, LapRole, Sample, format_limit_problem, get_unix_seconds};
use super::xml::{self, Element, Visitor};
use crate::activities::activity_type::ActivityType;
use crate::activities::entry::{Entry, RawMetrics, SourceFormat};
use crate::activities::parsed::ParsedActivities;
use crate::activities::start_time::StartTime;
use crate::diagnostic::Diagnostic;

/// What has been read of one `Activity` element.
#[derive(Default)]
struct OpenActivity {
    sport_name: String,
    /// Polar puts the sport's name here, because TCX has only running, biking and "other".
    plan_name: String,
    creator_name: String,
    notes: String,
    id_time: Option<StartTime>,
    first_lap_time: Option<StartTime>,
    first_sample_time: Option<StartTime>,
    recording: Recording,
    lap: Lap,
    lap_metrics: RawMetrics,
    sample: Sample,
    sample_time: Option<StartTime>,
    latitude: Option<f64>,
}

#[derive(Default)]
struct TcxReader<'a> {
    file_name: &'a str,
    multisport_start: Option<StartTime>,
    activity: Option<OpenActivity>,
    parsed: ParsedActivities,
}

pub fn read_tcx(name: &str, document: &str) -> ParsedActivities {
    let mut reader = TcxReader {
        file_name: name,
        ..TcxReader::default()
    };
    let result = xml::visit_elements(name, document, &mut reader);
    // An activity is still open only after an error. A lap's totals precede its samples.
    if let Some(mut activity) = reader.activity.take() {
        if activity.lap_metrics.seconds.is_some() {
            activity.finish_lap();
        }
        if !activity.recording.laps.is_empty() {
            activity.recording.is_damaged = true;
            reader.add_activity(activity);
        }
    }
    report_read_result(name, reader.parsed, result)
}

impl Visitor for TcxReader<'_> {
    fn visit_start(&mut self, element: &Element) {
        match (element.name, &mut self.activity) {
            ("Activity", _) => {
                let sport_name = element.get_attribute("Sport").unwrap_or_default().into();
                self.activity = Some(OpenActivity {
                    sport_name,
                    ..OpenActivity::default()
                });
            }
            ("Lap", Some(activity)) if activity.first_lap_time.is_none() => {
                activity.first_lap_time =
                    StartTime::parse(&element.get_attribute("StartTime").unwrap_or_default());
            }
            _ => {}
        }
    }

    fn visit_end(&mut self, element: &Element) -> Result<(), String> {
        match (element.parent_name, element.name) {
            ("MultiSportSession", "Id") => {
                self.multisport_start = StartTime::validate(StartTime::parse(element.text)).ok();
            }
            (_, "MultiSportSession") => self.multisport_start = None,
            (_, "Activity") => {
                if let Some(activity) = self.activity.take() {
                    self.add_activity(activity);
                }
            }
            _ => {
                let Some(activity) = &mut self.activity else {
                    return Ok(());
                };
                activity.add_element(element);
                if activity.recording.is_over_limit() {
                    self.activity = None;
                    return Err(format_limit_problem());
                }
            }
        }
        Ok(())
    }
}

impl TcxReader<'_> {
    fn add_activity(&mut self, activity: OpenActivity) {
        let start = activity
            .first_lap_time
            .or(activity.id_time)
            .or(activity.first_sample_time);
        let start = match StartTime::validate(start) {
            Ok(start) => start,
            Err(error) => {
                return self
                    .parsed
                    .add_skipped(Diagnostic::from_parse_error(self.file_name, error));
            }
        };
        let activity_type = activity.get_activity_type();
        let mut entry = Entry::new(
            SourceFormat::Tcx,
            start,
            activity_type,
            ActivityMetrics::default(),
        );
        entry.multisport_start = self.multisport_start;
        // The notes are a title in some apps and a description in others.
        entry.title.clone_from(&activity.notes);
        entry.description = activity.notes;
        activity
            .recording
            .add_entry(entry, self.file_name, &mut self.parsed);
    }
}

impl OpenActivity {
    fn add_element(&mut self, element: &Element) {
        match (element.parent_name, element.name) {
            ("Trackpoint", "Time") => self.sample_time = StartTime::parse(element.text),
            ("Trackpoint", "DistanceMeters") => self.sample.odometer = element.parse_number(),
            ("Trackpoint", "AltitudeMeters") => self.sample.altitude = element.parse_altitude(),
            ("Trackpoint", "Cadence") | ("TPX", "RunCadence") => {
                self.sample.cadence = element.parse_integer()
            }
            ("HeartRateBpm", "Value") => self.sample.heart_rate = element.parse_integer(),
            ("TPX", "Watts") => self.sample.watts = element.parse_integer(),
            ("Position", "LatitudeDegrees") => self.latitude = element.parse_number(),
            ("Position", "LongitudeDegrees") => self.set_position(element.parse_number()),
            (_, "Trackpoint") => self.finish_sample(),

            ("Lap", "TotalTimeSeconds") => self.lap_metrics.seconds = element.parse_number(),
            ("Lap", "DistanceMeters") => self.lap_metrics.metres = element.parse_number(),
            ("AverageHeartRateBpm", "Value") => {
                self.lap_metrics.average_hr = element.parse_number()
            }
            ("MaximumHeartRateBpm", "Value") => self.lap_metrics.max_hr = element.parse_number(),
            ("LX", "AvgWatts") => self.lap_metrics.watts = element.parse_number(),
            ("Lap", "Intensity") if element.text == "Resting" => self.lap.role = LapRole::Recovery,
            ("Lap", "TriggerMethod") => {
                self.lap.is_automatic = matches!(element.text, "Distance" | "Time")
            }
            ("Activity", "Lap") => self.finish_lap(),

            ("Activity", "Id") => self.id_time = StartTime::parse(element.text),
            ("Activity", "Notes") => self.notes = element.text.to_owned(),
            ("Plan", "Name") => self.plan_name = element.text.to_owned(),
            ("Creator", "Name") => self.creator_name = element.text.to_lowercase(),
            _ => {}
        }
    }

    fn set_position(&mut self, longitude: Option<f64>) {
        if let (Some(latitude), Some(longitude)) = (self.latitude.take(), longitude) {
            self.sample.position = Coordinates::new(latitude, longitude).ok();
        }
    }

    fn finish_sample(&mut self) {
        let mut sample = take(&mut self.sample);
        if let Some(time) = self.sample_time.take() {
            self.first_sample_time.get_or_insert(time);
            sample.time = get_unix_seconds(time);
            self.recording.samples.push(sample);
        }
    }

    fn finish_lap(&mut self) {
        let metrics = take(&mut self.lap_metrics).into();
        self.recording.laps.push(Lap {
            metrics,
            ..take(&mut self.lap)
        });
    }

    fn get_activity_type(&self) -> ActivityType {
        // A Concept2 file that names no sport is from its rowing machine.
        let creator_sport = if self.creator_name.contains("concept2") {
            "indoor rowing"
        } else {
            ""
        };
        let mut activity_type = ActivityType::parse(&self.sport_name);
        let planned_type = ActivityType::parse(&self.plan_name);
        if activity_type.sport == Sport::Other || activity_type.sport == planned_type.sport {
            activity_type = planned_type;
        }
        if activity_type.sport == Sport::Other {
            activity_type = ActivityType::parse(creator_sport);
        }
        activity_type.or_from_title(&self.notes)
    }
}
