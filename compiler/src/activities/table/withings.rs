//! Withings' list of activities, which has each one's figures in a cell of JSON.

use dropbag_values::sport::Sport;
use serde_json::Value;

use crate::sheet::Sheet;

const ADDED_HEADINGS: [&str; 4] = ["Distance (m)", "Pause (s)", "Avg HR", "Max HR"];

/// Gives the figures columns of their own, if `sheet` is such a list.
pub fn expand_data_column(sheet: &mut Sheet) {
    let column_count = sheet.header.cells.len();
    let is_data = |cell: &str| cell.starts_with('{') && cell.contains("\"pause_duration\"");
    let Some(index) = (0..column_count).find(|&index| sheet.get_column(index).any(is_data)) else {
        return;
    };
    sheet.header.cells.extend(ADDED_HEADINGS.map(String::from));
    // A "Multi Sport" row with no figures accompanies each workout that was started on the watch.
    sheet.rows.retain(|line| {
        let is_multisport = |cell| Sport::from_type_name(cell) == Some(Sport::Triathlon);
        is_data(line.get_cell(index)) || !line.get_filled_cells().any(is_multisport)
    });
    for line in &mut sheet.rows {
        let data = serde_json::from_str(line.get_cell(index)).unwrap_or_default();
        line.cells.resize(column_count, String::new());
        for figure in list_figures(&data) {
            let cell = figure.map(|figure| format!("{figure:.0}"));
            line.cells.push(cell.unwrap_or_default());
        }
    }
}

/// Returns a figure for each of [`ADDED_HEADINGS`].
fn list_figures(data: &Value) -> [Option<f64>; 4] {
    let get_figure = |key| data.get(key)?.as_f64().filter(|&figure| figure > 0.0);
    let compute_pool_metres = || Some(get_figure("laps")? * get_figure("pool_length")?);
    let metres = get_figure("manual_distance")
        .or_else(compute_pool_metres)
        .or(get_figure("distance"));
    [
        metres,
        get_figure("pause_duration"),
        get_figure("hr_average"),
        get_figure("hr_max"),
    ]
}
