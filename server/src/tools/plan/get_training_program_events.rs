//! `get_training_program_events`.

use chrono::{DateTime, Datelike, Days, FixedOffset, NaiveDate};
use dropbag_pack::contents::SeedDirectory;
use dropbag_pack::plan::{Effort, Kind, Outline};
use dropbag_values::dates::{DateRange, get_weekday_name};
use dropbag_values::relative_dates::{Direction, parse_date_bounds};
use dropbag_values::sport::{NormalizedName, Sport};
use dropbag_values::text::{quote_text, truncate_text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::coverage::format_outside_plan_note;
use super::volume::{Size, Volume};
use crate::context::Context;
use crate::domain::activities::period::Period;
use crate::domain::plan::search::{
    EventFilter, list_empty_days, select_starting_in, sort_longest_first,
    sort_periods_longest_first,
};
use crate::domain::plan::totals::sum_by_sport;
use crate::error::ToolError;
use crate::store::plan::Event;
use crate::tool::pagination::{Page, Pagination};

const DEFAULT_LIMIT: usize = 50;
/// How far ahead a search of a plan with no end goes.
const ENDLESS_SEARCH_DAYS: u64 = 365;
/// A meeting invitation's small print would otherwise fill a response.
const MAX_DESCRIPTION_CHARS: usize = 2000;
const MAX_LINE_CHARS: usize = 500;
const MAX_QUERY_CHARS: usize = 200;
/// Empty days are listed only for a range that a person would read day by day.
const MAX_EMPTY_DAY_RANGE_DAYS: i64 = 31;

#[derive(Default, Deserialize, JsonSchema)]
pub struct GetTrainingProgramEventsRequest {
    /// A date, or words like "tomorrow" or "next week"
    pub start_date: Option<String>,
    pub end_date: Option<String>,
    pub sport: Option<String>,
    pub kind: Option<Kind>,
    /// Words in the title or description
    pub query: Option<String>,
    pub sort: Option<SortOrder>,
    /// Totals per period, in place of the list
    pub totals_by: Option<Period>,
    #[serde(flatten)]
    pub paging: Pagination,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SortOrder {
    Earliest,
    Latest,
    Longest,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct GetTrainingProgramEventsResponse {
    pub range: DateRange,
    pub events: Option<Vec<EventSummary>>,
    pub periods: Option<Vec<PeriodSummary>>,
    #[serde(flatten)]
    pub page: Page,
    /// Of the matching workouts and races that start in the range.
    pub totals: Vec<SportTotal>,
    /// Days inside the plan with no workout, race or stated rest.
    pub nothing_planned_on: Option<Vec<NaiveDate>>,
    pub outside_plan: Option<String>,
    pub skipped: Option<String>,
    pub sample: Option<&'static str>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct EventSummary {
    pub start: DateOrTime,
    pub end: Option<DateOrTime>,
    pub weekday: &'static str,
    pub summary: Option<String>,
    pub kind: Kind,
    pub sport: Option<Sport>,
    #[serde(flatten)]
    pub size: Size,
    pub effort: Option<Effort>,
    pub description: Option<String>,
    pub location: Option<String>,
}

#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(with = "String")]
pub enum DateOrTime {
    Date(NaiveDate),
    Time(DateTime<FixedOffset>),
}

#[derive(Serialize, JsonSchema)]
pub struct PeriodSummary {
    #[serde(flatten)]
    pub days: DateRange,
    pub totals: Vec<SportTotal>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct SportTotal {
    /// Absent for workouts that name none.
    pub sport: Option<Sport>,
    #[serde(flatten)]
    pub planned: Volume,
}

pub fn get_training_program_events(
    context: &Context,
    request: GetTrainingProgramEventsRequest,
) -> Result<GetTrainingProgramEventsResponse, ToolError> {
    let plan = context.store.open_plan()?;
    let range = parse_range(&request, plan.outline, context.today)?;
    let filter = parse_filter(&request)?;

    let mut matches = plan.list_events(range)?;
    let mut empty_days = Vec::new();
    if let Some(outline) = plan.outline
        && range.day_count() <= MAX_EMPTY_DAY_RANGE_DAYS
    {
        empty_days = list_empty_days(&matches, outline, range);
    }
    matches.retain(|event| filter.matches(event.entry));
    let totals = sum_events(context, &matches, range);

    let (events, periods, page) = match request.totals_by {
        Some(period) => {
            let mut periods = list_periods(period, range, plan.outline);
            sort_periods(&mut periods, request.sort, &matches);
            let summarize = |days| {
                Ok(PeriodSummary {
                    days,
                    totals: sum_events(context, &matches, days),
                })
            };
            let (periods, page) = request.paging.paginate(periods, DEFAULT_LIMIT, summarize)?;
            (None, Some(periods), page)
        }
        None => {
            match request.sort {
                None | Some(SortOrder::Earliest) => {}
                Some(SortOrder::Latest) => matches.reverse(),
                Some(SortOrder::Longest) => sort_longest_first(&mut matches),
            }
            let summarize = |event| Ok(summarize_event(context, event));
            let (events, page) = request
                .paging
                .paginate(&matches, DEFAULT_LIMIT, summarize)?;
            (Some(events), None, page)
        }
    };
    Ok(GetTrainingProgramEventsResponse {
        range,
        events,
        periods,
        page,
        totals,
        nothing_planned_on: if empty_days.is_empty() {
            None
        } else {
            Some(empty_days)
        },
        outside_plan: format_outside_plan_note(plan.outline, range),
        skipped: context.get_skipped_note(SeedDirectory::Plan)?,
        sample: context.get_sample_note(),
    })
}

/// A search defaults to the whole plan, and a plain list to the next 7 days.
fn parse_range(
    request: &GetTrainingProgramEventsRequest,
    outline: Option<Outline>,
    today: NaiveDate,
) -> Result<DateRange, ToolError> {
    let bounds = parse_date_bounds(
        request.start_date.as_deref(),
        request.end_date.as_deref(),
        today,
        Direction::Future,
    )?;
    let is_search = request.query.is_some()
        || request.kind.is_some()
        || request.sort.is_some()
        || request.totals_by.is_some();
    let (start, end) = match (bounds.start, bounds.end, outline) {
        (Some(start), Some(end), _) => (start, end),
        (start, end, Some(outline)) if is_search => {
            let start = start.unwrap_or(outline.first_day.min(end.unwrap_or(NaiveDate::MAX)));
            let last_day = outline
                .last_day
                .unwrap_or(start.max(today) + Days::new(ENDLESS_SEARCH_DAYS));
            (start, end.unwrap_or(last_day.max(start)))
        }
        (Some(day), None, _) => (day, day),
        (None, Some(end), _) => (end.min(today), end),
        (None, None, _) => (today, today + Days::new(6)),
    };
    Ok(DateRange::new(start, end)?)
}

fn parse_filter(request: &GetTrainingProgramEventsRequest) -> Result<EventFilter, ToolError> {
    let sport = request.sport.as_deref().map(Sport::parse).transpose()?;
    let Some(text) = &request.query else {
        return Ok(EventFilter {
            sport,
            kind: request.kind,
            query: None,
        });
    };
    let query = NormalizedName::new(text);
    if query.iter_words().next().is_none() || text.chars().count() > MAX_QUERY_CHARS {
        let text = quote_text(text);
        return Err(ToolError::new(format!(
            "`query` is {text}; give words of up to {MAX_QUERY_CHARS} characters in all, like \"tempo\"."
        )));
    }
    Ok(EventFilter {
        sport,
        kind: request.kind,
        query: Some(query),
    })
}

/// Returns the periods of `range` inside the plan. The first and last are cut to the range.
fn list_periods(period: Period, range: DateRange, outline: Option<Outline>) -> Vec<DateRange> {
    let Some(outline) = outline else {
        return Vec::new();
    };
    let last_day = range.end.min(outline.last_day.unwrap_or(range.end));
    let mut periods = Vec::new();
    let mut start = range.start.max(outline.first_day);
    while start <= last_day {
        let end = period.get_range(start).end.min(last_day);
        periods.push(DateRange { start, end });
        start = end + Days::new(1);
    }
    periods
}

fn sort_periods(periods: &mut [DateRange], order: Option<SortOrder>, events: &[Event]) {
    match order {
        None | Some(SortOrder::Earliest) => {}
        Some(SortOrder::Latest) => periods.reverse(),
        Some(SortOrder::Longest) => sort_periods_longest_first(periods, events),
    }
}

/// Sums the events that start in `days`. `events` are sorted by start.
fn sum_events(context: &Context, events: &[Event], days: DateRange) -> Vec<SportTotal> {
    let workouts = select_starting_in(events, days)
        .iter()
        .map(|event| &event.entry.workout);
    let mut sport_totals = Vec::new();
    for (sport, totals) in sum_by_sport(workouts) {
        sport_totals.push(SportTotal {
            sport,
            planned: Volume::new(context, sport, totals),
        });
    }
    sport_totals
}

fn summarize_event(context: &Context, event: &Event) -> EventSummary {
    let entry = event.entry;
    let days = event.timing.get_days();
    let (start, end) = match event.timing.times {
        None => (
            DateOrTime::Date(days.start),
            Some(DateOrTime::Date(days.end)),
        ),
        Some(times) if times.end == times.start => (format_time(context, times.start), None),
        Some(times) => (
            format_time(context, times.start),
            Some(format_time(context, times.end)),
        ),
    };
    // Plan generators repeat the title as the description.
    let description = if entry.description == entry.summary {
        ""
    } else {
        &entry.description
    };
    EventSummary {
        start,
        end,
        weekday: get_weekday_name(days.start.weekday()),
        summary: format_text(&entry.summary, MAX_LINE_CHARS),
        kind: entry.workout.kind,
        sport: entry.workout.sport,
        size: Size::from_workout(context, &entry.workout),
        effort: entry.workout.effort,
        description: format_text(description, MAX_DESCRIPTION_CHARS),
        location: format_text(&entry.location, MAX_LINE_CHARS),
    }
}

fn format_time(context: &Context, timestamp: i64) -> DateOrTime {
    let instant = DateTime::from_timestamp_secs(timestamp).unwrap_or_default();
    DateOrTime::Time(context.to_local_time(instant))
}

fn format_text(text: &str, max_chars: usize) -> Option<String> {
    if text.is_empty() {
        None
    } else {
        Some(truncate_text(text, max_chars))
    }
}
