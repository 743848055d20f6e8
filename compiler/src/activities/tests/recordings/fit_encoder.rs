//! Builds FIT files with a library's encoder, which is independent of dropbag's decoder.

use std::convert::Infallible;
use std::io;

use embedded_io::{ErrorType, Seek, SeekFrom, Write};
use rustyfit::Encoder;
use rustyfit::profile::mesgdef::{FileId, Lap, Record, Session};
use rustyfit::profile::typedef::{DateTime, File, Manufacturer, Sport};
use rustyfit::proto::{FIT, Message};

/// 2027-04-05 at 12:00 UTC, which is 07:00 in Chicago.
pub const START_TIMESTAMP: i64 = 1_806_926_400;

/// The encoder seeks back to complete the header.
#[derive(Default)]
struct Cursor(io::Cursor<Vec<u8>>);

impl ErrorType for Cursor {
    type Error = Infallible;
}

impl Write for Cursor {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        Ok(io::Write::write(&mut self.0, bytes).unwrap())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

impl Seek for Cursor {
    fn seek(&mut self, target: SeekFrom) -> Result<u64, Infallible> {
        let SeekFrom::Current(offset) = target else {
            unreachable!("the encoder seeks from its current position")
        };
        Ok(io::Seek::seek(&mut self.0, io::SeekFrom::Current(offset)).unwrap())
    }
}

/// Builds a message of one type, with these fields set.
macro_rules! message {
    ($kind:ident { $($field:ident: $value:expr),* $(,)? }) => {{
        let mut message = $kind::new();
        $(message.$field = $value;)*
        rustyfit::proto::Message::from(message)
    }};
}
pub(super) use message;

pub fn get_time(seconds: u32) -> DateTime {
    DateTime::from_unix_timestamp(START_TIMESTAMP + i64::from(seconds))
}

pub fn encode_file(file_type: File, messages: impl IntoIterator<Item = Message>) -> Vec<u8> {
    let mut file = FIT::default();
    file.messages.push(message!(FileId {
        r#type: file_type,
        manufacturer: Manufacturer::GARMIN
    }));
    file.messages.extend(messages);
    let mut cursor = Cursor::default();
    Encoder::new().encode(&mut cursor, &mut file).unwrap();
    cursor.0.into_inner()
}

pub fn encode_activity(messages: impl IntoIterator<Item = Message>) -> Vec<u8> {
    encode_file(File::ACTIVITY, messages)
}

pub fn build_session(sport: Sport, start_seconds: u32, seconds: u32, metres: u32) -> Message {
    message!(Session {
        sport: sport,
        start_time: get_time(start_seconds),
        total_timer_time: seconds * 1000,
        total_distance: metres * 100,
        avg_heart_rate: 0,
    })
}

pub fn build_lap(start_seconds: u32) -> Message {
    message!(Lap {
        start_time: get_time(start_seconds),
        total_timer_time: 300_000,
        total_distance: 100_000
    })
}

/// Returns ten minutes of records at 3 m/s and 140 bpm.
pub fn build_records(start_seconds: u32, start_metres: u32) -> Vec<Message> {
    let mut records = Vec::new();
    for index in 0..=60 {
        records.push(message!(Record {
            timestamp: get_time(start_seconds + index * 10),
            distance: (start_metres + index * 30) * 100,
            heart_rate: 140,
        }));
    }
    records
}

pub fn encode_run() -> Vec<u8> {
    let mut messages = build_records(0, 0);
    messages.extend([
        build_lap(0),
        build_lap(300),
        build_session(Sport::RUNNING, 0, 600, 1800),
    ]);
    encode_activity(messages)
}
