//! Evaluates one query against an index, as sets of names.

use dropbag_pack::PackError;
use dropbag_pack::name_index::{Field, NameIndex, NameToken, Term, is_stop_word};
use fixedbitset::FixedBitSet;

use super::expansion::{MatchLevel, QueryExpander, QueryExpansion};
use super::vocabulary::{TermSet, Vocabulary};

/// How much of a name the query spells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    Partial,
    /// Every token but stop words and ordinals, in order.
    RequiredTokens,
    AllTokens,
}

pub struct Matcher<'a> {
    index: &'a NameIndex,
    expander: QueryExpander<'a>,
    /// Sorted by first token.
    expansions: Vec<ExpansionMatches>,
}

struct ExpansionMatches {
    expansion: QueryExpansion,
    by_name: FixedBitSet,
    /// Computed on first use: hints have long posting lists, and most searches end without them.
    by_name_or_hint: Option<FixedBitSet>,
}

impl<'a> Matcher<'a> {
    pub fn new(index: &'a NameIndex, query: &str) -> Self {
        Self {
            index,
            expander: QueryExpander::new(Vocabulary(index), query),
            expansions: Vec::new(),
        }
    }

    pub fn get_token_count(&self) -> usize {
        self.expander.tokens.len()
    }

    /// Adds the expansions of `level`, and returns true if there were any.
    pub fn add_level(&mut self, level: MatchLevel) -> Result<bool, PackError> {
        let previous_count = self.expansions.len();
        for token_index in 0..self.get_token_count() {
            for expansion in self.expander.expand_token(token_index, level)? {
                self.expansions.push(ExpansionMatches {
                    by_name: find_names_with(self.index, &expansion, &[Field::Name])?,
                    by_name_or_hint: None,
                    expansion,
                });
            }
        }
        self.expansions
            .sort_by_key(|matches| matches.expansion.token_range.start);
        Ok(self.expansions.len() > previous_count)
    }

    /// Returns the names that match every query token. With [`Field::Hint`], their hints count too.
    pub fn find_matching_names(&mut self, field: Field) -> Result<FixedBitSet, PackError> {
        // Element `n` holds the names that match the first `n` tokens.
        let mut names_by_token_count = vec![None; self.get_token_count() + 1];
        names_by_token_count[0] = Some(create_full_set(self.index));
        for matches in &mut self.expansions {
            let token_range = matches.expansion.token_range.clone();
            let Some(mut names) = names_by_token_count[token_range.start].clone() else {
                continue;
            };
            names.intersect_with(matches.get_names(self.index, field)?);
            match &mut names_by_token_count[token_range.end] {
                Some(other_names) => other_names.union_with(&names),
                unreached if !names.is_clear() => *unreached = Some(names),
                _ => {}
            }
        }
        Ok(names_by_token_count.pop().flatten().unwrap_or_default())
    }

    /// Returns true if an entry with `entry_terms` matches every query token, at the levels added so far.
    pub fn matches_terms(&self, entry_terms: &[Term]) -> bool {
        let has_term_of = |terms: &TermSet| entry_terms.iter().any(|&term| terms.contains(term));
        let mut is_reached = vec![false; self.get_token_count() + 1];
        is_reached[0] = true;
        for ExpansionMatches { expansion, .. } in &self.expansions {
            if is_reached[expansion.token_range.start]
                && expansion.required_terms.iter().all(has_term_of)
            {
                is_reached[expansion.token_range.end] = true;
            }
        }
        is_reached[self.get_token_count()]
    }

    /// Returns, for each query token that is not a stop word, the names that match it. Empty sets are omitted.
    pub fn list_names_by_token(&self) -> Vec<FixedBitSet> {
        let mut names_by_token = vec![FixedBitSet::new(); self.get_token_count()];
        for matches in &self.expansions {
            let token_index = matches.expansion.token_range.start;
            let is_skipped = matches.expansion.required_terms.is_empty();
            if !is_skipped && !is_stop_word(&self.expander.tokens[token_index]) {
                names_by_token[token_index].union_with(&matches.by_name);
            }
        }
        names_by_token.retain(|names| !names.is_clear());
        names_by_token
    }

