//! `dropbag init`: creates a seed directory with a commented manifest.

mod interview;
mod templates;

use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use dropbag_compiler::{MANIFEST_FILE_NAME, parse_units};
use dropbag_pack::contents::SeedDirectory;
use dropbag_values::time_zone::Tz;
use dropbag_values::units::Units;
use strum::IntoEnumIterator;

use self::interview::{Answers, Interview};
use self::templates::{render_example_test, render_manifest};
use crate::output::print_line;
use crate::private_file::{self, Access};
use crate::runtime::shell::quote_path;

#[derive(clap::Args)]
pub struct Arguments {
    /// The directory to create, or one that already has your files
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Your time zone, like America/Chicago [default: this computer's]
    #[arg(long, value_name = "ZONE", value_parser = Tz::parse)]
    timezone: Option<Tz>,
    /// metric or imperial
    #[arg(long, default_value = "metric", value_parser = parse_units)]
    units: Units,
    /// Ask no questions, even on a terminal
    #[arg(long)]
    no_input: bool,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let seed_directory = &arguments.dir;
    let manifest_path = seed_directory.join(MANIFEST_FILE_NAME);
    ensure!(
        !manifest_path.exists(),
        "{} already exists, and was not changed",
        manifest_path.display()
    );
    let zone = arguments.timezone.or_else(detect_time_zone);
    let zone = zone.context(
        "cannot detect this computer's time zone; pass one, like --timezone America/Chicago",
    )?;

    let mut answers = Answers {
        name: "coach".to_owned(),
        town: None,
        coordinates: None,
        units: arguments.units,
        export_path: None,
    };
    if !arguments.no_input && io::stdin().is_terminal() && io::stdout().is_terminal() {
        let mut interview = Interview {
            input: io::stdin().lock(),
            output: io::stdout(),
        };
        interview.ask_questions(&mut answers)?;
    }

    for directory in SeedDirectory::iter() {
        let path = seed_directory.join(directory.to_string());
        private_file::create_directory(&path)
            .with_context(|| format!("cannot create {}", path.display()))?;
    }
    if let Some(export_path) = &answers.export_path {
        copy_export(export_path, seed_directory)
            .with_context(|| format!("cannot copy {}", export_path.display()))?;
    }
    let test_path = seed_directory.join("tests/example.toml");
    if !test_path.exists() {
        private_file::replace_file(
            &test_path,
            render_example_test(zone).as_bytes(),
            Access::Data,
        )?;
    }
    private_file::replace_file(
        &manifest_path,
        render_manifest(&answers, zone).as_bytes(),
        Access::Data,
    )?;

    print_line(format_args!(
        "Wrote {}, with {} units and the time zone {zone}. It says what goes in each folder.",
        manifest_path.display(),
        answers.units
    ))?;
    print_next_command(seed_directory, &answers)?;
    Ok(ExitCode::SUCCESS)
}

fn detect_time_zone() -> Option<Tz> {
    Tz::find(&iana_time_zone::get_timezone().ok()?)
}

fn copy_export(export_path: &Path, seed_directory: &Path) -> Result<()> {
    let source = export_path.canonicalize()?;
    let activities_directory = seed_directory
        .join(SeedDirectory::Activities.to_string())
        .canonicalize()?;
    if source.starts_with(&activities_directory) {
        return Ok(());
    }
    ensure!(
        !activities_directory.starts_with(&source),
        "it contains the seed directory"
    );
    let destination = activities_directory.join(source.file_name().unwrap_or_default());
    ensure!(
        !destination.exists(),
        "{} already exists",
        destination.display()
    );
    Ok(copy_recursively(&source, &destination)?)
}

/// Does not follow links to directories, which could form a cycle.
fn copy_recursively(source: &Path, destination: &Path) -> io::Result<()> {
    if source.is_file() {
        fs::copy(source, destination)?;
    } else if source.symlink_metadata()?.is_dir() {
        fs::create_dir(destination)?;
        for entry in fs::read_dir(source)? {
            let entry = entry?;
            copy_recursively(&entry.path(), &destination.join(entry.file_name()))?;
        }
    }
    Ok(())
}

fn print_next_command(seed_directory: &Path, answers: &Answers) -> io::Result<()> {
    let mut output_name = answers.name.clone();
    if Path::new(&output_name).exists() {
        output_name += "-server";
    }
    let mut command = format!(
        "dropbag build {} -o {output_name}",
        quote_path(seed_directory)
    );
    if answers.town.is_some() && answers.coordinates.is_none() {
        print_line("--fetch looks up your town and its weather online.")?;
        command += " --fetch";
    }
    let introduction = if answers.export_path.is_some() {
        "Next:"
    } else {
        "Add your files, then:"
    };
    print_line(format_args!("{introduction}\n  {command}"))
}
