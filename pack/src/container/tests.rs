use super::layout::BLOCK_BYTES;
use super::*;

const TITLE: Record<String> = Record::named("title");
const LAPS: List<u32> = List::named("laps");

fn write_pack(lap_count: u32) -> Vec<u8> {
    let mut writer = PackWriter::default();
    writer.put_list(LAPS, 0..lap_count);
    writer.put_record(TITLE, &"Track".to_owned());
    writer.finish()
}

fn read_pack(bytes: Vec<u8>) -> Result<(Option<String>, Vec<u32>), PackError> {
    let pack = Pack::open(bytes.leak())?;
    let laps = pack.open_list(LAPS)?.iter().collect::<Result<_, _>>()?;
    Ok((pack.read_record(TITLE)?, laps))
}

#[test]
fn sections_round_trip() {
    assert_eq!(
        read_pack(write_pack(2000)),
        Ok((Some("Track".into()), (0..2000).collect()))
    );
    assert_eq!(
        read_pack(PackWriter::default().finish()),
        Ok((None, vec![]))
    );
}

#[test]
fn flipped_bit_or_truncation_asks_for_a_rebuild() {
    let original = write_pack(10);
    for index in 0..original.len() {
        let mut flipped = original.clone();
        flipped[index] ^= 1 << (index % 8);
        for damaged in [flipped, original[..index].to_vec()] {
            let message = read_pack(damaged).unwrap_err().to_string();
            assert!(
                message.ends_with("build it again from its seed"),
                "{index}: {message}"
            );
        }
    }
}

#[test]
fn only_blocks_that_are_read_are_verified() {
    let mut bytes = write_pack(10_000);
    let late_lap_offset = bytes.len() - 2 * BLOCK_BYTES;
    bytes[late_lap_offset] ^= 1;
    let pack = Pack::open(bytes.leak()).unwrap();
    assert_eq!(pack.open_list(LAPS).unwrap().get(7), Ok(7));
    assert_eq!(pack.verify(), Err(PackError::Damaged { part: "laps" }));
}

#[test]
fn other_schema_is_incompatible_rather_than_damaged() {
    let mut bytes = write_pack(1);
    bytes[MAGIC.len() + SCHEMA_TAG.len() - 1] = b'x';
    assert_eq!(
        read_pack(bytes),
        Err(PackError::Incompatible {
            expected: SCHEMA_TAG
        })
    );
}

#[test]
fn partition_point_searches_a_sorted_list() {
    let laps = Pack::open(write_pack(100).leak())
        .unwrap()
        .open_list(LAPS)
        .unwrap();
    for (lap, expected_index) in [(0, 0), (42, 42), (500, 100)] {
        assert_eq!(
            laps.partition_point(|&other| other < lap),
            Ok(expected_index)
        );
    }
}
