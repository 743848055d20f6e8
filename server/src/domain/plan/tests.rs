use chrono::{Days, NaiveDate};
use dropbag_pack::plan::{Entry, Kind, Outline, ParsedWorkout, QuantityRange, Timing};
use dropbag_values::dates::DateRange;
use dropbag_values::sport::{NormalizedName, Sport};
use dropbag_values::units::{Distance, Elapsed};

use super::search::{EventFilter, list_empty_days, sort_longest_first};
use super::totals::sum_by_sport;
use super::weeks::{count_plan_week, find_broadcast_week, find_iso_week, find_numbered_week};
use crate::store::plan::Event;

fn parse_date(text: &str) -> NaiveDate {
    text.parse().unwrap()
}

fn create_range(start: &str, end: &str) -> DateRange {
    DateRange {
        start: parse_date(start),
        end: parse_date(end),
    }
}

fn create_outline() -> Outline {
    Outline {
        first_day: parse_date("2027-03-02"),
        last_day: Some(parse_date("2027-03-20")),
        first_week_start: parse_date("2027-03-01"),
    }
}

fn create_run(
    summary: &'static str,
    kilometres: Option<f64>,
    minutes: Option<f64>,
) -> Entry<'static> {
    let workout = ParsedWorkout {
        kind: Kind::Workout,
        sport: Some(Sport::Run),
        distance: kilometres
            .map(Distance::from_kilometres)
            .map(QuantityRange::exact),
        duration: minutes.map(Elapsed::from_minutes).map(QuantityRange::exact),
        ..ParsedWorkout::default()
    };
    Entry {
        summary: summary.into(),
        workout,
        ..Entry::default()
    }
}

fn create_event<'a>(entry: &'a Entry<'static>, first_day: &str, day_count: u64) -> Event<'a> {
    let first_day = parse_date(first_day);
    let last_day = first_day + Days::new(day_count - 1);
    Event {
        timing: Timing {
            first_day: first_day.into(),
            times: None,

            last_day: last_day.into(),
        },
        entry,
    }
}

#[test]
fn iso_week_of_new_year_can_belong_to_previous_year() {
    let week = find_iso_week(parse_date("2027-01-01"));
    assert_eq!((week.number, week.year), (53, Some(2026)));
}

#[test]
fn broadcast_week_belongs_to_month_of_its_sunday() {
    let week = find_broadcast_week(parse_date("2025-05-27"));
    assert_eq!(week.number, 22);
    assert_eq!(week.month_days, create_range("2025-05-26", "2025-06-29"));
}

#[test]
fn plan_week_is_counted_from_first_week() {
    let week = count_plan_week(create_outline(), parse_date("2027-03-14"));
    assert_eq!(
        (week.number, week.days),
        (2, create_range("2027-03-08", "2027-03-14"))
    );
}

#[test]
fn week_banner_overrides_counted_week() {
    let day = parse_date("2027-03-14");
    let mut banner = Entry::default();
    banner.workout.week = Some(9);
    let events = [create_event(&banner, "2027-03-14", 7)];
    let week = find_numbered_week(&events, count_plan_week(create_outline(), day), day).unwrap();
    assert_eq!(
        (week.number, week.days),
        (9, create_range("2027-03-14", "2027-03-20"))
    );
}

#[test]
fn totals_count_workouts_without_a_distance_and_skip_notes() {
    let entries = [
        create_run("", Some(8.0), None),
        create_run("", Some(5.0), None),
        create_run("", None, None),
        Entry::default(),
    ];
    let totals = sum_by_sport(entries.iter().map(|entry| &entry.workout));
    assert_eq!(totals.len(), 1);
    let runs = totals[&Some(Sport::Run)];
    assert_eq!(runs.count, 3);
    assert_eq!(
        runs.distance.value,
        Some(QuantityRange::exact(Distance::from_kilometres(13.0)))
    );
    assert_eq!(runs.distance.get_omitted_count(), Some(1));
    assert_eq!(runs.duration.get_omitted_count(), None);
}

#[test]
fn query_matches_word_starts_and_whole_numbers() {
    let entry = create_run("Hill run 18km, côte", None, None);
    for (query, expected) in [
        ("hills", true),
        ("RUN cote", true),
        ("18", true),
        ("8", false),
        ("hill tempo", false),
    ] {
        let filter = EventFilter {
            query: Some(NormalizedName::new(query)),
            ..EventFilter::default()
        };
        assert_eq!(filter.matches(&entry), expected, "{query}");
    }
}

#[test]
fn longest_first_compares_durations_with_distances() {
    let entries = [
        create_run("8 km", Some(8.0), None),
        create_run("2 h", None, Some(120.0)),
        create_run("30 km", Some(30.0), None),
    ];
    let mut events = entries
        .each_ref()
        .map(|entry| create_event(entry, "2027-03-02", 1));
    sort_longest_first(&mut events);
    assert_eq!(
        events.map(|event| event.get_summary().unwrap()),
        ["30 km", "2 h", "8 km"]
    );
}

#[test]
fn empty_days_ignore_notes_and_days_outside_the_plan() {
    let (run, note) = (create_run("Run", None, None), Entry::default());
    let events = [
        create_event(&run, "2027-03-02", 1),
        create_event(&note, "2027-03-03", 1),
    ];
    let empty_days = list_empty_days(
        &events,
        create_outline(),
        create_range("2027-03-01", "2027-03-03"),
    );
    assert_eq!(empty_days, [parse_date("2027-03-03")]);
}
