//! Finds the plan among a file's worksheets.

use std::collections::HashMap;

use dropbag_pack::profile::Profile;
use dropbag_values::ParseError;
use dropbag_values::sport::Sport;
use dropbag_values::text::{quote_text, suggest_name};
use itertools::Itertools;

use super::audit::audit_plan;
use super::continuations::append_continuation;
use super::precedence::{Candidate, claim_days, is_log, sort_by_precedence};
use super::reader::{ItemList, Reader};
use super::rows::NO_HEADER_PROBLEM;
use super::settings::PlanSettings;
use super::worksheet::{assign_dates, read_worksheet};
use crate::diagnostic::Diagnostic;
use crate::plan::file_plan::{FileOccurrence, FilePlan};
use crate::plan::workout::infer_missing_sports;
use crate::seed::SeedFile;
use crate::sheet::{Grid, read_grids};

/// A worksheet that holds a plan, which may have no dates yet.
struct Table<'a> {
    /// `the sheet "Spring"`, or `this file`.
    subject: String,
    list: ItemList,
    reader: Reader<'a>,
}

/// A table that is not a plan gives a warning and not an error, even if it lacks only an anchor.
/// Earlier releases ignored every table in `plan/`, and their seeds must still build.
pub fn read_plan_file(
    file: &SeedFile,
    settings: &PlanSettings,
    profile: &Profile,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<FilePlan, Diagnostic> {
    let grids = read_grids(
        &file.name,
        &file.read_bytes().map_err(Diagnostic::into_warning)?,
    )
    .map_err(Diagnostic::into_warning)?;
    let file_settings = settings.get_file_settings(file);
    let to_diagnostic = |error| Diagnostic::from_parse_error(&file.name, error);
    let default_sport = file_settings
        .get_default("sport")
        .as_deref()
        .map(Sport::parse)
        .transpose();
    let template = Reader {
        file_name: &file.name,
        settings: &file_settings,
        anchor: settings
            .find_anchor(&file_settings)
            .map_err(to_diagnostic)?,
        units: profile.units,
        home_zone: profile.zone,
        default_sport: default_sport.map_err(to_diagnostic)?,
        mentions_running: false,
        legend: HashMap::new(),
        explanations: Vec::new(),
        warnings: Vec::new(),
        skipped_count: 0,
    };
    read_worksheets(grids, &template, diagnostics)
}

/// Worksheets are joined unless their days overlap, as those of alternative plans do.
pub(super) fn read_worksheets(
    mut grids: Vec<Grid>,
    template: &Reader,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<FilePlan, Diagnostic> {
    let file_name = template.file_name;
    if let Some(name) = template.settings.get_default("sheet") {
        select_worksheet(&mut grids, &name)
            .map_err(|error| Diagnostic::from_parse_error(file_name, error))?;
    }
    let mut candidates = Vec::new();
    let mut unused = Vec::new();
    for Table {
        subject,
        list,
        mut reader,
    } in read_tables(grids, template, &mut unused)
    {
        match assign_dates(list, &mut reader) {
            Ok(worksheet) => candidates.push(Candidate {
                subject,
                worksheet,
                reader,
            }),
            Err(error) => unused.push(build_unused_warning(file_name, &subject, error)),
        }
    }
    if candidates.is_empty() {
        let last_warning = unused.pop();
        diagnostics.append(&mut unused);
        return Err(last_warning.unwrap_or(Diagnostic::warning(
            file_name,
            "this file is empty",
            "save the plan again",
        )));
    }

    sort_by_precedence(&mut candidates);
    if !is_log(&candidates[0]) {
        for log in candidates.extract_if(.., |candidate| is_log(candidate)) {
            let problem = format!(
                "{} is not used: its name says that it is a log",
                log.subject
            );
            unused.push(Diagnostic::note(file_name, problem));
        }
    }
    let has_own_dates = candidates[0].worksheet.has_own_dates;
    let is_about_running = candidates[0].reader.mentions_running;
    let mut plan = FilePlan::default();
    let mut used_ranges = Vec::new();
    for candidate in candidates {
        match claim_days(&candidate, has_own_dates, &mut used_ranges) {
            Ok(()) => add_worksheet(&mut plan, candidate, diagnostics),
            Err(error) => unused.push(build_unused_warning(file_name, &candidate.subject, error)),
        }
    }
    infer_missing_sports(plan.entries.values_mut(), is_about_running);
    diagnostics.extend(audit_plan(&plan, template));
    // Beside a plan, a worksheet of paces or notes is expected.
    for warning in unused {
        if warning.problem.ends_with(NO_HEADER_PROBLEM) {
            diagnostics.push(Diagnostic::note(file_name, warning.problem));
        } else {
            diagnostics.push(warning);
        }
    }
    Ok(plan)
}

/// A worksheet that continues the one before it joins that table.
fn read_tables<'a>(
    grids: Vec<Grid>,
    template: &Reader<'a>,
    unused: &mut Vec<Diagnostic>,
) -> Vec<Table<'a>> {
    let mut tables: Vec<Table> = Vec::new();
    for grid in grids {
        let subject = match &grid.worksheet {
            Some(name) => format!("the sheet {}", quote_text(name)),
            None => "this file".to_owned(),
        };
        let mut reader = template.clone();
        let mut list = match read_worksheet(grid, &mut reader) {
            Ok(list) => list,
            Err(error) => {
                unused.push(build_unused_warning(template.file_name, &subject, error));
                continue;
            }
        };
        if let Some(previous) = tables.last_mut()
            && append_continuation(&mut previous.list, &mut list)
        {
            previous
                .reader
                .explanations
                .push(format!("it continues in {subject}"));
            previous.reader.warnings.append(&mut reader.warnings);
            previous.reader.skipped_count += reader.skipped_count;
            continue;
        }
        tables.push(Table {
            subject,
            list,
            reader,
        });
    }
    tables
}

fn select_worksheet(grids: &mut Vec<Grid>, name: &str) -> Result<(), ParseError> {
    let names = grids.iter().filter_map(|grid| grid.worksheet.as_deref());
    if !names.clone().contains(name) {
        let hint = suggest_name(name, names);
        return Err(ParseError::invalid_value(
            name,
            "a sheet of this file",
            hint,
        ));
    }
    grids.retain(|grid| grid.worksheet.as_deref() == Some(name));
    Ok(())
}

fn build_unused_warning(file_name: &str, subject: &str, error: ParseError) -> Diagnostic {
    let problem = format!("{subject} is not used: {}", error.problem);
    Diagnostic::warning(file_name, problem, error.hint)
}

fn add_worksheet(plan: &mut FilePlan, candidate: Candidate, diagnostics: &mut Vec<Diagnostic>) {
    let Candidate {
        subject,
        worksheet,
        mut reader,
    } = candidate;
    let explanation = reader.explanations.iter().unique().join("; ");
    diagnostics.push(Diagnostic::note(
        reader.file_name,
        format!("{subject} has {explanation}"),
    ));
    diagnostics.append(&mut reader.warnings);
    plan.skipped_count += reader.skipped_count;
    for (timing, entry) in worksheet.events {
        let entry_key = plan.entries.len();
        plan.entries.insert(entry_key, entry);
        plan.occurrences.push(FileOccurrence { timing, entry_key });
    }
}
