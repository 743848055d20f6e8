use crc::{CRC_16_ARC, Crc};
use dropbag_pack::activities::{Activity, DETAILS};
use rustyfit::profile::mesgdef::{self, Event, Length, Session, TimeInZone};
use rustyfit::profile::typedef::{
    self, DateTime, EventType, File, LengthType, LocalDateTime, MesgNum, Sport, SubSport,
};

use super::fit_encoder::{
    START_TIMESTAMP, build_lap, build_records, build_session, encode_activity, encode_file,
    encode_run, get_time, message,
};
use crate::activities::tests::scenario::{compile_files, list_activities, open_pack, read_file};

const RUN_LINE: &str = "2027-04-05 07:00-05 run 1800m 0:10:00 140bpm laps=2";

fn read_activity(bytes: &[u8]) -> Activity<'static> {
    list_activities(&compile_files("", &[("a.fit", bytes)])).remove(0)
}

/// Returns the seconds of the first kilometre of the activity at `index`.
fn read_first_split(bytes: &[u8], index: usize) -> f64 {
    let pack = open_pack(&compile_files("", &[("a.fit", bytes)]));
    let details = pack.open_list(DETAILS).unwrap().get(index).unwrap();
    details.kilometre_splits[0].duration.seconds().round()
}

fn add_header_and_checksum(data: &[u8]) -> Vec<u8> {
    let mut bytes = [
        &[12, 0x10, 0, 0],
        &(data.len() as u32).to_le_bytes(),
        b".FIT",
        data,
    ]
    .concat();
    bytes.extend(Crc::<u16>::new(&CRC_16_ARC).checksum(&bytes).to_le_bytes());
    bytes
}

#[test]
fn local_offset_is_kept_only_if_some_zone_has_it() {
    let read_with_offset = |hours: i64| {
        let local_timestamp = LocalDateTime::from_unix_timestamp(START_TIMESTAMP + hours * 3600);
        let mut activity = mesgdef::Activity::new();
        activity.timestamp = get_time(0);
        activity.local_timestamp = local_timestamp;
        read_file(
            "a.FIT",
            encode_activity([build_session(Sport::RUNNING, 0, 600, 2004), activity.into()]),
        )
    };
    assert_eq!(
        read_with_offset(13),
        ["2027-04-06 01:00+13 run 2004m 0:10:00"]
    );
    assert_eq!(
        read_with_offset(-9000),
        ["2027-04-05 07:00-05 run 2004m 0:10:00"]
    );
}

#[test]
fn multisport_is_split_into_legs() {
    let bytes = encode_activity([
        build_lap(0),
        build_session(Sport::SWIMMING, 0, 900, 750),
        build_session(Sport::TRANSITION, 900, 40, 0),
        build_lap(940),
        build_session(Sport::CYCLING, 940, 2400, 20_000),
    ]);
    let expected = [
        "2027-04-05 07:00-05 swim 750m 0:15:00 laps=1 leg",
        "2027-04-05 07:15-05 transition 0:00:40 leg",
        "2027-04-05 07:15-05 ride 20000m 0:40:00 laps=1 leg",
    ];
    assert_eq!(read_file("a.fit", bytes), expected);
}

#[test]
fn leg_is_measured_from_its_own_start() {
    let sessions = vec![
        build_session(Sport::CYCLING, 0, 600, 1800),
        build_session(Sport::RUNNING, 610, 600, 1800),
    ];
    let bytes = encode_activity([build_records(0, 0), build_records(610, 1830), sessions].concat());
    assert_eq!(read_first_split(&bytes, 1), 333.0);
}

#[test]
fn timer_events_are_left_out_of_splits() {
    let build_event = |seconds, event_type| {
        message!(Event {
            timestamp: get_time(seconds),
            event: typedef::Event::TIMER,
            event_type: event_type
        })
    };
    let mut messages = build_records(0, 0);
    messages.extend([
        build_event(100, EventType::STOP_ALL),
        build_event(125, EventType::START),
        build_session(Sport::RUNNING, 0, 575, 1800),
    ]);
    assert_eq!(read_first_split(&encode_activity(messages), 0), 308.0);
}

#[test]
fn samples_fill_in_incomplete_summary() {
    let mut messages = build_records(0, 0);
    messages.push(build_session(Sport::RUNNING, 0, 600, 0));
    assert_eq!(
        read_file("a.fit", encode_activity(messages)),
        ["2027-04-05 07:00-05 run 1800m 0:10:00 140bpm"]
    );
}

