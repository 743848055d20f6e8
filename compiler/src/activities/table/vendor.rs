//! The conventions of a service's table that its headings do not state, such as times in UTC.

use dropbag_values::flag::parse_flag;
use dropbag_values::units::parse_number;

use super::vocabulary::classify_heading;
use crate::activities::entry::SourceFormat;
use crate::diagnostic::Diagnostic;
use crate::exports::heading::Heading;
use crate::sheet::{Line, Sheet};

/// How many rows are examined to recognise a table whose headings are in an unknown language.
const SAMPLE_SIZE: usize = 20;
/// The first columns of Garmin Connect's CSV, in every language.
const GARMIN_HEADINGS: [&str; 7] = [
    "Activity Type",
    "Date",
    "Favorite",
    "Title",
    "Distance",
    "Calories",
    "Time",
];
/// The first columns of Strava's export, in every language.
const STRAVA_HEADINGS: [&str; 7] = [
    "Activity ID",
    "Activity Date",
    "Activity Name",
    "Activity Type",
    "Activity Description",
    "Elapsed Time",
    "Distance",
];
/// Strava's later columns, by their offset from the second heading for elapsed time.
const STRAVA_OFFSET_HEADINGS: [(isize, &str); 10] = [
    (-5, "Activity Private Note"),
    (-4, "Activity Gear"),
    (0, "Elapsed Time"),
    (1, "Moving Time"),
    (2, "Distance"),
    (5, "Elevation Gain"),
    (15, "Max Heart Rate"),
    (16, "Average Heart Rate"),
    (18, "Average Watts"),
    (32, "Power Count"),
];
/// The index of that heading since Strava added private notes.
const STRAVA_SECOND_ELAPSED_INDEX: usize = 15;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Vendor {
    #[strum(to_string = "Garmin Connect's list")]
    Garmin,
    #[strum(to_string = "a list from Garmin's API")]
    GarminApi,
    #[strum(to_string = "Strava's export")]
    Strava,
    #[strum(to_string = "a list from Strava's API")]
    StravaApi,
    #[strum(to_string = "a Polar session")]
    PolarSession,
    #[strum(to_string = "a log")]
    Unknown,
}

impl Vendor {
    pub fn get_source_format(self) -> SourceFormat {
        match self {
            Self::Garmin => SourceFormat::GarminCsv,
            Self::GarminApi => SourceFormat::GarminJson,
            Self::Strava | Self::StravaApi => SourceFormat::Strava,
            Self::PolarSession => SourceFormat::Polar,
            Self::Unknown => SourceFormat::Table,
        }
    }

    /// Returns the service whose ids the table has.
    pub fn get_id_namespace(self) -> Option<&'static str> {
        match self {
            Self::GarminApi => Some("garmin"),
            Self::Strava | Self::StravaApi => Some("strava"),
            _ => None,
        }
    }

    /// Returns true if it writes metres and seconds, whatever the account's units.
    pub fn uses_si_units(self) -> bool {
        matches!(self, Self::GarminApi | Self::Strava | Self::StravaApi)
    }

    /// Strava estimates the watts of a ride with no power meter.
    pub fn estimates_watts(self) -> bool {
        matches!(self, Self::Strava | Self::StravaApi)
    }
}

/// Restores a Garmin list whose header was deleted, so that its first activity was taken for one.
pub fn restore_missing_header(sheet: &mut Sheet) -> Option<Diagnostic> {
    if !is_garmin_row(&sheet.header) || parse_flag(sheet.header.get_cell(2)).is_err() {
        return None;
    }
    let header = Line::new(
        sheet.header.number,
        GARMIN_HEADINGS.map(String::from).to_vec(),
    );
    let first_row = std::mem::replace(&mut sheet.header, header);
    sheet.rows.insert(0, first_row);
    let problem = "the header is missing, so only the type, date, title, distance and time of Garmin's list are read";
    Some(Diagnostic::warning(
        &sheet.file,
        problem,
        "export it again, with its header",
    ))
}

/// Returns the headings of `sheet`, in English where its cells show it to be a translated export.
pub fn translate_headings(sheet: &Sheet) -> Vec<String> {
    let mut headings = sheet.header.cells.clone();
    if identify_vendor(&headings) != Vendor::Unknown {
        return headings;
    }
    let rows = &sheet.rows[..sheet.rows.len().min(SAMPLE_SIZE)];
    if rows.iter().any(is_garmin_row) && is_compatible(&headings, &GARMIN_HEADINGS) {
        replace_leading_headings(&mut headings, &GARMIN_HEADINGS);
    } else if is_compatible(&headings, &STRAVA_HEADINGS) {
        translate_strava_headings(&mut headings, rows);
    }
    headings
}

