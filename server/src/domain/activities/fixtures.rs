//! Activities for tests.

use chrono::NaiveDate;
use dropbag_pack::activities::{Activity, HeartRateHistogram};
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed};

pub fn parse_date(text: &str) -> NaiveDate {
    text.parse().unwrap()
}

/// Returns an activity that starts at noon UTC on `date`. Zero `kilometres` is no distance.
pub fn build_activity(
    date: &str,
    sport: Sport,
    kilometres: f64,
    minutes: f64,
) -> Activity<'static> {
    let start = parse_date(date).and_hms_opt(12, 0, 0).unwrap().and_utc();
    let mut activity = Activity::new(start.into(), sport);
    activity.metrics.distance = (kilometres > 0.0).then_some(Distance::from_kilometres(kilometres));
    activity.metrics.duration = Some(Elapsed::from_minutes(minutes));
    activity
}

/// `entries` are pairs of a heart rate and the seconds at it.
pub fn build_histogram(entries: &[(usize, u32)]) -> HeartRateHistogram {
    let mut seconds_by_bpm = [0; 256];
    for &(bpm, seconds) in entries {
        seconds_by_bpm[bpm] = seconds;
    }
    HeartRateHistogram::new(&seconds_by_bpm)
}
