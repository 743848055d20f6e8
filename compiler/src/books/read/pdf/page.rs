//! Turns one page's text and rules into blocks, and judges whether they can be trusted.

use itertools::Itertools;
use pdf_inspector::TextItem;

use super::items::convert_items;
use super::layout::{Block, arrange_page, is_prose};
use super::overprint::mark_overprinted;
use super::ruled_table::{RuledTable, take_ruled_tables};
use super::rules::Bounds;
use super::text_line::{Span, TextLine, group_into_lines};
use crate::books::line::starts_with_weekday;

const MIN_OVERPRINTED_SPANS: usize = 4;
/// A line with as many weekdays is a plan's header.
const MIN_HEADER_WEEKDAYS: usize = 5;
/// With fewer, the header may be a sentence or the labels of a chart.
const MIN_LOOSE_ROWS: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PageFault {
    OverprintedText,
    UnresolvedTable,
}

pub struct Page {
    pub blocks: Vec<Block>,
    pub fault: Option<PageFault>,
}

/// Text that runs up or down the page, such as the label of a chart's axis, comes last unless it is in a cell.
pub fn arrange_items(items: &[TextItem], rules: &[Bounds]) -> Page {
    let mut spans = convert_items(items);
    let tables = take_ruled_tables(&mut spans, rules);
    let rotated_text = spans
        .extract_if(.., |span| span.is_rotated)
        .map(|span| span.text)
        .join(" ");

    mark_overprinted(&mut spans);
    let mut overprinted_count = spans.iter().filter(|span| span.is_overprinted).count();
    overprinted_count += tables
        .iter()
        .map(|table| table.overprinted_count)
        .sum::<usize>();

    let mut blocks = arrange_around_tables(&group_into_lines(spans), tables);
    if !rotated_text.is_empty() {
        blocks.push(Block::Rotated(rotated_text));
    }
    // Elsewhere such text is usually hidden, as a web page's menus are.
    let has_table = blocks
        .iter()
        .any(|block| matches!(block, Block::Table(rows) if rows.len() > MIN_LOOSE_ROWS));
    let fault = if has_table && overprinted_count >= MIN_OVERPRINTED_SPANS {
        Some(PageFault::OverprintedText)
    } else if has_unresolved_table(&blocks) {
        Some(PageFault::UnresolvedTable)
    } else {
        None
    };
    Page { blocks, fault }
}

/// A table that has prose beside it must not divide the page, which would put the columns out of order.
fn arrange_around_tables(mut lines: &[TextLine], tables: Vec<RuledTable>) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut floating_tables = Vec::new();
    for table in tables {
        let start = lines.partition_point(|line| line[0].y > table.bounds.top);
        let beside_count = lines[start..].partition_point(|line| line[0].y > table.bounds.bottom);
        if is_prose(&lines[start..start + beside_count]) {
            floating_tables.push(table);
            continue;
        }
        blocks.append(&mut arrange_page(&lines[..start]));
        blocks.push(Block::Table(table.rows));
        lines = &lines[start..];
    }
    blocks.append(&mut arrange_page(lines));
    for table in floating_tables.into_iter().rev() {
        let is_above =
            |block: &Block| matches!(block, Block::Line(span) if span.y > table.bounds.bottom);
        let index = blocks
            .iter()
            .rposition(is_above)
            .map_or(blocks.len(), |index| index + 1);
        blocks.insert(index, Block::Table(table.rows));
    }
    blocks
}

/// Returns true if rows were read as plain lines, or if a header has several weekdays in one cell.
fn has_unresolved_table(blocks: &[Block]) -> bool {
    let mut loose_count = 0;
    let mut has_weekday_header = false;
    for block in blocks {
        match block {
            Block::Line(span) => {
                loose_count += usize::from(is_loose_row(span));
                has_weekday_header |= count_weekdays(&span.text) >= MIN_HEADER_WEEKDAYS;
            }
            Block::Table(rows) if rows.iter().any(|row| is_merged_header(row)) => return true,
            _ => {}
        }
    }
    loose_count
        >= if has_weekday_header {
            MIN_LOOSE_ROWS
        } else {
            2 * MIN_LOOSE_ROWS
        }
}

/// Returns true for a line that has four or more cells, most of them with words.
fn is_loose_row(span: &Span) -> bool {
    let word_count = span
        .text
        .split(' ')
        .filter(|word| word.matches(char::is_alphabetic).count() > 2)
        .count();
    span.gutter_count >= 3 && word_count >= 3
}

fn is_merged_header(cells: &[String]) -> bool {
    let counts: Vec<usize> = cells.iter().map(|cell| count_weekdays(cell)).collect();
    let word_count: usize = cells
        .iter()
        .map(|cell| cell.split_whitespace().count())
        .sum();
    let total: usize = counts.iter().sum();
    total >= MIN_HEADER_WEEKDAYS && 2 * total > word_count && counts.iter().any(|&count| count > 1)
}

fn count_weekdays(text: &str) -> usize {
    text.split(' ')
        .filter(|word| starts_with_weekday(word))
        .unique()
        .count()
}
