//! The commands that read or write a seed directory. Sealed files do not contain them.

mod build;
mod cache;
mod check;
pub mod cli;
mod compile;
mod diff;
mod fetch;
mod init;
mod schedule;
