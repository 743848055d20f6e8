//! A race's filterable fields at a fixed width, so that a search scans thousands of races and decodes none.

use dropbag_values::geo::Coordinates;
use dropbag_values::sport::Sport;

use super::race::{Origin, Race, RaceStatus, Terrain};

// Byte offsets. Degrees are `f32`, NaN if unknown. The distance set index is a `u32`. The rest are one byte each.
const LATITUDE_OFFSET: usize = 0;
const LONGITUDE_OFFSET: usize = 4;
const DISTANCE_SET_OFFSET: usize = 8;
const SPORT_OFFSET: usize = 12;
const TERRAIN_OFFSET: usize = 13;
const IS_OWN_OFFSET: usize = 14;
const IS_CANCELLED_OFFSET: usize = 15;
const EXTRA_DAYS_OFFSET: usize = 16;

const UNKNOWN_TERRAIN: u8 = u8::MAX;

#[derive(Debug, Clone, Copy)]
pub struct RaceIndexEntry<'a>(pub &'a [u8; RaceIndexEntry::WIDTH]);

impl RaceIndexEntry<'_> {
    pub const WIDTH: usize = 17;

    /// `distance_set_index` is a position in [`DISTANCE_SETS`](super::DISTANCE_SETS).
    pub fn encode(race: &Race, distance_set_index: u32) -> [u8; RaceIndexEntry::WIDTH] {
        let latitude = race.coordinates.map_or(f64::NAN, Coordinates::latitude) as f32;
        let longitude = race.coordinates.map_or(f64::NAN, Coordinates::longitude) as f32;
        let mut bytes = [0; RaceIndexEntry::WIDTH];
        bytes[LATITUDE_OFFSET..][..4].copy_from_slice(&latitude.to_le_bytes());
        bytes[LONGITUDE_OFFSET..][..4].copy_from_slice(&longitude.to_le_bytes());
        bytes[DISTANCE_SET_OFFSET..][..4].copy_from_slice(&distance_set_index.to_le_bytes());
        bytes[SPORT_OFFSET] = race.sport as u8;
        bytes[TERRAIN_OFFSET] = race
            .terrain
            .map_or(UNKNOWN_TERRAIN, |terrain| terrain as u8);
        bytes[IS_OWN_OFFSET] = (race.origin == Origin::Own).into();
        bytes[IS_CANCELLED_OFFSET] = (race.status == Some(RaceStatus::Cancelled)).into();
        bytes[EXTRA_DAYS_OFFSET] = race.extra_day_count;
        bytes
    }

    pub fn get_coordinates(self) -> Option<Coordinates> {
        let latitude = f32::from_le_bytes(self.read_four_bytes(LATITUDE_OFFSET));
        let longitude = f32::from_le_bytes(self.read_four_bytes(LONGITUDE_OFFSET));
        if latitude.is_nan() {
            return None;
        }
        Coordinates::new(latitude.into(), longitude.into()).ok()
    }

    pub fn get_distance_set_index(self) -> usize {
        u32::from_le_bytes(self.read_four_bytes(DISTANCE_SET_OFFSET)) as usize
    }

    pub fn get_extra_day_count(self) -> u8 {
        self.0[EXTRA_DAYS_OFFSET]
    }

    pub fn has_sport(self, sport: Sport) -> bool {
        self.0[SPORT_OFFSET] == sport as u8
    }

    /// Returns `None` if the race's terrain is unknown.
    pub fn has_terrain(self, terrain: Terrain) -> Option<bool> {
        match self.0[TERRAIN_OFFSET] {
            UNKNOWN_TERRAIN => None,
            stored_terrain => Some(stored_terrain == terrain as u8),
        }
    }

    pub fn is_own(self) -> bool {
        self.0[IS_OWN_OFFSET] != 0
    }

    pub fn is_cancelled(self) -> bool {
        self.0[IS_CANCELLED_OFFSET] != 0
    }

    fn read_four_bytes(self, offset: usize) -> [u8; 4] {
        self.0.as_chunks().0[offset / 4]
    }
}
