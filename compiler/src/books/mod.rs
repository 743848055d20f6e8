//! Compiles books.
//!
//! A reader in [`read`] gives [`line`]s, [`cleanup`] undoes what printing and conversion did to them, [`chunker`] makes
//! an [`outline`] of sections and chunks, [`terms`] lists what each chunk is found by, and [`writer`] packs it all.

mod chunker;
mod cleanup;
mod draft;
mod expressions;
mod line;
mod listing;
mod outline;
mod read;
mod sentences;
pub(crate) mod settings;
mod shorthand;
mod terms;
#[cfg(test)]
mod tests;
mod thesaurus;
mod writer;

use dropbag_pack::contents::{DirectorySummary, SeedDirectory};
use dropbag_values::text::{clean_line, format_count, quote_text};
use itertools::Itertools;

use self::draft::{Draft, read_draft};
use self::settings::Settings;
use self::writer::{NamedBook, write_books};
use crate::build::Build;
use crate::diagnostic::Diagnostic;
use crate::seed::{SeedFile, redact_email_addresses};

pub fn compile(build: &mut Build) {
    let mut files = build.list_files(SeedDirectory::Books);
    let settings = Settings::take(build, &files);
    if files.is_empty() {
        return;
    }
    let cache = &build.options.cache;
    let drafts = build.read_directory(
        SeedDirectory::Books,
        &read::EXTENSIONS,
        |file, diagnostics| read_draft(file, &settings, cache, diagnostics),
    );
    files.retain(|file| read::EXTENSIONS.contains(&file.extension().as_str()));
    let skipped = files.len() - drafts.len();

    let books = name_books(remove_copies(build, drafts));
    let word_count: usize = books
        .iter()
        .map(|book| book.draft.outline.count_all_words())
        .sum();
    let summary = format!(
        "{}, {}",
        format_count(books.len(), "book"),
        format_count(word_count, "word")
    );
    build.add_summary(DirectorySummary {
        skipped,
        ..DirectorySummary::new(SeedDirectory::Books, summary)
    });
    if !books.is_empty()
        && let Err(error) = write_books(&mut build.pack, &books)
    {
        build.diagnostics.push(Diagnostic::error(
            "books",
            format!("cannot be indexed: {error}"),
            "leave some out",
        ));
    }
}

/// Drops "guide (1).pdf" if "guide.pdf" was read. `drafts` has each copy after its original.
fn remove_copies(build: &mut Build, drafts: Vec<(SeedFile, Draft)>) -> Vec<(SeedFile, Draft)> {
    let mut kept: Vec<(SeedFile, Draft)> = Vec::new();
    for (file, draft) in drafts {
        if let Some(original_name) = &file.original_name
            && let Some((_, original)) = kept.iter().find(|(other, _)| other.name == *original_name)
        {
            if !original.has_same_text(&draft) {
                let problem = format!(
                    "skipped: it is a copy of {}, and their texts differ",
                    quote_text(original_name)
                );
                let hint = "keep the current one under the original name, or rename this one if it is another book";
                build.diagnostics.push(file.build_warning(problem, hint));
            }
            build.remove_sources(|source| source.name == file.name);
        } else {
            kept.push((file, draft));
        }
    }
    kept
}

/// A book is named by its file's stem or, where files share one, by its path. The result is sorted by name.
fn name_books(drafts: Vec<(SeedFile, Draft)>) -> Vec<NamedBook> {
    let stem_counts = drafts
        .iter()
        .counts_by(|(file, _)| format_name(file.stem()));
    let mut books = Vec::new();
    for (file, draft) in drafts {
        let mut name = format_name(file.stem());
        if stem_counts[&name] > 1 {
            name = format_name(&file.name.split('/').skip(1).join("-"));
        }
        books.push(NamedBook { name, draft });
    }
    books.sort_by(|first, second| first.name.cmp(&second.name));
    books
}

fn format_name(path: &str) -> String {
    clean_line(&redact_email_addresses(path))
}
