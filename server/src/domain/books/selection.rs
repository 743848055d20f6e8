//! Spends a word budget on the best chunks, and merges adjacent ones into passages.

use dropbag_pack::PackError;
use dropbag_pack::books::index::rank::Hit;
use dropbag_pack::books::records::{Chunk, MIN_PASSAGE_WORDS};

use super::passage::{Budget, Passage};
use crate::store::books::Library;

/// A chunk below this share of the best score is left out, even if there is room.
const MIN_SCORE_SHARE: f32 = 0.2;
/// Shorter chunks, such as "Rest.", may legitimately repeat.
const MIN_DUPLICATE_WORDS: u8 = 6;

/// `hits` are best first, and so are the passages.
pub fn select_passages(
    library: &Library,
    hits: &[Hit],
    budget: Budget,
    max_passages: usize,
) -> Result<Vec<Passage>, PackError> {
    let Some(best) = hits.iter().find(|hit| hit.is_match) else {
        return Ok(Vec::new());
    };
    let mut selection = Selection {
        library,
        passages: Vec::with_capacity(max_passages),
        budget,
    };
    for hit in hits {
        if hit.score < best.score * MIN_SCORE_SHARE {
            break;
        }
        if usize::from(hit.word_count) > selection.budget.words && !selection.passages.is_empty() {
            continue;
        }
        let passage_count = selection.passages.len();
        selection.add_chunk(hit.chunk_id, hit.is_match && passage_count < max_passages)?;
        if selection.passages.len() > passage_count
            && usize::from(hit.word_count) < MIN_PASSAGE_WORDS
        {
            selection.add_neighbors(hit.chunk_id)?;
        }
    }
    let mut passages = selection.passages;
    if !passages.iter().all(is_fragment) {
        passages.retain(|passage| !is_fragment(passage));
    }
    Ok(passages)
}

/// A short passage is no fragment if it is rows under their header, or a whole section that ends a sentence.
fn is_fragment(passage: &Passage) -> bool {
    if passage.count_words() >= MIN_PASSAGE_WORDS || passage.chunks[0].table_header.is_some() {
        return false;
    }
    let is_whole_section = passage.chunk_ids == passage.section.chunk_ids;
    !is_whole_section || !passage.join_text().ends_with(['.', '?', '!', '。'])
}

struct Selection<'a> {
    library: &'a Library,
    passages: Vec<Passage>,
    budget: Budget,
}

impl Selection<'_> {
    /// Extends an adjacent passage with the chunk, or else starts a passage with it if `can_start_passage`.
    fn add_chunk(&mut self, chunk_id: u32, can_start_passage: bool) -> Result<(), PackError> {
        let mut is_adjacent = false;
        for passage in &self.passages {
            if passage.chunk_ids.contains(&chunk_id) {
                return Ok(());
            }
            is_adjacent |= passage.is_adjacent(chunk_id);
        }
        if !is_adjacent && !can_start_passage {
            return Ok(());
        }
        let chunk = self.library.get_chunk(chunk_id)?;
        if self.is_duplicate(&chunk) {
            return Ok(());
        }
        match self.find_extensible_passage(chunk_id, &chunk, 0) {
            Some(index) => self.extend_passage(index, chunk_id, chunk),
            None if can_start_passage => self.start_passage(chunk_id, chunk)?,
            None => {}
        }
        Ok(())
    }

    /// Gives a short chunk its context.
    fn add_neighbors(&mut self, chunk_id: u32) -> Result<(), PackError> {
        for neighbor_id in [chunk_id + 1, chunk_id.wrapping_sub(1)] {
            if self.library.get_chunk_ids().contains(&neighbor_id) {
                self.add_chunk(neighbor_id, false)?;
            }
        }
        Ok(())
    }

    fn is_duplicate(&self, chunk: &Chunk) -> bool {
        let mut selected = self.passages.iter().flat_map(|passage| &passage.chunks);
        chunk.word_count >= MIN_DUPLICATE_WORDS && selected.any(|other| other.text == chunk.text)
    }

    fn find_extensible_passage(
        &self,
        chunk_id: u32,
        chunk: &Chunk,
        first_index: usize,
    ) -> Option<usize> {
        (first_index..self.passages.len())
            .find(|&index| self.passages[index].can_extend(chunk_id, chunk))
    }

    fn start_passage(&mut self, chunk_id: u32, mut chunk: Chunk<'static>) -> Result<(), PackError> {
        if !self.budget.try_reserve_chunk(&chunk, true) {
            if !self.passages.is_empty() {
                return Ok(());
            }
            chunk = self.budget.truncate_chunk(chunk);
        }
        let passage = Passage::new(self.library, chunk_id, chunk)?;
        self.budget.reserve_citation(&passage);
        self.passages.push(passage);
        Ok(())
    }

    /// If the chunk bridges to a later passage, that one is merged in too.
    fn extend_passage(&mut self, index: usize, chunk_id: u32, chunk: Chunk<'static>) {
        let bridged_index = self.find_extensible_passage(chunk_id, &chunk, index + 1);
        let starts_passage =
            bridged_index.is_none() && chunk_id < self.passages[index].chunk_ids.start;
        if !self.budget.try_reserve_chunk(&chunk, starts_passage) {
            return;
        }
        self.passages[index].extend(chunk_id, &[chunk]);
        if let Some(bridged_index) = bridged_index {
            let bridged = self.passages.remove(bridged_index);
            self.passages[index].extend(bridged.chunk_ids.start, &bridged.chunks);
        }
    }
}
