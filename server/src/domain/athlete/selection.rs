//! Selects and weights the evidence for a route. Weights are continuous in the route's distance.

use chrono::NaiveDate;
use dropbag_pack::athlete::{Finish, Route};
use dropbag_values::sport::Sport;
use dropbag_values::units::Elapsed;

use super::evidence::{Evidence, EvidenceSource, WeightedEvidence};
use super::history::{History, list_training_efforts};
use super::interpolation::get_fraction;
use super::scaling::{MAX_SPRINT_EXTRAPOLATION, can_extrapolate, is_sprint, scale_finish};
use super::spread::{Spread, get_irregularity};

/// A result's weight falls by a factor of e for each step of this size in dissimilarity.
const DISSIMILARITY_SCALE: f64 = 0.35;
/// Subtracted from each weight relative to the largest, so that remote results drop out without a jump.
const MIN_RELATIVE_WEIGHT: f64 = 0.2;

const MIN_TRAINING_ACTIVITIES: usize = 3;
/// The increase in ln(time) of a training effort per year of age.
const TRAINING_DECAY_PER_YEAR: f64 = 0.1;
/// The most by which the best effort's ln(time) counts as less than the second best's. The best may be a GPS error.
const MAX_BEST_EFFORT_MARGIN: f64 = 0.1;
/// The margin in ln(time) of the best efforts over the median activity, from easy running to hard efforts.
const INTENSITY_MARGINS: std::ops::Range<f64> = 0.04..0.1;
/// The weight of training that predicts a faster road run than the results do.
const FASTER_TRAINING_WEIGHT: f64 = 0.5;

/// Restricts the evidence that a caller can use.
#[derive(Clone, Copy)]
pub struct EvidenceFilter {
    pub accepts_finish: fn(Finish) -> bool,
    /// Training is ignored unless its best efforts are clearly faster than the athlete's usual running.
    pub requires_hard_training: bool,
}

impl EvidenceFilter {
    pub const ANY: Self = Self {
        accepts_finish: |_| true,
        requires_hard_training: false,
    };
}

struct RankedEffort<'a> {
    evidence: Evidence<'a>,
    /// ln(seconds) of the effort scaled to the route, including `age_penalty`.
    log_time: f64,
    age_penalty: f64,
}

/// Returns the evidence for `route` in descending order of weight. It is empty if there is none.
pub fn select_evidence<'a>(
    history: &History<'a>,
    route: Route,
    filter: EvidenceFilter,
) -> Vec<WeightedEvidence<'a>> {
    let results = weight_results(history, route, filter);
    if is_overridden(history, route) {
        return results;
    }
    let training = weight_training(history, route, filter);
    if training.is_empty() {
        return results;
    }
    if results
        .first()
        .is_none_or(|result| result.evidence.is_stale(history.today))
    {
        return training;
    }
    // An athlete can race at least as fast as they train, so faster training shows that the results are outdated.
    let training_weight = FASTER_TRAINING_WEIGHT * (1.0 - get_irregularity(route));
    let is_training_faster =
        get_mean_time(&training, history, route) < get_mean_time(&results, history, route);
    if training_weight > 0.0 && is_training_faster {
        return combine_evidence(results, training, training_weight);
    }
    results
}

/// Weights the fresh results, or the stale ones if none is fresh, by similarity to `route`.
pub fn weight_results<'a>(
    history: &History<'a>,
    route: Route,
    filter: EvidenceFilter,
) -> Vec<WeightedEvidence<'a>> {
    let mut candidates = match history.supplied_result {
        Some(finish) if is_overridden(history, route) => {
            vec![Evidence::new(finish, EvidenceSource::SuppliedResult, None)]
        }
        _ => history.results.clone(),
    };
    candidates.retain(|result| {
        can_extrapolate(result.finish.route, route) && (filter.accepts_finish)(result.finish)
    });
    if candidates
        .iter()
        .any(|result| !result.is_stale(history.today))
    {
        candidates.retain(|result| !result.is_stale(history.today));
    }

    let dissimilarities = candidates
        .iter()
        .map(|result| get_dissimilarity(result, route, history.today));
    let min_dissimilarity = dissimilarities.fold(f64::INFINITY, f64::min);
    let mut results = Vec::new();
    for evidence in candidates {
        let excess = get_dissimilarity(&evidence, route, history.today) - min_dissimilarity;
        let weight = (-excess / DISSIMILARITY_SCALE).exp() - MIN_RELATIVE_WEIGHT;
        if weight <= 0.0 {
            continue;
        }
        let mut road_spread =
            Spread::from_road_result(route.distance, history.weekly_distance.is_some());
        if evidence.is_stale(history.today) {
            road_spread = road_spread.union(Spread::RULE_OF_THUMB);
        }
        results.push(WeightedEvidence {
            evidence,
            weight,
            time_factor: 1.0,
            road_spread,
        });
    }

    let total_weight: f64 = results.iter().map(|result| result.weight).sum();
    for result in &mut results {
        result.weight /= total_weight;
    }
    results.sort_by(|first, second| second.weight.total_cmp(&first.weight));
    results
}

