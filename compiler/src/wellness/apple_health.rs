//! Collects the wellness records of Apple Health's `export.xml`.

use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use dropbag_pack::wellness::{HrvMethod, Metric};
use dropbag_values::time_zone::Tz;
use dropbag_values::units::Mass;

use super::sample::Sample;
use crate::exports::apple_xml::Element;

/// Sleep that ends after 18:00 belongs to the next day's night.
const SLEEP_DAY_SHIFT: TimeDelta = TimeDelta::hours(6);

pub struct RecordCollector {
    zone: Tz,
    /// By the source's name, which is not packed: it usually contains the owner's name.
    records_by_source: BTreeMap<String, SourceRecords>,
}

#[derive(Default)]
struct SourceRecords {
    is_watch: bool,
    totals: BTreeMap<(Metric, NaiveDate), Total>,
    /// The start and end of each period asleep. They may overlap.
    sleep_periods: Vec<(DateTime<Utc>, DateTime<Utc>)>,
}

#[derive(Default)]
struct Total {
    sum: f64,
    count: u32,
}

impl RecordCollector {
    pub fn new(zone: Tz) -> Self {
        Self {
            zone,
            records_by_source: BTreeMap::new(),
        }
    }

    /// Ignores every element but a record of the four metrics.
    pub fn add_element(&mut self, element: &Element) {
        if element.get_name() != "Record" {
            return;
        }
        let metric = match element.get_attribute("type").as_deref() {
            Some("HKCategoryTypeIdentifierSleepAnalysis") => Metric::Sleep,
            Some("HKQuantityTypeIdentifierHeartRateVariabilitySDNN") => {
                Metric::Hrv(HrvMethod::Sdnn)
            }
            Some("HKQuantityTypeIdentifierRestingHeartRate") => Metric::RestingHr,
            Some("HKQuantityTypeIdentifierBodyMass") => Metric::Weight,
            _ => return,
        };
        let (Some(start), Some(end)) = (
            element.parse_instant("startDate"),
            element.parse_instant("endDate"),
        ) else {
            return;
        };
        let source_name = element.get_attribute("sourceName").unwrap_or_default();
        let device = element.get_attribute("device").unwrap_or_default();
        let records = self
            .records_by_source
            .entry(source_name.to_string())
            .or_default();
        records.is_watch |= source_name.contains("Watch") || device.contains("model:Watch");

        if metric == Metric::Sleep {
            // Time in bed overlaps time asleep, and is not counted.
            if element
                .get_attribute("value")
                .unwrap_or_default()
                .contains("Asleep")
            {
                records.sleep_periods.push((start, end));
            }
        } else if let Some(value) = parse_value(element, metric) {
            // A resting heart rate spans its day, and can begin just before it.
            let day = (start + (end - start) / 2)
                .with_timezone(&self.zone)
                .date_naive();
            let total = records.totals.entry((metric, day)).or_default();
            total.sum += value;
            total.count += 1;
        }
    }

    /// Returns the daily values of each source.
    pub fn into_samples(self) -> Vec<Sample> {
        let mut samples = Vec::new();
        let mut count_by_label = BTreeMap::new();
        for records in self.records_by_source.into_values() {
            if records.totals.is_empty() && records.sleep_periods.is_empty() {
                continue;
            }
            let label = if records.is_watch {
                "Apple Watch"
            } else {
                "Apple Health"
            };
            let count = count_by_label.entry(label).or_insert(0);
            *count += 1;
            let source = if *count == 1 {
                label.to_owned()
            } else {
                format!("{label} (source {count})")
            };
            for ((metric, day), total) in records.totals {
                samples.extend(Sample::new(
                    metric,
                    &source,
                    day,
                    total.sum / f64::from(total.count),
                ));
            }
            for (day, seconds) in sum_sleep_by_day(records.sleep_periods, self.zone) {
                samples.extend(Sample::new(Metric::Sleep, &source, day, seconds));
            }
        }
        samples
    }
}

fn parse_value(element: &Element, metric: Metric) -> Option<f64> {
    let number = element.parse_number("value")?;
    if metric != Metric::Weight {
        return Some(number);
    }
    Some(number * Mass::parse_unit(&element.get_attribute("unit")?)?.kilograms())
}

/// Returns the seconds asleep by day of waking, with overlapping time counted once.
fn sum_sleep_by_day(
    mut periods: Vec<(DateTime<Utc>, DateTime<Utc>)>,
    zone: Tz,
) -> BTreeMap<NaiveDate, f64> {
    periods.sort_unstable();
    let mut seconds_by_day = BTreeMap::new();
    let mut counted_until = DateTime::<Utc>::MIN_UTC;
    for (start, end) in periods {
        let uncounted_start = start.max(counted_until);
        if end > uncounted_start
            && let Some(shifted_end) = end.checked_add_signed(SLEEP_DAY_SHIFT)
        {
            let day = shifted_end.with_timezone(&zone).date_naive();
            *seconds_by_day.entry(day).or_default() += (end - uncounted_start).as_seconds_f64();
            counted_until = end;
        }
    }
    seconds_by_day
}
