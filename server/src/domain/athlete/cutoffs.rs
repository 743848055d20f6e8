//! A prediction's margins to a race's time limits.

use dropbag_pack::athlete::Route;
use dropbag_pack::triathlon::TriathlonFormat;
use dropbag_values::sport::Sport;
use dropbag_values::units::Elapsed;

use super::prediction::Prediction;
use crate::domain::races::edition::Edition;

/// A limit on the time from the start of the race.
#[derive(Debug, Clone, Copy)]
pub struct Cutoff {
    /// The leg at whose end it applies, or `None` for the finish.
    pub leg: Option<Sport>,
    pub limit: Elapsed,
    /// It is the usual limit of the triathlon format, and not known to be this race's.
    pub is_assumed: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct CutoffMargin {
    pub cutoff: Cutoff,
    /// Negative if the cut-off is missed.
    pub margin: Elapsed,
    pub margin_at_slowest: Elapsed,
}

/// Returns the race's own cut-off at the finish.
pub fn get_finish_limit(edition: &Edition) -> Option<Elapsed> {
    edition.course.as_ref()?.cutoff
}

/// `finish_limit` is the race's own cut-off, which replaces the usual one at the finish.
pub fn list_cutoff_margins(
    prediction: &Prediction,
    finish_limit: Option<Elapsed>,
) -> Vec<CutoffMargin> {
    let mut cutoffs = list_usual_cutoffs(prediction.get_route());
    if let Some(limit) = finish_limit {
        cutoffs.retain(|cutoff| cutoff.leg.is_some());
        cutoffs.push(Cutoff {
            leg: None,
            limit,
            is_assumed: false,
        });
    }
    let mut margins = Vec::new();
    for cutoff in cutoffs {
        let leg = prediction
            .timeline
            .legs
            .iter()
            .find(|leg| Some(leg.sport) == cutoff.leg);
        let arrival = leg.map_or(prediction.get_time(), |leg| leg.get_end());
        margins.push(CutoffMargin {
            cutoff,
            margin: cutoff.limit - arrival,
            margin_at_slowest: cutoff.limit - arrival * prediction.spread.slow,
        });
    }
    margins
}

fn list_usual_cutoffs(route: Route) -> Vec<Cutoff> {
    let format = TriathlonFormat::find_nearest(route.distance);
    if route.sport != Sport::Triathlon || !route.matches_distance(format.get_distance()) {
        return Vec::new();
    }
    let [swim, ride, finish] = match format {
        TriathlonFormat::Half => [70.0, 330.0, 510.0],
        TriathlonFormat::Full => [140.0, 630.0, 1020.0],
        TriathlonFormat::Sprint | TriathlonFormat::Olympic => return Vec::new(),
    };
    let create_cutoff = |leg, minutes| Cutoff {
        leg,
        limit: Elapsed::from_minutes(minutes),
        is_assumed: true,
    };
    vec![
        create_cutoff(Some(Sport::Swim), swim),
        create_cutoff(Some(Sport::Ride), ride),
        create_cutoff(None, finish),
    ]
}
