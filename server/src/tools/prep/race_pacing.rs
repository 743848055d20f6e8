//! `race_pacing`.

use dropbag_pack::activities::ElevationProfile;
use dropbag_pack::athlete::{Finish, Route};
use dropbag_values::sport::Sport;
use dropbag_values::units::{Elapsed, Formatted, Height};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::paragraphs::conditions::{describe_weather, push_heat_advice};
use super::paragraphs::fueling::write_fueling;
use super::paragraphs::prose::RoundedDuration;
use super::splits::{
    FuelStopResponse, SplitResponse, choose_split_length, list_fuel_stops, list_splits,
};
use crate::context::Context;
use crate::domain::athlete::prediction::{Prediction, get_race_route, predict_finish};
use crate::domain::athlete::timeline::Timeline;
use crate::domain::prep::exposure::{Exposure, find_heat_exposure, list_exposures};
use crate::domain::prep::fuel::{FUEL_STOP_INTERVAL, plan_fuel};
use crate::domain::prep::pacing::{PacingCurve, has_grade_model};
use crate::domain::races::edition::Edition;
use crate::domain::weather::conditions::{Conditions, TimeWindow, find_conditions};
use crate::error::ToolError;
use crate::tools::athlete::arguments::{
    RecentResultArguments, Target, TargetArguments, load_history,
};
use crate::tools::athlete::basis::{format_basis, uses_sample_data};
use crate::tools::athlete::messages::{
    UNKNOWN_RACE_NOTE, explain_missing_prediction, format_course_note, format_pace,
};
use crate::tools::races::argument::MatchInfo;
use crate::tools::races::summary::RaceSummary;
use crate::tools::weather::supplied_arguments::SuppliedWeatherArguments;

const MAX_FUEL_STOPS: usize = 16;

#[derive(Deserialize, JsonSchema)]
pub struct RacePacingRequest {
    #[serde(flatten)]
    target: TargetArguments,
    /// h:mm:ss; default: the prediction
    goal_time: Option<String>,
    /// "5 km"; default 1 km or 1 mi
    split_length: Option<String>,
    #[serde(flatten)]
    recent_result: RecentResultArguments,
    #[serde(flatten)]
    weather: SuppliedWeatherArguments,
}

