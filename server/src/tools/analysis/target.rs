//! The day that a projection or a training block leads up to.

use chrono::NaiveDate;
use dropbag_values::sport::Sport;

use crate::context::Context;
use crate::domain::races::edition::Edition;
use crate::domain::races::upcoming::find_next_race;
use crate::error::ToolError;
use crate::tools::races::argument::require_race;

pub struct Target {
    pub date: NaiveDate,
    pub race_name: Option<String>,
    pub sport: Option<Sport>,
}

impl Target {
    pub fn from_date(date: NaiveDate) -> Self {
        Self {
            date,
            race_name: None,
            sport: None,
        }
    }

    /// Returns `None` if only the race's month is known.
    fn from_edition(edition: &Edition) -> Option<Self> {
        Some(Self {
            date: edition.get_date()?,
            race_name: Some(edition.race.name.clone()),
            sport: Some(edition.get_sport()),
        })
    }
}

pub fn find_next_race_target(context: &Context) -> Result<Option<Target>, ToolError> {
    let Some(race) = find_next_race(context.store, context.today)? else {
        return Ok(None);
    };
    Ok(Target::from_edition(&race.edition))
}

pub fn resolve_race_target(context: &Context, query: &str) -> Result<Target, ToolError> {
    let edition = require_race(context, query)?;
    let message = format!(
        "The day of {} is not known; give a date.",
        edition.race.name
    );
    Target::from_edition(&edition).ok_or(ToolError::new(message))
}
