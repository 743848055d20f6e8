//! The commands of every sealed file.

pub mod cli;
pub mod clock;
pub mod inspect;
pub mod install;
pub mod json_diff;
pub mod report;
pub mod sample;
pub mod serve;
pub mod shell;
pub mod test;
