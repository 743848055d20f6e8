//! The paragraph on when the race is and how long it takes.

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate};
use dropbag_pack::races::{RaceDay, RaceStatus};
use dropbag_values::dates::{format_day_offset, get_weekday_name};
use dropbag_values::sport::Sport;
use dropbag_values::units::{Elapsed, Height};

use super::prose::{Paragraph, RoundedDuration, format_clock_time};
use crate::context::Context;
use crate::domain::athlete::cutoffs::{CutoffMargin, get_finish_limit, list_cutoff_margins};
use crate::domain::athlete::evidence::EvidenceSource;
use crate::domain::athlete::prediction::{Prediction, get_race_route};
use crate::domain::athlete::timeline::Leg;
use crate::domain::prep::fuel::{LONG_RACE_DURATION, MIN_FUELLED_DURATION, ULTRA_DURATION};
use crate::domain::prep::race_plan::{ClockTimes, RacePlan};
use crate::domain::races::edition::Edition;
use crate::tool::audience::Audience;
use crate::tools::athlete::basis::format_basis;
use crate::tools::athlete::messages::{
    SUPPLY_RESULT_HINT, explain_missing_prediction, format_course_note, format_pace,
};
use crate::tools::races::argument::format_status_note;

const NO_FINISH_TIME_ADVICE: &str = "There is no finish time. It needs the race's distance in races/, and a result of \
    yours in its sport, from your log or `[[athlete.results]]` in dropbag.toml.";

pub fn write_duration(context: &Context, plan: &RacePlan, audience: Audience) -> String {
    let edition = &plan.edition;
    let mut paragraph = Paragraph::default();
    if let Some(note) = format_status_note(&edition.race) {
        paragraph.push(note);
    }
    paragraph.push(describe_date(edition, context.today));
    let Some(effort) = &plan.effort else {
        paragraph.push(match audience {
            Audience::Assistant => explain_missing_prediction(get_race_route(edition)),
            Audience::Person => NO_FINISH_TIME_ADVICE.to_owned(),
        });
        return paragraph.into_text();
    };
    let prediction = &effort.prediction;
    paragraph.push(describe_time(context, prediction));
    if let legs @ [_, ..] = prediction.timeline.get_multisport_legs() {
        paragraph.push(describe_legs(legs));
    }
    if let Some(clock_times) = effort.clock_times {
        paragraph.push(describe_finish(clock_times));
    }
    let margins = list_cutoff_margins(prediction, get_finish_limit(edition));
    if let Some(tightest) = margins.into_iter().min_by(compare_relative_margins) {
        paragraph.push(describe_cutoff(tightest));
    }
    paragraph.push(get_pacing_advice(prediction));
    let basis = format_basis(context, &prediction.basis, prediction.get_route().sport);
    paragraph.push(format!("This is a fair-weather estimate from {basis}."));
    push_caveats(&mut paragraph, prediction, audience);
    if let Some(note) = format_course_note(context, edition) {
        paragraph.push(note);
    }
    paragraph.into_text()
}

fn describe_date(edition: &Edition, today: NaiveDate) -> String {
    let name = &edition.race.name;
    let date = match edition.day {
        RaceDay::Exact(date) | RaceDay::Estimated(date) => date,
        RaceDay::InMonth(month) => {
            return format!(
                "{name} falls in {}, on a day that is not known.",
                month.start.format("%B %Y")
            );
        }
        RaceDay::Unknown => return format!("{name} has no known date."),
    };
    let mut when = date.format("%A %-d %B %Y").to_string();
    if let Some(start) = edition.get_start() {
        when += &format!(" at {}", format_clock_time(start.fixed_offset()));
    }
    if matches!(
        edition.race.status,
        Some(RaceStatus::Cancelled | RaceStatus::Postponed)
    ) {
        return format!("It was listed for {when}.");
    }
    let offset = format_day_offset(date - today);
    if edition.day.is_estimated() {
        format!("{name} should be on {when}, {offset}; the date is estimated, so confirm it.")
    } else if date < today {
        format!("{name} was on {when}, {offset}; no later one is known.")
    } else {
        format!("{name} is on {when}, {offset}.")
    }
}

