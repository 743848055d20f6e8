//! Reads a calendar as a plain list of events, such as a club's races.
#![allow(dead_code)]

use std::collections::HashMap;

use chrono::{DateTime, NaiveTime};
use dropbag_pack::plan::{Timing, Zone};
use dropbag_values::dates::DateRange;
use dropbag_values::text::{clean_line, clean_text};
use dropbag_values::time_zone::Tz;

use super::calendar::Calendar;
use super::components::{Document, Property};
use super::error::LineError;
use super::event::Event;
use super::event_text::{EventText, is_private};
use super::lines::read_content_lines;
use crate::plan::file_plan::FileOccurrence;
use crate::plan::redaction::redact_secrets;

/// How many occurrences of a long or endless series are listed.
const MAX_SERIES_OCCURRENCES: usize = 10;

pub struct CalendarEvents {
    /// One for each occurrence, sorted by start. Private events are left out.
    pub events: Vec<CalendarEvent>,
    /// One for each item that is skipped.
    pub errors: Vec<LineError>,
}

/// An absent text is empty.
#[derive(Debug, Clone)]
pub struct CalendarEvent {
    pub line: usize,
    pub summary: String,
    pub description: String,
    pub location: String,
    pub url: String,
    /// "latitude;longitude"
    pub geo: String,
    pub categories: Vec<String>,
    /// In the event's own zone, as `start_time` is. For a time in UTC, that is the seed's zone.
    pub days: DateRange,
    pub start_time: Option<NaiveTime>,
    /// Present if the calendar gives a zone other than the seed's.
    pub zone: Option<Tz>,
    /// True if the start has no zone, and so is the local time wherever the event is.
    pub is_floating: bool,
    pub is_cancelled: bool,
}

pub fn read_calendar_events(bytes: &[u8], home_zone: Tz) -> Result<CalendarEvents, LineError> {
    let document = Document::parse(&read_content_lines(bytes))?;
    let calendar = Calendar::parse(&document, home_zone)?;
    let mut occurrences = calendar.expansion.occurrences;
    for series in &calendar.expansion.series {
        let times = series.rule.iter_times_from(series.first_time);
        for time in times.take(MAX_SERIES_OCCURRENCES) {
            occurrences.push(FileOccurrence {
                timing: series.compute_timing(time, home_zone),
                entry_key: series.entry_index,
            });
        }
    }
    occurrences.sort_unstable();

    let sources: HashMap<usize, &Event> = calendar
        .groups
        .iter()
        .flatten()
        .map(|event| (event.source.line, event))
        .collect();
    let mut events = Vec::new();
    for occurrence in occurrences {
        if let Some(event) = sources.get(&occurrence.entry_key)
            && !is_private(event.source)
        {
            events.push(build_event(event, occurrence.timing, home_zone));
        }
    }
    Ok(CalendarEvents {
        events,
        errors: calendar.errors,
    })
}

fn build_event(event: &Event, timing: Timing, home_zone: Tz) -> CalendarEvent {
    let source = event.source;
    let text = EventText::from_component(source);
    let zone = match &event.schedule.zone {
        zone if *zone == Zone::UTC => &Zone::Named(home_zone),
        zone => zone,
    };
    let mut days = timing.get_days();
    let mut start_time = None;
    if let Some(times) = timing.times {
        let to_local_time = |timestamp| {
            zone.to_local_time(DateTime::from_timestamp_secs(timestamp).unwrap_or_default())
        };
        let start = to_local_time(times.start);
        days = DateRange {
            start: start.date(),
            end: to_local_time(times.start.max(times.end - 1)).date(),
        };
        start_time = Some(start.time());
    }
    CalendarEvent {
        line: source.line,
        summary: redact_secrets(&clean_line(text.title)),
        description: redact_secrets(clean_text(&text.description).trim()),
        location: redact_secrets(&clean_line(source.get_text("LOCATION"))),
        url: clean_line(source.get_text("URL")),
        geo: clean_line(source.get_text("GEO")),
        categories: source
            .iter_properties("CATEGORIES")
            .flat_map(Property::iter_items)
            .map(clean_line)
            .collect(),
        days,
        start_time,
        zone: match *zone {
            Zone::Named(zone) if zone != home_zone => Some(zone),
            _ => None,
        },
        is_floating: source.get_property("DTSTART").is_some_and(|start| {
            start.get_parameter("TZID").is_none() && !start.value.trim().ends_with('Z')
        }),
        is_cancelled: text.is_cancelled,
    }
}
