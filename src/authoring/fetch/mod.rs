//! `dropbag fetch`: the only code that calls the network. It writes plain files into the seed directory.
//!
//! If a source fails, its previous file is kept and the other sources still run.

mod calendar;
mod environment;
mod fetched_file;
mod forecasts;
mod http;
mod intervals;
mod normals;
mod races;
mod request_error;
mod rounded_site;
mod session;
mod stamp;
mod summary;
mod towns;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use chrono::{DateTime, Utc};
use dropbag_compiler::fetched::{FetchTargets, Settings};
use itertools::Itertools;

use self::http::Client;
use self::session::FetchSession;
use self::summary::{SourceStatus, Summary};

#[derive(clap::Args)]
pub struct Arguments {
    /// The seed directory
    #[arg(default_value = ".")]
    pub dir: PathBuf,
}

/// Fails only on invalid settings. A stale source is reported through the exit status.
pub fn run(arguments: &Arguments, now: DateTime<Utc>) -> Result<ExitCode> {
    let seed_directory = &arguments.dir;
    let (profile, settings) = match Settings::load(seed_directory) {
        Ok(loaded) => loaded,
        Err(errors) => bail!(
            "nothing was fetched, as the manifest has errors\n\n{}",
            errors.iter().join("\n\n")
        ),
    };
    let session = FetchSession {
        seed_directory,
        now,
        profile,
        client: Client::new(settings.contact.as_deref(), now)?,
        summary: Summary::default(),
    };

    if settings.calendar {
        calendar::refresh(&session);
    }
    if settings.intervals_icu {
        intervals::refresh_activities(&session);
    }
    if settings.wellness {
        intervals::refresh_wellness(&session);
    }
    // Races and towns precede the weather, which is fetched for their locations.
    races::refresh_races(&session, &settings);
    if settings.towns {
        let targets = FetchTargets::collect(seed_directory, &settings, session.get_today());
        towns::refresh(&session, &targets.towns)?;
    }
    if settings.forecasts || settings.normals {
        refresh_weather(&session, &settings)?;
    }
    Ok(session.summary.print_totals())
}

fn refresh_weather(session: &FetchSession, settings: &Settings) -> Result<()> {
    let targets = FetchTargets::collect(session.seed_directory, settings, session.get_today());
    if !settings.towns {
        for town in &targets.unresolved_places {
            let detail = "its coordinates are unknown; set `towns = true`, or add it to places/";
            session
                .summary
                .record(SourceStatus::Stale, &format!("weather for {town}"), detail);
        }
    }
    if settings.forecasts {
        forecasts::refresh(session, &targets.forecasts)?;
    }
    // Normals are last, because they exhaust Open-Meteo's per-minute limit.
    if settings.normals {
        normals::refresh(session, &targets.normals)?;
    }
    Ok(())
}
