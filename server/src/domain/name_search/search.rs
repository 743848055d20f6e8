//! Finds a name as people type it.
//!
//! Every query token must match. The search tries each [`MatchLevel`] in turn and stops at the first with a match,
//! so a looser interpretation never outranks a stricter one.

use dropbag_pack::PackError;
use dropbag_pack::name_index::{Field, NameEntry, NameIndex, Term};
use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::expansion::MatchLevel;
use super::matcher::{Coverage, Matcher};
use super::vocabulary::Vocabulary;

pub const MAX_CANDIDATE_COUNT: usize = 6;
const MAX_SUGGESTION_COUNT: usize = 3;
/// Among more matches than this, all as short as the query, none can be unique.
const MAX_COMPARED_NAME_COUNT: usize = 400;

const STRICT_LEVELS: &[MatchLevel] =
    &[MatchLevel::Exact, MatchLevel::Synonym, MatchLevel::Initials];
const FUZZY_LEVELS: &[MatchLevel] = &[
    MatchLevel::Exact,
    MatchLevel::Synonym,
    MatchLevel::Prefix,
    MatchLevel::Substring,
    MatchLevel::OneEdit,
    MatchLevel::TwoEdits,
    MatchLevel::KnownPrefix,
];
const COMPLETION_LEVELS: &[MatchLevel] = &[
    MatchLevel::Exact,
    MatchLevel::Synonym,
    MatchLevel::Incremental,
    MatchLevel::Prefix,
    MatchLevel::Substring,
    MatchLevel::OneEdit,
    MatchLevel::KnownPrefix,
];

/// Each value is an entry's index in the input of `build_name_index`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum NameMatch {
    Unique(usize),
    /// The best matches, the best first.
    Ambiguous(Vec<usize>),
    /// No entry matches. These are the nearest.
    None(Vec<usize>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tolerance {
    /// Whole words, their synonyms, and initials.
    Strict,
    /// Also prefixes, substrings and typos.
    Fuzzy,
}

pub fn find_name(index: &NameIndex, query: &str) -> Result<NameMatch, PackError> {
    NameSearch::run(index, query, Tolerance::Fuzzy)?.select_best(MAX_CANDIDATE_COUNT)
}

/// Returns up to `limit` entries that `query` may be the start of, the best first.
pub fn complete_name(
    index: &NameIndex,
    query: &str,
    limit: usize,
) -> Result<Vec<usize>, PackError> {
    let mut matcher = Matcher::new(index, query);
    let mut entries = Vec::new();
    for &level in COMPLETION_LEVELS {
        // A complete word may still be a prefix, so a match only rules out the levels after that.
        if level > MatchLevel::Prefix && !entries.is_empty() {
            break;
        }
        matcher.add_level(level)?;
        let names = matcher.find_matching_names(Field::Name)?;
        append_entries(index, &names, &mut entries, limit)?;
    }
    let names = matcher.find_matching_names(Field::Hint)?;
    append_entries(index, &names, &mut entries, limit)?;
    Ok(entries)
}

/// A search that has stopped at the first level with a match, or has tried every level.
pub struct NameSearch<'a> {
    index: &'a NameIndex,
    matcher: Matcher<'a>,
    level: MatchLevel,
    field: Field,
    matching_names: FixedBitSet,
}

impl<'a> NameSearch<'a> {
    pub fn run(index: &'a NameIndex, query: &str, tolerance: Tolerance) -> Result<Self, PackError> {
        let mut search = Self {
            index,
            matcher: Matcher::new(index, query),
            level: MatchLevel::Exact,
            field: Field::Name,
            matching_names: FixedBitSet::new(),
        };
        if search.matcher.get_token_count() == 0 {
            return Ok(search);
        }
        let levels = match tolerance {
            Tolerance::Strict => STRICT_LEVELS,
            Tolerance::Fuzzy => FUZZY_LEVELS,
        };
        for &level in levels {
            if search.try_level(level)? {
                break;
            }
        }
        Ok(search)
    }

