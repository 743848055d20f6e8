//! Searching and reading books in markdown and plain text.

use std::fs;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::client::{Client, collect_field};
use crate::seed::Seed;

const GUIDE: &str = "# Guide

## Workouts

### Threshold

Run 20 minutes at LT once a week.

### Intervals

Run 4 × 1,200 m to raise VO₂ max. Jog out and back between them.

## Fuel

Eat carbohydrate at the café. Come back and eat out post-run.

## Tapering

Cut your distance for two weeks, and keep some speed.

## Troubles

Tight calves and gastrointestinal distress spoil a 15 km race.

## References

Lane A. Tapering and tapers: the taper. J Run. 2003;35:11.
";

fn create_guide_seed() -> Seed {
    Seed::new().with_file("books/guide.md", GUIDE)
}

pub fn search_books(client: &mut Client, query: &str) -> Value {
    client.call_tool("search_training_books", json!({ "query": query }))
}

fn search_sections(client: &mut Client, query: &str) -> Value {
    collect_field(&search_books(client, query)["passages"], "section")
}

pub fn join_passages(response: &Value) -> String {
    let passages = response["passages"].as_array().unwrap();
    passages
        .iter()
        .map(|passage| passage["text"].as_str().unwrap())
        .join(" ")
}

/// Two hundred sentences of ten words. Only the hundredth mentions blisters.
fn format_diary() -> String {
    let mut sentences = Vec::new();
    for day in 1..=200 {
        let ending = if day == 100 { "blisters" } else { "ease" };
        sentences.push(format!("On day {day} we ran by the lake with {ending}."));
    }
    sentences.join(" ")
}

#[test]
fn passage_cites_its_book_and_section_and_outranks_references() {
    let expected = json!({"id": "guide:4-4", "book": "guide", "section": "Tapering",
        "text": "Cut your distance for two weeks, and keep some speed."});
    let response = search_books(&mut create_guide_seed().serve(), "How do I taper?");
    assert_eq!(response["passages"][0], expected);
    assert_eq!(response["passages"][1]["section"], "References");
}

#[test]
fn how_long_does_not_search_for_long_runs() {
    let seed = create_guide_seed().with_file(
        "books/runs.md",
        "# Long runs\n\nKeep the long run slow, however long it is.",
    );
    assert_eq!(
        search_sections(&mut seed.serve(), "how long to taper")[0],
        "Tapering"
    );
}

#[test]
fn other_spellings_shorthand_and_everyday_words_match() {
    let mut client = create_guide_seed()
        .with_settings("[books.shorthand]\nrepos = \"intervals\"")
        .serve();
    for (query, expected) in [
        ("CAFE", "Fuel"),
        ("carbs", "Fuel"),
        ("postrun", "Fuel"),
        ("lactate", "Workouts > Threshold"),
        ("vo2max", "Workouts > Intervals"),
        ("\"4x1200m\"", "Workouts > Intervals"),
        ("repos", "Workouts > Intervals"),
        ("calf", "Troubles"),
        ("15k", "Troubles"),
        ("gastro-intestinal", "Troubles"),
        ("I'm wondering about my tummy", "Troubles"),
    ] {
        let response = search_books(&mut client, query);
        assert_eq!(response["passages"][0]["section"], expected, "{query}");
        assert_eq!(response.get("note"), None, "{query}");
    }
}

#[test]
fn week_number_finds_its_row_under_the_header() {
    let mut plan = "| Week | Thu | Sun |\n|---|---|---|\n".to_owned();
    for week in 1..=40 {
        plan += &format!("| {week} | Easy 27 min | Long run {} km |\n", 50 + week);
    }
    let mut client = Seed::new().with_file("books/plan.md", plan).serve();
    let arguments = json!({"query": "Thursday of week 27", "max_words": 120});
    let text = join_passages(&client.call_tool("search_training_books", arguments));
    assert!(text.starts_with("Week | Thu | Sun\n"), "{text}");
    assert!(
        text.contains("\n27 | Easy 27 min | Long run 77 km"),
        "{text}"
    );
}

#[test]
fn search_reports_corrections_and_unknown_terms() {
    let mut client = create_guide_seed().serve();
    let response = search_books(&mut client, "carbohydarte");
    assert_eq!(
        response["corrections"],
        json!([{"typed": "carbohydarte", "searched": "carbohydrate"}])
    );
    assert_eq!(response["passages"][0]["section"], "Fuel");
    // "Spend" is one edit from the guide's "speed".
    let expected =
        json!({"note": "Not found: \"spend\". Try other words for the subject.", "passages": []});
    assert_eq!(search_books(&mut client, "what to spend"), expected);
}

#[test]
fn rephrasings_add_their_passages() {
    let mut client = create_guide_seed().serve();
    let arguments = json!({"query": "xylophone", "rephrasings": "café; calves"});
    let response = client.call_tool("search_training_books", arguments);
    assert_eq!(
        collect_field(&response["passages"], "section"),
        json!(["Fuel", "Troubles"])
    );
    let arguments = json!({"query": "a", "rephrasings": "b;c;d;e;f;g"});
    let error = client.call_expecting_error("search_training_books", arguments);
    assert!(error.contains("`rephrasings` takes up to 5"), "{error}");
}

#[test]
fn weak_match_suggests_related_sections() {
    let arguments = json!({"query": "xylophone quartet week", "total_results": 1});
    let response = create_guide_seed()
        .serve()
        .call_tool("search_training_books", arguments);
    assert_eq!(
        collect_field(&response["related_sections"], "id"),
        json!(["guide/5"])
    );
    assert!(
        response["note"]
            .as_str()
            .unwrap()
            .contains("The match is weak")
    );
}

