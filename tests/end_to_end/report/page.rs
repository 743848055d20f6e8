//! The report's page.

use std::fs;

use serde_json::json;

use super::html::{extract_text, find_card};
use crate::seed::{Seed, run_command};

const RACES_HEADER: &str = "name,sport,date,start_time,distances,latitude,longitude,source_url\n";

fn render_report(seed: &Seed) -> String {
    let path = seed.home().join("report.html");
    let (succeeded, output) = run_command(
        seed.create_command(seed.seal())
            .args(["report", "-o"])
            .arg(&path),
    );
    assert!(succeeded, "{output}");
    fs::read_to_string(path).unwrap()
}

fn render_card_text(seed: &Seed, id: &str) -> String {
    extract_text(find_card(&render_report(seed), id))
}

/// Formats all-day events of 2027, each given as "0412 Run 5 km".
fn format_plan(events: &[&str]) -> String {
    let mut calendar = "BEGIN:VCALENDAR\n".to_owned();
    for (index, event) in events.iter().enumerate() {
        let (day, title) = event.split_once(' ').unwrap();
        calendar += &format!(
            "BEGIN:VEVENT\nUID:{index}\nDTSTART;VALUE=DATE:2027{day}\nSUMMARY:{title}\nEND:VEVENT\n"
        );
    }
    calendar + "END:VCALENDAR\n"
}

/// Formats runs of 10 km, on days of 2027 like "04-12".
fn format_runs(days: &[&str]) -> String {
    let mut log =
        "Activity Type,Date,Favorite,Title,Distance,Calories,Time,Avg HR,Max HR\n".to_owned();
    for day in days {
        log += &format!("Running,2027-{day} 07:00:00,false,River loop,10,1,01:00:00,150,170\n");
    }
    log
}

fn create_race_seed(date: &str) -> Seed {
    let races =
        format!("{RACES_HEADER}Alder 10K,run,{date},07:00,10 km,43.07,-89.38,https://example.org");
    Seed::new().with_file("races/a.csv", races)
}

#[test]
fn empty_seed_gets_only_the_missing_data_card() {
    let page = render_report(&Seed::new());
    assert_eq!(page.matches("<section").count(), 1);
    for directory in ["plan/", "activities/", "races/"] {
        assert!(
            find_card(&page, "missing-data").contains(directory),
            "{directory}"
        );
    }
}

#[test]
fn week_distinguishes_rest_missed_and_unknown() {
    let plan = format_plan(&[
        "0412 Run 10 km",
        "0414 Run 30 km",
        "0417 Run 5 km",
        "0418 Run 5 km",
    ]);
    let seed = Seed::new()
        .with_file("plan/p.ics", plan)
        .with_file("activities/log.csv", format_runs(&["04-12", "04-15"]));
    let page = render_report(&seed);
    let texts = ["overview", "week"].map(|id| extract_text(find_card(&page, id)));
    insta::assert_snapshot!(texts.join("\n\n"));
}

#[test]
fn each_sport_is_charted_in_the_measure_of_its_workouts() {
    let plan = format_plan(&[
        "0420 Run 5 mi",
        "0420 Run 3 mi",
        "0420 Run 40 min",
        "0420 Ride 90 min",
        "0420 Yoga",
    ]);
    let text = render_card_text(
        &Seed::new()
            .with_imperial_units()
            .with_file("plan/p.ics", plan),
        "volume",
    );
    for expected in [
        "8 mi and 1 session of unknown size planned",
        "1 h 30 min planned",
        "Yoga sessions a week",
    ] {
        assert!(text.contains(expected), "{expected}: {text}");
    }
}

