//! Selects one series for a metric, since readings of different devices or methods are not comparable.

use chrono::NaiveDate;
use dropbag_pack::wellness::Series;

use super::summary::{find_latest_reading, summarize_series};

/// How well a series describes a week. Fields compare lexicographically.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    has_week_mean: bool,
    has_week_mean_and_baseline: bool,
    latest_day: Option<NaiveDate>,
    baseline_count: usize,
}

/// Returns the `candidates` that have a reading by `end_date`, the best for the week to that date first.
pub fn rank_series<'a>(
    candidates: impl Iterator<Item = &'a Series>,
    end_date: NaiveDate,
) -> Vec<&'a Series> {
    let mut ranked: Vec<_> = candidates
        .filter(|series| find_latest_reading(series, end_date).is_some())
        .collect();
    ranked.sort_by_cached_key(|series| std::cmp::Reverse(compute_rank(series, end_date)));
    ranked
}

fn compute_rank(series: &Series, end_date: NaiveDate) -> Rank {
    let summary = summarize_series(series, end_date);
    Rank {
        has_week_mean: summary.week_mean.is_some(),
        has_week_mean_and_baseline: summary.get_band_position().is_some(),
        latest_day: summary.latest.map(|reading| reading.get_day()),
        baseline_count: summary.baseline_count,
    }
}

#[cfg(test)]
mod tests {
    use dropbag_pack::wellness::Metric;

    use super::*;
    use crate::domain::wellness::summary::tests::{END_DATE, build_series};

    #[test]
    fn current_device_with_baseline_ranks_above_new_and_retired_ones() {
        let all_series = [
            build_series(Metric::RestingHr, "retired", &[50.0; 200], 10),
            build_series(Metric::RestingHr, "new", &[50.0; 4], 0),
            build_series(Metric::RestingHr, "established", &[50.0; 30], 1),
        ];
        let sources: Vec<_> = rank_series(all_series.iter(), END_DATE)
            .iter()
            .map(|series| series.source.as_str())
            .collect();
        assert_eq!(sources, ["established", "new", "retired"]);
    }
}
