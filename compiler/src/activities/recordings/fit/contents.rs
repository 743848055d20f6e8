//! Collects the messages of a FIT file that describe its activities.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use dropbag_pack::activities::ActivityMetrics;
use dropbag_values::geo::Coordinates;

use super::decoder::Message;
use super::profile::{
    LAP_FIELDS, SESSION_FIELDS, SummaryFields, activity, event, file_id, hr_zone, intensity, lap,
    length, record, session, sport, summary, time_in_zone, workout, workout_step, zones_target,
};
use super::sports::get_activity_type;
use crate::activities::activity_type::ActivityType;
use crate::activities::entry::RawMetrics;
use crate::activities::recordings::sample::{
    Lap, LapRole, MAX_LAP_COUNT, MAX_SAMPLE_COUNT, Pause, Sample,
};

/// The FIT epoch, 1989-12-31, in seconds since the Unix epoch.
const FIT_EPOCH: f64 = 631_065_600.0;
/// A lower timestamp counts from when the device was switched on.
const MIN_DATED_TIMESTAMP: u32 = 0x1000_0000;
const SEMICIRCLES_PER_DEGREE: f64 = (1_u32 << 31) as f64 / 180.0;

/// All times are in seconds since the Unix epoch.
#[derive(Default)]
pub struct Contents {
    /// The file holds settings, a workout or a course.
    pub is_other_file: bool,
    pub manufacturer: Option<u16>,
    /// How far the device's clock was ahead of UTC.
    pub offset_seconds: Option<i64>,
    pub workout_name: String,
    /// For a file without sessions.
    pub activity_type: Option<ActivityType>,
    pub sessions: Vec<Session>,
    pub laps: Vec<TimedLap>,
    pub lengths: Vec<TimedLength>,
    pub samples: Vec<Sample>,
    pub pauses: Vec<Pause>,
    pub roles_by_step: BTreeMap<u16, LapRole>,
    pub ftp: Option<u16>,
    /// The upper bounds of the heart-rate zones of the whole file.
    pub hr_boundaries: Vec<u8>,
    pub hr_boundaries_by_session: BTreeMap<usize, Vec<u8>>,
    stop_time: Option<f64>,
    /// In sixteenths of a metre.
    compressed_odometer: u32,
}

pub struct Session {
    /// The position among the file's sessions.
    pub index: usize,
    pub start_time: Option<f64>,
    pub activity_type: ActivityType,
    pub metrics: ActivityMetrics,
    pub elapsed_seconds: Option<f64>,
    pub pool_metres: Option<f64>,
    pub ftp: Option<u16>,
}

pub struct TimedLap {
    pub start_time: Option<f64>,
    pub lap: Lap,
}

pub struct TimedLength {
    pub start_time: Option<f64>,
    pub seconds: f64,
    pub is_rest: bool,
}

