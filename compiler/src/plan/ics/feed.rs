//! Keeps the history of a feed that serves only the weeks around today.

use std::collections::{HashMap, HashSet};

use chrono::NaiveDate;
use dropbag_pack::plan::Timing;
use dropbag_values::ParseError;
use dropbag_values::time_zone::Tz;

use super::calendar::Calendar;
use super::components::{Component, Document};
use super::error::LineError;
use super::event::Event;
use super::lines::{ContentLine, join_lines, read_content_lines};

/// Returns how many events can be read from a calendar.
pub fn count_calendar_events(text: &str, home_zone: Tz) -> Result<usize, ParseError> {
    let document =
        Document::parse(&read_content_lines(text.as_bytes())).map_err(|error| error.cause)?;
    let calendar = Calendar::parse(&document, home_zone).map_err(|error| error.cause)?;
    Ok(calendar.groups.iter().map(Vec::len).sum())
}

/// Returns `feed`, with the events of `stored` that ended before `today` and before the feed's
/// first event. Any other event that the feed no longer has is cancelled.
pub fn merge_calendar_feed(
    feed: &str,
    stored: &str,
    today: NaiveDate,
    home_zone: Tz,
) -> Result<String, ParseError> {
    merge_history(feed, stored, today, home_zone).map_err(|error| error.cause)
}

fn merge_history(
    feed: &str,
    stored: &str,
    today: NaiveDate,
    home_zone: Tz,
) -> Result<String, LineError> {
    let feed_lines = read_content_lines(feed.as_bytes());
    let feed_document = Document::parse(&feed_lines)?;
    let stored_lines = read_content_lines(stored.as_bytes());
    let stored_document = Document::parse(&stored_lines)?;
    let Some(window_start) =
        find_window_start(&Calendar::parse(&feed_document, home_zone)?, home_zone)
    else {
        return Ok(feed.to_owned());
    };

    let stored_calendar = Calendar::parse(&stored_document, home_zone)?;
    let last_timings = find_last_timings(&stored_calendar, home_zone);
    let feed_uids = collect_values(&feed_document, "VEVENT", "UID");
    let mut retained = Vec::new();
    for group in &stored_calendar.groups {
        let is_history = |event: &Event| match last_timings.get(&event.source.line) {
            Some(Some(last)) => *last < window_start && last.last_day.to_date() < today,
            Some(None) => false,
            // An outdated version stays with its group.
            None => true,
        };
        if group.iter().all(is_history) && !feed_uids.contains(group[0].source.get_text("UID")) {
            retained.extend(group.iter().map(|event| event.source));
        }
    }
    if retained.is_empty() {
        return Ok(feed.to_owned());
    }
    let feed_zone_ids = collect_values(&feed_document, "VTIMEZONE", "TZID");
    let stored_zones = stored_document.iter_components("VTIMEZONE");
    retained.extend(stored_zones.filter(|zone| !feed_zone_ids.contains(zone.get_text("TZID"))));

    let is_calendar_end =
        |line: &ContentLine| line.text.to_ascii_uppercase().starts_with("END:VCALENDAR");
    let end_index = feed_lines
        .iter()
        .rposition(is_calendar_end)
        .unwrap_or(feed_lines.len());
    let mut merged = join_lines(&feed_lines[..end_index]);
    for component in retained {
        merged.push_str(&extract_source(component, &stored_lines));
    }
    merged.push_str(&join_lines(&feed_lines[end_index..]));
    Ok(merged)
}

/// A feed serves a current series from its first occurrence, so single events show its window.
fn find_window_start(feed: &Calendar, home_zone: Tz) -> Option<Timing> {
    let get_timing = |event: &Event| event.schedule.compute_timing(event.start, home_zone);
    let events = feed.groups.iter().flatten();
    let single_events = events
        .clone()
        .filter(|event| event.recurrences.is_empty() && event.recurrence_id.is_none());
    single_events
        .map(get_timing)
        .min()
        .or(events.map(get_timing).min())
}

/// Returns each event's last occurrence by its line, or `None` if it repeats without end.
fn find_last_timings(calendar: &Calendar, home_zone: Tz) -> HashMap<usize, Option<Timing>> {
    let mut last_timings = HashMap::new();
    for occurrence in &calendar.expansion.occurrences {
        let last = last_timings.entry(occurrence.entry_key).or_insert(None);
        *last = Some(occurrence.timing).max(*last);
    }
    for series in &calendar.expansion.series {
        let last = series
            .last_time
            .map(|time| series.compute_timing(time, home_zone));
        last_timings.insert(series.entry_index, last);
    }
    last_timings
}

fn collect_values<'a>(
    document: &'a Document,
    component_name: &'static str,
    property_name: &'static str,
) -> HashSet<&'a str> {
    let properties = document
        .iter_components(component_name)
        .filter_map(|component| component.get_property(property_name));
    properties.map(|property| property.value.as_str()).collect()
}

fn extract_source(component: &Component, lines: &[ContentLine]) -> String {
    let start_index = lines.partition_point(|line| line.number < component.line);
    let end_index = lines.partition_point(|line| line.number < component.end_line);
    format!(
        "{}END:{}\r\n",
        join_lines(&lines[start_index..end_index]),
        component.name
    )
}
