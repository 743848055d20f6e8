//! Decides which of the worksheets that hold a plan are used.

use super::reader::Reader;
use super::worksheet::Worksheet;
use dropbag_values::ParseError;
use dropbag_values::dates::DateRange;
use dropbag_values::sport::NormalizedName;
use itertools::Itertools;

/// A worksheet with this many times fewer workouts than another is a summary or a list of races.
const MINOR_SHEET_RATIO: usize = 4;

/// A worksheet that holds a plan, with its dates.
pub struct Candidate<'a> {
    pub subject: String,
    pub worksheet: Worksheet,
    pub reader: Reader<'a>,
}

/// Worksheets with their own dates come first, then the larger ones. Others keep their order.
pub fn sort_by_precedence(candidates: &mut [Candidate]) {
    let count_workouts = |candidate: &Candidate| {
        let events = candidate.worksheet.events.iter();
        events
            .filter(|(_, entry)| entry.workout.kind.is_training())
            .count()
    };
    let max_count = candidates.iter().map(count_workouts).max().unwrap_or(0);
    candidates.sort_by_cached_key(|candidate| {
        let worksheet = &candidate.worksheet;
        let is_minor = count_workouts(candidate) * MINOR_SHEET_RATIO < max_count;
        // One undated week is a template.
        let is_template = !worksheet.has_own_dates && get_date_range(worksheet).day_count() <= 7;
        (
            is_template,
            is_minor,
            is_log(candidate),
            !worksheet.has_own_dates,
        )
    });
}

/// Returns true for a worksheet whose name says that it holds what was done.
pub fn is_log(candidate: &Candidate) -> bool {
    let name = NormalizedName::new(&candidate.subject);
    name.contains_phrase(
        "log logs logbook tracker actual actuals history archive results diary journal",
    ) && !name.contains_phrase("plan schedule")
}

fn get_date_range(worksheet: &Worksheet) -> DateRange {
    let events = worksheet.events.iter();
    let days = events.map(|(timing, _)| timing.first_day.to_date());
    let (start, end) = days.minmax().into_option().unwrap_or_default();
    DateRange { start, end }
}

pub fn claim_days(
    candidate: &Candidate,
    has_dated_plan: bool,
    used_ranges: &mut Vec<DateRange>,
) -> Result<(), ParseError> {
    let Candidate {
        worksheet, reader, ..
    } = candidate;
    let setting = reader.format_default_key("sheet = \"its name\"");
    let hint = format!("hide it, or to read only one sheet, set {setting}");
    if has_dated_plan && !worksheet.has_own_dates {
        let problem = "it has no dates, and another sheet has";
        return Err(ParseError::new(problem, hint));
    }
    let range = get_date_range(worksheet);
    if used_ranges.iter().any(|used| used.overlaps(range)) {
        return Err(ParseError::new("another sheet covers the same days", hint));
    }
    used_ranges.push(range);
    Ok(())
}
