//! A calendar's events, grouped by UID and expanded into occurrences.

use std::collections::HashMap;

use dropbag_values::time_zone::Tz;

use super::components::Document;
use super::error::LineError;
use super::event::Event;
use super::series::Expansion;
use super::zones::ZoneResolver;

pub struct Calendar<'a> {
    /// The versions and edits of each event. No group is empty.
    pub groups: Vec<Vec<Event<'a>>>,
    /// Cancelled and private events are included.
    pub expansion: Expansion,
    /// One for each item that is skipped.
    pub errors: Vec<LineError>,
}

impl<'a> Calendar<'a> {
    pub fn parse(document: &'a Document, home_zone: Tz) -> Result<Self, LineError> {
        let mut zones = ZoneResolver::new(document, home_zone);
        let mut events = Vec::new();
        let mut errors = Vec::new();
        for source in document.iter_components("VEVENT") {
            match Event::parse(source, &mut zones) {
                Ok(event) => events.push(event),
                Err(mut error) => {
                    error.cause.problem.insert_str(0, "event skipped: ");
                    errors.push(error);
                }
            }
        }
        for task in document.iter_components("VTODO") {
            errors.push(LineError::new(
                task.line,
                "skipped: this is a to-do",
                "put it in the calendar as an event",
            ));
        }
        for &line in &document.invalid_lines {
            let hint = "write NAME:value, or indent it to continue the previous line";
            errors.push(LineError::new(
                line,
                "skipped: this line is not a property",
                hint,
            ));
        }

        let groups = group_by_uid(events);
        let mut expansion = Expansion::new(home_zone);
        for group in &groups {
            expansion.add_events(group)?;
        }
        Ok(Self {
            groups,
            expansion,
            errors,
        })
    }
}

/// An event with no UID is a group of its own.
fn group_by_uid(events: Vec<Event>) -> Vec<Vec<Event>> {
    let mut groups: Vec<Vec<Event>> = Vec::new();
    let mut group_indices: HashMap<&str, usize> = HashMap::new();
    for event in events {
        let uid = event.source.get_text("UID");
        if let Some(&index) = group_indices.get(uid) {
            groups[index].push(event);
            continue;
        }
        if !uid.is_empty() {
            group_indices.insert(uid, groups.len());
        }
        groups.push(vec![event]);
    }
    groups
}
