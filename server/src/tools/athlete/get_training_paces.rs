//! `get_training_paces`.

use dropbag_values::sport::Sport;
use dropbag_values::units::{Decimal, Formatted, Pace, Speed};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::arguments::{RecentResultArguments, load_history, parse_temperatures};
use super::basis::{EvidenceResponse, format_basis, list_evidence, uses_sample_data};
use super::messages::SUPPLY_RESULT_HINT;
use crate::context::Context;
use crate::domain::athlete::evidence::EvidenceSource;
use crate::domain::athlete::heat::{HeatCost, get_heat_cost, reduce_speed};
use crate::domain::athlete::paces::estimate_fitness;
use crate::error::ToolError;

struct PaceZone {
    name: &'static str,
    /// Of the speed at VDOT.
    speed_fraction: f64,
    purpose: &'static str,
}

const PACE_ZONES: [PaceZone; 5] = [
    PaceZone {
        name: "easy",
        speed_fraction: 0.72,
        purpose: "most runs, and long runs; slower is fine",
    },
    PaceZone {
        name: "marathon",
        speed_fraction: 0.85,
        purpose: "steady stretches in long runs; for race day, use predict_race",
    },
    PaceZone {
        name: "threshold",
        speed_fraction: 0.90,
        purpose: "tempo runs of 20 to 40 minutes",
    },
    PaceZone {
        name: "interval",
        speed_fraction: 0.98,
        purpose: "repeats of 3 to 5 minutes",
    },
    PaceZone {
        name: "repetition",
        speed_fraction: 1.05,
        purpose: "repeats of under 2 minutes, with full rest",
    },
];

#[derive(Deserialize, JsonSchema)]
pub struct GetTrainingPacesRequest {
    #[serde(flatten)]
    recent_result: RecentResultArguments,
    /// e.g. "28 C"
    temperature: Option<String>,
    dew_point: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct GetTrainingPacesResponse {
    vdot: f64,
    paces: Vec<PaceResponse>,
    heat: Option<String>,
    source: EvidenceSource,
    basis: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    evidence: Vec<EvidenceResponse>,
    sample: Option<&'static str>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct PaceResponse {
    zone: &'static str,
    pace: Formatted<Pace>,
    /// The same effort in the heat given.
    in_heat: Option<String>,
    purpose: &'static str,
}

pub fn get_training_paces(
    context: &Context,
    request: GetTrainingPacesRequest,
) -> Result<GetTrainingPacesResponse, ToolError> {
    let history = load_history(context, request.recent_result.parse_result(context)?)?;
    let Some(fitness) = estimate_fitness(&history) else {
        return Err(ToolError::new(format!(
            "Paces need a road race from 1500 m to the marathon, or hard efforts in the log; easy runs do not show \
             them. For paces, {SUPPLY_RESULT_HINT}."
        )));
    };
    let heat_cost = parse_heat_cost(context, &request)?;
    let source = fitness.basis.get_source();
    let mut basis = format!(
        "Estimated by Daniels and Gilbert's formula from {}.",
        format_basis(context, &fitness.basis, Sport::Run)
    );
    if source == EvidenceSource::Training {
        basis += " A race would probably give faster paces.";
    }
    let vdot_speed = fitness.get_vdot_speed();
    Ok(GetTrainingPacesResponse {
        vdot: (fitness.vdot * 10.0).round() / 10.0,
        paces: PACE_ZONES
            .iter()
            .map(|zone| create_pace(context, zone, vdot_speed, heat_cost))
            .collect(),
        heat: heat_cost.map(explain_heat_cost),
        source,
        basis,
        evidence: list_evidence(context, &fitness.basis),
        sample: if uses_sample_data(context, &fitness.basis) {
            context.get_sample_note()
        } else {
            None
        },
    })
}

fn create_pace(
    context: &Context,
    zone: &PaceZone,
    vdot_speed: Speed,
    heat_cost: Option<HeatCost>,
) -> PaceResponse {
    let speed = Speed::from_metres_per_second(vdot_speed.metres_per_second() * zone.speed_fraction);
    let mut in_heat = None;
    if let Some(HeatCost::Slowdown {
        min_percent,
        max_percent,
    }) = heat_cost
    {
        let fastest = context.format_quantity(Pace(reduce_speed(speed, min_percent)));
        let slowest = context.format_quantity(Pace(reduce_speed(speed, max_percent)));
        in_heat = Some(format!("{fastest} to {slowest}"));
    }
    PaceResponse {
        zone: zone.name,
        pace: context.format_quantity(Pace(speed)),
        in_heat,
        purpose: zone.purpose,
    }
}

fn parse_heat_cost(
    context: &Context,
    request: &GetTrainingPacesRequest,
) -> Result<Option<HeatCost>, ToolError> {
    if let Some(temperature) = &request.temperature {
        let reading = parse_temperatures(context, temperature, request.dew_point.as_deref())?;
        if let Some(dew_point) = reading.dew_point {
            return Ok(Some(get_heat_cost(reading.temperature, dew_point)));
        }
    } else if request.dew_point.is_none() {
        return Ok(None);
    }
    Err(ToolError::new(
        "A heat adjustment needs both temperature and dew_point; give both, or neither.",
    ))
}

fn explain_heat_cost(cost: HeatCost) -> String {
    let effect = match cost {
        HeatCost::None => "No adjustment".to_owned(),
        HeatCost::Slowdown {
            min_percent,
            max_percent,
        } => {
            format!(
                "{}% to {}% slower",
                Decimal(min_percent, 1),
                Decimal(max_percent, 1)
            )
        }
        HeatCost::TooHot => {
            "Too hot for hard running; go easy by feel, go indoors or wait".to_owned()
        }
    };
    format!("{effect}, by Hadley's rule on the supplied temperature and dew point.")
}
