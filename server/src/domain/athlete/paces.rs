//! Training paces, by the formulas of Daniels and Gilbert.

use dropbag_pack::athlete::{Finish, Route};
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed, Speed};

use super::history::History;
use super::prediction::Basis;
use super::selection::{EvidenceFilter, select_evidence};

/// The oxygen cost of running at v metres per minute is `QUADRATIC` v² + `LINEAR` v + `CONSTANT`.
const QUADRATIC: f64 = 0.000104;
const LINEAR: f64 = 0.182258;
const CONSTANT: f64 = -4.60;
const MIN_VDOT: f64 = 10.0;
/// Evidence is weighted as for a prediction of this route.
const REFERENCE_ROUTE: Route = Route::new(Sport::Run, Distance::from_kilometres(10.0));

pub struct Fitness<'a> {
    pub vdot: f64,
    pub basis: Basis<'a>,
}

impl Fitness<'_> {
    /// Returns the speed whose oxygen cost equals the VDOT.
    pub fn get_vdot_speed(&self) -> Speed {
        let discriminant = LINEAR * LINEAR - 4.0 * QUADRATIC * (CONSTANT - self.vdot);
        let metres_per_minute = (discriminant.sqrt() - LINEAR) / (2.0 * QUADRATIC);
        Speed::from_metres_per_second(metres_per_minute / 60.0)
    }
}

/// Returns `None` if `history` has no road race or hard training effort, or its supplied result is not a road race.
pub fn estimate_fitness<'a>(history: &History<'a>) -> Option<Fitness<'a>> {
    if history
        .supplied_result
        .is_some_and(|finish| !is_valid_for_vdot(finish))
    {
        return None;
    }
    let filter = EvidenceFilter {
        accepts_finish: is_valid_for_vdot,
        requires_hard_training: true,
    };
    let evidence = select_evidence(history, REFERENCE_ROUTE, filter);
    if evidence.is_empty() {
        return None;
    }
    let mut vdot = 0.0;
    for term in &evidence {
        let finish = term.evidence.finish;
        vdot += term.weight * calculate_vdot(finish.route.distance, finish.time * term.time_factor);
    }
    Some(Fitness {
        vdot,
        basis: Basis {
            evidence,
            ..Basis::default()
        },
    })
}

/// The formula applies to road and track runs that are neither sprints nor ultras.
fn is_valid_for_vdot(Finish { route, time }: Finish) -> bool {
    route.sport == Sport::Run
        && !route.is_off_road
        && (1.5..=43.0).contains(&route.distance.kilometres())
        && calculate_vdot(route.distance, time) >= MIN_VDOT
}

fn calculate_vdot(distance: Distance, time: Elapsed) -> f64 {
    let minutes = time.minutes();
    let speed = distance.metres() / minutes;
    let oxygen_cost = QUADRATIC * speed * speed + LINEAR * speed + CONSTANT;
    let sustainable_fraction =
        0.8 + 0.1894393 * (-0.012778 * minutes).exp() + 0.2989558 * (-0.1932605 * minutes).exp();
    oxygen_cost / sustainable_fraction
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vdot_matches_published_tables() {
        for (metres, time, expected) in [
            (5000.0, "0:24:08", 40.0),
            (42_195.0, "3:49:45", 40.0),
            (10_000.0, "0:41:21", 50.0),
            (21_097.5, "1:31:35", 50.0),
        ] {
            let vdot = calculate_vdot(Distance::from_metres(metres), Elapsed::parse(time).unwrap());
            assert!((vdot / expected - 1.0).abs() < 0.0025, "{metres} m: {vdot}");
        }
    }
}
