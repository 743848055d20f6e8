//! The normals that one file gives for one station.

use dropbag_pack::weather::{DAYS_IN_YEAR, NormalDay, Station};

use crate::diagnostic::Diagnostic;

/// Each station takes 366 records, however few rows it has. NCEI has temperatures for about 7,300.
const MAX_STATIONS_PER_FILE: usize = 10_000;
const LEAP_DAY_INDEX: usize = 59;

pub struct StationNormals {
    pub station: Station,
    pub resolution: Resolution,
    /// One for each day of a leap year.
    pub days: Vec<Option<NormalDay>>,
}

/// The time step of a file, with the best source of highs and lows first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Resolution {
    Daily,
    Monthly,
    Hourly,
}

/// The line on which a station is defined, for diagnostics.
#[derive(Clone, Copy)]
pub struct SourceLine<'a> {
    pub file: &'a str,
    pub number: usize,
}

impl SourceLine<'_> {
    pub fn build_warning(self, problem: String, hint: &str) -> Diagnostic {
        Diagnostic::warning(self.file, problem, hint).with_line(self.number)
    }
}

impl StationNormals {
    /// Copies 28 February to a missing leap day, and warns of any other missing days.
    pub fn complete_year(&mut self, line: SourceLine, diagnostics: &mut Vec<Diagnostic>) {
        if self.days[LEAP_DAY_INDEX].is_none() {
            self.days[LEAP_DAY_INDEX] = self.days[LEAP_DAY_INDEX - 1].clone();
        }
        let day_count = self.days.iter().flatten().count();
        if day_count < DAYS_IN_YEAR {
            let problem = format!(
                "{} has normals for only {day_count} days of the year",
                self.station.name
            );
            diagnostics.push(line.build_warning(problem, "give the whole year"));
        }
    }
}

pub fn check_station_count(file: &str, station_count: usize) -> Result<(), Diagnostic> {
    if station_count > MAX_STATIONS_PER_FILE {
        let problem =
            format!("the file has {station_count} stations; the limit is {MAX_STATIONS_PER_FILE}");
        return Err(Diagnostic::error(
            file,
            problem,
            "keep those near your races",
        ));
    }
    Ok(())
}

/// Returns the error for a file that has `contents`, such as "observations", in place of normals.
pub fn build_not_normals_error(file: &str, contents: &str) -> Diagnostic {
    let hint = "use NCEI's daily, monthly or hourly normals, which have columns like DLY-TMAX-NORMAL, or a WMO sheet";
    Diagnostic::error(
        file,
        format!("the file holds {contents}, not normals"),
        hint,
    )
}
