//! Says which days the plan knows nothing about.

use dropbag_pack::plan::Outline;
use dropbag_values::dates::DateRange;

/// Returns `None` if the plan covers all of `days`.
pub fn format_outside_plan_note(outline: Option<Outline>, days: DateRange) -> Option<String> {
    let Some(outline) = outline else {
        return Some("The plan has no events, so no day is a planned rest.".to_owned());
    };
    let mut bounds = Vec::new();
    if days.start < outline.first_day {
        bounds.push(format!("starts on {}", outline.first_day));
    }
    if let Some(last_day) = outline.last_day
        && last_day < days.end
    {
        bounds.push(format!("ends on {last_day}"));
    }
    if bounds.is_empty() {
        return None;
    }
    Some(format!(
        "The plan {}. Days outside it are not rest days: nothing is known of them.",
        bounds.join(" and ")
    ))
}
