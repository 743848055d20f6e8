//! The prediction, weather and fuel for one edition of a race.

use chrono::{DateTime, DurationRound, FixedOffset, TimeDelta};
use dropbag_pack::PackError;
use dropbag_values::time_zone::Tz;
use dropbag_values::units::Elapsed;

use super::exposure::{Exposure, list_exposures};
use super::fuel::{FuelPlan, plan_fuel};
use crate::domain::athlete::history::History;
use crate::domain::athlete::prediction::{Prediction, get_race_route, predict_finish};
use crate::domain::races::edition::Edition;
use crate::domain::weather::conditions::{Conditions, TimeWindow, find_conditions};
use crate::domain::weather::summary::WeatherSummary;
use crate::store::weather::Weather;

pub struct RacePlan<'a> {
    pub edition: Edition,
    pub conditions: Conditions,
    /// `None` if the race has no distance, or nothing is known of its sport.
    pub effort: Option<PlannedEffort<'a>>,
}

/// Everything that depends on the predicted time.
pub struct PlannedEffort<'a> {
    pub prediction: Prediction<'a>,
    /// `None` unless the date and the start time are known.
    pub clock_times: Option<ClockTimes>,
    pub exposures: Vec<Exposure>,
    pub fuel: FuelPlan,
}

/// In the race's time zone.
#[derive(Debug, Clone, Copy)]
pub struct ClockTimes {
    pub start: DateTime<FixedOffset>,
    pub earliest_finish: DateTime<FixedOffset>,
    pub finish: DateTime<FixedOffset>,
    pub latest_finish: DateTime<FixedOffset>,
}

impl ClockTimes {
    fn new(start: DateTime<Tz>, prediction: &Prediction) -> Self {
        let add_to_start = |duration: Elapsed| (start + duration.to_delta()).fixed_offset();
        Self {
            start: start.fixed_offset(),
            earliest_finish: add_to_start(prediction.get_fastest()),
            finish: add_to_start(prediction.get_time()),
            latest_finish: add_to_start(prediction.get_slowest()),
        }
    }

    /// Rounds to 5 minutes, or to 1 minute in a race of under an hour.
    pub fn round_finish(self, finish: DateTime<FixedOffset>) -> DateTime<FixedOffset> {
        let step_minutes = if (self.finish - self.start).num_hours() < 1 {
            1
        } else {
            5
        };
        finish
            .duration_round(TimeDelta::minutes(step_minutes))
            .unwrap_or(finish)
    }
}

pub fn plan_race<'a>(
    edition: Edition,
    history: &History<'a>,
    weather: &Weather,
    supplied_weather: Option<WeatherSummary>,
    now: DateTime<Tz>,
) -> Result<RacePlan<'a>, PackError> {
    let prediction = get_race_route(&edition).and_then(|route| predict_finish(history, route));
    let window = TimeWindow::from_race(
        &edition,
        prediction.as_ref().map_or_default(Prediction::get_time),
    );
    let conditions = find_conditions(
        weather,
        edition.race.get_site(),
        window,
        supplied_weather,
        now,
    )?;
    let Some(prediction) = prediction else {
        return Ok(RacePlan {
            edition,
            conditions,
            effort: None,
        });
    };
    let exposures = list_exposures(&prediction.timeline, conditions.get_summary());
    let effort = PlannedEffort {
        clock_times: edition
            .get_start()
            .map(|start| ClockTimes::new(start, &prediction)),
        fuel: plan_fuel(&prediction.timeline, &exposures, history.body_weight),
        exposures,
        prediction,
    };
    Ok(RacePlan {
        edition,
        conditions,
        effort: Some(effort),
    })
}
