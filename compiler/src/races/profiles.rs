//! Attaches the elevation profiles of GPX files to the courses that name them.

use dropbag_pack::activities::ElevationProfile;
use dropbag_pack::races::{Course, Race};
use dropbag_values::text::{quote_text, suggest_name};
use dropbag_values::units::{Distance, Units};

use super::entry::RaceEntry;
use crate::diagnostic::Diagnostic;

/// A track that differs more from the listed distance is one lap, one leg or another course.
const MAX_LENGTH_ERROR: f64 = 0.1;

pub struct CourseFile {
    /// The path inside `races/`.
    pub name: String,
    pub profile: ElevationProfile,
}

impl CourseFile {
    /// The reference may omit the file's directory.
    pub fn matches_reference(&self, reference: &str) -> bool {
        let reference = reference.trim_start_matches("races/");
        let base_name = self.name.rsplit('/').next().unwrap_or_default();
        self.name.eq_ignore_ascii_case(reference) || base_name.eq_ignore_ascii_case(reference)
    }
}

pub fn attach_profiles(
    entry: &mut RaceEntry,
    files: &[CourseFile],
    units: Units,
    diagnostics: &mut Vec<Diagnostic>,
) {
    for reference in entry.course_files.clone() {
        let quoted = quote_text(&reference);
        let mut matching_files = files
            .iter()
            .filter(|file| file.matches_reference(&reference));
        let (Some(file), None) = (matching_files.next(), matching_files.next()) else {
            let problem = format!(
                "`course`: {quoted} does not name one valid GPX file in races/, so it is left out"
            );
            let hint = match files {
                [] => "put the file in races/".to_owned(),
                _ => suggest_name(&reference, files.iter().map(|file| file.name.as_str())),
            };
            diagnostics.push(entry.build_warning(problem, hint));
            continue;
        };
        if !attach_profile(&mut entry.race, &file.profile) {
            let length = units.format_quantity(file.profile.get_distance());
            let problem = format!(
                "`course`: {quoted} is {length} long, unlike any of the race's distances, so it is left out"
            );
            diagnostics.push(entry.build_warning(
                problem,
                "give a track of the whole course, or correct `distances`",
            ));
        }
    }
}

/// Gives `profile` to the course that is nearest in length. Returns false if none is near enough.
fn attach_profile(race: &mut Race, profile: &ElevationProfile) -> bool {
    let length = profile.get_distance();
    if race.courses.is_empty() {
        race.courses.push(Course::from_distance(length));
    }
    let mut nearest_course = None;
    let mut min_error = MAX_LENGTH_ERROR;
    for course in &mut race.courses {
        let error = (length / course.distance - 1.0).abs();
        if course.profile.is_none() && error < min_error {
            min_error = error;
            nearest_course = Some(course);
        }
    }
    let Some(course) = nearest_course else {
        return false;
    };
    if course.climb.is_none() && profile.has_altitude() {
        course.climb = Some(profile.get_ascent(Distance::default(), length));
    }
    course.profile = Some(profile.clone());
    true
}
