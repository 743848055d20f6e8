//! `get_activities`.

use dropbag_pack::activities::Activity;
use dropbag_pack::contents::SeedDirectory;
use dropbag_values::dates::{DateRange, format_day_offset};
use dropbag_values::sport::Sport;
use dropbag_values::text::quote_text;
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::attribution::format_attribution;
use super::details::{AnalysisDetails, LapSummary, RepeatSummary, omit_if_empty};
use super::request::{GetActivitiesRequest, Grouping};
use super::summary::{ActivitySummary, MetricsSummary};
use super::totals::{GearTotal, PeriodQuery, PeriodTotal, SportTotal, format_sport_totals};
use super::zones::describe_zones;
use crate::context::Context;
use crate::domain::activities::filter::ActivityFilter;
use crate::domain::activities::gaps::list_gaps;
use crate::domain::activities::heart_rate::HeartRateProfile;
use crate::domain::activities::order::{SortOrder, sort_activities};
use crate::domain::activities::period::intersect_ranges;
use crate::domain::activities::totals::sum_by_gear;
use crate::error::ToolError;
use crate::tool::pagination::Page;
use crate::tool::to_json;

const DEFAULT_LIMIT: usize = 20;
const MAX_GAP_COUNT: usize = 8;
/// Unless a limit is given, a list ends where the response would exceed this.
const MAX_RESPONSE_BYTES: usize = 9500;
const MAX_NOTE_BYTES: usize = 1200;

#[skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct GetActivitiesResponse {
    pub range: DateRange,
    pub activities: Option<Vec<ActivitySummary>>,
    pub periods: Option<Vec<PeriodTotal>>,
    pub gear: Option<Vec<GearTotal>>,
    #[serde(flatten)]
    pub details: AnalysisDetails,
    pub laps: Option<Vec<LapSummary>>,
    /// Of the activities, or of the periods, gear or laps if those were asked for.
    #[serde(flatten)]
    pub page: Page,
    /// Over all matches.
    pub totals: Option<Vec<SportTotal>>,
    pub hr_zones_basis: Option<String>,
    /// Days of the range on which the log may not show what was done.
    pub unknown: Option<Vec<UnknownRange>>,
    pub note: Option<String>,
    pub attribution: Option<String>,
    pub skipped: Option<String>,
    pub sample: Option<&'static str>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct UnknownRange {
    #[serde(flatten)]
    pub range: DateRange,
    pub reason: String,
}

pub fn get_activities(
    context: &Context,
    request: GetActivitiesRequest,
) -> Result<GetActivitiesResponse, ToolError> {
    let log = context.store.open_log()?;
    let heart_rate =
        HeartRateProfile::new(context.store.open_athlete()?, log.get_observed_max_hr());
    let range = request.resolve_range(context)?;
    let filter = request.build_filter(context)?;
    if let Some(id) = &request.id {
        let activity = find_activity(context, id, range, &filter)?;
        return describe_activity(context, &request, activity, &heart_rate);
    }

    let mut matches = log.list_with_transitions(range, context.now)?;
    matches.retain(|activity| filter.matches_activity(activity));
    let mut response = GetActivitiesResponse::new(context, range, &matches, &heart_rate)?;
    response.totals = Some(format_sport_totals(&matches, &heart_rate, context.units));
    response.add_coverage(context, filter.sport)?;
    if let Some(period) = request.get_period() {
        let query = PeriodQuery {
            period,
            range,
            filter: &filter,
            heart_rate: &heart_rate,
        };
        response.add_periods(context, &request, &query)?;
    } else if request.totals_by == Some(Grouping::Gear) {
        response.add_gear(context, &request, &matches)?;
    } else {
        if filter.gear_names.is_some() {
            let gear_totals = sum_by_gear(&matches);
            let shown_gear = gear_totals.iter().take(DEFAULT_LIMIT);
            response.gear = Some(
                shown_gear
                    .map(|gear| GearTotal::new(gear, context.units))
                    .collect(),
            );
        }
        sort_activities(&mut matches, request.sort.unwrap_or_default());
        response.add_activities(context, &request, &matches, &filter)?;
    }
    Ok(response)
}

