//! One fetch of every source.

use serde_json::json;

use super::scenario::{ALL_SOURCES, create_seed, read_seed_files, run_fetch, start_services};

#[test]
fn all_sources_build_without_warnings() {
    let mock = start_services();
    let seed = create_seed(ALL_SOURCES);
    insta::assert_snapshot!(
        run_fetch(&mock, &seed, 0)
            + "\n"
            + &read_seed_files(&seed)
                .into_keys()
                .collect::<Vec<_>>()
                .join("\n")
    );
    let (is_valid, text) = seed.check();
    assert!(is_valid && text.contains(" 0 warnings"), "{text}");
}

#[test]
fn daily_source_is_overdue_after_two_days() {
    let seed = create_seed("calendar = true\nnormals = true");
    run_fetch(&start_services(), &seed, 0);
    let get_overdue =
        |now| seed.serve_at(now).call_tool("get_current_date", json!({}))["overdue"].take();
    assert_eq!(get_overdue("2027-04-20T19:30:00-05:00"), json!(null));
    let overdue = get_overdue("2027-04-21T19:30:00-05:00");
    assert_eq!(overdue.as_array().unwrap().len(), 1);
    assert!(
        overdue[0]
            .as_str()
            .unwrap()
            .starts_with("plan: last fetched 3 days ago"),
        "{overdue}"
    );
}
