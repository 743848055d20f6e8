//! `get_training_load`.

use chrono::{Days, NaiveDate};
use dropbag_pack::athlete::{AthleteProfile, Sex};
use dropbag_pack::contents::SeedDirectory;
use dropbag_values::dates::{DateRange, format_day_offset};
use dropbag_values::relative_dates::{Direction, parse_date_phrase};
use dropbag_values::text::format_count;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::blocks::{BlockComparison, compare_blocks};
use super::target::{Target, find_next_race_target, resolve_race_target};
use crate::context::Context;
use crate::domain::analysis::load_model::LoadSource;
use crate::domain::analysis::projection::{Projection, project_load};
use crate::domain::analysis::series::{
    Basis, FATIGUE_DAYS, FITNESS_DAYS, LoadDay, LoadHistory, LoadSeries, RECENT_DAYS,
};
use crate::error::ToolError;
use crate::tool::pagination::{Page, Pagination};
use crate::tools::activities::attribution::format_attribution;
use crate::tools::activities::quantities::round_to_tenth;
use crate::tools::date_arguments::parse_past_bounds;

const DEFAULT_WEEK_COUNT: u64 = 6;
const DEFAULT_LIMIT: usize = 26;
/// With less history than this, the averages have not yet risen from zero.
const MIN_HISTORY_DAYS: usize = 3 * FITNESS_DAYS as usize;

