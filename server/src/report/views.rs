//! The tools whose calls have a view in the MCP App.

use maud::{Markup, html};

use super::cards::{load, race_sheet, volume, weeks};
use super::components::{render_card, render_notes, render_user_text};
use super::format::format_long_date;
use super::period::TrainingPeriod;
use crate::context::Context;
use crate::error::ToolError;
use crate::tool::{Arguments, deserialize_request};
use crate::tools::analysis::compare_plan_to_actual::compare_plan_to_actual;
use crate::tools::analysis::get_training_load::get_training_load;
use crate::tools::prep::race_prep::{PreparedRace, prepare_race};
use crate::tools::races::argument::MatchInfo;

/// Renders what a call asked about, given arguments that are coerced to its tool's parameters.
pub type View = fn(&Context, Arguments) -> Result<Markup, ToolError>;

/// Only reserved names can have a view: a seed's own tool may take any other.
pub fn find_view(tool_name: &str) -> Option<View> {
    match tool_name {
        "compare_plan_to_actual" => Some(render_comparison_view),
        "get_training_load" => Some(render_load_view),
        "race_prep" => Some(render_race_view),
        _ => None,
    }
}

fn render_comparison_view(context: &Context, arguments: Arguments) -> Result<Markup, ToolError> {
    let response = compare_plan_to_actual(context, deserialize_request(arguments)?)?;
    let period = TrainingPeriod::new(context, response.range)?;
    let notes = render_notes([
        response.outside_plan.as_deref(),
        response.attribution.as_deref(),
        response.skipped.as_deref(),
        response.sample,
    ]);
    Ok(html! {
        (weeks::render_period(context, &period, notes)?)
        @if period.range.day_count() > 7 { (volume::render_volume(context, period.range)?.unwrap_or_default()) }
    })
}

fn render_load_view(context: &Context, arguments: Arguments) -> Result<Markup, ToolError> {
    let response = get_training_load(context, deserialize_request(arguments)?)?;
    Ok(load::render_load(context, &response))
}

fn render_race_view(context: &Context, arguments: Arguments) -> Result<Markup, ToolError> {
    let PreparedRace { match_info, plan } =
        prepare_race(context, &deserialize_request(arguments)?)?;
    match plan {
        Some(plan) => {
            race_sheet::render_race_sheet(context, &plan, match_info.match_note.as_deref())
        }
        None => Ok(render_candidates(&match_info)),
    }
}

fn render_candidates(match_info: &MatchInfo) -> Markup {
    let body = html! {
        ul.rows {
            @for race in match_info.candidates.iter().flatten() {
                li {
                    b { (render_user_text(&race.name)) }
                    small {
                        (race.date.map(format_long_date).or(race.month.clone()).unwrap_or_default())
                        @if race.estimated.is_some() { " (estimated)" }
                    }
                }
            }
        }
    };
    render_card(
        "race",
        "Which race?",
        match_info.match_note.as_deref().unwrap_or_default(),
        body,
    )
}
