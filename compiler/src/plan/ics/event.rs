//! The times of one VEVENT, all converted to its own zone.

use chrono::{NaiveDateTime, NaiveTime, TimeDelta, Timelike};
use dropbag_pack::plan::{Length, Schedule, Zone};
use dropbag_values::ParseError;

use super::components::{Component, Property};
use super::error::LineError;
use super::values::{Recurrence, TimeValue, parse_duration};
use super::zones::ZoneResolver;
use crate::plan::file_plan::Revision;

/// New Zealand's summer time.
const MAX_EASTERN_OFFSET: TimeDelta = TimeDelta::hours(13);

/// A time as written, with the zone that it names.
#[derive(Debug, Clone)]
pub struct ZonedTime {
    value: TimeValue,
    zone: Option<Zone>,
}

pub struct Event<'a> {
    pub source: &'a Component,
    pub start: NaiveDateTime,
    pub schedule: Schedule,
    pub recurrences: Vec<Recurrence>,
    /// From RDATE.
    pub added_starts: Vec<(NaiveDateTime, Length)>,
    /// From EXDATE.
    pub excluded_times: Vec<ZonedTime>,
    /// The occurrence that this event replaces.
    pub recurrence_id: Option<ZonedTime>,
    /// It replaces all later occurrences too.
    pub replaces_future: bool,
    pub revision: Revision,
}

impl ZonedTime {
    /// Parses `text`, which is one of the values of `property`.
    fn parse(property: &Property, text: &str, zones: &mut ZoneResolver) -> Result<Self, LineError> {
        let mut zone_name = property.get_parameter("TZID").map(str::to_owned);
        let mut text = text;
        // Without quotes, "(UTC+01:00) Berlin" or "GMT+02:00" is split at its colon.
        if let Some(zone_name) = &mut zone_name
            && let Some((rest_of_name, time)) = text.rsplit_once(':')
            && time.len() >= 8
        {
            *zone_name = format!("{zone_name}:{rest_of_name}");
            text = time;
        }
        let value =
            TimeValue::parse_event_time(text).map_err(|cause| property.build_error(cause))?;
        match (value, zone_name) {
            (TimeValue::Local(time), _)
                if time.time() == NaiveTime::MIN && property.has_parameter("VALUE", "DATE") =>
            {
                Ok(TimeValue::Date(time.date()).into())
            }
            (TimeValue::Local(_), Some(zone_name)) => {
                let zone = zones
                    .resolve_name(&zone_name)
                    .map_err(|cause| property.build_error(cause))?;
                Ok(Self {
                    value,
                    zone: Some(zone),
                })
            }
            _ => Ok(value.into()),
        }
    }

    /// Converts to the zone of `schedule`, in which an all-day event starts at midnight.
    fn to_local_time(&self, schedule: &Schedule) -> NaiveDateTime {
        if schedule.is_all_day() {
            return self.value.to_all_day_date().and_time(NaiveTime::MIN);
        }
        match &self.zone {
            Some(zone) if *zone != schedule.zone => schedule
                .zone
                .to_local_time(zone.to_instant(self.value.to_naive())),
            _ => self.value.to_naive(),
        }
    }
}

impl From<TimeValue> for ZonedTime {
    fn from(value: TimeValue) -> Self {
        Self {
            value,
            zone: matches!(value, TimeValue::Utc(_)).then_some(Zone::UTC),
        }
    }
}

impl<'a> Event<'a> {
    pub fn parse(source: &'a Component, zones: &mut ZoneResolver) -> Result<Self, LineError> {
        let id_property = source.get_property("RECURRENCE-ID");
        let Some(start_property) = source.get_property("DTSTART").or(id_property) else {
            return Err(LineError::new(
                source.line,
                "it has no start",
                "add a line like DTSTART;VALUE=DATE:20270530",
            ));
        };
        let start = ZonedTime::parse(start_property, &start_property.value, zones)?;
        let schedule = build_schedule(source, &start, zones)
            .map_err(|cause| start_property.build_error(cause))?;
        let mut event = Self {
            source,
            start: start.to_local_time(&schedule),
            schedule,
            recurrences: Vec::new(),
            added_starts: Vec::new(),
            excluded_times: Vec::new(),
            recurrence_id: None,
            replaces_future: false,
            revision: Revision {
                sequence: source.get_text("SEQUENCE").parse().unwrap_or(0),
                last_modified: source.get_text("LAST-MODIFIED").to_owned(),
            },
        };
        if let Some(property) = id_property {
            event.recurrence_id = Some(ZonedTime::parse(property, &property.value, zones)?);
            event.replaces_future = property.has_parameter("RANGE", "THISANDFUTURE");
        }
        if let Some(property) = source
            .get_property("DTEND")
            .or(source.get_property("DURATION"))
        {
            event.schedule.length =
                event.parse_length(event.start, property, &property.value, zones)?;
        }
        event.parse_recurrences(zones)?;
        Ok(event)
    }

