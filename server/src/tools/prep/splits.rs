//! The rows of a `race_pacing` response.

use dropbag_pack::athlete::Route;
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed, Formatted, Height, PoolDistance, Speed, Units};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use crate::context::Context;
use crate::domain::athlete::heat::{HeatCost, reduce_speed};
use crate::domain::athlete::timeline::{Timeline, round_to_second};
use crate::domain::prep::exposure::Exposure;
use crate::domain::prep::fuel::FuelPlan;
use crate::domain::prep::intake::Carbohydrate;
use crate::domain::prep::pacing::PacingCurve;
use crate::error::ToolError;
use crate::tools::athlete::messages::format_pace;

/// A marathon in kilometres fits, and the response stays under 10 KB.
const MAX_SPLIT_COUNT: f64 = 44.0;
const SPLIT_MULTIPLES: [f64; 11] = [
    1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0, 2000.0,
];
/// A run up to this distance is split into laps of a track.
const MAX_TRACK_DISTANCE: Distance = Distance::from_metres(2000.0);
const TRACK_LAP: Distance = Distance::from_metres(400.0);

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct SplitResponse {
    /// Of a triathlon's leg.
    sport: Option<Sport>,
    /// The distance at the split's end; of a triathlon's leg, its length.
    distance: Option<String>,
    duration: Formatted<Elapsed>,
    elapsed: Formatted<Elapsed>,
    pace: Option<String>,
    /// The slowest pace that the expected heat calls for.
    pace_in_heat: Option<String>,
    ascent: Option<Formatted<Height>>,
    descent: Option<Formatted<Height>>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct FuelStopResponse {
    elapsed: Formatted<Elapsed>,
    /// Of a triathlon's leg.
    sport: Option<Sport>,
    /// From the start of the race, or of a triathlon's leg.
    distance: String,
    carbohydrate: Formatted<Carbohydrate>,
}

pub fn choose_split_length(
    context: &Context,
    route: Route,
    requested: Option<&str>,
) -> Result<Distance, ToolError> {
    let min_length = route.distance * (1.0 / MAX_SPLIT_COUNT);
    if let Some(text) = requested {
        let length = Distance::parse(text, context.units)?;
        if length < min_length {
            return Err(ToolError::new(format!(
                "split_length gives over {MAX_SPLIT_COUNT} splits; give more than {}.",
                format_distance(context, route.sport, min_length)
            )));
        }
        return Ok(length);
    }
    let unit = match (route.sport, context.units) {
        (Sport::Swim, Units::Metric) => Distance::from_metres(100.0),
        (Sport::Swim, Units::Imperial) => Distance::from_yards(100.0),
        (Sport::Run, _) if route.distance <= MAX_TRACK_DISTANCE => TRACK_LAP,
        _ => Distance::get_road_unit(context.units),
    };
    let multiple = SPLIT_MULTIPLES
        .into_iter()
        .find(|&multiple| unit * multiple >= min_length);
    Ok(multiple.map_or(min_length, |multiple| unit * multiple))
}

/// A triathlon's splits are its legs. `heat_exposure` is that of the run.
pub fn list_splits(
    context: &Context,
    timeline: &Timeline,
    curve: &PacingCurve,
    split_length: Distance,
    heat_exposure: Option<&Exposure>,
) -> Vec<SplitResponse> {
    let mut splits = Vec::new();
    for leg in timeline.get_multisport_legs() {
        let elapsed = round_to_second(leg.get_end());
        splits.push(SplitResponse {
            sport: Some(leg.sport),
            distance: leg
                .distance
                .map(|distance| format_distance(context, leg.sport, distance)),
            duration: context.format_quantity(elapsed - round_to_second(leg.start)),
            elapsed: context.format_quantity(elapsed),
            pace: format_pace(context, leg.sport, leg.get_speed()),
            pace_in_heat: format_pace_in_heat(context, leg.sport, leg.get_speed(), heat_exposure),
            ascent: None,
            descent: None,
        });
    }
    if !splits.is_empty() {
        return splits;
    }
    let sport = timeline.route.sport;
    for split in curve.list_splits(split_length) {
        splits.push(SplitResponse {
            sport: None,
            distance: Some(format_distance(context, sport, split.end)),
            duration: context.format_quantity(split.duration),
            elapsed: context.format_quantity(split.elapsed),
            pace: format_pace(context, sport, split.speed),
            pace_in_heat: format_pace_in_heat(context, sport, split.speed, heat_exposure),
            ascent: context.format_optional(split.ascent.map(Height)),
            descent: context.format_optional(split.descent.map(Height)),
        });
    }
    splits
}

pub fn list_fuel_stops(
    context: &Context,
    timeline: &Timeline,
    curve: &PacingCurve,
    fuel: &FuelPlan,
) -> Vec<FuelStopResponse> {
    let is_multisport = !timeline.get_multisport_legs().is_empty();
    let step = Distance::get_road_unit(context.units) * 0.1;
    let mut stops = Vec::new();
    for stop in fuel.list_stops() {
        let position = match stop.leg.get_speed() {
            Some(speed) if is_multisport => speed.get_distance_in(stop.time - stop.leg.start),
            _ => curve.get_position_at(stop.time),
        };
        stops.push(FuelStopResponse {
            elapsed: context.format_quantity(stop.time),
            sport: is_multisport.then_some(stop.leg.sport),
            distance: format_distance(context, stop.leg.sport, step * (position / step).round()),
            carbohydrate: context.format_quantity(stop.carbohydrate),
        });
    }
    stops
}

fn format_distance(context: &Context, sport: Sport, distance: Distance) -> String {
    if sport == Sport::Swim {
        return context.format_quantity(PoolDistance(distance)).to_string();
    }
    context.format_quantity(distance).to_string()
}

fn format_pace_in_heat(
    context: &Context,
    sport: Sport,
    speed: Option<Speed>,
    exposure: Option<&Exposure>,
) -> Option<String> {
    let exposure = exposure?;
    match exposure.heat_cost? {
        HeatCost::Slowdown { max_percent, .. } if exposure.leg.sport == sport => {
            format_pace(context, sport, Some(reduce_speed(speed?, max_percent)))
        }
        _ => None,
    }
}
