//! Reads the workouts of Apple Health's `export.xml`, and its wellness records in the same pass.

use std::io::BufRead;

use chrono::{DateTime, Utc};
use dropbag_values::ParseError;
use dropbag_values::time_zone::Tz;
use dropbag_values::units::{Distance, Elapsed, split_quantity};

use super::activity_type::ActivityType;
use super::entry::{Entry, RawMetrics, SourceFormat, validate_duration};
use super::parsed::ParsedActivities;
use super::start_time::StartTime;
use crate::diagnostic::Diagnostic;
use crate::exports::apple_xml::{self, Element};
use crate::wellness::apple_health::RecordCollector;

/// A `Workout` element, with those of its children that have been read.
#[derive(Default)]
struct Workout {
    type_name: String,
    app: String,
    start: Option<DateTime<Utc>>,
    end: Option<DateTime<Utc>>,
    zone: Option<Tz>,
    is_indoor: bool,
    metrics: RawMetrics,
    /// A structured workout has a route for each step.
    route_paths: Vec<String>,
}

pub fn read_export(name: &str, stream: &mut dyn BufRead, zone: Tz) -> ParsedActivities {
    if !apple_xml::skip_prolog(stream) {
        return ParsedActivities::from_unused_file(name);
    }
    let mut records = RecordCollector::new(zone);
    let mut workouts: Vec<Workout> = Vec::new();
    let mut is_in_workout = false;
    let result = apple_xml::visit_elements(name, stream, |element| {
        if element.depth == 0 {
            is_in_workout = element.get_name() == "Workout";
            if is_in_workout {
                workouts.push(Workout::from_element(element));
            }
            records.add_element(element);
        } else if is_in_workout && let Some(workout) = workouts.last_mut() {
            workout.add_descendant(element);
        }
    });

    let mut parsed = ParsedActivities {
        wellness_samples: records.into_samples(),
        ..ParsedActivities::default()
    };
    for workout in workouts {
        match workout.into_entry() {
            Ok(entry) => parsed.entries.push(entry),
            Err(error) => parsed.add_skipped(Diagnostic::from_parse_error(name, error)),
        }
    }
    if let Err(error) = result {
        parsed.add_skipped(error);
    }
    parsed
}

impl Workout {
    fn from_element(element: &Element) -> Self {
        let type_name = element
            .get_attribute("workoutActivityType")
            .unwrap_or_default();
        Self {
            type_name: type_name
                .trim_start_matches("HKWorkoutActivityType")
                .to_owned(),
            app: element
                .get_attribute("sourceName")
                .unwrap_or_default()
                .into_owned(),
            start: element.parse_instant("startDate"),
            end: element.parse_instant("endDate"),
            metrics: RawMetrics {
                metres: parse_metres(element, "totalDistance", "totalDistanceUnit"),
                seconds: parse_seconds(element),
                ..RawMetrics::default()
            },
            ..Self::default()
        }
    }

    fn add_descendant(&mut self, element: &Element) {
        // Deeper statistics and metadata belong to one interval of the workout, or to its route.
        match (element.get_name(), element.depth) {
            ("WorkoutStatistics", 1) => self.add_statistics(element),
            ("MetadataEntry", 1) => self.add_metadata(element),
            ("FileReference", _) => self
                .route_paths
                .extend(element.get_attribute("path").map(String::from)),
            _ => {}
        }
    }

    fn add_statistics(&mut self, element: &Element) {
        let identifier = element.get_attribute("type").unwrap_or_default();
        match identifier.trim_start_matches("HKQuantityTypeIdentifier") {
            "HeartRate" => {
                self.metrics.average_hr = element.parse_number("average");
                self.metrics.max_hr = element.parse_number("maximum");
            }
            "CyclingPower" | "RunningPower" => self.metrics.watts = element.parse_number("average"),
            // A triathlon has one distance for each sport.
            quantity if quantity.starts_with("Distance") => {
                let is_first = self.metrics.metres.is_none();
                if let Some(metres) = parse_metres(element, "sum", "unit")
                    && (is_first || self.type_name == "SwimBikeRun")
                {
                    *self.metrics.metres.get_or_insert(0.0) += metres;
                }
            }
            _ => {}
        }
    }

    fn add_metadata(&mut self, element: &Element) {
        let value = element.get_attribute("value").unwrap_or_default();
        match element.get_attribute("key").as_deref() {
            Some("HKTimeZone") => self.zone = Tz::find(&value),
            Some("HKIndoorWorkout") => self.is_indoor = value == "1",
            Some("HKElevationAscended") => {
                if let Some((number, unit)) = split_quantity(&value) {
                    self.metrics.ascent = convert_to_metres(number, &unit);
                }
            }
            _ => {}
        }
    }

    fn into_entry(self) -> Result<Entry, ParseError> {
        let start = self.start.map(|instant| match self.zone {
            Some(zone) => StartTime::Local(instant.with_timezone(&zone).fixed_offset()),
            None => StartTime::Utc(instant),
        });
        let mut activity_type = ActivityType::parse(match self.type_name.as_str() {
            "SwimBikeRun" => "triathlon",
            name => name,
        });
        if self.is_indoor {
            activity_type.mark_indoor();
        }
        let mut entry = Entry::new(
            SourceFormat::AppleHealth,
            StartTime::validate(start)?,
            activity_type,
            self.metrics,
        );
        if let (Some(start), Some(end)) = (self.start, self.end) {
            entry.elapsed = validate_duration(Some((end - start).as_seconds_f64()));
        }
        entry.provenance.app = self.app;
        entry.provenance.recording_paths = self.route_paths;
        Ok(entry)
    }
}

fn parse_seconds(element: &Element) -> Option<f64> {
    let unit = Elapsed::parse_unit(&element.get_attribute("durationUnit")?)?;
    Some(element.parse_number("duration")? * unit.seconds())
}

/// Returns `None` for zero, which older exports write for no distance.
fn parse_metres(element: &Element, value_name: &str, unit_name: &str) -> Option<f64> {
    let number = element
        .parse_number(value_name)
        .filter(|&number| number > 0.0)?;
    convert_to_metres(number, &element.get_attribute(unit_name)?)
}

fn convert_to_metres(number: f64, unit: &str) -> Option<f64> {
    if unit == "cm" {
        return Some(number / 100.0);
    }
    Some(number * Distance::parse_unit(unit)?.metres())
}
