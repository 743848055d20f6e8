//! `get_wellness`.

use chrono::NaiveDate;
use serde_json::json;

use crate::seed::Seed;

/// Four weeks to the fixed date of these tests. In the last one, HRV is lower and sleep is shorter.
fn create_seed() -> Seed {
    let mut table = String::from("Date,rMSSD,Sleep (h)\n");
    for (index, date) in NaiveDate::from_ymd_opt(2027, 3, 22)
        .unwrap()
        .iter_days()
        .take(28)
        .enumerate()
    {
        table += &if index < 21 {
            format!("{date},60,8\n")
        } else {
            format!("{date},40,7\n")
        };
    }
    Seed::new().with_file("wellness/ring.csv", table).with_file(
        "wellness/watch.csv",
        "Date,SDNN,Weight (kg)\n2027-04-18,95,70.2\n2027-04-19,99,75",
    )
}

#[test]
fn week_is_compared_with_baseline_of_one_source() {
    let response = create_seed().serve().call_tool("get_wellness", json!({}));
    let expected_hrv = json!({
        "source": "ring", "unit": "ms (rMSSD)", "week": 40.0, "week_readings": 7,
        "baseline": {"mean": 54.2, "low": 49.6, "high": 59.3, "readings": 28},
        "change": -14.2, "position": "below", "note": "Not mixed in: watch (SDNN).",
    });
    assert_eq!(response["hrv"], expected_hrv);
    assert_eq!(
        [&response["sleep"]["week"], &response["sleep"]["change"]],
        ["7:00:00", "-0:45:00"]
    );
    assert_eq!(
        response["days"][0],
        json!({"date": "2027-04-18", "sleep": "7:00:00", "hrv": 40.0, "weight": "70.2 kg"})
    );
    assert_eq!(
        (&response["total"], response.get("resting_hr")),
        (&json!(7), None)
    );
}

#[test]
fn source_argument_selects_device_and_missing_week_has_reason() {
    let mut client = create_seed().serve();
    let hrv = &client.call_tool("get_wellness", json!({"source": "watch"}))["hrv"];
    assert_eq!(hrv.get("week"), None);
    assert!(
        hrv["note"]
            .as_str()
            .unwrap()
            .starts_with("A week needs 3 readings; the last is of 2027-04-18."),
        "{hrv}"
    );
    let error = client.call_expecting_error("get_wellness", json!({"source": "strap"}));
    assert!(error.contains("use one of: ring, watch"), "{error}");
}
