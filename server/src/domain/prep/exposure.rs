//! The air temperature during each leg of a race, and the time that heat adds.

use dropbag_values::sport::Sport;
use dropbag_values::units::{Elapsed, Temperature};

use crate::domain::athlete::heat::{HeatCost, get_heat_cost};
use crate::domain::athlete::timeline::{Leg, Timeline};
use crate::domain::weather::summary::{WeatherSummary, compute_mean_temperature};

/// From this temperature up, an athlete needs more fluid and a slower start.
pub const HOT_CELSIUS: f64 = 23.0;
/// The heat rule applies to one steady run, and not to a day and a night.
const MAX_STEADY_RUN: Elapsed = Elapsed::from_hours(7.0);
/// Hourly readings this close to a leg count towards its mean.
const READING_TOLERANCE_MINUTES: f64 = 30.0;

/// A leg other than a transition, with its weather.
#[derive(Debug, Clone, Copy)]
pub struct Exposure {
    pub leg: Leg,
    /// `None` if the weather is unknown, or the leg is a swim.
    pub mean_temperature: Option<Temperature>,
    /// `None` where the heat rule does not apply, or the dew point is unknown.
    pub heat_cost: Option<HeatCost>,
}

impl Exposure {
    /// Returns the most time that heat adds to this leg.
    pub fn get_max_heat_delay(&self) -> Option<Elapsed> {
        match self.heat_cost? {
            HeatCost::Slowdown { max_percent, .. } => {
                Some(self.leg.duration * (max_percent / 100.0))
            }
            HeatCost::None | HeatCost::TooHot => None,
        }
    }
}

pub fn list_exposures(timeline: &Timeline, weather: Option<&WeatherSummary>) -> Vec<Exposure> {
    let mut exposures = Vec::new();
    for &leg in timeline
        .legs
        .iter()
        .filter(|leg| leg.sport != Sport::Transition)
    {
        let mut exposure = Exposure {
            leg,
            mean_temperature: None,
            heat_cost: None,
        };
        if let Some(weather) = weather
            && leg.sport != Sport::Swim
        {
            exposure.mean_temperature = get_mean_temperature(weather, leg);
            if let (Some(temperature), Some(dew_point)) =
                (exposure.mean_temperature, weather.max_dew_point)
                && leg.sport == Sport::Run
                && leg.duration <= MAX_STEADY_RUN
            {
                exposure.heat_cost = Some(get_heat_cost(temperature, dew_point));
            }
        }
        exposures.push(exposure);
    }
    exposures
}

/// Returns the exposure of the run, if the heat rule applies to it.
pub fn find_heat_exposure(exposures: &[Exposure]) -> Option<&Exposure> {
    exposures
        .iter()
        .find(|exposure| exposure.heat_cost.is_some())
}

fn get_mean_temperature(weather: &WeatherSummary, leg: Leg) -> Option<Temperature> {
    let Some(first) = weather.hourly.first() else {
        return Some(weather.start_temperature);
    };
    let minutes = leg.start.minutes() - READING_TOLERANCE_MINUTES
        ..=leg.get_end().minutes() + READING_TOLERANCE_MINUTES;
    let readings = weather
        .hourly
        .iter()
        .filter(|timed| minutes.contains(&((timed.time - first.time).num_minutes() as f64)));
    compute_mean_temperature(readings.map(|timed| timed.reading.temperature))
}
