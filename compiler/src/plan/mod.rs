//! Compiles `plan/`: any number of calendars and spreadsheets into one plan.

mod file_plan;
pub mod ics;
mod merged_plan;
mod redaction;
pub(crate) mod spreadsheet;
mod stale_copies;
mod workout;

use dropbag_pack::contents::{DirectorySummary, SeedDirectory};
use dropbag_pack::races::Race;
use dropbag_values::text::format_count;

use self::merged_plan::{MergedPlan, Overlap};
use self::spreadsheet::PlanSettings;
use self::stale_copies::drop_stale_events;
use crate::build::Build;
use crate::diagnostic::Diagnostic;
use crate::seed::SeedFile;

/// Files with fewer workouts in common are not reported as versions of one plan.
const MIN_SHARED_WORKOUT_COUNT: usize = 3;

/// The manifest may anchor a plan with no dates to one of `races`.
pub fn compile(build: &mut Build, races: Vec<&Race>) {
    let settings = PlanSettings::read(build, races);
    let profile = build.profile.clone();
    let extensions = [ics::EXTENSIONS, spreadsheet::EXTENSIONS].concat();
    let mut files = build.read_directory(SeedDirectory::Plan, &extensions, |file, diagnostics| {
        if ics::EXTENSIONS.contains(&file.extension().as_str()) {
            return ics::read_plan_file(file, profile.zone, diagnostics);
        }
        spreadsheet::read_plan_file(file, &settings, &profile, diagnostics)
    });
    if files.is_empty() {
        return;
    }
    build.diagnostics.extend(drop_stale_events(&mut files));

    let mut plan = MergedPlan::new(profile.zone);
    let mut skipped_count = 0;
    for (file, file_plan) in &files {
        let overlap = plan.add_file(file_plan);
        build.diagnostics.extend(report_disagreement(file, overlap));
        skipped_count += file_plan.skipped_count;
    }
    let outline = plan.compute_outline();
    build.add_summary(DirectorySummary {
        skipped: skipped_count,
        first_day: outline.map(|outline| outline.first_day),
        last_day: outline.and_then(|outline| outline.last_day),
        ..DirectorySummary::new(SeedDirectory::Plan, plan.format_summary())
    });
    plan.write(outline, &mut build.pack);
}

/// A file that mostly repeats another may be a version of it, or a club's calendar beside the
/// athlete's own. Only the athlete knows, so both are kept.
fn report_disagreement(file: &SeedFile, overlap: Overlap) -> Option<Diagnostic> {
    let is_mostly_shared =
        overlap.shared_count >= overlap.added_count.max(MIN_SHARED_WORKOUT_COUNT);
    if !is_mostly_shared || overlap.added_count == 0 {
        return None;
    }
    let shared = format_count(overlap.shared_count, "workout");
    let problem = format!(
        "this file repeats {shared} of another file, and adds {} more",
        overlap.added_count
    );
    Some(file.build_warning(
        problem,
        "if they are versions of one plan, remove the older file",
    ))
}