#[test]
fn damaged_file_keeps_its_summary_without_analysis() {
    let mut bytes = encode_run();
    assert_eq!(read_activity(&bytes).analysis.best_efforts.len(), 3);
    *bytes.last_mut().unwrap() ^= 1;
    let warning = "warning activities/a.fit: the file is damaged: its checksum does not match; the \
                   summary of what was read is kept, without analysis";
    assert_eq!(read_file("a.fit", &bytes), [RUN_LINE, warning]);
    assert_eq!(read_activity(&bytes).analysis.best_efforts, []);
}

#[test]
fn truncated_file_is_summarised_from_its_samples() {
    let bytes = encode_activity(build_records(0, 0));
    let lines = read_file("a.fit", &bytes[..bytes.len() - 4]);
    assert_eq!(lines[0], "2027-04-05 07:00-05 other 1770m 0:09:50 140bpm");
    assert!(lines[1].contains("the file is truncated"), "{lines:?}");
}

#[test]
fn zero_header_checksum_and_padding_are_not_damage() {
    let mut bytes = encode_run();
    bytes[12..14].fill(0);
    bytes.extend([0; 5]);
    assert_eq!(read_file("a.fit", bytes), [RUN_LINE]);
}

#[test]
fn big_endian_fields_and_compressed_timestamps_are_decoded() {
    // Local type 0 is a record with a timestamp and a distance, and type 1 has only the distance.
    let mut data = vec![
        0x40, 0, 1, 0, 20, 2, 253, 4, 0x86, 5, 4, 0x86, 0x41, 0, 1, 0, 20, 1, 5, 4, 0x86, 0,
    ];
    data.extend(get_time(0).0.to_be_bytes());
    data.extend([0; 4]);
    for index in 1..=10 {
        data.push(0xA0 | (get_time(20 * index).0 & 0x1F) as u8);
        data.extend((6000 * index).to_be_bytes());
    }
    assert_eq!(
        read_file("a.fit", add_header_and_checksum(&data)),
        ["2027-04-05 07:00-05 other 600m 0:03:20"]
    );
}

#[test]
fn file_with_too_many_laps_is_skipped() {
    // The definition of a lap with no fields, then its messages.
    let mut data = vec![0x40, 0, 0, 19, 0, 0];
    data.extend([0; 10_001]);
    let warning = "warning activities/a.fit: skipped: an activity has over 1000000 samples, or over 10000 laps";
    assert_eq!(
        read_file("a.fit", add_header_and_checksum(&data)),
        [warning]
    );
}

#[test]
fn file_without_dated_activity_reports_reason() {
    let cases = [
        (
            encode_activity([message!(Session {
                start_time: DateTime(5000)
            })]),
            "did not know the date",
        ),
        (
            b"<html>Sign in</html>".to_vec(),
            "skipped: it is not a FIT file",
        ),
        (encode_file(File::SETTINGS, []), "not used"),
    ];
    for (bytes, expected) in cases {
        let lines = read_file("a.fit", bytes);
        assert!(lines.len() == 1 && lines[0].contains(expected), "{lines:?}");
    }
}

#[test]
fn zones_are_read_from_device() {
    let mut messages = build_records(0, 0);
    messages.extend([
        message!(TimeInZone {
            reference_mesg: MesgNum::SESSION,
            hr_zone_high_boundary: vec![95, 114, 133, 152, 171, 190].into()
        }),
        build_session(Sport::RUNNING, 0, 600, 1800),
    ]);
    let analysis = read_activity(&encode_activity(messages)).analysis;
    assert_eq!(
        analysis.device_settings.hr_zones,
        Some([114, 133, 152, 171])
    );
    assert_eq!(analysis.heart_rates.sum_seconds(140..141), 600);
}

#[test]
fn treadmill_and_virtual_runs_set_no_record() {
    for sub_sport in [SubSport::TREADMILL, SubSport::VIRTUAL_ACTIVITY] {
        let mut messages = build_records(0, 0);
        messages.push(message!(Session {
            sport: Sport::RUNNING,
            sub_sport: sub_sport,
            start_time: get_time(0)
        }));
        assert_eq!(
            read_activity(&encode_activity(messages))
                .analysis
                .best_efforts,
            []
        );
    }
}

#[test]
fn pool_pace_excludes_rests() {
    let build_length = |length_type| {
        message!(Length {
            start_time: get_time(0),
            total_timer_time: 30_000,
            length_type: length_type
        })
    };
    let bytes = encode_activity([
        build_length(LengthType::ACTIVE),
        build_length(LengthType::IDLE),
        build_length(LengthType::ACTIVE),
        message!(Session {
            sport: Sport::SWIMMING,
            start_time: get_time(0),
            total_timer_time: 90_000,
            total_distance: 6000,
            pool_length: 3000,
        }),
    ]);
    assert_eq!(
        read_activity(&bytes)
            .get_speed()
            .unwrap()
            .metres_per_second(),
        1.0
    );
}
