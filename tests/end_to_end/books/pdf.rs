//! Reading PDFs.

use itertools::Itertools;
use serde_json::json;

use super::search::{join_passages, search_books};
use crate::seed::Seed;

/// Draws a picture over the whole page.
const SCAN: &str = "q 612 0 0 792 0 0 cm /Scan Do Q\n";

/// `pages` are content streams.
pub fn format_pdf(pages: &[String], encryption_dictionary: Option<String>) -> String {
    let kids = (0..pages.len())
        .map(|index| format!("{} 0 R", 5 + 2 * index))
        .join(" ");
    let widths = "600 ".repeat(95);
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!("<</Type/Pages/Kids[{kids}]/Count {}>>", pages.len()),
        format!("<</Type/Font/Subtype/Type1/BaseFont/Courier/FirstChar 32/LastChar 126/Widths[{widths}]>>"),
        "<</Type/XObject/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8/Length 1>>\nstream\nx\nendstream".to_owned(),
    ];
    for page in pages {
        let resources = "<</Font<</F 3 0 R>>/XObject<</Scan 4 0 R>>>>";
        let contents = objects.len() + 2;
        objects.push(format!("<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources{resources}/Contents {contents} 0 R>>"));
        objects.push(format!(
            "<</Length {}>>\nstream\n{page}\nendstream",
            page.len()
        ));
    }
    let mut trailer = String::new();
    if let Some(dictionary) = encryption_dictionary {
        objects.push(dictionary);
        trailer = format!("/ID[<01><01>]/Encrypt {} 0 R", objects.len());
    }
    let mut file = "%PDF-1.4\n".to_owned();
    let mut offsets = String::new();
    for (object, number) in objects.iter().zip(1..) {
        offsets += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let size = objects.len() + 1;
    let xref_offset = file.len();
    format!(
        "{file}xref\n0 {size}\n0000000000 65535 f \n{offsets}trailer\n<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{xref_offset}\n%%EOF\n"
    )
}

/// Sets `text` from (`x`, `y`) down, with 12 points between lines.
pub fn typeset_text(x: usize, y: usize, font_size: usize, text: &str) -> String {
    let mut content = String::new();
    for (index, line) in text.lines().enumerate() {
        content += &format!(
            "BT /F {font_size} Tf {x} {} Td ({line}) Tj ET\n",
            y - 12 * index
        );
    }
    content
}

pub fn create_pdf_seed(pages: &[String]) -> Seed {
    Seed::new().with_file("books/plan.pdf", format_pdf(pages, None))
}

#[test]
fn pdf_is_read_by_column_with_its_pages_and_tables() {
    let left = "Hills make the legs strong at\nlittle cost, since the slope re-\nduces the shock of each landing";
    let right = "and the pace stays low. Start\nwith four climbs of one minute\nand walk down after each one.";
    let recognized = "Swim with a partner whenever the lake is cold, and stay near the shore.";
    let pages = [
        [
            typeset_text(50, 700, 18, "Hills"),
            typeset_text(50, 670, 10, left),
            typeset_text(300, 670, 10, right),
        ]
        .concat(),
        [
            typeset_text(50, 700, 18, "Paces"),
            typeset_text(50, 670, 10, "Zone\nEasy\nTempo"),
            typeset_text(200, 670, 10, "Pace\n6:00\n5:00"),
        ]
        .concat(),
        format!("{SCAN}3 Tr {}", typeset_text(50, 700, 10, recognized)),
    ];
    let mut client = create_pdf_seed(&pages).serve();
    let text = "Hills make the legs strong at little cost, since the slope reduces the shock of each landing and the pace \
                stays low. Start with four climbs of one minute and walk down after each one.";
    let expected =
        json!([{"id": "plan:1-1", "book": "plan", "section": "Hills", "page": 1, "text": text}]);
    assert_eq!(search_books(&mut client, "climbing")["passages"], expected);
    let response = search_books(&mut client, "tempo swim");
    assert_eq!(
        join_passages(&response),
        format!("Zone | Pace\nEasy | 6:00\nTempo | 5:00\n\n{recognized}")
    );
    assert_eq!(response["passages"][0]["page"], 2);
    assert_eq!(response["passages"][0]["last_page"], 3);
}

#[test]
fn wrapped_cell_stays_in_its_row_whether_centered_or_not() {
    let days = typeset_text(50, 700, 10, "Day\n\nMonday\n\nTuesday\n\nFriday");
    let runs = typeset_text(200, 700, 10, "Run\n\nRest\n\n\n\nEasy");
    for y in [652, 658] {
        let page = format!(
            "{days}{runs}{}",
            typeset_text(200, y, 10, "Hills or\ntempo")
        );
        let response = search_books(&mut create_pdf_seed(&[page]).serve(), "hills");
        assert_eq!(
            join_passages(&response),
            "Day | Run\nMonday | Rest\nTuesday | Hills or tempo\nFriday | Easy"
        );
    }
}

#[test]
fn prose_cell_stays_beside_its_label() {
    let drills = "Swim with closed fists to feel\nhow the forearm holds the water\nthrough the whole of the pull.\n\
                  Kick on one side with the lower\narm out in front, and breathe\nwithout lifting the head at all.";
    let page = [
        typeset_text(50, 700, 10, "Drill\n\n\n\n"),
        typeset_text(150, 700, 10, "Method"),
        typeset_text(50, 670, 10, "Fist\n\n\nSide"),
        typeset_text(150, 683, 10, drills),
    ];
    let text = join_passages(&search_books(
        &mut create_pdf_seed(&[page.concat()]).serve(),
        "kick",
    ));
    assert!(
        text.contains("of the pull.\nSide | Kick on one side"),
        "{text}"
    );
}

#[test]
fn axis_label_is_not_a_heading() {
    let prose = "Blood lactate rises slowly at first and then steeply.\nPlot it against the speed of each stage.";
    let page = [
        typeset_text(50, 700, 14, "Lactate curves"),
        typeset_text(50, 680, 10, prose),
        typeset_text(80, 500, 8, "10   12   14   16"),
        typeset_text(90, 480, 14, "Speed"),
        typeset_text(
            50,
            440,
            10,
            "Repeat the protocol in spring on the same treadmill.",
        ),
    ];
    let response = search_books(&mut create_pdf_seed(&[page.concat()]).serve(), "protocol");
    assert_eq!(response["passages"][0]["section"], "Lactate curves");
}

#[test]
fn text_beside_a_huge_drawing_is_read() {
    let caption = "The course climbs twice before it reaches the lake.";
    let page = "1 1 m 2 2 l S\n".repeat(340_000) + &typeset_text(50, 700, 10, caption);
    assert_eq!(
        join_passages(&search_books(
            &mut create_pdf_seed(&[page]).serve(),
            "course"
        )),
        caption
    );
}

#[test]
fn unreadable_pdf_error_says_what_to_do() {
    let key = "ab".repeat(32);
    let encryption = format!("<</Filter/Standard/V 1/R 2/P -4/O<{key}>/U<{key}>>>");
    for (file, expected) in [
        (format_pdf(&[SCAN.to_owned()], None), "OCR"),
        (
            format_pdf(&[typeset_text(50, 700, 10, "Run.")], Some(encryption)),
            "password",
        ),
        (
            format_pdf(&["/Scan Do ".repeat(500_000)], None),
            "drawing instructions exceed 4 MB",
        ),
        ("<html>".to_owned(), "download"),
    ] {
        let (passed, report) = Seed::new().with_file("books/plan.pdf", file).check();
        assert!(
            !passed && report.contains("books/plan.pdf") && report.contains(expected),
            "{report}"
        );
    }
}