/// `headings` are as [`translate_headings`] returns them.
pub fn identify_vendor(headings: &[String]) -> Vendor {
    let headings: Vec<Heading> = headings
        .iter()
        .map(|heading| Heading::parse(heading))
        .collect();
    let has = |names: &str| headings.iter().any(|heading| heading.is_any(names));
    // Until July 2019, Strava's headings were plain.
    let is_old_strava = has("id") && has("date") && has("filename") && has("elapsedtime");
    if is_old_strava || (has("activitydate") && has("activityid filename elapsedtime movingtime")) {
        Vendor::Strava
    } else if has("starttimelocal starttimegmt") {
        Vendor::GarminApi
    } else if has("startdatelocal") || (has("startdate") && has("movingtime elapsedtime")) {
        Vendor::StravaApi
    } else if has("activitytype") && has("date start") && has("favorite title activityname") {
        Vendor::Garmin
    } else if has("sport") && has("totaldistance") && has("fatpercentageofcalories runningindex") {
        Vendor::PolarSession
    } else {
        Vendor::Unknown
    }
}

fn is_garmin_row(line: &Line) -> bool {
    let is_number =
        |index| line.get_cell(index) == "--" || parse_number(line.get_cell(index)).is_some();
    let has_digit = |index| {
        line.get_cell(index)
            .contains(|character: char| character.is_ascii_digit())
    };
    let is_word = |index| !line.get_cell(index).is_empty() && !has_digit(index);
    is_word(0)
        && has_digit(1)
        && is_word(2)
        && is_number(4)
        && is_number(5)
        && line.get_cell(6).contains(':')
}

/// Returns true if no known heading contradicts `expected_headings`.
fn is_compatible(headings: &[String], expected_headings: &[&str]) -> bool {
    for (heading, expected) in headings.iter().zip(expected_headings) {
        if let Some(meaning) = classify_heading(heading)
            && classify_heading(expected).is_none_or(|expected| expected.field != meaning.field)
        {
            return false;
        }
    }
    headings.len() >= expected_headings.len()
}

fn replace_leading_headings(headings: &mut [String], english_headings: &[&str]) {
    for (heading, english) in headings.iter_mut().zip(english_headings) {
        // A known heading is kept for the unit that it may state.
        if Heading::parse(heading).unit.get_length().is_none() {
            *heading = (*english).to_owned();
        }
    }
}

/// Strava's export is recognised by its repeated headings, or by the paths of its recordings.
fn translate_strava_headings(headings: &mut [String], rows: &[Line]) {
    let second_elapsed_index = (7..headings.len()).find(|&index| {
        headings[index] == headings[5] && headings.get(index + 2) == Some(&headings[6])
    });
    let find_path = |line: &Line| {
        line.cells
            .iter()
            .position(|cell| cell.starts_with("activities/"))
    };
    let file_index = rows.iter().find_map(find_path);
    let is_strava_row =
        |line: &Line| line.get_cell(1).contains(':') && parse_number(line.get_cell(0)).is_some();
    if !rows.iter().any(is_strava_row) || second_elapsed_index.or(file_index).is_none() {
        return;
    }
    // Several later headings resemble those of other fields in translation.
    headings.fill(String::new());
    replace_leading_headings(headings, &STRAVA_HEADINGS);
    if let Some(base_index) = second_elapsed_index {
        for (offset, english) in STRAVA_OFFSET_HEADINGS {
            if offset >= 0 || base_index == STRAVA_SECOND_ELAPSED_INDEX {
                set_heading(headings, base_index.checked_add_signed(offset), english);
            }
        }
    }
    set_heading(headings, file_index, "Filename");
}

fn set_heading(headings: &mut [String], index: Option<usize>, english: &str) {
    if let Some(index) = index
        && let Some(heading) = headings.get_mut(index)
    {
        english.clone_into(heading);
    }
}

/// Removes what a Polar session's CSV holds beside its summary: the athlete's profile, and a table of samples.
pub fn isolate_polar_summary(sheet: &mut Sheet, headings: &mut [String]) {
    sheet.rows.truncate(1);
    for heading in headings {
        if Heading::parse(heading).is_any("name hrmax hrsit") {
            heading.clear();
        }
    }
}
