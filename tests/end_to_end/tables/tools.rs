//! The five kinds of tool.

use serde_json::{Value, json};

use crate::client::{Client, collect_field};
use crate::seed::Seed;

fn create_table_seed(csv: &str, tool: &str) -> Seed {
    Seed::new()
        .with_file("tables/t.csv", csv)
        .with_settings(&format!(
            "[tables.t.tools.ask]\ndescription = 'Ask.'\n{tool}"
        ))
}

const SHOES: &str = "\
Name,Use,Distance (mi),Plated,Bought,Zip
Zephyr 2025,road|track,100,yes,2027-01-31,02134
Zephyr 2026,Road,250.5,no,2027-02-01,53703
Crag,trail,,yes,2026-12-24,
Éclair Racer,off-road,12,,2027-02-28,00501
";
const SEARCH: &str = "kind = 'search'
show = ['name', 'distance', 'zip']
date = 'bought'
sort = ['name', 'distance descending']
filters.min_distance = { at_least = 'distance' }
filters.max_distance = { at_most = 'distance' }
filters.use = { one_of = 'use' }
filters.words = { contains = 'name' }
filters.plated = { requires = 'plated' }";

fn search_names(client: &mut Client, arguments: Value) -> Value {
    collect_field(&client.call_tool("ask", arguments)["rows"], "name")
}

#[test]
fn search_filters_by_type() {
    let mut client = create_table_seed(SHOES, SEARCH).serve();
    for (arguments, expected) in [
        (
            json!({}),
            json!(["Crag", "Éclair Racer", "Zephyr 2025", "Zephyr 2026"]),
        ),
        (
            json!({"min_distance": 160.93, "max_distance": "200"}),
            json!(["Zephyr 2025"]),
        ),
        (
            json!({"use": "ROAD"}),
            json!(["Zephyr 2025", "Zephyr 2026"]),
        ),
        (json!({"words": "racer eclair"}), json!(["Éclair Racer"])),
        (json!({"plated": true}), json!(["Crag", "Zephyr 2025"])),
        (
            json!({"plated": false, "start_date": "2027-02"}),
            json!(["Éclair Racer", "Zephyr 2026"]),
        ),
        (
            json!({"end_date": "2027-01-31"}),
            json!(["Crag", "Zephyr 2025"]),
        ),
        (
            json!({"sort": "distance_descending"}),
            json!(["Zephyr 2026", "Zephyr 2025", "Éclair Racer", "Crag"]),
        ),
    ] {
        assert_eq!(
            search_names(&mut client, arguments.clone()),
            expected,
            "{arguments}"
        );
    }
    let row = json!({"name": "Zephyr 2025", "distance": "160.93 km", "zip": "02134"});
    assert_eq!(
        client.call_tool("ask", json!({"use": "track"}))["rows"],
        json!([row])
    );
    assert!(
        client
            .call_expecting_error("ask", json!({"use": "trial"}))
            .contains("did you mean `trail`?")
    );
    assert!(
        client
            .call_expecting_error("ask", json!({"start_date": "06-07-2027"}))
            .contains("ambiguous")
    );
}

#[test]
fn empty_search_reports_filter_and_undecided_rows() {
    let response = create_table_seed(SHOES, SEARCH)
        .serve()
        .call_tool("ask", json!({"min_distance": 100, "use": "trail"}));
    assert_eq!(
        response["emptied_by"],
        r#"use = "trail" kept none of the 2 rows that the filters before it kept."#
    );
    assert_eq!(response["left_out"], "1 row with no distance recorded.");
}

#[test]
fn schemas_are_flat_and_list_choices() {
    let mut list = create_table_seed(SHOES, SEARCH)
        .serve()
        .send_request("tools/list", json!({}))
        .unwrap();
    let tool = list["tools"]
        .as_array_mut()
        .unwrap()
        .iter()
        .find(|tool| tool["name"] == "ask")
        .unwrap();
    insta::assert_json_snapshot!([&tool["inputSchema"], &tool["outputSchema"]]);
}

#[test]
fn sorted_pages_are_consecutive() {
    let rows: String = (0..500)
        .map(|n| format!("row {n},{}\n", n * 7 % 10))
        .collect();
    let mut client = create_table_seed(
        &format!("name,size\n{rows}"),
        "kind = 'search'\nshow = 'name'\nsort = 'size'",
    )
    .serve();
    let mut expected: Vec<_> = (0..500).collect();
    expected.sort_by_key(|n| n * 7 % 10);
    let pages = [0, 200, 400]
        .map(|offset| search_names(&mut client, json!({"limit": 200, "offset": offset})));
    let found = pages
        .iter()
        .flat_map(|page| page.as_array().unwrap().clone());
    assert!(found.eq(expected.iter().map(|n| json!(format!("row {n}")))));
    let first = client.call_tool("ask", json!({}));
    assert_eq!([&first["total"], &first["next_offset"]], [500, 20]);
}

#[test]
fn rows_excluded_by_only_are_not_packed() {
    let only = "only = { use = ['trail', 'track'], bought = { at_least = 2027-01-01 } }";
    let seed = create_table_seed(SHOES, &format!("{SEARCH}\n{only}"));
    let response = seed.serve().call_tool("ask", json!({}));
    assert_eq!(
        collect_field(&response["rows"], "name"),
        json!(["Zephyr 2025"])
    );
    assert_eq!(
        response["only"],
        "Rows where use is trail or track and bought is at least 2027-01-01."
    );
    assert!(super::is_packed(&seed, "Zephyr 2025") && !super::is_packed(&seed, "Zephyr 2026"));
}