#[skip_serializing_none]
#[derive(Default, Serialize, JsonSchema)]
pub struct RacePacingResponse {
    #[serde(flatten)]
    match_info: Option<MatchInfo>,
    race: Option<RaceSummary>,
    note: Option<String>,
    #[serde(flatten)]
    pacing: Option<PacingResponse>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct PacingResponse {
    course: Formatted<Route>,
    /// In fair weather, as the splits are.
    time: Formatted<Elapsed>,
    pace: Option<String>,
    /// The same effort on level ground.
    flat_pace: Option<String>,
    ascent: Option<Formatted<Height>>,
    basis: String,
    method: &'static str,
    conditions: Option<String>,
    /// To add to the time.
    heat_adds_up_to: Option<Formatted<Elapsed>>,
    splits: Vec<SplitResponse>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    fuel_stops: Vec<FuelStopResponse>,
    fueling: String,
    sample: Option<&'static str>,
}

pub fn race_pacing(
    context: &Context,
    request: RacePacingRequest,
) -> Result<RacePacingResponse, ToolError> {
    let mut response = RacePacingResponse::default();
    match request.target.resolve_target(context)? {
        Target::Unresolved(info) => {
            response.match_info = Some(info);
            response.note = Some(UNKNOWN_RACE_NOTE.to_owned());
        }
        Target::Distance(route) => {
            response.pacing = Some(plan_pacing(context, &request, route, None)?)
        }
        Target::Race { edition, info } => {
            let Some(route) = get_race_route(&edition).filter(|route| route.is_plausible()) else {
                return Err(ToolError::new(explain_missing_prediction(None)));
            };
            response.pacing = Some(plan_pacing(context, &request, route, Some(&edition))?);
            response.match_info = Some(info);
            response.race = Some(RaceSummary::new(context, &edition.race, edition.day));
            response.note = format_course_note(context, &edition);
        }
    }
    Ok(response)
}

fn plan_pacing(
    context: &Context,
    request: &RacePacingRequest,
    route: Route,
    edition: Option<&Edition>,
) -> Result<PacingResponse, ToolError> {
    let history = load_history(
        context,
        request
            .recent_result
            .parse_result_for(context, Some(route))?,
    )?;
    let prediction = predict_finish(&history, route);
    let timeline = choose_timeline(route, prediction.as_ref(), request.goal_time.as_deref())?;
    let conditions = find_pacing_conditions(context, request, edition, timeline.get_duration())?;
    let exposures = list_exposures(&timeline, conditions.get_summary());
    let heat_exposure = find_heat_exposure(&exposures);

    let profile = edition
        .and_then(get_profile)
        .filter(|_| has_grade_model(route.sport));
    let curve = PacingCurve::new(
        route.sport,
        route.distance,
        timeline.get_duration(),
        profile,
    );
    let split_length = choose_split_length(context, route, request.split_length.as_deref())?;

    let fuel = plan_fuel(&timeline, &exposures, history.body_weight);
    let mut fuel_stops = list_fuel_stops(context, &timeline, &curve, &fuel);
    let mut fueling = write_fueling(context, &timeline, &fuel);
    if fuel_stops.len() > MAX_FUEL_STOPS {
        fuel_stops.truncate(MAX_FUEL_STOPS);
        fueling += &format!(
            " After the last listed stop, keep eating every {}.",
            RoundedDuration(FUEL_STOP_INTERVAL)
        );
    }

    let is_sample = prediction
        .as_ref()
        .is_some_and(|prediction| uses_sample_data(context, &prediction.basis));
    Ok(PacingResponse {
        course: context.format_quantity(route),
        time: context.format_quantity(timeline.get_duration()),
        pace: format_pace(context, route.sport, timeline.get_speed()),
        flat_pace: format_pace(context, route.sport, curve.get_flat_speed()),
        ascent: context.format_optional(curve.get_ascent().map(Height)),
        basis: describe_basis(context, prediction.as_ref(), request.goal_time.is_some()),
        method: get_method(route.sport, profile.is_some()),
        conditions: describe_conditions(context, &conditions, route.sport, &exposures),
        heat_adds_up_to: context
            .format_optional(heat_exposure.and_then(Exposure::get_max_heat_delay)),
        splits: list_splits(context, &timeline, &curve, split_length, heat_exposure),
        fuel_stops,
        fueling,
        sample: if is_sample {
            context.get_sample_note()
        } else {
            None
        },
    })
}

fn choose_timeline(
    route: Route,
    prediction: Option<&Prediction>,
    goal_time: Option<&str>,
) -> Result<Timeline, ToolError> {
    let goal = match goal_time {
        Some(text) => Some(Finish::parse(route, text)?.time),
        None => None,
    };
    match (prediction, goal) {
        (Some(prediction), Some(goal)) => Ok(prediction.timeline.scale_to(goal)),
        (Some(prediction), None) => Ok(prediction.timeline.clone()),
        (None, Some(goal)) => Ok(Timeline::from_single_leg(route, goal)),
        (None, None) => Err(ToolError::new(format!(
            "Give goal_time. {}",
            explain_missing_prediction(Some(route))
        ))),
    }
}

fn find_pacing_conditions(
    context: &Context,
    request: &RacePacingRequest,
    edition: Option<&Edition>,
    duration: Elapsed,
) -> Result<Conditions, ToolError> {
    let (site, window) = match edition {
        Some(edition) => (
            edition.race.get_site(),
            TimeWindow::from_race(edition, duration),
        ),
        None => (None, TimeWindow::Unknown),
    };
    let supplied = request.weather.parse_weather(context)?;
    Ok(find_conditions(
        context.store.open_weather()?,
        site,
        window,
        supplied,
        context.now,
    )?)
}

pub fn get_profile(edition: &Edition) -> Option<&ElevationProfile> {
    let profile = edition.course.as_ref()?.profile.as_ref()?;
    profile.has_altitude().then_some(profile)
}

fn describe_basis(context: &Context, prediction: Option<&Prediction>, has_goal: bool) -> String {
    let Some(prediction) = prediction else {
        return "The goal time given.".to_owned();
    };
    let basis = format_basis(context, &prediction.basis, prediction.get_route().sport);
    if !has_goal {
        return format!("The time is predicted from {basis}. Give goal_time for another.");
    }
    if prediction.basis.evidence.is_empty() {
        return "The goal time given.".to_owned();
    }
    format!(
        "The goal time given. The prediction is {} ({} to {}), from {basis}.",
        prediction.get_time(),
        prediction.get_fastest(),
        prediction.get_slowest()
    )
}

fn get_method(sport: Sport, has_profile: bool) -> &'static str {
    match sport {
        Sport::Triathlon => "The time is shared among the legs as in predict_race.",
        Sport::Ride if has_profile => {
            "Even power over the course's hills, for 80 kg of rider and bike in still air. Wind and drafting are not modelled."
        }
        _ if has_profile => {
            "Even effort over the course's hills, by Strava's grade curve. Late fading is not modelled, and on roads \
             it matters more than hills."
        }
        _ if has_grade_model(sport) => "Even splits, as the course's hills are not known.",
        _ => "Even splits.",
    }
}

/// Returns `None` if the weather during the race is unknown.
fn describe_conditions(
    context: &Context,
    conditions: &Conditions,
    sport: Sport,
    exposures: &[Exposure],
) -> Option<String> {
    let summary = conditions.get_summary()?;
    let mut paragraph = describe_weather(context, conditions);
    if sport != Sport::Swim {
        push_heat_advice(&mut paragraph, sport, summary, exposures);
    }
    Some(paragraph.into_text())
}
