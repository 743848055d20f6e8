//! The state that every subject's compiler reads and adds to.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use dropbag_pack::PackWriter;
use dropbag_pack::contents::{DirectorySummary, SOURCES, SUMMARIES, SeedDirectory};
use dropbag_pack::profile::{PROFILE, Profile};
use dropbag_values::text;
use rayon::prelude::*;
use serde::de::DeserializeOwned;

use crate::cache::Cache;
use crate::diagnostic::{Diagnostic, group_diagnostics};
use crate::manifest::Manifest;
use crate::profile::read_profile;
use crate::seed::{self, DirectoryFile, SeedFile};
use crate::sheet::{Layout, SheetSettings};

const MAX_QUOTED_LINE_CHARS: usize = 160;

/// Options that do not change the pack.
#[derive(Default)]
pub struct Options<'a> {
    pub cache: Cache,
    /// Called after each file is read.
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
}

pub struct Compiled {
    /// `None` if any diagnostic is an error.
    pub pack: Option<Vec<u8>>,
    pub profile: Profile,
    pub summaries: Vec<DirectorySummary>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, Clone, Copy)]
pub struct Progress {
    pub directory: SeedDirectory,
    pub completed_count: usize,
    pub file_count: usize,
}

pub struct Build<'a> {
    pub profile: Profile,
    pub manifest: Manifest,
    pub options: &'a Options<'a>,
    pub pack: PackWriter,
    pub diagnostics: Vec<Diagnostic>,
    root: &'a Path,
    files: Vec<DirectoryFile>,
    summaries: Vec<DirectorySummary>,
    /// The files whose content is in the pack.
    sources: Vec<SeedFile>,
}

struct FileResult<T> {
    file: SeedFile,
    result: Result<T, Diagnostic>,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Build<'a> {
    pub fn open(root: &'a Path, options: &'a Options) -> Self {
        let mut diagnostics = Vec::new();
        let mut manifest = Manifest::read(root, &mut diagnostics);
        let profile = read_profile(&mut manifest, &mut diagnostics);
        // Without a manifest `root` is not a seed, and a warning for each of its files would not help.
        let files = if manifest.exists() {
            seed::find_files(root, &mut diagnostics)
        } else {
            Vec::new()
        };
        Self {
            profile,
            manifest,
            options,
            pack: PackWriter::default(),
            diagnostics,
            root,
            files,
            summaries: Vec::new(),
            sources: Vec::new(),
        }
    }

    /// Returns the manifest's top-level `key`, or `None` if it is absent or invalid.
    pub fn take_settings<T: DeserializeOwned>(&mut self, key: &'static str) -> Option<T> {
        self.manifest.take(key, &mut self.diagnostics)
    }

    /// Returns the manifest's settings for the tables in `directory`, such as `[races.fixtures]`.
    pub fn take_sheet_settings(
        &mut self,
        directory: SeedDirectory,
        layout: &Layout,
    ) -> SheetSettings {
        let section: &'static str = directory.into();
        let settings = self.take_settings(section).unwrap_or_default();
        self.check_sheet_settings(settings, section, directory, &layout.list_keys())
    }

    /// Reports the files and columns that `settings` names, but `directory` and `keys` lack.
    pub fn check_sheet_settings(
        &mut self,
        settings: SheetSettings,
        section: &str,
        directory: SeedDirectory,
        keys: &[&str],
    ) -> SheetSettings {
        for error in settings.validate(&self.list_files(directory), keys) {
            let diagnostic = self.manifest.build_error(error.span(), error.into_inner());
            self.diagnostics.push(diagnostic);
        }
        settings.in_section(section)
    }

    /// Returns the files in `directory`, sorted by name, with copies after all originals.
    pub fn list_files(&self, directory: SeedDirectory) -> Vec<SeedFile> {
        let entries = self
            .files
            .iter()
            .filter(|entry| entry.directory == directory);
        entries.map(|entry| entry.file.clone()).collect()
    }

    /// Reads the files in `directory` that have one of `extensions`, and warns of the others.
    pub fn read_directory<T: Send>(
        &mut self,
        directory: SeedDirectory,
        extensions: &[&str],
        reader: impl Fn(&SeedFile, &mut Vec<Diagnostic>) -> Result<T, Diagnostic> + Sync,
    ) -> Vec<(SeedFile, T)> {
        let mut files = Vec::new();
        for file in self.list_files(directory) {
            if extensions.contains(&file.extension().as_str()) {
                files.push(file);
            } else {
                let hint = format!("{directory}/ takes .{} files", extensions.join(", ."));
                self.diagnostics
                    .push(file.build_warning("this file is not used", hint));
            }
        }
        self.read_files(directory, files, reader)
    }

