//! Activities and wellness from intervals.icu.

use serde_json::json;

use super::intervals_responses::{create_activity, serve_activities};
use super::scenario::{create_seed, read_seed_files, run_fetch, start_services};
use crate::client::collect_field;

#[test]
fn activities_are_fetched_from_first_changed_day() {
    let mock = start_services();
    let seed = create_seed("intervals_icu = true");
    let sync = |activities| {
        serve_activities(&mock, activities);
        let text = run_fetch(&mock, &seed, 0);
        let since = mock
            .take_requests("/")
            .pop()
            .unwrap()
            .get_query_value("oldest")
            .unwrap();
        format!(
            "since {since}, {}",
            text.lines().next().unwrap().split_once("icu: ").unwrap().1
        )
    };
    let [oldest, old, late] = [
        create_activity(1, "2025-05-01", 1000),
        create_activity(2, "2026-05-01", 2000),
        create_activity(3, "2026-01-01", 3000),
    ];
    let [recent, edited, new] = [
        create_activity(4, "2027-04-10", 4000),
        create_activity(4, "2027-04-10", 4500),
        create_activity(5, "2027-04-18", 5000),
    ];
    let first = sync(vec![oldest.clone(), old.clone(), recent]);
    assert_eq!(
        first,
        "since 1970-01-01, 3 activities: 3 new or changed, 0 deleted"
    );
    let second = sync(vec![oldest.clone(), old, edited.clone(), new.clone()]);
    assert_eq!(
        second,
        "since 2027-03-19, 4 activities: 2 new or changed, 0 deleted"
    );
    assert_eq!(
        sync(vec![oldest, late, edited, new]),
        "since 2026-01-01, 4 activities: 1 new or changed, 1 deleted"
    );

    assert!(
        !read_seed_files(&seed)["activities/fetched/intervals-icu.json"].contains("icu_weight")
    );
    let all = seed.serve().call_tool(
        "get_activities",
        json!({"start_date": "2025-01-01", "end_date": "2027-04-18"}),
    );
    let mut distances: Vec<String> =
        serde_json::from_value(collect_field(&all["activities"], "distance")).unwrap();
    distances.sort();
    assert_eq!(distances, ["1 km", "3 km", "4.5 km", "5 km"]);
}

#[test]
fn withheld_activity_is_stored_and_reported_as_skipped() {
    let mock = start_services();
    let seed = create_seed("intervals_icu = true");
    let stub = json!({"id": "77", "start_date_local": "2027-04-18T07:00:00", "source": "STRAVA", "_note": "withheld"});
    serve_activities(&mock, vec![create_activity(1, "2027-04-17", 1000), stub]);
    assert!(run_fetch(&mock, &seed, 0).contains("1 activity"));
    let (is_valid, text) = seed.check();
    assert!(is_valid && text.contains("Strava"), "{text}");
}

#[test]
fn account_with_only_withheld_activities_succeeds_with_hint() {
    let mock = start_services();
    let seed = create_seed("intervals_icu = true");
    let stub = json!({"id": "77", "start_date_local": "2027-04-18T07:00:00", "source": "STRAVA", "_note": "withheld"});
    serve_activities(&mock, vec![stub]);
    let output = run_fetch(&mock, &seed, 0);
    assert!(
        output.contains("withholds 1 activity that came from Strava"),
        "{output}"
    );
}

#[test]
fn empty_list_is_accepted_unless_activities_are_stored() {
    let mock = start_services();
    let seed = create_seed("intervals_icu = true");
    serve_activities(&mock, Vec::new());
    assert!(run_fetch(&mock, &seed, 0).contains("0 activities"));
    serve_activities(&mock, vec![create_activity(1, "2027-04-17", 1000)]);
    run_fetch(&mock, &seed, 0);
    let stored_files = read_seed_files(&seed);
    serve_activities(&mock, Vec::new());
    assert!(run_fetch(&mock, &seed, 3).contains("no readable activity"));
    assert_eq!(read_seed_files(&seed), stored_files);
}

#[test]
fn wellness_stores_only_four_metrics() {
    let mock = start_services();
    let seed = create_seed("wellness = true");
    mock.set_handler("/api/v1/athlete/0/wellness", |_| {
        json!([{"id": "2027-04-18", "hrv": 55.0, "restingHR": 47, "weight": 70.0, "tempWeight": true, "systolic": 120}]).into()
    });
    assert!(run_fetch(&mock, &seed, 0).contains("2 readings"));
    assert!(!read_seed_files(&seed)["wellness/fetched/intervals-icu.json"].contains("systolic"));
    let response = seed.serve().call_tool("get_wellness", json!({}));
    assert_eq!(
        response["days"],
        json!([{"date": "2027-04-18", "hrv": 55.0, "resting_hr": 47.0}])
    );
}
