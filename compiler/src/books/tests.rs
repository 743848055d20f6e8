//! Tests of the path from text to an outline.

use dropbag_pack::books::stemmer::Language;
use dropbag_values::ParseError;
use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::chunker::build_outline;
use super::outline::Outline;
use super::read::read_lines;

const SENTENCE: &str = "Easy running builds the aerobic base on which all faster training rests.";
const TOPICS: [&str; 5] = ["base", "hills", "speed", "fuel", "shoes"];

fn read_book(extension: &str, text: &str, warnings: &mut Vec<ParseError>) -> Outline {
    build_outline(&read_lines(extension, text.as_bytes(), Language::English, warnings).unwrap())
}

fn read_markdown(text: &str) -> Outline {
    read_book("md", text, &mut Vec::new())
}

/// Formats each section as `[its path] its text`, with `{page}` wherever the page changes.
fn format_outline(outline: &Outline) -> String {
    let mut text = String::new();
    let mut section_index = None;
    let mut page = &None;
    for chunk in &outline.chunks {
        if section_index == Some(chunk.section_index) {
            text += chunk.separator.as_str();
        } else {
            text += &format!(
                "\n[{}] ",
                outline.sections[chunk.section_index].headings.join(" > ")
            );
        }
        if *page != chunk.page {
            text += &format!("{{{}}}", chunk.page.as_deref().unwrap_or_default());
        }
        text += &chunk.text;
        section_index = Some(chunk.section_index);
        page = &chunk.page;
    }
    text.trim_start().trim_start_matches("[] ").to_owned()
}

#[track_caller]
fn check(markdown: &str, expected: &str) {
    assert_eq!(format_outline(&read_markdown(markdown)), expected);
}

fn list_table_headers(markdown: &str) -> Vec<Option<String>> {
    read_markdown(markdown)
        .chunks
        .into_iter()
        .map(|chunk| chunk.table_header)
        .dedup()
        .collect()
}

fn format_week_rows(weeks: std::ops::Range<usize>) -> String {
    weeks
        .map(|week| format!("| {week} | 6 km | 12 km |\n"))
        .collect()
}

/// Five pages, each of which ends in the middle of a sentence.
fn format_printed_book(format_page: impl Fn(usize, &str) -> String) -> String {
    let mut pages = Vec::new();
    for (topic, number) in TOPICS.into_iter().zip(1..) {
        let paragraph = format!("On {topic}: {SENTENCE}\n").repeat(4);
        pages.push(format_page(
            number,
            &format!("{topic} comes next.\n{paragraph}After {topic} the matter of\n"),
        ));
    }
    pages.join("\n")
}

#[test]
fn headings_nest_and_the_title_is_not_in_paths() {
    let book =
        "# Guide\n\n## Base\n\n### Easy days\n\nGo slowly.\n\n## Taper\n\nRest.\n\n## To come";
    check(
        book,
        "[Base > Easy days] Go slowly.\n[Taper] Rest.\n[To come] To come",
    );
    assert_eq!(read_markdown(book).title.as_deref(), Some("Guide"));
}

#[test]
fn flat_headings_nest_by_their_numbers() {
    check(
        "## 1. Swim\n\n## 1.1 Drills\n\nKick.\n\n## Fins\n\nShort.\n\n## 1.2 Sets\n\nPull.\n\n## 2. Bike\n\nSpin.",
        "[1. Swim > 1.1 Drills] Kick.\n[1. Swim > 1.1 Drills > Fins] Short.\n[1. Swim > 1.2 Sets] Pull.\n[2. Bike] Spin.",
    );
    check(
        "## 10 K\n\nFast.\n\n## 13.1 Miles\n\nFar.",
        "[10 K] Fast.\n[13.1 Miles] Far.",
    );
}

#[test]
fn erratic_heading_levels_follow_their_numbers() {
    check(
        "# 1 Base\n\n## 1.1 Easy\n\nJog.\n\n#### 1.2 Long\n\nEat.\n\n# Tip\n\nSip.\n\n### 2 Taper\n\nRest.",
        "[1 Base > 1.1 Easy] Jog.\n[1 Base > 1.2 Long] Eat.\n[1 Base > 1.2 Long > Tip] Sip.\n[2 Taper] Rest.",
    );
}

#[test]
fn week_of_a_listed_plan_is_a_section_with_a_line_for_each_day() {
    check(
        "Week 1\nDay 1: 60 to 90 minutes of cycling, swimming or rest\nDay 2: Hills\nWeek 2: Taper\nMon - Rest",
        "[Week 1] Day 1: 60 to 90 minutes of cycling, swimming or rest\nDay 2: Hills\n[Week 2: Taper] Mon - Rest",
    );
}

