//! Finds a station's name and position in the lines above a table.

use dropbag_values::text::{clean_line, normalize_key};
use dropbag_values::units::{Distance, Height, Units};

use crate::sheet::Line;
use crate::weather::climate::metadata::{find_period, parse_degrees};

const NAME_LABELS: &[&str] = &["station_name", "station", "location", "name"];
const LATITUDE_LABELS: &[&str] = &["latitude", "lat"];
const LONGITUDE_LABELS: &[&str] = &["longitude", "long", "lon"];
const ELEVATION_LABELS: &[&str] = &["elevation", "altitude", "alt", "height"];

/// What a file says of its station outside the table.
#[derive(Debug, Default)]
pub struct Preamble {
    pub name: Option<String>,
    pub latitude: Option<f64>,
    pub longitude: Option<f64>,
    pub elevation: Option<Distance>,
    pub period: Option<String>,
}

pub fn parse_preamble(lines: &[Line], elevation_units: Units) -> Preamble {
    let find_degrees = |labels| parse_degrees(find_field(lines, labels)?).ok();
    let name = find_field(lines, NAME_LABELS).or(find_quoted_name(lines));
    Preamble {
        // An asterisk refers to a footnote.
        name: name.map(|name| clean_line(name.trim_matches('*'))),
        latitude: find_degrees(LATITUDE_LABELS),
        longitude: find_degrees(LONGITUDE_LABELS),
        elevation: find_field(lines, ELEVATION_LABELS)
            .and_then(|text| Height::parse(text, elevation_units).ok()),
        period: lines
            .iter()
            .flat_map(Line::get_filled_cells)
            .find_map(find_period),
    }
}

/// Returns the value after one of `labels` and a colon, beside it, or below it in a line of labels.
fn find_field<'a>(lines: &'a [Line], labels: &[&str]) -> Option<&'a str> {
    for (line_index, line) in lines.iter().enumerate() {
        let is_header = line
            .get_filled_cells()
            .any(|cell| is_label(cell, LATITUDE_LABELS))
            && line
                .get_filled_cells()
                .any(|cell| is_label(cell, LONGITUDE_LABELS));
        for (column, cell) in line.cells.iter().enumerate() {
            let value = if !is_label(cell, labels) {
                find_inline_value(cell, labels)
            } else if is_header {
                lines.get(line_index + 1)?.get_cell(column)
            } else {
                line.get_cell(column + 1)
            };
            if !value.is_empty() {
                return Some(value);
            }
        }
    }
    None
}

/// Returns the value of a label in "alt: 120 m, lat: 43.5 N", or "" if there is none.
fn find_inline_value<'a>(cell: &'a str, labels: &[&str]) -> &'a str {
    for field in cell.split(", ") {
        if let Some((label, value)) = field.split_once(':')
            && is_label(label, labels)
        {
            return value.trim();
        }
    }
    ""
}

fn is_label(text: &str, labels: &[&str]) -> bool {
    labels.contains(&normalize_key(text).as_str())
}

/// Returns the name in a title such as "Climate statistics for 'HOBART'".
fn find_quoted_name(lines: &[Line]) -> Option<&str> {
    let (_, rest) = lines.first()?.get_filled_cells().next()?.split_once(" '")?;
    Some(rest.rsplit_once('\'')?.0)
}
