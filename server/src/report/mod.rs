//! Renders training as HTML with inline SVG: a page for the whole season, and a view of one call.
//!
//! Every figure comes from the code behind a tool. All markup goes through maud, which escapes a
//! seed's text. No card needs a script.

mod cards;
mod chart;
mod components;
mod document;
mod format;
mod measure;
mod page;
mod period;
mod views;
mod week_status;

pub(crate) use document::render_shell;
pub use page::render_report;
pub(crate) use views::{View, find_view};
