//! Converts pdf-inspector's text items to spans.

use pdf_inspector::TextItem;
use pdf_inspector::types::ItemType;

use super::overprint::remove_copies;
use super::text_line::{MAX_SPACE, MIN_SPACE, Span};
use crate::books::read::superscript::format_superscript;

// In font sizes.
const SPACE_WIDTH: f32 = 0.25;
const MIN_FIXED_PITCH: f32 = 0.55;

/// Rotated spans come last.
pub fn convert_items(items: &[TextItem]) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut rotated_items = Vec::new();
    for item in items.iter().filter(|item| is_text(item)) {
        if (5.0..355.0).contains(&item.rotation) {
            rotated_items.push(item);
        } else {
            spans.push(convert_item(item));
        }
    }
    remove_copies(&mut spans);
    spans.append(&mut convert_rotated_items(rotated_items));
    spans
}

fn is_text(item: &TextItem) -> bool {
    let geometry = [
        item.x,
        item.y,
        item.width,
        item.height,
        item.font_size,
        item.baseline_shift,
    ];
    matches!(item.item_type, ItemType::Text | ItemType::FormField)
        && !item.text.trim().is_empty()
        && geometry.into_iter().all(f32::is_finite)
}

fn convert_item(item: &TextItem) -> Span {
    let text = if item.baseline_shift > 0.0 {
        format_superscript(&item.text)
    } else if is_letter_spaced_word(item) {
        item.text.replace(' ', "")
    } else {
        item.text.clone()
    };
    let padding = item.text.len() - item.text.trim_end_matches(' ').len();
    let padding_width = padding.saturating_sub(1) as f32 * SPACE_WIDTH * item.font_size;
    Span {
        text,
        left: item.x,
        right: item.x + (item.width - padding_width).max(0.0),
        y: item.y - item.baseline_shift,
        size: item.font_size.max(f32::EPSILON),
        is_bold: item.is_bold,
        is_fixed_pitch: item.fixed_pitch == Some(true),
        ..Span::default()
    }
}

/// Returns true for "Z O N E" if real spaces would make it wider than it is.
fn is_letter_spaced_word(item: &TextItem) -> bool {
    item.fixed_pitch == Some(true)
        && item.text.split(' ').all(|word| word.chars().count() == 1)
        && item.width < MIN_FIXED_PITCH * item.font_size * item.text.chars().count() as f32
}

/// Rotated text may arrive a glyph at a time, from the top of the page down.
fn convert_rotated_items(mut items: Vec<&TextItem>) -> Vec<Span> {
    let get_offset = |item: &TextItem| {
        if item.rotation < 180.0 {
            item.y
        } else {
            -item.y - item.height
        }
    };
    items.sort_by(|first, second| {
        let by_line = first.x.round().total_cmp(&second.x.round());
        by_line.then(get_offset(first).total_cmp(&get_offset(second)))
    });
    let measure_gap = |item: &TextItem, next: &TextItem| {
        (get_offset(next) - get_offset(item) - item.height) / item.font_size
    };
    let mut spans = Vec::new();
    for run in items.chunk_by(|item, next| {
        (item.x - next.x).abs() < 1.0 && measure_gap(item, next).abs() < MAX_SPACE
    }) {
        let mut span = convert_item(run[0]);
        for [item, next] in run.array_windows() {
            if measure_gap(item, next) > MIN_SPACE {
                span.text.push(' ');
            }
            span.text.push_str(&next.text);
        }
        let middle_sum: f32 = run.iter().map(|item| item.y + item.height / 2.0).sum();
        span.y = middle_sum / run.len() as f32;
        span.is_rotated = true;
        spans.push(span);
    }
    spans
}
