//! Joins the rows of a table that has one for each lap or section of an activity.

use dropbag_pack::activities::ActivityMetrics;

use crate::activities::entry::Entry;

/// The entry of one row.
pub struct Row {
    pub entry: Entry,
    pub lap_number: Option<f64>,
}

impl Row {
    fn is_next_lap_of(&self, previous: &Self) -> bool {
        let get_day = |row: &Self| row.entry.start.get_instant().date_naive();
        match (previous.lap_number, self.lap_number) {
            (Some(previous_number), Some(number)) => {
                number == previous_number + 1.0 && get_day(previous) == get_day(self)
            }
            _ => false,
        }
    }
}

pub fn has_laps(rows: &[Row]) -> bool {
    rows.array_windows()
        .any(|[previous, row]| row.is_next_lap_of(previous))
}

/// Returns an entry for each series of laps of one sport, and for each other row.
pub fn join_laps(rows: Vec<Row>) -> Vec<Entry> {
    let mut joined: Vec<Row> = Vec::new();
    for row in rows {
        match joined.last_mut() {
            Some(total)
                if row.is_next_lap_of(total)
                    && row.entry.activity_type.sport == total.entry.activity_type.sport =>
            {
                total.lap_number = row.lap_number;
                add_lap(&mut total.entry, &row.entry);
            }
            _ => joined.push(row),
        }
    }
    joined.into_iter().map(|row| row.entry).collect()
}

fn add_lap(total: &mut Entry, lap: &Entry) {
    // Some lists repeat the activity's own start and totals beside each lap.
    if lap.start.has_time() && lap.start == total.start && lap.metrics == total.metrics {
        return;
    }
    total.metrics = add_metrics(total.metrics, lap.metrics);
    total.elapsed = add_values(total.elapsed, lap.elapsed);
    total.moving = add_values(total.moving, lap.moving);
    if let Some(metrics) = &mut total.provenance.metrics_in_other_units {
        let lap_metrics = lap.provenance.metrics_in_other_units;
        *metrics = add_metrics(*metrics, lap_metrics.unwrap_or(lap.metrics));
    }
}

fn add_metrics(total: ActivityMetrics, lap: ActivityMetrics) -> ActivityMetrics {
    let compute_mean = |first: Option<f64>, second: Option<f64>| {
        let lap_duration = lap.duration?;
        let lap_share = lap_duration / (total.duration? + lap_duration);
        Some((first? * (1.0 - lap_share) + second? * lap_share).round())
    };
    let average_hr = compute_mean(
        total.average_hr.map(f64::from),
        lap.average_hr.map(f64::from),
    );
    let average_watts = compute_mean(
        total.average_watts.map(f64::from),
        lap.average_watts.map(f64::from),
    );
    ActivityMetrics {
        distance: add_values(total.distance, lap.distance),
        duration: add_values(total.duration, lap.duration),
        average_hr: average_hr.map(|bpm| bpm as u8),
        max_hr: total.max_hr.max(lap.max_hr),
        ascent: add_values(total.ascent, lap.ascent),
        average_watts: average_watts.map(|watts| watts as u16),
    }
}

fn add_values<T: std::ops::Add<Output = T>>(first: Option<T>, second: Option<T>) -> Option<T> {
    first.into_iter().chain(second).reduce(T::add)
}
