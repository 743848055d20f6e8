//! One recorded activity, whatever its format, and the entry that it becomes.

use dropbag_pack::activities::{ActivityMetrics, DeviceSettings};
use dropbag_values::units::Elapsed;

use super::analysis::{AnalysisInput, analyse_recording};
use super::sample::{Lap, MAX_LAP_COUNT, MAX_SAMPLE_COUNT, Pause, PoolLength, Sample, sum_laps};
use super::track::{Track, sort_samples};
use crate::activities::entry::{Entry, fill_missing_metrics, validate_duration};
use crate::activities::parsed::ParsedActivities;
use crate::diagnostic::Diagnostic;

/// Samples are damaged if more than one in this many is earlier than the one before it.
const SAMPLES_PER_REVERSAL: usize = 10;
/// A total of the laps is wrong if the samples show over this multiple of it.
const MAX_UNDERSTATEMENT_RATIO: f64 = 20.0;

/// Everything that a file holds about an activity beyond its summary.
#[derive(Debug, Default)]
pub struct Recording {
    pub samples: Vec<Sample>,
    /// In order. Empty if the format does not record them.
    pub pauses: Vec<Pause>,
    pub laps: Vec<Lap>,
    pub pool_lengths: Vec<PoolLength>,
    pub device_settings: DeviceSettings,
    /// The file is truncated or fails its checksum, which its reader reports.
    pub is_damaged: bool,
}

impl Recording {
    pub fn is_over_limit(&self) -> bool {
        self.samples.len() > MAX_SAMPLE_COUNT || self.laps.len() > MAX_LAP_COUNT
    }

    /// Completes `entry`, which holds the file's own summary, and adds it to `parsed`.
    pub fn add_entry(mut self, mut entry: Entry, name: &str, parsed: &mut ParsedActivities) {
        let sport = entry.activity_type.sport;
        let reversal_count = sort_samples(&mut self.samples);
        let track = Track::new(&self.samples, &self.pauses, sport);
        entry.metrics = complete_metrics(entry.metrics, &self.laps, &track);
        entry.elapsed = entry
            .elapsed
            .or(validate_duration(Some(track.get_end().elapsed)));
        entry.moving = sum_swimming_time(&self.pool_lengths);
        entry.laps = self.laps.iter().map(|lap| lap.metrics).collect();

        if reversal_count > 1 + self.samples.len() / SAMPLES_PER_REVERSAL {
            let problem =
                "its samples are not in order of time; the summary is kept, without analysis";
            parsed
                .diagnostics
                .push(Diagnostic::warning(name, problem, "export it again"));
        } else if !self.is_damaged && (track.points.len() > 1 || !self.pool_lengths.is_empty()) {
            let mut analysis = analyse_recording(&AnalysisInput {
                sport,
                metrics: entry.metrics,
                track: &track,
                laps: &self.laps,
                pool_lengths: &self.pool_lengths,
            });
            analysis.summary.device_settings = self.device_settings;
            entry.analysis = Some(analysis);
        }
        parsed.entries.push(entry);
    }
}

/// Adds to `parsed` the error that ended the reading of its file early, if one did.
pub fn report_read_result(
    name: &str,
    mut parsed: ParsedActivities,
    result: Result<(), Diagnostic>,
) -> ParsedActivities {
    match result {
        Ok(()) if parsed.entries.is_empty() && parsed.skipped_count == 0 => {
            return ParsedActivities::from_unused_file(name);
        }
        Ok(()) => {}
        Err(error) if parsed.entries.is_empty() => parsed.add_skipped(error),
        Err(mut error) => {
            error.problem += "; the summary of what was read is kept, without analysis";
            parsed.diagnostics.push(error.into_warning());
        }
    }
    parsed
}

/// Fills in what the file's `summary` lacks, from the laps and then from the samples.
fn complete_metrics(summary: ActivityMetrics, laps: &[Lap], track: &Track) -> ActivityMetrics {
    let measured = track.measure_whole_track();
    let is_incomplete = summary.duration.is_none()
        || (summary.distance.is_none() && measured.distance.is_some())
        || (summary.average_hr.is_none() && measured.average_hr.is_some());
    // A complete summary without an ascent means level ground, whatever the altimeter's drift.
    if !is_incomplete {
        let average_watts = summary.average_watts.or(measured.average_watts);
        return ActivityMetrics {
            average_watts,
            ..summary
        };
    }
    let lap_totals = remove_understated_totals(sum_laps(laps), measured);
    fill_missing_metrics(fill_missing_metrics(summary, lap_totals), measured)
}

/// Some writers put minutes for seconds, or a stray figure for the distance.
fn remove_understated_totals(
    mut totals: ActivityMetrics,
    measured: ActivityMetrics,
) -> ActivityMetrics {
    let measured_distance = measured.distance.unwrap_or_default();
    let measured_duration = measured.duration.unwrap_or_default();
    totals
        .distance
        .take_if(|distance| measured_distance / *distance > MAX_UNDERSTATEMENT_RATIO);
    totals
        .duration
        .take_if(|duration| measured_duration / *duration > MAX_UNDERSTATEMENT_RATIO);
    totals
}

fn sum_swimming_time(lengths: &[PoolLength]) -> Option<Elapsed> {
    let mut seconds = 0.0;
    for length in lengths {
        if length.metres > 0.0 {
            seconds += length.seconds;
        }
    }
    validate_duration(Some(seconds))
}
