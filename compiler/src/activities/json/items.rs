//! Finds the objects of a JSON list, and reads their fields leniently.

use chrono::{DateTime, NaiveDateTime};
use dropbag_values::ParseError;
use dropbag_values::dates::{DateRange, parse_date};
use serde::Deserialize;
use serde::de::Error;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::activities::start_time::StartTime;

/// The deepest real list is that of Garmin's export: an array in an object in an array.
const MAX_WRAPPER_DEPTH: usize = 6;
const MAX_ITEM_BYTES: usize = 16 << 20;

/// Items stay unparsed, so that only one at a time takes memory.
#[derive(Default)]
pub struct Document<'a> {
    pub items: Vec<&'a RawValue>,
    /// The days for which a fetched file holds every activity.
    pub complete_range: Option<DateRange>,
}

#[derive(Deserialize)]
struct Wrapper<'a> {
    #[serde(borrow, alias = "summarizedActivitiesExport", alias = "activityList")]
    activities: Option<&'a RawValue>,
    complete_from: Option<String>,
    complete_to: Option<String>,
}

impl<'a> Document<'a> {
    /// Accepts a list, a list in a wrapper object, or one item.
    pub fn parse(text: &'a str) -> serde_json::Result<Self> {
        let mut document = Self::default();
        document.add_value(serde_json::from_str(text)?, 0)?;
        Ok(document)
    }

    fn add_value(&mut self, value: &'a RawValue, depth: usize) -> serde_json::Result<()> {
        let text = value.get();
        if depth == MAX_WRAPPER_DEPTH {
            return Ok(());
        }
        if text.starts_with('[') {
            for element in serde_json::from_str::<Vec<&RawValue>>(text)? {
                self.add_value(element, depth + 1)?;
            }
        } else if text.starts_with('{') {
            let wrapper: Wrapper = serde_json::from_str(text)?;
            self.complete_range = self.complete_range.or(wrapper.parse_complete_range());
            match wrapper.activities {
                Some(list) => self.add_value(list, depth + 1)?,
                None => self.items.push(value),
            }
        }
        Ok(())
    }
}

impl Wrapper<'_> {
    fn parse_complete_range(&self) -> Option<DateRange> {
        let start = parse_date(self.complete_from.as_ref()?).ok()?;
        let end = parse_date(self.complete_to.as_ref()?).ok()?;
        DateRange::new(start, end).ok()
    }
}

pub fn parse_item(item: &RawValue) -> serde_json::Result<Value> {
    if item.get().len() > MAX_ITEM_BYTES {
        return Err(serde_json::Error::custom(format!(
            "an item is over {} MB",
            MAX_ITEM_BYTES >> 20
        )));
    }
    serde_json::from_str(item.get())
}

/// Returns the value of the first of `keys` that is not null.
pub fn get_first<'a>(item: &'a Value, keys: &[&str]) -> &'a Value {
    for key in keys {
        if !item[key].is_null() {
            return &item[key];
        }
    }
    &Value::Null
}

/// Returns the first positive number among `keys`. A script that saved the list may have quoted it.
pub fn get_number(item: &Value, keys: &[&str]) -> Option<f64> {
    for key in keys {
        let number = match &item[key] {
            Value::String(text) => text.trim().parse().ok(),
            value => value.as_f64(),
        };
        if number > Some(0.0) {
            return number;
        }
    }
    None
}

pub fn get_text(item: &Value, keys: &[&str]) -> String {
    get_first(item, keys)
        .as_str()
        .unwrap_or_default()
        .to_owned()
}

/// Returns an id as text, whether it is stored as a string or as a number.
pub fn format_id(id: &Value) -> Option<String> {
    match id {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// Combines a time in UTC and a wall-clock time, either of which may be null.
pub fn parse_start(utc: &Value, local: &Value) -> Result<StartTime, ParseError> {
    let local = parse_time(local);
    StartTime::validate(match parse_time(utc) {
        Some(utc) => Some(StartTime::from_instant(utc.and_utc(), local)),
        None => local.map(StartTime::WallClock),
    })
}

/// Parses a timestamp that is text, or milliseconds since 1970.
fn parse_time(value: &Value) -> Option<NaiveDateTime> {
    let start = match value {
        Value::String(text) => StartTime::parse(text)?,
        number => StartTime::Utc(DateTime::from_timestamp_millis(number.as_f64()? as i64)?),
    };
    Some(
        StartTime::validate(Some(start))
            .ok()?
            .get_instant()
            .naive_utc(),
    )
}
