use chrono::{DateTime, NaiveDate};
use dropbag_pack::plan::Kind;
use dropbag_values::dates::DateRange;
use dropbag_values::time_zone::Tz;
use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::error::LineError;
use super::plan_file::{CalendarPlan, parse_plan};
use super::{merge_calendar_feed, read_calendar_events, unfold_calendar};
use crate::plan::file_plan::FileOccurrence;

const OFFICE_ZONE: &str = "BEGIN:VTIMEZONE|TZID:Office|\
    BEGIN:STANDARD|DTSTART:16010101T030000|TZOFFSETFROM:+0200|TZOFFSETTO:+0100|\
    RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10|END:STANDARD|\
    BEGIN:DAYLIGHT|DTSTART:16010101T020000|TZOFFSETFROM:+0100|TZOFFSETTO:+0200|\
    RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3|END:DAYLIGHT|END:VTIMEZONE|";

/// A calendar of a header and events, with `|` between lines.
fn create_calendar(header: &str, events: &[&str]) -> String {
    let events = events
        .iter()
        .map(|event| format!("BEGIN:VEVENT|{event}|END:VEVENT|"))
        .join("");
    format!("BEGIN:VCALENDAR|{header}{events}END:VCALENDAR|").replace('|', "\r\n")
}

fn get_home_zone() -> Tz {
    Tz::parse("America/Chicago").unwrap()
}

fn parse_calendar(text: &str) -> Result<CalendarPlan, LineError> {
    parse_plan(text.as_bytes(), get_home_zone())
}

fn parse_events(events: &[&str]) -> CalendarPlan {
    parse_calendar(&create_calendar("", events)).unwrap()
}

fn format_time(timestamp: i64) -> String {
    let instant = DateTime::from_timestamp_secs(timestamp).unwrap();
    instant
        .with_timezone(&get_home_zone())
        .format("%H:%M")
        .to_string()
}

/// Formats the occurrences of one year, in Chicago time.
fn list_occurrences(text: &str, year: i32) -> Vec<String> {
    let CalendarPlan { plan, errors, .. } = parse_calendar(text).unwrap();
    assert!(errors.is_empty(), "{errors:?}");
    let days = DateRange::from_year_of(NaiveDate::from_yo_opt(year, 1).unwrap());
    let mut occurrences = plan.occurrences.clone();
    for series in &plan.series {
        for timing in series.iter_timings(days, get_home_zone()) {
            occurrences.push(FileOccurrence {
                timing,
                entry_key: series.entry_index,
            });
        }
    }
    occurrences.sort();

    let mut lines = Vec::new();
    for FileOccurrence { timing, entry_key } in occurrences {
        if let Some(entry) = plan.entries.get(&entry_key)
            && timing.get_days().overlaps(days)
        {
            let length = match timing.times {
                Some(times) => format!("{}-{}", format_time(times.start), format_time(times.end)),
                None => format!("{}d", timing.get_days().day_count()),
            };
            let date = timing.first_day.to_date().format("%m-%d");
            lines.push(
                format!("{date} {length} {}", entry.summary)
                    .trim()
                    .to_owned(),
            );
        }
    }
    lines
}

#[track_caller]
fn assert_occurrences(header: &str, events: &[&str], expected: &[&str]) {
    assert_eq!(
        list_occurrences(&create_calendar(header, events), 2027),
        expected
    );
}

#[test]
fn end_can_be_absent_equal_to_start_or_a_duration() {
    let events = [
        "DTSTART:20270301|SUMMARY:a",
        "DTSTART;TZID=Asia/Tokyo;VALUE=DATE:20270302|DTEND;VALUE=DATE:20270302|RRULE:",
        "DTSTART:20270303|DURATION:P1W",
        "dtstart:2027-03-04T06:00:00|summary:b\\, c",
        "DTSTART:20270305T120000Z|DURATION:PT1H15M",
    ];
    assert_occurrences(
        "",
        &events,
        &[
            "03-01 1d a",
            "03-02 1d",
            "03-03 7d",
            "03-04 06:00-06:00 b, c",
            "03-05 06:00-07:15",
        ],
    );
}

