//! Classifies an export's name for a type of activity, in any of its languages.

use dropbag_pack::activities::Venue;
use dropbag_values::sport::{NormalizedName, Sport};
use serde::{Deserialize, Serialize};

const VENUE_STEMS: [(Venue, &str); 5] = [
    (
        Venue::OpenWater,
        "open_water freiwasser eau_libre abiertas abertas acque_libere oppet_vatten オープン",
    ),
    (
        Venue::Pool,
        "pool lap_swim schwimmbad zwembad piscin bassang basseng basen бассейн プール 泳池",
    ),
    (
        Venue::Indoor,
        "indoor virtu treadmill _spin _erg_ laufband loopband lopband lobeband molle tapis cinta esteira \
         _en_sala salle interieur biezn дорожк トレッドミル 屋内 室内 室內 跑步机 跑步機",
    ),
    (Venue::Trail, "trail terrang terreng トレイル 越野"),
    (
        Venue::Track,
        "_track_ bahn _baan piste pista _bane トラック",
    ),
];

const ASSISTED_STEMS: &str = "_e_bik _ebik _e_mountain _emountain _e_mtb _emtb electri elektri eletri elettri \
                              elcyk elsyk _vae_ downhill alpine_ski ski_alpin resort";
const VIRTUAL_STEMS: &str = "virtu zwift バーチャル 虚拟 виртуал";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct ActivityType {
    pub sport: Sport,
    pub venue: Option<Venue>,
    /// A motor or a lift did part of the work.
    pub is_assisted: bool,
    /// The distance is simulated.
    pub is_virtual: bool,
}

impl ActivityType {
    /// Parses "trail_running", "VirtualRide" or "Schwimmbadschwimmen". An unknown `name` is [`Sport::Other`].
    pub fn parse(name: &str) -> Self {
        let sport = Sport::from_type_name(name).unwrap_or(Sport::Other);
        Self::from_sport_and_name(sport, name)
    }

    /// Takes everything but the sport from `name`.
    pub fn from_sport_and_name(sport: Sport, name: &str) -> Self {
        let words = NormalizedName::new(name);
        let venue = match sport {
            Sport::Other | Sport::Ski => None,
            _ => VENUE_STEMS
                .iter()
                .find(|(_, stems)| words.contains_stem(stems))
                .map(|(venue, _)| *venue),
        };
        Self {
            sport,
            venue,
            is_assisted: matches!(sport, Sport::Ride | Sport::Ski)
                && words.contains_stem(ASSISTED_STEMS),
            is_virtual: words.contains_stem(VIRTUAL_STEMS),
        }
    }

    /// If the sport is unknown, takes the one that a `title` such as "Morning Run" names.
    pub fn or_from_title(mut self, title: &str) -> Self {
        if self.sport == Sport::Other {
            self.sport = Sport::from_title(title).unwrap_or(Sport::Other);
        }
        self
    }

    /// Sets the venue to indoor, unless the type's name gave another.
    pub fn mark_indoor(&mut self) {
        self.venue = self.venue.or(Some(Venue::Indoor));
    }
}

/// Returns true for the `workout_type` of a running race or a bike race in Strava's API.
pub fn is_strava_race_type(workout_type: f64) -> bool {
    workout_type == 1.0 || workout_type == 11.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn type_name_gives_venue() {
        let names = [
            "Treadmill Running",
            "Freiwasserschwimmen",
            "track_running",
            "Running",
        ];
        let expected = [
            Some(Venue::Indoor),
            Some(Venue::OpenWater),
            Some(Venue::Track),
            None,
        ];
        assert_eq!(names.map(|name| ActivityType::parse(name).venue), expected);
    }

    #[test]
    fn motor_and_lift_types_are_assisted() {
        for name in [
            "EBikeRide",
            "E-Bike Ride",
            "e_bike_fitness",
            "EMountainBikeRide",
            "AlpineSki",
        ] {
            assert!(ActivityType::parse(name).is_assisted, "{name}");
        }
        for name in ["Ride", "Commute Bike", "NordicSki", "Downhill Running"] {
            assert!(!ActivityType::parse(name).is_assisted, "{name}");
        }
    }
}