/// `range` and `filter` apply only to the id "latest".
fn find_activity<'a>(
    context: &Context<'a>,
    id: &str,
    range: DateRange,
    filter: &ActivityFilter,
) -> Result<&'a Activity<'static>, ToolError> {
    let log = context.store.open_log()?;
    if id.eq_ignore_ascii_case("latest") {
        let latest = log.find_latest_activity(context.now, |activity| {
            activity.sport != Sport::Transition
                && range.contains(activity.get_date())
                && filter.matches_activity(activity)
        })?;
        let message = format!(
            "No activity from {} to {} matches the other arguments.",
            range.start, range.end
        );
        return latest.ok_or(ToolError::new(message));
    }
    if let Ok(number) = id.parse()
        && let Some(activity) = log.find_activity(number, context.now)?
    {
        return Ok(activity);
    }
    Err(ToolError::new(format!(
        "No activity has the id {}; list activities to see theirs, or give \"latest\".",
        quote_text(id)
    )))
}

fn describe_activity(
    context: &Context,
    request: &GetActivitiesRequest,
    activity: &Activity,
    heart_rate: &HeartRateProfile,
) -> Result<GetActivitiesResponse, ToolError> {
    let units = context.units;
    let details = context.store.open_log()?.read_details(activity)?;
    let range = DateRange::from_day(activity.get_date());
    let mut response = GetActivitiesResponse::new(context, range, &[activity], heart_rate)?;
    response.activities = Some(vec![ActivitySummary {
        description: truncate_note(&activity.description),
        private_note: truncate_note(&activity.private_note),
        ..ActivitySummary::new(activity, units)
    }]);
    response.details =
        AnalysisDetails::new(activity, &details, request.split_unit, heart_rate, units);

    if let Some(set) = &details.repeats {
        let format_repeat = |repeat| RepeatSummary::new(repeat, activity.sport, units);
        let fitting_count = response.count_fitting_items(set.repeats.iter().map(format_repeat))?;
        let count = request.pagination.limit.unwrap_or(0).max(fitting_count);
        response.details.repeats =
            Some(set.repeats.iter().take(count).map(format_repeat).collect());
        if count < set.repeats.len() {
            response.note = Some(format!(
                "The first {count} repeats are listed; limit shows more."
            ));
        }
    }
    if details.laps.is_empty() && response.details.splits.is_none() {
        response.note =
            Some("Its source holds no laps or splits; a FIT or TCX file does.".to_owned());
    }

    let format_lap = |index: usize| LapSummary {
        lap: index + 1,
        metrics: MetricsSummary::new(details.laps[index], activity.sport, units),
    };
    let indices = 0..details.laps.len();
    let offset = request.pagination.offset.unwrap_or(0);
    let fitting_count =
        response.count_fitting_items(indices.clone().skip(offset).map(format_lap))?;
    let (laps, page) = request
        .pagination
        .paginate(indices, fitting_count, |index| Ok(format_lap(index)))?;
    response.laps = Some(laps);
    response.page = page;
    Ok(response)
}

impl GetActivitiesResponse {
    fn new(
        context: &Context,
        range: DateRange,
        matches: &[&Activity],
        heart_rate: &HeartRateProfile,
    ) -> Result<Self, ToolError> {
        Ok(Self {
            range,
            activities: None,
            periods: None,
            gear: None,
            details: AnalysisDetails::default(),
            laps: None,
            page: Page {
                total: 0,
                next_offset: None,
            },
            totals: None,
            hr_zones_basis: describe_zones(matches, heart_rate),
            unknown: None,
            note: None,
            attribution: format_attribution(matches.iter().copied()),
            skipped: context.get_skipped_note(SeedDirectory::Activities)?,
            sample: context.get_sample_note(),
        })
    }

