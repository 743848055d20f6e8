//! Errors, warnings and notes about a seed's files.

mod grouping;
mod message;

pub use grouping::group_diagnostics;
pub use message::{Diagnostic, Severity};
