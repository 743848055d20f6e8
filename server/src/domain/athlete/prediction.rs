//! The finish time prediction that every tool uses.

use dropbag_pack::athlete::{Route, get_world_record};
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed};

use super::evidence::{EvidenceSource, WeightedEvidence};
use super::history::History;
use super::single_sport::{Estimate, estimate_time};
use super::spread::Spread;
use super::timeline::Timeline;
use super::triathlon::estimate_triathlon;
use super::typical_field::estimate_from_field;
use crate::domain::races::edition::Edition;

/// Weekly distance has a negligible effect on runs up to this multiple of the half marathon.
const MAX_HALF_MARATHON_RATIO: f64 = 1.02;

#[derive(Debug, Clone)]
pub struct Prediction<'a> {
    pub timeline: Timeline,
    pub spread: Spread,
    pub method: Method,
    pub basis: Basis<'a>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Riegel,
    MarathonRegression,
    BestTrainingEfforts,
    RuleOfThumb,
}

/// The inputs that determined a prediction.
#[derive(Debug, Clone, Default)]
pub struct Basis<'a> {
    pub evidence: Vec<WeightedEvidence<'a>>,
    /// Set if it affected the prediction.
    pub weekly_distance: Option<Distance>,
    /// The field that replaces missing evidence in a single sport.
    pub typical_field: Option<&'static str>,
    /// The triathlon legs that take the typical field's time.
    pub typical_legs: Vec<Sport>,
}

impl Basis<'_> {
    /// Returns the strongest kind of evidence used.
    pub fn get_source(&self) -> EvidenceSource {
        let sources = self.evidence.iter().map(|term| term.evidence.source);
        sources.min().unwrap_or(EvidenceSource::TypicalField)
    }
}

impl Prediction<'_> {
    pub fn get_route(&self) -> Route {
        self.timeline.route
    }

    pub fn get_time(&self) -> Elapsed {
        self.timeline.get_duration()
    }

    /// Returns the fast end of the range, which is never faster than the world record.
    pub fn get_fastest(&self) -> Elapsed {
        let route = self.get_route();
        let record_seconds = get_world_record(route.sport, route.distance)
            .map_or(0.0, |record| record.seconds().ceil());
        let seconds = self.get_time().seconds();
        Elapsed::from_seconds(
            (seconds * self.spread.fast)
                .max(record_seconds)
                .min(seconds),
        )
    }

    pub fn get_slowest(&self) -> Elapsed {
        self.get_time() * self.spread.slow
    }
}

/// Returns `None` if the distance of `edition` is unknown.
pub fn get_race_route(edition: &Edition) -> Option<Route> {
    Some(Route::from_course(
        edition.course.as_ref()?,
        edition.get_sport(),
        edition.race.terrain,
    ))
}

/// Returns `None` for an implausible distance, and for a sport with neither evidence nor a typical field.
pub fn predict_finish<'a>(history: &History<'a>, route: Route) -> Option<Prediction<'a>> {
    if !route.is_plausible() {
        return None;
    }
    if route.sport == Sport::Triathlon {
        let estimate = estimate_triathlon(history, route);
        return Some(Prediction {
            timeline: estimate.timeline,
            spread: estimate.spread,
            method: Method::RuleOfThumb,
            basis: Basis {
                evidence: estimate.evidence,
                typical_legs: estimate.typical_legs,
                ..Basis::default()
            },
        });
    }
    if let Some(estimate) = estimate_time(history, route) {
        return Some(create_prediction(history, route, estimate));
    }
    let field = estimate_from_field(route)?;
    Some(Prediction {
        timeline: Timeline::from_single_leg(route, field.time),
        spread: field.spread,
        method: Method::RuleOfThumb,
        basis: Basis {
            typical_field: Some(field.description),
            ..Basis::default()
        },
    })
}

fn create_prediction<'a>(
    history: &History<'a>,
    route: Route,
    estimate: Estimate<'a>,
) -> Prediction<'a> {
    let mut basis = Basis {
        evidence: estimate.evidence,
        ..Basis::default()
    };
    if is_beyond_half_marathon(route)
        || basis
            .evidence
            .iter()
            .any(|term| is_beyond_half_marathon(term.evidence.finish.route))
    {
        basis.weekly_distance = history.weekly_distance;
    }
    let method = if !estimate.is_spread_measured {
        Method::RuleOfThumb
    } else if basis.get_source() == EvidenceSource::Training {
        Method::BestTrainingEfforts
    } else if is_beyond_half_marathon(route) {
        Method::MarathonRegression
    } else {
        Method::Riegel
    };
    Prediction {
        timeline: Timeline::from_single_leg(route, estimate.time),
        spread: estimate.spread,
        method,
        basis,
    }
}

fn is_beyond_half_marathon(route: Route) -> bool {
    route.sport == Sport::Run && route.distance > Distance::HALF_MARATHON * MAX_HALF_MARATHON_RATIO
}