#[test]
fn long_sentence_is_not_a_heading() {
    let callout =
        "Start slowly and walk the steep climbs, so that you can still run in the last hour.";
    check(
        &format!("## Base\n\nJog.\n\n## Race\n\n### {callout}\n\nEat."),
        &format!("[Base] Jog.\n[Race] {callout}\n\nEat."),
    );
}

#[test]
fn title_may_be_a_long_sentence() {
    let title =
        "Walking the steep climbs of a long race lets most runners finish it sooner and fresher.";
    check(&format!("# {title}\n\nJog."), &format!("[{title}] Jog."));
}

#[test]
fn header_rows_under_a_spanning_cell_are_merged() {
    check(
        "| Week | Run | Run |\n|-|-|-|\n| Week | Tue | Sun |\n| 1 | 6 km | 12 km |",
        "Week | Run Tue | Run Sun\n1 | 6 km | 12 km",
    );
}

#[test]
fn unmarked_headings_are_detected() {
    check(
        &format!(
            "CHAPTER 2\nThe Base\n{SENTENCE}\n2.1 Hill work\n{SENTENCE}\nFigure 3. A hill\n{SENTENCE}"
        ),
        &format!(
            "[CHAPTER 2 The Base] {SENTENCE}\n[CHAPTER 2 The Base > 2.1 Hill work] {SENTENCE} Figure 3. A hill\n{SENTENCE}"
        ),
    );
    check(
        &format!("**Fuel**\n\n{SENTENCE}"),
        &format!("[Fuel] {SENTENCE}"),
    );
}

#[test]
fn numbered_title_is_a_heading_even_if_short_or_wrapped() {
    check(
        &format!(
            "# Notes\n\n2 Rest\n\n2.11 Naps\n\n{SENTENCE}\n\n2.12 Massage and\nStretching\n\n{SENTENCE}"
        ),
        &format!(
            "[2 Rest > 2.11 Naps] {SENTENCE}\n[2 Rest > 2.12 Massage and Stretching] {SENTENCE}"
        ),
    );
}

#[test]
fn table_after_the_references_has_its_own_section() {
    check(
        "## Method\n\nRun.\n\n## References\n\nLane A.\n\nTable 1. Paces.\n\n|Zone|Pace|\n|1|6:00|",
        "[Method] Run.\n[References] Lane A.\n[Table 1] Table 1. Paces.\n\nZone | Pace\n1 | 6:00",
    );
}

#[test]
fn markup_is_removed_and_workouts_are_kept() {
    check(
        "Run **6 × 800 m** at _5 km_ [pace](http://example.org) ± 2 s.",
        "Run 6 × 800 m at 5 km pace ± 2 s.",
    );
    check(
        "Run 6*800m and 4*400m, ~5 km, at HR <150.",
        "Run 6*800m and 4*400m, ~5 km, at HR <150.",
    );
    check(
        "VO<sub>2max</sub> is 70 ml kg<sup>−1</sup>.(cid:3)<!-- image -->",
        "VO2max is 70 ml kg⁻¹.",
    );
    check(
        "---\ntitle: Notes\n---\n3. Jog\n4. Stride\n\n* Stop",
        "3. Jog\n4. Stride\n- Stop",
    );
    check(
        "Jog <easy pace> home.\n\n<race pace>",
        "Jog <easy pace> home.\n\n<race pace>",
    );
}

#[test]
fn broken_words_follow_the_spelling_elsewhere_in_the_book() {
    check(
        "Good accli-\nmatization and vary- ing pace.",
        "Good acclimatization and varying pace.",
    );
    check(
        "A warm-up, then a warm-\nup; eat pre- and post-race.",
        "A warm-up, then a warm-up; eat pre- and post-race.",
    );
    check(
        "Some re\u{ad}\ncov\u{ad}ery, and op- er- ating.",
        "Some recovery, and operating.",
    );
    check(
        "Run submaximal. Stay submaxi\n\nmal today.",
        "Run submaximal. Stay submaximal today.",
    );
}

#[test]
fn split_ligatures_are_rejoined() {
    check(
        "The bene fi ts of e ff ort in fl uence ﬁ tness.",
        "The benefits of effort influence fitness.",
    );
    check(
        "Take a day o ff when sti ff ness comes in /uniFB01 ve.",
        "Take a day off when stiffness comes in five.",
    );
    check("Drink 8 fl oz now.", "Drink 8 fl oz now.");
}

