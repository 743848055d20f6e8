//! The best efforts and best power among many activities.

use dropbag_pack::activities::{Activity, BestEffort, BestPower};
use dropbag_values::units::{Distance, Elapsed};

/// A requested distance selects the standard distance within this fraction of it.
const DISTANCE_TOLERANCE: f64 = 0.01;
/// Threshold power is about this fraction of the best power over `FTP_TEST_DURATION`.
const FTP_FRACTION: f64 = 0.95;
const FTP_TEST_DURATION: Elapsed = Elapsed::from_minutes(20.0);

#[derive(Debug, Clone, Copy)]
pub struct EffortRecord<'a> {
    pub effort: BestEffort,
    pub activity: &'a Activity<'a>,
}

#[derive(Debug, Clone, Copy)]
pub struct PowerRecord<'a> {
    pub power: BestPower,
    pub activity: &'a Activity<'a>,
}

/// Returns the fastest effort for each sport and distance, in that order. `activities` are oldest
/// first, and the first to achieve a time keeps the record.
pub fn find_effort_records<'a>(activities: &[&'a Activity]) -> Vec<EffortRecord<'a>> {
    let mut records: Vec<EffortRecord> = Vec::new();
    for &activity in activities {
        for &effort in &activity.analysis.best_efforts {
            let candidate = EffortRecord { effort, activity };
            let is_same_event = |record: &&mut EffortRecord| {
                record.effort.distance == effort.distance && record.activity.sport == activity.sport
            };
            match records.iter_mut().find(is_same_event) {
                Some(record) if effort.duration < record.effort.duration => *record = candidate,
                Some(_) => {}
                None => records.push(candidate),
            }
        }
    }
    records.sort_by_key(|record| {
        (
            record.activity.sport,
            record.effort.distance.metres() as u32,
        )
    });
    records
}

/// Returns each activity's best effort over `distance`, by sport and then fastest first.
pub fn rank_efforts<'a>(activities: &[&'a Activity], distance: Distance) -> Vec<EffortRecord<'a>> {
    let mut records = Vec::new();
    for &activity in activities {
        for &effort in &activity.analysis.best_efforts {
            if (effort.distance / distance - 1.0).abs() <= DISTANCE_TOLERANCE {
                records.push(EffortRecord { effort, activity });
            }
        }
    }
    // The bits of positive floats sort as the floats do.
    records.sort_by_cached_key(|record| {
        (
            record.activity.sport,
            record.effort.duration.seconds().to_bits(),
        )
    });
    records
}

/// Returns the highest power for each duration, shortest first.
pub fn find_power_records<'a>(activities: &[&'a Activity]) -> Vec<PowerRecord<'a>> {
    let mut records: Vec<PowerRecord> = Vec::new();
    for &activity in activities {
        if activity.is_assisted {
            continue;
        }
        // Each activity's list is a prefix of the same standard durations.
        for (index, &power) in activity.analysis.best_power.iter().enumerate() {
            let candidate = PowerRecord { power, activity };
            match records.get_mut(index) {
                Some(record) if power.watts > record.power.watts => *record = candidate,
                Some(_) => {}
                None => records.push(candidate),
            }
        }
    }
    records
}

/// Returns the threshold power that `power` shows at least, if it is over 20 minutes.
pub fn estimate_ftp(power: BestPower) -> Option<f64> {
    (power.duration == FTP_TEST_DURATION).then(|| FTP_FRACTION * f64::from(power.watts))
}

#[cfg(test)]
mod tests {
    use dropbag_values::sport::Sport;

    use super::*;
    use crate::domain::activities::fixtures::build_activity;

    fn build_with_effort(date: &str, sport: Sport, minutes: f64) -> Activity<'static> {
        let mut activity = build_activity(date, sport, 12.0, 70.0);
        activity.analysis.best_efforts.push(BestEffort {
            distance: Distance::from_kilometres(10.0),
            duration: Elapsed::from_minutes(minutes),
            is_scaled: false,
            net_descent: None,
        });
        activity
    }

    #[test]
    fn each_sport_keeps_its_earliest_fastest_effort() {
        let ride = build_with_effort("2027-03-01", Sport::Ride, 18.0);
        let slow_run = build_with_effort("2027-03-02", Sport::Run, 50.0);
        let fast_run = build_with_effort("2027-03-03", Sport::Run, 45.0);
        let equal_run = build_with_effort("2027-03-04", Sport::Run, 45.0);
        let records = find_effort_records(&[&ride, &slow_run, &fast_run, &equal_run]);
        let holders: Vec<_> = records.iter().map(|record| record.activity).collect();
        assert_eq!(holders, [&fast_run, &ride]);
    }

    #[test]
    fn assisted_ride_sets_no_power_record() {
        let mut ride = build_activity("2027-03-01", Sport::Ride, 30.0, 60.0);
        ride.analysis.best_power.push(BestPower {
            duration: Elapsed::from_seconds(5.0),
            watts: 500,
        });
        let mut assisted_ride = Activity {
            is_assisted: true,
            ..ride.clone()
        };
        assisted_ride.analysis.best_power[0].watts = 900;
        assert_eq!(
            find_power_records(&[&ride, &assisted_ride])[0].power.watts,
            500
        );
    }
}