#[test]
fn series_keeps_local_time_of_its_zone() {
    // Tz::parse("America/Chicago").unwrap()'s clocks change on 14 March, and Europe's on the 28th.
    let expected = [
        "03-09 11:00-11:00",
        "03-23 12:00-12:00",
        "04-06 11:00-11:00",
    ];
    let names = [
        "Europe/Berlin",
        "W. Europe Standard Time",
        "Office",
        "(UTC+01:00) Brussels, Copenhagen, Madrid, Paris",
    ];
    let rule = "RRULE:FREQ=WEEKLY;INTERVAL=2;UNTIL=20270406T160000Z";
    for name in names {
        assert_occurrences(
            OFFICE_ZONE,
            &[&format!("DTSTART;TZID={name}:20270309T180000|{rule}")],
            &expected,
        );
    }
    for start in ["20270309T170000Z", "20270309T180000"] {
        assert_occurrences(
            "X-WR-TIMEZONE:Europe/Berlin|",
            &[&format!("DTSTART:{start}|{rule}")],
            &expected,
        );
    }
}

#[test]
fn outlook_names_an_all_day_occurrence_by_its_midnight_in_utc() {
    // In Auckland, Mumbai, Berlin, London, Tz::parse("America/Chicago").unwrap() and Honolulu.
    for (day, time) in [
        (0, "1100"),
        (0, "1830"),
        (0, "2300"),
        (1, "0000"),
        (1, "0600"),
        (1, "1000"),
    ] {
        let midnight = |date: u32| format!("{}T{time}00Z", date - 1 + day);
        let rule = format!(
            "RRULE:FREQ=DAILY;UNTIL={}|EXDATE:{}",
            midnight(20270307),
            midnight(20270306)
        );
        let event = format!("DTSTART;VALUE=DATE:20270305|{rule}|X-MICROSOFT-CDO-ALLDAYEVENT:TRUE");
        assert_occurrences("", &[&event], &["03-05 1d", "03-07 1d"]);
    }
    assert_occurrences(
        "",
        &["DTSTART;VALUE=DATE:20270305|RRULE:FREQ=DAILY;UNTIL=20270305T230000Z"],
        &["03-05 1d"],
    );
}

#[test]
fn occurrences_are_added_removed_moved_and_cancelled() {
    let events = [
        "UID:a|RECURRENCE-ID:20270608T230000Z|DTSTART:20270609T070000|SUMMARY:moved",
        "UID:a|DTSTART:20270601T180000|DURATION:PT1H|RRULE:FREQ=WEEKLY;BYDAY=TU, TH;COUNT=6|SUMMARY:track|\
         EXDATE:20270603T230000Z,20270615|RDATE;VALUE=PERIOD:20270620T090000/PT2H",
        "UID:a|RECURRENCE-ID:20270610T180000|STATUS:CANCELLED",
    ];
    let expected = [
        "06-01 18:00-19:00 track",
        "06-09 07:00-07:00 moved",
        "06-17 18:00-19:00 track",
        "06-20 09:00-11:00 track",
    ];
    assert_occurrences("", &events, &expected);
}

#[test]
fn edit_to_future_events_applies_in_any_year() {
    let events = [
        "UID:a|DTSTART:20270915T180000|RRULE:FREQ=MONTHLY|SUMMARY:old|EXDATE:20271115T180000",
        "UID:a|RECURRENCE-ID;RANGE=THISANDFUTURE:20271015T180000|DTSTART:20271016T070000|DURATION:PT1H|SUMMARY:new",
    ];
    assert_occurrences(
        "",
        &events,
        &[
            "09-15 18:00-18:00 old",
            "10-16 07:00-08:00 new",
            "12-16 07:00-08:00 new",
        ],
    );
    let far = list_occurrences(&create_calendar("", &events), 2950);
    assert_eq!((far.len(), far[0].as_str()), (12, "01-16 07:00-08:00 new"));
}

#[test]
fn latest_version_wins_and_reused_uid_keeps_all_events() {
    let events = [
        "UID:a|SEQUENCE:2|DTSTART:20270602|SUMMARY:new",
        "UID:a|SEQUENCE:1|DTSTART:20270601|SUMMARY:old",
        "UID:b|DTSTART:20270603|SUMMARY:one",
        "UID:b|DTSTART:20270603|SUMMARY:one",
        "UID:b|DTSTART:20270604|SUMMARY:two",
    ];
    assert_occurrences(
        "",
        &events,
        &["06-02 1d new", "06-03 1d one", "06-04 1d two"],
    );
}

#[test]
fn unknown_zone_skips_only_its_event() {
    let calendar = parse_events(&[
        "DTSTART;TZID=\"(UTC+05:30) Atlantis\":20270309T180000",
        "DTSTART:20270310",
    ]);
    assert_eq!(
        (calendar.plan.occurrences.len(), calendar.errors[0].line),
        (1, 3)
    );
    assert!(calendar.errors[0].cause.problem.contains("Atlantis"));
}

