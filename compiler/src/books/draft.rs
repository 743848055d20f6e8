//! Turns one file into a book that is ready to be packed.

use dropbag_pack::books::stemmer::Language;
use serde::{Deserialize, Serialize};

use super::chunker::build_outline;
use super::outline::Outline;
use super::read::read_lines;
use super::settings::Settings;
use super::terms::{Terms, extract_terms};
use crate::cache::Cache;
use crate::diagnostic::Diagnostic;
use crate::seed::SeedFile;

#[derive(Serialize, Deserialize)]
pub struct Draft {
    pub language: Language,
    pub outline: Outline,
    pub terms: Terms,
}

impl Draft {
    pub fn has_same_text(&self, other: &Self) -> bool {
        let texts = self.outline.chunks.iter().map(|chunk| &chunk.text);
        texts.eq(other.outline.chunks.iter().map(|chunk| &chunk.text))
    }
}

pub fn read_draft(
    file: &SeedFile,
    settings: &Settings,
    cache: &Cache,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Draft, Diagnostic> {
    let key = (&file.name, settings.get_language(file), &settings.shorthand);
    let parse = |bytes: &[u8]| {
        let mut warnings = Vec::new();
        Ok((parse_draft(file, bytes, settings, &mut warnings), warnings))
    };
    let (draft, warnings) = cache.get_or_compute(&key, file, || file.read_bytes(), parse)?;
    diagnostics.extend(warnings);
    draft
}

fn parse_draft(
    file: &SeedFile,
    bytes: &[u8],
    settings: &Settings,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Draft, Diagnostic> {
    let language = settings.get_language(file);
    let mut warnings = Vec::new();
    let lines = read_lines(&file.extension(), bytes, language, &mut warnings);
    let lines = lines.map_err(|error| Diagnostic::from_parse_error(&file.name, error))?;
    for warning in warnings {
        diagnostics.push(file.build_warning(warning.problem, warning.hint));
    }
    let outline = build_outline(&lines);
    if outline.chunks.is_empty() {
        return Err(file.build_warning(
            "skipped: it has no text",
            "save it again with its text, or remove it",
        ));
    }
    let terms = extract_terms(&outline, language, &settings.shorthand);
    Ok(Draft {
        language,
        outline,
        terms,
    })
}
