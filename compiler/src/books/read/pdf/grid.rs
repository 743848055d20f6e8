//! Joins a page's rules into grids.

use std::ops::Range;

use itertools::Itertools;

use super::rules::Bounds;

/// In one direction, after merging. A page with more is a drawing.
const MAX_SEGMENTS: usize = 1000;
/// The share of a grid's width that must be ruled between two rows. Less divides only some cells of a row.
const MIN_ROW_COVERAGE: f32 = 0.4;
const MIN_COLUMN_COVERAGE: f32 = 0.25;

/// A horizontal or vertical line. `position` is on the other axis than `extent`.
#[derive(Clone)]
struct Segment {
    position: f32,
    extent: Range<f32>,
}

/// The border between two rows or two columns, and the parts of it that are drawn.
pub struct Border {
    pub position: f32,
    drawn: Vec<Range<f32>>,
}

impl Border {
    pub fn new_undrawn(position: f32) -> Self {
        Self {
            position,
            drawn: Vec::new(),
        }
    }

    pub fn is_drawn_at(&self, offset: f32) -> bool {
        self.drawn.iter().any(|extent| extent.contains(&offset))
    }
}

/// It has at least one row and two columns. The borders include the outer ones.
pub struct Grid {
    /// From the top down.
    pub row_borders: Vec<Border>,
    /// From left to right.
    pub column_borders: Vec<Border>,
}

impl Grid {
    pub fn get_bounds(&self) -> Bounds {
        Bounds {
            left: self.column_borders[0].position,
            right: self.column_borders[self.count_columns()].position,
            bottom: self.row_borders[self.count_rows()].position,
            top: self.row_borders[0].position,
        }
    }

    /// Adds a row that reaches up to `top`, with every column's border drawn.
    pub fn add_top_row(&mut self, top: f32) {
        let extent = self.row_borders[0].position..top;
        for border in &mut self.column_borders {
            border.drawn.push(extent.clone());
        }
        let bounds = self.get_bounds();
        self.row_borders[0].drawn.push(bounds.left..bounds.right);
        self.row_borders.insert(0, Border::new_undrawn(top));
    }

    pub fn count_rows(&self) -> usize {
        self.row_borders.len() - 1
    }

    pub fn count_columns(&self) -> usize {
        self.column_borders.len() - 1
    }

    /// Returns the nearest row if `y` is outside the grid.
    pub fn find_row(&self, y: f32) -> usize {
        self.row_borders[1..self.count_rows()].partition_point(|border| border.position > y)
    }

    /// Returns the nearest column if `x` is outside the grid.
    pub fn find_column(&self, x: f32) -> usize {
        self.column_borders[1..self.count_columns()].partition_point(|border| border.position < x)
    }
}

/// Rules less than `tolerance` apart touch. The smallest grid comes first, so that a frame yields to a table in it.
pub fn find_grids(rules: &[Bounds], tolerance: f32) -> Vec<Grid> {
    let mut horizontals = Vec::new();
    let mut verticals = Vec::new();
    for rule in rules {
        if rule.get_width() >= rule.get_height() {
            horizontals.push(Segment {
                position: rule.bottom.midpoint(rule.top),
                extent: rule.left..rule.right,
            });
        } else {
            verticals.push(Segment {
                position: rule.left.midpoint(rule.right),
                extent: rule.bottom..rule.top,
            });
        }
    }
    let mut horizontals = merge_segments(horizontals, tolerance);
    let mut verticals = merge_segments(verticals, tolerance);
    if horizontals.len().max(verticals.len()) > MAX_SEGMENTS {
        return Vec::new();
    }

    let mut grids = Vec::new();
    while let Some(first) = verticals.pop() {
        let mut grid_verticals = vec![first];
        let mut grid_horizontals = Vec::new();
        let mut added_verticals = grid_verticals.clone();
        while !added_verticals.is_empty() {
            let added_horizontals = take_touching(&mut horizontals, &added_verticals, tolerance);
            added_verticals = take_touching(&mut verticals, &added_horizontals, tolerance);
            grid_horizontals.extend(added_horizontals);
            grid_verticals.extend_from_slice(&added_verticals);
        }
        grids.extend(build_grid(&grid_horizontals, &grid_verticals, tolerance));
    }
    grids.sort_by_key(|grid| grid.get_bounds().get_width() as u32);
    grids
}

