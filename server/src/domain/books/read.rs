//! Reads consecutive chunks within a word budget.

use std::ops::Range;

use dropbag_pack::PackError;

use super::passage::{Budget, Passage};
use crate::store::books::Library;

/// The number of citations that a budget has room for before they take room from the text.
const TYPICAL_SECTION_COUNT: usize = 8;

/// Reads from the start of `chunk_ids`, as one passage for each section. The first chunk is always read.
pub fn read_passages(
    library: &Library,
    chunk_ids: Range<u32>,
    max_words: usize,
) -> Result<Vec<Passage>, PackError> {
    let mut passages: Vec<Passage> = Vec::new();
    let mut budget = Budget::new(max_words, TYPICAL_SECTION_COUNT);
    for chunk_id in chunk_ids {
        let chunk = library.get_chunk(chunk_id)?;
        if !budget.try_reserve_chunk(&chunk, passages.is_empty()) && !passages.is_empty() {
            break;
        }
        match passages.last_mut() {
            Some(passage) if passage.can_extend(chunk_id, &chunk) => {
                passage.extend(chunk_id, &[chunk])
            }
            _ => {
                let passage = Passage::new(library, chunk_id, chunk)?;
                budget.reserve_citation(&passage);
                passages.push(passage);
            }
        }
    }
    Ok(passages)
}

/// Returns the chunk id, no lower than `min_id`, that puts a third of the spare words before `passage_ids`.
pub fn find_context_start(
    library: &Library,
    passage_ids: Range<u32>,
    min_id: u32,
    max_words: usize,
) -> Result<u32, PackError> {
    let mut spare_words = max_words;
    for chunk_id in passage_ids.clone().take(max_words) {
        spare_words = spare_words.saturating_sub(library.get_chunk(chunk_id)?.word_count.into());
    }
    spare_words /= 3;
    let mut start = passage_ids.start;
    while start > min_id
        && let Some(remaining) =
            spare_words.checked_sub(library.get_chunk(start - 1)?.word_count.into())
    {
        start -= 1;
        spare_words = remaining;
    }
    Ok(start)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::books::fixture::build_library;

    fn build_guide() -> Library {
        build_library(&[
            ("Base", &["Run easy.", "Run often.", "Add hills."]),
            ("Taper", &["Rest more.", "Eat well."]),
        ])
    }

    #[test]
    fn reading_gives_a_passage_for_each_section_within_the_budget() {
        let passages = read_passages(&build_guide(), 1..5, 7).unwrap();
        let texts: Vec<_> = passages.iter().map(Passage::join_text).collect();
        assert_eq!(texts, ["Run often. Add hills.", "Rest more."]);
    }

    #[test]
    fn context_starts_a_third_of_the_spare_words_earlier() {
        assert_eq!(find_context_start(&build_guide(), 3..4, 0, 14).unwrap(), 1);
        assert_eq!(find_context_start(&build_guide(), 3..4, 2, 500).unwrap(), 2);
    }
}
