//! `predict_race`.

use dropbag_pack::athlete::Route;
use dropbag_values::units::{Distance, Elapsed};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::arguments::{RecentResultArguments, Target, TargetArguments, load_history};
use super::messages::{UNKNOWN_RACE_NOTE, explain_missing_prediction, format_course_note};
use super::prediction::PredictionResponse;
use crate::context::Context;
use crate::domain::athlete::cutoffs::get_finish_limit;
use crate::domain::athlete::prediction::{get_race_route, predict_finish};
use crate::error::ToolError;
use crate::tools::races::argument::MatchInfo;
use crate::tools::races::summary::RaceSummary;

#[derive(Deserialize, JsonSchema)]
pub struct PredictRaceRequest {
    #[serde(flatten)]
    target: TargetArguments,
    #[serde(flatten)]
    recent_result: RecentResultArguments,
    /// Of running: "50 km"
    weekly_distance: Option<String>,
}

#[skip_serializing_none]
#[derive(Default, Serialize, JsonSchema)]
pub struct PredictRaceResponse {
    #[serde(flatten)]
    match_info: Option<MatchInfo>,
    race: Option<RaceSummary>,
    note: Option<String>,
    #[serde(flatten)]
    prediction: Option<PredictionResponse>,
}

pub fn predict_race(
    context: &Context,
    request: PredictRaceRequest,
) -> Result<PredictRaceResponse, ToolError> {
    let mut response = PredictRaceResponse::default();
    match request.target.resolve_target(context)? {
        Target::Unresolved(info) => {
            response.match_info = Some(info);
            response.note = Some(UNKNOWN_RACE_NOTE.to_owned());
        }
        Target::Distance(route) => {
            response.prediction = Some(predict_route(context, &request, route, None)?)
        }
        Target::Race { edition, info } => {
            let Some(route) = get_race_route(&edition) else {
                return Err(ToolError::new(explain_missing_prediction(None)));
            };
            response.prediction = Some(predict_route(
                context,
                &request,
                route,
                get_finish_limit(&edition),
            )?);
            response.match_info = Some(info);
            response.race = Some(RaceSummary::new(context, &edition.race, edition.day));
            response.note = format_course_note(context, &edition);
        }
    }
    Ok(response)
}

fn predict_route(
    context: &Context,
    request: &PredictRaceRequest,
    route: Route,
    finish_limit: Option<Elapsed>,
) -> Result<PredictionResponse, ToolError> {
    let supplied_result = request
        .recent_result
        .parse_result_for(context, Some(route))?;
    let mut history = load_history(context, supplied_result)?;
    if let Some(text) = &request.weekly_distance {
        history.weekly_distance = Some(Distance::parse(text, context.units)?);
    }
    let Some(prediction) = predict_finish(&history, route) else {
        return Err(ToolError::new(explain_missing_prediction(Some(route))));
    };
    Ok(PredictionResponse::new(context, &prediction, finish_limit)?)
}
