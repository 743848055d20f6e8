//! Chooses the distance or duration of a row's workout, among several columns that could be it.

use dropbag_values::sport::NormalizedName;
use dropbag_values::units::parse_number;
use itertools::Itertools;

use crate::plan::spreadsheet::headings::is_size_word;
use crate::plan::workout::WARM_UP_PHRASES;

const PLAN_WORDS: &str = "plan planned target goal est estimated geplant soll objetivo objectif \
    obiettivo prevu previsto planificado";
const STEP_WORDS: &str = "main quality easy tempo work";
/// A shorter ascending sequence may be a progression.
const MIN_CUMULATIVE_COUNT: usize = 4;

pub struct SizeColumn<'a> {
    pub index: usize,
    pub heading: &'a str,
    pub sample: &'a [&'a str],
}

/// Returns the index of the column that measures the whole workout, or `None` if that is ambiguous.
pub fn choose_size_column(columns: &[SizeColumn]) -> Option<usize> {
    if let [only] = columns {
        return Some(only.index);
    }
    let candidates = columns.iter().filter(|column| !is_cumulative(column));
    // "Planned km" is plain, while "Warm-up km" and "Gym min" measure parts.
    let (plain, parts): (Vec<_>, Vec<_>) = candidates.partition(|column| is_plain(column.heading));
    if plain.is_empty() {
        return parts.into_iter().exactly_one().ok().map(|part| part.index);
    }
    let has_phrase =
        |column: &SizeColumn, words| NormalizedName::new(column.heading).contains_phrase(words);
    let best = plain
        .into_iter()
        .find_or_first(|column| has_phrase(column, PLAN_WORDS))?;
    // Its parts may be in different sports.
    let has_steps = parts
        .iter()
        .any(|part| has_phrase(part, STEP_WORDS) || has_phrase(part, WARM_UP_PHRASES));
    let is_sum = parts.len() > 1 && has_phrase(best, "total") && !has_steps;
    (!is_sum).then_some(best.index)
}

fn is_plain(heading: &str) -> bool {
    NormalizedName::new(heading).iter_words().all(|word| {
        let name = NormalizedName::new(word);
        is_size_word(word)
            || name.equals_any(PLAN_WORDS)
            || name.equals_any("total max low high from to in of")
    })
}

fn is_cumulative(column: &SizeColumn) -> bool {
    let numbers = column.sample.iter().filter_map(|cell| parse_number(cell));
    let numbers = numbers.collect_vec();
    numbers.iter().dedup().count() >= MIN_CUMULATIVE_COUNT && numbers.is_sorted()
}
