//! `dropbag schedule`: a daily `build --fetch` under the system's scheduler.

mod entries;
mod job;
mod scheduler;

use std::collections::BTreeMap;
use std::path::{self, Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use chrono::{DateTime, NaiveTime, Utc};
use dropbag_compiler::fetched::Settings;
use dropbag_values::dates::parse_time;
use itertools::Itertools;

use self::entries::Entry;
use self::job::{Job, Scheduler, get_job_directory, get_job_path, get_log_path, list_jobs};
use self::scheduler::{detect_scheduler, register_entry, remove_file_if_exists, unregister_entry};
use crate::host::Host;
use crate::output::print_line;
use crate::private_file::{self, Access};

const PROXY_VARIABLES: [&str; 4] = ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"];
/// The variables with the prefix `DROPBAG_` that a scheduled build must not inherit.
const EXCLUDED_VARIABLES: [&str; 2] = ["DROPBAG_NOW", "DROPBAG_TOKEN"];

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Schedule a daily `build --fetch`, with the secrets that are in the environment now
    Install(InstallArguments),
    /// List the scheduled builds, each with the output of its last run (the default)
    Show,
    /// Remove a scheduled build and its saved secrets
    Remove {
        /// The seed's name; optional if only one build is scheduled
        name: Option<String>,
    },
    /// Run a scheduled build now, as the scheduler does
    Run { job_file: PathBuf },
}

#[derive(clap::Args)]
struct InstallArguments {
    /// The seed directory
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The sealed file to rebuild
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The time of day, on this computer's clock
    #[arg(long, value_name = "TIME", default_value = "05:30", value_parser = parse_time)]
    at: NaiveTime,
    /// [default: this system's own]
    #[arg(long)]
    scheduler: Option<Scheduler>,
}

pub fn run(arguments: Arguments, now: DateTime<Utc>) -> Result<ExitCode> {
    match arguments.action.unwrap_or(Action::Show) {
        Action::Install(arguments) => install_job(&arguments, &Host::detect()?)?,
        Action::Show => show_jobs(&Host::detect()?)?,
        Action::Remove { name } => remove_job(name.as_deref(), &Host::detect()?)?,
        Action::Run { job_file } => return run_job(&job_file, now),
    }
    Ok(ExitCode::SUCCESS)
}

fn install_job(arguments: &InstallArguments, host: &Host) -> Result<()> {
    let (profile, settings) = match Settings::load(&arguments.dir) {
        Ok(loaded) => loaded,
        Err(errors) => bail!(
            "nothing was scheduled, as the manifest has errors\n\n{}",
            errors.iter().join("\n\n")
        ),
    };
    let mut job = Job {
        name: profile.name,
        scheduler: arguments.scheduler.unwrap_or(detect_scheduler(host.system)),
        start_time: arguments.at,
        seed_directory: path::absolute(&arguments.dir)?,
        output_path: path::absolute(&arguments.output)?,
        environment: BTreeMap::new(),
    };
    let job_path = get_job_path(host, &job.name);
    ensure!(
        !job_path.starts_with(&job.seed_directory),
        "the secrets file {} would be inside the seed directory",
        job_path.display()
    );

    let previous_job = Job::load(&job_path)?;
    if let Some(previous_job) = &previous_job {
        ensure!(
            previous_job.seed_directory == job.seed_directory,
            "`{}` is already scheduled for {}; remove that schedule, or change `name` in dropbag.toml",
            job.name,
            previous_job.seed_directory.display()
        );
        job.environment = previous_job.environment.clone();
    }
    job.environment.extend(collect_environment(host));
    for variable in settings.list_secret_variables() {
        ensure!(
            job.environment.contains_key(variable),
            "the environment variable {variable} is not set; [fetch] in dropbag.toml needs it"
        );
    }

    if let Some(previous_job) = &previous_job {
        unregister_entry(
            previous_job.scheduler,
            &create_entry(previous_job, host)?,
            host,
        )?;
    }
    register_entry(job.scheduler, &create_entry(&job, host)?, host)?;
    private_file::create_directory(&get_job_directory(host))?;
    job.save(&job_path)?;
    print_job(&job, host)
}