#[test]
fn invalid_line_is_reported() {
    let calendar = parse_events(&["DTSTART:20270310|RRULE FREQ=WEEKLY"]);
    assert_eq!(
        (calendar.plan.occurrences.len(), calendar.errors[0].line),
        (1, 4)
    );
}

#[test]
fn long_series_stays_a_rule_and_still_ends() {
    for ending in ["COUNT=732", "UNTIL=20270102;COUNT=-1"] {
        let text = create_calendar(
            "",
            &[&format!(
                "DTSTART:20250101T060000|RRULE:FREQ=DAILY;{ending}"
            )],
        );
        assert_eq!(parse_calendar(&text).unwrap().plan.series.len(), 1);
        assert_eq!(
            list_occurrences(&text, 2027),
            ["01-01 06:00-06:00", "01-02 06:00-06:00"]
        );
    }
}

#[test]
fn start_outside_the_rule_counts_toward_count() {
    assert_occurrences(
        "",
        &["DTSTART:20270301|RRULE:FREQ=WEEKLY;BYDAY=TH;COUNT=2"],
        &["03-01 1d", "03-04 1d"],
    );
}

#[test]
fn all_day_rule_ignores_hours() {
    assert_occurrences(
        "",
        &["DTSTART:20270301|RRULE:FREQ=DAILY;BYHOUR=6,18;COUNT=2"],
        &["03-01 1d", "03-02 1d"],
    );
}

#[test]
fn occurrence_keeps_exact_duration_across_clock_change() {
    let event = "DTSTART:20270307T010000|DTEND:20270307T040000|RRULE:FREQ=WEEKLY;COUNT=2";
    assert_occurrences("", &[event], &["03-07 01:00-04:00", "03-14 01:00-05:00"]);
}

#[test]
fn outlook_all_day_flag_keeps_the_written_date() {
    let event = "DTSTART;TZID=Asia/Tokyo:20270302T000000|DTEND;TZID=Asia/Tokyo:20270303T000000|X-MICROSOFT-CDO-ALLDAYEVENT:TRUE";
    assert_occurrences("", &[event], &["03-02 1d"]);
}

#[test]
fn cancellation_in_title_drops_the_event() {
    for title in [
        "Cancelled: Track",
        "[CANCELED] Track",
        "Abgesagt: Bahn",
        "Track (cancelled)",
        "Track CANCELLED",
    ] {
        assert_occurrences("", &[&format!("DTSTART:20270302|SUMMARY:{title}")], &[]);
    }
    assert_occurrences(
        "",
        &["DTSTART:20270302|SUMMARY:Hills if track is cancelled"],
        &["03-02 1d Hills if track is cancelled"],
    );
}

#[test]
fn private_event_is_kept_only_if_it_is_training() {
    let titles = [
        "Swim 40 min",
        "Rest",
        "Solicitor",
        "Recovery group",
        "Off - surgery",
    ];
    let events = titles.map(|title| format!("DTSTART:20270302|CLASS:PRIVATE|SUMMARY:{title}"));
    let calendar = parse_events(&events.each_ref().map(String::as_str));
    let summaries = calendar
        .plan
        .entries
        .values()
        .map(|entry| &entry.summary)
        .collect_vec();
    assert_eq!(summaries, ["Swim 40 min", "Rest"]);
    assert_eq!(calendar.private_count, 3);
}

#[test]
fn unplanned_recording_is_a_note() {
    let calendar =
        parse_events(&["UID:COMPLETED_NON_PLAN_WORKOUT-7|DTSTART:20270302|SUMMARY:Lunch run 6 km"]);
    assert_eq!(calendar.plan.entries[&2].workout.kind, Kind::Note);
}

#[test]
fn rule_above_daily_limit_skips_its_event() {
    let calendar = parse_events(&["DTSTART:20270101T060000|RRULE:FREQ=SECONDLY"]);
    assert_eq!(
        calendar.errors[0].cause.problem,
        "event skipped: it repeats over 48 times a day"
    );
}

#[test]
fn invalid_files_are_errors_that_name_the_cause() {
    let excessive = create_calendar(
        "",
        &["DTSTART:20270101T060000|RRULE:FREQ=HOURLY;COUNT=999999999"],
    );
    let cases = [
        ("<html>Sign in</html>", "not a calendar"),
        ("BEGIN:VCALENDAR\nBEGIN:VEVENT\nEND:VEVENT", "truncated"),
        (&excessive, "over 500000 times"),
    ];
    for (text, expected) in cases {
        let problem = parse_calendar(text).err().unwrap().cause.problem;
        assert!(problem.contains(expected), "{problem}");
    }
}