    /// Returns the largest number of name tokens that the query can spell.
    pub fn get_max_spelled_token_count(&self) -> usize {
        let mut max_counts = vec![0; self.get_token_count() + 1];
        for ExpansionMatches { expansion, .. } in &self.expansions {
            let count = max_counts[expansion.token_range.start] + expansion.required_terms.len();
            let max_count = &mut max_counts[expansion.token_range.end];
            *max_count = count.max(*max_count);
        }
        max_counts[self.get_token_count()]
    }

    pub fn get_coverage(&self, name_index: usize, tokens: &[NameToken], field: Field) -> Coverage {
        let optional_mask = build_token_mask(tokens, |token| token.is_optional);
        if !self.matches_name_tokens(name_index, tokens, field, optional_mask) {
            return Coverage::Partial;
        }
        if optional_mask == 0 || self.matches_name_tokens(name_index, tokens, field, 0) {
            return Coverage::AllTokens;
        }
        Coverage::RequiredTokens
    }

    /// Returns true if the query spells `tokens` in order. It may omit those in `skippable_mask`.
    fn matches_name_tokens(
        &self,
        name_index: usize,
        tokens: &[NameToken],
        field: Field,
        skippable_mask: u64,
    ) -> bool {
        // Bit `n` of element `i` is set if the first `i` query tokens spell the first `n` name tokens.
        let mut positions_by_token_count = vec![0; self.get_token_count() + 1];
        positions_by_token_count[0] = skip_tokens(1, skippable_mask);
        for matches in &self.expansions {
            let expansion = &matches.expansion;
            let mut positions = positions_by_token_count[expansion.token_range.start];
            // A hint consumes query tokens and no name token.
            if field == Field::Name || !matches.is_hint_of(name_index) {
                for terms in &expansion.required_terms {
                    let matching_mask =
                        build_token_mask(tokens, |token| terms.contains(token.term));
                    positions = skip_tokens((positions & matching_mask) << 1, skippable_mask);
                }
            }
            positions_by_token_count[expansion.token_range.end] |= positions;
        }
        positions_by_token_count[self.get_token_count()] & (1 << tokens.len()) != 0
    }
}

impl ExpansionMatches {
    fn get_names(&mut self, index: &NameIndex, field: Field) -> Result<&FixedBitSet, PackError> {
        if field == Field::Name {
            return Ok(&self.by_name);
        }
        let names = match self.by_name_or_hint.take() {
            Some(names) => names,
            None => find_names_with(index, &self.expansion, &[Field::Name, Field::Hint])?,
        };
        Ok(self.by_name_or_hint.insert(names))
    }

    fn is_hint_of(&self, name_index: usize) -> bool {
        match &self.by_name_or_hint {
            Some(names) => names.contains(name_index) && !self.by_name.contains(name_index),
            None => false,
        }
    }
}

fn create_full_set(index: &NameIndex) -> FixedBitSet {
    let mut names = FixedBitSet::with_capacity(index.get_name_count());
    names.insert_range(..);
    names
}

fn find_names_with(
    index: &NameIndex,
    expansion: &QueryExpansion,
    fields: &[Field],
) -> Result<FixedBitSet, PackError> {
    let name_count = index.get_name_count();
    let mut names_with_all = create_full_set(index);
    for terms in &expansion.required_terms {
        let mut names_with_any = FixedBitSet::with_capacity(name_count);
        for (term_range, &field) in itertools::iproduct!(&terms.0, fields) {
            for name_index in index.iter_names_with(term_range.clone(), field)? {
                if name_index < name_count {
                    names_with_any.insert(name_index);
                }
            }
        }
        names_with_all.intersect_with(&names_with_any);
    }
    Ok(names_with_all)
}

/// Sets bit `n` if token `n` satisfies `predicate`. A name has at most 32 tokens.
fn build_token_mask(tokens: &[NameToken], predicate: impl Fn(&NameToken) -> bool) -> u64 {
    let mut mask = 0;
    for (token_index, token) in tokens.iter().enumerate() {
        mask |= u64::from(predicate(token)) << token_index;
    }
    mask
}

/// Adds each position that skipping tokens in `skippable_mask` reaches from `positions`.
fn skip_tokens(mut positions: u64, skippable_mask: u64) -> u64 {
    loop {
        let extended = positions | (positions & skippable_mask) << 1;
        if extended == positions {
            return positions;
        }
        positions = extended;
    }
}
