//! `race_prep`, as a tool and as a prompt.

use chrono::{DateTime, FixedOffset, NaiveDate};
use dropbag_pack::PackError;
use dropbag_pack::contents::SeedDirectory;
use dropbag_pack::races::RaceStatus;
use dropbag_values::units::{Elapsed, Formatted};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::paragraphs::conditions::write_conditions;
use super::paragraphs::duration::write_duration;
use super::paragraphs::fueling::{write_fueling, write_general_fueling};
use crate::context::Context;
use crate::domain::athlete::prediction::get_race_route;
use crate::domain::prep::exposure::{Exposure, find_heat_exposure};
use crate::domain::prep::intake::{Carbohydrate, Fluid};
use crate::domain::prep::race_plan::{PlannedEffort, RacePlan, plan_race};
use crate::domain::races::edition::Edition;
use crate::error::ToolError;
use crate::tool::audience::Audience;
use crate::tools::athlete::arguments::{RecentResultArguments, load_history, select_distance};
use crate::tools::athlete::basis::uses_sample_data;
use crate::tools::races::argument::{MatchInfo, resolve_race_argument};
use crate::tools::weather::supplied_arguments::SuppliedWeatherArguments;

#[derive(Default, Deserialize, JsonSchema)]
pub struct RacePrepRequest {
    /// Name as typed, id, or "my next race"
    race: String,
    /// If it has several, or none
    distance: Option<String>,
    #[serde(flatten)]
    recent_result: RecentResultArguments,
    #[serde(flatten)]
    weather: SuppliedWeatherArguments,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct RacePrepResponse {
    #[serde(flatten)]
    match_info: MatchInfo,
    #[serde(flatten)]
    briefing: Option<RaceBriefing>,
}

/// A [`RacePlan`] in words, with its main figures.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct RaceBriefing {
    pub race: String,
    status: Option<RaceStatus>,
    pub duration: String,
    pub conditions: String,
    pub fueling: String,
    figures: Option<RaceFigures>,
    pub source_url: Option<String>,
    pub sample: Option<&'static str>,
    pub skipped: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct RaceFigures {
    date: Option<NaiveDate>,
    /// The date comes from a yearly rule.
    estimated: Option<bool>,
    start: Option<DateTime<FixedOffset>>,
    finish: Option<DateTime<FixedOffset>>,
    time: Formatted<Elapsed>,
    fastest: Formatted<Elapsed>,
    slowest: Formatted<Elapsed>,
    /// To add to the time.
    heat_adds_up_to: Option<Formatted<Elapsed>>,
    carbohydrate: Option<Formatted<Carbohydrate>>,
    fluid: Option<Formatted<Fluid>>,
}

pub struct PreparedRace<'a> {
    pub match_info: MatchInfo,
    /// `None` unless the request matches exactly one race.
    pub plan: Option<RacePlan<'a>>,
}

pub fn race_prep(
    context: &Context,
    request: RacePrepRequest,
) -> Result<RacePrepResponse, ToolError> {
    let PreparedRace { match_info, plan } = prepare_race(context, &request)?;
    let briefing = match plan {
        Some(plan) => Some(RaceBriefing::new(context, &plan, Audience::Assistant)?),
        None => None,
    };
    Ok(RacePrepResponse {
        match_info,
        briefing,
    })
}

pub fn prepare_race<'a>(
    context: &Context<'a>,
    request: &RacePrepRequest,
) -> Result<PreparedRace<'a>, ToolError> {
    let race_match = resolve_race_argument(context, &request.race)?;
    let plan = match race_match.edition {
        Some(edition) => Some(plan_edition(context, edition, request)?),
        None => None,
    };
    Ok(PreparedRace {
        match_info: race_match.info,
        plan,
    })
}

/// Applies every argument of `request` except `race`.
pub fn plan_edition<'a>(
    context: &Context<'a>,
    edition: Edition,
    request: &RacePrepRequest,
) -> Result<RacePlan<'a>, ToolError> {
    let edition = select_distance(context, edition, request.distance.as_deref())?;
    let supplied_result = request
        .recent_result
        .parse_result_for(context, get_race_route(&edition))?;
    let history = load_history(context, supplied_result)?;
    let supplied_weather = request.weather.parse_weather(context)?;
    Ok(plan_race(
        edition,
        &history,
        context.store.open_weather()?,
        supplied_weather,
        context.now,
    )?)
}

pub fn write_prompt(context: &Context, race: &str) -> Result<String, ToolError> {
    let request = RacePrepRequest {
        race: race.to_owned(),
        ..RacePrepRequest::default()
    };
    let RacePrepResponse {
        match_info,
        briefing,
    } = race_prep(context, request)?;
    let Some(briefing) = briefing else {
        return Ok(format!(
            "I want to prepare for a race. {}\n\nAsk me which race I mean, then call race_prep with its id. Do not guess.",
            match_info.format_explanation()
        ));
    };
    let mut notes = Vec::new();
    if let Some(url) = briefing.source_url {
        notes.push(format!("Source: {url}"));
    }
    notes.extend(match_info.match_note);
    notes.extend(briefing.sample.map(str::to_owned));
    notes.extend(briefing.skipped);
    Ok(format!(
        "Prepare me for {}, from these notes.\n\n{}\n\n{}\n\n{}\n\n{}\n\nAnswer in three plain paragraphs: how long I \
         will be out, the conditions, and fuel and fluid. Keep the figures as they are, and every fluid ceiling. Say \
         what is estimated, and never call a normal a forecast.",
        briefing.race,
        briefing.duration,
        briefing.conditions,
        briefing.fueling,
        notes.join(" ")
    ))
}

impl RaceBriefing {
    pub fn new(context: &Context, plan: &RacePlan, audience: Audience) -> Result<Self, PackError> {
        let race = &plan.edition.race;
        let mut briefing = Self {
            race: race.name.clone(),
            status: race.status,
            duration: write_duration(context, plan, audience),
            conditions: write_conditions(context, plan, audience)?,
            fueling: match &plan.effort {
                Some(effort) => write_fueling(context, &effort.prediction.timeline, &effort.fuel),
                None => write_general_fueling(context),
            },
            figures: None,
            source_url: race.source_url.clone(),
            sample: None,
            skipped: None,
        };
        if let Some(effort) = &plan.effort {
            briefing.figures = Some(RaceFigures::new(context, &plan.edition, effort));
            briefing.skipped = context.get_skipped_note(SeedDirectory::Activities)?;
            if uses_sample_data(context, &effort.prediction.basis) {
                briefing.sample = Some("The athlete is made-up sample data.");
            }
        }
        Ok(briefing)
    }
}

impl RaceFigures {
    fn new(context: &Context, edition: &Edition, effort: &PlannedEffort) -> Self {
        let heat_delay =
            find_heat_exposure(&effort.exposures).and_then(Exposure::get_max_heat_delay);
        Self {
            date: edition.get_date(),
            estimated: edition.day.is_estimated().then_some(true),
            start: effort.clock_times.map(|times| times.start),
            finish: effort.clock_times.map(|times| times.finish),
            time: context.format_quantity(effort.prediction.get_time()),
            fastest: context.format_quantity(effort.prediction.get_fastest()),
            slowest: context.format_quantity(effort.prediction.get_slowest()),
            heat_adds_up_to: context.format_optional(heat_delay),
            carbohydrate: context.format_optional(effort.fuel.get_total_carbohydrate()),
            fluid: context.format_optional(effort.fuel.get_total_fluid()),
        }
    }
}