    fn try_level(&mut self, level: MatchLevel) -> Result<bool, PackError> {
        let has_new_expansions = self.matcher.add_level(level)?;
        let fields: &[Field] = match level {
            // Hints are first tried after the names have been tried with synonyms.
            MatchLevel::Exact => &[Field::Name],
            MatchLevel::Synonym => &[Field::Name, Field::Hint],
            _ if has_new_expansions => &[Field::Name, Field::Hint],
            _ => &[],
        };
        for &field in fields {
            self.matching_names = self.matcher.find_matching_names(field)?;
            if !self.matching_names.is_clear() {
                self.level = level;
                self.field = field;
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn is_typo_corrected(&self) -> bool {
        matches!(self.level, MatchLevel::OneEdit | MatchLevel::TwoEdits)
    }

    /// Returns the terms of the words of `entry`, which may be part of an indexed entry.
    pub fn list_terms(&self, entry: &NameEntry) -> Vec<Term> {
        let mut terms = Vec::new();
        for word in entry.list_indexed_words() {
            terms.extend(Vocabulary(self.index).get_term(&word));
        }
        terms
    }

    /// Returns true if an entry with `terms` matches the query as this search interpreted it.
    pub fn matches_terms(&self, terms: &[Term]) -> bool {
        self.matcher.matches_terms(terms)
    }

    /// Returns every entry that matches by name, synonym or hint, in ascending order.
    pub fn list_all_entries(&mut self) -> Result<Vec<usize>, PackError> {
        if self.matching_names.is_clear() {
            return Ok(Vec::new());
        }
        if self.level == MatchLevel::Exact {
            self.matcher.add_level(MatchLevel::Synonym)?;
        }
        let mut entries = Vec::new();
        for name_index in self.matcher.find_matching_names(Field::Hint)?.ones() {
            entries.push(self.index.read_name(name_index)?.entry_index);
        }
        entries.sort_unstable();
        entries.dedup();
        Ok(entries)
    }

    /// Of several matching entries, one is unique only if the query spells its whole name and no other.
    pub fn select_best(&mut self, max_candidate_count: usize) -> Result<NameMatch, PackError> {
        if self.matching_names.is_clear() {
            return Ok(NameMatch::None(self.list_suggestions()?));
        }
        let mut entries = self.list_spelled_entries(&self.matching_names)?;
        let is_partial = entries.is_empty();
        if entries.len() != 1 {
            append_entries(
                self.index,
                &self.matching_names,
                &mut entries,
                max_candidate_count,
            )?;
        }
        if is_partial && entries.len() == 1 {
            let competitors = self.list_competitors()?;
            entries = competitors.into_iter().chain(entries).unique().collect();
        }
        entries.truncate(max_candidate_count);
        match entries[..] {
            [entry] => Ok(NameMatch::Unique(entry)),
            _ => Ok(NameMatch::Ambiguous(entries)),
        }
    }

    /// A whole name at the next level is as likely as part of a name at this level.
    fn list_competitors(&mut self) -> Result<Vec<usize>, PackError> {
        let next_level = match self.level {
            MatchLevel::Exact => MatchLevel::Synonym,
            MatchLevel::Prefix | MatchLevel::Substring => MatchLevel::OneEdit,
            _ => return Ok(Vec::new()),
        };
        if !self.matcher.add_level(next_level)? {
            return Ok(Vec::new());
        }
        let names = self.matcher.find_matching_names(self.field)?;
        self.list_spelled_entries(&names)
    }

    /// Returns the entries of those `names` with the highest coverage, unless it is only partial.
    fn list_spelled_entries(&self, names: &FixedBitSet) -> Result<Vec<usize>, PackError> {
        let max_token_count = self.matcher.get_max_spelled_token_count();
        let mut best_coverage = Coverage::RequiredTokens;
        let mut entries = Vec::new();
        for name_index in names.ones().take(MAX_COMPARED_NAME_COUNT) {
            let name = self.index.read_name(name_index)?;
            let required_tokens = name.tokens.iter().filter(|token| !token.is_optional);
            if required_tokens.count() > max_token_count {
                break;
            }
            let coverage = self
                .matcher
                .get_coverage(name_index, &name.tokens, self.field);
            if coverage > best_coverage {
                best_coverage = coverage;
                entries.clear();
            }
            if coverage == best_coverage && !entries.contains(&name.entry_index) {
                entries.push(name.entry_index);
            }
        }
        Ok(entries)
    }

    /// Returns the entries that have the rarest query token, those with the most other tokens first.
    fn list_suggestions(&mut self) -> Result<Vec<usize>, PackError> {
        self.matcher.add_level(MatchLevel::Suggestion)?;
        let mut names_by_token = self.matcher.list_names_by_token();
        names_by_token.sort_by_cached_key(|names| names.count_ones(..));

        // Each set is a subset of the one before it.
        let mut nested_sets: Vec<FixedBitSet> = Vec::new();
        for mut names in names_by_token {
            if let Some(superset) = nested_sets.last() {
                names.intersect_with(superset);
            }
            if !names.is_clear() {
                nested_sets.push(names);
            }
        }
        let mut entries = Vec::new();
        for names in nested_sets.iter().rev() {
            append_entries(self.index, names, &mut entries, MAX_SUGGESTION_COUNT)?;
        }
        Ok(entries)
    }
}

/// Appends the entries of `names` that `entries` lacks, until it has `limit` elements.
fn append_entries(
    index: &NameIndex,
    names: &FixedBitSet,
    entries: &mut Vec<usize>,
    limit: usize,
) -> Result<(), PackError> {
    for name_index in names.ones() {
        if entries.len() >= limit {
            break;
        }
        let entry_index = index.read_name(name_index)?.entry_index;
        if !entries.contains(&entry_index) {
            entries.push(entry_index);
        }
    }
    Ok(())
}
