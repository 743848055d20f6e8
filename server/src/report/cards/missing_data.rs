//! Says which inputs would add to the report.

use maud::{Markup, html};

use crate::report::components::{render_card, render_prose};

pub struct Inputs {
    pub has_plan: bool,
    pub has_log: bool,
    pub has_race: bool,
}

pub fn render_missing_data(inputs: Inputs) -> Option<Markup> {
    let mut items = Vec::new();
    if !inputs.has_plan {
        items.push((
            "Planned workouts",
            "Save your training calendar or spreadsheet in `plan/`.",
        ));
    }
    if !inputs.has_log {
        items.push((
            "Training done, fitness and best efforts",
            "Put an export from Garmin, Strava or your watch in `activities/`.",
        ));
    }
    if !inputs.has_race {
        items.push((
            "A sheet for your next race",
            "List it in `races/`, and name it in `goals` under `[athlete]` in `dropbag.toml`.",
        ));
    }
    if items.is_empty() {
        return None;
    }
    let body = html! { ul.rows { @for (name, advice) in items { li { b { (name) } small { (render_prose(advice)) } } } } };
    let subtitle =
        render_prose("Add any of these to your seed directory, and run `dropbag build` again.");
    Some(render_card(
        "missing-data",
        "Add to this page",
        subtitle,
        body,
    ))
}
