//! Finds the words of a vocabulary of which a typed word is a typo.
//!
//! The search follows the typed word through the fst and tries each edit at each character, so it visits a few
//! hundred nodes. Building a Levenshtein automaton for the word takes longer than that.

use dropbag_values::typo::{count_typo_edits, get_exact_prefix};
use fst::raw::{Fst, Node};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TypoCandidate {
    pub word: String,
    /// The word's value in the fst.
    pub value: u64,
}

/// Returns, sorted, the words that [`count_typo_edits`] puts exactly `edit_count` edits from `typed`.
pub fn find_typo_candidates(
    vocabulary: &Fst<&[u8]>,
    typed: &str,
    edit_count: usize,
) -> Vec<TypoCandidate> {
    let Some(prefix) = get_exact_prefix(typed, edit_count) else {
        return Vec::new();
    };
    let mut traversal = Traversal {
        vocabulary,
        path: Vec::new(),
        words: Vec::new(),
    };
    traversal.follow_text(
        vocabulary.root(),
        prefix,
        &typed[prefix.len()..],
        edit_count,
    );
    let mut words = traversal.words;
    words.sort();
    words.dedup();

    let mut candidates = Vec::new();
    for word in words {
        if count_typo_edits(typed, &word) == Some(edit_count)
            && let Some(output) = vocabulary.get(&word)
        {
            let value = output.value();
            candidates.push(TypoCandidate { word, value });
        }
    }
    candidates
}

struct Traversal<'a> {
    vocabulary: &'a Fst<&'a [u8]>,
    /// The bytes from the root to the current node.
    path: Vec<u8>,
    words: Vec<String>,
}

impl<'a> Traversal<'a> {
    /// Follows `exact_text` with no edits, and then `remainder` with up to `edit_count` edits.
    fn follow_text(
        &mut self,
        mut node: Node<'a>,
        exact_text: &str,
        remainder: &str,
        edit_count: usize,
    ) {
        for byte in exact_text.bytes() {
            let Some(transition_index) = node.find_input(byte) else {
                return;
            };
            node = self.vocabulary.node(node.transition_addr(transition_index));
        }
        self.path.extend(exact_text.bytes());
        self.visit_node(node, remainder, edit_count);
        self.path.truncate(self.path.len() - exact_text.len());
    }

    fn visit_node(&mut self, node: Node<'a>, remainder: &str, edit_count: usize) {
        let (first, after_first) = split_first_character(remainder);
        if !first.is_empty() {
            self.follow_text(node, first, after_first, edit_count);
        } else if node.is_final() {
            self.words.extend(String::from_utf8(self.path.clone()));
        }
        let Some(edit_count) = edit_count.checked_sub(1) else {
            return;
        };
        // An omitted character.
        self.follow_any_character(node, remainder, edit_count);
        if first.is_empty() {
            return;
        }
        // An extra character, then a substituted one.
        self.visit_node(node, after_first, edit_count);
        self.follow_any_character(node, after_first, edit_count);
        // Two transposed characters.
        let (second, after_second) = split_first_character(after_first);
        if !second.is_empty() {
            self.follow_text(node, &[second, first].concat(), after_second, edit_count);
        }
    }

    fn follow_any_character(&mut self, node: Node<'a>, remainder: &str, edit_count: usize) {
        for transition in node.transitions() {
            let next_node = self.vocabulary.node(transition.addr);
            self.path.push(transition.inp);
            let is_complete_character =
                transition.inp.is_ascii() || str::from_utf8(&self.path).is_ok();
            if is_complete_character {
                self.visit_node(next_node, remainder, edit_count);
            } else {
                self.follow_any_character(next_node, remainder, edit_count);
            }
            self.path.pop();
        }
    }
}

fn split_first_character(text: &str) -> (&str, &str) {
    text.split_at(text.ceil_char_boundary(1))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]
        #[test]
        fn candidates_equal_those_of_a_linear_scan(
            typed in "aaa[aя]{1,7}",
            words in prop::collection::vec("[ab]aa[aя]{1,7}", 60),
        ) {
            let words = std::collections::BTreeSet::from_iter(words);
            let bytes = Fst::from_iter_set(&words).unwrap().into_inner();
            let vocabulary = Fst::new(bytes.as_slice()).unwrap();
            for edit_count in [1, 2] {
                let mut expected = words.clone();
                expected.retain(|word| count_typo_edits(&typed, word) == Some(edit_count));
                let candidates = find_typo_candidates(&vocabulary, &typed, edit_count);
                let actual: Vec<_> = candidates.into_iter().map(|candidate| candidate.word).collect();
                prop_assert_eq!(actual, Vec::from_iter(expected));
            }
        }
    }
}
