//! A scheduled job's settings and secrets, in an owner-only file outside the seed.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use chrono::NaiveTime;
use serde::{Deserialize, Serialize};

use crate::host::Host;
use crate::private_file::{self, Access};

#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum, strum::Display,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[expect(
    clippy::enum_variant_names,
    reason = "Task Scheduler is the name of the product"
)]
pub enum Scheduler {
    Systemd,
    Cron,
    Launchd,
    TaskScheduler,
}

#[derive(Serialize, Deserialize)]
pub struct Job {
    /// The `name` in the seed's manifest.
    pub name: String,
    pub scheduler: Scheduler,
    /// In the computer's time zone.
    pub start_time: NaiveTime,
    pub seed_directory: PathBuf,
    pub output_path: PathBuf,
    pub environment: BTreeMap<String, String>,
}

impl Job {
    /// Returns `None` if there is no file at `path`.
    pub fn load(path: &Path) -> Result<Option<Self>> {
        let job = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) => Err(error),
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(Into::into),
        };
        job.with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        private_file::replace_file(path, &serde_json::to_vec_pretty(self)?, Access::Data)
    }
}

pub fn get_job_directory(host: &Host) -> PathBuf {
    host.get_config_directory()
        .join("dropbag")
        .join("schedules")
}

pub fn get_job_path(host: &Host, name: &str) -> PathBuf {
    get_job_directory(host).join(format!("{name}.json"))
}

pub fn get_log_path(job_path: &Path) -> PathBuf {
    job_path.with_extension("log")
}

pub fn list_jobs(host: &Host) -> Result<Vec<Job>> {
    let Ok(entries) = fs::read_dir(get_job_directory(host)) else {
        return Ok(Vec::new());
    };
    let mut jobs = Vec::new();
    for entry in entries {
        let path = entry?.path();
        if path.extension() == Some("json".as_ref()) {
            jobs.extend(Job::load(&path)?);
        }
    }
    jobs.sort_by(|left, right| left.name.cmp(&right.name));
    Ok(jobs)
}
