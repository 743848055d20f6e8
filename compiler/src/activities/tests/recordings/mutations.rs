//! No edit to a recording causes a panic.

use crc::{CRC_16_ARC, Crc};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::fit_encoder::encode_run;
use super::gpx::GPX;
use super::tcx::TCX;
use crate::activities::entry::SourceFormat;
use crate::activities::recordings::read_recording;

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn edited_xml_causes_no_panic(
        edits in prop::collection::vec((any::<Index>(), "[0-9]{1,12}|e[0-9]{3}|[-:.<>\"é ]{0,3}"), 1..4),
    ) {
        for (format, text) in [(SourceFormat::Gpx, GPX), (SourceFormat::Tcx, TCX)] {
            let mut bytes = text.as_bytes().to_vec();
            for (index, replacement) in &edits {
                let index = index.index(bytes.len());
                bytes.splice(index..=index, replacement.bytes());
            }
            let parsed = read_recording(format, "a", &bytes);
            prop_assert!(parsed.entries.len() + parsed.skipped_count + parsed.unused_files.len() > 0);
        }
    }

    #[test]
    fn edited_fit_causes_no_panic(edits in prop::collection::vec(any::<(Index, u8)>(), 1..8)) {
        let mut bytes = encode_run();
        bytes.truncate(bytes.len() - 2);
        for (index, replacement) in edits {
            *index.get_mut(&mut bytes) = replacement;
        }
        // A valid checksum lets the edits reach the analysis.
        bytes.extend(Crc::<u16>::new(&CRC_16_ARC).checksum(&bytes).to_le_bytes());
        let parsed = read_recording(SourceFormat::Fit, "a", &bytes);
        prop_assert!(parsed.entries.len() + parsed.skipped_count + parsed.unused_files.len() > 0);
    }
}
