//! The upcoming races.

use dropbag_pack::races::RaceDay;
use dropbag_values::dates::format_day_offset;
use dropbag_values::text::{format_count, quote_text};
use maud::{Markup, html};

use crate::context::Context;
use crate::domain::races::edition::Edition;
use crate::domain::races::upcoming::UpcomingRaces;
use crate::report::components::{render_card, render_user_text};
use crate::report::format::{capitalize_word, format_long_date};

/// Returns `None` if the next race's sheet says all there is to say.
pub fn render_races(context: &Context, upcoming: &UpcomingRaces) -> Option<Markup> {
    if upcoming.races.len() <= 1 && upcoming.unresolved_goals.is_empty() {
        return None;
    }
    let body = html! {
        ol.rows {
            @for race in &upcoming.races {
                li {
                    (render_race_name(&race.edition))
                    small { (format_race_date(context, &race.edition)) }
                    small { (render_race_facts(context, &race.edition)) }
                }
            }
        }
        @for goal in &upcoming.unresolved_goals { p.notes { "The goal " (quote_text(goal)) " names no single race." } }
    };
    Some(render_card(
        "races",
        "Races ahead",
        format_count(upcoming.races.len(), "race"),
        body,
    ))
}

pub fn render_race_name(edition: &Edition) -> Markup {
    html! {
        b { (render_user_text(&edition.race.name)) }
        @if let Some(status) = edition.race.status { " " span.badge.missed { (capitalize_word(&status.to_string())) } }
    }
}

pub fn format_race_date(context: &Context, edition: &Edition) -> String {
    let (date, qualifier) = match edition.day {
        RaceDay::Exact(date) => (date, ""),
        RaceDay::Estimated(date) => (date, " (estimated)"),
        RaceDay::InMonth(month) => return month.start.format("%B %Y").to_string(),
        RaceDay::Unknown => return "Date unknown".to_owned(),
    };
    format!(
        "{}{qualifier}, {}",
        format_long_date(date),
        format_day_offset(date - context.today)
    )
}

/// "Run · half marathon · Madison, WI".
pub fn render_race_facts(context: &Context, edition: &Edition) -> Markup {
    let sport = edition.get_sport();
    html! {
        (capitalize_word(sport.into()))
        @if let Some(course) = &edition.course { " · " (course.format_description(sport, context.units)) }
        @if let Some(town) = &edition.race.town { " · " (render_user_text(town)) }
    }
}
