//! Finds expressions of one or more words in stemmed text. Shorthand and the thesaurus both use it.

use std::collections::HashMap;

use dropbag_pack::books::stemmer::Stemmer;
use dropbag_pack::books::words::for_each_word;

/// Returns the stems of `text`, each followed by a space.
pub fn stem_expression(stemmer: &mut Stemmer, text: &str) -> String {
    let mut stems = String::new();
    for_each_word(text, |word, _| stems.extend([stemmer.stem_word(word), " "]));
    stems
}

struct Expression {
    stems: String,
    group_index: usize,
}

#[derive(Default)]
pub struct ExpressionMatcher {
    by_first_stem: HashMap<String, Vec<Expression>>,
}

impl ExpressionMatcher {
    /// `stems` is a result of [`stem_expression`].
    pub fn insert(&mut self, stems: String, group_index: usize) {
        let first_stem = stems.split(' ').next().unwrap_or_default().to_owned();
        self.by_first_stem
            .entry(first_stem)
            .or_default()
            .push(Expression { stems, group_index });
    }

    /// Returns the group of each expression in `stems`, once for each occurrence. No match spans a line break.
    pub fn find_groups(&self, stems: &str) -> Vec<usize> {
        let mut group_indices = Vec::new();
        let mut rest = stems;
        while let Some((stem, after)) = rest.split_once(' ') {
            for expression in self.by_first_stem.get(stem).into_iter().flatten() {
                if rest.starts_with(&expression.stems) {
                    group_indices.push(expression.group_index);
                }
            }
            rest = after.trim_start_matches('\n');
        }
        group_indices
    }
}