#[test]
fn only_quotes_are_syntax() {
    let mut client = create_guide_seed().serve();
    assert_eq!(
        search_sections(&mut client, "\"out and back\""),
        json!(["Workouts > Intervals"])
    );
    assert_eq!(search_sections(&mut client, "\"back and out\""), json!([]));
    assert_eq!(
        search_sections(&mut client, "+café: \"AND (*"),
        json!(["Fuel"])
    );
    assert_eq!(search_sections(&mut client, "?!"), json!([]));
}

#[test]
fn passages_fill_the_budget_without_repeats() {
    let seed = Seed::new()
        .with_file("books/diary.txt", format_diary())
        .with_file("books/log.txt", format_diary());
    let mut client = seed.serve();
    for max_words in [5, 160, 1000] {
        let arguments = json!({"query": "lake", "max_words": max_words});
        let text = join_passages(&client.call_tool("search_training_books", arguments));
        assert!(
            (max_words * 2 / 3..=max_words).contains(&text.split_whitespace().count()),
            "{text}"
        );
        assert!(
            text.split_inclusive('.').map(str::trim).all_unique(),
            "{text}"
        );
    }
}

#[test]
fn book_argument_restricts_the_search() {
    let seed = Seed::new()
        .with_file("books/diary.txt", format_diary())
        .with_file("books/a.txt", format_diary());
    let mut client = seed.serve();
    let response = client.call_tool(
        "search_training_books",
        json!({"query": "blisters", "book": "Diary"}),
    );
    assert_eq!(
        collect_field(&response["passages"], "book"),
        json!(["diary"])
    );
    assert!(join_passages(&response).contains("with blisters. On day 101"));
    let error = client.call_expecting_error(
        "search_training_books",
        json!({"query": "lake", "book": "dairy"}),
    );
    assert!(error.contains("did you mean `diary`?"), "{error}");
}

#[test]
fn book_is_stemmed_in_its_language() {
    let seed = create_guide_seed()
        .with_file("books/lauf.md", "Lange Läufe stärken die Beine.")
        .with_settings("[books.languages]\nlauf = \"de\"");
    let response = search_books(&mut seed.serve(), "die Läufer");
    assert_eq!(
        collect_field(&response["passages"], "book"),
        json!(["lauf"])
    );
    assert_eq!(response.get("corrections"), None);
}

#[test]
fn unknown_language_gets_a_suggestion() {
    let (passed, report) = create_guide_seed()
        .with_settings("[books]\nlanguage = \"germen\"")
        .check();
    assert!(
        !passed && report.contains("did you mean `german`?"),
        "{report}"
    );
}

#[test]
fn copy_of_a_book_is_skipped_and_reported_if_it_differs() {
    let seed = create_guide_seed()
        .with_file("books/guide (1).md", GUIDE)
        .with_file(
            "books/guide copy.md",
            GUIDE.replace("two weeks", "five weeks"),
        );
    let (passed, report) = seed.check();
    assert!(
        passed && report.contains("1 book,") && !report.contains("guide (1).md"),
        "{report}"
    );
    assert!(
        report.contains("guide copy.md: skipped: it is a copy of \"books/guide.md\""),
        "{report}"
    );
}

#[test]
fn contents_lead_to_sections() {
    let mut client = create_guide_seed().serve();
    let contents = client.call_tool("read_training_book", json!({}));
    assert_eq!(
        contents["sections"][1],
        json!({"id": "guide/2", "section": "Workouts > Threshold", "words": 8})
    );
    for section in ["guide/1", "workouts"] {
        let response = client.call_tool("read_training_book", json!({ "section": section }));
        let expected = json!(["Workouts > Threshold", "Workouts > Intervals"]);
        assert_eq!(collect_field(&response["passages"], "section"), expected);
    }
    let error = client.call_expecting_error("read_training_book", json!({"passage": "guide:99"}));
    assert!(error.contains("is not a passage"), "{error}");
}

#[test]
fn resources_give_contents_and_sections() {
    let mut client = create_guide_seed().serve();
    let expected = "# Workouts > Threshold\n\nRun 20 minutes at LT once a week.";
    assert_eq!(client.read_resource("dropbag://books/guide/2"), expected);
    assert!(
        client
            .read_resource("dropbag://books/guide")
            .contains("4. Fuel")
    );
    assert_eq!(
        client.complete_argument("dropbag://books/{book}/{section}", "book", "GU"),
        json!(["guide"])
    );
}

#[test]
fn reading_a_passage_gives_the_text_around_it() {
    let mut client = Seed::new()
        .with_file("books/diary.md", format_diary())
        .serve();
    let text = join_passages(&client.call_tool(
        "read_training_book",
        json!({"passage": "diary:20-20", "max_words": 300}),
    ));
    assert!(
        text.starts_with("On day 91 ") && text.ends_with("day 120 we ran by the lake with ease."),
        "{text}"
    );
}

#[test]
fn paging_through_a_section_gives_every_word() {
    let mut client = Seed::new()
        .with_file("books/diary.md", format_diary())
        .serve();
    let mut pages = Vec::new();
    let mut offset = json!(0);
    while !offset.is_null() {
        let mut page = client.call_tool(
            "read_training_book",
            json!({"section": "1", "offset": offset}),
        );
        pages.push(join_passages(&page));
        offset = page["next_offset"].take();
    }
    assert_eq!(pages.len(), 2);
    assert_eq!(pages.join(" "), format_diary());
}

#[test]
fn same_books_give_the_same_bytes() {
    let [first, second] = [(); 2].map(|()| {
        let seed = create_guide_seed().with_file("books/diary.txt", format_diary());
        fs::read(seed.seal()).unwrap()
    });
    assert!(first == second);
}