#[test]
fn drop_cap_starts_the_next_paragraph() {
    check("**P**\n\nacing wins races.", "Pacing wins races.");
    check("A\n\nlong run is long.", "A long run is long.");
}

#[test]
fn interrupted_sentence_is_completed_before_the_aside() {
    check(
        "Drink when oper-\n\n- Heat\n- Height\n\nating up high.",
        "Drink when operating up high.\n\n- Heat\n- Height",
    );
    check(
        "The long run should grow by\n\n|Week|Km|\n|-|-|\n|1|14|\n\nabout two kilometres. Then rest.",
        "The long run should grow by about two kilometres.\n\nWeek | Km\n1 | 14\n\nThen rest.",
    );
}

#[test]
fn false_table_becomes_prose() {
    check(
        "| Hills | build | mus- |\n|---|---|---|\n\n| cle | and | speed. |\n|---|---|---|",
        "Hills build muscle and speed.",
    );
}

#[test]
fn table_keeps_every_cell() {
    check(
        "|Zone|Pace|\n|---|---|\n|easy<br>run|6:00|extra|",
        "Zone | Pace\neasy run | 6:00 | extra",
    );
    check(
        "Zone | Pace\n--- | ---\nEasy | 6:00",
        "Zone | Pace\nEasy | 6:00",
    );
}

#[test]
fn html_cells_stay_in_their_columns_after_spans() {
    check(
        "<table><tr><td colspan=3>Spring<tr><th>Wk<th>Sat<th>Sun<tr><td>1<td>Swim<td rowspan=2>Hike\n\
         <tr><td>2<td>Ride<tr><td>3<td colspan='2'>Off</table>",
        "Spring\n\nWk | Sat | Sun\n1 | Swim | Hike\n2 | Ride | Hike\n3 | Off | Off",
    );
}

#[test]
fn placeholder_header_gives_way_to_the_real_one() {
    check(
        "|Autumn|Unnamed: 1|Col3|\n|-|-|-|\n|NaN|NaN|NaN|\n|Wk|Sat|Sun|\n|1|NaN|Hike|",
        "Autumn\n\nWk | Sat | Sun\n1 | | Hike",
    );
}

#[test]
fn later_chunks_of_a_table_have_its_header() {
    let header = "| Week | Easy | Long |\n|---|---|---|\n";
    let expected = [None, Some("Week | Easy | Long".to_owned())];
    for gap in ["", "\n", "\x0c"] {
        let table = [
            header,
            &format_week_rows(1..5),
            gap,
            &format_week_rows(5..40),
        ]
        .concat();
        assert_eq!(list_table_headers(&table), expected, "{gap:?}");
    }
}

#[test]
fn new_table_of_the_same_width_has_its_own_header() {
    let tables = [
        "|Week|Easy|Long|\n",
        &format_week_rows(1..3),
        "\x0c|Stage|Swim|Ride|\n",
        &format_week_rows(1..30),
    ];
    let headers = list_table_headers(&tables.concat());
    assert_eq!(
        headers.last().unwrap().as_deref(),
        Some("Stage | Swim | Ride")
    );
}

#[test]
fn page_separators_of_converters_give_pages() {
    let rule = "-".repeat(48);
    for book in [
        "Swim.\x0cRide.".to_owned(),
        "Swim.\n\n<!-- page break -->\n\nRide.".to_owned(),
        "<!-- Page 1 -->\nSwim.\n<!-- Page 2 -->\nRide.".to_owned(),
        "Swim.\n--- end of page=0 ---\nRide.".to_owned(),
        "Swim.\n--- end of page.page_number=1 ---\nRide.\n--- end of page.page_number=2 ---"
            .to_owned(),
        format!("{{0}}{rule}\nSwim.\n\n{{1}}{rule}\nRide."),
    ] {
        check(&book, "{1}Swim.\n\n{2}Ride.");
    }
}

#[test]
fn printed_page_numbers_give_pages_and_are_removed() {
    let with_footers =
        format_printed_book(|number, body| format!("THE RUNNER'S GUIDE 2\n{body}3-{number}\n"));
    let with_headers = format_printed_book(|number, body| {
        format!("Lane et al. Running Notes Page {number} of 5\n{body}")
    });
    for (book, page) in [(with_footers, "3-4"), (with_headers, "4")] {
        let text = format_outline(&read_markdown(&book));
        assert!(
            text.contains(&format!(
                "the matter of fuel comes next.\n\n{{{page}}}On fuel"
            )),
            "{text}"
        );
        assert!(!text.contains("GUIDE") && !text.contains("Lane"), "{text}");
    }
}

