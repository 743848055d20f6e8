//! Chooses the report's cards and their ranges.

use chrono::{Days, NaiveDate};
use dropbag_values::dates::DateRange;
use maud::Markup;

use super::cards::{
    best_efforts, load, missing_data, overview, race_sheet, races, volume, weeks, wellness, zones,
};
use super::document::render_page;
use super::period::TrainingPeriod;
use crate::context::Context;
use crate::domain::races::upcoming::list_upcoming_races;
use crate::error::ToolError;
use crate::store::activities::ALL_DATES;
use crate::tools::activities::attribution::format_attribution;
use crate::tools::analysis::get_training_load::{GetTrainingLoadRequest, get_training_load};
use crate::tools::prep::race_prep::{RacePrepRequest, plan_edition};

const VOLUME_DAYS_BEFORE: Days = Days::new(11 * 7);
const VOLUME_DAYS_AFTER: Days = Days::new(4 * 7);
const LOAD_DAYS_BEFORE: Days = Days::new(26 * 7);

/// Returns one page that loads nothing from anywhere.
pub fn render_report(context: &Context) -> Result<String, ToolError> {
    let has_plan = context.store.open_plan()?.outline.is_some();
    let log = context.store.open_log()?;
    let log_end = log.get_date_range(context.today).map(|range| range.end);
    let activities = log.list_activities(ALL_DATES, context.now)?;
    let upcoming = list_upcoming_races(context.store, context.today)?;
    let next_race = upcoming.races.first().map(|race| &race.edition);

    let mut cards = Vec::new();
    if has_plan || log_end.is_some() {
        let this_week = TrainingPeriod::new(context, DateRange::from_week_of(context.today))?;
        cards.push(overview::render_overview(context, &this_week, next_race)?);
        cards.extend(weeks::render_this_week(context, &this_week)?);
        cards.extend(weeks::render_past_weeks(context, &this_week)?);
        cards.extend(volume::render_volume(
            context,
            choose_volume_range(context, log_end)?,
        )?);
    }
    if let Some(log_end) = log_end {
        cards.push(render_load(context, log_end)?);
        cards.extend(best_efforts::render_best_efforts(context, &activities));
        cards.extend(zones::render_zones(context, log_end)?);
    }
    cards.extend(wellness::render_wellness(context)?);
    cards.extend(races::render_races(context, &upcoming));
    if let Some(edition) = next_race {
        let plan = plan_edition(context, edition.clone(), &RacePrepRequest::default())?;
        cards.push(race_sheet::render_race_sheet(context, &plan, None)?);
    }
    let inputs = missing_data::Inputs {
        has_plan,
        has_log: log_end.is_some(),
        has_race: next_race.is_some(),
    };
    cards.extend(missing_data::render_missing_data(inputs));

    let attribution = format_attribution(activities.iter().copied());
    Ok(render_page(context, &cards, attribution.as_deref()).into_string())
}

/// Surrounds this week or, if no plan covers it, the log's last week.
fn choose_volume_range(
    context: &Context,
    log_end: Option<NaiveDate>,
) -> Result<DateRange, ToolError> {
    let mut week = DateRange::from_week_of(context.today);
    if let Some(log_end) = log_end
        && !context.store.open_plan()?.contains_day(context.today)
    {
        week = DateRange::from_week_of(log_end);
    }
    Ok(DateRange {
        start: week.start - VOLUME_DAYS_BEFORE,
        end: week.end + VOLUME_DAYS_AFTER,
    })
}

fn render_load(context: &Context, log_end: NaiveDate) -> Result<Markup, ToolError> {
    let request = GetTrainingLoadRequest {
        start_date: Some((log_end - LOAD_DAYS_BEFORE).to_string()),
        end_date: Some(log_end.to_string()),
        ..GetTrainingLoadRequest::default()
    };
    Ok(load::render_load(
        context,
        &get_training_load(context, request)?,
    ))
}