    fn add_activities(
        &mut self,
        context: &Context,
        request: &GetActivitiesRequest,
        matches: &[&Activity],
        filter: &ActivityFilter,
    ) -> Result<(), ToolError> {
        let format_activity = |activity: &&Activity| {
            let mut summary = ActivitySummary::new(activity, context.units);
            if let Some(text) = &filter.text {
                summary.description = truncate_note(&text.extract_excerpt(&activity.description));
                summary.private_note = truncate_note(&text.extract_excerpt(&activity.private_note));
            }
            summary
        };
        let page_matches = matches
            .iter()
            .skip(request.pagination.offset.unwrap_or(0))
            .take(DEFAULT_LIMIT);
        let fitting_count = self.count_fitting_items(page_matches.map(format_activity))?;
        let (activities, page) =
            request
                .pagination
                .paginate(matches, fitting_count, |activity| {
                    Ok(format_activity(activity))
                })?;
        self.activities = Some(activities);
        self.page = page;
        Ok(())
    }

    fn add_periods(
        &mut self,
        context: &Context,
        request: &GetActivitiesRequest,
        query: &PeriodQuery,
    ) -> Result<(), ToolError> {
        let mut ranges = Vec::new();
        if let Some(log_range) = context.store.open_log()?.get_date_range(context.today)
            && let Some(logged_range) = intersect_ranges(log_range, self.range)
        {
            ranges = query.period.list_ranges(logged_range);
        }
        if request.sort == Some(SortOrder::Oldest) {
            ranges.reverse();
        }
        let (periods, page) = request
            .pagination
            .paginate(ranges, DEFAULT_LIMIT, |range| {
                Ok(query.format_period(context, range)?)
            })?;
        self.periods = Some(periods);
        self.page = page;
        Ok(())
    }

    fn add_gear(
        &mut self,
        context: &Context,
        request: &GetActivitiesRequest,
        matches: &[&Activity],
    ) -> Result<(), ToolError> {
        let (gear, page) =
            request
                .pagination
                .paginate(sum_by_gear(matches), DEFAULT_LIMIT, |gear| {
                    Ok(GearTotal::new(&gear, context.units))
                })?;
        self.gear = Some(gear);
        self.page = page;
        Ok(())
    }

    /// Sets `unknown` and `note`.
    fn add_coverage(&mut self, context: &Context, sport: Option<Sport>) -> Result<(), ToolError> {
        let log = context.store.open_log()?;
        let mut notes = Vec::new();
        if let Some(DateRange { start, end }) = log.get_date_range(context.today)
            && end < self.range.end.min(context.today)
        {
            let age = format_day_offset(end - context.today);
            notes.push(format!("The log runs from {start} to {end} ({age})."));
        }
        let gaps = list_gaps(log, sport, self.range, context.today);
        let omitted_count = gaps.len().saturating_sub(MAX_GAP_COUNT);
        if omitted_count > 0 {
            notes.push(format!(
                "{omitted_count} earlier unknown spans are not listed."
            ));
        }
        let mut unknown = Vec::new();
        for gap in &gaps[omitted_count..] {
            unknown.push(UnknownRange {
                range: gap.range,
                reason: gap.reason.to_string(),
            });
        }
        self.unknown = omit_if_empty(unknown);
        self.note = (!notes.is_empty()).then(|| notes.join(" "));
        Ok(())
    }

    /// Returns how many of `items` this response has room for, and at least one.
    fn count_fitting_items(
        &self,
        items: impl Iterator<Item = impl Serialize>,
    ) -> Result<usize, ToolError> {
        let mut byte_count = to_json(self)?.len();
        let mut item_count = 0;
        for item in items {
            byte_count += to_json(&item)?.len() + 1;
            if byte_count > MAX_RESPONSE_BYTES {
                break;
            }
            item_count += 1;
        }
        Ok(item_count.max(1))
    }
}

fn truncate_note(note: &str) -> Option<String> {
    if note.is_empty() {
        return None;
    }
    if note.len() <= MAX_NOTE_BYTES {
        return Some(note.to_owned());
    }
    Some(format!(
        "{}…",
        &note[..note.floor_char_boundary(MAX_NOTE_BYTES)]
    ))
}
