//! The `find_races` tool.

use chrono::NaiveDate;
use dropbag_pack::PackError;
use dropbag_pack::contents::SeedDirectory;
use dropbag_pack::races::{Course, Terrain};
use dropbag_values::ParseError;
use dropbag_values::dates::DateRange;
use dropbag_values::geo::Coordinates;
use dropbag_values::relative_dates::{Direction, parse_date_bounds};
use dropbag_values::sport::Sport;
use dropbag_values::text::quote_text;
use dropbag_values::units::{Distance, Units};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::next_race::get_source_name;
use super::own_races::{self, PastResult};
use super::summary::RaceSummary;
use super::window::parse_window;
use crate::context::Context;
use crate::domain::races::filter::{Area, MissingField, RaceCriteria, RaceFilter};
use crate::domain::races::search::{
    MAX_RULE_YEAR_COUNT, SearchPeriod, SearchResult, UndecidedRace, search_races,
};
use crate::domain::races::upcoming::list_target_races;
use crate::error::ToolError;
use crate::store::races::Races;
use crate::tool::pagination::{Page, Pagination};
use crate::tools::places::argument::resolve_place_argument;

const DEFAULT_LIMIT: usize = 12;
const MAX_EXAMPLE_COUNT: usize = 3;
const DEFAULT_METRIC_RADIUS: Distance = Distance::from_kilometres(50.0);
const DEFAULT_IMPERIAL_RADIUS: Distance = Distance::from_miles(30.0);

