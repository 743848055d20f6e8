//! Estimates a time in one sport from the athlete's history.

use dropbag_pack::athlete::{Route, get_world_record};
use dropbag_values::units::Elapsed;

use super::evidence::{EvidenceSource, WeightedEvidence};
use super::history::History;
use super::selection::{EvidenceFilter, get_mean_time, select_evidence};
use super::spread::{Spread, get_irregularity};

/// Above this, a spread is reported as a rule of thumb.
const MAX_MEASURED_IRREGULARITY: f64 = 0.25;

pub struct Estimate<'a> {
    pub time: Elapsed,
    pub spread: Spread,
    /// The spread is mostly one that was measured on real races.
    pub is_spread_measured: bool,
    /// In descending order of weight, and never empty.
    pub evidence: Vec<WeightedEvidence<'a>>,
}

/// Returns `None` if `history` has no evidence for `route`.
pub fn estimate_time<'a>(history: &History<'a>, route: Route) -> Option<Estimate<'a>> {
    let evidence = select_evidence(history, route, EvidenceFilter::ANY);
    let is_stale = evidence.first()?.evidence.is_stale(history.today);
    let mut time = get_mean_time(&evidence, history, route);
    if let Some(world_record) = get_world_record(route.sport, route.distance)
        && time < world_record
    {
        time = world_record;
    }

    let mut spread = Spread::new(0.0, 0.0);
    let mut mean_irregularity = 0.0;
    for term in &evidence {
        let from = term.evidence.finish.route;
        let mut irregularity = get_irregularity(route);
        // The spread of training was measured on logs that include hills and trails.
        if term.evidence.source != EvidenceSource::Training {
            irregularity = irregularity.max(get_irregularity(from));
        }
        let term_spread = term
            .road_spread
            .widen_range(irregularity, route.distance / from.distance);
        spread.fast += term.weight * term_spread.fast;
        spread.slow += term.weight * term_spread.slow;
        mean_irregularity += term.weight * irregularity;
    }
    Some(Estimate {
        time,
        spread,
        is_spread_measured: !is_stale && mean_irregularity < MAX_MEASURED_IRREGULARITY,
        evidence,
    })
}
