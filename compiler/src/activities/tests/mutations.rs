//! No edit to a list causes a panic.

use dropbag_values::time_zone::Tz;
use dropbag_values::units::Units;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::account_exports::{APPLE_EXPORT, POLAR_SESSION};
use super::json_lists::GARMIN_EXPORT;
use super::vendor_tables::{GERMAN_GARMIN, build_translated_strava_csv};
use crate::activities::merge::merge_entries;
use crate::activities::reader::ActivityReader;
use crate::activities::table::settings::TableSettings;
use crate::exports::archive::FileReader;
use crate::sheet::FileSettings;

/// Reads `bytes` as two files and merges them, without the build's guard against panics.
fn read_and_merge(extension: &str, bytes: &[u8]) {
    let zone = Tz::parse("America/Chicago").unwrap();
    let table_settings = TableSettings {
        seed_units: Units::Metric,
        road_units: None,
        pool_units: None,
        file: FileSettings::default(),
    };
    let reader = ActivityReader {
        zone,
        table_settings,
    };
    let mut entries = Vec::new();
    for name in [format!("a.{extension}"), format!("b.{extension}")] {
        let parsed = match extension {
            "xml" => reader.read_xml(&name, &mut &bytes[..]),
            _ => reader.read_bytes(&name, bytes),
        };
        entries.extend(parsed.entries);
    }
    merge_entries(entries, zone, &mut Vec::new());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn edited_file_causes_no_panic(
        edits in prop::collection::vec((any::<Index>(), "[0-9]{1,12}|[-:.,<>\"é年e ]{0,3}|(?s).?"), 1..4),
    ) {
        let samples = [
            ("csv", GERMAN_GARMIN.to_owned()),
            ("csv", build_translated_strava_csv("Date", "5 févr. 2027, 12:00:00", "Vélo")),
            ("csv", "day,month,year,Run (km),Bike time,pace\n15,4,2027,12,1:05,5:25".to_owned()),
            ("json", GARMIN_EXPORT.to_owned()),
            ("json", POLAR_SESSION.to_owned()),
            ("xml", APPLE_EXPORT.to_owned()),
        ];
        for (extension, text) in samples {
            let mut bytes = text.into_bytes();
            for (index, replacement) in &edits {
                let index = index.index(bytes.len());
                bytes.splice(index..=index, replacement.bytes());
            }
            read_and_merge(extension, &bytes);
        }
    }
}
