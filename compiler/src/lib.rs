//! Compiles a seed directory into a pack and diagnostics.
//!
//! The compiler has no clock and no network, so the same files always give the same bytes.

mod build;
mod cache;
mod diagnostic;
mod embed;
mod manifest;
mod manifest_schema;
mod markup;
mod pipeline;
mod profile;
mod seed;
mod service_reply;
mod sheet;

mod exports;

mod activities;
mod athlete;
mod books;
pub mod fetched;
mod places;
mod plan;
mod races;
mod rides;
mod tables;
mod unit_settings;
mod weather;
mod wellness;

pub use build::{Compiled, Options, Progress};
pub use cache::Cache;
pub use diagnostic::{Diagnostic, Severity};
pub use embed::embed_seed;
pub use manifest::parse_units;
pub use manifest_schema::{ManifestSection, describe_manifest};
pub use pipeline::compile;
pub use profile::parse_name;
pub use seed::{MANIFEST_FILE_NAME, fingerprint_seed};
