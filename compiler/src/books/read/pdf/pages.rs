//! Extracts the lines of each page, and reports the pages that have none or that may be misread.

use std::collections::BTreeMap;

use dropbag_values::ParseError;
use dropbag_values::text::{format_count, join_limited};
use pdf_inspector::{PageRotation, PdfError, TextItem};

use super::drawings::{MAX_CONTENT_BYTES, load_document, remove_drawings};
use super::page::{PageFault, arrange_items};
use super::rules::{Bounds, extract_rules};
use super::style::Style;
use crate::books::line::{Line, LineKind};
use crate::books::read::plain::read_plain_text;

const OCR_HINT: &str = "add its text with OCR, as `ocrmypdf --force-ocr in.pdf out.pdf` does";
const MAX_REPORTED_PAGES: usize = 10;
/// In points. No page is larger.
const WHOLE_PAGE: [f32; 4] = [0.0, 0.0, 14_400.0, 14_400.0];

pub fn read_pdf(bytes: &[u8], warnings: &mut Vec<ParseError>) -> Result<Vec<Line>, ParseError> {
    let document = load_document(bytes);
    let rules = document.as_ref().map(extract_rules).unwrap_or_default();
    let simplified = document.map(remove_drawings).unwrap_or_default();
    let bytes = simplified.bytes.as_deref().unwrap_or(bytes);
    let pages = extract_pages(bytes, rules, warnings).map_err(describe_error)?;
    let mut illegible_pages = Vec::new();
    let mut lines = Vec::new();
    for (number, page_lines) in &pages {
        if !is_legible(page_lines) {
            illegible_pages.push(number);
        }
        lines.push(Line::new(LineKind::PageBreak, &number.to_string()));
        lines.extend_from_slice(page_lines);
    }

    let has_text = illegible_pages.len() < pages.len();
    if simplified.skipped_count > 0 {
        let skipped = format_count(simplified.skipped_count, "page or figure");
        let error = ParseError::new(
            format!(
                "{skipped} skipped: the drawing instructions exceed {} MB",
                MAX_CONTENT_BYTES >> 20
            ),
            "export the PDF again with its maps and charts as pictures",
        );
        if !has_text {
            return Err(error);
        }
        warnings.push(error);
    }
    if !has_text {
        return Err(ParseError::new(
            "this PDF is a scan, or has no text that can be read",
            OCR_HINT,
        ));
    }
    if !illegible_pages.is_empty() {
        let count = format_count(illegible_pages.len(), "page");
        let problem = format!(
            "no text could be read on {count}: {}",
            join_limited(illegible_pages, MAX_REPORTED_PAGES)
        );
        warnings.push(ParseError::new(
            problem,
            format!("if this is a scan, {OCR_HINT}"),
        ));
    }
    Ok(lines)
}

fn describe_error(error: PdfError) -> ParseError {
    match error {
        PdfError::Encrypted => ParseError::new(
            "this PDF is encrypted",
            "open it with its password, and save a copy without one",
        ),
        _ => ParseError::new(
            format!("this PDF cannot be read: {error}"),
            "download or export it again",
        ),
    }
}

/// A font with no Unicode mapping gives replacement characters.
fn is_legible(lines: &[Line]) -> bool {
    let mut letter_count = 0;
    let mut replacement_count = 0;
    for line in lines {
        letter_count += line.text.matches(char::is_alphanumeric).count();
        replacement_count += line.text.matches(char::REPLACEMENT_CHARACTER).count();
    }
    letter_count > replacement_count
}

/// Returns the lines of each page that has text or a picture, by page number.
fn extract_pages(
    bytes: &[u8],
    mut rules_by_page: BTreeMap<u32, Vec<Bounds>>,
    warnings: &mut Vec<ParseError>,
) -> Result<BTreeMap<u32, Vec<Line>>, PdfError> {
    let (items, rotations) = pdf_inspector::extract_text_with_positions_and_rotations_mem(bytes)?;
    let mut items_by_page: BTreeMap<u32, Vec<TextItem>> = BTreeMap::new();
    for item in items {
        items_by_page.entry(item.page).or_default().push(item);
    }
    let mut blocks_by_page = BTreeMap::new();
    let mut faulty_pages: BTreeMap<PageFault, Vec<u32>> = BTreeMap::new();
    for (number, items) in items_by_page {
        let rotation = rotations
            .get(&number)
            .copied()
            .unwrap_or(PageRotation::Upright);
        let mut rules = rules_by_page.remove(&number).unwrap_or_default();
        for rule in &mut rules {
            *rule = rule.rotate(rotation);
        }
        let page = arrange_items(&items, &rules);
        if let Some(fault) = page.fault {
            faulty_pages.entry(fault).or_default().push(number);
        }
        blocks_by_page.insert(number, page.blocks);
    }
    for (fault, numbers) in faulty_pages {
        warnings.push(describe_fault(fault, &numbers));
    }
    let style = Style::infer(blocks_by_page.values().flatten());

    let mut pages = BTreeMap::new();
    let mut picture_regions = Vec::new();
    for (&number, blocks) in &blocks_by_page {
        if blocks.is_empty() {
            picture_regions.push((number.saturating_sub(1), vec![WHOLE_PAGE]));
        }
        pages.insert(number, style.convert_blocks(blocks));
    }
    if picture_regions.is_empty() {
        return Ok(pages);
    }
    // OCR puts invisible text over a picture of the page, and only extraction by region returns that text.
    for page in pdf_inspector::extract_text_in_regions_mem(bytes, &picture_regions)? {
        let mut lines = Vec::new();
        for region in &page.regions {
            lines.append(&mut read_plain_text(&region.text));
        }
        lines.retain(|line| !line.text.starts_with("[Image:"));
        pages.insert(page.page + 1, lines);
    }
    Ok(pages)
}

fn describe_fault(fault: PageFault, page_numbers: &[u32]) -> ParseError {
    let noun = if page_numbers.len() == 1 {
        "page"
    } else {
        "pages"
    };
    let pages = join_limited(page_numbers, MAX_REPORTED_PAGES);
    let problem = match fault {
        PageFault::OverprintedText => {
            "text is printed over other text, so its words may be out of order"
        }
        PageFault::UnresolvedTable => {
            "a table's cells could not be separated, so they may not be under their headers"
        }
    };
    ParseError::new(
        format!("{noun} {pages}: {problem}"),
        "compare `dropbag read-training-book` with the PDF; export it again with cell borders, or add the table as markdown",
    )
}
