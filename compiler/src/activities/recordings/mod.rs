//! Reads devices' recordings.
//!
//! The reader of each format fills a `Recording` with samples and laps. From there one pipeline
//! serves all formats: `track` cleans the samples, and `analysis` computes the results.

mod analysis;
mod course;
mod distance;
mod fit;
mod gpx;
mod planned_route;
mod recording;
mod sample;
mod tcx;
mod track;
mod xml;

pub use self::analysis::scale_whole_effort;
pub use self::course::read_course_profile;
use crate::activities::entry::SourceFormat;
use crate::activities::parsed::ParsedActivities;

/// Reads a FIT, GPX or TCX file.
pub fn read_recording(format: SourceFormat, name: &str, bytes: &[u8]) -> ParsedActivities {
    match format {
        SourceFormat::Gpx => gpx::read_gpx(name, &xml::decode_document(bytes)),
        SourceFormat::Tcx => tcx::read_tcx(name, &xml::decode_document(bytes)),
        _ => fit::read_fit(name, bytes),
    }
}
