//! Today is Sunday 2027-04-18.

use chrono::{Datelike, NaiveDate};
use dropbag_pack::athlete::{ATHLETE, AthleteProfile};
use dropbag_pack::profile::{PROFILE, Profile};
use dropbag_pack::races::{
    Course, Origin, Race, RaceStatus, Schedule, get_month_name, write_races,
};
use dropbag_pack::{Pack, PackWriter};
use dropbag_values::sport::Sport;
use dropbag_values::time_zone::Tz;
use dropbag_values::units::{Distance, Units};
use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::edition::Edition;
use super::filter::{MissingField, RaceCriteria, RaceFilter};
use super::resolution::{Basis, Mismatch, Outcome, Resolution};
use super::resolve::resolve_race;
use super::search::{SearchPeriod, SearchResult, search_races};
use super::upcoming::{RaceSource, find_next_race};
use crate::store::Store;

const TODAY: NaiveDate = NaiveDate::from_ymd_opt(2027, 4, 18).unwrap();

/// Parses "name; date; distances; town". Trailing fields may be omitted.
fn parse_race(text: &str) -> Race {
    let fields = text.split("; ").chain([""; 3]).collect_vec();
    let mut race = Race::new(fields[0].to_owned(), Sport::Run, Tz::UTC, Origin::Own);
    race.id = text.replace(' ', "");
    race.calendar = match fields[1].parse() {
        Ok(date) => Schedule::On(date).into(),
        Err(_) => Schedule::parse_inexact(fields[1]).unwrap().into(),
    };
    for distance in fields[2].split_terminator('|') {
        race.courses
            .push(Course::parse(distance, Sport::Run, Units::Metric).unwrap());
    }
    race.town = (!fields[3].is_empty()).then(|| fields[3].to_owned());
    race
}

/// Consecutive races with one name are one event.
fn create_store(races: &[Race], goals: &[&str]) -> Store {
    let events = races.chunk_by(|first, second| first.name == second.name);
    let mut writer = PackWriter::default();
    write_races(&events.map(Vec::from_iter).collect_vec(), &mut writer);
    let profile = Profile {
        name: "test".to_owned(),
        version: None,
        zone: Tz::UTC,
        units: Units::Metric,
        unit_overrides: Default::default(),
        home: None,
        sample: false,
    };
    writer.put_record(PROFILE, &profile);
    let athlete = AthleteProfile {
        goals: goals.iter().map(ToString::to_string).collect(),
        ..AthleteProfile::default()
    };
    writer.put_record(ATHLETE, &athlete);
    Store::new(Pack::open(writer.finish().leak()).unwrap()).unwrap()
}

fn parse_store(races: &[&str], goals: &[&str]) -> Store {
    create_store(&races.iter().copied().map(parse_race).collect_vec(), goals)
}

fn resolve_query(store: &Store, query: &str) -> Resolution {
    resolve_race(store, TODAY, query).unwrap()
}

fn resolve_unique(store: &Store, query: &str) -> Edition {
    let resolution = resolve_query(store, query);
    let outcome = resolution.outcome;
    resolution
        .into_unique()
        .unwrap_or_else(|| panic!("{query}: {outcome:?}"))
}

fn resolve_date(store: &Store, query: &str) -> String {
    resolve_unique(store, query).get_date().unwrap().to_string()
}

const SERIES: [&str; 5] = [
    "Canal Chase; 2027-03-03; 5 km",
    "Canal Chase; 2027-06-02; 5 km",
    "Canal Chase; 2027-06-16; 5 km",
    "Canal Chase; 2027-09-01; 10 km",
    "Canal Chase; 2028-06-07; 5 km",
];

#[test]
fn month_day_year_and_distance_select_a_round() {
    let store = parse_store(&SERIES, &[]);
    for (query, expected_date) in [
        ("canal chase", "2027-06-02"),
        ("canal chase in march", "2027-03-03"),
        ("sept canal chase", "2027-09-01"),
        ("canal chase septmber", "2027-09-01"),
        ("canal chase 10k", "2027-09-01"),
        ("canal chase ten km", "2027-09-01"),
        ("canal chase 16th June", "2027-06-16"),
        ("canal chase 2027-06-16", "2027-06-16"),
        ("canal chase june next year", "2028-06-07"),
    ] {
        assert_eq!(resolve_date(&store, query), expected_date, "{query}");
    }
}

#[test]
fn query_that_no_one_round_satisfies_has_no_match() {
    let store = parse_store(&SERIES, &[]);
    for (query, expected_mismatch) in [
        ("canal chase june 10k", Mismatch::Edition),
        ("canal chase june 5", Mismatch::Edition),
        ("canal chase september 2028", Mismatch::Year(2028)),
        ("canal chase october", Mismatch::Name),
    ] {
        let resolution = resolve_query(&store, query);
        assert_eq!(
            resolution.outcome,
            Outcome::None(expected_mismatch),
            "{query}"
        );
        assert_eq!(resolution.editions[0].race.name, "Canal Chase", "{query}");
    }
}