#[derive(Default, Deserialize, JsonSchema)]
pub struct FindRacesRequest {
    /// Words of a name, tag or town
    pub query: Option<String>,
    /// Or trail, gravel
    pub sport: Option<String>,
    pub start_date: Option<String>,
    pub end_date: Option<String>,
    /// Instead of dates: "5 to 8 weeks before my marathon"
    pub window: Option<String>,
    /// "10 km", "half marathon"
    pub min_distance: Option<String>,
    pub max_distance: Option<String>,
    /// "50 km", from home or `near`
    pub radius: Option<String>,
    /// Town or "lat, lon"
    pub near: Option<String>,
    /// Instead of filters: the athlete's goals, planned races and past results
    pub mine: Option<bool>,
    #[serde(flatten)]
    pub pagination: Pagination,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct FindRacesResponse {
    pub start_date: NaiveDate,
    /// With none, each recurring race is listed once.
    pub end_date: Option<NaiveDate>,
    /// The race that the window is counted from.
    pub relative_to: Option<String>,
    pub within: Option<String>,
    pub races: Vec<FoundRace>,
    #[serde(flatten)]
    pub page: Page,
    pub results: Option<Vec<PastResult>>,
    pub left_out: Option<LeftOut>,
    pub note: Option<String>,
    pub skipped: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct FoundRace {
    #[serde(flatten)]
    pub summary: RaceSummary,
    /// With `mine`: goal or plan.
    pub source: Option<&'static str>,
}

/// Races that may match, but lack a field that a filter needs.
#[skip_serializing_none]
#[derive(Default, Serialize, JsonSchema)]
pub struct LeftOut {
    pub total: usize,
    pub no_exact_date: Option<usize>,
    pub no_place: Option<usize>,
    pub no_distance: Option<usize>,
    pub no_terrain: Option<usize>,
    pub such_as: Vec<String>,
}

/// The point that distances are measured from.
struct Centre {
    name: String,
    coordinates: Coordinates,
}

pub fn find_races(
    context: &Context,
    request: FindRacesRequest,
) -> Result<FindRacesResponse, ToolError> {
    if request.mine == Some(true) {
        return list_own_races(context, &request);
    }
    let centre = parse_centre(context, &request)?;
    let criteria = parse_criteria(context, &request, centre.as_ref())?;
    let (period, relative_to) = parse_period(context, &request)?;

    let races = context.store.open_races()?;
    let filter = RaceFilter::new(races, &criteria)?;
    let result = search_races(races, period, &filter)?;

    let centre_coordinates = centre.as_ref().map(|centre| centre.coordinates);
    let (found_races, page) =
        request
            .pagination
            .paginate(&result.matches, DEFAULT_LIMIT, |occurrence| {
                let race = races.read_race(occurrence.race_index)?;
                let summary =
                    RaceSummary::with_centre(context, &race, occurrence.day, centre_coordinates);
                Ok(FoundRace {
                    summary,
                    source: None,
                })
            })?;
    let mut notes = list_date_notes(context, period, &result)?;
    if let Some(query) = criteria.text
        && filter.is_text_corrected
    {
        notes.push(format!("{} was taken as a misspelling.", quote_text(query)));
    }
    let mut within = None;
    if let (Some(area), Some(centre)) = (criteria.area, centre) {
        within = Some(format!(
            "{} of {}",
            context.format_quantity(area.radius),
            centre.name
        ));
    }
    Ok(FindRacesResponse {
        start_date: period.start,
        end_date: period.end,
        relative_to,
        within,
        races: found_races,
        page,
        results: None,
        left_out: summarize_undecided(races, &result.undecided)?,
        note: (!notes.is_empty()).then_some(notes.join(" ")),
        skipped: context.get_skipped_note(SeedDirectory::Races)?,
    })
}

fn list_own_races(
    context: &Context,
    request: &FindRacesRequest,
) -> Result<FindRacesResponse, ToolError> {
    if let Some(name) = request.find_filter_name() {
        return Err(ToolError::new(format!(
            "`mine` lists all of the athlete's races; leave out `{name}`, or `mine`."
        )));
    }
    let targets = list_target_races(context.store, context.today)?;
    let results = &context.store.open_athlete()?.results;
    let (races, page) = request
        .pagination
        .paginate(&targets.races, DEFAULT_LIMIT, |target| {
            Ok(FoundRace {
                summary: RaceSummary::new(context, &target.edition.race, target.edition.day),
                source: Some(get_source_name(target.source)),
            })
        })?;
    Ok(FindRacesResponse {
        start_date: context.today,
        end_date: None,
        relative_to: None,
        within: None,
        races,
        page,
        results: Some(own_races::format_results(context, results)),
        left_out: None,
        note: Some(own_races::list_notes(&targets.unresolved_goals, results.len()).join(" ")),
        skipped: context.get_skipped_note(SeedDirectory::Races)?,
    })
}

impl FindRacesRequest {
    fn find_filter_name(&self) -> Option<&'static str> {
        let filters = [
            ("query", &self.query),
            ("sport", &self.sport),
            ("start_date", &self.start_date),
            ("end_date", &self.end_date),
            ("window", &self.window),
            ("min_distance", &self.min_distance),
            ("max_distance", &self.max_distance),
            ("radius", &self.radius),
            ("near", &self.near),
        ];
        let (name, _) = filters.into_iter().find(|(_, value)| value.is_some())?;
        Some(name)
    }
}

fn parse_centre(
    context: &Context,
    request: &FindRacesRequest,
) -> Result<Option<Centre>, ToolError> {
    if let Some(near) = &request.near {
        let place = resolve_place_argument(context, Some(near))?;
        return Ok(Some(Centre {
            name: place.name,
            coordinates: place.site.coordinates,
        }));
    }
    let Some(home) = &context.profile.home else {
        return Ok(None);
    };
    Ok(Some(Centre {
        name: home.name.as_deref().unwrap_or("home").to_owned(),
        coordinates: home.coordinates,
    }))
}

fn parse_criteria<'a>(
    context: &Context,
    request: &'a FindRacesRequest,
    centre: Option<&Centre>,
) -> Result<RaceCriteria<'a>, ToolError> {
    let mut criteria = RaceCriteria {
        text: request.query.as_deref(),
        ..RaceCriteria::default()
    };
    if let Some(sport) = &request.sport {
        criteria.sport = Some(Sport::parse(sport)?);
        criteria.terrain = Terrain::find_in_text(sport);
    }
    let sport = criteria.sport.unwrap_or(Sport::Run);
    if let Some(text) = &request.min_distance {
        criteria.min_distance = Some(parse_distance(text, sport, context.units)?);
    }
    if let Some(text) = &request.max_distance {
        criteria.max_distance = Some(parse_distance(text, sport, context.units)?);
    }
    // Within a hundredth, two spellings of one distance may be in either order.
    if let (Some(min), Some(max)) = (criteria.min_distance, criteria.max_distance)
        && min > max * 1.01
    {
        let [min, max] = [min, max].map(|distance| context.format_quantity(distance));
        return Err(ToolError::new(format!(
            "min_distance ({min}) exceeds max_distance ({max}); swap them."
        )));
    }
    let radius = match (&request.radius, &request.near, context.units) {
        (Some(radius), _, units) => Distance::parse(radius, units)?,
        (None, Some(_), Units::Metric) => DEFAULT_METRIC_RADIUS,
        (None, Some(_), Units::Imperial) => DEFAULT_IMPERIAL_RADIUS,
        (None, None, _) => return Ok(criteria),
    };
    let Some(centre) = centre else {
        return Err(ToolError::new(
            "A radius needs a centre: give `near`, or add [home] to dropbag.toml.",
        ));
    };
    criteria.area = Some(Area {
        centre: centre.coordinates,
        radius,
    });
    Ok(criteria)
}

