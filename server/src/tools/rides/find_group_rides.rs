//! `find_group_rides`.

use chrono::NaiveDate;
use dropbag_pack::plan::Effort;
use dropbag_pack::races::Terrain;
use dropbag_pack::rides::parse_terrain;
use dropbag_values::sport::Sport;
use dropbag_values::text::truncate_text;
use dropbag_values::units::{Distance, Units};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::dates::parse_requested_dates;
use super::effort::resolve_effort;
use super::outing::{Outing, format_outing};
use crate::context::Context;
use crate::domain::rides::search::{
    Area, Exclusion, ExclusionReason, RideFilter, find_next_date, search_rides, split_words,
};
use crate::error::ToolError;
use crate::tool::pagination::{Page, Pagination};
use crate::tools::places::argument::resolve_place_argument;

const ADVISORY: &str = "These dates come from saved rules, not from the clubs. Times, places and seasons change: \
                        confirm with the organiser at source_url before turning up.";
const DEFAULT_PAGE_SIZE: usize = 12;
const MAX_LISTED_EXCLUSIONS: usize = 10;
const MAX_NAME_CHARS: usize = 80;

#[derive(Default, Deserialize, JsonSchema)]
pub struct FindGroupRidesRequest {
    /// A day or range: "tonight", "wednesday evening". Default: next 7 days
    pub date: Option<String>,
    pub weekday: Option<String>,
    pub sport: Option<String>,
    /// road, gravel or trail
    pub terrain: Option<String>,
    /// easy, moderate, hard, or plan (as planned that day)
    pub effort: Option<String>,
    pub no_drop: Option<bool>,
    /// Words of the name, club, place or notes
    pub query: Option<String>,
    /// A town or "lat,lon". Default: home
    pub near: Option<String>,
    pub radius: Option<String>,
    #[serde(flatten)]
    pub pagination: Pagination,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct FindGroupRidesResponse {
    advisory: &'static str,
    start_date: NaiveDate,
    end_date: NaiveDate,
    time_of_day: Option<&'static str>,
    within: Option<String>,
    effort: Option<Effort>,
    plan: Option<String>,
    rides: Vec<Outing>,
    #[serde(flatten)]
    page: Page,
    /// Others that meet on these weekdays, and why each is not listed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    left_out: Vec<String>,
    sample: Option<&'static str>,
}

pub fn find_group_rides(
    context: &Context,
    request: FindGroupRidesRequest,
) -> Result<FindGroupRidesResponse, ToolError> {
    let requested = parse_requested_dates(
        request.date.as_deref(),
        request.weekday.as_deref(),
        context.today,
    )?;
    let effort_filter = resolve_effort(context.store, request.effort.as_deref(), requested.range)?;
    let (area, area_description) = resolve_area(context, &request)?.unzip();
    let filter = RideFilter {
        time_of_day: requested.time_of_day,
        sport: request.sport.as_deref().map(Sport::parse).transpose()?,
        terrain: parse_terrain_argument(&request)?,
        effort: effort_filter.effort,
        no_drop: request.no_drop,
        area,
        query_words: split_words(request.query.as_deref().unwrap_or_default()),
    };

    let result = search_rides(
        context.store.open_rides()?.as_slice(),
        &requested.dates,
        &filter,
    );
    let near = request.near.and(area).map(|area| area.centre);
    let (rides, page) =
        request
            .pagination
            .paginate(&result.occurrences, DEFAULT_PAGE_SIZE, |occurrence| {
                Ok(format_outing(context, occurrence, near))
            })?;
    let uses_sample_plan = context.profile.sample && effort_filter.plan_note.is_some();
    Ok(FindGroupRidesResponse {
        advisory: ADVISORY,
        start_date: requested.range.start,
        end_date: requested.range.end,
        time_of_day: requested.time_of_day.map(Into::into),
        within: area_description,
        effort: effort_filter.effort,
        plan: effort_filter.plan_note,
        rides,
        page,
        left_out: format_exclusions(&result.exclusions, requested.range.end),
        sample: uses_sample_plan.then_some("The plan is made-up sample data."),
    })
}

/// `sport` can name a terrain too, as in "trail run".
fn parse_terrain_argument(request: &FindGroupRidesRequest) -> Result<Option<Terrain>, ToolError> {
    match &request.terrain {
        Some(terrain) => Ok(Some(parse_terrain(terrain)?)),
        None => Ok(request.sport.as_deref().and_then(Terrain::find_in_text)),
    }
}

/// Returns the area and its description, if the request has `near` or `radius`.
fn resolve_area(
    context: &Context,
    request: &FindGroupRidesRequest,
) -> Result<Option<(Area, String)>, ToolError> {
    if request.near.is_none() && request.radius.is_none() {
        return Ok(None);
    }
    if request.near.is_none() && context.profile.home.is_none() {
        return Err(ToolError::new(
            "`radius` needs a centre: pass `near`, or add [home] to dropbag.toml.",
        ));
    }
    let place = resolve_place_argument(context, request.near.as_deref())?;
    let radius = match (&request.radius, context.units) {
        (Some(radius), units) => Distance::parse(radius, units)?,
        (None, Units::Metric) => Distance::from_kilometres(25.0),
        (None, Units::Imperial) => Distance::from_miles(15.0),
    };
    let mut description = format!("{} of {}", context.format_quantity(radius), place.name);
    if let Some(note) = &place.note {
        description += &format!(". {note}");
    }
    Ok(Some((
        Area {
            centre: place.site.coordinates,
            radius,
        },
        description,
    )))
}

fn format_exclusions(exclusions: &[Exclusion], end_date: NaiveDate) -> Vec<String> {
    let mut lines = Vec::new();
    for exclusion in exclusions.iter().take(MAX_LISTED_EXCLUSIONS) {
        let name = truncate_text(&exclusion.ride.name, MAX_NAME_CHARS);
        lines.push(format!(
            "{name}: {}",
            format_exclusion_reason(exclusion, end_date)
        ));
    }
    if exclusions.len() > MAX_LISTED_EXCLUSIONS {
        lines.push(format!(
            "and {} more",
            exclusions.len() - MAX_LISTED_EXCLUSIONS
        ));
    }
    lines
}

fn format_exclusion_reason(exclusion: &Exclusion, end_date: NaiveDate) -> String {
    let ride = exclusion.ride;
    match exclusion.reason {
        ExclusionReason::NotScheduled => match find_next_date(ride, end_date) {
            Some(next_date) if ride.is_in_season(end_date) => format!("next on {next_date}"),
            Some(next_date) => format!("out of season; next on {next_date}"),
            None => "no date in the year ahead".to_owned(),
        },
        ExclusionReason::OtherEffort => format!("it is {}", ride.efforts.iter().join(" or ")),
        ExclusionReason::UnknownEffort => "its effort is not known".to_owned(),
        ExclusionReason::UnknownTerrain => "its terrain is not known".to_owned(),
        ExclusionReason::UnknownDropPolicy => "whether it is no-drop is not known".to_owned(),
        ExclusionReason::UnknownLocation => "its coordinates are not known".to_owned(),
    }
}
