//! Runs the compiler for a command, and reports its results.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use dropbag_compiler::{Cache, Compiled, Diagnostic, Options, Progress, Severity};
use dropbag_values::text::format_count;
use indicatif::{ProgressBar, ProgressStyle};

use super::cache::open_cache;
use crate::output::{print_line, print_to_stderr};

#[derive(clap::Args)]
pub struct SeedArguments {
    /// The seed folder
    #[arg(default_value = ".", value_name = "DIR")]
    pub directory: PathBuf,
    /// Compute everything afresh, and write nothing to the cache folder
    #[arg(long)]
    pub no_cache: bool,
    /// Fail if there is any warning
    #[arg(long)]
    pub deny_warnings: bool,
}

#[derive(Clone, Copy)]
pub struct DiagnosticCounts {
    pub error_count: usize,
    pub warning_count: usize,
}

impl DiagnosticCounts {
    pub fn from_diagnostics(diagnostics: &[Diagnostic]) -> Self {
        Self {
            error_count: diagnostics
                .iter()
                .filter(|diagnostic| diagnostic.is_error())
                .count(),
            warning_count: diagnostics
                .iter()
                .filter(|diagnostic| diagnostic.is_warning())
                .count(),
        }
    }
}

impl std::fmt::Display for DiagnosticCounts {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            formatter,
            "{}, {}",
            format_count(self.error_count, "error"),
            format_count(self.warning_count, "warning")
        )
    }
}

/// Compiles the seed in `directory`, with a progress bar if standard error is a terminal.
pub fn compile_seed(directory: &Path, use_cache: bool) -> Result<Compiled> {
    let style = ProgressStyle::with_template("{msg:>12}  {bar:30} {pos}/{len}")?;
    let progress_bar = ProgressBar::no_length().with_style(style);
    let show_progress = |progress: Progress| {
        progress_bar.set_length(progress.file_count as u64);
        progress_bar.set_position(progress.completed_count as u64);
        progress_bar.set_message(<&str>::from(progress.directory));
    };
    let cache = if use_cache {
        open_cache()
    } else {
        Cache::default()
    };
    let compiled = dropbag_compiler::compile(
        directory,
        &Options {
            cache,
            progress: Some(&show_progress),
        },
    );
    progress_bar.finish_and_clear();
    Ok(compiled)
}

/// Returns the pack of the seed in `directory`. It prints only errors.
pub fn compile_quietly(directory: &Path) -> Result<Vec<u8>> {
    let compiled = compile_seed(directory, true)?;
    print_diagnostics(&compiled, &[Severity::Error]);
    take_pack(compiled, false)
}

pub fn print_diagnostics(compiled: &Compiled, severities: &[Severity]) {
    for diagnostic in &compiled.diagnostics {
        if severities.contains(&diagnostic.severity) {
            print_to_stderr(format_args!("{diagnostic}\n"));
        }
    }
}

pub fn print_summaries(compiled: &Compiled) {
    for summary in &compiled.summaries {
        let text = summary.summary.replace('\n', "\n            ");
        // A closed pipe must not stop a build.
        print_line(format_args!("{:<12}{text}", summary.directory)).ok();
    }
}

/// Fails if `compiled` has errors, or has warnings and `deny_warnings` is set.
pub fn take_pack(compiled: Compiled, deny_warnings: bool) -> Result<Vec<u8>> {
    let counts = DiagnosticCounts::from_diagnostics(&compiled.diagnostics);
    let Some(pack) = compiled.pack else {
        bail!("the seed cannot be built: {counts}");
    };
    if deny_warnings && counts.warning_count > 0 {
        bail!("--deny-warnings is set: {counts}");
    }
    Ok(pack)
}
