//! Scales a time over one route to another route in the same sport.

use dropbag_pack::athlete::{Finish, Route};
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed};

/// Riegel's exponent: twice the distance takes 2^1.06 times as long.
pub const RIEGEL_EXPONENT: f64 = 1.06;
/// A rule of thumb for runs beyond the marathon, where walking and stops dominate.
const ULTRA_EXPONENT: f64 = 1.25;
/// The ascent of a rolling road, divided by its length.
const ORDINARY_GRADE: f64 = 0.008;

/// A shorter run is a sprint, and is weak evidence of endurance.
pub const MIN_ENDURANCE_DISTANCE: Distance = Distance::from_metres(1500.0);
/// A sprint is not extrapolated beyond this multiple of its distance.
pub const MAX_SPRINT_EXTRAPOLATION: f64 = 3.0;

pub fn is_sprint(route: Route) -> bool {
    route.sport == Sport::Run && route.distance < MIN_ENDURANCE_DISTANCE
}

pub fn can_extrapolate(from: Route, to: Route) -> bool {
    if from.sport != to.sport {
        return false;
    }
    !is_sprint(from) || to.distance <= from.distance * MAX_SPRINT_EXTRAPOLATION
}

/// `weekly_distance` is the athlete's running volume. It matters only beyond the half marathon.
pub fn scale_finish(finish: Finish, to: Route, weekly_distance: Option<Distance>) -> Elapsed {
    let from_distance = get_flat_distance(finish.route);
    let to_distance = get_flat_distance(to);
    let riegel_time = finish.time * (to_distance / from_distance).powf(RIEGEL_EXPONENT);
    let is_within_half =
        from_distance <= Distance::HALF_MARATHON && to_distance <= Distance::HALF_MARATHON;
    if to.sport != Sport::Run || is_within_half {
        return riegel_time;
    }
    let marathon_correction = get_marathon_correction(from_distance, finish.time, weekly_distance);
    let log_correction = get_log_correction(to_distance, marathon_correction)
        - get_log_correction(from_distance, marathon_correction);
    riegel_time * log_correction.exp()
}

/// Returns the length of flat road that takes as long as `route`. Only ascent above [`ORDINARY_GRADE`] counts.
pub fn get_flat_distance(route: Route) -> Distance {
    let (off_road_factor, metres_per_metre_of_ascent) = match route.sport {
        Sport::Swim => return route.distance,
        Sport::Ride => (1.25, 25.0),
        _ => (1.12, 8.0),
    };
    let surface_factor = if route.is_off_road {
        off_road_factor
    } else {
        1.0
    };
    let excess_ascent = route.climb.unwrap_or_default() - route.distance * ORDINARY_GRADE;
    route.distance * surface_factor
        + Distance::from_metres(excess_ascent.metres().max(0.0) * metres_per_metre_of_ascent)
}

/// Returns 0 up to the half marathon and 1 from the marathon on, interpolated on a logarithmic axis.
pub fn get_marathon_fraction(distance: Distance) -> f64 {
    (distance / Distance::HALF_MARATHON).log2().clamp(0.0, 1.0)
}

/// Returns ln(time / Riegel's time) for a run of `distance`.
fn get_log_correction(distance: Distance, marathon_correction: f64) -> f64 {
    let log_marathons = (distance / Distance::MARATHON).ln().max(0.0);
    marathon_correction * get_marathon_fraction(distance)
        + (ULTRA_EXPONENT - RIEGEL_EXPONENT) * log_marathons
}

/// Returns ln(marathon time / Riegel's time), by median regression on 639 runners from Vickers and Vertosick (2016).
/// Each input is clamped to the range of their data, and the result is never faster than Riegel's.
fn get_marathon_correction(
    distance: Distance,
    time: Elapsed,
    weekly_distance: Option<Distance>,
) -> f64 {
    let riegel_hours = time.hours() * (Distance::MARATHON / distance).powf(RIEGEL_EXPONENT);
    let log_hours = riegel_hours.clamp(2.2, 6.9).ln();
    let log_halves = (distance / Distance::HALF_MARATHON).clamp(0.237, 1.0).ln();
    let correction = match weekly_distance {
        Some(weekly_distance) => {
            let log_miles = (weekly_distance.miles().clamp(10.0, 120.0) + 5.0).ln();
            0.42923 - 0.07417 * log_miles - 0.07565 * log_hours - 0.00955 * log_halves
        }
        None => -0.00057 + 0.04231 * log_hours - 0.01418 * log_halves,
    };
    correction.max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    const HALF_MARATHON: Route = Route::new(Sport::Run, Distance::HALF_MARATHON);
    const MARATHON: Route = Route::new(Sport::Run, Distance::MARATHON);

    fn create_run(kilometres: f64) -> Route {
        Route::new(Sport::Run, Distance::from_kilometres(kilometres))
    }

    fn scale_minutes(from: Route, minutes: f64, to: Route, weekly_miles: Option<f64>) -> f64 {
        let finish = Finish {
            route: from,
            time: Elapsed::from_minutes(minutes),
        };
        scale_finish(finish, to, weekly_miles.map(Distance::from_miles)).minutes()
    }

    #[test]
    fn short_runs_scale_by_riegel() {
        let minutes = scale_minutes(create_run(5.0), 20.0, create_run(10.0), None);
        assert_eq!(Elapsed::from_minutes(minutes).to_string(), "0:41:42");
    }

    #[test]
    fn weekly_distance_reduces_marathon_time() {
        for (weekly_miles, expected) in [(20.0, 230.0), (40.0, 220.0), (60.0, 214.0)] {
            assert_eq!(
                scale_minutes(HALF_MARATHON, 100.0, MARATHON, Some(weekly_miles)).round(),
                expected
            );
        }
    }

    #[test]
    fn marathon_is_never_faster_than_riegel() {
        let minutes = scale_minutes(HALF_MARATHON, 180.0, MARATHON, Some(500.0));
        assert_eq!(
            minutes.round(),
            (180.0 * 2f64.powf(RIEGEL_EXPONENT)).round()
        );
    }

    #[test]
    fn marathon_scales_back_to_original_half() {
        let marathon_minutes = scale_minutes(HALF_MARATHON, 105.0, MARATHON, Some(30.0));
        assert!(
            (scale_minutes(MARATHON, marathon_minutes, HALF_MARATHON, Some(30.0)) - 105.0).abs()
                < 1.0
        );
    }

    #[test]
    fn only_trails_and_steep_climbs_add_time() {
        let get_minutes = |is_off_road, climb_metres| {
            let route = Route {
                is_off_road,
                climb: Some(Distance::from_metres(climb_metres)),
                ..create_run(50.0)
            };
            scale_minutes(HALF_MARATHON, 105.0, route, None)
        };
        assert_eq!(get_minutes(false, 300.0), get_minutes(false, 0.0));
        assert!(get_minutes(false, 0.0) < get_minutes(true, 0.0));
        assert!(get_minutes(true, 0.0) < get_minutes(true, 2000.0));
    }
}