#[test]
fn get_returns_one_row_or_candidates() {
    let mut client = create_table_seed(
        SHOES,
        "kind = 'get'\nname = 'name'\nshow = ['name', 'distance']",
    )
    .serve();
    let mut get = |name: &str| client.call_tool("ask", json!({"name": name}));
    assert_eq!(get("eclair")["row"]["name"], "Éclair Racer");
    assert_eq!(get("zephyr 2026")["row"]["name"], "Zephyr 2026");
    assert_eq!(get("crag")["not_recorded"], json!(["distance"]));
    assert_eq!(
        collect_field(&get("zephyr")["candidates"], "name"),
        json!(["Zephyr 2025", "Zephyr 2026"])
    );
    assert_eq!(get("sandal")["match"], "none");
}

#[test]
fn get_distinguishes_similar_names() {
    let names = [
        "Locker 1",
        "Locker 11",
        "Locker A",
        "Locker B",
        "The Club",
        "Club",
        "2027",
        "C++",
        "C",
        "東京",
    ];
    let mut client = create_table_seed(
        &format!("name\n{}", names.join("\n")),
        "kind = 'get'\nname = 'name'\nshow = 'name'",
    )
    .serve();
    for name in names {
        assert_eq!(
            client.call_tool("ask", json!({"name": name.to_lowercase()}))["row"]["name"],
            name
        );
    }
    assert!(
        client
            .call_tool("ask", json!({"name": "Locker 12"}))
            .get("row")
            .is_none()
    );
}

#[test]
fn latest_ignores_future_rows_and_reports_age() {
    let csv = "day,who,weight (kg)\n2027-04-01,B,60\n2027-05-01,A,1\n2027-04-15,A,70.2\n2027-04-15,A,70.9";
    let tool = "kind = 'latest'\ndate = 'day'\nshow = 'weight'\nfilters.who = { one_of = 'who' }";
    let seed = create_table_seed(csv, tool);
    insta::assert_json_snapshot!(seed.serve().call_tool("ask", json!({})));
    assert_eq!(
        seed.serve().call_tool("ask", json!({"who": "B"}))["age_days"],
        17
    );
    assert!(
        seed.serve_at("2027-01-01T00:00:00Z")
            .call_tool("ask", json!({}))
            .get("last_known")
            .is_none()
    );
}

#[test]
fn summary_uses_local_days_and_skips_empty_cells() {
    let csv = "at,kind,cost,time\n2027-04-05T03:00:00Z,swim,£0.10,45:30\n2027-04-05 09:00,Swim,£0.20,\n\
        2027-04-06 09:00,,,1:00:30\n2027-04-07 09:00,swim,,";
    let tool =
        "kind = 'summary'\ndate = 'at'\nsum = ['cost', 'time']\nmean = 'cost'\ngroup_by = 'kind'";
    let mut client = create_table_seed(csv, tool).serve();
    insta::assert_json_snapshot!(
        client.call_tool("ask", json!({"start_date": "april", "group_by": "week"}))
    );
    assert_eq!(
        collect_field(
            &client.call_tool("ask", json!({"group_by": "kind"}))["groups"],
            "count"
        ),
        json!([3, 1])
    );
    let week = client.call_tool("ask", json!({"start_date": "last week"}));
    assert_eq!(
        [&week["count"], &week["sums"]],
        [&json!(3), &json!({"cost": "£0.20", "time": "1:00:30"})]
    );
    assert!(
        client
            .call_tool("ask", json!({"start_date": "this week"}))
            .get("sums")
            .is_none()
    );
}

#[test]
fn daily_windows_cross_midnight_and_follow_weekdays() {
    let csv = "place,days,from,to\nBar,Sat,20:00,2:00\nPool,Mon-Fri,6am,21:00\nGym,daily,,\nTrack,Sun,08:00,24:00";
    let seed = create_table_seed(
        csv,
        "kind = 'window'\nshow = 'place'\nopens = 'from'\ncloses = 'to'\ndays = 'days'",
    );
    insta::assert_json_snapshot!(
        seed.serve_at("2027-04-18T01:15:00-05:00")
            .call_tool("ask", json!({}))
    );
    // The clocks go forward at 02:00 on this Sunday, and a window that cannot be judged leaves `open` unsaid.
    let spring = seed
        .serve_at("2027-03-14T03:00:00-05:00")
        .call_tool("ask", json!({}));
    assert_eq!(
        (spring.get("open"), &spring["windows"][0]["opens_in"]),
        (None, &json!("5:00:00"))
    );
}

#[test]
fn closing_date_is_the_last_open_day() {
    let seed = create_table_seed(
        "deadline\n18 April 2027",
        "kind = 'window'\ncloses = 'deadline'",
    );
    let window =
        json!({"status": "open", "closes": "2027-04-18", "time_left": "4:30:00", "days_left": 0});
    assert_eq!(
        seed.serve().call_tool("ask", json!({}))["windows"],
        json!([window])
    );
    assert_eq!(
        seed.serve_at("2027-04-19T00:00:00-05:00")
            .call_tool("ask", json!({}))["open"],
        false
    );
}
