//! `search_training_books`: the best passages for a query, within a word budget.

use dropbag_pack::contents::SeedDirectory;
use dropbag_values::text::{join_limited, quote_text};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::arguments::{DEFAULT_MAX_WORDS, resolve_book};
use super::entries::{PassageEntry, SectionEntry, build_section_entry};
use crate::context::Context;
use crate::domain::books::query::Correction;
use crate::domain::books::search::{SearchOptions, SearchResult, search_books};
use crate::domain::books::words::{QueryWord, split_query};
use crate::error::ToolError;

const DEFAULT_PASSAGE_COUNT: usize = 8;
const MAX_REPHRASINGS: usize = 5;
const MAX_REPORTED_WORDS: usize = 10;

#[derive(Deserialize, JsonSchema)]
pub struct SearchTrainingBooksRequest {
    /// Words or a question; "quote" a phrase.
    query: String,
    /// The query in other terms, separated by ";".
    rephrasings: Option<String>,
    /// Default 8.
    #[schemars(range(min = 1, max = 50))]
    total_results: Option<usize>,
    /// In all passages; default 1000.
    #[schemars(range(min = 1, max = 5000))]
    max_words: Option<usize>,
    /// Only this book.
    book: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct SearchTrainingBooksResponse {
    corrections: Option<Vec<CorrectionEntry>>,
    note: Option<String>,
    passages: Vec<PassageEntry>,
    related_sections: Option<Vec<SectionEntry>>,
    sample: Option<&'static str>,
    skipped: Option<String>,
}

#[derive(PartialEq, Serialize, JsonSchema)]
struct CorrectionEntry {
    typed: String,
    searched: String,
}

pub fn search_training_books(
    context: &Context,
    request: SearchTrainingBooksRequest,
) -> Result<SearchTrainingBooksResponse, ToolError> {
    let library = context.store.open_library()?;
    let phrasings = parse_phrasings(
        &request.query,
        request.rephrasings.as_deref().unwrap_or_default(),
    )?;
    let options = SearchOptions {
        chunk_ids: match &request.book {
            Some(name) => resolve_book(library, name)?.chunk_ids,
            None => library.get_chunk_ids(),
        },
        max_words: request.max_words.unwrap_or(DEFAULT_MAX_WORDS),
        max_passages: request.total_results.unwrap_or(DEFAULT_PASSAGE_COUNT),
    };
    let result = search_books(library, phrasings, &options)?;

    let note = format_note(&result);
    let mut corrections = Vec::new();
    for Correction { typed, searched } in result.corrections {
        let entry = CorrectionEntry { typed, searched };
        if !corrections.contains(&entry) {
            corrections.push(entry);
        }
    }
    let mut related_sections = Vec::new();
    for section_id in result.related_section_ids {
        related_sections.push(build_section_entry(library, section_id)?);
    }
    Ok(SearchTrainingBooksResponse {
        corrections: (!corrections.is_empty()).then_some(corrections),
        note,
        passages: result
            .passages
            .into_iter()
            .map(PassageEntry::from)
            .collect(),
        related_sections: (!related_sections.is_empty()).then_some(related_sections),
        sample: context.get_sample_note(),
        skipped: context.get_skipped_note(SeedDirectory::Books)?,
    })
}

fn parse_phrasings(query: &str, rephrasings: &str) -> Result<Vec<Vec<QueryWord>>, ToolError> {
    if query.trim().is_empty() {
        return Err(ToolError::new(
            "`query` is empty; give some words, like \"how long to taper\".",
        ));
    }
    let mut phrasings = vec![split_query(query)];
    for rephrasing in rephrasings.split([';', '\n']) {
        if !rephrasing.trim().is_empty() {
            phrasings.push(split_query(rephrasing));
        }
    }
    let count = phrasings.len() - 1;
    if count > MAX_REPHRASINGS {
        return Err(ToolError::new(format!(
            "`rephrasings` takes up to {MAX_REPHRASINGS} phrasings, and has {count}."
        )));
    }
    Ok(phrasings)
}

/// Says which part of the query the passages do not cover.
fn format_note(result: &SearchResult) -> Option<String> {
    let mut sentences = Vec::new();
    if !result.missing_terms.is_empty() {
        let quoted = result
            .missing_terms
            .iter()
            .unique()
            .map(|term| quote_text(term));
        sentences.push(format!(
            "Not found: {}.",
            join_limited(quoted, MAX_REPORTED_WORDS)
        ));
    } else if result.passages.is_empty() {
        sentences.push("Nothing matches.".to_owned());
    }
    if result.passages.is_empty() {
        sentences.push("Try other words for the subject.".to_owned());
    } else if !result.missing_terms.is_empty() {
        sentences.push("The passages match the rest of the query.".to_owned());
    }
    if !result.related_section_ids.is_empty() {
        sentences.push(
            "The match is weak: search again in the terms of `related_sections`, or read one."
                .to_owned(),
        );
    }
    (!sentences.is_empty()).then_some(sentences.join(" "))
}
