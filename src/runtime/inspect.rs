//! `inspect`: verifies a pack, and lists its contents.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use chrono::{DateTime, Utc};
use dropbag_pack::container::SCHEMA_TAG;
use dropbag_pack::contents::SOURCES;
use dropbag_server::{Contents, Server};
use dropbag_values::{text, time_zone};
use itertools::Itertools;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::shell::format_as_text;
use crate::output::print_line;
use crate::seal;

/// A log can have thousands of files.
const MAX_SOURCES_PER_DIRECTORY: usize = 10;

#[derive(clap::Args)]
pub struct Arguments {
    /// A sealed file, which is read and never run. The default is this executable
    file: Option<PathBuf>,
    /// Print JSON, with every source file
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Inspection {
    #[serde(flatten)]
    contents: Contents,
    sources: Vec<String>,
    tools: Vec<String>,
    tzdata: &'static str,
    pack: PackProperties,
}

#[derive(Serialize)]
struct PackProperties {
    format: &'static str,
    bytes: usize,
    sha256: String,
    verified: bool,
}

pub fn run(
    arguments: &Arguments,
    own_server: Result<Server>,
    now: DateTime<Utc>,
) -> Result<ExitCode> {
    let server = match &arguments.file {
        Some(path) => Server::open(seal::read_pack(path)?.leak())?,
        None => own_server?,
    };
    let pack = server.get_pack();
    pack.verify()?;

    let mut sources: Vec<String> = pack.open_list(SOURCES)?.iter().try_collect()?;
    if !arguments.json {
        sources = summarize_sources(&sources);
    }
    let inspection = serde_json::to_value(Inspection {
        contents: dropbag_server::get_contents(&server.create_context(now))?,
        sources,
        tools: server
            .get_tools()
            .iter()
            .map(|tool| tool.name.to_string())
            .collect(),
        tzdata: time_zone::get_database_version(),
        pack: PackProperties {
            format: SCHEMA_TAG,
            bytes: pack.as_bytes().len(),
            sha256: format!("{:02x}", Sha256::digest(pack.as_bytes()).iter().format("")),
            verified: true,
        },
    })?;
    if arguments.json {
        print_line(inspection)?;
    } else {
        print_line(format_as_text(&inspection))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Returns one line for each directory.
fn summarize_sources(names: &[String]) -> Vec<String> {
    let mut lines = Vec::new();
    for directory_names in
        names.chunk_by(|left, right| left.split('/').next() == right.split('/').next())
    {
        lines.push(text::join_limited(
            directory_names,
            MAX_SOURCES_PER_DIRECTORY,
        ));
    }
    lines
}
