//! Collects the athlete's results and training from the manifest and the log.

use chrono::{DateTime, Days, NaiveDate};
use dropbag_pack::PackError;
use dropbag_pack::activities::{Activity, Venue};
use dropbag_pack::athlete::{AthleteProfile, Finish, Route};
use dropbag_values::dates::DateRange;
use dropbag_values::sport::Sport;
use dropbag_values::time_zone::Tz;
use dropbag_values::units::{Distance, Elapsed, Mass};

use super::evidence::{Evidence, EvidenceSource};
use crate::store::activities::Log;

const HISTORY_DAYS: u64 = 365;
const WEEKLY_DISTANCE_DAYS: u64 = 56;
const MIN_TRAINING_EFFORT: Elapsed = Elapsed::from_minutes(15.0);
const STANDARD_RACE_DISTANCES: [Distance; 6] = [
    Distance::from_kilometres(5.0),
    Distance::from_kilometres(10.0),
    Distance::from_kilometres(15.0),
    Distance::from_miles(10.0),
    Distance::HALF_MARATHON,
    Distance::MARATHON,
];
/// A watch's measurement of a certified course, as a multiple of its length.
const WATCH_ERROR_RANGE: std::ops::Range<f64> = 0.985..1.025;

#[derive(Debug, Clone)]
pub struct History<'a> {
    pub today: NaiveDate,
    /// Overrides all other evidence in its sport.
    pub supplied_result: Option<Finish>,
    pub results: Vec<Evidence<'a>>,
    /// The last year's activities that are not results.
    pub training: Vec<&'a Activity<'static>>,
    /// The mean distance run per week.
    pub weekly_distance: Option<Distance>,
    pub body_weight: Option<Mass>,
}

impl<'a> History<'a> {
    pub fn new(today: NaiveDate) -> Self {
        Self {
            today,
            supplied_result: None,
            results: Vec::new(),
            training: Vec::new(),
            weekly_distance: None,
            body_weight: None,
        }
    }

    pub fn load(
        athlete: &'a AthleteProfile,
        log: &'a Log,
        now: DateTime<Tz>,
    ) -> Result<Self, PackError> {
        let today = now.date_naive();
        let activities = log.list_activities(
            DateRange {
                start: today - Days::new(HISTORY_DAYS),
                end: today,
            },
            now,
        )?;
        let mut history = Self::from_activities(athlete, &activities, today);
        history.weekly_distance = get_weekly_distance(log, &activities, today);
        Ok(history)
    }

    /// `activities` are in order of start time, without transitions.
    pub fn from_activities(
        athlete: &'a AthleteProfile,
        activities: &[&'a Activity<'static>],
        today: NaiveDate,
    ) -> Self {
        let mut history = Self {
            body_weight: athlete.weight,
            ..Self::new(today)
        };
        for result in &athlete.results {
            if result.date.is_none_or(|date| date <= today) {
                let evidence =
                    Evidence::new(result.finish, EvidenceSource::ManifestResult, result.date);
                history.results.push(Evidence {
                    name: result.name.as_deref(),
                    ..evidence
                });
            }
        }
        for legs in activities.chunk_by(|first, second| is_same_multisport(first, second)) {
            // The official result replaces the watch's record of the same race.
            let date = Some(legs[0].get_date());
            if athlete.results.iter().any(|result| result.date == date) {
                continue;
            }
            if legs.iter().any(|leg| leg.is_race()) {
                history.results.extend(get_logged_race(legs));
            } else {
                history
                    .training
                    .extend(legs.iter().filter(|leg| leg.has_comparable_speed()));
            }
        }
        history
    }
}

