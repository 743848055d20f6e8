//! Estimates a triathlon leg by leg.

use dropbag_pack::athlete::Route;
use dropbag_pack::triathlon::TriathlonFormat;
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed};

use super::evidence::{EvidenceSource, WeightedEvidence};
use super::history::History;
use super::interpolation::{get_fraction, interpolate};
use super::selection::{EvidenceFilter, weight_results};
use super::single_sport::estimate_time;
use super::spread::Spread;
use super::timeline::{Timeline, round_to_second};

/// The 10th and 90th percentiles of 70.3 finishers, 4:50 and 7:01, divided by their median, 5:47.
const FIELD_SPREAD: Spread = Spread::new(0.836, 1.213);
const RESULT_SPREAD: Spread = Spread::new(0.92, 1.13);
const FORMATS: [TriathlonFormat; 4] = [
    TriathlonFormat::Sprint,
    TriathlonFormat::Olympic,
    TriathlonFormat::Half,
    TriathlonFormat::Full,
];
const LEG_SPORTS: [Sport; 5] = [
    Sport::Swim,
    Sport::Transition,
    Sport::Ride,
    Sport::Transition,
    Sport::Run,
];

pub struct TriathlonEstimate<'a> {
    pub timeline: Timeline,
    pub spread: Spread,
    /// Whole triathlons, or else the evidence of each leg in turn.
    pub evidence: Vec<WeightedEvidence<'a>>,
    /// The legs that have no evidence, and take the typical field's time.
    pub typical_legs: Vec<Sport>,
}

pub fn estimate_triathlon<'a>(history: &History<'a>, route: Route) -> TriathlonEstimate<'a> {
    let mut results = weight_results(history, route, EvidenceFilter::ANY);
    results.retain(|result| !result.evidence.is_stale(history.today));
    if results.is_empty() {
        return estimate_by_leg(history, route);
    }
    estimate_from_results(route, results)
}

/// Keeps the ratio of the athlete's time to the typical field's time.
fn estimate_from_results(route: Route, results: Vec<WeightedEvidence>) -> TriathlonEstimate {
    let mut ratio = 0.0;
    for result in &results {
        let finish = result.evidence.finish;
        ratio += result.weight * (finish.time / get_typical_timeline(finish.route).get_duration());
    }
    let mut timeline = Timeline::new(route);
    for leg in get_typical_timeline(route).legs {
        timeline.push_leg(
            leg.sport,
            leg.distance,
            round_to_second(leg.duration * ratio),
        );
    }
    TriathlonEstimate {
        timeline,
        spread: RESULT_SPREAD,
        evidence: results,
        typical_legs: Vec::new(),
    }
}

fn estimate_by_leg<'a>(history: &History<'a>, route: Route) -> TriathlonEstimate<'a> {
    // The marathon correction for weekly distance was measured on runners, not triathletes.
    let history = History {
        weekly_distance: None,
        ..history.clone()
    };
    let mut estimate = TriathlonEstimate {
        timeline: Timeline::new(route),
        spread: FIELD_SPREAD,
        evidence: Vec::new(),
        typical_legs: Vec::new(),
    };
    for leg in get_typical_timeline(route).legs {
        let mut duration = leg.duration;
        if let Some(distance) = leg.distance {
            let mut leg_route = Route::new(leg.sport, distance);
            // Nearly all of a triathlon's ascent is on the bike.
            if leg.sport == Sport::Ride {
                leg_route.climb = route.climb;
            }
            match estimate_time(&history, leg_route) {
                Some(standalone) => {
                    let is_raced = standalone
                        .evidence
                        .iter()
                        .any(|term| term.evidence.source != EvidenceSource::Training);
                    let factor = interpolate_formats(route, |format| {
                        get_fatigue_factor(format, leg.sport, is_raced)
                    });
                    duration = standalone.time * factor;
                    estimate.evidence.extend(standalone.evidence);
                }
                None => estimate.typical_legs.push(leg.sport),
            }
        }
        estimate
            .timeline
            .push_leg(leg.sport, leg.distance, round_to_second(duration));
    }
    estimate
}

/// Returns a leg's time divided by the time for that distance alone. Training pace is taken as triathlon pace.
fn get_fatigue_factor(format: TriathlonFormat, sport: Sport, is_raced: bool) -> f64 {
    match (sport, format) {
        (Sport::Run, TriathlonFormat::Full) => 1.22,
        _ if !is_raced => 1.0,
        (Sport::Run, TriathlonFormat::Half) => 1.13,
        (Sport::Run, TriathlonFormat::Olympic) => 1.08,
        _ => 1.05,
    }
}

/// The totals and the 140.6's legs are published. The other splits are a rule of thumb.
fn get_typical_minutes(format: TriathlonFormat) -> [f64; 5] {
    match format {
        TriathlonFormat::Sprint => [17.0, 3.0, 44.0, 2.0, 29.0],
        TriathlonFormat::Olympic => [34.0, 4.0, 88.0, 2.0, 62.0],
        TriathlonFormat::Half => [39.0, 5.0, 174.0, 4.0, 125.0],
        TriathlonFormat::Full => [79.0, 17.0, 380.0, 14.0, 291.0],
    }
}

/// Applies the typical field's pace in each sport to the legs of `route`.
fn get_typical_timeline(route: Route) -> Timeline {
    let mut timeline = Timeline::new(route);
    for (index, sport) in LEG_SPORTS.into_iter().enumerate() {
        if sport == Sport::Transition {
            let minutes = interpolate_formats(route, |format| get_typical_minutes(format)[index]);
            timeline.push_leg(sport, None, Elapsed::from_minutes(minutes));
            continue;
        }
        let distance = get_leg_distance(route, index / 2);
        let minutes = interpolate_formats(route, |format| {
            get_typical_minutes(format)[index] * (distance / format.get_legs()[index / 2])
        });
        timeline.push_leg(sport, Some(distance), Elapsed::from_minutes(minutes));
    }
    timeline
}

/// A route with only a total distance is divided as the standard formats are.
fn get_leg_distance(route: Route, leg_index: usize) -> Distance {
    if let Some(legs) = route.legs {
        return legs[leg_index];
    }
    let nearest = TriathlonFormat::find_nearest(route.distance);
    if route.matches_distance(nearest.get_distance()) {
        return nearest.get_legs()[leg_index];
    }
    route.distance
        * interpolate_formats(route, |format| {
            format.get_legs()[leg_index] / format.get_distance()
        })
}

/// Interpolates a figure between the two formats whose distances enclose that of `route`.
fn interpolate_formats(route: Route, get_value: impl Fn(TriathlonFormat) -> f64) -> f64 {
    let longer_index = FORMATS
        .partition_point(|format| format.get_distance() < route.distance)
        .clamp(1, FORMATS.len() - 1);
    let (shorter, longer) = (FORMATS[longer_index - 1], FORMATS[longer_index]);
    let fraction = get_fraction(
        route.distance.metres(),
        shorter.get_distance().metres()..longer.get_distance().metres(),
    );
    interpolate(get_value(shorter), get_value(longer), fraction)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typical_legs_sum_to_published_totals() {
        for (format, expected) in FORMATS
            .into_iter()
            .zip(["1:35:00", "3:10:00", "5:47:00", "13:01:00"])
        {
            let timeline =
                get_typical_timeline(Route::new(Sport::Triathlon, format.get_distance()));
            assert_eq!(timeline.get_duration().to_string(), expected);
        }
    }
}
