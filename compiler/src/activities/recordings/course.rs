//! Reads the distance and elevation profile of a course from GPX.

use dropbag_pack::activities::ElevationProfile;
use dropbag_values::geo::Coordinates;

use super::analysis::build_profile;
use super::gpx::parse_position;
use super::sample::MAX_SAMPLE_COUNT;
use super::track::TrackPoint;
use super::xml::{self, Element, Visitor};
use crate::diagnostic::Diagnostic;

/// Longer than a recording's step, because a course's altitudes come from a coarse terrain model.
const STEP_METRES: f64 = 100.0;

/// A line of points, of which only the last position is kept.
#[derive(Default)]
struct Line {
    points: Vec<TrackPoint>,
    last_position: Option<Coordinates>,
}

#[derive(Default)]
struct CourseReader {
    track: Line,
    route: Line,
    altitude: Option<f32>,
}

/// Reads the file's tracks, joined in order, or its routes if it has no track.
pub fn read_course_profile(name: &str, document: &str) -> Result<ElevationProfile, Diagnostic> {
    let mut reader = CourseReader::default();
    xml::visit_elements(name, document, &mut reader)?;
    let line = if reader.track.points.is_empty() {
        reader.route
    } else {
        reader.track
    };
    let profile = build_profile(&line.points, STEP_METRES);
    if profile.get_distance().metres() < STEP_METRES {
        let problem = format!("it has no track or route of at least {STEP_METRES} m");
        return Err(Diagnostic::error(
            name,
            problem,
            "export the course as a GPX track",
        ));
    }
    Ok(profile)
}

impl Visitor for CourseReader {
    fn visit_start(&mut self, element: &Element) {
        if matches!(element.name, "trkpt" | "rtept") {
            self.altitude = None;
        }
    }

    fn visit_end(&mut self, element: &Element) -> Result<(), String> {
        match element.name {
            "ele" => self.altitude = element.parse_altitude(),
            "trkpt" => self.track.add_point(element, self.altitude)?,
            "rtept" => self.route.add_point(element, self.altitude)?,
            _ => {}
        }
        Ok(())
    }
}

impl Line {
    fn add_point(&mut self, element: &Element, altitude: Option<f32>) -> Result<(), String> {
        if self.points.len() == MAX_SAMPLE_COUNT {
            return Err(format!("it has over {MAX_SAMPLE_COUNT} points"));
        }
        let Some(position) = parse_position(element) else {
            return Ok(());
        };
        let mut distance = self.points.last().copied().unwrap_or_default().distance;
        if let Some(last_position) = self.last_position.replace(position) {
            distance += last_position.distance_to(position).metres();
        }
        self.points.push(TrackPoint {
            distance,
            altitude,
            ..TrackPoint::default()
        });
        Ok(())
    }
}
