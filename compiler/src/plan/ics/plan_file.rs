//! Reads a calendar as a part of the training plan.

use dropbag_pack::plan::{Effort, Entry, Kind, Length, ParsedWorkout};
use dropbag_values::sport::NormalizedName;
use dropbag_values::text::format_count;
use dropbag_values::time_zone::Tz;

use super::calendar::Calendar;
use super::components::Document;
use super::error::LineError;
use super::event::Event;
use super::event_text::{EventText, is_private};
use super::lines::read_content_lines;
use crate::diagnostic::Diagnostic;
use crate::plan::file_plan::{EventVersion, FilePlan, Revision, build_entry};
use crate::plan::workout::{WorkoutText, infer_missing_sports};
use crate::seed::SeedFile;

/// Runna's feed also lists recorded runs that were never planned.
const UNPLANNED_UID_PREFIX: &str = "COMPLETED_NON_PLAN_WORKOUT";

pub struct CalendarPlan {
    pub plan: FilePlan,
    pub errors: Vec<LineError>,
    pub private_count: usize,
}

pub fn read_plan_file(
    file: &SeedFile,
    home_zone: Tz,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<FilePlan, Diagnostic> {
    let calendar = parse_plan(&file.read_bytes()?, home_zone)
        .map_err(|error| error.to_diagnostic(&file.name))?;
    for error in &calendar.errors {
        diagnostics.push(error.to_diagnostic(&file.name).into_warning());
    }
    if calendar.private_count > 0 {
        let events = format_count(calendar.private_count, "private event");
        diagnostics.push(Diagnostic::note(
            &file.name,
            format!("{events} left out, as not training"),
        ));
    }
    if calendar.plan.is_empty() && calendar.errors.is_empty() {
        diagnostics.push(file.build_warning(
            "the calendar has no event that takes place",
            "export the one with your plan",
        ));
    }
    Ok(calendar.plan)
}

pub fn parse_plan(bytes: &[u8], home_zone: Tz) -> Result<CalendarPlan, LineError> {
    let document = Document::parse(&read_content_lines(bytes))?;
    let calendar = Calendar::parse(&document, home_zone)?;
    let mut plan = FilePlan {
        occurrences: calendar.expansion.occurrences,
        series: calendar.expansion.series,
        skipped_count: calendar.errors.len(),
        ..FilePlan::default()
    };
    let mut private_count = 0;
    for group in &calendar.groups {
        // An edit to one occurrence need not repeat the CLASS of its series.
        let is_private_series = group.iter().any(|event| is_private(event.source));
        for event in group {
            let Some(entry) = read_entry(event) else {
                continue;
            };
            if is_private_series && !is_certainly_training(&entry) {
                private_count += 1;
                continue;
            }
            plan.entries.insert(event.source.line, entry);
        }
        plan.versions.extend(build_version(group));
    }
    infer_missing_sports(plan.entries.values_mut(), false);
    Ok(CalendarPlan {
        plan,
        errors: calendar.errors,
        private_count,
    })
}

/// Returns `None` if the event is cancelled.
fn read_entry(event: &Event) -> Option<Entry<'static>> {
    let text = EventText::from_component(event.source);
    if text.is_cancelled {
        return None;
    }
    let day_count = match event.schedule.length {
        Length::AllDay { days } => days,
        // A race that runs through the night is still one day's effort.
        timed => timed.to_nominal_delta().num_days(),
    };
    let workout_text = WorkoutText {
        title: text.title,
        description: &text.description,
        spans_several_days: day_count > 1,
        ..WorkoutText::default()
    };
    let mut entry = build_entry(workout_text, event.source.get_text("LOCATION"));
    if event
        .source
        .get_text("UID")
        .starts_with(UNPLANNED_UID_PREFIX)
    {
        entry.workout = ParsedWorkout::default();
    }
    Some(entry)
}

/// "Recovery group" and "Off - surgery" read as a workout and a rest day, yet may be private.
fn is_certainly_training(entry: &Entry) -> bool {
    let workout = entry.workout;
    match workout.kind {
        Kind::Race => true,
        Kind::Workout => {
            workout.sport.is_some()
                || workout.distance.is_some()
                || workout.effort == Some(Effort::Hard)
        }
        Kind::Rest => {
            NormalizedName::new(&entry.summary).equals_any("rest off rest_day day_off")
                && entry.description.is_empty()
        }
        Kind::Note => false,
    }
}

fn build_version(group: &[Event]) -> Option<EventVersion> {
    let latest = group.iter().max_by_key(|&event| &event.revision)?;
    let exported_at = group
        .iter()
        .map(|event| event.source.get_text("DTSTAMP"))
        .max()?;
    Some(EventVersion {
        uid: latest.source.get_text("UID").to_owned(),
        revision: Revision {
            sequence: latest.revision.sequence,
            last_modified: group
                .iter()
                .map(|event| &event.revision.last_modified)
                .max()?
                .clone(),
        },
        exported_at: exported_at.to_owned(),
        start: group.iter().map(|event| event.start.date()).min()?,
        entry_keys: group.iter().map(|event| event.source.line).collect(),
    })
}
