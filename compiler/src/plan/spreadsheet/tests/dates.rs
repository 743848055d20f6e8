use super::*;

#[test]
fn grid_takes_its_unit_from_the_total_and_its_year_from_the_weekdays() {
    let text = "Week of,Tue,Thu,Sun,Total miles
        21 Dec,5,0,,5
        28 Dec,,,Long 10,10";
    assert_events(
        text,
        None,
        &[
            "2026-12-22 run 8.05 km",
            "2026-12-24 rest",
            "2027-01-03 run 16.09 km",
        ],
    );
    assert_message(text, None, r#"in miles, as "Total miles" says"#);
    assert_message(text, None, "2026 is assumed");
}

#[test]
fn weekday_initials_give_the_year() {
    let text = "Date,Day,Plan\n2-Mar,T,5\n4-Mar,T,6";
    assert_events(text, None, &["2027-03-02 run 5 km", "2027-03-04 run 6 km"]);
}

#[test]
fn undated_plan_asks_for_an_anchor() {
    assert_message(
        "Week,S,M,T,W,T,F,S\n1,5,,,,,,8",
        None,
        "add `start = 2027-01-04`",
    );
}

#[test]
fn race_anchor_keeps_weekdays_and_ignores_recovery_weeks() {
    let text = "Week,Tue,Thu,Sun\n1,6,,12\n2,,4,Half marathon\n3,3,,";
    let expected = [
        "2027-05-18 run 6 km",
        "2027-05-23 run 12 km",
        "2027-05-27 run 4 km",
        "2027-05-30 run 21.1 km",
        "2027-06-01 run 3 km",
    ];
    assert_events(text, create_race("2027-05-30"), &expected);
    assert_message(
        text,
        create_race("2027-05-29"),
        "races on a Sunday, but `race` is 2027-05-29",
    );
}

#[test]
fn seven_rows_a_week_end_on_race_day() {
    let text = format!("Weeks to go,Workout\n{}0,Race: 10 km", "1,Rest\n".repeat(7));
    let events = read_table(&text, create_race("2027-05-29")).events;
    assert_eq!(
        [&events[0], &events[7]],
        ["2027-05-22 rest", "2027-05-29 run 10 km"]
    );
}

#[test]
fn omitted_weeks_keep_their_days() {
    let expected = ["2027-03-02 run 4 km", "2027-03-16 run 6 km"];
    for text in [
        "Week,Tue,Sat\n1,4,\n3,6,",
        "Week,Day,Workout\n1,Tue,4 km\n3,Tue,6 km",
    ] {
        assert_events(text, create_start("2027-03-01"), &expected);
    }
}

#[test]
fn consecutive_days_settle_the_date_order() {
    let text = "Date,Workout\n03/04/2027,5 km\n03/06/2027,6 km";
    assert_events(text, None, &["2027-03-04 run 5 km", "2027-03-06 run 6 km"]);
}

#[test]
fn end_of_a_date_range_is_not_a_year() {
    let text = "Dates,Tue,Thu,Sun\nMarch 8–14,5,,";
    assert_events(text, create_start("2027-03-01"), &["2027-03-09 run 5 km"]);
}

#[test]
fn date_can_be_in_several_columns() {
    let expected = ["2027-03-30 run 5 km", "2027-04-02 run 6 km"];
    for text in [
        "Year,Month,Day,Workout\n2027,3,30,5 km\n2027,4,2,6 km",
        "Month,Day,Workout\nMarch,30,5 km\nApril,2,6 km",
    ] {
        assert_events(text, create_start("2027-03-01"), &expected);
    }
}

#[test]
fn days_can_count_down() {
    let text = "Days to race,Workout\n4,5 km\n1,3 km\n0,Marathon";
    let expected = [
        "2027-03-01 run 5 km",
        "2027-03-04 run 3 km",
        "2027-03-05 run 42.2 km",
    ];
    assert_events(text, create_start("2027-03-01"), &expected);
}

#[test]
fn repeated_date_is_that_of_the_week() {
    let text = "Date,Day,Workout\n2027-03-01,Tue,5 km\n2027-03-01,Thu,6 km\n2027-03-01,Sun,9 km";
    let expected = [
        "2027-03-02 run 5 km",
        "2027-03-04 run 6 km",
        "2027-03-07 run 9 km",
    ];
    assert_events(text, None, &expected);
}

#[test]
fn day_zero_starts_or_ends_the_week() {
    let expected = ["2027-03-01 run 5 km", "2027-03-07 run 9 km"];
    for text in [
        "Week,dow,Titel\n1,0,5 km\n1,6,9 km",
        "Week,dow,Titel\n1,1,5 km\n1,0,9 km",
    ] {
        assert_events(text, create_start("2027-03-01"), &expected);
    }
}

#[test]
fn other_columns_about_weeks_do_not_number_them() {
    let text = "Week load,Week,Day,Workout\n300,1,Tue,5 km\n300,2,Tue,6 km";
    let expected = ["2027-03-02 run 5 km", "2027-03-09 run 6 km"];
    assert_events(text, create_start("2027-03-01"), &expected);
}