/// Gives nearly collinear segments one position, and joins those that touch.
fn merge_segments(mut segments: Vec<Segment>, tolerance: f32) -> Vec<Segment> {
    segments.sort_by(|first, second| first.position.total_cmp(&second.position));
    let mut merged = Vec::new();
    let mut remaining = segments.as_mut_slice();
    while let Some(first) = remaining.first() {
        let limit = first.position + tolerance;
        let count = remaining
            .partition_point(|segment| segment.position <= limit)
            .max(1);
        let (collinear, rest) = remaining.split_at_mut(count);
        let position = collinear[count / 2].position;
        collinear.sort_by(|first, second| first.extent.start.total_cmp(&second.extent.start));
        let mut extent = collinear[0].extent.clone();
        for segment in &collinear[1..] {
            if segment.extent.start > extent.end + tolerance {
                merged.push(Segment { position, extent });
                extent = segment.extent.clone();
            }
            extent.end = extent.end.max(segment.extent.end);
        }
        merged.push(Segment { position, extent });
        remaining = rest;
    }
    merged.retain(|segment| segment.extent.end - segment.extent.start > tolerance);
    merged
}

fn take_touching(
    segments: &mut Vec<Segment>,
    perpendicular: &[Segment],
    tolerance: f32,
) -> Vec<Segment> {
    let reaches = |segment: &Segment, other: &Segment| {
        (segment.extent.start - tolerance..segment.extent.end + tolerance).contains(&other.position)
    };
    let is_touching = |segment: &mut Segment| {
        perpendicular
            .iter()
            .any(|other| reaches(segment, other) && reaches(other, segment))
    };
    segments.extract_if(.., is_touching).collect()
}

fn build_grid(horizontals: &[Segment], verticals: &[Segment], tolerance: f32) -> Option<Grid> {
    let x_range = measure_extent(horizontals)?;
    let y_range = measure_extent(verticals)?;
    let min_row_length = MIN_ROW_COVERAGE * (x_range.end - x_range.start);
    let min_column_length = MIN_COLUMN_COVERAGE * (y_range.end - y_range.start);
    let mut row_borders = list_borders(horizontals, &y_range, min_row_length, tolerance);
    row_borders.reverse();
    let column_borders = list_borders(verticals, &x_range, min_column_length, tolerance);
    (column_borders.len() > 2).then_some(Grid {
        row_borders,
        column_borders,
    })
}

fn measure_extent(segments: &[Segment]) -> Option<Range<f32>> {
    let start = segments
        .iter()
        .map(|segment| segment.extent.start)
        .reduce(f32::min)?;
    let end = segments
        .iter()
        .map(|segment| segment.extent.end)
        .reduce(f32::max)?;
    Some(start..end)
}

/// Returns the ends of `range`, and the borders between them that are drawn for `min_length`, in ascending order.
fn list_borders(
    segments: &[Segment],
    range: &Range<f32>,
    min_length: f32,
    tolerance: f32,
) -> Vec<Border> {
    let sorted = segments
        .iter()
        .sorted_by(|first, second| first.position.total_cmp(&second.position));
    let mut borders = vec![Border::new_undrawn(range.start)];
    for (position, collinear) in &sorted.chunk_by(|segment| segment.position) {
        let drawn: Vec<Range<f32>> = collinear.map(|segment| segment.extent.clone()).collect();
        let length: f32 = drawn.iter().map(|extent| extent.end - extent.start).sum();
        let is_inner = (range.start + tolerance..range.end - tolerance).contains(&position);
        if is_inner && length >= min_length {
            borders.push(Border { position, drawn });
        }
    }
    borders.push(Border::new_undrawn(range.end));
    borders
}
