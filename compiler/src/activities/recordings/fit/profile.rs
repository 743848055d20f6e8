//! The numbers of the FIT profile's messages and fields that dropbag reads.

pub mod file_id {
    pub const MESSAGE: u16 = 0;
    pub const TYPE: u8 = 0;
    pub const MANUFACTURER: u8 = 1;

    /// The values of `TYPE` for an activity and an activity summary.
    pub const ACTIVITY_TYPES: [u8; 2] = [4, 20];
    pub const GARMIN: u16 = 1;
    /// Bkool, Zwift, Rouvy and MyWhoosh.
    pub const SIMULATORS: [u16; 4] = [67, 260, 284, 331];
}

pub mod zones_target {
    pub const MESSAGE: u16 = 7;
    pub const THRESHOLD_POWER: u8 = 3;
}

pub mod hr_zone {
    pub const MESSAGE: u16 = 8;
    pub const HIGH_BPM: u8 = 1;
}

pub mod sport {
    pub const MESSAGE: u16 = 12;
    pub const SPORT: u8 = 0;
    pub const SUB_SPORT: u8 = 1;
}

/// The fields that a session and a lap share, and number differently.
pub struct SummaryFields {
    pub average_hr: u8,
    pub max_hr: u8,
    pub average_power: u8,
    pub ascent: u8,
}

pub const SESSION_FIELDS: SummaryFields = SummaryFields {
    average_hr: 16,
    max_hr: 17,
    average_power: 20,
    ascent: 22,
};
pub const LAP_FIELDS: SummaryFields = SummaryFields {
    average_hr: 15,
    max_hr: 16,
    average_power: 19,
    ascent: 21,
};

/// The fields that a session and a lap share, and number alike.
pub mod summary {
    pub const START_TIME: u8 = 2;
    pub const ELAPSED_TIME: u8 = 7;
    pub const TIMER_TIME: u8 = 8;
    pub const DISTANCE: u8 = 9;
}

pub mod session {
    pub const MESSAGE: u16 = 18;
    pub const SPORT: u8 = 5;
    pub const SUB_SPORT: u8 = 6;
    pub const POOL_LENGTH: u8 = 44;
    pub const THRESHOLD_POWER: u8 = 45;
}

pub mod lap {
    pub const MESSAGE: u16 = 19;
    pub const INTENSITY: u8 = 23;
    pub const TRIGGER: u8 = 24;
    pub const STEP_INDEX: u8 = 71;

    /// The values of `TRIGGER` for time and distance.
    pub const AUTOMATIC_TRIGGERS: [u8; 2] = [1, 2];
}

/// The values of the `INTENSITY` of a lap or a workout step.
pub mod intensity {
    pub const REST: u8 = 1;
    pub const WARM_UP: u8 = 2;
    pub const COOL_DOWN: u8 = 3;
    pub const RECOVERY: u8 = 4;
}

pub mod record {
    pub const MESSAGE: u16 = 20;
    pub const LATITUDE: u8 = 0;
    pub const LONGITUDE: u8 = 1;
    pub const ALTITUDE: u8 = 2;
    pub const HEART_RATE: u8 = 3;
    pub const CADENCE: u8 = 4;
    pub const DISTANCE: u8 = 5;
    pub const POWER: u8 = 7;
    pub const COMPRESSED_SPEED_DISTANCE: u8 = 8;
    pub const ENHANCED_ALTITUDE: u8 = 78;
}

pub mod event {
    pub const MESSAGE: u16 = 21;
    pub const EVENT: u8 = 0;
    pub const TYPE: u8 = 1;

    /// The value of `EVENT` for the timer.
    pub const TIMER: u8 = 0;
    // The values of `TYPE`.
    pub const START: u8 = 0;
    pub const STOP: u8 = 1;
    pub const STOP_ALL: u8 = 4;
}

pub mod workout {
    pub const MESSAGE: u16 = 26;
    pub const NAME: u8 = 8;
}

pub mod workout_step {
    pub const MESSAGE: u16 = 27;
    pub const INTENSITY: u8 = 7;
    pub const INDEX: u8 = 254;
}

pub mod activity {
    pub const MESSAGE: u16 = 34;
    pub const LOCAL_TIMESTAMP: u8 = 5;
}

pub mod length {
    pub const MESSAGE: u16 = 101;
    pub const START_TIME: u8 = 2;
    pub const TIMER_TIME: u8 = 4;
    pub const TYPE: u8 = 12;

    /// The value of `TYPE` for a rest.
    pub const IDLE: u8 = 0;
}

pub mod time_in_zone {
    pub const MESSAGE: u16 = 216;
    pub const REFERENCE_MESSAGE: u8 = 0;
    pub const REFERENCE_INDEX: u8 = 1;
    pub const HR_HIGH_BOUNDARIES: u8 = 6;
}
