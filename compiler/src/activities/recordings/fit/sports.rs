//! Maps the FIT profile's `sport` and `sub_sport` numbers to an activity type.

use dropbag_pack::activities::Venue;
use dropbag_values::sport::Sport;

use crate::activities::activity_type::ActivityType;

const ALPINE_SKIING: u8 = 13;
const E_BIKING: u8 = 21;
const VIRTUAL_SUB_SPORT: u8 = 58;
/// Downhill, and the three kinds of e-bike.
const ASSISTED_SUB_SPORTS: [u8; 4] = [9, 28, 47, 127];

pub fn get_activity_type(sport_number: Option<u8>, sub_sport_number: Option<u8>) -> ActivityType {
    let sport_number = sport_number.unwrap_or_default();
    let sub_sport_number = sub_sport_number.unwrap_or_default();
    let sport = get_sport(sport_number, sub_sport_number);
    let venue = match sport {
        Sport::Other | Sport::Ski => None,
        _ => get_venue(sub_sport_number),
    };
    ActivityType {
        sport,
        venue,
        is_assisted: matches!(sport_number, ALPINE_SKIING | E_BIKING)
            || ASSISTED_SUB_SPORTS.contains(&sub_sport_number),
        is_virtual: sub_sport_number == VIRTUAL_SUB_SPORT,
    }
}

fn get_sport(sport_number: u8, sub_sport_number: u8) -> Sport {
    match (sport_number, sub_sport_number) {
        (3, _) | (_, 32..=34) => Sport::Transition,
        (_, 79) => Sport::Duathlon,
        (18, _) => Sport::Triathlon,
        // 66 and 65 are wheelchair runs and walks.
        (1 | 66, _) => Sport::Run,
        (2 | E_BIKING, _) => Sport::Ride,
        (5, _) => Sport::Swim,
        // Walking, hiking and snowshoeing.
        (11 | 17 | 35 | 65, _) => Sport::Walk,
        (12 | ALPINE_SKIING, _) => Sport::Ski,
        (15, _) => Sport::Row,
        // Paddling, stand-up paddleboarding, kayaking and canoeing.
        (19 | 37 | 41 | 88, _) => Sport::Paddle,
        // Under "generic", "fitness equipment" and "training", the sub-sport names the sport.
        (_, 1 | 45) => Sport::Run,
        (_, 5 | 6) => Sport::Ride,
        (_, 14) => Sport::Row,
        (_, 17) => Sport::Swim,
        (_, 20) => Sport::Strength,
        (_, 25) => Sport::Ski,
        (_, 27) => Sport::Walk,
        (_, 43 | 44) => Sport::Yoga,
        _ => Sport::Other,
    }
}

fn get_venue(sub_sport_number: u8) -> Option<Venue> {
    match sub_sport_number {
        1 | 5 | 6 | 14 | 27 | 45 | VIRTUAL_SUB_SPORT | 86..=88 => Some(Venue::Indoor),
        3 => Some(Venue::Trail),
        4 | 13 => Some(Venue::Track),
        17 => Some(Venue::Pool),
        18 => Some(Venue::OpenWater),
        _ => None,
    }
}
