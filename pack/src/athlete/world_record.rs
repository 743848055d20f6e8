//! A lower bound on the time for a distance.

use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed};

/// Men's world records at the end of 2024, as metres and seconds in ascending order.
type RecordTable = &'static [(f64, f64)];

const RUN_RECORDS: RecordTable = &[
    (100.0, 9.58),
    (200.0, 19.19),
    (400.0, 43.03),
    (800.0, 100.91),
    (1000.0, 131.96),
    (1500.0, 206.0),
    (1609.344, 223.13),
    (3000.0, 437.55),
    (5000.0, 755.36),
    (10_000.0, 1571.0),
    (21_097.5, 3450.0),
    (42_195.0, 7235.0),
    (100_000.0, 21_935.0),
];
/// Freestyle, in a 50 m pool.
const SWIM_RECORDS: RecordTable = &[
    (50.0, 20.91),
    (100.0, 46.4),
    (400.0, 220.07),
    (1500.0, 870.67),
];
/// The individual pursuit and the hour record.
const RIDE_RECORDS: RecordTable = &[(4000.0, 239.153), (56_792.0, 3600.0)];

/// Returns the world record for `distance`, interpolated on logarithmic axes. Outside a table's span, the speed of
/// its nearest record is used. Returns `None` for a sport with no table.
pub fn get_world_record(sport: Sport, distance: Distance) -> Option<Elapsed> {
    let records = match sport {
        Sport::Run | Sport::Walk => RUN_RECORDS,
        Sport::Swim => SWIM_RECORDS,
        Sport::Ride => RIDE_RECORDS,
        _ => return None,
    };
    let metres = distance.metres();
    let next_index = records.partition_point(|&(record_metres, _)| record_metres <= metres);
    let (base_metres, base_seconds) = records[next_index.saturating_sub(1)];
    let exponent = match records.get(next_index) {
        Some((next_metres, next_seconds)) if next_index > 0 => {
            (next_seconds / base_seconds).ln() / (next_metres / base_metres).ln()
        }
        _ => 1.0,
    };
    Some(Elapsed::from_seconds(
        base_seconds * (metres / base_metres).powf(exponent),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format_run_record(metres: f64) -> String {
        get_world_record(Sport::Run, Distance::from_metres(metres))
            .unwrap()
            .to_string()
    }

    #[test]
    fn record_is_exact_at_listed_distance_and_interpolated_between() {
        assert_eq!(format_run_record(10_000.0), "0:26:11");
        assert_eq!(format_run_record(15_000.0), "0:40:08");
    }

    #[test]
    fn distance_outside_table_uses_nearest_speed() {
        assert_eq!(format_run_record(50.0), "0:00:05");
        assert_eq!(format_run_record(200_000.0), "12:11:10");
    }
}
