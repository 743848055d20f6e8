//! The arguments of `get_activities`, and the range and filter that they select.

use std::collections::BTreeSet;

use chrono::{Days, NaiveDate};
use dropbag_values::dates::DateRange;
use dropbag_values::sport::Sport;
use dropbag_values::text::{join_limited, quote_text};
use dropbag_values::units::Distance;
use schemars::JsonSchema;
use serde::Deserialize;

use super::details::SplitUnit;
use crate::context::Context;
use crate::domain::activities::filter::{
    ActivityFilter, TextQuery, list_gear_names, match_gear_names,
};
use crate::domain::activities::order::SortOrder;
use crate::domain::activities::period::Period;
use crate::error::ToolError;
use crate::store::activities::ALL_DATES;
use crate::tool::pagination::Pagination;
use crate::tools::date_arguments::parse_past_bounds;

const DEFAULT_DAY_COUNT: u32 = 14;
const DEFAULT_PERIOD_COUNT: usize = 8;
const MAX_SUGGESTED_GEAR_COUNT: usize = 20;

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct GetActivitiesRequest {
    /// A date, or words like "last week"
    pub start_date: Option<String>,
    pub end_date: Option<String>,
    #[schemars(range(min = 1, max = 36500))]
    pub lookback_days: Option<u32>,
    pub sport: Option<String>,
    /// Like "10 km"
    pub min_distance: Option<String>,
    pub max_distance: Option<String>,
    /// Only races, or none
    pub race: Option<bool>,
    /// Words in titles and notes
    pub text: Option<String>,
    /// A shoe or bike
    pub gear: Option<String>,
    pub sort: Option<SortOrder>,
    /// Totals, in place of the list
    pub totals_by: Option<Grouping>,
    /// One activity in depth: its id, or "latest"
    pub id: Option<String>,
    pub split_unit: Option<SplitUnit>,
    #[serde(flatten)]
    pub pagination: Pagination,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Grouping {
    Week,
    Month,
    Year,
    Gear,
}

impl GetActivitiesRequest {
    pub fn get_period(&self) -> Option<Period> {
        match self.totals_by? {
            Grouping::Week => Some(Period::Week),
            Grouping::Month => Some(Period::Month),
            Grouping::Year => Some(Period::Year),
            Grouping::Gear => None,
        }
    }

    pub fn resolve_range(&self, context: &Context) -> Result<DateRange, ToolError> {
        if self.lookback_days.is_some() && self.start_date.is_some() {
            return Err(ToolError::new(
                "Give start_date or lookback_days, not both.",
            ));
        }
        let today = context.today;
        let bounds = parse_past_bounds(context, &self.start_date, &self.end_date)?;
        let end = bounds.resolve_end(today);
        let start = match bounds.start {
            Some(start) => start,
            None => self.get_default_start(end, context.store.open_log()?.get_date_range(today)),
        };
        Ok(DateRange::new(start, end)?)
    }

    fn get_default_start(&self, end: NaiveDate, log_range: Option<DateRange>) -> NaiveDate {
        if let Some(day_count) = self.lookback_days {
            return end - Days::new(day_count.saturating_sub(1).into());
        }
        if self.is_about_whole_log() {
            return log_range.map_or(end, |range| range.start.min(end));
        }
        if let Some(period) = self.get_period() {
            let mut range = period.get_range(end);
            for _ in 1..DEFAULT_PERIOD_COUNT {
                range = period.get_previous_range(range);
            }
            return range.start;
        }
        end - Days::new((DEFAULT_DAY_COUNT - 1).into())
    }

    /// Returns true for a search, and for a question such as "my longest run".
    fn is_about_whole_log(&self) -> bool {
        let is_search = self.text.is_some()
            || self.gear.is_some()
            || self.race == Some(true)
            || self.id.is_some();
        let is_ranking =
            self.totals_by.is_none() && self.sort.unwrap_or_default() != SortOrder::Newest;
        is_search || is_ranking || self.totals_by == Some(Grouping::Gear)
    }

    pub fn build_filter<'a>(&self, context: &Context<'a>) -> Result<ActivityFilter<'a>, ToolError> {
        let mut filter = ActivityFilter {
            is_race: self.race,
            ..ActivityFilter::default()
        };
        if let Some(name) = &self.sport {
            filter.sport = Some(Sport::parse(name)?);
        }
        if let Some(text) = &self.min_distance {
            filter.min_distance = Some(Distance::parse(text, context.units)?);
        }
        if let Some(text) = &self.max_distance {
            filter.max_distance = Some(Distance::parse(text, context.units)?);
            if filter.min_distance > filter.max_distance {
                return Err(ToolError::new(
                    "min_distance is above max_distance; swap them.",
                ));
            }
        }
        if let Some(text) = &self.text {
            filter.text = TextQuery::new(text);
            if filter.text.is_none() {
                return Err(ToolError::new(format!(
                    "text {} has no word to search for.",
                    quote_text(text)
                )));
            }
        }
        if let Some(query) = &self.gear {
            filter.gear_names = Some(resolve_gear(context, query)?);
        }
        Ok(filter)
    }
}

fn resolve_gear<'a>(context: &Context<'a>, query: &str) -> Result<BTreeSet<&'a str>, ToolError> {
    let names = list_gear_names(
        &context
            .store
            .open_log()?
            .list_activities(ALL_DATES, context.now)?,
    );
    if names.is_empty() {
        return Err(ToolError::new(
            "No activity in the log names its gear; Strava's export does.",
        ));
    }
    let matches = match_gear_names(&names, query);
    if matches.is_empty() {
        let names = join_limited(names, MAX_SUGGESTED_GEAR_COUNT);
        return Err(ToolError::new(format!(
            "gear {} matches none in the log, which has {names}.",
            quote_text(query)
        )));
    }
    Ok(matches)
}
