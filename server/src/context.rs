//! The inputs of every response: the store, the time and the units.

use chrono::{DateTime, FixedOffset, NaiveDate, Utc};
use dropbag_pack::PackError;
use dropbag_pack::contents::{DirectorySummary, SeedDirectory};
use dropbag_pack::profile::Profile;
use dropbag_values::text::format_count;
use dropbag_values::time_zone::Tz;
use dropbag_values::units::{Formatted, Quantity, Units};

use crate::store::Store;

pub struct Context<'a> {
    pub(crate) store: &'a Store,
    pub(crate) profile: &'a Profile,
    pub(crate) units: Units,
    /// In the seed's zone.
    pub(crate) now: DateTime<Tz>,
    pub(crate) today: NaiveDate,
}

impl<'a> Context<'a> {
    pub(crate) fn new(store: &'a Store, now: DateTime<Utc>) -> Self {
        let profile = &store.profile;
        let now = now.with_timezone(&profile.zone);
        Self {
            store,
            profile,
            units: profile.units,
            now,
            today: now.date_naive(),
        }
    }

    pub(crate) fn format_quantity<Q: Quantity>(&self, value: Q) -> Formatted<Q> {
        self.profile.format_quantity(value)
    }

    pub(crate) fn format_optional<Q: Quantity>(&self, value: Option<Q>) -> Option<Formatted<Q>> {
        Some(self.format_quantity(value?))
    }

    /// Returns `instant` with the offset of the seed's zone.
    pub(crate) fn to_local_time(
        &self,
        instant: DateTime<impl chrono::TimeZone>,
    ) -> DateTime<FixedOffset> {
        instant.with_timezone(&self.profile.zone).fixed_offset()
    }

    /// For the `sample` field of a response computed from the athlete's own data.
    pub(crate) fn get_sample_note(&self) -> Option<&'static str> {
        self.profile.sample.then_some("Made-up sample data.")
    }

    pub(crate) fn get_summary(
        &self,
        directory: SeedDirectory,
    ) -> Result<Option<&DirectorySummary>, PackError> {
        let summaries = self.store.open_summaries()?;
        Ok(summaries
            .iter()
            .find(|summary| summary.directory == directory))
    }

    /// For the `skipped` field of a response that unreadable items in `directory` could affect.
    pub(crate) fn get_skipped_note(
        &self,
        directory: SeedDirectory,
    ) -> Result<Option<String>, PackError> {
        match self.get_summary(directory)? {
            Some(summary) if summary.skipped > 0 => {
                let items = format_count(summary.skipped, "item");
                Ok(Some(format!(
                    "{items} in {directory}/ could not be read; `dropbag check` names them."
                )))
            }
            _ => Ok(None),
        }
    }
}