    fn parse_recurrences(&mut self, zones: &mut ZoneResolver) -> Result<(), LineError> {
        let source = self.source;
        if let Some(property) = source.get_property("EXRULE") {
            return Err(LineError::new(
                property.line,
                "EXRULE is obsolete",
                "list the days to leave out in EXDATE",
            ));
        }
        for property in source.iter_properties("RRULE") {
            let recurrence =
                Recurrence::parse(&property.value, self.start, self.schedule.is_all_day());
            self.recurrences
                .push(recurrence.map_err(|cause| property.build_error(cause))?);
        }
        for property in source.iter_properties("EXDATE") {
            for item in property.iter_items() {
                self.excluded_times
                    .push(ZonedTime::parse(property, item, zones)?);
            }
        }
        for property in source.iter_properties("RDATE") {
            for item in property.iter_items() {
                let (start, end) = item.split_once('/').unwrap_or((item, ""));
                let start = self.to_occurrence_start(&ZonedTime::parse(property, start, zones)?);
                let length = if end.is_empty() {
                    self.schedule.length
                } else {
                    self.parse_length(start, property, end, zones)?
                };
                self.added_starts.push((start, length));
            }
        }
        Ok(())
    }

    /// Returns the start of the occurrence that `time` names. A date names that day's occurrence.
    pub fn to_occurrence_start(&self, time: &ZonedTime) -> NaiveDateTime {
        if let TimeValue::Date(date) = time.value {
            return date.and_time(self.start.time());
        }
        match self.find_outlook_midnight(time.value) {
            Some(midnight) => midnight,
            None => time.to_local_time(&self.schedule),
        }
    }

    /// Returns the last local time at which `recurrence` can fall, if it has an UNTIL.
    pub fn find_last_time(&self, recurrence: &Recurrence) -> Option<NaiveDateTime> {
        let until = recurrence.until?;
        if let TimeValue::Date(date) = until {
            return date.and_hms_opt(23, 59, 59);
        }
        if self.schedule.is_all_day() {
            return Some(
                self.find_outlook_midnight(until)
                    .unwrap_or(until.to_naive()),
            );
        }
        Some(ZonedTime::from(until).to_local_time(&self.schedule))
    }

    /// Where RFC 5545 requires a date, Outlook names an all-day occurrence by its local midnight in
    /// UTC. East of Greenwich, that is on the day before.
    fn find_outlook_midnight(&self, value: TimeValue) -> Option<NaiveDateTime> {
        let TimeValue::Utc(time) = value else {
            return None;
        };
        let could_be_midnight = time.second() == 0 && time.minute() % 15 == 0;
        if !could_be_midnight || !self.schedule.is_all_day() || !self.source.is_from_outlook() {
            return None;
        }
        Some((time + MAX_EASTERN_OFFSET).date().and_time(NaiveTime::MIN))
    }

    /// Parses an end or a duration. An end before `start` counts as no end.
    fn parse_length(
        &self,
        start: NaiveDateTime,
        property: &Property,
        text: &str,
        zones: &mut ZoneResolver,
    ) -> Result<Length, LineError> {
        let length = if property.name == "DURATION" || text.starts_with(['P', 'p']) {
            parse_duration(text).map_err(|cause| property.build_error(cause))?
        } else {
            // Each occurrence lasts exactly as long as the first (RFC 5545, 3.8.5.3).
            let end = ZonedTime::parse(property, text, zones)?.to_local_time(&self.schedule);
            let zone = &self.schedule.zone;
            let seconds = (zone.to_instant(end) - zone.to_instant(start)).num_seconds();
            Length::Timed {
                days: 0,
                seconds: seconds.max(0),
            }
        };
        if self.schedule.is_all_day() {
            return Ok(Length::AllDay {
                days: length.to_nominal_delta().num_days().max(1),
            });
        }
        Ok(length)
    }
}

/// Returns the zone of an event that starts at `start`, with the length of one that has no end.
fn build_schedule(
    source: &Component,
    start: &ZonedTime,
    zones: &mut ZoneResolver,
) -> Result<Schedule, ParseError> {
    let is_flagged_all_day = source
        .get_text("X-MICROSOFT-CDO-ALLDAYEVENT")
        .eq_ignore_ascii_case("TRUE");
    let is_all_day = match start.value {
        TimeValue::Date(_) => true,
        TimeValue::Local(time) => is_flagged_all_day && time.time() == NaiveTime::MIN,
        TimeValue::Utc(_) => is_flagged_all_day,
    };
    if is_all_day {
        return Ok(Schedule {
            zone: Zone::UTC,
            length: Length::AllDay { days: 1 },
        });
    }
    let zone = match (start.value, &start.zone) {
        // Google writes UTC, and means a series to follow the calendar's zone across clock changes.
        (TimeValue::Utc(_), _) => zones
            .resolve_calendar_zone()
            .ok()
            .flatten()
            .unwrap_or(Zone::UTC),
        (_, Some(zone)) => zone.clone(),
        (_, None) => zones.resolve_floating()?,
    };
    Ok(Schedule {
        zone,
        length: Length::ZERO,
    })
}