/// Returns `activity` as a whole and each of its best efforts, if they are long enough to show endurance.
pub fn list_training_efforts<'a>(activity: &'a Activity<'static>) -> Vec<Evidence<'a>> {
    let mut efforts = Vec::new();
    let Some(route) = get_route(activity) else {
        return efforts;
    };
    if let Some(duration) = activity.metrics.duration
        && duration >= MIN_TRAINING_EFFORT
        && let Some(finish) = Finish::new(route, duration)
    {
        efforts.push(create_evidence(activity, finish, EvidenceSource::Training));
    }
    for best_effort in &activity.analysis.best_efforts {
        let is_unaided_part = !best_effort.is_scaled && best_effort.net_descent.is_none();
        let part = Route {
            distance: best_effort.distance,
            climb: None,
            ..route
        };
        if is_unaided_part
            && best_effort.duration >= MIN_TRAINING_EFFORT
            && let Some(finish) = Finish::new(part, best_effort.duration)
        {
            efforts.push(Evidence {
                is_best_effort: true,
                ..create_evidence(activity, finish, EvidenceSource::Training)
            });
        }
    }
    efforts
}

fn is_same_multisport(first: &Activity, second: &Activity) -> bool {
    first.multisport_start.is_some() && first.multisport_start == second.multisport_start
}

/// A triathlon's legs form one result. No leg of a multisport race is a result by itself.
fn get_logged_race<'a>(legs: &[&'a Activity<'static>]) -> Option<Evidence<'a>> {
    let finish = match legs {
        [race] if race.multisport_start.is_none() && race.has_comparable_speed() => Finish::new(
            round_to_standard_distance(get_route(race)?),
            get_race_time(race)?,
        )?,
        [swim, ride, run]
            if [swim.sport, ride.sport, run.sport] == [Sport::Swim, Sport::Ride, Sport::Run] =>
        {
            let distances = [
                swim.metrics.distance?,
                ride.metrics.distance?,
                run.metrics.distance?,
            ];
            let route = Route {
                legs: Some(distances),
                ..Route::new(Sport::Triathlon, distances.into_iter().sum())
            };
            let time_before_run =
                Elapsed::from_seconds((run.start.timestamp() - swim.start.timestamp()) as f64);
            Finish::new(route, time_before_run + get_race_time(run)?)?
        }
        _ => return None,
    };
    Some(create_evidence(legs[0], finish, EvidenceSource::LoggedRace))
}

/// Includes pauses, as the race's clock does.
fn get_race_time(activity: &Activity) -> Option<Elapsed> {
    activity.elapsed.or(activity.metrics.duration)
}

fn get_route(activity: &Activity) -> Option<Route> {
    Some(Route {
        is_off_road: activity.venue == Some(Venue::Trail),
        climb: activity.metrics.ascent,
        ..Route::new(activity.sport, activity.metrics.distance?)
    })
}

/// A marathon that the watch measured as 42.7 km was still a marathon.
fn round_to_standard_distance(route: Route) -> Route {
    for distance in STANDARD_RACE_DISTANCES {
        if route.sport == Sport::Run && WATCH_ERROR_RANGE.contains(&(route.distance / distance)) {
            return Route { distance, ..route };
        }
    }
    route
}

fn create_evidence<'a>(
    activity: &'a Activity<'static>,
    finish: Finish,
    source: EvidenceSource,
) -> Evidence<'a> {
    Evidence {
        name: (!activity.title.is_empty()).then_some(&activity.title),
        activity_id: Some(activity.id),
        credited_device: &activity.credited_device,
        ..Evidence::new(finish, source, Some(activity.get_date()))
    }
}

/// Averages over the days of the last eight weeks that the log covers. Returns `None` if they are under half of them.
fn get_weekly_distance(log: &Log, activities: &[&Activity], today: NaiveDate) -> Option<Distance> {
    let period = DateRange {
        start: today - Days::new(WEEKLY_DISTANCE_DAYS),
        end: today,
    };
    let is_covered = |date: NaiveDate| {
        log.get_missing_data_reason(Some(Sport::Run), date, today)
            .is_none()
    };
    let covered_day_count = period.iter_days().filter(|&date| is_covered(date)).count() as u64;
    let mut total = Distance::default();
    for activity in activities {
        let date = activity.get_date();
        if activity.sport == Sport::Run && period.contains(date) && is_covered(date) {
            total += activity.metrics.distance.unwrap_or_default();
        }
    }
    if covered_day_count < WEEKLY_DISTANCE_DAYS / 2 || total.metres() <= 0.0 {
        return None;
    }
    Some(total * (7.0 / covered_day_count as f64))
}