#[test]
fn date_or_number_in_a_name_is_not_a_constraint() {
    let store = parse_store(&["July 4th Mile; 2027-07-03", "Otter 10; 2027-08-22"], &[]);
    assert_eq!(resolve_date(&store, "july 4th mile"), "2027-07-03");
    assert_eq!(resolve_date(&store, "otter 10 august"), "2027-08-22");
}

#[test]
fn year_selects_among_events_with_similar_names() {
    let store = parse_store(&["Otter Dash; 2027-06-05", "Otter Chase; 2028-06-03"], &[]);
    assert_eq!(resolve_date(&store, "otter 2028"), "2028-06-03");
}

#[test]
fn recurring_race_has_an_id_for_each_edition() {
    let store = parse_store(&["Loop; every Saturday", "Tarn; first Sunday of May"], &[]);
    assert_eq!(resolve_date(&store, "loop"), "2027-04-24");
    assert_eq!(
        resolve_date(&store, "Loop;everySaturday-2027-05-08"),
        "2027-05-08"
    );
    assert_eq!(
        resolve_date(&store, "Tarn;firstSundayofMay-2029"),
        "2029-05-06"
    );
}

#[test]
fn marathon_query_does_not_match_a_shorter_namesake() {
    let races = [
        "Otter Half Marathon; May",
        "Heron Marathon Relay; May",
        "Tarn Marathon Festival 5K; May; 5 km",
    ];
    let store = parse_store(&races, &[]);
    for query in ["otter marathon", "heron marathon", "tarn marathon"] {
        let outcome = resolve_query(&store, query).outcome;
        assert_eq!(outcome, Outcome::None(Mismatch::FullMarathon), "{query}");
    }
    for query in [
        "otter hlaf marathon",
        "heron marathon relay",
        "tarn marathon festival",
    ] {
        assert!(resolve_query(&store, query).has_match(), "{query}");
    }
}

#[test]
fn selected_course_switches_to_the_entry_that_lists_it() {
    let store = parse_store(
        &[
            "Tarn Weekend; 2027-05-08; 5 km",
            "Tarn Weekend; 2027-05-09; half",
        ],
        &[],
    );
    let select_distance =
        |distance| resolve_unique(&store, "tarn").select_course(Course::from_distance(distance));

    let listed = select_distance(Distance::HALF_MARATHON);
    assert_eq!(listed.get_date().unwrap().day(), 9);
    assert!(listed.is_course_listed());

    let unlisted = select_distance(Distance::MARATHON);
    assert_eq!(unlisted.get_date().unwrap().day(), 8);
    assert!(!unlisted.is_course_listed());
}

#[test]
fn goal_is_not_replaced_by_a_similar_name() {
    let races = [
        "Barton Marathon; 2027-05-09; marathon",
        "Yorkshire Ten; 2027-06-06",
    ];
    let store = parse_store(&races, &["Burton Marathon", "York Ten"]);
    assert!(find_next_race(&store, TODAY).unwrap().is_none());
    assert_eq!(
        resolve_query(&store, "my next race").unresolved_goals,
        ["Burton Marathon", "York Ten"]
    );
    assert_eq!(
        resolve_query(&store, "burton marathon").outcome,
        Outcome::None(Mismatch::Name)
    );
}

#[test]
fn place_is_not_taken_for_its_prefixed_namesake() {
    let races = [
        "New York Marathon; 2027-11-07; marathon",
        "New Dale Ten; 2027-06-06; 10 km; Dale",
    ];
    let store = parse_store(&races, &["York Marathon"]);
    assert!(find_next_race(&store, TODAY).unwrap().is_none());
    let resolution = resolve_query(&store, "york marathon");
    assert_eq!(resolution.outcome, Outcome::None(Mismatch::Name));
    assert_eq!(resolution.editions[0].race.name, "New York Marathon");
    for query in [
        "new york marathon",
        "n york marathon",
        "marathon new york",
        "dale ten",
    ] {
        assert!(
            resolve_query(&store, query).get_unique().is_some(),
            "{query}"
        );
    }
}

#[test]
fn own_query_selects_among_goals() {
    let races = [
        "Moor Races; 2027-05-01; 8 km",
        "Otter Ten; 2027-06-06; 10 km",
        "Tarn Trot; 2027-10-03; 10 km",
    ];
    let store = parse_store(&races, &["tarn trot", "otter ten"]);
    for query in ["my races", "my goals", "my upcoming races", "my 10k"] {
        let resolution = resolve_query(&store, query);
        assert_eq!(
            resolution.outcome,
            Outcome::Ambiguous(Basis::Targets),
            "{query}"
        );
        assert_eq!(resolution.editions.len(), 2, "{query}");
    }
    assert_eq!(resolve_date(&store, "my next 10k"), "2027-06-06");
    assert_eq!(resolve_date(&store, "my race in October"), "2027-10-03");
    assert_eq!(
        resolve_query(&store, "my May race").outcome,
        Outcome::None(Mismatch::Targets)
    );
}