    /// Reads `files` in parallel, and keeps their order. If `reader` panics, its file is skipped with a warning.
    pub fn read_files<T: Send>(
        &mut self,
        directory: SeedDirectory,
        files: Vec<SeedFile>,
        reader: impl Fn(&SeedFile, &mut Vec<Diagnostic>) -> Result<T, Diagnostic> + Sync,
    ) -> Vec<(SeedFile, T)> {
        let report_progress = self.options.progress;
        let file_count = files.len();
        let counter = AtomicUsize::new(0);
        let read_and_report = |file| {
            let result = read_file(file, &reader);
            if let Some(report_progress) = report_progress {
                let completed_count = counter.fetch_add(1, Ordering::Relaxed) + 1;
                report_progress(Progress {
                    directory,
                    completed_count,
                    file_count,
                });
            }
            result
        };
        let results: Vec<FileResult<T>> = files.into_par_iter().map(read_and_report).collect();

        let mut values = Vec::new();
        for FileResult {
            file,
            result,
            diagnostics,
        } in results
        {
            self.diagnostics.extend(diagnostics);
            match result {
                Ok(value) => {
                    self.sources.push(file.clone());
                    values.push((file, value));
                }
                Err(diagnostic) => self.diagnostics.push(diagnostic),
            }
        }
        values
    }

    /// Keeps the names of files that were read, but contributed nothing, out of the pack.
    pub fn remove_sources(&mut self, is_unused: impl Fn(&SeedFile) -> bool) {
        self.sources.retain(|file| !is_unused(file));
    }

    /// Records what a directory contributed, for `check`, `inspect` and responses about freshness.
    pub fn add_summary(&mut self, summary: DirectorySummary) {
        self.summaries.push(summary);
    }

    pub fn finish(mut self) -> Compiled {
        self.manifest.report_unknown_keys(&mut self.diagnostics);
        let mut diagnostics = group_diagnostics(self.diagnostics);
        for file_diagnostics in diagnostics.chunk_by_mut(|left, right| left.file == right.file) {
            quote_source_lines(self.root, file_diagnostics);
        }

        self.summaries.sort_by_key(|summary| summary.directory);
        let mut source_names: Vec<String> =
            self.sources.iter().map(SeedFile::get_public_name).collect();
        source_names.sort();
        source_names.dedup();
        self.pack.put_record(PROFILE, &self.profile);
        self.pack.put_record(SUMMARIES, &self.summaries);
        self.pack.put_list(SOURCES, &source_names);

        let has_errors = diagnostics.iter().any(Diagnostic::is_error);
        let pack = if has_errors {
            None
        } else {
            Some(self.pack.finish())
        };
        Compiled {
            pack,
            profile: self.profile,
            summaries: self.summaries,
            diagnostics,
        }
    }
}

fn read_file<T>(
    file: SeedFile,
    reader: impl Fn(&SeedFile, &mut Vec<Diagnostic>) -> Result<T, Diagnostic>,
) -> FileResult<T> {
    let mut diagnostics = Vec::new();
    let result = match panic::catch_unwind(AssertUnwindSafe(|| reader(&file, &mut diagnostics))) {
        Ok(result) => result,
        Err(payload) => {
            let problem = format!(
                "skipped: the parser panicked: {}",
                get_panic_message(&*payload)
            );
            Err(file.build_warning(problem, "save or export the file again"))
        }
    };
    FileResult {
        file,
        result,
        diagnostics,
    }
}

fn get_panic_message(payload: &(dyn Any + Send)) -> &str {
    match payload.downcast_ref::<String>() {
        Some(message) => message,
        None => payload.downcast_ref::<&str>().unwrap_or(&"no message"),
    }
}

/// Sets `source` in `diagnostics`, which are all about one file.
fn quote_source_lines(root: &Path, diagnostics: &mut [Diagnostic]) {
    let Some(first) = diagnostics
        .iter()
        .find(|diagnostic| diagnostic.line.is_some())
    else {
        return;
    };
    let Ok(content) = SeedFile::from_path(root, root.join(&first.file)).read_text() else {
        return;
    };
    // A workbook's rows have numbers too, but it is not text.
    if content.contains('\0') {
        return;
    }
    for diagnostic in diagnostics {
        if diagnostic.source.is_none()
            && let Some(line_number) = diagnostic.line
            && let Some(line) = content.lines().nth(line_number.saturating_sub(1))
        {
            diagnostic.source = Some(text::truncate_text(line.trim(), MAX_QUOTED_LINE_CHARS));
        }
    }
}
