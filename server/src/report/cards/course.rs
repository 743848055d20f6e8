//! A race's splits, and its elevation profile if it has a course file.

use dropbag_pack::activities::ElevationProfile;
use dropbag_values::sport::Sport;
use dropbag_values::units::{Dimension, Distance, Height, Units};
use maud::{Markup, html};

use crate::context::Context;
use crate::domain::athlete::timeline::Timeline;
use crate::domain::prep::pacing::{PacingCurve, Split, has_grade_model};
use crate::domain::races::edition::Edition;
use crate::report::chart::{Label, Plot, Point};
use crate::report::components::render_table;
use crate::report::format::format_stopwatch;
use crate::tools::athlete::messages::format_pace;
use crate::tools::prep::race_pacing::get_profile;

/// As many as fit on the printed sheet.
const MAX_SPLIT_COUNT: f64 = 11.0;
/// In kilometres or miles.
const SPLIT_LENGTHS: [f64; 7] = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0];
const PROFILE_POINT_COUNT: u32 = 120;
const MAX_DISTANCE_LABELS: usize = 4;

/// Renders nothing for a triathlon, whose legs are its splits, or for a swim.
pub fn render_course(context: &Context, edition: &Edition, timeline: &Timeline) -> Markup {
    let route = timeline.route;
    let road_unit = Distance::get_road_unit(context.units);
    let mut split_lengths = SPLIT_LENGTHS.into_iter().map(|length| road_unit * length);
    let Some(split_length) =
        split_lengths.find(|&length| route.distance / length <= MAX_SPLIT_COUNT)
    else {
        return Markup::default();
    };
    if !timeline.get_multisport_legs().is_empty()
        || route.sport == Sport::Swim
        || route.distance <= split_length
    {
        return Markup::default();
    }
    let profile = get_profile(edition);
    let paced_profile = profile.filter(|_| has_grade_model(route.sport));
    let splits = PacingCurve::new(
        route.sport,
        route.distance,
        timeline.get_duration(),
        paced_profile,
    )
    .list_splits(split_length);
    html! {
        div.part {
            h3 { "Splits" }
            div { (render_splits(context, route.sport, &splits)) }
            div {
                @if let Some(profile) = profile { (render_profile(context, profile, &splits)) }
                p.advice {
                    @if paced_profile.is_some() {
                        "These splits keep your effort even: slower up the hills, and faster down."
                    } @else {
                        "These splits keep your pace even, and take no account of hills."
                    }
                }
            }
        }
    }
}

fn render_splits(context: &Context, sport: Sport, splits: &[Split]) -> Markup {
    let mut headings = vec!["To", "Pace", "Elapsed"];
    if splits.iter().any(|split| split.ascent.is_some()) {
        headings.push("Up, down");
    }
    let rows = html! {
        @for split in splits {
            tr {
                th scope="row" { (context.format_quantity(split.end)) }
                td { (format_pace(context, sport, split.speed).unwrap_or_default()) }
                td { (format_stopwatch(split.elapsed)) }
                @if let (Some(ascent), Some(descent)) = (split.ascent, split.descent) {
                    td { (context.format_quantity(Height(ascent))) ", " (context.format_quantity(Height(descent))) }
                }
            }
        }
    };
    render_table(&headings, rows)
}

/// The x axis is the fraction of the course, since a course file never measures exactly the race's distance.
fn render_profile(context: &Context, profile: &ElevationProfile, splits: &[Split]) -> Markup {
    let (height_unit, unit_name) = match context.profile.get_units(Dimension::Elevation) {
        Units::Metric => (Distance::from_metres(1.0), "m"),
        Units::Imperial => (Distance::from_feet(1.0), "ft"),
    };
    let mut points = Vec::new();
    for index in 0..=PROFILE_POINT_COUNT {
        let x = f64::from(index) / f64::from(PROFILE_POINT_COUNT);
        if let Some(altitude) = profile.get_altitude(profile.get_distance() * x) {
            points.push(Point {
                x,
                y: altitude / height_unit,
            });
        }
    }
    let mut labels = Vec::new();
    if let [full_splits @ .., last] = splits {
        let step = splits.len().div_ceil(MAX_DISTANCE_LABELS);
        for split in full_splits.iter().skip(step - 1).step_by(step) {
            labels.push(Label {
                position: split.end / last.end,
                text: context.format_quantity(split.end).to_string(),
            });
        }
    }
    let plot = Plot::new(0.0..1.0, labels).with_y_axis(points.iter().map(|point| point.y), 3);
    let ascent = context.format_quantity(Height(
        profile.get_ascent(Distance::default(), profile.get_distance()),
    ));
    let marks =
        html! { (plot.render_area("area recorded", &points)) (plot.render_line("trend", &points)) };
    html! {
        figure {
            figcaption { b { "Course" } " altitude in " (unit_name) "; " (ascent) " of climbing" }
            (plot.render_chart("low", "The course’s elevation profile", marks))
        }
    }
}
