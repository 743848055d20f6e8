//! Carbohydrate and fluid, from the race's duration and temperature.

use std::ops::Add;

use dropbag_values::sport::Sport;
use dropbag_values::units::{Elapsed, Mass, Temperature};

use super::exposure::{Exposure, HOT_CELSIUS};
use super::intake::{Carbohydrate, Fluid};
use crate::domain::athlete::timeline::{Leg, Timeline};

/// A shorter race needs only stored glycogen.
pub const MIN_FUELLED_DURATION: Elapsed = Elapsed::from_minutes(70.0);
/// From this duration, glycogen runs out and the highest rates pay off.
pub const LONG_RACE_DURATION: Elapsed = Elapsed::from_minutes(150.0);
/// From this duration, runners are too slow to need the highest rates, and few tolerate them.
pub const ULTRA_DURATION: Elapsed = Elapsed::from_hours(8.0);
/// A swim, or the run of a triathlon, is fuelled only in a race at least this long.
const MIN_AWKWARD_FEED_DURATION: Elapsed = Elapsed::from_hours(2.0);

// Rates are per hour.
pub const MODERATE_RATE: Carbohydrate = Carbohydrate::from_grams(30.0, 60.0);
pub const HIGH_RATE: Carbohydrate = Carbohydrate::from_grams(60.0, 90.0);
const ULTRA_RATE: Carbohydrate = Carbohydrate::from_grams(40.0, 70.0);
/// Per day and kilogram of body weight.
pub const LOADING_RATE: Carbohydrate = Carbohydrate::from_grams(10.0, 12.0);

pub const FUEL_STOP_INTERVAL: Elapsed = Elapsed::from_minutes(30.0);
/// Carbohydrate taken closer than this to the end of a leg comes too late to help.
const MIN_TIME_AFTER_STOP: Elapsed = Elapsed::from_minutes(10.0);

#[derive(Debug, Clone)]
pub struct FuelPlan {
    /// The legs in which the athlete eats or drinks.
    pub legs: Vec<LegFuel>,
    pub needs_loading: bool,
    /// Per day, if loading is needed and the body weight is known.
    pub daily_loading: Option<Carbohydrate>,
}

#[derive(Debug, Clone, Copy)]
pub struct LegFuel {
    pub leg: Leg,
    /// `None` if no carbohydrate is needed.
    pub carbohydrate_rate: Option<Carbohydrate>,
    pub fluid_rate: Fluid,
}

#[derive(Debug, Clone, Copy)]
pub struct FuelStop {
    /// From the start of the race.
    pub time: Elapsed,
    pub leg: Leg,
    pub carbohydrate: Carbohydrate,
}

impl LegFuel {
    pub fn get_carbohydrate(&self) -> Option<Carbohydrate> {
        Some(self.carbohydrate_rate?.scale_by(self.leg.duration.hours()))
    }

    pub fn get_fluid(&self) -> Fluid {
        self.fluid_rate.scale_by(self.leg.duration.hours())
    }
}

impl FuelPlan {
    pub fn get_total_carbohydrate(&self) -> Option<Carbohydrate> {
        self.legs
            .iter()
            .filter_map(LegFuel::get_carbohydrate)
            .reduce(Add::add)
    }

    pub fn get_total_fluid(&self) -> Option<Fluid> {
        self.legs.iter().map(LegFuel::get_fluid).reduce(Add::add)
    }

    /// Divides each leg's carbohydrate equally among stops at every [`FUEL_STOP_INTERVAL`] of that leg.
    pub fn list_stops(&self) -> Vec<FuelStop> {
        let mut stops = Vec::new();
        for fuel in &self.legs {
            let Some(total) = fuel.get_carbohydrate() else {
                continue;
            };
            let leg = fuel.leg;
            let stop_count = ((leg.duration - MIN_TIME_AFTER_STOP) / FUEL_STOP_INTERVAL) as usize;
            if stop_count == 0 {
                stops.push(FuelStop {
                    time: leg.start,
                    leg,
                    carbohydrate: total,
                });
            }
            for number in 1..=stop_count {
                stops.push(FuelStop {
                    time: leg.start + FUEL_STOP_INTERVAL * number as f64,
                    leg,
                    carbohydrate: total.scale_by(1.0 / stop_count as f64),
                });
            }
        }
        stops
    }
}