/// Returns the weighted geometric mean of the times that `evidence` predicts for `route`.
pub fn get_mean_time(evidence: &[WeightedEvidence], history: &History, route: Route) -> Elapsed {
    let mut seconds = 1.0;
    for term in evidence {
        let time =
            scale_finish(term.evidence.finish, route, history.weekly_distance) * term.time_factor;
        seconds *= time.seconds().powf(term.weight);
    }
    Elapsed::from_seconds(seconds)
}

/// A supplied result excludes all other evidence in its sport, and all whole triathlons.
fn is_overridden(history: &History, route: Route) -> bool {
    let Some(supplied) = history.supplied_result else {
        return false;
    };
    route.sport == supplied.route.sport || route.sport == Sport::Triathlon
}

/// One unit is a year of age, a different surface, or a factor of e in distance.
fn get_dissimilarity(result: &Evidence, route: Route, today: NaiveDate) -> f64 {
    let from = result.finish.route;
    let distance_ratio = route.distance / from.distance;
    let mut dissimilarity = distance_ratio.ln().abs() + result.get_age_years(today);
    if from.is_off_road != route.is_off_road {
        dissimilarity += 1.0;
    }
    // A sprint's weight must vanish before the distance at which it is excluded.
    if is_sprint(from) {
        dissimilarity += 4.0 * get_fraction(distance_ratio, 1.0..MAX_SPRINT_EXTRAPOLATION);
    }
    dissimilarity
}

/// Gives equal weight to the best efforts of the two best activities.
fn weight_training<'a>(
    history: &History<'a>,
    route: Route,
    filter: EvidenceFilter,
) -> Vec<WeightedEvidence<'a>> {
    let ranked = rank_training(history, route, filter);
    if ranked.len() < MIN_TRAINING_ACTIVITIES {
        return Vec::new();
    }
    let (best, second_best) = (&ranked[0], &ranked[1]);
    let outlier_penalty = (second_best.log_time - best.log_time - MAX_BEST_EFFORT_MARGIN).max(0.0);
    let mean_log_time = (best.log_time + outlier_penalty).midpoint(second_best.log_time);

    let mut undecayed_log_times: Vec<f64> = ranked
        .iter()
        .map(|effort| effort.log_time - effort.age_penalty)
        .collect();
    let (_, median_log_time, _) =
        undecayed_log_times.select_nth_unstable_by(ranked.len() / 2, f64::total_cmp);
    let intensity = get_fraction(*median_log_time - mean_log_time, INTENSITY_MARGINS);
    if filter.requires_hard_training && intensity < 1.0 {
        return Vec::new();
    }

    let create_term = |effort: &RankedEffort<'a>, penalty: f64| WeightedEvidence {
        evidence: effort.evidence,
        weight: 0.5,
        time_factor: (effort.age_penalty + penalty).exp(),
        road_spread: Spread::from_training(intensity),
    };
    vec![
        create_term(best, outlier_penalty),
        create_term(second_best, 0.0),
    ]
}

/// Returns each activity's best effort for `route`, fastest first.
fn rank_training<'a>(
    history: &History<'a>,
    route: Route,
    filter: EvidenceFilter,
) -> Vec<RankedEffort<'a>> {
    let mut ranked = Vec::new();
    for activity in history
        .training
        .iter()
        .filter(|activity| activity.sport == route.sport)
    {
        let mut best: Option<RankedEffort> = None;
        for evidence in list_training_efforts(activity) {
            if !(filter.accepts_finish)(evidence.finish) {
                continue;
            }
            let age_penalty = TRAINING_DECAY_PER_YEAR * evidence.get_age_years(history.today);
            let log_time = scale_finish(evidence.finish, route, history.weekly_distance)
                .seconds()
                .ln()
                + age_penalty;
            if best.as_ref().is_none_or(|best| log_time < best.log_time) {
                best = Some(RankedEffort {
                    evidence,
                    log_time,
                    age_penalty,
                });
            }
        }
        ranked.extend(best);
    }
    ranked.sort_by(|first, second| first.log_time.total_cmp(&second.log_time));
    ranked
}

fn combine_evidence<'a>(
    results: Vec<WeightedEvidence<'a>>,
    training: Vec<WeightedEvidence<'a>>,
    training_weight: f64,
) -> Vec<WeightedEvidence<'a>> {
    // The results set the spread, so that it does not jump where training becomes the faster.
    let road_spread = results[0].road_spread;
    let mut combined = Vec::new();
    for term in results {
        combined.push(WeightedEvidence {
            weight: term.weight * (1.0 - training_weight),
            ..term
        });
    }
    for term in training {
        combined.push(WeightedEvidence {
            weight: term.weight * training_weight,
            road_spread,
            ..term
        });
    }
    combined.sort_by(|first, second| second.weight.total_cmp(&first.weight));
    combined
}
