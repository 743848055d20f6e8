//! `compare_plan_to_actual`.

use std::collections::BTreeMap;

use chrono::{Datelike, NaiveDate};
use dropbag_pack::activities::Activity;
use dropbag_pack::contents::SeedDirectory;
use dropbag_pack::plan::{Kind, ParsedWorkout};
use dropbag_values::dates::{DateRange, get_weekday_name};
use dropbag_values::sport::Sport;
use dropbag_values::text::truncate_text;
use dropbag_values::units::{Elapsed, Formatted};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::context::Context;
use crate::domain::activities::heart_rate::HeartRateProfile;
use crate::domain::analysis::comparison::{Comparison, Outcome, Status, compare_range};
use crate::domain::analysis::intensity::{Intensity, IntensityScale};
use crate::error::ToolError;
use crate::tool::pagination::{Page, Pagination};
use crate::tools::activities::attribution::format_attribution;
use crate::tools::activities::quantities::{SportDistance, format_distance};
use crate::tools::date_arguments::parse_past_bounds;
use crate::tools::plan::coverage::format_outside_plan_note;
use crate::tools::plan::volume::{Size, Volume};

const DEFAULT_WORKOUT_LIMIT: usize = 21;
const DEFAULT_EXTRA_LIMIT: usize = 8;
const MAX_TITLE_CHARACTERS: usize = 120;

