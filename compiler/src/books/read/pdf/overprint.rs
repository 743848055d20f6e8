//! Handles text that is printed over other text.

use super::text_line::Span;

// In font sizes.
/// Between a text and its shadow or outline.
const MAX_COPY_OFFSET: f32 = 0.3;
const MAX_BASELINE_DISTANCE: f32 = 0.6;
/// Widths are estimates, so a smaller overlap is no evidence.
const MIN_OVERLAP: f32 = 1.0;

/// How many spans, in order from the top of the page, each is compared with. This bounds the time.
const MAX_COMPARED_SPANS: usize = 100;

/// Removes the copies that make a shadow, an outline or a bold face.
pub fn remove_copies(spans: &mut Vec<Span>) {
    spans.sort_by(|first, second| second.y.total_cmp(&first.y));
    let mut kept: Vec<Span> = Vec::with_capacity(spans.len());
    for span in spans.drain(..) {
        if !kept
            .iter()
            .rev()
            .take(MAX_COMPARED_SPANS)
            .any(|other| is_copy(&span, other))
        {
            kept.push(span);
        }
    }
    *spans = kept;
}

fn is_copy(span: &Span, other: &Span) -> bool {
    // A narrow letter may follow itself.
    let max_offset = f32::min(MAX_COPY_OFFSET * span.size, (span.right - span.left) / 2.0);
    (span.left - other.left).abs() < max_offset
        && (span.y - other.y).abs() < max_offset
        && span.text == other.text
}

/// Sets `is_overprinted` on each span that overlaps an earlier one. Their words have no reading order.
pub fn mark_overprinted(spans: &mut [Span]) {
    spans.sort_by(|first, second| second.y.total_cmp(&first.y));
    for index in 0..spans.len() {
        let mut earlier = spans[..index].iter().rev().take(MAX_COMPARED_SPANS);
        spans[index].is_overprinted = earlier.any(|other| overlaps(&spans[index], other));
    }
}

fn overlaps(span: &Span, other: &Span) -> bool {
    let size = span.size.min(other.size);
    let overlap = span.right.min(other.right) - span.left.max(other.left);
    let are_words =
        span.text.contains(char::is_alphabetic) && other.text.contains(char::is_alphabetic);
    overlap > MIN_OVERLAP * size
        && (span.y - other.y).abs() < MAX_BASELINE_DISTANCE * size
        && are_words
}