/// A scheduler does not provide the shell's environment, so the variables that affect `fetch` are saved.
fn collect_environment(host: &Host) -> BTreeMap<String, String> {
    let mut variables = BTreeMap::new();
    for (name, value) in &host.environment {
        let (Some(name), Some(value)) = (name.to_str(), value.to_str()) else {
            continue;
        };
        let is_setting = name.starts_with("DROPBAG_") && !EXCLUDED_VARIABLES.contains(&name);
        let is_proxy = PROXY_VARIABLES.contains(&name.to_uppercase().as_str());
        if (is_setting || is_proxy) && !value.trim().is_empty() {
            variables.insert(name.to_owned(), value.to_owned());
        }
    }
    variables
}

fn create_entry(job: &Job, host: &Host) -> Result<Entry> {
    Ok(Entry {
        id: format!("dropbag-{}", job.name),
        start_time: job.start_time,
        executable: convert_path(&env::current_exe()?)?,
        job_path: convert_path(&get_job_path(host, &job.name))?,
    })
}

fn convert_path(path: &Path) -> Result<String> {
    match path.to_str() {
        Some(text) if !text.contains(char::is_control) => Ok(text.to_owned()),
        _ => bail!("{path:?} contains a control character or invalid Unicode"),
    }
}

fn show_jobs(host: &Host) -> Result<()> {
    let jobs = list_jobs(host)?;
    if jobs.is_empty() {
        print_line("No build is scheduled. To add one: dropbag schedule install DIR -o FILE")?;
    }
    for job in &jobs {
        print_job(job, host)?;
    }
    Ok(())
}

fn print_job(job: &Job, host: &Host) -> Result<()> {
    let job_path = get_job_path(host, &job.name);
    print_line(format_args!(
        "{}: daily at {}, with {}",
        job.name,
        job.start_time.format("%H:%M"),
        job.scheduler
    ))?;
    print_line(format_args!(
        "  builds {} into {}",
        job.seed_directory.display(),
        job.output_path.display()
    ))?;
    print_line(format_args!("  job file: {}", job_path.display()))?;
    if !job.environment.is_empty() {
        print_line(format_args!(
            "  saved variables: {}",
            job.environment.keys().join(", ")
        ))?;
    }
    let log = fs::read_to_string(get_log_path(&job_path)).unwrap_or("not run yet".to_owned());
    print_line(textwrap::indent(log.trim_end(), "  "))?;
    Ok(())
}

fn remove_job(name: Option<&str>, host: &Host) -> Result<()> {
    let jobs = list_jobs(host)?;
    ensure!(!jobs.is_empty(), "no build is scheduled");
    let Ok(job) = jobs
        .iter()
        .filter(|job| name.is_none_or(|name| name == job.name))
        .exactly_one()
    else {
        bail!(
            "name one of the scheduled builds: {}",
            jobs.iter().map(|job| &job.name).join(", ")
        );
    };
    unregister_entry(job.scheduler, &create_entry(job, host)?, host)?;
    let job_path = get_job_path(host, &job.name);
    remove_file_if_exists(&get_log_path(&job_path))?;
    remove_file_if_exists(&job_path)?;
    print_line(format_args!(
        "Removed the schedule and the saved secrets of `{}`.",
        job.name
    ))?;
    Ok(())
}

/// Writes the build's output to the job's log, and returns its exit status.
fn run_job(job_path: &Path, now: DateTime<Utc>) -> Result<ExitCode> {
    let Some(job) = Job::load(job_path)? else {
        bail!("{} does not exist", job_path.display());
    };
    let output = Command::new(env::current_exe()?)
        .args(["build", "--fetch", "--output"])
        .args([&job.output_path, &job.seed_directory])
        .envs(&job.environment)
        .output()
        .context("cannot start the build")?;
    let header = format!(
        "last run at {} ({}):\n",
        now.format("%F %R UTC"),
        output.status
    );
    let log = [header.into_bytes(), output.stdout, output.stderr].concat();
    private_file::replace_file(&get_log_path(job_path), &log, Access::Data)?;
    Ok(match output.status.code().map(u8::try_from) {
        Some(Ok(code)) => code.into(),
        _ => ExitCode::FAILURE,
    })
}
