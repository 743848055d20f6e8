//! Compiles small seeds, and formats each activity and diagnostic as a line.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use dropbag_pack::Pack;
use dropbag_pack::activities::{ACTIVITIES, Activity};
use itertools::Itertools;
use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::build::{Compiled, Options};
use crate::diagnostic::Diagnostic;
use crate::pipeline;

const MANIFEST: &str = "name = \"test\"\ntimezone = \"America/Chicago\"\nunits = \"metric\"\n";
pub const METRIC_SETTINGS: &str = "[activities]\ncsv_units = 'metric'\n";
pub const GARMIN_HEADER: &str =
    "Activity Type,Date,Favorite,Title,Distance,Calories,Time,Avg HR,Max HR";
pub const STRAVA_HEADER: &str = "Activity ID,Activity Date,Activity Name,Activity Type,Activity Description,\
                                 Elapsed Time,Distance,Filename,Elapsed Time,Moving Time,Distance";

/// The names of `files` are relative to `activities/`.
pub fn create_seed(settings: &str, files: &[(&str, &[u8])]) -> TempDir {
    let root = TempDir::new().unwrap();
    fs::write(
        root.path().join("dropbag.toml"),
        format!("{MANIFEST}{settings}"),
    )
    .unwrap();
    for (name, content) in files {
        let path = root.path().join("activities").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    root
}

pub fn compile_seed(root: &Path) -> Compiled {
    pipeline::compile(root, &Options::default())
}

pub fn compile_files(settings: &str, files: &[(&str, &[u8])]) -> Compiled {
    compile_seed(create_seed(settings, files).path())
}

pub fn open_pack(compiled: &Compiled) -> Pack {
    Pack::open(compiled.pack.clone().unwrap().leak()).unwrap()
}

pub fn list_activities(compiled: &Compiled) -> Vec<Activity<'static>> {
    if compiled.pack.is_none() {
        return Vec::new();
    }
    open_pack(compiled)
        .open_list(ACTIVITIES)
        .unwrap()
        .iter()
        .map(Result::unwrap)
        .collect()
}

/// Returns a line for each activity, then one for each warning and error.
pub fn read_files_with(settings: &str, files: &[(&str, &[u8])]) -> Vec<String> {
    let compiled = compile_files(settings, files);
    let mut lines = list_activities(&compiled)
        .iter()
        .map(format_activity)
        .collect_vec();
    for diagnostic in &compiled.diagnostics {
        if diagnostic.is_error() || diagnostic.is_warning() {
            lines.push(format_diagnostic(diagnostic));
        }
    }
    lines
}

/// Distances with no unit are declared metric.
pub fn read_files(files: &[(&str, &[u8])]) -> Vec<String> {
    read_files_with(METRIC_SETTINGS, files)
}

pub fn read_file(name: &str, content: impl AsRef<[u8]>) -> Vec<String> {
    read_files(&[(name, content.as_ref())])
}

fn format_diagnostic(diagnostic: &Diagnostic) -> String {
    let line = diagnostic
        .line
        .map(|line| format!(":{line}"))
        .unwrap_or_default();
    format!(
        "{} {}{line}: {}",
        diagnostic.severity, diagnostic.file, diagnostic.problem
    )
}

fn format_activity(activity: &Activity) -> String {
    let metrics = activity.metrics;
    let time_format = if activity.has_start_time {
        "%F %R%:::z"
    } else {
        "%F"
    };
    let parts = [
        Some(
            activity
                .start
                .to_local_time()
                .format(time_format)
                .to_string(),
        ),
        Some(activity.sport.to_string()),
        metrics
            .distance
            .map(|distance| format!("{:.0}m", distance.metres())),
        metrics.duration.map(|duration| duration.to_string()),
        metrics.average_hr.map(|bpm| format!("{bpm}bpm")),
        metrics
            .ascent
            .map(|ascent| format!("+{:.0}m", ascent.metres())),
        (activity.lap_count > 0).then(|| format!("laps={}", activity.lap_count)),
        activity.multisport_start.map(|_| "leg".to_owned()),
        activity.is_race().then(|| "race".to_owned()),
        (!activity.title.is_empty()).then(|| format!("'{}'", activity.title)),
    ];
    parts.into_iter().flatten().join(" ")
}

pub fn build_garmin_csv(rows: &[&str]) -> Vec<u8> {
    format!("{GARMIN_HEADER}\n{}", rows.join("\n")).into()
}

pub fn build_strava_csv(rows: &[&str]) -> Vec<u8> {
    format!("{STRAVA_HEADER}\n{}", rows.join("\n")).into()
}

/// Builds a TCX file with one lap.
pub fn build_tcx(sport: &str, start: &str, metres: u32, seconds: u32) -> Vec<u8> {
    let lap = format!(
        "<TotalTimeSeconds>{seconds}</TotalTimeSeconds><DistanceMeters>{metres}</DistanceMeters>"
    );
    let activity = format!(
        r#"<Activity Sport="{sport}"><Id>{start}</Id><Lap StartTime="{start}">{lap}</Lap></Activity>"#
    );
    format!("<TrainingCenterDatabase><Activities>{activity}</Activities></TrainingCenterDatabase>")
        .into()
}

pub fn build_zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        writer
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        writer.write_all(content).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn contains_text(pack: &[u8], text: &str) -> bool {
    memchr::memmem::find(pack, text.as_bytes()).is_some()
}
