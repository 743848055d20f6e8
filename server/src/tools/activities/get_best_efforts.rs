//! `get_best_efforts`.

use chrono::NaiveDate;
use dropbag_pack::activities::Activity;
use dropbag_pack::contents::SeedDirectory;
use dropbag_values::dates::DateRange;
use dropbag_values::sport::Sport;
use dropbag_values::text::quote_text;
use dropbag_values::units::{Distance, Units};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::attribution::format_attribution;
use super::details::omit_if_empty;
use super::efforts::{EffortSummary, PowerSummary, get_distance_name};
use super::summary::copy_non_empty;
use crate::context::Context;
use crate::domain::activities::records::{
    EffortRecord, PowerRecord, estimate_ftp, find_effort_records, find_power_records, rank_efforts,
};
use crate::error::ToolError;
use crate::tool::pagination::{Page, Pagination};
use crate::tools::date_arguments::parse_past_bounds;

const DEFAULT_RANKING_LIMIT: usize = 5;
const METHOD_NOTE: &str = "Times are elapsed, so a watch that leaves out pauses may show faster \
    ones. Indoor, virtual and assisted activities set no time.";
const NO_EFFORT_NOTE: &str = "No activity in the range has a best effort. That takes a FIT, GPX or \
    TCX recording of a run, ride or pool swim, or a whole activity within 1% of a standard distance.";

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct GetBestEffortsRequest {
    /// run, ride or swim. Default: all three
    pub sport: Option<String>,
    /// A date, or words like "this year"
    pub start_date: Option<String>,
    pub end_date: Option<String>,
    /// Ranks the efforts at one distance, like "5K"
    pub distance: Option<String>,
    #[serde(flatten)]
    pub pagination: Pagination,
}

#[skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct GetBestEffortsResponse {
    pub range: DateRange,
    pub efforts: Vec<Effort>,
    #[serde(flatten)]
    pub page: Page,
    pub best_power: Option<Vec<Power>>,
    /// 95% of the best 20 minutes. A lower bound, unless that was all out.
    pub estimated_ftp: Option<u16>,
    pub note: String,
    pub attribution: Option<String>,
    pub skipped: Option<String>,
    pub sample: Option<&'static str>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Effort {
    pub sport: Sport,
    #[serde(flatten)]
    pub effort: EffortSummary,
    #[serde(flatten)]
    pub activity: ActivityReference,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Power {
    #[serde(flatten)]
    pub power: PowerSummary,
    #[serde(flatten)]
    pub activity: ActivityReference,
}

#[skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct ActivityReference {
    pub date: NaiveDate,
    pub id: u64,
    pub title: Option<String>,
    pub race: Option<bool>,
}

pub fn get_best_efforts(
    context: &Context,
    request: GetBestEffortsRequest,
) -> Result<GetBestEffortsResponse, ToolError> {
    let range = resolve_range(context, &request)?;
    let mut activities = context
        .store
        .open_log()?
        .list_activities(range, context.now)?;
    if let Some(name) = &request.sport {
        let sports = parse_sports(name)?;
        activities.retain(|activity| sports.contains(&activity.sport));
    }

    let mut records = find_effort_records(&activities);
    let mut power_records = Vec::new();
    let mut default_limit = usize::MAX;
    if let Some(text) = &request.distance {
        let ranking = rank_efforts(&activities, Distance::parse(text, context.units)?);
        if ranking.is_empty() && !records.is_empty() {
            return Err(build_distance_error(text, &records));
        }
        records = ranking;
        default_limit = DEFAULT_RANKING_LIMIT;
    } else {
        power_records = find_power_records(&activities);
    }

    let is_empty = records.is_empty() && power_records.is_empty();
    let (efforts, page) = request
        .pagination
        .paginate(records, default_limit, |record| {
            Ok(Effort::new(record, context.units))
        })?;
    let ftp = power_records
        .iter()
        .find_map(|record| estimate_ftp(record.power));
    let best_power = power_records
        .into_iter()
        .map(|record| Power::new(record, context.units));
    Ok(GetBestEffortsResponse {
        range,
        efforts,
        page,
        best_power: omit_if_empty(best_power.collect()),
        estimated_ftp: ftp.map(|watts| watts.round() as u16),
        note: if is_empty {
            NO_EFFORT_NOTE
        } else {
            METHOD_NOTE
        }
        .to_owned(),
        attribution: format_attribution(activities),
        skipped: context.get_skipped_note(SeedDirectory::Activities)?,
        sample: context.get_sample_note(),
    })
}

fn resolve_range(
    context: &Context,
    request: &GetBestEffortsRequest,
) -> Result<DateRange, ToolError> {
    let today = context.today;
    let bounds = parse_past_bounds(context, &request.start_date, &request.end_date)?;
    let end = bounds.resolve_end(today);
    let log_range = context.store.open_log()?.get_date_range(today);
    let default_start = log_range.map_or(end, |range| range.start.min(end));
    Ok(DateRange::new(bounds.start.unwrap_or(default_start), end)?)
}

/// A multisport stands for its legs.
fn parse_sports(name: &str) -> Result<Vec<Sport>, ToolError> {
    let sport = Sport::parse(name)?;
    match sport {
        Sport::Run | Sport::Ride | Sport::Swim => Ok(vec![sport]),
        Sport::Triathlon | Sport::Duathlon => Ok(sport.get_legs().to_vec()),
        _ => Err(ToolError::new(format!(
            "sport {} has no best efforts; give run, ride or swim.",
            quote_text(name)
        ))),
    }
}

fn build_distance_error(text: &str, records: &[EffortRecord]) -> ToolError {
    let names = records
        .iter()
        .map(|record| get_distance_name(record.effort.distance, record.activity.sport));
    ToolError::new(format!(
        "The range has no best effort at distance {}; it has them at: {}.",
        quote_text(text),
        names.unique().join(", ")
    ))
}

impl Effort {
    fn new(record: EffortRecord, units: Units) -> Self {
        let sport = record.activity.sport;
        Self {
            sport,
            effort: EffortSummary::new(record.effort, sport, units),
            activity: ActivityReference::new(record.activity),
        }
    }
}

impl Power {
    fn new(record: PowerRecord, units: Units) -> Self {
        Self {
            power: PowerSummary::new(record.power, units),
            activity: ActivityReference::new(record.activity),
        }
    }
}

impl ActivityReference {
    fn new(activity: &Activity) -> Self {
        Self {
            date: activity.get_date(),
            id: activity.id,
            title: copy_non_empty(&activity.title),
            race: activity.is_race().then_some(true),
        }
    }
}
