//! The activity log. An activity that starts after `now` is hidden from every query.

use std::ops::Range;

use chrono::{DateTime, NaiveDate};
use dropbag_pack::activities::{
    ACTIVITIES, Activity, ActivityDetails, COVERAGE, Coverage, DETAILS, MissingDataReason,
    OBSERVED_MAX_HR,
};
use dropbag_pack::{Decoded, Pack, PackError, Records};
use dropbag_values::dates::DateRange;
use dropbag_values::sport::Sport;
use dropbag_values::time_zone::Tz;

use crate::store::view::Open;

/// The range that selects the whole log.
pub const ALL_DATES: DateRange = DateRange {
    start: NaiveDate::MIN,
    end: NaiveDate::MAX,
};

pub struct Log {
    activities: Decoded<Activity<'static>>,
    details: Records<ActivityDetails>,
    coverage: Coverage,
    observed_max_hr: Option<u8>,
}

impl Open for Log {
    fn open(pack: &Pack) -> Result<Self, PackError> {
        Ok(Self {
            activities: pack.open_list(ACTIVITIES)?.into(),
            details: pack.open_list(DETAILS)?,
            coverage: pack.read_record(COVERAGE)?.unwrap_or_default(),
            observed_max_hr: pack.read_record(OBSERVED_MAX_HR)?,
        })
    }
}

impl Log {
    /// Returns the activities of `range`, oldest first, without transitions.
    pub fn list_activities(
        &self,
        range: DateRange,
        now: DateTime<Tz>,
    ) -> Result<Vec<&Activity<'static>>, PackError> {
        let mut activities = self.list_with_transitions(range, now)?;
        activities.retain(|activity| activity.sport != Sport::Transition);
        Ok(activities)
    }

    pub fn list_with_transitions(
        &self,
        range: DateRange,
        now: DateTime<Tz>,
    ) -> Result<Vec<&Activity<'static>>, PackError> {
        let now_timestamp = now.timestamp();
        let indices = self.find_indices(range)?;
        let mut activities = Vec::with_capacity(indices.len());
        for index in indices {
            let activity = self.activities.get(index)?;
            if activity.start.timestamp() <= now_timestamp {
                activities.push(activity);
            }
        }
        Ok(activities)
    }

    pub fn find_activity(
        &self,
        id: u64,
        now: DateTime<Tz>,
    ) -> Result<Option<&Activity<'static>>, PackError> {
        let Some(date) = parse_id_date(id) else {
            return Ok(None);
        };
        let activities = self.list_with_transitions(DateRange::from_day(date), now)?;
        Ok(activities.into_iter().find(|activity| activity.id == id))
    }

    /// Returns the newest activity for which `is_match` is true.
    pub fn find_latest_activity(
        &self,
        now: DateTime<Tz>,
        is_match: impl Fn(&Activity) -> bool,
    ) -> Result<Option<&Activity<'static>>, PackError> {
        for index in (0..self.activities.len()).rev() {
            let activity = self.activities.get(index)?;
            if activity.start.timestamp() <= now.timestamp() && is_match(activity) {
                return Ok(Some(activity));
            }
        }
        Ok(None)
    }

    pub fn read_details(&self, activity: &Activity) -> Result<ActivityDetails, PackError> {
        for index in self.find_indices(DateRange::from_day(activity.get_date()))? {
            if self.activities.get(index)?.id == activity.id {
                return self.details.get(index);
            }
        }
        Ok(ActivityDetails::default())
    }

    /// Returns the first and last date that the log covers, up to `today`.
    pub fn get_date_range(&self, today: NaiveDate) -> Option<DateRange> {
        let range = self.coverage.get_date_range()?;
        if range.start > today {
            return None;
        }
        Some(DateRange {
            start: range.start,
            end: range.end.min(today),
        })
    }

    /// Returns `None` if the log would show an activity of `sport`, or with no `sport` any
    /// activity, had one been done on `date`.
    pub fn get_missing_data_reason(
        &self,
        sport: Option<Sport>,
        date: NaiveDate,
        today: NaiveDate,
    ) -> Option<MissingDataReason> {
        let reason = self.coverage.get_missing_data_reason(sport, date);
        if reason.is_none() && date >= today {
            return Some(MissingDataReason::DayNotOver);
        }
        reason
    }

    pub fn get_observed_max_hr(&self) -> Option<u8> {
        self.observed_max_hr
    }

    fn find_indices(&self, range: DateRange) -> Result<Range<usize>, PackError> {
        let start = self
            .activities
            .partition_point(|activity| activity.get_date() < range.start)?;
        let end = self
            .activities
            .partition_point(|activity| activity.get_date() <= range.end)?;
        Ok(start..end)
    }
}

fn parse_id_date(id: u64) -> Option<NaiveDate> {
    let digits = u32::try_from(id / 1_000_000).ok()?;
    NaiveDate::from_ymd_opt((digits / 10_000) as i32, digits / 100 % 100, digits % 100)
}
