//! A prediction as `predict_race` returns it.

use dropbag_pack::PackError;
use dropbag_pack::athlete::Route;
use dropbag_pack::contents::SeedDirectory;
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed, Formatted};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::basis::{EvidenceResponse, format_basis, list_evidence, uses_sample_data};
use super::messages::{SUPPLY_RESULT_HINT, format_pace};
use crate::context::Context;
use crate::domain::athlete::cutoffs::{CutoffMargin, list_cutoff_margins};
use crate::domain::athlete::evidence::EvidenceSource;
use crate::domain::athlete::prediction::{Method, Prediction};
use crate::domain::athlete::timeline::Leg;

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct PredictionResponse {
    course: Formatted<Route>,
    time: Formatted<Elapsed>,
    fastest: Formatted<Elapsed>,
    slowest: Formatted<Elapsed>,
    pace: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    legs: Vec<LegResponse>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    cut_offs: Vec<CutoffResponse>,
    source: EvidenceSource,
    /// What the estimate rests on.
    basis: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    evidence: Vec<EvidenceResponse>,
    method: String,
    sample: Option<&'static str>,
    skipped: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct LegResponse {
    sport: Sport,
    distance: Option<Formatted<Distance>>,
    time: Formatted<Elapsed>,
    pace: Option<String>,
    /// From the race's start to this leg's end.
    elapsed: Formatted<Elapsed>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct CutoffResponse {
    /// Absent for the finish.
    after: Option<Sport>,
    limit: Formatted<Elapsed>,
    /// Negative if the cut-off is missed.
    margin: Formatted<Elapsed>,
    margin_at_slowest: Formatted<Elapsed>,
    /// True if the limit is the format's usual one, and not known to be this race's.
    assumed: bool,
}

impl PredictionResponse {
    /// `finish_limit` is the race's own cut-off.
    pub fn new(
        context: &Context,
        prediction: &Prediction,
        finish_limit: Option<Elapsed>,
    ) -> Result<Self, PackError> {
        let route = prediction.get_route();
        let legs = prediction.timeline.get_multisport_legs();
        let margins = list_cutoff_margins(prediction, finish_limit);
        let is_sample = uses_sample_data(context, &prediction.basis);
        Ok(Self {
            course: context.format_quantity(route),
            time: context.format_quantity(prediction.get_time()),
            fastest: context.format_quantity(prediction.get_fastest()),
            slowest: context.format_quantity(prediction.get_slowest()),
            pace: format_pace(context, route.sport, prediction.timeline.get_speed()),
            legs: legs
                .iter()
                .map(|&leg| LegResponse::new(context, leg))
                .collect(),
            cut_offs: margins
                .into_iter()
                .map(|margin| CutoffResponse::new(context, margin))
                .collect(),
            source: prediction.basis.get_source(),
            basis: format_basis(context, &prediction.basis, route.sport),
            evidence: list_evidence(context, &prediction.basis),
            method: explain_method(prediction),
            sample: if is_sample {
                context.get_sample_note()
            } else {
                None
            },
            skipped: context.get_skipped_note(SeedDirectory::Activities)?,
        })
    }
}

impl LegResponse {
    fn new(context: &Context, leg: Leg) -> Self {
        Self {
            sport: leg.sport,
            distance: context.format_optional(leg.distance),
            time: context.format_quantity(leg.duration),
            pace: format_pace(context, leg.sport, leg.get_speed()),
            elapsed: context.format_quantity(leg.get_end()),
        }
    }
}

impl CutoffResponse {
    fn new(context: &Context, margin: CutoffMargin) -> Self {
        Self {
            after: margin.cutoff.leg,
            limit: context.format_quantity(margin.cutoff.limit),
            margin: context.format_quantity(margin.margin),
            margin_at_slowest: context.format_quantity(margin.margin_at_slowest),
            assumed: margin.cutoff.is_assumed,
        }
    }
}

fn explain_method(prediction: &Prediction) -> String {
    if prediction.basis.get_source() == EvidenceSource::TypicalField {
        return format!(
            "An estimate for an average finisher, not for you; the range is meant to hold 80% of a field. For your \
             own, {SUPPLY_RESULT_HINT}."
        );
    }
    let mut explanation = match prediction.method {
        Method::Riegel => "An estimate by Riegel's formula, for fair weather; the range holds about 80% of runners.",
        Method::MarathonRegression => {
            "An estimate by a regression on 639 marathoners, for fair weather; the range holds about 80% of runners."
        }
        Method::BestTrainingEfforts => {
            "An estimate from your two best efforts of the last year, for fair weather; if neither was hard, expect \
             the fast end. A race result in recent_distance and recent_time would sharpen it."
        }
        Method::RuleOfThumb => {
            "An estimate by rules of thumb, for fair weather; the range aims at 80%, but has not been measured."
        }
    }
    .to_owned();
    if prediction.method == Method::MarathonRegression && prediction.basis.weekly_distance.is_none()
    {
        explanation += " Weekly distance is not known; weekly_distance would sharpen it.";
    }
    explanation
}