#[derive(Default, Deserialize, JsonSchema)]
pub struct ComparePlanToActualRequest {
    /// A date, or words like "last week"
    pub start_date: Option<String>,
    pub end_date: Option<String>,
    #[serde(flatten)]
    pub pagination: Pagination,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct ComparePlanToActualResponse {
    pub range: DateRange,
    pub statuses: Vec<StatusCount>,
    pub workouts: Vec<Workout>,
    #[serde(flatten)]
    pub page: Page,
    /// Activities that were no planned workout. `limit` shows more of them.
    pub extras: Vec<Extra>,
    pub extras_total: usize,
    pub totals: Vec<SportTotal>,
    /// The days that the log covers.
    pub log: Option<DateRange>,
    pub outside_plan: Option<String>,
    pub attribution: Option<String>,
    pub skipped: Option<String>,
    pub sample: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
pub struct StatusCount {
    pub status: Status,
    pub count: usize,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Workout {
    pub date: NaiveDate,
    pub weekday: &'static str,
    pub summary: Option<String>,
    pub kind: Kind,
    pub sport: Option<Sport>,
    pub status: Status,
    /// Why the status is unknown.
    pub reason: Option<String>,
    /// Absent unless the plan names an effort, and heart rate or power shows the actual one.
    pub intensity: Option<Intensity>,
    pub planned: Option<Size>,
    pub actual: Option<Actual>,
    pub percent_of_plan: Option<u32>,
    pub moved_to: Option<NaiveDate>,
}

/// The size of all of a workout's activities, and the other figures of the longest.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Actual {
    pub id: u64,
    #[serde(flatten)]
    pub size: Size,
    pub average_hr: Option<u8>,
    pub weighted_watts: Option<u16>,
    pub repeat_count: Option<u32>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Extra {
    pub date: NaiveDate,
    pub sport: Sport,
    #[serde(flatten)]
    pub size: Size,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct SportTotal {
    pub sport: Option<Sport>,
    pub planned: Option<Volume>,
    /// The planned workouts that are neither upcoming nor unknown, where those are not all of them.
    pub due: Option<Volume>,
    /// Matched workouts and extras. Absent if the log cannot say.
    pub actual: Option<Volume>,
    /// Actual less due, where every one of both has a distance.
    pub distance_difference: Option<Formatted<SportDistance>>,
    pub duration_difference: Option<Formatted<Elapsed>>,
}

pub fn compare_plan_to_actual(
    context: &Context,
    request: ComparePlanToActualRequest,
) -> Result<ComparePlanToActualResponse, ToolError> {
    let bounds = parse_past_bounds(context, &request.start_date, &request.end_date)?;
    let range = match (bounds.start, bounds.end) {
        (Some(start), end) => DateRange::new(start, end.unwrap_or(start))?,
        (None, Some(end)) => DateRange::new(DateRange::from_week_of(end).start, end)?,
        (None, None) => DateRange::from_week_of(context.today),
    };
    build_comparison_response(context, range, request.pagination)
}

pub fn compare_training<'a>(
    context: &Context<'a>,
    range: DateRange,
) -> Result<Comparison<'a>, ToolError> {
    let log = context.store.open_log()?;
    let athlete = context.store.open_athlete()?;
    let scale = IntensityScale {
        heart_rate: HeartRateProfile::new(athlete, log.get_observed_max_hr()),
        ftp: athlete.ftp,
    };
    Ok(compare_range(
        context.store.open_plan()?,
        log,
        &scale,
        range,
        context.now,
    )?)
}

pub fn build_comparison_response(
    context: &Context,
    range: DateRange,
    pagination: Pagination,
) -> Result<ComparePlanToActualResponse, ToolError> {
    let plan = context.store.open_plan()?;
    let log = context.store.open_log()?;
    let comparison = compare_training(context, range)?;

    let (workouts, page) =
        pagination.paginate(&comparison.outcomes, DEFAULT_WORKOUT_LIMIT, |outcome| {
            Ok(Workout::new(context, outcome))
        })?;
    let mut extras = Vec::new();
    for &activity in comparison
        .extras
        .iter()
        .take(pagination.limit.unwrap_or(DEFAULT_EXTRA_LIMIT))
    {
        let volume = Volume::from_activities(context, Some(activity.sport), [activity].into_iter());
        extras.push(Extra {
            date: activity.get_date(),
            sport: activity.sport,
            size: volume.size,
        });
    }
    let matched_activities = comparison
        .outcomes
        .iter()
        .flat_map(|outcome| &outcome.activities);
    Ok(ComparePlanToActualResponse {
        range,
        statuses: count_statuses(&comparison.outcomes),
        workouts,
        page,
        extras,
        extras_total: comparison.extras.len(),
        totals: format_totals(context, &comparison),
        log: log.get_date_range(context.today),
        outside_plan: format_outside_plan_note(plan.outline, range),
        attribution: format_attribution(matched_activities.chain(&comparison.extras).copied()),
        skipped: format_skipped_note(context)?,
        sample: context.get_sample_note(),
    })
}

impl Workout {
    fn new(context: &Context, outcome: &Outcome) -> Self {
        let workout = &outcome.event.entry.workout;
        let date = outcome.event.get_date();
        let has_size = workout.distance.is_some() || workout.duration.is_some();
        Self {
            date,
            weekday: get_weekday_name(date.weekday()),
            summary: outcome
                .event
                .get_summary()
                .map(|title| truncate_text(title, MAX_TITLE_CHARACTERS)),
            kind: workout.kind,
            sport: workout.sport,
            status: outcome.status,
            reason: outcome.unknown_reason.map(|reason| reason.to_string()),
            intensity: outcome.intensity,
            planned: has_size.then_some(Size::from_workout(context, workout)),
            actual: Actual::new(context, workout.sport, &outcome.activities),
            percent_of_plan: outcome
                .size_ratio
                .map(|ratio| (ratio * 100.0).round() as u32),
            moved_to: (outcome.status == Status::Moved).then(|| outcome.activities[0].get_date()),
        }
    }
}

impl Actual {
    fn new(
        context: &Context,
        sport: Option<Sport>,
        activities: &[&Activity<'static>],
    ) -> Option<Self> {
        let longest = activities
            .iter()
            .max_by_key(|activity| activity.metrics.duration.unwrap_or_default().to_delta())?;
        let repeat_count = activities
            .iter()
            .map(|activity| activity.analysis.repeat_count)
            .sum();
        Some(Self {
            id: longest.id,
            size: Volume::from_activities(context, sport, activities.iter().copied()).size,
            average_hr: longest.metrics.average_hr,
            weighted_watts: longest.analysis.weighted_watts,
            repeat_count: (repeat_count > 0).then_some(repeat_count),
        })
    }
}

fn count_statuses(outcomes: &[Outcome]) -> Vec<StatusCount> {
    let mut counts = BTreeMap::new();
    for outcome in outcomes {
        *counts.entry(outcome.status).or_default() += 1;
    }
    counts
        .into_iter()
        .map(|(status, count)| StatusCount { status, count })
        .collect()
}

#[derive(Default)]
struct SportGroup<'a> {
    planned: Vec<&'a ParsedWorkout>,
    due: Vec<&'a ParsedWorkout>,
    activities: Vec<&'a Activity<'static>>,
}

/// An activity counts with its workout, so one moved across the range's edge counts where it was
/// planned.
pub fn format_totals(context: &Context, comparison: &Comparison) -> Vec<SportTotal> {
    let mut groups = BTreeMap::<Option<Sport>, SportGroup>::new();
    for outcome in &comparison.outcomes {
        let workout = &outcome.event.entry.workout;
        let group = groups.entry(workout.sport).or_default();
        group.planned.push(workout);
        if outcome.is_due() {
            group.due.push(workout);
        }
        group.activities.extend(&outcome.activities);
    }
    for &activity in &comparison.extras {
        groups
            .entry(Some(activity.sport))
            .or_default()
            .activities
            .push(activity);
    }
    groups
        .into_iter()
        .map(|(sport, group)| SportTotal::new(context, sport, group))
        .collect()
}

impl SportTotal {
    fn new(context: &Context, sport: Option<Sport>, group: SportGroup) -> Self {
        let planned = Volume::from_workouts(context, sport, group.planned.into_iter());
        let due = Volume::from_workouts(context, sport, group.due.into_iter());
        let actual = Volume::from_activities(context, sport, group.activities.into_iter());
        let mut total = Self {
            sport,
            planned: (planned.count > 0).then_some(planned),
            due: (1..planned.count).contains(&due.count).then_some(due),
            actual: (actual.count > 0 || due.count > 0).then_some(actual),
            distance_difference: None,
            duration_difference: None,
        };
        if due.count == 0 {
            return total;
        }
        if let (Some(actual), Some(due)) =
            (actual.get_complete_distance(), due.get_complete_distance())
        {
            total.distance_difference = format_distance(
                Some(actual - due),
                sport.unwrap_or(Sport::Other),
                context.units,
            );
        }
        if let (Some(actual), Some(due)) =
            (actual.get_complete_duration(), due.get_complete_duration())
        {
            total.duration_difference = Some(context.format_quantity(actual - due));
        }
        total
    }
}

fn format_skipped_note(context: &Context) -> Result<Option<String>, ToolError> {
    let mut notes = Vec::new();
    for directory in [SeedDirectory::Plan, SeedDirectory::Activities] {
        notes.extend(context.get_skipped_note(directory)?);
    }
    Ok((!notes.is_empty()).then(|| notes.join(" ")))
}
