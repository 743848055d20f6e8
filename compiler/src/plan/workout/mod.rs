//! The workout grammar: what an event asks of the athlete, from its title and description.
//!
//! Text becomes `tokens`, then `terms`, then `steps`, from which `totals` are computed. A value
//! that is not certain is absent.

mod cell_terms;
mod column_sizes;
mod description;
mod effort;
mod main_sport;
mod measure;
mod quantity;
mod size;
mod sport;
mod steps;
mod terms;
#[cfg(test)]
mod tests;
mod title;
mod tokens;
mod totals;

use dropbag_pack::plan::{Effort, Kind, ParsedWorkout, QuantityRange};
use dropbag_values::sport::Sport;
use dropbag_values::text;

use self::cell_terms::{find_cell_sport, is_absence_cell, is_rest_cell};
use self::column_sizes::is_whole_workout;
use self::description::Description;
use self::effort::{find_effort, find_named_effort};
pub use self::main_sport::{has_only_figures, infer_missing_sports, mentions_running};
use self::quantity::QuantityContext;
pub use self::size::Unit;
use self::sport::{find_step_sport, find_title_sport};
pub use self::steps::{COOL_DOWN_PHRASES, WARM_UP_PHRASES};
use self::steps::{Step, parse_steps};
use self::title::Title;
use self::tokens::{Token, TokenKind, tokenize};
pub use self::totals::Totals;
use self::totals::{compute_totals, is_main_set};

/// A workout is set out well within this length. The rest of a text is not parsed.
const MAX_TEXT_CHARS: usize = 2000;

/// An event's text, with what its file says about it.
#[derive(Debug, Clone, Copy, Default)]
pub struct WorkoutText<'a> {
    pub title: &'a str,
    pub description: &'a str,
    pub spans_several_days: bool,
    /// A spreadsheet has no appointments, so anything with a size is a workout.
    pub is_from_spreadsheet: bool,
    /// From a spreadsheet's column.
    pub sport: Option<Sport>,
    /// From a spreadsheet's columns.
    pub totals: Totals,
    pub implied_unit: Option<Unit>,
}

impl<'a> WorkoutText<'a> {
    pub fn from_title(title: &'a str) -> Self {
        Self {
            title,
            ..Self::default()
        }
    }

    pub fn from_cell(title: &'a str) -> Self {
        Self {
            is_from_spreadsheet: true,
            ..Self::from_title(title)
        }
    }
}

