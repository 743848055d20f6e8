//! `dropbag check`: reports a seed's diagnostics and contents, and writes nothing.

use std::process::ExitCode;

use anyhow::Result;
use dropbag_compiler::Severity;
use serde_json::json;

use super::compile::{self, DiagnosticCounts, SeedArguments};
use crate::output::print_line;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    seed: SeedArguments,
    /// Print the diagnostics and contents as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let compiled = compile::compile_seed(&arguments.seed.directory, !arguments.seed.no_cache)?;
    let counts = DiagnosticCounts::from_diagnostics(&compiled.diagnostics);
    if arguments.json {
        let report = json!({
            "errors": counts.error_count,
            "warnings": counts.warning_count,
            "diagnostics": compiled.diagnostics,
            "contents": compiled.summaries,
        });
        print_line(report).ok();
        compile::take_pack(compiled, arguments.seed.deny_warnings)?;
        return Ok(ExitCode::SUCCESS);
    }

    compile::print_diagnostics(
        &compiled,
        &[Severity::Error, Severity::Warning, Severity::Note],
    );
    compile::print_summaries(&compiled);
    compile::take_pack(compiled, arguments.seed.deny_warnings)?;
    let verdict = if counts.warning_count == 0 {
        "is sound"
    } else {
        "builds, but see the warnings"
    };
    print_line(format_args!("The seed {verdict}: {counts}."))?;
    Ok(ExitCode::SUCCESS)
}
