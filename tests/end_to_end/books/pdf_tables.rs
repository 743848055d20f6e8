//! Reading the tables and slides of PDFs. The font's glyphs are 0.6 font sizes wide.

use super::pdf::{create_pdf_seed, typeset_text};
use super::search::{join_passages, search_books};

/// Strokes a rule at each position, from the first position on the other axis to the last.
fn stroke_grid(xs: &[usize], ys: &[usize]) -> String {
    let mut content = String::new();
    for x in xs {
        content += &format!("{x} {} m {x} {} l S\n", ys[0], ys[ys.len() - 1]);
    }
    for y in ys {
        content += &format!("{} {y} m {} {y} l S\n", xs[0], xs[xs.len() - 1]);
    }
    content
}

/// Sets the `|`-separated `cells` in 10-point type, each 3 points after its position in `xs`.
fn typeset_row(xs: &[usize], y: usize, cells: &str) -> String {
    let positioned = xs.iter().zip(cells.split('|'));
    positioned
        .map(|(x, cell)| typeset_text(x + 3, y, 10, cell))
        .collect()
}

fn search_pages(pages: &[String], query: &str) -> String {
    join_passages(&search_books(&mut create_pdf_seed(pages).serve(), query))
}

const XS: [usize; 4] = [50, 100, 200, 300];

/// Nothing but the rules shows that "Swim" is in week 2.
fn typeset_dense_plan() -> String {
    [
        typeset_row(&XS, 700, "Week|Tue|Sun"),
        typeset_row(&XS, 688, "1|Hills|Long 14 km"),
        typeset_row(&XS, 676, "|Swim|Long\n16 km"),
        typeset_row(&XS, 664, "2|Drills|"),
        typeset_row(&XS, 652, "3|Rest|Race"),
    ]
    .concat()
}

const DENSE_PLAN_YS: [usize; 5] = [709, 697, 685, 661, 649];
const DENSE_PLAN: &str =
    "Week | Tue | Sun\n1 | Hills | Long 14 km\n2 | Swim Drills | Long 16 km\n3 | Rest | Race";

#[test]
fn stroked_rules_give_rows_and_columns() {
    let page = stroke_grid(&XS, &DENSE_PLAN_YS) + &typeset_dense_plan();
    assert_eq!(search_pages(&[page], "week 2"), DENSE_PLAN);
}

#[test]
fn thin_fills_are_rules_on_a_transformed_page() {
    let mut rules = String::new();
    for x in XS {
        rules += &format!("{x} 649 0.5 60 re f\n");
    }
    for y in DENSE_PLAN_YS {
        rules += &format!("50 {y} 250 0.5 re f\n");
    }
    for matrix in [
        "0.8 0 0 0.8 20 30",
        "0 0.8 -0.8 0 600 0",
        "0 -0.8 0.8 0 0 700",
    ] {
        let page = format!("{matrix} cm\n{rules}{}", typeset_dense_plan());
        assert_eq!(search_pages(&[page], "week 2"), DENSE_PLAN, "{matrix}");
    }
}

#[test]
fn header_and_labels_outside_the_rules_belong_to_the_table() {
    let page = stroke_grid(&XS[1..], &DENSE_PLAN_YS[1..]) + &typeset_dense_plan();
    assert_eq!(search_pages(&[page], "week 2"), DENSE_PLAN);
}

#[test]
fn rule_separates_cells_that_nearly_touch() {
    let page = [
        stroke_grid(&XS[..3], &[709, 697, 685, 673]),
        typeset_row(&XS, 700, "Km|Session"),
        typeset_row(&[83, 99], 688, "12|Easy run"),
        typeset_row(&[83, 99], 676, "18|Long run"),
    ];
    let expected = "Km | Session\n12 | Easy run\n18 | Long run";
    assert_eq!(search_pages(&[page.concat()], "long run"), expected);
}

#[test]
fn rotated_label_is_repeated_in_the_rows_that_it_spans() {
    let mut page = stroke_grid(&XS, &[712, 696, 664]) + "100 680 m 300 680 l S\n";
    for (y, cells) in [
        (700, "Phase|Tue|Sun"),
        (684, "|Hills|Long 14 km"),
        (668, "|Swim|Long 16 km"),
    ] {
        page += &typeset_row(&XS, y, cells);
    }
    for (glyph, y) in "Base".chars().zip((668..).step_by(6)) {
        page += &format!("BT /F 10 Tf 0 1 -1 0 75 {y} Tm ({glyph}) Tj ET\n");
    }
    let expected = "Phase | Tue | Sun\nBase | Hills | Long 14 km\nBase | Swim | Long 16 km";
    assert_eq!(search_pages(&[page], "swim"), expected);
}

