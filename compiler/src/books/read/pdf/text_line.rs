//! Groups a page's text by baseline, from margin to margin.

use itertools::Itertools;

use crate::books::read::plain::BULLETS;

// Distances, in font sizes.
pub const MIN_SPACE: f32 = 0.12;
pub const MAX_SPACE: f32 = 0.5;
/// A wider gap may separate columns.
pub const MIN_GUTTER: f32 = 0.9;
/// Between letter-spaced capitals.
const MAX_LETTER_SPACED_GAP: f32 = 1.5;
const MIN_LETTER_SPACED_PITCH: f32 = 0.68;
/// Between a list item and its bullet.
const MAX_HANGING_INDENT: f32 = 3.0;
const MAX_BASELINE_SHIFT: f32 = 0.4;
/// A shorter span's width is estimated well enough.
const MIN_TRIMMED_WIDTH: f32 = 4.0;

const MIN_SPANS_AT_EDGE: usize = 5;
const MIN_AXIS_SIZE_NUMBERS: usize = 4;

/// Text with no wide gap in it. Positions are in points.
#[derive(Debug, Clone, Default)]
pub struct Span {
    pub text: String,
    pub left: f32,
    pub right: f32,
    /// The baseline, which increases up the page.
    pub y: f32,
    pub size: f32,
    pub is_bold: bool,
    pub is_fixed_pitch: bool,
    /// If so, `y` is that of its middle.
    pub is_rotated: bool,
    pub is_overprinted: bool,
    /// Whether many bare numbers on its page have its size, as a chart's do.
    pub has_axis_size: bool,
    /// The number of gutters between the spans that it was joined from.
    pub gutter_count: usize,
    /// The gaps in it that are wider than a space. A narrow table may have a gutter there.
    pub gaps: Vec<InnerGap>,
}

#[derive(Debug, Clone)]
pub struct InnerGap {
    /// The byte offset and the position of the text after it.
    pub offset: usize,
    pub right: f32,
}

/// The spans of one baseline, from left to right. There is at least one.
pub type TextLine = Vec<Span>;

impl Span {
    fn append(&mut self, next: &Self) {
        let gap = (next.left - self.right) / self.size.max(next.size);
        if gap > MIN_SPACE {
            self.text.push(' ');
        }
        if gap > MAX_SPACE {
            self.gaps.push(InnerGap {
                offset: self.text.len(),
                right: next.left,
            });
        }
        self.is_bold = !self.has_regular_letters() && !next.has_regular_letters();
        // Only a drop cap or a mark gives way to smaller text.
        let is_word = self.text.matches(char::is_alphabetic).count() > 1;
        if next.text.len() > self.text.len() && (next.size > self.size || !is_word) {
            self.y = next.y;
            self.size = next.size;
        }
        self.is_overprinted |= next.is_overprinted;
        self.text.push_str(&next.text);
        self.right = self.right.max(next.right);
    }

    /// Returns the height of the middle of its lower-case letters.
    pub fn get_middle(&self) -> f32 {
        self.y + 0.25 * self.size
    }

    pub fn is_numeric(&self) -> bool {
        self.text.contains(char::is_numeric) && !self.text.contains(char::is_alphabetic)
    }

    fn has_regular_letters(&self) -> bool {
        !self.is_bold && self.text.contains(char::is_alphabetic)
    }

    fn is_letter_spaced(&self) -> bool {
        let min_width = MIN_LETTER_SPACED_PITCH * self.size * self.text.chars().count() as f32;
        self.is_fixed_pitch && self.right - self.left > min_width
    }

    fn is_list_marker(&self) -> bool {
        let text = self.text.trim();
        let number = text.strip_suffix('.').unwrap_or_default();
        text.strip_prefix(BULLETS) == Some("") || number.parse::<u16>().is_ok()
    }
}

/// Returns the lines from the top of the page down.
pub fn group_into_lines(mut spans: Vec<Span>) -> Vec<TextLine> {
    mark_axis_sizes(&mut spans);
    spans.sort_by(|first, second| second.y.total_cmp(&first.y));
    let mut lines: Vec<TextLine> = Vec::new();
    for span in spans {
        match lines.last_mut() {
            Some(line) if line[0].y - span.y < MAX_BASELINE_SHIFT * line[0].size.max(span.size) => {
                line.push(span)
            }
            _ => lines.push(vec![span]),
        }
    }
    for line in &mut lines {
        line.sort_by(|first, second| first.left.total_cmp(&second.left));
    }
    let edges = find_left_edges(&lines);
    for line in &mut lines {
        trim_before_edges(line, &edges);
        *line = merge_close_spans(line);
    }
    lines
}

pub fn join_spans(line: &[Span]) -> Span {
    let mut joined = line[0].clone();
    joined.gutter_count = line.len() - 1;
    for span in &line[1..] {
        joined.append(span);
    }
    joined
}

/// Weights each span by its length. Returns 0 if there is no text.
pub fn measure_median_size<'a>(spans: impl Iterator<Item = &'a Span>) -> f32 {
    let mut sizes = Vec::new();
    for span in spans {
        sizes.extend(std::iter::repeat_n(span.size, 1 + span.text.len() / 10));
    }
    sizes.sort_by(f32::total_cmp);
    sizes.get(sizes.len() / 2).copied().unwrap_or_default()
}

fn mark_axis_sizes(spans: &mut [Span]) {
    let number_counts = spans
        .iter()
        .filter(|span| span.is_numeric())
        .counts_by(|span| span.size.to_bits());
    for span in spans {
        span.has_axis_size =
            number_counts.get(&span.size.to_bits()) >= Some(&MIN_AXIS_SIZE_NUMBERS);
    }
}

/// Returns the positions at which many lines or cells start, in ascending order.
fn find_left_edges(lines: &[TextLine]) -> Vec<f32> {
    let mut starts = Vec::new();
    for line in lines {
        for span in merge_close_spans(line) {
            starts.push(span.left.round() as i32);
        }
    }
    let mut edges = Vec::new();
    for (count, start) in starts.into_iter().sorted().dedup_with_count() {
        if count >= MIN_SPANS_AT_EDGE {
            edges.push(start as f32);
        }
    }
    edges
}

/// A span's width is an estimate, and one that is slightly too large would close the gutter beside it.
fn trim_before_edges(line: &mut TextLine, edges: &[f32]) {
    let mut next_left = f32::MAX;
    for span in line.iter_mut().rev() {
        let edge_index = edges.partition_point(|&edge| edge < span.right - span.size);
        if let Some(&edge) = edges.get(edge_index) {
            let is_last_before_edge =
                (next_left - edge).abs() < 1.0 || next_left > span.right + MIN_GUTTER * span.size;
            if is_last_before_edge && edge > span.left + MIN_TRIMMED_WIDTH * span.size {
                span.right = span
                    .right
                    .min(edge - 1.2 * MIN_GUTTER * span.size)
                    .max(span.left);
            }
        }
        next_left = span.left;
    }
}

fn merge_close_spans(line: &[Span]) -> TextLine {
    let mut merged: TextLine = Vec::new();
    for span in line {
        match merged.last_mut() {
            Some(last) if is_close(last, span) => last.append(span),
            _ => merged.push(span.clone()),
        }
    }
    merged
}

fn is_close(span: &Span, next: &Span) -> bool {
    let max_gap = if span.is_list_marker() {
        MAX_HANGING_INDENT
    } else if span.is_letter_spaced() {
        MAX_LETTER_SPACED_GAP
    } else {
        MIN_GUTTER
    };
    next.left - span.right < max_gap * span.size.max(next.size)
}