#[test]
fn gap_in_the_log_splits_the_fitness_line() {
    for (days, expected_count) in [
        (&["03-20", "04-01", "04-17"][..], 1),
        (&["02-01", "02-03", "04-01", "04-17"], 2),
    ] {
        let page = render_report(&Seed::new().with_file("activities/log.csv", format_runs(days)));
        let card = find_card(&page, "load");
        assert_eq!(
            card.matches(r#"class="fitness recorded""#).count(),
            expected_count
        );
        assert_eq!(card.contains("Unknown, not rest"), expected_count > 1);
    }
}

#[test]
fn best_efforts_have_a_table_and_a_monthly_trend() {
    let log = format_runs(&["02-01", "03-01", "04-01"]);
    let text = render_card_text(
        &Seed::new().with_file("activities/log.csv", log),
        "best-efforts",
    );
    assert!(
        text.contains("1:00:00 1 Feb 2027") && text.contains("1:00:00 on Thu 1 Apr 2027"),
        "{text}"
    );
}

#[test]
fn wellness_is_compared_with_its_baseline() {
    let mut table = "Date,Resting HR\n".to_owned();
    let days = chrono::NaiveDate::from_ymd_opt(2027, 2, 18)
        .unwrap()
        .iter_days();
    for (index, day) in days.take(60).enumerate() {
        table += &format!("{day},{}\n", if index < 53 { 50 } else { 58 });
    }
    let text = render_card_text(
        &Seed::new().with_file("wellness/ring.csv", table),
        "wellness",
    );
    assert!(
        text.contains("Resting heart rate 58 bpm above your usual"),
        "{text}"
    );
}

#[test]
fn forecast_is_solid_and_credits_open_meteo() {
    let forecast = json!({
        "latitude": 43.1, "longitude": -89.4, "utc_offset_seconds": -18000, "fetched_at": "2027-04-18T12:00:00-05:00",
        "hourly": {"time": ["2027-04-20T07:00", "2027-04-20T08:00"], "temperature_2m": [10, 15]},
        "hourly_units": {"temperature_2m": "°C"},
    });
    let seed = create_race_seed("2027-04-20")
        .with_imperial_units()
        .with_file("forecasts/a.json", forecast.to_string());
    let page = render_report(&seed);
    let sheet = find_card(&page, "race");
    assert!(
        extract_text(sheet).contains("Forecast At the start 50 °F"),
        "{sheet}"
    );
    assert!(!sheet.contains("temperature estimated"), "{sheet}");
    assert!(sheet.contains(r#"href="https://open-meteo.com"#), "{sheet}");
}

#[test]
fn course_file_adds_a_profile_and_slows_the_uphill_splits() {
    let mut gpx = "<gpx><trk><trkseg>".to_owned();
    for index in 0..=100 {
        let latitude = 43.0 + f64::from(index) * 0.0009;
        let altitude = 200 + 2 * index.min(100 - index);
        gpx += &format!(r#"<trkpt lat="{latitude}" lon="-89.4"><ele>{altitude}</ele></trkpt>"#);
    }
    let seed = Seed::new()
        .with_file(
            "races/a.csv",
            "name,sport,date,distances,course\nHill 10K,run,2027-05-01,10 km,hill.gpx",
        )
        .with_file("races/hill.gpx", gpx + "</trkseg></trk></gpx>");
    let text = render_card_text(&seed, "race");
    assert!(
        text.contains("Course altitude in m") && text.contains("slower up the hills"),
        "{text}"
    );
}

#[test]
fn race_without_date_place_or_distance_has_a_sheet() {
    let seed = Seed::new()
        .with_file(
            "races/a.csv",
            format!("{RACES_HEADER}Mystery Run,run,,,,,,https://example.org"),
        )
        .with_settings("[athlete]\ngoals = [\"Mystery Run\", \"Lost Race\"]");
    let page = render_report(&seed);
    let sheet = extract_text(find_card(&page, "race"));
    assert!(sheet.starts_with("Mystery Run Date unknown"), "{sheet}");
    assert!(
        !sheet.contains("pass in") && !sheet.contains("Give distance"),
        "{sheet}"
    );
    assert!(find_card(&page, "races").contains("Lost Race") && !page.contains("NaN"));
}

#[test]
fn seed_text_is_escaped() {
    let name = "<script>x</script> `<img src=x>` 'Dash' & Run";
    let races = format!(
        "{RACES_HEADER}{name},run,2027-05-01,07:00,10 km,43.07,-89.38,https://example.org/<b>"
    );
    let plan = format_plan(&["0418 Run 5 km < 6 & \"easy\""]);
    let page = render_report(
        &Seed::new()
            .with_file("races/a.csv", races)
            .with_file("plan/p.ics", plan),
    );
    for escaped in [
        "&lt;script&gt;x&lt;/script&gt;",
        "5 km &lt; 6 &amp; &quot;easy&quot;",
    ] {
        assert!(page.contains(escaped), "{escaped}");
    }
    for markup in ["<script", "<img", "org/<b>"] {
        assert!(!page.contains(markup), "{markup}");
    }
}
