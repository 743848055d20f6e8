//! `dropbag report`: the season as one HTML page.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use chrono::{DateTime, Utc};
use dropbag_server::Server;

use crate::output::print_line;
use crate::private_file::{self, Access};

#[derive(clap::Args)]
pub struct Arguments {
    /// The page to write, like season.html
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Replace the output even if it is not a report
    #[arg(long)]
    force: bool,
}

pub fn run(arguments: &Arguments, server: &Server, now: DateTime<Utc>) -> Result<ExitCode> {
    if !arguments.force {
        private_file::ensure_replaceable(&arguments.output, "a report", is_report)?;
    }
    let page = dropbag_server::render_report(&server.create_context(now))?;
    private_file::replace_file(&arguments.output, page.as_bytes(), Access::Data)?;
    print_line(format_args!(
        "Wrote {}. Open it in a browser.",
        arguments.output.display()
    ))?;
    Ok(ExitCode::SUCCESS)
}

/// Every report starts with this tag, and names itself in its title.
fn is_report(path: &Path) -> bool {
    let Ok(content) = fs::read_to_string(path) else {
        return false;
    };
    content.starts_with(r#"<!DOCTYPE html><html lang="en" class="page">"#)
        && content.contains(": season report, ")
}