pub fn plan_fuel(
    timeline: &Timeline,
    exposures: &[Exposure],
    body_weight: Option<Mass>,
) -> FuelPlan {
    let race_sport = timeline.route.sport;
    let race_duration = timeline.get_duration();
    let is_fed_swim = race_sport == Sport::Swim && race_duration >= MIN_AWKWARD_FEED_DURATION;
    let mut legs = Vec::new();
    for exposure in exposures {
        if exposure.leg.sport != Sport::Swim || is_fed_swim {
            legs.push(LegFuel {
                leg: exposure.leg,
                carbohydrate_rate: get_carbohydrate_rate(
                    race_sport,
                    exposure.leg.sport,
                    race_duration,
                ),
                fluid_rate: get_fluid_rate(exposure.mean_temperature),
            });
        }
    }
    let needs_loading = race_duration >= LONG_RACE_DURATION && race_sport != Sport::Walk;
    let daily_loading = match body_weight {
        Some(weight) if needs_loading => Some(LOADING_RATE.scale_by(weight.kilograms())),
        _ => None,
    };
    FuelPlan {
        legs,
        needs_loading,
        daily_loading,
    }
}

fn get_carbohydrate_rate(
    race_sport: Sport,
    leg_sport: Sport,
    race_duration: Elapsed,
) -> Option<Carbohydrate> {
    match (race_sport, leg_sport) {
        _ if race_duration < MIN_FUELLED_DURATION => None,
        (Sport::Triathlon, Sport::Run) if race_duration < MIN_AWKWARD_FEED_DURATION => None,
        (Sport::Walk, _) if race_duration < LONG_RACE_DURATION => None,
        (Sport::Triathlon, Sport::Run) | (Sport::Walk | Sport::Swim, _) => Some(MODERATE_RATE),
        _ if race_duration < LONG_RACE_DURATION => Some(MODERATE_RATE),
        (Sport::Run, _) if race_duration >= ULTRA_DURATION => Some(ULTRA_RATE),
        _ => Some(HIGH_RATE),
    }
}

/// Returns the fluid per hour. The maximum is lower in cool air, where it is easiest to drink more than is sweated.
pub fn get_fluid_rate(mean_temperature: Option<Temperature>) -> Fluid {
    match mean_temperature.map(Temperature::celsius) {
        Some(..12.0) => Fluid::from_litres(0.4, 0.6),
        Some(HOT_CELSIUS..) => Fluid::from_litres(0.7, 0.8),
        _ => Fluid::from_litres(0.5, 0.7),
    }
}

#[cfg(test)]
mod tests {
    use dropbag_pack::athlete::Route;
    use dropbag_values::units::Distance;

    use super::*;
    use crate::domain::prep::exposure::list_exposures;

    fn plan_run(minutes: f64) -> FuelPlan {
        let route = Route::new(Sport::Run, Distance::HALF_MARATHON);
        let timeline = Timeline::from_single_leg(route, Elapsed::from_minutes(minutes));
        plan_fuel(&timeline, &list_exposures(&timeline, None), None)
    }

    #[test]
    fn carbohydrate_rate_depends_on_duration() {
        let rates =
            [25.0, 105.0, 240.0, 1440.0].map(|minutes| plan_run(minutes).legs[0].carbohydrate_rate);
        assert_eq!(
            rates,
            [None, Some(MODERATE_RATE), Some(HIGH_RATE), Some(ULTRA_RATE)]
        );
    }

    #[test]
    fn fluid_rate_never_exceeds_guideline() {
        for celsius in -30..50 {
            let Fluid {
                typical_litres,
                max_litres,
            } = get_fluid_rate(Some(Temperature::from_celsius(celsius.into())));
            assert!(
                0.4 <= typical_litres && typical_litres < max_litres && max_litres <= 0.8,
                "at {celsius} °C"
            );
        }
    }

    #[test]
    fn stops_divide_total_and_end_before_finish() {
        let stops = plan_run(120.0).list_stops();
        assert_eq!(
            Vec::from_iter(stops.iter().map(|stop| stop.time.minutes())),
            [30.0, 60.0, 90.0]
        );
        assert_eq!(stops[0].carbohydrate, Carbohydrate::from_grams(20.0, 40.0));
        assert!(plan_run(60.0).list_stops().is_empty());
    }
}