fn describe_time(context: &Context, prediction: &Prediction) -> String {
    let route = prediction.get_route();
    let opening = match prediction.basis.get_source() {
        EvidenceSource::TypicalField => "A typical finisher needs",
        _ => "Expect",
    };
    let mut sentence = format!("{opening} about {}", RoundedDuration(prediction.get_time()));
    if let Some(pace) = format_pace(context, route.sport, prediction.timeline.get_speed()) {
        sentence += &format!(" ({pace})");
    }
    sentence += &format!(" for the {}", context.format_quantity(route));
    if let Some(climb) = route.climb {
        sentence += &format!(" with {} of climb", context.format_quantity(Height(climb)));
    }
    let fastest = RoundedDuration(prediction.get_fastest());
    let slowest = RoundedDuration(prediction.get_slowest());
    format!("{sentence}, most likely {fastest} to {slowest}.")
}

fn describe_legs(legs: &[Leg]) -> String {
    let mut parts = Vec::new();
    let mut transition_time = Elapsed::default();
    for leg in legs {
        if leg.sport == Sport::Transition {
            transition_time += leg.duration;
        } else {
            parts.push(format!(
                "{} for the {}",
                RoundedDuration(leg.duration),
                leg.sport
            ));
        }
    }
    format!(
        "That is {} and {} in transition.",
        parts.join(", "),
        RoundedDuration(transition_time)
    )
}

fn describe_finish(times: ClockTimes) -> String {
    format!(
        "You would finish around {} ({} to {}).",
        format_finish(times, times.finish),
        format_finish(times, times.earliest_finish),
        format_finish(times, times.latest_finish)
    )
}

fn format_finish(times: ClockTimes, finish: DateTime<FixedOffset>) -> String {
    let finish = times.round_finish(finish);
    if finish.date_naive() == times.start.date_naive() {
        return format_clock_time(finish);
    }
    format!(
        "{} on {}",
        format_clock_time(finish),
        get_weekday_name(finish.weekday())
    )
}

fn compare_relative_margins(first: &CutoffMargin, second: &CutoffMargin) -> std::cmp::Ordering {
    (first.margin / first.cutoff.limit).total_cmp(&(second.margin / second.cutoff.limit))
}

fn describe_cutoff(
    CutoffMargin {
        cutoff,
        margin,
        margin_at_slowest,
    }: CutoffMargin,
) -> String {
    let qualifier = if cutoff.is_assumed { "usual " } else { "" };
    let position = match cutoff.leg {
        Some(sport) => format!("after the {sport}"),
        None => "at the finish".to_owned(),
    };
    let cutoff = format!(
        "{qualifier}cut-off of {} {position}",
        RoundedDuration(cutoff.limit)
    );
    let amount = RoundedDuration(margin);
    if margin.seconds() < 0.0 {
        format!("That misses the {cutoff} by {amount}.")
    } else if margin_at_slowest.seconds() < 0.0 {
        format!("That leaves {amount} in hand on the {cutoff}, and a slow day would miss it.")
    } else {
        format!("That leaves {amount} in hand on the {cutoff}.")
    }
}

fn get_pacing_advice(prediction: &Prediction) -> &'static str {
    let time = prediction.get_time();
    match prediction.get_route().sport {
        Sport::Swim => {
            "Get used to the water first, start easily at the edge of the pack, and sight often."
        }
        Sport::Triathlon => "Swim calmly, and ride easily enough to run well.",
        Sport::Ride if time >= LONG_RACE_DURATION => {
            "Ride the early climbs at talking pace, and let faster groups go."
        }
        Sport::Run if time >= ULTRA_DURATION => {
            "Start slower than feels right, and walk the climbs from the first."
        }
        _ if time < MIN_FUELLED_DURATION => "Warm up well, and do not sprint the start.",
        _ => "Start no faster than your average, and press on late if you can.",
    }
}

fn push_caveats(paragraph: &mut Paragraph, prediction: &Prediction, audience: Audience) {
    let route = prediction.get_route();
    let source = prediction.basis.get_source();
    if route.climb.is_none() && (route.is_off_road || route.sport == Sport::Ride) {
        paragraph.push(
            "The climb is not known; if the course is hilly, plan for the slow end or beyond.",
        );
    }
    if route.sport == Sport::Ride && source == EvidenceSource::Training {
        paragraph.push("Add the time that you mean to spend at stops.");
    }
    if source == EvidenceSource::TypicalField {
        let hint = match audience {
            Audience::Assistant => SUPPLY_RESULT_HINT,
            Audience::Person => {
                "add a recent race to your log, or to `[[athlete.results]]` in dropbag.toml"
            }
        };
        paragraph.push(format!("For your own time, {hint}."));
    }
}
