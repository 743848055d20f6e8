//! The state that all sources share during one `fetch`.

use std::path::Path;

use anyhow::Result;
use chrono::{DateTime, NaiveDate, Utc};
use dropbag_pack::contents::SeedDirectory;
use dropbag_pack::profile::Profile;

use super::fetched_file::FetchedFile;
use super::http::Client;
use super::summary::{SourceStatus, Summary};

pub struct FetchSession<'a> {
    pub seed_directory: &'a Path,
    pub now: DateTime<Utc>,
    pub profile: Profile,
    pub client: Client,
    pub summary: Summary,
}

impl FetchSession<'_> {
    pub fn get_today(&self) -> NaiveDate {
        self.now.with_timezone(&self.profile.zone).date_naive()
    }

    /// Calls `download`, which writes the file and describes its content, and records the result under `label`.
    pub fn refresh_file(
        &self,
        label: &str,
        directory: SeedDirectory,
        file_name: &str,
        download: impl FnOnce(&FetchedFile) -> Result<String>,
    ) {
        let file = match FetchedFile::open(self.seed_directory, directory, file_name, self.now) {
            Ok(file) => file,
            Err(error) => {
                return self
                    .summary
                    .record(SourceStatus::Stale, label, &format!("{error:#}"));
            }
        };
        match download(&file) {
            Ok(description) => self
                .summary
                .record(SourceStatus::Fresh, label, &description),
            Err(error) => {
                let mut message = format!("{error:#}");
                if let Some(previous) = &file.previous {
                    let local_time = previous.fetched_at.with_timezone(&self.profile.zone);
                    message += &format!("; the copy of {} is kept", local_time.format("%F %R"));
                }
                self.summary.record(SourceStatus::Stale, label, &message);
            }
        }
    }
}
