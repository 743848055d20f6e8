//! Resolves a TZID: an IANA name, a Windows name, or the calendar's own definition.

use std::collections::HashMap;

use chrono::{Datelike, FixedOffset};
use dropbag_pack::plan::{Transition, Transitions, Zone};
use dropbag_values::ParseError;
use dropbag_values::text::quote_text;
use dropbag_values::time_zone::Tz;

use super::components::{Component, Document};
use super::values::{Recurrence, TimeValue};

/// A calendar's own zone keeps its last offset after this year.
const MAX_TRANSITION_YEAR: i32 = 2099;
/// For one rule of a definition: one a year since 1601.
const MAX_RULE_TRANSITIONS: usize = 500;

pub struct ZoneResolver<'a> {
    document: &'a Document,
    definitions: HashMap<String, &'a Component>,
    cache: HashMap<String, Option<Zone>>,
    home_zone: Tz,
}

impl<'a> ZoneResolver<'a> {
    pub fn new(document: &'a Document, home_zone: Tz) -> Self {
        let mut definitions = HashMap::new();
        for definition in document.iter_components("VTIMEZONE") {
            definitions.insert(unquote_name(definition.get_text("TZID")), definition);
        }
        Self {
            document,
            definitions,
            cache: HashMap::new(),
            home_zone,
        }
    }

    pub fn resolve_name(&mut self, name: &str) -> Result<Zone, ParseError> {
        let name = unquote_name(name);
        let definition = self.definitions.get(&name).copied();
        let zone = self
            .cache
            .entry(name.clone())
            .or_insert_with(|| find_zone(&name, definition));
        let Some(zone) = zone else {
            let problem = format!(
                "the time zone {} is unknown, and the file does not define it",
                quote_text(&name)
            );
            return Err(ParseError::new(
                problem,
                "use an IANA name, like America/Chicago, or add its VTIMEZONE",
            ));
        };
        Ok(zone.clone())
    }

    /// Returns the zone of times that name none: the calendar's own, or else the athlete's.
    pub fn resolve_floating(&mut self) -> Result<Zone, ParseError> {
        Ok(self
            .resolve_calendar_zone()?
            .unwrap_or(Zone::Named(self.home_zone)))
    }

    pub fn resolve_calendar_zone(&mut self) -> Result<Option<Zone>, ParseError> {
        match self.document.header.get_property("X-WR-TIMEZONE") {
            Some(property) => self.resolve_name(&property.value).map(Some),
            None => Ok(None),
        }
    }
}

fn unquote_name(name: &str) -> String {
    name.replace(['"', '\\'], "").trim().to_owned()
}

fn find_zone(name: &str, definition: Option<&Component>) -> Option<Zone> {
    if let Ok(zone) = Tz::parse(name) {
        return Some(Zone::Named(zone));
    }
    let alias = find_alias(name).map(Zone::Named);
    // A Windows id stands for a zone with all its history. Its definition has only one year's rules.
    if alias.is_some() && name.ends_with("Standard Time") {
        return alias;
    }
    if let Some(zone) = definition.and_then(parse_definition).or(alias) {
        return Some(zone);
    }
    let offset = name
        .strip_prefix("UTC")
        .or(name.strip_prefix("GMT"))
        .unwrap_or(name);
    Some(Zone::Custom {
        initial_offset_seconds: parse_offset(offset)?,
        transitions: Transitions::default(),
    })
}

/// Looks up a Windows id or display name.
fn find_alias(name: &str) -> Option<Tz> {
    // calcard would take "(UTC+05:30) Somewhere" for UTC+5 all year, so it gets the city alone.
    let city = match name.split_once(')') {
        Some((_, city)) if name.starts_with('(') => city.trim(),
        _ => name,
    };
    match city.parse() {
        Ok(calcard::common::timezone::Tz::Tz(zone)) if !city.starts_with('(') => {
            Tz::find(zone.name())
        }
        _ => None,
    }
}

fn parse_definition(definition: &Component) -> Option<Zone> {
    let mut transitions = Vec::new();
    // The earliest transition says which offset came before it.
    let mut initial: Option<Transition> = None;
    for observance in &definition.children {
        let offset_seconds = parse_offset(observance.get_text("TZOFFSETTO"))?;
        let previous_offset =
            parse_offset(observance.get_text("TZOFFSETFROM")).unwrap_or(offset_seconds);
        for timestamp in list_onsets(observance, previous_offset)? {
            transitions.push(Transition {
                timestamp,
                offset_seconds,
            });
            if initial.is_none_or(|initial| timestamp < initial.timestamp) {
                initial = Some(Transition {
                    timestamp,
                    offset_seconds: previous_offset,
                });
            }
        }
    }
    transitions.sort_by_key(|transition| transition.timestamp);
    Some(Zone::Custom {
        initial_offset_seconds: initial?.offset_seconds,
        transitions: transitions.into(),
    })
}

/// Returns the Unix times at which a STANDARD or DAYLIGHT component takes effect.
fn list_onsets(observance: &Component, previous_offset: i32) -> Option<Vec<i64>> {
    let to_timestamp = |value: TimeValue| match value {
        TimeValue::Utc(time) => time.and_utc().timestamp(),
        _ => value.to_naive().and_utc().timestamp() - i64::from(previous_offset),
    };
    let start = TimeValue::parse(observance.get_text("DTSTART")).ok()?;
    let mut onsets = vec![to_timestamp(start)];
    for property in observance.iter_properties("RDATE") {
        for item in property.iter_items() {
            onsets.push(to_timestamp(TimeValue::parse(item).ok()?));
        }
    }
    let Some(property) = observance.get_property("RRULE") else {
        return Some(onsets);
    };
    let recurrence = Recurrence::parse(&property.value, start.to_naive(), false).ok()?;
    let max_count = recurrence
        .count
        .unwrap_or(usize::MAX)
        .min(MAX_RULE_TRANSITIONS);
    let last_onset = recurrence.until.map_or(i64::MAX, to_timestamp);
    for time in recurrence
        .rule
        .iter_times_from(start.to_naive())
        .take(max_count)
    {
        let onset = to_timestamp(TimeValue::Local(time));
        if time.year() > MAX_TRANSITION_YEAR || onset > last_onset {
            break;
        }
        onsets.push(onset);
    }
    Some(onsets)
}

/// Returns the seconds east of UTC of "-0500", "+05:30" or "+2".
fn parse_offset(text: &str) -> Option<i32> {
    let (sign, digits) = text.trim().split_at_checked(1)?;
    let digits = digits.replace(':', "");
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let padded = match digits.len() {
        1 | 2 => format!("{sign}{digits:0>2}00"),
        _ => format!("{sign}{digits:0>4}"),
    };
    Some(padded.parse::<FixedOffset>().ok()?.local_minus_utc())
}
