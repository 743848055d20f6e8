use super::*;

#[test]
fn ambiguous_values_name_the_setting() {
    assert_message(
        "Date,Workout\n03/04/2027,Run",
        None,
        "[plan.files.spring.columns.date]",
    );
    assert_message(
        "Week,Mon,Wed,Sat\n1,30,40,60",
        create_start("2027-03-01"),
        "could be minutes or a distance",
    );
    assert_message(
        "Date,Day,Workout\n2027-03-02,Mon,Run",
        None,
        "is not a Monday",
    );
}

#[test]
fn dated_workouts_take_precedence_over_summaries_and_templates() {
    let sheets = [
        "Day,Workout\nMon,5 km\nTue,6 km",
        "Week of,Total km\n2027-04-05,20\n2027-04-12,25",
        "Date,Workout\n2027-04-06,8 km",
    ];
    let outcome = read_sheets(
        &sheets,
        create_start("2027-03-01"),
        &FileSettings::default(),
    );
    assert_eq!(outcome.events, ["2027-04-06 run 8 km"]);
}

#[test]
fn unreadable_tables_name_the_cause() {
    let cases = [
        ("Date,Workout\n2027-03-02,Q7", "set defaults.sport"),
        (
            "Date,Workout,Menge\n2027-03-02,Run,8",
            "are unknown: \"Menge\"",
        ),
        (
            "Athlete,Date,Workout\nA,2027-03-02,Run\nB,2027-03-02,Run",
            "names 2 athletes",
        ),
        (
            "Date,Workout\n2027-03-02,Swim\n2027-03-03,Q7",
            "count toward no total: \"Q7\"",
        ),
        (
            "Date,Workout,Indoor min,Outdoor min\n2027-03-02,Run,20,30",
            "could be the duration",
        ),
        (
            "Date,Workout,km\n2027-03-02,Run,90\n2027-03-03,Run,120",
            "implausibly long",
        ),
        (
            "Name,Mon,Wed,Sat\nAda,5,6,9\nBo,4,4,8",
            "is not a week's number or date",
        ),
        (
            "Week of,Wed,Sat\n2027-03-01,5,8\n2027-03-01,4,9",
            "has the same date",
        ),
        (
            &format!("Block,Mon,Wed,Sat\nBase,5,6,9\n{}", ",5,6,9\n".repeat(9)),
            "have one week's label",
        ),
    ];
    for (text, expected) in cases {
        assert_message(text, create_start("2027-03-01"), expected);
    }
}

#[test]
fn worksheet_can_continue_the_weeks_of_another() {
    let sheets = ["Week,Tue,Sat\n1,5,\n2,6,", "Week,Tue,Sat\n3,,Marathon"];
    let outcome = read_sheets(&sheets, create_race("2027-03-20"), &FileSettings::default());
    let expected = [
        "2027-03-02 run 5 km",
        "2027-03-09 run 6 km",
        "2027-03-20 run 42.2 km",
    ];
    assert_eq!(outcome.events, expected);
}

#[test]
fn names_of_worksheets_give_weeks_and_mark_logs() {
    let sheets = [
        "Run log|Date,Workout\n2027-02-01,9 km\n2027-02-02,9 km",
        "Week 1|Day,Workout\nTue,5 km",
        "Week 2|Day,Workout\nWed,6 km",
    ];
    let outcome = read_sheets(
        &sheets,
        create_start("2027-03-01"),
        &FileSettings::default(),
    );
    assert_eq!(
        outcome.events,
        ["2027-03-02 run 5 km", "2027-03-10 run 6 km"]
    );
}

#[test]
fn doubtful_readings_are_reported() {
    let cases = [
        (
            "Day,Workout\nMon,Swim\nTue,Zog 40 min",
            "no known sport: \"Zog 40 min\"",
        ),
        (
            "Day,Workout,Extra\nMon,5 km,Bike 40 min",
            "hold workouts, and are not used: \"Extra\"",
        ),
        ("Week,Mon,Sat\n1,3,6\n2,3,7\n1,5,9", "week numbers restart"),
        (
            "Day,Workout\nMon,3 km\nMon,5 km\nWed,4 km\nWed,6 km",
            "2 of 2 days have several runs",
        ),
        ("Day,Workout\nMon,Run 6 x 800 m", "no certain total"),
    ];
    for (text, expected) in cases {
        assert_message(text, create_start("2027-03-01"), expected);
    }
}

#[test]
fn one_far_cell_cannot_widen_many_rows() {
    let text = format!(
        "Day,Workout{}Note\n{}",
        ",".repeat(1500),
        "Mon,5 km\n".repeat(3000)
    );
    assert_message(&text, create_start("2027-03-01"), "or 200 columns");
}
