//! Finds the dated occurrences of the outings that match a filter.

use chrono::{Datelike, NaiveDate};
use dropbag_pack::plan::Effort;
use dropbag_pack::races::Terrain;
use dropbag_pack::rides::{Ride, TimeOfDay};
use dropbag_values::geo::Coordinates;
use dropbag_values::sport::Sport;
use dropbag_values::text::normalize_key;
use dropbag_values::typo::count_typo_edits;
use dropbag_values::units::Distance;

/// The maximum length of a request's date range, and of the search for an outing's next date.
pub const MAX_RANGE_DAYS: usize = 366;

#[derive(Clone, Copy)]
pub struct Area {
    pub centre: Coordinates,
    pub radius: Distance,
}

#[derive(Default)]
pub struct RideFilter {
    pub time_of_day: Option<TimeOfDay>,
    pub sport: Option<Sport>,
    pub terrain: Option<Terrain>,
    pub effort: Option<Effort>,
    pub no_drop: Option<bool>,
    pub area: Option<Area>,
    /// From [`split_words`]. Each must match a word of the outing's text.
    pub query_words: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub struct Occurrence<'a> {
    pub ride: &'a Ride,
    pub date: NaiveDate,
}

/// An outing that nearly matches, or that may match.
#[derive(Debug, PartialEq)]
pub struct Exclusion<'a> {
    pub ride: &'a Ride,
    pub reason: ExclusionReason,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ExclusionReason {
    /// It uses one of the weekdays, but is out of season or in another week of the month.
    NotScheduled,
    OtherEffort,
    UnknownEffort,
    UnknownTerrain,
    UnknownDropPolicy,
    UnknownLocation,
}

#[derive(Default)]
pub struct SearchResult<'a> {
    /// By date, then in the order of the input.
    pub occurrences: Vec<Occurrence<'a>>,
    pub exclusions: Vec<Exclusion<'a>>,
}

pub fn search_rides<'a>(
    rides: &'a [Ride],
    dates: &[NaiveDate],
    filter: &RideFilter,
) -> SearchResult<'a> {
    let mut result = SearchResult::default();
    for ride in rides {
        if filter.has_conflicting_field(ride) {
            continue;
        }
        let mut ride_dates = dates.to_vec();
        ride_dates.retain(|&date| ride.occurs_on(date));
        if ride_dates.is_empty() {
            if shares_weekday(ride, dates) {
                result.exclusions.push(Exclusion {
                    ride,
                    reason: ExclusionReason::NotScheduled,
                });
            }
        } else if let Some(reason) = filter.find_exclusion_reason(ride) {
            result.exclusions.push(Exclusion { ride, reason });
        } else {
            for date in ride_dates {
                result.occurrences.push(Occurrence { ride, date });
            }
        }
    }
    result.occurrences.sort_by_key(|occurrence| occurrence.date);
    result
}

pub fn find_next_date(ride: &Ride, first_date: NaiveDate) -> Option<NaiveDate> {
    first_date
        .iter_days()
        .take(MAX_RANGE_DAYS + 1)
        .find(|&date| ride.occurs_on(date))
}

pub fn split_words(text: &str) -> Vec<String> {
    normalize_key(text)
        .split_terminator('_')
        .map(str::to_owned)
        .collect()
}

impl RideFilter {
    /// Returns true if a known field rules the outing out.
    fn has_conflicting_field(&self, ride: &Ride) -> bool {
        if let (Some(time_of_day), Some(start)) = (self.time_of_day, ride.start)
            && !start.is_during(time_of_day)
        {
            return true;
        }
        if let (Some(area), Some(coordinates)) = (self.area, ride.coordinates)
            && area.centre.distance_to(coordinates) > area.radius
        {
            return true;
        }
        are_known_and_different(self.sport, Some(ride.sport))
            || are_known_and_different(self.terrain, ride.terrain)
            || are_known_and_different(self.no_drop, ride.no_drop)
            || !self.matches_query(ride)
    }

    fn find_exclusion_reason(&self, ride: &Ride) -> Option<ExclusionReason> {
        if self.effort.is_some() && ride.efforts.is_empty() {
            Some(ExclusionReason::UnknownEffort)
        } else if self
            .effort
            .is_some_and(|effort| !ride.efforts.contains(&effort))
        {
            Some(ExclusionReason::OtherEffort)
        } else if self.terrain.is_some() && ride.terrain.is_none() {
            Some(ExclusionReason::UnknownTerrain)
        } else if self.no_drop.is_some() && ride.no_drop.is_none() {
            Some(ExclusionReason::UnknownDropPolicy)
        } else if self.area.is_some() && ride.coordinates.is_none() {
            Some(ExclusionReason::UnknownLocation)
        } else {
            None
        }
    }

