//! The dates on which the log may not show what was done.

use chrono::NaiveDate;
use dropbag_pack::activities::MissingDataReason;
use dropbag_values::dates::DateRange;
use dropbag_values::sport::Sport;

use crate::store::activities::Log;

/// Consecutive dates that are unknown for one reason.
pub struct Gap {
    pub range: DateRange,
    pub reason: MissingDataReason,
}

/// Returns the gaps of `range` up to `today`, oldest first.
pub fn list_gaps(log: &Log, sport: Option<Sport>, range: DateRange, today: NaiveDate) -> Vec<Gap> {
    let mut gaps: Vec<Gap> = Vec::new();
    let past_range = DateRange {
        start: range.start,
        end: range.end.min(today),
    };
    for date in past_range.iter_days() {
        let Some(reason) = get_reason(log, sport, date, today) else {
            continue;
        };
        match gaps.last_mut() {
            Some(gap) if gap.reason == reason && gap.range.end.succ_opt() == Some(date) => {
                gap.range.end = date
            }
            _ => gaps.push(Gap {
                range: DateRange::from_day(date),
                reason,
            }),
        }
    }
    gaps
}

pub fn is_range_covered(
    log: &Log,
    sport: Option<Sport>,
    range: DateRange,
    today: NaiveDate,
) -> bool {
    range
        .iter_days()
        .all(|date| get_reason(log, sport, date, today).is_none())
}

/// The log's last day counts as known, or a week exported on its Sunday could never be compared.
fn get_reason(
    log: &Log,
    sport: Option<Sport>,
    date: NaiveDate,
    today: NaiveDate,
) -> Option<MissingDataReason> {
    match log.get_missing_data_reason(sport, date, today) {
        Some(MissingDataReason::LastDay) if date <= today => None,
        reason => reason,
    }
}
