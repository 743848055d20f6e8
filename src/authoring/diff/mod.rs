//! `dropbag diff`: compares the contents of two seeds or sealed files.

mod changes;
mod record;
mod subjects;

use std::collections::BTreeSet;
use std::fmt::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use dropbag_pack::{Blob, Pack};
use dropbag_values::text;
use serde::Serialize;

use self::changes::{Change, find_changes};
use self::subjects::SUBJECTS;
use super::compile::compile_quietly;
use crate::output::{print_line, print_to_stderr};
use crate::seal;

const MAX_LISTED_CHANGES_PER_SUBJECT: usize = 200;
const MAX_LISTED_FIELDS: usize = 12;

#[derive(clap::Args)]
pub struct Arguments {
    /// A seed folder or a sealed file, which is read and never run
    old: PathBuf,
    /// Another of either
    new: PathBuf,
    /// Print every change as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    equal: bool,
    subjects: Vec<SubjectChanges>,
    /// Indexes and summaries change with their records. They are listed in case no record shows the difference.
    changed_sections: Vec<&'static str>,
}

#[derive(Serialize)]
struct SubjectChanges {
    subject: &'static str,
    changes: Vec<Change>,
}

/// The exit status follows diff(1): 0 if equal, 1 if different, and 2 on an error.
pub fn run(arguments: &Arguments) -> ExitCode {
    match print_report(arguments) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            print_to_stderr(format_args!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}

/// Returns true if the packs are equal.
fn print_report(arguments: &Arguments) -> Result<bool> {
    let report = compare_packs(&load_pack(&arguments.old)?, &load_pack(&arguments.new)?)?;
    let output = if arguments.json {
        serde_json::to_string(&report)?
    } else {
        format_report(&report)?
    };
    // The exit status must be right even if the reader has closed the pipe.
    print_line(output).ok();
    Ok(report.equal)
}

fn load_pack(path: &Path) -> Result<Pack> {
    let bytes = if path.is_dir() {
        compile_quietly(path)?
    } else {
        seal::read_pack(path)?
    };
    let describe = || format!("cannot compare {}", path.display());
    let pack = Pack::open(bytes.leak()).with_context(describe)?;
    pack.verify().with_context(describe)?;
    Ok(pack)
}

fn compare_packs(old: &Pack, new: &Pack) -> Result<Report> {
    let mut changed_sections = Vec::new();
    for name in old
        .list_sections()
        .chain(new.list_sections())
        .collect::<BTreeSet<_>>()
    {
        if old.open_blob(Blob(name)).read_all()? != new.open_blob(Blob(name)).read_all()? {
            changed_sections.push(name);
        }
    }

    let equal = old.as_bytes() == new.as_bytes();
    let mut subjects = Vec::new();
    if !equal {
        for subject in SUBJECTS {
            let changes =
                find_changes(&(subject.list_records)(old)?, &(subject.list_records)(new)?)?;
            if !changes.is_empty() {
                subjects.push(SubjectChanges {
                    subject: subject.name,
                    changes,
                });
            }
        }
    }
    Ok(Report {
        equal,
        subjects,
        changed_sections,
    })
}

fn format_report(report: &Report) -> Result<String, fmt::Error> {
    if report.equal {
        return Ok("The contents are equal.".to_owned());
    }
    if report.subjects.is_empty() {
        return Ok(format!(
            "The records are equal, but these sections differ: {}.",
            report.changed_sections.join(", ")
        ));
    }
    let mut output = String::new();
    for SubjectChanges { subject, changes } in &report.subjects {
        writeln!(
            output,
            "{subject}: {}",
            text::format_count(changes.len(), "change")
        )?;
        for change in changes.iter().take(MAX_LISTED_CHANGES_PER_SUBJECT) {
            write_change(change, &mut output)?;
        }
        if changes.len() > MAX_LISTED_CHANGES_PER_SUBJECT {
            writeln!(output, "  … --json lists them all")?;
        }
    }
    Ok(text::clean_text(output.trim_end()))
}

fn write_change(change: &Change, output: &mut String) -> fmt::Result {
    let (record, fields) = match change {
        Change::Added { record, .. } => return writeln!(output, "  + {record}"),
        Change::Removed { record, .. } => return writeln!(output, "  - {record}"),
        Change::Changed { record, fields } => (record, fields),
    };
    writeln!(output, "  ~ {record}")?;
    for field in fields.iter().take(MAX_LISTED_FIELDS) {
        let [old, new] = field.format_values();
        writeln!(output, "      {}: {old} -> {new}", field.path)?;
    }
    if fields.len() > MAX_LISTED_FIELDS {
        writeln!(output, "      … {} fields in all", fields.len())?;
    }
    Ok(())
}
