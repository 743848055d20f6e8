//! Finish times of real race fields, for an athlete with no history.

use dropbag_pack::athlete::{Finish, Route};
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed};

use super::interpolation::interpolate;
use super::scaling::{get_marathon_fraction, scale_finish};
use super::spread::{Spread, get_irregularity};

struct Field {
    distance: Distance,
    /// The 10th, 50th and 90th percentiles.
    minutes: [f64; 3],
    description: &'static str,
}

const HALF_MARATHON: Field = Field {
    distance: Distance::HALF_MARATHON,
    minutes: [97.0, 122.0, 153.0],
    description: "the 2012 La Crosse half marathon",
};
const MARATHON: Field = Field {
    distance: Distance::MARATHON,
    minutes: [203.0, 258.0, 323.0],
    description: "the 2024 Twin Cities Marathon",
};
const RIDE: Field = Field {
    distance: Distance::from_miles(60.0),
    minutes: [219.0, 275.0, 366.0],
    description: "the 60 miles of RideLondon 2024",
};
// Only the medians of these two are known. Their other percentiles are set wide.
const SWIM: Field = Field {
    distance: Distance::from_metres(3800.0),
    minutes: [62.0, 79.0, 105.0],
    description: "the swim of 140.6 triathlons",
};
const WALK: Field = Field {
    distance: Distance::from_kilometres(10.0),
    minutes: [100.0, 120.0, 155.0],
    description: "an ordinary walking pace",
};

pub struct FieldEstimate {
    pub time: Elapsed,
    pub spread: Spread,
    pub description: &'static str,
}

/// Returns `None` for a sport with no known field.
pub fn estimate_from_field(route: Route) -> Option<FieldEstimate> {
    match route.sport {
        Sport::Run => Some(estimate_run(route)),
        Sport::Ride => Some(scale_field(&RIDE, route)),
        Sport::Swim => Some(scale_field(&SWIM, route)),
        Sport::Walk => Some(scale_field(&WALK, route)),
        _ => None,
    }
}

fn estimate_run(route: Route) -> FieldEstimate {
    let half = scale_field(&HALF_MARATHON, route);
    let marathon = scale_field(&MARATHON, route);
    let fraction = get_marathon_fraction(route.distance);
    FieldEstimate {
        time: Elapsed::from_seconds(interpolate(
            half.time.seconds(),
            marathon.time.seconds(),
            fraction,
        )),
        spread: half.spread.interpolate(marathon.spread, fraction),
        description: if fraction < 0.5 {
            half.description
        } else {
            marathon.description
        },
    }
}

fn scale_field(field: &Field, route: Route) -> FieldEstimate {
    let [fast, median, slow] = field.minutes;
    let finish = Finish {
        route: Route::new(route.sport, field.distance),
        time: Elapsed::from_minutes(median),
    };
    let spread = Spread::new(fast / median, slow / median);
    FieldEstimate {
        time: scale_finish(finish, route, None),
        spread: spread.widen_range(get_irregularity(route), route.distance / field.distance),
        description: field.description,
    }
}
