//! The horizontal ranges of a page that some lines' text covers. The gaps between them are gutters.

use std::ops::Range;

use super::text_line::{MIN_GUTTER, Span, TextLine};

/// From left to right.
#[derive(Default)]
pub struct ColumnExtents(pub Vec<Range<f32>>);

impl ColumnExtents {
    pub fn from_lines<'a>(lines: impl IntoIterator<Item = &'a TextLine>) -> Self {
        let mut extents = Self::default();
        for line in lines {
            extents = extents.with_line(line);
        }
        extents
    }

    pub fn count_columns(&self) -> usize {
        self.0.len()
    }

    pub fn with_line(&self, line: &[Span]) -> Self {
        let mut ranges = self.0.clone();
        for span in line {
            ranges.push(span.left..span.right);
        }
        ranges.sort_by(|first, second| first.start.total_cmp(&second.start));
        // Ragged lines narrow a gutter.
        let min_gutter = 0.7 * MIN_GUTTER * line[0].size;
        let mut merged: Vec<Range<f32>> = Vec::new();
        for range in ranges {
            match merged.last_mut() {
                Some(last) if range.start - last.end < min_gutter => {
                    last.end = last.end.max(range.end)
                }
                _ => merged.push(range),
            }
        }
        Self(merged)
    }

    /// Returns the index of the column of text that starts at `left`. There must be a column.
    pub fn find_column(&self, left: f32) -> usize {
        self.0
            .partition_point(|column| column.end < left)
            .min(self.0.len() - 1)
    }
}
