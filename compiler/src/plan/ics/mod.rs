//! Reads iCalendar files (RFC 5545), as calendar programs and plan generators really write them.

mod calendar;
mod components;
mod error;
mod event;
mod event_text;
mod feed;
mod lines;
mod listing;
mod plan_file;
mod rule;
mod series;
#[cfg(test)]
mod tests;
mod values;
mod zones;

pub use self::feed::{count_calendar_events, merge_calendar_feed};
pub use self::lines::unfold_calendar;
#[allow(unused_imports)]
pub use self::listing::{CalendarEvent, CalendarEvents, read_calendar_events};
pub use self::plan_file::read_plan_file;

pub const EXTENSIONS: &[&str] = &["ics", "ical"];
