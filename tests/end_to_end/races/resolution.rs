use insta::assert_json_snapshot;
use serde_json::json;

use super::{create_seed, get_race};
use crate::client::{Client, collect_field};

#[test]
fn unique_ambiguous_and_none_responses() {
    let mut client = create_seed().serve();
    assert_json_snapshot!(
        ["heron tri half", "turkey trot", "alder 8k", "lopet"]
            .map(|race| get_race(&mut client, race))
    );
    assert!(
        client
            .call_expecting_error("get_race", json!({ "race": "?" }))
            .contains("Name a race")
    );
}

#[test]
fn query_without_year_selects_next_edition() {
    let mut client = create_seed().serve();
    for (query, date) in [
        ("alder marathon", "2027-10-03"),
        ("2026 alder marathon", "2026-10-04"),
        ("alder-marathon-2026", "2026-10-04"),
        ("heron lake", "2027-09-12"),
        ("heron lake 2029", "2029-09-09"),
        ("next year's heron lake", "2028-09-10"),
        ("the marathon in october", "2027-10-03"),
        ("heron-lake-triathlon-2028", "2028-09-10"),
    ] {
        assert_eq!(
            get_race(&mut client, query)["race"]["date"],
            date,
            "{query}"
        );
    }
    assert_eq!(
        get_race(&mut client, "alder marathon 2030")["match"],
        "none"
    );
    assert_eq!(
        get_race(&mut client, "midsummer")["race"]["month"],
        "July 2027"
    );
}

#[test]
fn distance_or_town_narrows_match() {
    let mut client = create_seed().serve();
    for (query, course) in [
        ("alder marathon", "marathon (42.2 km)"),
        ("alder half", "half marathon (21.1 km)"),
        ("alder half marathon", "half marathon (21.1 km)"),
        ("alder marathon 13.1", "half marathon (21.1 km)"),
        ("alder marathon 5 km", "5 km"),
    ] {
        assert_eq!(
            get_race(&mut client, query)["race"]["course"],
            course,
            "{query}"
        );
    }
    for query in [
        "foxtown turkey trot",
        "turkey trot 8k",
        "turkey-trot-foxtown",
    ] {
        assert_eq!(
            get_race(&mut client, query)["race"]["town"],
            "Foxtown",
            "{query}"
        );
    }
}

#[test]
fn marathon_query_only_suggests_half_marathon() {
    let response = get_race(&mut create_seed().serve(), "foxtown marathon");
    assert_eq!(
        [&response["match"], &response["candidates"][0]["name"]],
        ["none", "Foxtown Half Marathon"]
    );
}

#[test]
fn listed_distance_outranks_name() {
    let row =
        "name,sport,distances,source_url\nQuarry Half Marathon,run,5 km,https://example.org\n";
    let mut client = create_seed().with_file("races/more.csv", row).serve();
    let race = get_race(&mut client, "quarry")["race"].take();
    assert_eq!(race["course"], "5 km");
    assert!(
        race["course_note"]
            .as_str()
            .unwrap()
            .contains("half marathon"),
        "{race}"
    );
}

#[test]
fn own_queries_select_goals_and_planned_races() {
    let event = |day, summary| {
        format!(
            "BEGIN:VEVENT\nUID:{day}\nDTSTART;VALUE=DATE:{day}\nSUMMARY:{summary}\nEND:VEVENT\n"
        )
    };
    let events = [
        event(20270710, "Race: Club 10K"),
        event(20270911, "Race: Heron Lake Triathlon"),
    ]
    .concat();
    let plan = format!("BEGIN:VCALENDAR\nVERSION:2.0\n{events}END:VCALENDAR\n");
    let goals = "[athlete]\ngoals = [\"alder marathon\", \"foxtown half\"]";
    let mut client = create_seed()
        .with_settings(goals)
        .with_file("plan/plan.ics", plan)
        .serve();
    for (query, name, date) in [
        ("my next race", "Club 10K", "2027-07-10"),
        ("club 10k", "Club 10K", "2027-07-10"),
        ("my half", "Foxtown Half Marathon", "2027-08-22"),
        ("my tri", "Heron Lake Triathlon", "2027-09-11"),
        ("My marathon", "Alder Marathon", "2027-10-03"),
    ] {
        let race = &get_race(&mut client, query)["race"];
        assert_eq!([&race["name"], &race["date"]], [name, date], "{query}");
    }
    assert_eq!(get_race(&mut client, "my race")["match"], "ambiguous");
    assert_eq!(get_race(&mut client, "my swim")["match"], "none");
}

