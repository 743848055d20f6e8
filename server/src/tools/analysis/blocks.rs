//! The comparison of two training blocks in `get_training_load`.

use chrono::NaiveDate;
use dropbag_pack::activities::Activity;
use dropbag_values::dates::DateRange;
use dropbag_values::relative_dates::{Direction, parse_date_phrase};
use dropbag_values::sport::Sport;
use dropbag_values::text::{join_limited, quote_text};
use dropbag_values::units::{Decimal, Elapsed, Formatted, Units};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::target::{Target, find_next_race_target, resolve_race_target};
use crate::context::Context;
use crate::domain::activities::filter::TextQuery;
use crate::domain::analysis::blocks::{
    BlockTotals, find_logged_races, get_week_range, is_range_recorded, sum_weeks,
};
use crate::domain::analysis::series::LoadHistory;
use crate::error::ToolError;
use crate::tools::activities::quantities::{
    SportDistance, format_change, format_distance, round_to_tenth,
};
use crate::tools::activities::totals::format_volume_change;

const DEFAULT_WEEK_COUNT: u32 = 12;
const MAX_CANDIDATE_COUNT: usize = 10;

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct BlockComparison {
    /// Distance and duration are of this sport or its legs. Load is of all training.
    pub sport: Sport,
    pub block: BlockRace,
    pub other: BlockRace,
    /// Week 1 is the seven days before each race. A week that is not wholly recorded is absent.
    pub weeks: Vec<BlockWeek>,
    /// Over the weeks that both blocks have.
    pub totals: Option<BlockSummary>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct BlockRace {
    pub date: NaiveDate,
    pub race: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct BlockWeek {
    pub weeks_before: u32,
    pub block: Option<BlockVolume>,
    pub other: Option<BlockVolume>,
}

#[derive(Serialize, JsonSchema)]
pub struct BlockSummary {
    pub week_count: usize,
    pub block: BlockVolume,
    pub other: BlockVolume,
    /// `block` less `other`.
    pub volume_difference: String,
    pub load_difference: String,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct BlockVolume {
    pub count: usize,
    pub distance: Option<Formatted<SportDistance>>,
    pub duration: Formatted<Elapsed>,
    pub longest: Option<Formatted<SportDistance>>,
    pub load: f64,
    /// At the end.
    pub fitness: f64,
}

pub fn compare_blocks(
    context: &Context,
    history: &LoadHistory,
    block_query: Option<&str>,
    other_query: &str,
    week_count: Option<u32>,
) -> Result<BlockComparison, ToolError> {
    let other = resolve_block_target(context, history, other_query)?;
    let block = match block_query {
        Some(query) => resolve_block_target(context, history, query)?,
        None => find_next_race_target(context)?.ok_or(ToolError::new(
            "No next race is known; give block, as a race or a date.",
        ))?,
    };
    let sport = block.sport.or(other.sport).unwrap_or(Sport::Run);
    let format_week = |range| {
        is_range_recorded(history, range)
            .then(|| BlockVolume::new(sum_weeks(history, &[range], sport), sport, context.units))
    };

    let mut weeks = Vec::new();
    let mut block_ranges = Vec::new();
    let mut other_ranges = Vec::new();
    for weeks_before in (1..=week_count.unwrap_or(DEFAULT_WEEK_COUNT)).rev() {
        let block_range = get_week_range(block.date, weeks_before);
        let other_range = get_week_range(other.date, weeks_before);
        let week = BlockWeek {
            weeks_before,
            block: format_week(block_range),
            other: format_week(other_range),
        };
        if week.block.is_some() && week.other.is_some() {
            block_ranges.push(block_range);
            other_ranges.push(other_range);
        }
        weeks.push(week);
    }
    let mut totals = None;
    if !block_ranges.is_empty() {
        let [block, other] =
            [&block_ranges, &other_ranges].map(|ranges| sum_weeks(history, ranges, sport));
        totals = Some(BlockSummary::new(
            block_ranges.len(),
            block,
            other,
            sport,
            context.units,
        ));
    }
    Ok(BlockComparison {
        sport,
        block: BlockRace {
            date: block.date,
            race: block.race_name,
        },
        other: BlockRace {
            date: other.date,
            race: other.race_name,
        },
        weeks,
        totals,
    })
}

/// Tries `query` as a day, then as the title of a race in the log, then as a listed race.
fn resolve_block_target(
    context: &Context,
    history: &LoadHistory,
    query: &str,
) -> Result<Target, ToolError> {
    if let Ok(range) = parse_date_phrase(query, context.today, Direction::Past)
        && range.day_count() == 1
    {
        return Ok(find_target_on_date(history, range.start));
    }
    let races = match TextQuery::new(query) {
        Some(text_query) => find_logged_races(history, &text_query),
        None => Vec::new(),
    };
    match races[..] {
        [] => resolve_race_target(context, query),
        [race] => Ok(build_logged_target(race)),
        _ => {
            let candidates = races
                .iter()
                .rev()
                .map(|race| format!("{} ({})", race.title, race.get_date()));
            Err(ToolError::new(format!(
                "{} matches several races in the log; give the date of one: {}.",
                quote_text(query),
                join_limited(candidates, MAX_CANDIDATE_COUNT)
            )))
        }
    }
}

fn find_target_on_date(history: &LoadHistory, date: NaiveDate) -> Target {
    let mut activities = history.get_activities(DateRange::from_day(date)).iter();
    match activities.find(|scored| scored.activity.is_race()) {
        Some(scored) => build_logged_target(scored.activity),
        None => Target::from_date(date),
    }
}

fn build_logged_target(race: &Activity) -> Target {
    let sport = if race.multisport_start.is_some() {
        Sport::Triathlon
    } else {
        race.sport
    };
    let race_name = (!race.title.is_empty()).then(|| race.title.to_string());
    Target {
        date: race.get_date(),
        race_name,
        sport: Some(sport),
    }
}

impl BlockVolume {
    fn new(block: BlockTotals, sport: Sport, units: Units) -> Self {
        // The distances of several sports do not add up to anything.
        let has_distance = block.totals.distance_count > 0 && sport.get_legs().is_empty();
        Self {
            count: block.totals.count,
            distance: format_distance(has_distance.then_some(block.totals.distance), sport, units),
            duration: units.format_quantity(block.totals.duration),
            longest: format_distance(
                has_distance.then_some(block.totals.longest_distance),
                sport,
                units,
            ),
            load: block.load.round(),
            fitness: round_to_tenth(block.fitness),
        }
    }
}

impl BlockSummary {
    fn new(
        week_count: usize,
        block: BlockTotals,
        other: BlockTotals,
        sport: Sport,
        units: Units,
    ) -> Self {
        let volume_difference = if sport.get_legs().is_empty() {
            format_volume_change(&block.totals, &other.totals, sport, units)
        } else {
            format_change(
                block.totals.duration - other.totals.duration,
                block.totals.duration / other.totals.duration,
            )
        };
        Self {
            week_count,
            block: BlockVolume::new(block, sport, units),
            other: BlockVolume::new(other, sport, units),
            volume_difference,
            load_difference: format_change(
                Decimal(block.load - other.load, 0),
                block.load / other.load,
            ),
        }
    }
}