#[test]
fn fold_inside_a_character_is_joined() {
    assert_eq!(
        unfold_calendar(b"SUMMARY:Troms\xc3\r\n \xb8 r\n un\n"),
        "SUMMARY:Tromsø run\r\n"
    );
}

#[test]
fn description_is_plain_text() {
    let cases = [
        (
            "DESCRIPTION:<b>5 km</b><br>easy &amp; flat|BEGIN:VALARM|DESCRIPTION:Wake up|END:VALARM",
            "5 km\neasy & flat",
        ),
        (
            "X-ALT-DESC;FMTTYPE=text/html:<html><head><title>x</title></head><body><p>9 km</p></body></html>",
            "9 km",
        ),
        (
            "DESCRIPTION:HR <140|Duration: 40 min|END: stretch|RPE: 4|UID:1",
            "HR <140\nDuration: 40 min\nEND: stretch\nRPE: 4",
        ),
        (
            "DESCRIPTION:Join https://call.invalid/?pwd=x1",
            "Join [private link]",
        ),
    ];
    for (lines, expected) in cases {
        let calendar = parse_events(&[&format!("DTSTART:20270101|{lines}")]);
        assert_eq!(calendar.plan.entries[&2].description, expected);
    }
}

#[test]
fn merged_feed_keeps_only_past_events_before_its_window() {
    let stored = create_calendar(
        OFFICE_ZONE,
        &[
            "UID:old|DTSTART;TZID=Office:20270301T180000|SUMMARY:history",
            "UID:moved|DTSTART:20270302|SUMMARY:moved",
            "UID:endless|DTSTART:20270303|RRULE:FREQ=MONTHLY|SUMMARY:deleted series",
            "UID:skipped|DTSTART:20270309|SUMMARY:deleted in window",
            "UID:future|DTSTART:20270320|SUMMARY:deleted in future",
        ],
    );
    let feed = create_calendar(
        "",
        &[
            "UID:first|DTSTART:20270308|SUMMARY:first",
            "UID:moved|DTSTART:20270312|SUMMARY:moved",
        ],
    );
    let today = "2027-03-11".parse().unwrap();
    let merged = merge_calendar_feed(&feed, &stored, today, get_home_zone()).unwrap();
    assert_eq!(
        list_occurrences(&merged, 2027),
        [
            "03-01 11:00-11:00 history",
            "03-08 1d first",
            "03-12 1d moved"
        ]
    );
    assert_eq!(
        merge_calendar_feed(&feed, &merged, today, get_home_zone()).unwrap(),
        merged
    );
}

#[test]
fn listing_has_local_times_and_cancelled_events() {
    let text = create_calendar(
        "",
        &["DTSTART;TZID=Asia/Tokyo:20270302T090000|SUMMARY:Cancelled: Bay 10K|CATEGORIES:road,10k"],
    );
    let listing = read_calendar_events(text.as_bytes(), get_home_zone()).unwrap();
    let event = &listing.events[0];
    assert_eq!(
        (event.summary.as_str(), event.is_cancelled),
        ("Bay 10K", true)
    );
    assert_eq!(
        event
            .days
            .start
            .and_time(event.start_time.unwrap())
            .to_string(),
        "2027-03-02 09:00:00"
    );
    assert_eq!(event.categories, ["road", "10k"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn damaged_calendar_never_panics(edits in prop::collection::vec((0..900usize, r"[0-9:;=,/\n-]|\PC|"), 1..5)) {
        let events = [
            "UID:a|DTSTART;TZID=Office:20270601T180000|DURATION:P1DT1H|RRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=TU|\
             EXDATE:20270615|RDATE:20270620T090000Z/20270620T100000Z",
            "UID:a|RECURRENCE-ID;RANGE=THISANDFUTURE:20270629T180000|DTSTART:20270630|DTEND:20270702",
        ];
        let mut text = create_calendar(OFFICE_ZONE, &events);
        for (offset, replacement) in edits {
            let start = text.floor_char_boundary(offset % text.len());
            text.replace_range(start..text.ceil_char_boundary(start + 1), &replacement);
        }
        if let Ok(calendar) = parse_calendar(&text) {
            prop_assert!(calendar.plan.iter_events().all(|(timing, _)| timing.first_day <= timing.last_day));
        }
    }
}
