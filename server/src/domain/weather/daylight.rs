//! Sunrise and sunset.

use std::ops::Range;

use chrono::{
    DateTime, Datelike, DurationRound, FixedOffset, NaiveDate, NaiveTime, TimeDelta, TimeZone,
};
use dropbag_values::dates::resolve_local_time;
use dropbag_values::geo::Coordinates;
use dropbag_values::time_zone::Tz;
use sunrise::{SolarDay, SolarEvent};

const SECONDS_PER_DEGREE: f64 = 240.0;
/// The days of the year between the March and September equinoxes.
const NORTHERN_SUMMER: Range<u32> = 80..266;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Daylight {
    Between {
        sunrise: DateTime<FixedOffset>,
        sunset: DateTime<FixedOffset>,
    },
    PolarDay,
    PolarNight,
}

impl Daylight {
    /// Calculates the daylight on the local `date`, to the minute.
    pub fn from_date(date: NaiveDate, coordinates: Coordinates, zone: Tz) -> Self {
        let sunrise = get_event_time(SolarEvent::Sunrise, date, coordinates, zone);
        let sunset = get_event_time(SolarEvent::Sunset, date, coordinates, zone);
        if let (Some(sunrise), Some(sunset)) = (sunrise, sunset) {
            return Self::Between { sunrise, sunset };
        }
        let is_summer = NORTHERN_SUMMER.contains(&date.ordinal()) == (coordinates.latitude() > 0.0);
        if is_summer {
            Self::PolarDay
        } else {
            Self::PolarNight
        }
    }

    /// Returns true if `time` is before this day's sunrise or after its sunset.
    pub fn is_dark_at(self, time: DateTime<impl TimeZone>) -> bool {
        match self {
            Self::Between { sunrise, sunset } => time < sunrise || time > sunset,
            Self::PolarDay => false,
            Self::PolarNight => true,
        }
    }
}

fn get_event_time(
    event: SolarEvent,
    date: NaiveDate,
    coordinates: Coordinates,
    zone: Tz,
) -> Option<DateTime<FixedOffset>> {
    // Near the date line, as in Samoa, the civil date differs from the solar date.
    let local_noon =
        resolve_local_time(&zone, date.and_time(NaiveTime::MIN) + TimeDelta::hours(12));
    let solar_offset = TimeDelta::seconds((coordinates.longitude() * SECONDS_PER_DEGREE) as i64);
    let solar_date = (local_noon.naive_utc() + solar_offset).date();

    let position = sunrise::Coordinates::new(coordinates.latitude(), coordinates.longitude())?;
    let time = SolarDay::new(position, solar_date).event_time(event)?;
    let rounded = time.duration_round(TimeDelta::minutes(1)).unwrap_or(time);
    Some(rounded.with_timezone(&zone).fixed_offset())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn calculate_daylight(date: &str, latitude: f64, longitude: f64, zone: &str) -> Daylight {
        let coordinates = Coordinates::new(latitude, longitude).unwrap();
        Daylight::from_date(date.parse().unwrap(), coordinates, Tz::find(zone).unwrap())
    }

    #[test]
    fn times_are_within_two_minutes_of_almanac() {
        for (date, latitude, longitude, zone, expected_times) in [
            (
                "2020-12-21",
                43.0747,
                -89.3842,
                "America/Chicago",
                ["07:26", "16:26"],
            ),
            (
                "2027-03-14",
                43.0747,
                -89.3842,
                "America/Chicago",
                ["07:12", "19:03"],
            ),
            (
                "2027-09-18",
                59.91,
                10.75,
                "Europe/Oslo",
                ["06:51", "19:30"],
            ),
        ] {
            let Daylight::Between { sunrise, sunset } =
                calculate_daylight(date, latitude, longitude, zone)
            else {
                panic!("no sunrise on {date}");
            };
            for (actual, expected) in [sunrise, sunset].into_iter().zip(expected_times) {
                let error = actual.time() - expected.parse::<NaiveTime>().unwrap();
                assert!(
                    error.num_minutes().abs() <= 2,
                    "expected {expected}, found {actual}"
                );
            }
        }
    }

    #[test]
    fn arctic_site_has_polar_day_and_night() {
        assert_eq!(
            calculate_daylight("2027-06-19", 69.65, 18.96, "Europe/Oslo"),
            Daylight::PolarDay
        );
        assert_eq!(
            calculate_daylight("2027-01-02", 69.65, 18.96, "Europe/Oslo"),
            Daylight::PolarNight
        );
    }

    #[test]
    fn sunrise_near_date_line_is_on_requested_date() {
        let Daylight::Between { sunrise, .. } =
            calculate_daylight("2027-07-01", -13.83, -171.77, "Pacific/Apia")
        else {
            panic!("no sunrise in Apia");
        };
        assert_eq!(sunrise.date_naive().to_string(), "2027-07-01");
    }
}