impl Contents {
    /// Breaks if the file is not an activity, or is over a limit.
    pub fn add_message(&mut self, message: &Message) -> ControlFlow<()> {
        match message.get_message_number() {
            record::MESSAGE => self.add_sample(message),
            event::MESSAGE => self.add_event(message),
            // The files that are chained to an activity have ids of their own.
            file_id::MESSAGE if self.sessions.is_empty() => self.add_file_id(message),
            session::MESSAGE => self
                .sessions
                .push(parse_session(message, self.sessions.len())),
            lap::MESSAGE => self.laps.push(parse_lap(message)),
            length::MESSAGE => self.lengths.push(parse_length(message)),
            activity::MESSAGE => self.add_offset(message),
            workout::MESSAGE => self.workout_name = message.get_text(workout::NAME),
            workout_step::MESSAGE => self.add_workout_step(message),
            sport::MESSAGE => {
                let sub_sport = message.get_integer(sport::SUB_SPORT);
                self.activity_type = Some(get_activity_type(
                    message.get_integer(sport::SPORT),
                    sub_sport,
                ));
            }
            zones_target::MESSAGE => self.ftp = message.get_integer(zones_target::THRESHOLD_POWER),
            hr_zone::MESSAGE => self
                .hr_boundaries
                .extend(message.get_integer::<u8>(hr_zone::HIGH_BPM)),
            time_in_zone::MESSAGE => self.add_session_zones(message),
            _ => {}
        }
        if self.is_other_file || self.is_over_limit() {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }

    pub fn is_over_limit(&self) -> bool {
        let lap_count = self
            .sessions
            .len()
            .max(self.laps.len())
            .max(self.lengths.len());
        self.samples.len().max(self.pauses.len()) > MAX_SAMPLE_COUNT || lap_count > MAX_LAP_COUNT
    }

    fn add_file_id(&mut self, message: &Message) {
        self.manufacturer = message.get_integer(file_id::MANUFACTURER);
        if let Some(file_type) = message.get_integer(file_id::TYPE) {
            self.is_other_file = !file_id::ACTIVITY_TYPES.contains(&file_type);
        }
    }

    fn add_offset(&mut self, message: &Message) {
        let local_timestamp = message.get_integer::<i64>(activity::LOCAL_TIMESTAMP);
        let (Some(local_timestamp), Some(timestamp)) = (local_timestamp, message.timestamp) else {
            return;
        };
        let offset_seconds = local_timestamp - i64::from(timestamp);
        // Apps that do not know the time zone write UTC as the local time.
        if offset_seconds != 0 || self.manufacturer == Some(file_id::GARMIN) {
            self.offset_seconds = Some(offset_seconds);
        }
    }

    fn add_sample(&mut self, message: &Message) {
        let Some(time) = convert_timestamp(message.timestamp) else {
            return;
        };
        let odometer = match message.get_scaled(record::DISTANCE, 100.0) {
            Some(metres) => Some(metres),
            None => self.read_compressed_odometer(message),
        };
        self.samples.push(Sample {
            time,
            position: parse_position(message),
            odometer,
            altitude: parse_altitude(message),
            heart_rate: message.get_integer(record::HEART_RATE),
            watts: message.get_integer(record::POWER),
            cadence: message.get_integer(record::CADENCE),
            is_after_pause: false,
        });
    }

    /// The field holds 12 bits of speed, then the low 12 bits of the odometer.
    fn read_compressed_odometer(&mut self, message: &Message) -> Option<f64> {
        let &[low, middle, high] = message.get_bytes(record::COMPRESSED_SPEED_DISTANCE) else {
            return None;
        };
        if [low, middle, high] == [u8::MAX; 3] {
            return None;
        }
        let low_bits = u32::from_le_bytes([low, middle, high, 0]) >> 12;
        let step = low_bits.wrapping_sub(self.compressed_odometer) & 0xFFF;
        self.compressed_odometer = self.compressed_odometer.wrapping_add(step);
        Some(f64::from(self.compressed_odometer) / 16.0)
    }

    fn add_event(&mut self, message: &Message) {
        if message.get_integer(event::EVENT) != Some(event::TIMER) {
            return;
        }
        let Some(time) = convert_timestamp(message.timestamp) else {
            return;
        };
        match message.get_integer(event::TYPE) {
            Some(event::STOP | event::STOP_ALL) => self.stop_time = self.stop_time.or(Some(time)),
            Some(event::START) => {
                if let Some(start) = self.stop_time.take() {
                    self.pauses.push(Pause { start, end: time });
                }
            }
            _ => {}
        }
    }

    fn add_workout_step(&mut self, message: &Message) {
        if let Some(index) = message.get_integer(workout_step::INDEX) {
            self.roles_by_step
                .insert(index, parse_role(message, workout_step::INTENSITY));
        }
    }

    fn add_session_zones(&mut self, message: &Message) {
        if message.get_integer(time_in_zone::REFERENCE_MESSAGE) != Some(session::MESSAGE) {
            return;
        }
        let index: u16 = message
            .get_integer(time_in_zone::REFERENCE_INDEX)
            .unwrap_or_default();
        let boundaries = message.get_bytes(time_in_zone::HR_HIGH_BOUNDARIES);
        self.hr_boundaries_by_session
            .insert(index.into(), boundaries.to_vec());
    }
}

fn convert_timestamp(timestamp: Option<u32>) -> Option<f64> {
    let timestamp = timestamp?;
    if timestamp < MIN_DATED_TIMESTAMP {
        return None;
    }
    Some(FIT_EPOCH + f64::from(timestamp))
}

fn parse_position(message: &Message) -> Option<Coordinates> {
    let latitude = message.get_scaled(record::LATITUDE, SEMICIRCLES_PER_DEGREE)?;
    let longitude = message.get_scaled(record::LONGITUDE, SEMICIRCLES_PER_DEGREE)?;
    Coordinates::new(latitude, longitude).ok()
}

fn parse_altitude(message: &Message) -> Option<f32> {
    let value = match message.get_scaled(record::ENHANCED_ALTITUDE, 5.0) {
        Some(value) => value,
        None => message.get_scaled(record::ALTITUDE, 5.0)?,
    };
    Some(value as f32 - 500.0)
}

fn parse_session(message: &Message, index: usize) -> Session {
    let sub_sport = message.get_integer(session::SUB_SPORT);
    Session {
        index,
        start_time: convert_timestamp(message.get_integer(summary::START_TIME)),
        activity_type: get_activity_type(message.get_integer(session::SPORT), sub_sport),
        metrics: parse_metrics(message, &SESSION_FIELDS),
        elapsed_seconds: message.get_scaled(summary::ELAPSED_TIME, 1000.0),
        pool_metres: message.get_scaled(session::POOL_LENGTH, 100.0),
        ftp: message.get_integer(session::THRESHOLD_POWER),
    }
}

fn parse_lap(message: &Message) -> TimedLap {
    let trigger = message.get_integer(lap::TRIGGER).unwrap_or_default();
    TimedLap {
        start_time: convert_timestamp(message.get_integer(summary::START_TIME)),
        lap: Lap {
            metrics: parse_metrics(message, &LAP_FIELDS),
            role: parse_role(message, lap::INTENSITY),
            is_automatic: lap::AUTOMATIC_TRIGGERS.contains(&trigger),
            step_index: message.get_integer(lap::STEP_INDEX),
        },
    }
}

fn parse_length(message: &Message) -> TimedLength {
    TimedLength {
        start_time: convert_timestamp(message.get_integer(length::START_TIME)),
        seconds: message
            .get_scaled(length::TIMER_TIME, 1000.0)
            .unwrap_or_default(),
        is_rest: message.get_integer(length::TYPE) == Some(length::IDLE),
    }
}

fn parse_metrics(message: &Message, fields: &SummaryFields) -> ActivityMetrics {
    ActivityMetrics::from(RawMetrics {
        metres: message.get_scaled(summary::DISTANCE, 100.0),
        seconds: message.get_scaled(summary::TIMER_TIME, 1000.0),
        average_hr: message.get_scaled(fields.average_hr, 1.0),
        max_hr: message.get_scaled(fields.max_hr, 1.0),
        ascent: message.get_scaled(fields.ascent, 1.0),
        watts: message.get_scaled(fields.average_power, 1.0),
    })
}

fn parse_role(message: &Message, field: u8) -> LapRole {
    match message.get_integer(field) {
        Some(intensity::REST | intensity::RECOVERY) => LapRole::Recovery,
        Some(intensity::WARM_UP | intensity::COOL_DOWN) => LapRole::WarmUpOrCoolDown,
        _ => LapRole::Active,
    }
}