pub fn parse_workout(text: WorkoutText) -> ParsedWorkout {
    let title_tokens = tokenize(&text::truncate_text(text.title, MAX_TEXT_CHARS));
    let description_tokens = tokenize(&text::truncate_text(text.description, MAX_TEXT_CHARS));
    let title = Title::parse(&title_tokens);
    let description = Description::parse(&description_tokens);

    // The sport decides what "m" means, so the steps are parsed again once it is known.
    let mut context = QuantityContext {
        implied_unit: text.implied_unit,
        ..QuantityContext::default()
    };
    let named_sport = find_title_sport(
        &title_tokens,
        &parse_steps(title.tokens, context),
        &title.name,
    );
    context.sport = text.sport.or(named_sport).or(description.find_sport());
    let steps = parse_steps(title.tokens, context);

    if let Some(event) = parse_non_workout(&text, &title, &steps, context.sport) {
        return event;
    }
    if description.is_recording_only() {
        return ParsedWorkout::default();
    }
    if text.is_from_spreadsheet {
        context.sport = refine_cell_sport(context.sport, &text, &title, &steps, &description);
    }
    let is_trainer_ride = description_tokens
        .iter()
        .any(|token| token.is_any("ftp rpm kj"));
    if context.sport.is_none() && is_trainer_ride {
        context.sport = Some(Sport::Ride);
    }
    // Only a title has bare numbers that are sizes.
    let title_totals = compute_totals(&steps, context.sport);
    context.implied_unit = None;
    let description_steps = description.parse_steps(context);
    let mut totals = text
        .totals
        .or(description.find_planned_totals(context))
        .or(find_leading_duration(&title, &description_tokens));
    if title_totals.is_empty() || !is_main_set(title_totals, &description_steps) {
        totals = totals.or(title_totals);
    }
    totals = totals.or(description.find_field_totals(context));
    let is_workout = context.sport.is_some()
        || totals.or(title_totals).distance.is_some()
        || (text.is_from_spreadsheet && (!totals.is_empty() || steps.iter().any(Step::has_figure)));
    if totals.is_empty() {
        let mut required_steps = description_steps.clone();
        required_steps.retain(|step| !step.contains_phrase("optionally"));
        totals = compute_totals(&required_steps, context.sport);
    }

    let mut workout = if title.is_race() {
        ParsedWorkout {
            duration: text.totals.duration,
            ..build_race(&title, totals, context.sport)
        }
    } else if is_workout
        || title.names_workout(&steps, totals.duration.is_some())
        || describes_workout(&description_steps, totals, text.is_from_spreadsheet)
    {
        ParsedWorkout {
            kind: Kind::Workout,
            sport: context.sport,
            distance: totals.distance,
            duration: totals.duration,
            effort: find_workout_effort(&title, &steps, &description, context),
            week: None,
        }
    } else {
        return ParsedWorkout::default();
    };
    if workout.kind == Kind::Workout
        && !text.totals.is_empty()
        && !is_whole_workout(&workout, text.totals)
    {
        let totals = text.totals.or(description.find_planned_totals(context));
        workout.distance = totals.distance;
        workout.duration = totals.duration;
    }
    // A race is written "Marathon", "marathon pace" or "Marathon taper", and only one is a sport.
    if workout.kind == Kind::Workout && mentions_race_only(&title, &steps, totals, text.sport) {
        return ParsedWorkout::default();
    }
    // Distances in different sports have no sum, and a gym session has no distance.
    if matches!(
        workout.sport,
        Some(Sport::Triathlon | Sport::Duathlon | Sport::Strength | Sport::Yoga)
    ) {
        workout.distance = None;
    }
    workout.week = title.week.filter(|_| title.names_day);
    workout
}

/// Returns the rest day or the note that a title is. A size in its own column makes it a workout.
fn parse_non_workout(
    text: &WorkoutText,
    title: &Title,
    steps: &[Step],
    sport: Option<Sport>,
) -> Option<ParsedWorkout> {
    let has_column_size = !text.totals.is_empty();
    let names_training = sport.is_some() || text.totals.distance.is_some();
    if title.is_rest(names_training)
        || (text.is_from_spreadsheet
            && is_rest_cell(&title.name, names_training || has_column_size))
    {
        return Some(ParsedWorkout {
            kind: Kind::Rest,
            week: title.week.filter(|_| title.names_day),
            ..ParsedWorkout::default()
        });
    }
    let is_banner =
        title.is_banner(steps, sport.is_some()) && (title.week.is_some() || !has_column_size);
    if text.spans_several_days || is_banner {
        return Some(ParsedWorkout {
            week: title.week,
            ..ParsedWorkout::default()
        });
    }
    (title.is_errand() && text.totals.distance.is_none()).then(ParsedWorkout::default)
}

/// Revises `sport` by what holds only in a spreadsheet, where each cell is about training.
fn refine_cell_sport(
    sport: Option<Sport>,
    text: &WorkoutText,
    title: &Title,
    steps: &[Step],
    description: &Description,
) -> Option<Sport> {
    let has_column_distance = text.totals.distance.is_some();
    match sport {
        // Some running plans call their long repeats "strength".
        Some(Sport::Strength | Sport::Yoga) if has_column_distance => None,
        Some(Sport::Other) if text.sport.is_none() => description.find_opening_sport().or(sport),
        Some(_) => sport,
        None => {
            let has_distance = has_column_distance || steps.iter().any(Step::has_distance);
            find_cell_sport(&title.get_first_clause(), has_distance)
                .or(description.find_opening_sport())
        }
    }
}

