//! Rejects a table whose reading is evidently wrong, and names the setting that corrects it.

use dropbag_pack::plan::{Kind, ParsedWorkout};
use dropbag_values::ParseError;
use dropbag_values::sport::Sport;
use dropbag_values::text::quote_text;
use dropbag_values::units::{Distance, Elapsed};
use itertools::Itertools;

use super::reader::{Item, ItemList, Reader};

/// One workout in this many may be extreme, as an ultrarunner's longest are.
const MIN_WORKOUTS_PER_OUTLIER: usize = 5;

/// What a usual workout in one sport does not exceed.
struct Limits {
    distance: Distance,
    duration: Elapsed,
    metres_per_second: f64,
}

pub fn validate_items(items: &[Item], reader: &Reader) -> Result<(), ParseError> {
    let mut skipped_rows = reader.warnings.iter().filter_map(|warning| {
        let problem = warning.problem.strip_prefix("row skipped: ")?;
        Some(ParseError::new(problem, &warning.hint))
    });
    if reader.skipped_count > items.len()
        && let Some(error) = skipped_rows.next()
    {
        return Err(error);
    }
    validate_kinds(items, reader)?;
    validate_sizes(items, reader)
}

/// Warns of a worksheet that may hold several plans, which are then read as one.
pub fn report_alternatives(list: &ItemList, reader: &mut Reader) {
    let hint = "if these are different plans or athletes, keep only yours";
    let day_items = list.items.iter().filter(|item| item.day_count == 1);
    let week_numbers = day_items.filter_map(|item| item.week_number);
    // Weeks of the year restart after the 52nd.
    let is_ascending = week_numbers
        .clone()
        .is_sorted_by(|&number, &next| number <= next || number >= 52);
    if !list.has_own_dates() && !is_ascending && !week_numbers.rev().is_sorted() {
        reader.report_file_warning(
            "the week numbers restart, and are read as later weeks",
            hint,
        );
    }
    let runs = list.items.iter().filter(|item| {
        let workout = item.entry.workout;
        workout.kind == Kind::Workout
            && matches!(workout.sport, None | Some(Sport::Run))
            && item.start_time.is_none()
    });
    let run_counts = runs.counts_by(|item| item.position);
    let repeated_count = run_counts.values().filter(|&&count| count > 1).count();
    if repeated_count > 1 && repeated_count * 4 > run_counts.len() * 3 {
        let problem = format!(
            "{repeated_count} of {} days have several runs",
            run_counts.len()
        );
        reader.report_file_warning(problem, hint);
    }
}

fn validate_kinds(items: &[Item], reader: &Reader) -> Result<(), ParseError> {
    let Some(first) = items.first() else {
        return Err(ParseError::new("it has no workouts", "fill in its rows"));
    };
    let is_recognised = |item: &Item| item.entry.workout.kind != Kind::Note || item.day_count > 1;
    if items.iter().any(is_recognised) {
        return Ok(());
    }
    if let Some(warning) = reader.warnings.first() {
        return Err(ParseError::new(&warning.problem, &warning.hint));
    }
    let example = quote_text(&first.entry.summary);
    let setting = reader.format_default_key(r#"sport = "run""#);
    Err(ParseError::new(
        format!("no row is a known workout, such as {example}"),
        format!("set {setting}, and `columns.workout` if that is the wrong column"),
    ))
}

/// Many impossible sizes show a wrong column or unit, unless the manifest chose it.
fn validate_sizes(items: &[Item], reader: &Reader) -> Result<(), ParseError> {
    let is_declared = |key| reader.settings.get_column(key).is_some();
    let workouts = items
        .iter()
        .filter(|item| item.entry.workout.kind == Kind::Workout && item.has_size());
    let outliers = workouts
        .clone()
        .filter(|item| is_extreme(item.entry.workout));
    let outliers = outliers.collect_vec();
    let workout_count = workouts.count();
    let is_usual =
        outliers.len() <= 1 || outliers.len() * MIN_WORKOUTS_PER_OUTLIER <= workout_count;
    if is_usual || is_declared("distance") || is_declared("duration") {
        return Ok(());
    }
    let problem = format!(
        "{} of {workout_count} workouts would be implausibly long or fast, such as {}",
        outliers.len(),
        quote_text(&outliers[0].entry.summary)
    );
    let setting = reader
        .settings
        .format_column_key("distance", "`from` and `unit`");
    let hint = format!("set {setting}, or the same for `columns.duration`");
    Err(ParseError::new(problem, hint))
}

fn is_extreme(workout: ParsedWorkout) -> bool {
    let limits = get_limits(workout.sport);
    let distance = workout.distance.map(|range| range.min);
    let duration = workout.duration.map(|range| range.min);
    if let (Some(distance), Some(duration)) = (distance, duration)
        && distance.metres() / duration.seconds() > limits.metres_per_second
    {
        return true;
    }
    distance > Some(limits.distance) || duration > Some(limits.duration)
}

fn get_limits(sport: Option<Sport>) -> Limits {
    let (kilometres, hours, metres_per_second) = match sport {
        Some(Sport::Run) => (60.0, 7.0, 7.0),
        Some(Sport::Swim) => (15.0, 5.0, 2.5),
        Some(Sport::Strength | Sport::Yoga) => (1.0, 4.0, 1.0),
        _ => (350.0, 14.0, 17.0),
    };
    Limits {
        distance: Distance::from_kilometres(kilometres),
        duration: Elapsed::from_hours(hours),
        metres_per_second,
    }
}
