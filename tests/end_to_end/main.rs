//! Drives the real executable, on fixed data and at a fixed time. One binary, as each would link on its own.

mod client;
mod seed;

mod activities;
mod analysis;
mod athlete;
mod books;
mod catalog;
mod compatibility;
mod diff;
mod fetch;
mod http;
#[cfg(unix)]
mod manual;
mod plan;
mod prep;
mod protocol;
mod races;
mod reference;
mod reload;
mod report;
mod rides;
mod sealed;
mod seed_tests;
mod setup;
mod tables;
mod weather;
mod wellness;