#[test]
fn next_race_equals_my_next_race() {
    let mut races = [
        "Moor Mile; 2027-04-25",
        "Otter Ten; 2027-06-06",
        "Tarn Trot; July",
    ]
    .map(parse_race);
    races[0].status = Some(RaceStatus::Cancelled);
    for (goals, expected_name, expected_source) in [
        (&[][..], "Otter Ten", RaceSource::RaceList),
        (&["tarn trot"], "Tarn Trot", RaceSource::Goal),
        (&["tarn trot", "moor mile"], "Moor Mile", RaceSource::Goal),
    ] {
        let store = create_store(&races, goals);
        let next_race = find_next_race(&store, TODAY).unwrap().unwrap();
        assert_eq!(next_race.edition.race.name, expected_name);
        assert_eq!(next_race.source, expected_source);
        assert_eq!(
            resolve_unique(&store, "my next race").race.name,
            expected_name
        );
    }
}

fn search_store(store: &Store, criteria: &RaceCriteria) -> SearchResult {
    let races = store.open_races().unwrap();
    let period = SearchPeriod {
        start: TODAY,
        end: None,
    };
    search_races(races, period, &RaceFilter::new(races, criteria).unwrap()).unwrap()
}

fn list_dates(result: &SearchResult) -> Vec<String> {
    let dates = result
        .matches
        .iter()
        .filter_map(|occurrence| occurrence.day.get_date());
    dates.map(|date| date.to_string()).collect()
}

#[test]
fn text_criterion_matches_the_tags_of_each_edition() {
    let mut races = SERIES.map(parse_race);
    races[2].tags = vec!["Club Championship".to_owned()];
    let criteria = RaceCriteria {
        text: Some("championship"),
        ..RaceCriteria::default()
    };
    assert_eq!(
        list_dates(&search_store(&create_store(&races, &[]), &criteria)),
        ["2027-06-16"]
    );
}

#[test]
fn race_without_a_needed_field_is_undecided() {
    let store = parse_store(
        &[
            "A; 2027-05-01; 13.1 mi",
            "B; 2027-05-02",
            "C; May; marathon",
            "D; May; 5 km",
        ],
        &[],
    );
    let criteria = RaceCriteria {
        min_distance: Some(Distance::HALF_MARATHON),
        ..RaceCriteria::default()
    };
    let result = search_store(&store, &criteria);
    assert_eq!(list_dates(&result), ["2027-05-01"]);
    let missing_fields = result
        .undecided
        .iter()
        .map(|race| race.missing_field)
        .collect_vec();
    assert_eq!(missing_fields, [MissingField::Distance, MissingField::Date]);
}

#[test]
fn search_includes_an_event_that_is_under_way() {
    let mut races = [
        "Stages; 2027-04-16",
        "Mile; 2027-04-17",
        "Loop; every Saturday",
    ]
    .map(parse_race);
    races[0].extra_day_count = 2;
    let result = search_store(&create_store(&races, &[]), &RaceCriteria::default());
    assert_eq!(list_dates(&result), ["2027-04-16", "2027-04-24"]);
}

const TOWNS: [&str; 3] = ["Ashford", "Millbrook", "Wexcombe"];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 128, ..ProptestConfig::default() })]

    /// Rounds with one month and different towns are twins.
    #[test]
    fn unique_match_satisfies_every_part_of_the_query(
        rounds in prop::collection::btree_set((3..8u32, 0..3usize, 1..3u32), 1..8),
        month in prop::option::of(3..8u32),
        town_index in prop::option::of(0..3usize),
        size in prop::option::of(1..3u32),
    ) {
        let mut races = Vec::new();
        let mut matching_ids = Vec::new();
        for &(round_month, round_town, round_size) in &rounds {
            let text = format!("Canal Chase; 2027-{round_month:02}-20; {} km; {}", 5 * round_size, TOWNS[round_town]);
            let race = parse_race(&text);
            if month.unwrap_or(round_month) == round_month
                && town_index.unwrap_or(round_town) == round_town
                && size.unwrap_or(round_size) == round_size
            {
                matching_ids.push(race.id.clone());
            }
            races.push(race);
        }
        let query = format!(
            "{} canal chase {} {}",
            town_index.map_or("", |index| TOWNS[index]),
            month.map_or("", get_month_name),
            size.map_or(String::new(), |size| format!("{}k", 5 * size)),
        );
        let resolution = resolve_query(&create_store(&races, &[]), &query);
        prop_assert_eq!(resolution.has_match(), !matching_ids.is_empty(), "{}", query);
        if let Some(edition) = resolution.get_unique() {
            prop_assert!(matching_ids.contains(&edition.race.id), "{}", query);
            for race in races.iter().filter(|race| matching_ids.contains(&race.id)) {
                prop_assert!(race.calendar != edition.race.calendar || race.town == edition.race.town, "{}", query);
            }
        }
    }
}