/// Accepts a course's name, and zero.
fn parse_distance(text: &str, sport: Sport, units: Units) -> Result<Distance, ParseError> {
    match Course::parse(text, sport, units) {
        Ok(course) => Ok(course.distance),
        Err(_) => Distance::parse(text, units),
    }
}

/// Returns the period, and the race that it is relative to.
fn parse_period(
    context: &Context,
    request: &FindRacesRequest,
) -> Result<(SearchPeriod, Option<String>), ToolError> {
    let start_date = request.start_date.as_deref();
    let end_date = request.end_date.as_deref();
    if let Some(text) = &request.window {
        if start_date.is_some() || end_date.is_some() {
            return Err(ToolError::new(
                "Give either a window, or start_date and end_date.",
            ));
        }
        let window = parse_window(context, text)?;
        let period = SearchPeriod {
            start: window.range.start,
            end: Some(window.range.end),
        };
        return Ok((period, window.reference));
    }
    let bounds = parse_date_bounds(start_date, end_date, context.today, Direction::Future)?;
    let start = bounds.start.unwrap_or(context.today);
    if let Some(end) = bounds.end {
        DateRange::new(start, end)?;
    }
    Ok((
        SearchPeriod {
            start,
            end: bounds.end,
        },
        None,
    ))
}

fn list_date_notes(
    context: &Context,
    period: SearchPeriod,
    result: &SearchResult,
) -> Result<Vec<String>, PackError> {
    let mut notes = Vec::new();
    if result
        .matches
        .iter()
        .any(|occurrence| occurrence.day.is_estimated())
    {
        notes.push(
            "Estimated dates come from yearly rules; confirm them with the organiser.".to_owned(),
        );
        if period.exceeds_rule_limit() {
            notes.push(format!(
                "They are given for the first {MAX_RULE_YEAR_COUNT} years only."
            ));
        }
    }
    if result.matches.is_empty()
        && let Some(summary) = context.get_summary(SeedDirectory::Races)?
        && let Some(last_day) = summary.last_day
        && last_day < period.start
    {
        notes.push(format!(
            "The race list ends on {last_day}; later races are not known."
        ));
    }
    Ok(notes)
}

fn summarize_undecided(
    races: &Races,
    undecided: &[UndecidedRace],
) -> Result<Option<LeftOut>, PackError> {
    if undecided.is_empty() {
        return Ok(None);
    }
    let mut left_out = LeftOut {
        total: undecided.len(),
        ..LeftOut::default()
    };
    for race in undecided {
        let count = match race.missing_field {
            MissingField::Date => &mut left_out.no_exact_date,
            MissingField::Place => &mut left_out.no_place,
            MissingField::Distance => &mut left_out.no_distance,
            MissingField::Terrain => &mut left_out.no_terrain,
        };
        *count.get_or_insert(0) += 1;
    }
    for race in undecided.iter().take(MAX_EXAMPLE_COUNT) {
        left_out
            .such_as
            .push(races.read_race(race.race_index)?.name);
    }
    Ok(Some(left_out))
}
