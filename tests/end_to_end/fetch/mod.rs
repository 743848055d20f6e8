//! `dropbag fetch`, against a mock of every service on loopback.

mod all_sources;
mod bikereg_responses;
mod calendar;
mod calendar_responses;
mod failures;
mod intervals;
mod intervals_responses;
mod mock;
mod privacy;
mod races;
mod scenario;
#[cfg(unix)]
mod schedule;
mod weather;
mod weather_responses;
