//! What a worksheet says outside its table: its sport, and the meaning of its codes.

use std::collections::HashMap;

use dropbag_values::sport::{NormalizedName, Sport};
use dropbag_values::text::quote_text;
use itertools::Itertools;

use super::reader::Reader;
use crate::plan::workout::mentions_running;
use crate::sheet::{Grid, Line};

const CYCLING_PHRASES: &str = "ftp sweet_spot sweetspot sst rpm watts";
const MAX_CODE_CHARS: usize = 8;
/// One pair of cells above a table is a setting, and not a legend.
const MIN_LEGEND_COUNT: usize = 2;

/// Sets the sport of a worksheet that never mentions running, from its name, its file's name, its
/// title, or its power targets.
pub fn infer_default_sport(grid: &Grid, reader: &mut Reader) {
    if reader.default_sport.is_some() {
        return;
    }
    let title = grid
        .lines
        .first()
        .filter(|line| line.count_filled_cells() == 1);
    let names = grid
        .worksheet
        .as_deref()
        .into_iter()
        .chain([reader.file_name]);
    let names = names.chain(title.into_iter().flat_map(Line::get_filled_cells));
    let cells = grid.lines.iter().flat_map(Line::get_filled_cells);
    reader.mentions_running = names.clone().chain(cells.clone()).any(mentions_running);
    if reader.mentions_running {
        return;
    }

    let mut named_sports = names.filter_map(|name| Some((find_main_sport(name)?, name)));
    let mut power_cells =
        cells.filter(|cell| NormalizedName::new(cell).contains_phrase(CYCLING_PHRASES));
    let power_sport = power_cells.next().map(|cell| (Sport::Ride, cell));
    if let Some((sport, evidence)) = named_sports.next().or(power_sport) {
        reader.default_sport = Some(sport);
        reader.explanations.push(format!(
            "the default sport is {sport}, because of {}",
            quote_text(evidence)
        ));
    }
}

fn find_main_sport(name: &str) -> Option<Sport> {
    let name = NormalizedName::new(name);
    let sports = name.iter_words().filter_map(Sport::from_word).unique();
    let sport = sports.exactly_one().ok()?;
    matches!(sport, Sport::Ride | Sport::Swim | Sport::Row | Sport::Ski).then_some(sport)
}

/// Finds rows such as "E, easy run" among the `lines` above a table.
pub fn find_legend(lines: &[Line]) -> HashMap<String, String> {
    let mut legend = HashMap::new();
    for line in lines {
        if let Some((code, meaning)) = line.get_filled_cells().collect_tuple()
            && code.starts_with(char::is_alphabetic)
            && code.chars().count() <= MAX_CODE_CHARS
            && meaning.starts_with(|character: char| !character.is_numeric())
        {
            legend.insert(code.to_owned(), meaning.to_owned());
        }
    }
    if legend.len() < MIN_LEGEND_COUNT {
        legend.clear();
    }
    legend
}