/// Returns true for a title that is certainly no workout: a banner, an errand or an absence.
pub fn is_known_note(text: &str) -> bool {
    let tokens = tokenize(&text::truncate_text(text, MAX_TEXT_CHARS));
    let title = Title::parse(&tokens);
    let steps = parse_steps(title.tokens, QuantityContext::default());
    let has_sport = find_title_sport(&tokens, &steps, &title.name).is_some();
    (title.is_banner(&steps, false) && !has_sport)
        || title.is_errand()
        || is_absence_cell(&title.name)
}

pub fn has_size(workout: ParsedWorkout) -> bool {
    workout.distance.is_some() || workout.duration.is_some()
}

/// Parses a spreadsheet's cell of distance or duration.
pub fn parse_cell_totals(cell: &str, sport: Option<Sport>, implied_unit: Option<Unit>) -> Totals {
    let tokens = tokenize(&text::truncate_text(cell, MAX_TEXT_CHARS));
    let context = QuantityContext {
        sport,
        implied_unit,
        is_field_value: true,
    };
    compute_totals(&parse_steps(&tokens, context), sport)
}

/// A time in a race's text is a goal, and not a planned duration.
fn build_race(title: &Title, totals: Totals, sport: Option<Sport>) -> ParsedWorkout {
    let named_distance = title.find_named_distance().map(QuantityRange::exact);
    ParsedWorkout {
        kind: Kind::Race,
        sport,
        distance: totals.distance.or(named_distance),
        effort: Some(Effort::Hard),
        ..ParsedWorkout::default()
    }
}

/// Reads TrainerRoad's "1:30 - Name". With no training stress score, that could be a time of day.
fn find_leading_duration(title: &Title, description: &[Token]) -> Totals {
    if let [clock, dash, ..] = title.tokens
        && clock.kind == TokenKind::Clock
        && dash.text == "-"
        && description.iter().any(|token| token.text == "tss")
    {
        return parse_cell_totals(&clock.text, None, None);
    }
    Totals::default()
}

/// Returns true for "5 km easy", and false for "5 km from the station".
fn describes_workout(steps: &[Step], totals: Totals, is_from_spreadsheet: bool) -> bool {
    let is_training = |step: &Step| {
        let is_described =
            find_named_effort(&step.words).is_some() || find_step_sport(step).is_some();
        step.has_figure() && (is_described || step.words.is_empty())
    };
    // In a calendar, any appointment has a duration.
    let has_size = totals.distance.is_some() || (is_from_spreadsheet && totals.duration.is_some());
    has_size && steps.iter().any(is_training)
}

/// Returns true for "Marathon taper starts", whose only sign of a workout is the name of a race.
fn mentions_race_only(
    title: &Title,
    steps: &[Step],
    totals: Totals,
    column_sport: Option<Sport>,
) -> bool {
    let mut step_sports = steps.iter().filter_map(find_step_sport);
    title
        .name
        .contains_stem("marathon_ _ironman_ _triathlon_ _70_3_")
        && !title.name.contains_phrase("pace brick")
        && column_sport.is_none()
        && totals.is_empty()
        && step_sports.all(|sport| sport == Sport::Triathlon)
        && !title.names_workout(steps, false)
}

fn find_workout_effort(
    title: &Title,
    steps: &[Step],
    description: &Description,
    context: QuantityContext,
) -> Option<Effort> {
    if matches!(context.sport, Some(Sport::Strength | Sport::Yoga)) {
        // Sets and "tempo" mean something else in a gym.
        return None;
    }
    if let Some(effort) = find_effort(title.tokens, steps) {
        return Some(effort);
    }
    let description_steps = description.parse_steps(context);
    let step_efforts = description_steps
        .iter()
        .filter(|step| step.has_figure() && !step.is_strides());
    let hardest_step = step_efforts
        .filter_map(|step| find_named_effort(&step.words))
        .max();
    find_effort(description.get_first_segment(), &description_steps).max(hardest_step)
}
