//! Splits a query into words. No character is syntax except a pair of double quotes.

use dropbag_pack::books::stemmer::Stemmer;
use dropbag_pack::books::words::{Gap, for_each_word};

const QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];
const TYPICAL_WORD_COUNT: usize = 16;
/// With more words outside quotes, a query is pasted text, and its quotes are only punctuation.
const MAX_WORDS_BESIDE_PHRASES: usize = 30;

#[derive(Debug)]
pub struct QueryWord {
    pub text: String,
    pub gap: Gap,
    /// Equal for the words of one quoted phrase.
    pub phrase_id: Option<usize>,
}

pub fn split_query(query: &str) -> Vec<QueryWord> {
    let mut words = Vec::with_capacity(TYPICAL_WORD_COUNT);
    let part_count = query.split(QUOTES).count();
    for (index, part) in query.split(QUOTES).enumerate() {
        let is_quoted = index % 2 == 1 && index + 1 < part_count;
        let phrase_id = is_quoted.then_some(index);
        for_each_word(part, |word, gap| {
            words.push(QueryWord {
                text: word.to_owned(),
                gap,
                phrase_id,
            })
        });
    }
    if words.iter().filter(|word| word.phrase_id.is_none()).count() > MAX_WORDS_BESIDE_PHRASES {
        for word in &mut words {
            word.phrase_id = None;
        }
    }
    words
}

/// The stems of a query's words in one language.
pub struct Stems {
    /// Each stem is followed by a space.
    text: String,
    /// Where each stem starts in `text`, and then the length of `text`.
    offsets: Vec<usize>,
}

impl Stems {
    pub fn new(stemmer: &mut Stemmer, words: &[QueryWord]) -> Self {
        let mut text = String::with_capacity(words.iter().map(|word| word.text.len() + 1).sum());
        let mut offsets = Vec::with_capacity(words.len() + 1);
        for word in words {
            offsets.push(text.len());
            text.extend([stemmer.stem_word(&word.text), " "]);
        }
        offsets.push(text.len());
        Self { text, offsets }
    }

    pub fn count_words(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn get_stem(&self, word_index: usize) -> &str {
        &self.text[self.offsets[word_index]..self.offsets[word_index + 1] - 1]
    }

    pub fn get_text_from(&self, word_index: usize) -> &str {
        &self.text[self.offsets[word_index]..]
    }
}

/// Returns true for the "m" of "I'm", and for both halves of "don't".
pub fn is_contraction(words: &[QueryWord], index: usize) -> bool {
    let word = &words[index];
    if word.gap == Gap::Apostrophe && matches!(word.text.as_str(), "d" | "ll" | "m" | "re" | "ve") {
        return true;
    }
    matches!(words.get(index + 1), Some(next) if next.gap == Gap::Apostrophe && next.text == "t")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_closed_quotes_make_a_phrase() {
        let words = split_query("a “long run” or \"tempo");
        let phrase_ids: Vec<_> = words.iter().map(|word| word.phrase_id).collect();
        assert_eq!(phrase_ids, [None, Some(1), Some(1), None, None]);
    }

    #[test]
    fn quotes_in_pasted_text_make_no_phrase() {
        let words = split_query(&format!("{}\"long run\"", "word ".repeat(31)));
        assert_eq!(words[31].phrase_id, None);
    }

    #[test]
    fn contraction_differs_from_a_unit() {
        let words = split_query("I'm 5 m won't");
        let indices: Vec<_> = (0..words.len())
            .filter(|&index| is_contraction(&words, index))
            .collect();
        assert_eq!(indices, [1, 4]);
    }
}