    fn matches_query(&self, ride: &Ride) -> bool {
        if self.query_words.is_empty() {
            return true;
        }
        let mut words = split_words(&ride.name);
        for text in [
            &ride.organiser,
            &ride.meeting_place,
            &ride.town,
            &ride.pace,
            &ride.notes,
        ]
        .into_iter()
        .flatten()
        {
            words.extend(split_words(text));
        }
        // Notes are excluded from typo matching, as long text has a near match for almost any word.
        let name_words = split_words(&ride.name);
        self.query_words.iter().all(|query_word| {
            words.iter().any(|word| word.starts_with(query_word))
                || name_words
                    .iter()
                    .any(|word| count_typo_edits(query_word, word).is_some())
        })
    }
}

fn are_known_and_different<T: PartialEq>(requested: Option<T>, actual: Option<T>) -> bool {
    requested.is_some() && actual.is_some() && requested != actual
}

fn shares_weekday(ride: &Ride, dates: &[NaiveDate]) -> bool {
    for date in dates.iter().take(7) {
        if ride
            .days
            .iter()
            .any(|rule| rule.get_weekday() == Some(date.weekday()))
        {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use dropbag_pack::races::DayRule;
    use dropbag_pack::rides::{Season, StartTime};

    use super::*;

    const TUESDAY: NaiveDate = NaiveDate::from_ymd_opt(2027, 4, 20).unwrap();

    fn create_ride() -> Ride {
        Ride::new(
            "Harbour Loop".to_owned(),
            Sport::Ride,
            vec![DayRule::parse("Tuesday").unwrap()],
        )
    }

    fn is_match(ride: Ride, filter: &RideFilter) -> bool {
        !search_rides(&[ride], &[TUESDAY], filter)
            .occurrences
            .is_empty()
    }

    fn get_exclusion_reason(ride: Ride, filter: &RideFilter) -> Option<ExclusionReason> {
        Some(
            search_rides(&[ride], &[TUESDAY], filter)
                .exclusions
                .first()?
                .reason,
        )
    }

    #[test]
    fn time_of_day_filters_by_start_hour() {
        for (time, time_of_day, expected) in [
            ("11:59", TimeOfDay::Morning, true),
            ("12:00", TimeOfDay::Morning, false),
            ("12:00", TimeOfDay::Afternoon, true),
            ("17:00", TimeOfDay::Afternoon, false),
            ("15:59", TimeOfDay::Evening, false),
            ("16:00", TimeOfDay::Evening, true),
        ] {
            let ride = Ride {
                start: Some(StartTime::Exact(time.parse().unwrap())),
                ..create_ride()
            };
            let filter = RideFilter {
                time_of_day: Some(time_of_day),
                ..RideFilter::default()
            };
            assert_eq!(is_match(ride, &filter), expected, "{time} {time_of_day:?}");
        }
    }

    #[test]
    fn other_terrain_is_dropped_and_unknown_terrain_is_reported() {
        let filter = RideFilter {
            terrain: Some(Terrain::Gravel),
            ..RideFilter::default()
        };
        let road_ride = Ride {
            terrain: Some(Terrain::Road),
            ..create_ride()
        };
        assert!(!is_match(road_ride.clone(), &filter));
        assert_eq!(get_exclusion_reason(road_ride, &filter), None);
        assert_eq!(
            get_exclusion_reason(create_ride(), &filter),
            Some(ExclusionReason::UnknownTerrain)
        );
    }

    #[test]
    fn area_includes_only_located_rides_within_radius() {
        let area = Area {
            centre: Coordinates::new(50.0, 0.0).unwrap(),
            radius: Distance::from_kilometres(12.0),
        };
        let filter = RideFilter {
            area: Some(area),
            ..RideFilter::default()
        };
        for (latitude, expected) in [(50.1, true), (50.11, false)] {
            let ride = Ride {
                coordinates: Coordinates::new(latitude, 0.0).ok(),
                ..create_ride()
            };
            assert_eq!(is_match(ride, &filter), expected, "{latitude}");
        }
        assert_eq!(
            get_exclusion_reason(create_ride(), &filter),
            Some(ExclusionReason::UnknownLocation)
        );
    }

    #[test]
    fn query_requires_every_word() {
        for (query, expected) in [
            ("harbour cafe", true),
            ("harbuor", true),
            ("caf", true),
            ("harbour pub", false),
        ] {
            let ride = Ride {
                notes: Some("Ends at the café.".to_owned()),
                ..create_ride()
            };
            let filter = RideFilter {
                query_words: split_words(query),
                ..RideFilter::default()
            };
            assert_eq!(is_match(ride, &filter), expected, "{query}");
        }
    }

    #[test]
    fn out_of_season_ride_is_reported_with_next_date() {
        let ride = Ride {
            season: Season::parse("June to August").ok(),
            ..create_ride()
        };
        assert_eq!(
            find_next_date(&ride, TUESDAY),
            NaiveDate::from_ymd_opt(2027, 6, 1)
        );
        assert_eq!(
            get_exclusion_reason(ride, &RideFilter::default()),
            Some(ExclusionReason::NotScheduled)
        );
    }
}