#[test]
fn rows_without_rules_between_them_stay_apart() {
    let mut page = stroke_grid(&XS, &[709, 697, 645]) + &typeset_row(&XS, 700, "Week|Tue|Sun");
    for week in 1..=4 {
        page += &typeset_row(
            &XS,
            700 - 12 * week,
            &format!("{week}|Hills|Long 1{week} km"),
        );
    }
    let text = search_pages(&[page], "week 3");
    assert!(text.contains("\n3 | Hills | Long 13 km\n"), "{text}");
}

#[test]
fn row_divided_by_a_page_break_is_joined() {
    let first = [
        stroke_grid(&XS, &[109, 97, 85]),
        typeset_row(&XS, 100, "Week|Tue|Sun"),
        typeset_row(&XS, 88, "1|Hills|Long 14 km"),
    ];
    let second = [
        stroke_grid(&XS, &[709, 697, 685]),
        typeset_row(&XS, 700, "|and drills|on trails"),
        typeset_row(&XS, 688, "2|Swim|Race"),
    ];
    let text = search_pages(&[first.concat(), second.concat()], "drills");
    assert!(
        text.contains("1 | Hills and drills | Long 14 km on trails\n2 |"),
        "{text}"
    );
}

#[test]
fn unruled_rows_far_apart_are_one_table() {
    let xs = [50, 150, 250, 350];
    let page = [
        typeset_row(&xs, 700, "Week|Tue|Thu|Sun"),
        typeset_row(&xs, 620, "1|Hills|Swim|Long"),
        typeset_row(&xs, 540, "2|Track|Bike|Race"),
    ];
    let expected = "Week | Tue | Thu | Sun\n1 | Hills | Swim | Long\n2 | Track | Bike | Race";
    assert_eq!(search_pages(&[page.concat()], "week 2"), expected);
}

#[test]
fn page_title_with_a_note_and_a_shadow_heads_its_table() {
    let pages = [1, 2].map(|week| {
        let title = format!("Week {week}");
        [
            typeset_text(50, 730, 24, &title),
            typeset_text(51, 729, 24, &title),
            typeset_text(300, 730, 10, "of the base phase"),
            typeset_row(&[50, 300], 700, "Tue\nThu\nSun|Hills\nSwim\nLong"),
            typeset_text(50, 600, 10, &format!("Walk up the climbs and finish by {week}0 o'clock at the latest.\nCarry a jacket, a map and {week} litres of water on any route in the hills.")),
        ]
        .concat()
    });
    let response = search_books(&mut create_pdf_seed(&pages).serve(), "week 2 swim");
    let passage = &response["passages"][0];
    assert_eq!(passage["section"], "Week 2 of the base phase");
    assert!(
        passage["text"]
            .as_str()
            .unwrap()
            .starts_with("Tue | Hills\n"),
        "{passage}"
    );
}

#[test]
fn slide_text_is_read_before_the_diagram_beside_it() {
    let prose = "Take a gel at the start and then\none more at each of the two aid stations.";
    let page = [
        typeset_text(50, 700, 24, "Fuel"),
        typeset_text(50, 660, 10, prose),
        typeset_row(&[400, 480], 694, "Gel|Start"),
        typeset_row(&[400, 480], 667, "Water|8 km"),
        typeset_row(&[400, 480], 640, "Gel|16 km"),
    ];
    let expected = format!(
        "{}\n\nGel | Start\nWater | 8 km\nGel | 16 km",
        prose.replace('\n', " ")
    );
    assert_eq!(search_pages(&[page.concat()], "gel"), expected);
}

#[test]
fn table_that_cannot_be_reconstructed_is_reported_with_its_page() {
    let clean = stroke_grid(&XS, &DENSE_PLAN_YS) + &typeset_dense_plan();
    let overprinted = clean.clone() + &typeset_row(&[102, 202], 686, "Tempo\nYoga|Steady\nTrail");
    let mut merged_columns = typeset_row(&[50, 200, 350], 700, "Mon Tue|Wed Thu|Fri Sat Sun");
    merged_columns += &typeset_row(
        &[50, 200, 350],
        688,
        "5k 8k\n6k 9k|5k Off\n6k Off|4k 5k 12k\n4k 6k 14k",
    );
    let (_, report) = create_pdf_seed(&[clean, overprinted, merged_columns]).check();
    assert!(
        report.contains("page 2: text is printed over other text"),
        "{report}"
    );
    assert!(
        report.contains("page 3: a table's cells could not be separated"),
        "{report}"
    );
}
