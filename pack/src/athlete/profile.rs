//! The manifest's `[athlete]` section.

use chrono::NaiveDate;
use dropbag_values::units::Mass;
use serde::{Deserialize, Serialize};

use super::finish::Finish;
use crate::container::Record;

pub const ATHLETE: Record<AthleteProfile> = Record::named("athlete");

/// Every field is optional. Heart rates are in beats per minute.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct AthleteProfile {
    /// Less than `max_hr`.
    pub resting_hr: Option<u16>,
    pub max_hr: Option<u16>,
    /// Lactate threshold heart rate, between `resting_hr` and `max_hr`.
    pub lthr: Option<u8>,
    /// The lower bounds of zones 2 to 5, strictly ascending.
    pub hr_zones: Option<[u8; 4]>,
    /// Functional threshold power on the bike, in watts.
    pub ftp: Option<u16>,
    pub sex: Option<Sex>,
    pub weight: Option<Mass>,
    /// Race queries, as typed.
    pub goals: Vec<String>,
    pub results: Vec<RaceResult>,
}

/// Selects the constants of the training impulse.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sex {
    Female,
    Male,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RaceResult {
    pub name: Option<String>,
    pub date: Option<NaiveDate>,
    pub finish: Finish,
}