#[derive(Default, Deserialize, JsonSchema)]
pub struct GetTrainingLoadRequest {
    /// Default: the log's last 6 weeks
    pub start_date: Option<String>,
    pub end_date: Option<String>,
    /// A date or a race. Default: the next race
    pub project_to: Option<String>,
    /// A past race or its date, to compare training blocks with
    pub compare_with: Option<String>,
    /// The race or date whose block is compared. Default: the next race
    pub block: Option<String>,
    #[schemars(range(min = 1, max = 24))]
    pub block_weeks: Option<u32>,
    #[serde(flatten)]
    pub pagination: Pagination,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct GetTrainingLoadResponse {
    pub range: DateRange,
    /// The last recorded day, up to the range's end.
    pub latest: Option<LoadSnapshot>,
    /// Monday to Sunday, the latest first.
    pub weeks: Vec<LoadWeek>,
    #[serde(flatten)]
    pub page: Page,
    pub activities: Option<ScoreCounts>,
    pub projection: Option<ProjectionSummary>,
    pub blocks: Option<BlockComparison>,
    pub formula: Option<String>,
    pub cautions: Vec<String>,
    pub attribution: Option<String>,
    pub skipped: Option<String>,
    pub sample: Option<&'static str>,
    /// The days behind the figures, through the projection's eve, for charts.
    #[serde(skip)]
    pub series: LoadSeries,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct LoadSnapshot {
    pub date: NaiveDate,
    pub fitness: f64,
    pub fatigue: f64,
    /// The day before's fitness less its fatigue.
    pub form: f64,
    /// The change in fitness over the last 7 days.
    pub weekly_ramp: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
pub struct LoadWeek {
    pub start: NaiveDate,
    pub recorded_days: usize,
    /// Over those days.
    pub load: f64,
    /// On the last of them.
    #[serde(flatten)]
    pub snapshot: LoadSnapshot,
}

/// Of the activities in the range.
#[derive(Default, Serialize, JsonSchema)]
pub struct ScoreCounts {
    pub count: usize,
    pub scored_percent: usize,
    pub from_power: usize,
    pub from_heart_rate: usize,
    pub from_pace: usize,
    /// Those with none of these, which count at the athlete's usual load an hour.
    pub estimated: usize,
    /// Those with no time or distance, whose days are unknown.
    pub unscored: usize,
}

/// An estimate for the morning of a day, if the plan is followed.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct ProjectionSummary {
    pub date: NaiveDate,
    pub race: Option<String>,
    pub fitness: f64,
    pub fatigue: f64,
    pub form: f64,
    pub assumes: String,
}

pub fn get_training_load(
    context: &Context,
    request: GetTrainingLoadRequest,
) -> Result<GetTrainingLoadResponse, ToolError> {
    if request.compare_with.is_none() && (request.block.is_some() || request.block_weeks.is_some())
    {
        return Err(ToolError::new(
            "block and block_weeks need compare_with: a past race, or its date.",
        ));
    }
    let log_end = get_log_end(context)?;
    let range = resolve_range(context, &request, log_end)?;
    let target = match &request.project_to {
        Some(phrase) => Some(resolve_projection_target(context, phrase, log_end)?),
        // A question about an earlier time is not about the next race.
        None if range.end < log_end => None,
        None => match find_next_race_target(context)? {
            None if range.end > context.today => Some(Target::from_date(range.end)),
            target => target,
        },
    };

    let history = LoadHistory::new(
        context.store.open_log()?,
        context.store.open_athlete()?,
        context.now,
    )?;
    let mut blocks = None;
    if let (Some(history), Some(other)) = (&history, &request.compare_with) {
        blocks = Some(compare_blocks(
            context,
            history,
            request.block.as_deref(),
            other,
            request.block_weeks,
        )?);
    }
    let response = build_load_response(context, history, range, target, request.pagination)?;
    Ok(GetTrainingLoadResponse { blocks, ..response })
}

fn get_log_end(context: &Context) -> Result<NaiveDate, ToolError> {
    let log_range = context.store.open_log()?.get_date_range(context.today);
    Ok(log_range.map_or(context.today, |range| range.end))
}

fn resolve_range(
    context: &Context,
    request: &GetTrainingLoadRequest,
    log_end: NaiveDate,
) -> Result<DateRange, ToolError> {
    let bounds = parse_past_bounds(context, &request.start_date, &request.end_date)?;
    let end = match (bounds.start, bounds.end) {
        (_, Some(end)) => end,
        (Some(start), None) => start.max(context.today),
        (None, None) => log_end,
    };
    let default_start =
        DateRange::from_week_of(end).start - Days::new(7 * (DEFAULT_WEEK_COUNT - 1));
    Ok(DateRange::new(bounds.start.unwrap_or(default_start), end)?)
}

fn resolve_projection_target(
    context: &Context,
    phrase: &str,
    log_end: NaiveDate,
) -> Result<Target, ToolError> {
    let target = match parse_date_phrase(phrase, context.today, Direction::Future) {
        Ok(range) => Target::from_date(range.start),
        Err(error) if !phrase.contains(char::is_alphabetic) => return Err(error.into()),
        Err(_) => resolve_race_target(context, phrase)?,
    };
    if target.date <= log_end && target.date < context.today {
        return Err(ToolError::new(format!(
            "{} is in the log already; give it as end_date, or project to a later day.",
            target.date
        )));
    }
    Ok(target)
}

pub fn build_load_response(
    context: &Context,
    history: Option<LoadHistory>,
    range: DateRange,
    target: Option<Target>,
    pagination: Pagination,
) -> Result<GetTrainingLoadResponse, ToolError> {
    let mut response = GetTrainingLoadResponse {
        range,
        latest: None,
        weeks: Vec::new(),
        page: Page {
            total: 0,
            next_offset: None,
        },
        activities: None,
        projection: None,
        blocks: None,
        formula: None,
        cautions: vec![format!(
            "The log has nothing to score up to {}, so load is unknown.",
            range.end
        )],
        attribution: None,
        skipped: context.get_skipped_note(SeedDirectory::Activities)?,
        sample: context.get_sample_note(),
        series: LoadSeries::default(),
    };
    let Some(mut history) = history else {
        return Ok(response);
    };
    let Some(&latest) = history.series.find_last_recorded_day(range.end) else {
        return Ok(response);
    };

    response.latest = Some(LoadSnapshot::new(&history.series, &latest));
    (response.weeks, response.page) =
        pagination.paginate(list_weeks(&history.series, range), DEFAULT_LIMIT, Ok)?;
    response.activities = count_scores(&history, range);
    response.formula = Some(describe_formula(&history, context.store.open_athlete()?));
    let is_about_present = range.end >= get_log_end(context)?;
    response.cautions = list_cautions(
        &history.series,
        latest.date,
        is_about_present.then_some(context.today),
    );
    let contributing = history.get_activities(DateRange {
        start: NaiveDate::MIN,
        end: range.end,
    });
    response.attribution = format_attribution(contributing.iter().map(|scored| scored.activity));
    if let Some(target) = target {
        match project_load(&mut history, context.store.open_plan()?, target.date)? {
            Ok(projection) => {
                response.projection = Some(ProjectionSummary::new(target, projection))
            }
            Err(reason) => response
                .cautions
                .push(format!("No projection to {}: {reason}.", target.date)),
        }
    }
    response.series = history.series;
    Ok(response)
}

impl LoadSnapshot {
    fn new(series: &LoadSeries, day: &LoadDay) -> Self {
        Self {
            date: day.date,
            fitness: round_to_tenth(day.fitness),
            fatigue: round_to_tenth(day.fatigue),
            form: round_to_tenth(day.form),
            weekly_ramp: series.get_weekly_ramp(day.date).map(round_to_tenth),
        }
    }
}

impl ProjectionSummary {
    fn new(target: Target, projection: Projection) -> Self {
        let mut assumes = format!(
            "The plan is followed after {}, at the athlete's usual intensity.",
            projection.last_recorded_date
        );
        if projection.unknown_day_count > 0 {
            let days = format_count(projection.unknown_day_count, "day");
            assumes += &format!(" Figures are held level on {days} of unknown load.");
        }
        if projection.omitted_workout_count > 0 {
            let workouts = format_count(projection.omitted_workout_count, "workout");
            assumes += &format!(" It leaves out {workouts} in sports that the log lacks.");
        }
        Self {
            date: target.date,
            race: target.race_name,
            fitness: round_to_tenth(projection.fitness),
            fatigue: round_to_tenth(projection.fatigue),
            form: round_to_tenth(projection.fitness - projection.fatigue),
            assumes,
        }
    }
}

/// Returns the weeks of `range` that have a recorded day, the latest first.
fn list_weeks(series: &LoadSeries, range: DateRange) -> Vec<LoadWeek> {
    let mut weeks: Vec<LoadWeek> = Vec::new();
    for day in series.get_days(range).iter().rev() {
        let (Basis::Recorded, Some(load)) = (day.basis, day.load) else {
            continue;
        };
        match weeks.last_mut() {
            Some(week) if day.date >= week.start => {
                week.recorded_days += 1;
                week.load += load;
            }
            _ => weeks.push(LoadWeek {
                start: DateRange::from_week_of(day.date).start,
                recorded_days: 1,
                load,
                snapshot: LoadSnapshot::new(series, day),
            }),
        }
    }
    for week in &mut weeks {
        week.load = round_to_tenth(week.load);
    }
    weeks
}

fn count_scores(history: &LoadHistory, range: DateRange) -> Option<ScoreCounts> {
    let mut counts = ScoreCounts::default();
    for scored in history.get_activities(range) {
        counts.count += 1;
        let Some(score) = scored.score else {
            counts.unscored += 1;
            continue;
        };
        match score.source {
            LoadSource::Power => counts.from_power += 1,
            LoadSource::HeartRate => counts.from_heart_rate += 1,
            LoadSource::GradedPace => counts.from_pace += 1,
            LoadSource::Estimate => counts.estimated += 1,
        }
    }
    let measured_count = counts.count - counts.estimated - counts.unscored;
    counts.scored_percent = (100 * measured_count).checked_div(counts.count)?;
    Some(counts)
}

/// `today` is given if the question is about the present.
fn list_cautions(
    series: &LoadSeries,
    latest_date: NaiveDate,
    today: Option<NaiveDate>,
) -> Vec<String> {
    let mut cautions = Vec::new();
    if let Some(today) = today
        && (today - latest_date).num_days() > 1
    {
        let age = format_day_offset(latest_date - today);
        cautions.push(format!(
            "These figures are from {age}, where the log ends. Later days are unknown, not rest."
        ));
    }
    let recorded_count = series.count_days(Basis::Recorded, latest_date, RECENT_DAYS);
    if recorded_count < MIN_HISTORY_DAYS {
        let days = format_count(recorded_count, "day");
        cautions.push(format!(
            "With only {days} of history, fitness and form are understated."
        ));
    }
    let unknown_count = series.count_days(Basis::Unknown, latest_date, FITNESS_DAYS);
    if unknown_count > 0 {
        let days = format_count(unknown_count, "unknown day");
        cautions.push(format!(
            "The last {FITNESS_DAYS} days hold {days}; the figures were held level across them."
        ));
    }
    cautions
}

/// Marks each value that the manifest does not give as assumed.
fn describe_formula(history: &LoadHistory, athlete: &AthleteProfile) -> String {
    let averages = format!(
        "Fitness and fatigue are its exponential averages over {FITNESS_DAYS} and {FATIGUE_DAYS} days, with k = 1 - e^(-1/N)."
    );
    if !history.has_measured_load {
        return format!(
            "Load is minutes of training, as the log has no heart rate, power or graded pace. {averages}"
        );
    }
    let mark = |is_given: bool| if is_given { "" } else { " (assumed)" };
    let heart_rate = &history.heart_rate;
    let resting = format!(
        "{}{}",
        heart_rate.resting,
        mark(athlete.resting_hr.is_some())
    );
    let threshold = format!("{}{}", heart_rate.threshold, mark(athlete.lthr.is_some()));
    let max = format!("{}{}", heart_rate.max, mark(athlete.max_hr.is_some()));
    let sex = if athlete.sex == Some(Sex::Female) {
        "women"
    } else {
        "men"
    };
    let ftp = match athlete.ftp {
        Some(watts) => format!("an FTP of {watts} W"),
        None => "the device's FTP or the log's best efforts".to_owned(),
    };
    format!(
        "Load is 100 for an hour at threshold. Heart rate counts by Banister's TRIMP, with resting \
         heart rate {resting}, threshold {threshold}, maximum {max} and the constants for {sex}{}; \
         power by {ftp}. {averages}",
        mark(athlete.sex.is_some())
    )
}