#[test]
fn removing_a_large_share_is_reported() {
    let footer = "Published by the Lakeside Harriers for members only, and not to be copied or sold in any form";
    let book: String = TOPICS
        .repeat(2)
        .iter()
        .map(|topic| format!("Mind your {topic}.\n{footer}\n\x0c"))
        .collect();
    let mut warnings = Vec::new();
    read_book("txt", &book, &mut warnings);
    assert_eq!(
        warnings[0].problem,
        "162 of its 210 words were removed as repeated headers and footers"
    );
}

#[test]
fn scattered_plan_rows_are_reported() {
    let plan: String = (1..=3)
        .map(|week| format!("{week} Rest Hills 8 km\n| | with strides | |\n\n"))
        .collect();
    let mut warnings = Vec::new();
    read_book("md", &plan, &mut warnings);
    assert!(
        warnings[0].problem.contains("split a plan's rows"),
        "{warnings:?}"
    );
}

fn collect_alphanumerics(text: &str) -> Vec<char> {
    text.chars()
        .filter(|character| character.is_alphanumeric())
        .sorted()
        .collect()
}

/// Includes the headings, except those that stand in for an empty section's text.
fn collect_all_text(outline: &Outline) -> String {
    let mut text: String = outline
        .chunks
        .iter()
        .map(|chunk| chunk.text.as_str())
        .collect();
    for section in &outline.sections {
        let first_text = &outline.chunks[section.chunk_indices.start].text;
        text.extend(
            section
                .headings
                .last()
                .filter(|heading| *heading != first_text)
                .map(String::as_str),
        );
    }
    text
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// A plan is the text most like running headers: its lines repeat, and their numbers count up.
    #[test]
    fn cleanup_removes_nothing_from_a_plan(
        label in "(Week |)",
        after_label in "( |\n|\n\n)",
        between_weeks in "(\n|\n\n)",
        week_per_page: bool,
        days in prop::collection::vec("(Rest|Monday: rest|Easy 5 mi|Tempo [4-6] km|6 x 800 m)(\n| | at an even effort all the way\n)", 3..12),
        long_runs in prop::collection::vec(8..30_u8, 4..20),
    ) {
        let mut plan = String::new();
        for (distance, week) in long_runs.iter().zip(1..) {
            plan += &format!("{label}{week}{after_label}{}Long run {distance} km{between_weeks}", days.concat());
            // A bare number alone at the top of its page is that page's number.
            if week_per_page && (!label.is_empty() || after_label == " ") {
                plan.push('\x0c');
            }
        }
        for extension in ["md", "txt"] {
            let text = collect_all_text(&read_book(extension, &plan, &mut Vec::new()));
            prop_assert_eq!(collect_alphanumerics(&text), collect_alphanumerics(&plan), "{}", plan);
        }
    }

    #[test]
    fn cleanup_removes_no_line_that_occurs_once(
        lines in prop::collection::vec("(\\| |- |)[A-Za-z]{1,9}( [a-z]{1,9}| fi| \\|){0,12}(-|\\.|)(\n|\n\n|\x0c)", 1..40)
    ) {
        let book: String = lines.iter().unique_by(|line| collect_alphanumerics(line)).map(String::as_str).collect();
        let text = collect_all_text(&read_book("txt", &format!("It starts here.\n\n{book}"), &mut Vec::new()));
        prop_assert_eq!(collect_alphanumerics(&text), collect_alphanumerics(&format!("It starts here {book}")));
    }

    #[test]
    fn any_text_gives_nonempty_sections_and_bounded_chunks(
        text in r"(\n|\n\n|\x0c|# |## 1 A|## 1\.1 B|\||-|- |\*\*|\. |\t|</?sup>|</p>|<li>|<tr>|<td colspan=9>|</td>|é|。|[0-9]|Run | fi |easy| |(a ){90}|語{300}|\PC){0,60}"
    ) {
        for extension in ["md", "txt"] {
            let outline = read_book(extension, &text, &mut Vec::new());
            prop_assert!(outline.sections.iter().all(|section| !section.chunk_indices.is_empty()));
            for chunk in &outline.chunks {
                let min_words = chunk.text.split_whitespace().count().max(1);
                prop_assert!((min_words..256).contains(&chunk.word_count), "{:?}", chunk.text);
                prop_assert!(chunk.text.len() < 4000);
            }
        }
    }
}