#[test]
fn planned_race_takes_distance_from_title() {
    let summaries = ["10K tune-up race (total 14-21 km)"; 2];
    let event = |(day, summary)| {
        format!("BEGIN:VEVENT\nDTSTART;VALUE=DATE:{day}\nSUMMARY:{summary}\nEND:VEVENT\n")
    };
    let events: String = (20270710..).zip(summaries).map(event).collect();
    let mut client = create_seed()
        .with_file(
            "plan/plan.ics",
            format!("BEGIN:VCALENDAR\n{events}END:VCALENDAR\n"),
        )
        .serve();
    let second = get_race(&mut client, "my 10k")["candidates"][1].take();
    assert_eq!(
        [&second["name"], &second["distances"][0]],
        ["10K tune-up race", "10 km"]
    );
    let prep = client.call_tool("race_prep", json!({"race": second["id"]}));
    assert!(
        prep["duration"].as_str().unwrap().contains("11 July") && prep.get("source_url").is_none(),
        "{prep}"
    );
}

#[test]
fn goal_may_specify_year() {
    for goal in ["heron lake tri 2028", "heron lake tri next year"] {
        let mut client = create_seed()
            .with_settings(&format!("[athlete]\ngoals = ['{goal}']"))
            .serve();
        assert_eq!(
            get_race(&mut client, "my tri")["race"]["date"],
            "2028-09-10",
            "{goal}"
        );
    }
}

#[test]
fn next_race_falls_back_to_race_list() {
    let response = get_race(&mut create_seed().serve(), "my next race");
    assert_eq!(response["race"]["name"], "Ridge Scramble");
    assert!(
        response["match_note"]
            .as_str()
            .is_some_and(|note| note.contains("race list"))
    );
    let response = get_race(
        &mut create_seed()
            .with_settings("[athlete]\ngoals = [\"turkey trot\"]")
            .serve(),
        "my next race",
    );
    assert_eq!(response["match"], "none");
    assert!(
        response["match_note"]
            .as_str()
            .is_some_and(|note| note.contains("\"turkey trot\" names no one race"))
    );
}

#[test]
fn race_resource_is_read_and_completed() {
    let mut client = create_seed().serve();
    assert!(
        client
            .read_resource("dropbag://races/foxtown%20half")
            .contains("2027-08-22")
    );
    let completed = client.complete_argument("dropbag://races/{race}", "race", "tur");
    assert_eq!(
        completed,
        json!(["turkey-trot-alder", "turkey-trot-foxtown"])
    );
}

#[test]
fn every_sample_race_resolves_by_name_and_id() {
    let mut client = Client::start_sample();
    let races = client.call_tool("find_races", json!({ "limit": 200 }))["races"].take();
    assert_eq!(races.as_array().map(Vec::len), Some(25));
    for field in ["name", "id"] {
        let query = collect_field(&races, field);
        let found = query
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|query| query.as_str());
        let found: Vec<_> = found
            .map(|query| get_race(&mut client, query)["race"]["id"].take())
            .collect();
        assert_eq!(json!(found), collect_field(&races, "id"));
    }
}

#[test]
fn plan_may_have_two_races_on_one_day_or_only_label_a_goal() {
    let mut events = String::new();
    for (date, summary) in [
        (20270710, "Race: Otter Mile"),
        (20270710, "Race: Tarn 8K"),
        (20271003, "Race day"),
    ] {
        events +=
            &format!("BEGIN:VEVENT\nDTSTART;VALUE=DATE:{date}\nSUMMARY:{summary}\nEND:VEVENT\n");
    }
    let mut client = create_seed()
        .with_settings("[athlete]\ngoals = ['alder marathon']")
        .with_file(
            "plan/plan.ics",
            format!("BEGIN:VCALENDAR\n{events}END:VCALENDAR\n"),
        )
        .serve();
    let candidates = get_race(&mut client, "my races")["candidates"].take();
    assert_eq!(
        collect_field(&candidates, "name"),
        json!(["Otter Mile", "Tarn 8K", "Alder Marathon"])
    );
}
