//! Detects headings, small print and paragraph breaks from the sizes and spacing of a PDF's lines.

use std::ops::Range;

use itertools::Itertools;

use super::layout::Block;
use super::text_line::Span;
use crate::books::line::{Line, LineKind};
use crate::books::read::plain::classify_line;

// Relative to the size of the body text.
const MIN_HEADING_SCALE: f32 = 1.15;
const MAX_SMALL_SCALE: f32 = 0.95;

// In font sizes.
const PLAUSIBLE_LEADING: Range<f32> = 0.8..3.0;
const DEFAULT_LEADING: f32 = 1.2;
const MAX_HEADING_LEADING: f32 = 1.7;
const MIN_INDENT: f32 = 0.6;
/// Between an axis label and the axis's numbers.
const MAX_AXIS_LABEL_GAP: f32 = 3.0;

const MIN_AXIS_NUMBERS: usize = 3;
const MAX_HEADING_LEVEL: usize = 6;

/// What is typical of a book.
pub struct Style {
    body_size: f32,
    /// From one baseline to the next, in font sizes.
    leading: f32,
    /// In whole points, largest first.
    heading_sizes: Vec<u32>,
}

impl Style {
    pub fn infer<'a>(blocks: impl Iterator<Item = &'a Block>) -> Self {
        let mut spans = Vec::new();
        for block in blocks {
            if let Block::Line(span) = block {
                spans.push(span);
            }
        }
        let body_size = measure_body_size(&spans);
        Self {
            body_size,
            leading: measure_leading(&spans),
            heading_sizes: list_heading_sizes(&spans, body_size),
        }
    }

    pub fn convert_blocks(&self, blocks: &[Block]) -> Vec<Line> {
        let mut lines = Vec::new();
        for (index, block) in blocks.iter().enumerate() {
            match block {
                Block::Line(span) => {
                    let previous = blocks[..index].last();
                    let is_chart_label = is_beside_axis(span, previous)
                        || is_beside_axis(span, blocks.get(index + 1));
                    self.push_line(span, previous, is_chart_label, &mut lines);
                }
                Block::Table(rows) => {
                    lines.push(Line::BLANK);
                    lines.extend(rows.iter().map(Line::from_cells));
                }
                Block::Rotated(text) => {
                    lines.extend([Line::BLANK, Line::new(LineKind::Small, text)])
                }
            }
        }
        lines
    }

    fn push_line(
        &self,
        span: &Span,
        previous: Option<&Block>,
        is_chart_label: bool,
        lines: &mut Vec<Line>,
    ) {
        let kind = match self.classify_span(span) {
            LineKind::Heading(_) | LineKind::Bold if is_chart_label => LineKind::Small,
            kind => kind,
        };
        let line = match span.text.strip_suffix('\u{ad}') {
            Some(broken_word) => classify_line(kind, &format!("{broken_word}-")),
            None => classify_line(kind, &span.text),
        };
        if let Some(Block::Line(above)) = previous
            && let Some(last) = lines.last_mut()
            && self.continues_paragraph(above, last, span)
        {
            if is_wrapped_heading(last, &line) {
                last.text.extend([" ", &line.text]);
                return;
            }
        } else {
            lines.push(Line::BLANK);
        }
        lines.push(line);
    }

    fn classify_span(&self, span: &Span) -> LineKind {
        if span.size > self.body_size * MIN_HEADING_SCALE {
            let rank = self
                .heading_sizes
                .iter()
                .position(|&size| size == span.size.round() as u32);
            return match rank {
                _ if span.has_axis_size => LineKind::Small,
                Some(rank) if span.text.contains(char::is_alphabetic) => {
                    LineKind::Heading(MAX_HEADING_LEVEL.min(rank + 1) as u8)
                }
                _ => LineKind::Bold,
            };
        }
        if span.is_bold && span.size * MIN_HEADING_SCALE >= self.body_size {
            LineKind::Bold
        } else if span.size < self.body_size * MAX_SMALL_SCALE {
            LineKind::Small
        } else {
            LineKind::Plain
        }
    }

    /// `last` is the line made from `above`.
    fn continues_paragraph(&self, above: &Span, last: &Line, span: &Span) -> bool {
        let max_leading = if last.is_heading() {
            MAX_HEADING_LEADING
        } else {
            1.25 * self.leading
        };
        let is_close = (0.0..max_leading * span.size).contains(&(above.y - span.y));
        let is_indented = span.left - above.left > MIN_INDENT * span.size && last.ends_sentence();
        let is_same_size = (above.size - span.size).abs() < 0.1 * span.size;
        is_close && is_same_size && !is_indented
    }
}

/// Returns the upper quartile, weighted by length, because notes and references are smaller than the body.
fn measure_body_size(spans: &[&Span]) -> f32 {
    let mut sizes = Vec::new();
    for span in spans {
        sizes.extend(std::iter::repeat_n(span.size, 1 + span.text.len() / 10));
    }
    sizes.sort_by(f32::total_cmp);
    sizes.get(sizes.len() * 3 / 4).copied().unwrap_or_default()
}

fn measure_leading(spans: &[&Span]) -> f32 {
    let mut steps = Vec::new();
    for [span, next] in spans.array_windows() {
        let step = (span.y - next.y) / span.size;
        if PLAUSIBLE_LEADING.contains(&step) {
            steps.push(step);
        }
    }
    steps.sort_by(f32::total_cmp);
    steps
        .get(steps.len() / 2)
        .copied()
        .unwrap_or(DEFAULT_LEADING)
}

fn list_heading_sizes(spans: &[&Span], body_size: f32) -> Vec<u32> {
    let mut sizes = Vec::new();
    for span in spans {
        if span.size > body_size * MIN_HEADING_SCALE && !span.has_axis_size {
            sizes.push(span.size.round() as u32);
        }
    }
    let mut heading_sizes = Vec::new();
    for (line_count, size) in sizes.into_iter().sorted().rev().dedup_with_count() {
        // A size that only one line has belongs to the cover, unless it is the title's.
        if heading_sizes.is_empty() || line_count > 1 {
            heading_sizes.push(size);
        }
    }
    heading_sizes
}

fn is_beside_axis(span: &Span, neighbor: Option<&Block>) -> bool {
    let Some(Block::Line(axis)) = neighbor else {
        return false;
    };
    (axis.y - span.y).abs() < MAX_AXIS_LABEL_GAP * span.size
        && axis.is_numeric()
        && axis.text.split_whitespace().count() >= MIN_AXIS_NUMBERS
}

fn is_wrapped_heading(first: &Line, second: &Line) -> bool {
    first.kind == second.kind
        && matches!(first.kind, LineKind::Heading(_) | LineKind::Bold)
        && !first.text.ends_with('-')
        && !first.text.contains("....")
        && !second.text.starts_with(char::is_numeric)
}
