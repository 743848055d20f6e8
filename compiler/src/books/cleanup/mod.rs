//! Undoes what printing and conversion did to a book. Each step acts only on evidence, so clean text is unchanged.

mod asides;
mod headers_footers;
mod heading_levels;
mod headings;
mod hyphens;
mod page_numbers;
mod running_lines;
mod split_letters;
mod tables;
mod word_counts;

use dropbag_pack::books::stemmer::Language;
use dropbag_values::ParseError;

use super::line::Line;

/// Removing more than this share of a book's text as headers and footers is reported.
const MAX_REMOVED_PERCENT: usize = 15;
const MIN_REPORTED_WORDS: usize = 100;
const USE_PDF_HINT: &str = "put the PDF itself in books/ instead";

pub fn clean_up_lines(
    mut lines: Vec<Line>,
    language: Language,
    warnings: &mut Vec<ParseError>,
) -> Vec<Line> {
    if hyphens::has_interleaved_columns(&lines) {
        warnings.push(ParseError::new(
            "its converter read two columns straight across, so their sentences are mixed",
            USE_PDF_HINT,
        ));
    }
    if tables::has_scattered_plan_rows(&lines) {
        warnings.push(ParseError::new(
            "its converter split a plan's rows, so workouts are not under their days",
            USE_PDF_HINT,
        ));
    }
    lines = tables::repair_tables(lines);

    let word_count = count_words(&lines);
    page_numbers::mark_pages(&mut lines);
    lines = headers_footers::remove_headers_and_footers(lines);
    let removed_count = word_count - count_words(&lines);
    if removed_count >= MIN_REPORTED_WORDS && 100 * removed_count > MAX_REMOVED_PERCENT * word_count
    {
        warnings.push(ParseError::new(
            format!("{removed_count} of its {word_count} words were removed as repeated headers and footers"),
            "look through it with `dropbag read-training-book`; an EPUB is read without this cleanup",
        ));
    }

    tables::join_divided_rows(&mut lines);
    split_letters::join_drop_caps(&mut lines);
    if language == Language::English {
        split_letters::join_ligatures(&mut lines);
    }
    lines = asides::move_asides_after_sentences(lines);
    hyphens::rejoin_broken_words(&mut lines);
    heading_levels::nest_numbered_headings(&mut lines);
    headings::unwrap_numbered_titles(&mut lines);
    headings::detect_week_headings(&mut lines);
    headings::detect_unmarked_headings(&mut lines);
    lines = headings::join_split_headings(lines);
    headings::add_headings_to_trailing_tables(lines)
}

/// For a book that was never printed, such as an EPUB.
#[cfg(feature = "epub")]
pub fn clean_up_headings(mut lines: Vec<Line>) -> Vec<Line> {
    headings::detect_week_headings(&mut lines);
    headings::join_split_headings(lines)
}

fn count_words(lines: &[Line]) -> usize {
    lines
        .iter()
        .filter(|line| line.has_text())
        .map(Line::count_words)
        .sum()
}
