//! The race sheet: time, splits, conditions and fuel, on one printed page.

use dropbag_values::units::Quantity;
use maud::{Markup, html};

use super::conditions::render_conditions;
use super::course::render_course;
use super::races::{format_race_date, render_race_facts, render_race_name};
use crate::context::Context;
use crate::domain::athlete::timeline::Leg;
use crate::domain::prep::fuel::FuelPlan;
use crate::domain::prep::race_plan::{PlannedEffort, RacePlan};
use crate::error::ToolError;
use crate::report::components::{
    render_card, render_figure, render_notes, render_prose, render_table,
};
use crate::report::measure::format_sport;
use crate::tool::audience::Audience;
use crate::tools::athlete::messages::format_pace;
use crate::tools::prep::paragraphs::prose::RoundedDuration;
use crate::tools::prep::race_prep::RaceBriefing;

/// `match_note` says how the race was chosen, if that is not obvious.
pub fn render_race_sheet(
    context: &Context,
    plan: &RacePlan,
    match_note: Option<&str>,
) -> Result<Markup, ToolError> {
    let briefing = RaceBriefing::new(context, plan, Audience::Person)?;
    let (time, course, fuel) = match &plan.effort {
        Some(effort) => (
            render_time(context, effort),
            render_course(context, &plan.edition, &effort.prediction.timeline),
            render_fuel(context, &effort.fuel),
        ),
        None => Default::default(),
    };
    let source = briefing
        .source_url
        .as_ref()
        .map(|url| format!("Source: {url}"));
    let body = html! {
        // The style sheet hides the other cards in print while this is checked.
        label.print-option { input #print-sheet-only type="checkbox"; " Print only this sheet" }
        (render_part("Time", time, &briefing.duration))
        (course)
        (render_part("Conditions", render_conditions(context, &plan.conditions), &briefing.conditions))
        (render_part("Fuel", fuel, &briefing.fueling))
        (render_notes([match_note, briefing.sample, briefing.skipped.as_deref(), source.as_deref()]))
    };
    let subtitle = html! { (format_race_date(context, &plan.edition)) " · " (render_race_facts(context, &plan.edition)) };
    Ok(render_card(
        "race",
        render_race_name(&plan.edition),
        subtitle,
        body,
    ))
}

fn render_part(title: &str, figures: Markup, paragraph: &str) -> Markup {
    html! { div.part { h3 { (title) } div { (figures) } p.advice { (render_prose(paragraph)) } } }
}

fn render_time(context: &Context, effort: &PlannedEffort) -> Markup {
    let prediction = &effort.prediction;
    let pace = format_pace(
        context,
        prediction.get_route().sport,
        prediction.timeline.get_speed(),
    );
    let range = format!(
        "{} to {}",
        RoundedDuration(prediction.get_fastest()),
        RoundedDuration(prediction.get_slowest())
    );
    html! {
        dl.figures {
            (render_figure("Estimate", RoundedDuration(prediction.get_time()), pace.unwrap_or_default()))
            @if let Some(clock_times) = effort.clock_times {
                @let finish = clock_times.round_finish(clock_times.finish);
                (render_figure("Start", clock_times.start.format("%H:%M"), "local time"))
                (render_figure("Finish", finish.format("%H:%M"), finish.format("on %A").to_string()))
            }
        }
        dl.figures.minor { (render_figure("Likely range, in fair weather", range, "")) }
        (render_legs(context, prediction.timeline.get_multisport_legs()))
    }
}

fn render_legs(context: &Context, legs: &[Leg]) -> Markup {
    if legs.is_empty() {
        return Markup::default();
    }
    let rows = html! {
        @for leg in legs {
            tr {
                th scope="row" {
                    (format_sport(Some(leg.sport)))
                    @if let Some(distance) = context.format_optional(leg.distance) { " " span.muted { (distance) } }
                }
                td { (format_pace(context, leg.sport, leg.get_speed()).unwrap_or_default()) }
                td { (RoundedDuration(leg.duration)) }
                td { (RoundedDuration(leg.get_end())) }
            }
        }
    };
    render_table(&["Leg", "Pace", "Time", "Elapsed"], rows)
}

fn render_fuel(context: &Context, fuel: &FuelPlan) -> Markup {
    if fuel.legs.is_empty() {
        return Markup::default();
    }
    let rows = html! {
        @for leg_fuel in &fuel.legs {
            tr {
                th scope="row" { (format_sport(Some(leg_fuel.leg.sport))) ", each hour" }
                td { (format_intake(context, leg_fuel.carbohydrate_rate)) }
                td { (context.format_quantity(leg_fuel.fluid_rate)) }
            }
        }
        tr {
            th scope="row" { "In all" }
            td { (format_intake(context, fuel.get_total_carbohydrate())) }
            td { (format_intake(context, fuel.get_total_fluid())) }
        }
    };
    render_table(&["When", "Carbs", "Fluid"], rows)
}

fn format_intake(context: &Context, amount: Option<impl Quantity>) -> String {
    match context.format_optional(amount) {
        Some(amount) => amount.to_string(),
        None => "none needed".to_owned(),
    }
}
