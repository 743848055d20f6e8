//! The role that a heading and its cells imply.

use super::dates::{find_date_text, parse_weekday_cell};
use super::headings::{
    DAY_WORDS, DESCRIPTION_WORDS, DURATION_WORDS, MAIN_TITLE_WORDS, SPORT_WORDS, WEEK_WORDS,
    find_heading_sport, find_heading_unit, is_boolean, is_calendar_heading, is_distance_heading,
    is_end_heading, is_ignored_heading, is_mostly, is_sport_heading, is_supplement_heading,
    is_week_heading, is_week_label,
};
use super::reader::parse_label_number;
use crate::plan::workout::{Unit, WorkoutText, parse_workout};
use dropbag_pack::plan::Kind;
use dropbag_values::dates::{parse_international_weekday, parse_time};
use dropbag_values::sport::{NormalizedName, Sport};
use itertools::Itertools;

const CATEGORY_WORDS: &str = "type category kind mode discipline disziplin disciplina typ art tipo \
    tipologia rodzaj laji tur тип 类型 種類 סוג";
const OTHER_TITLE_WORDS: &str = "activity action summary event training label plan planned";
/// Headings of a day's separate workouts.
const SESSION_WORDS: &str =
    "am pm morning afternoon evening 1 2 workout1 workout2 session1 session2";
const EXERCISE_WORDS: &str =
    "exercise ejercicio exercicio exercice esercizio ubung oefening ovelse";
const REPETITION_WORDS: &str = "reps repetitions repeticiones repeticoes wiederholungen wdh";
const UNIT_WORDS: &str = "unit units uom einheit unite unidad unidade unita eenheid enhet";
const ATHLETE_HEADINGS: &str = "athlete athlete_id athlete_name user user_id runner";

#[derive(Debug, Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    Date,
    Week,
    Weekday,
    #[strum(serialize = "day number")]
    DayNumber,
    #[strum(serialize = "start time")]
    StartTime,
    Sport,
    #[strum(serialize = "type")]
    Category,
    #[strum(serialize = "workout")]
    Title,
    /// One of several workouts a day, such as "AM" or "Swim".
    #[strum(serialize = "a workout of its own")]
    Session,
    /// The distance or duration of the session to its left.
    #[strum(serialize = "the size of that workout")]
    SessionSize,
    #[strum(serialize = "the description of that workout")]
    SessionDescription,
    Description,
    Location,
    Distance,
    Duration,
    /// The unit of each row's distance.
    Unit,
    #[strum(serialize = "row number")]
    Ordinal,
    Exercise,
    Repetitions,
    Athlete,
}

/// `cells` are a sample of the column's filled cells.
pub fn infer_role(heading: &str, cells: &[&str]) -> Option<Role> {
    let name = NormalizedName::new(heading);
    if name.equals_any(ATHLETE_HEADINGS) {
        return Some(Role::Athlete);
    }
    if is_ignored_heading(heading)
        || (is_mostly(cells, is_boolean) && !is_supplement_heading(heading))
    {
        return None;
    }
    let is_time_heading =
        name.equals_any("time start start_time time_of_day uhrzeit zeit heure hora");
    if is_time_heading && cells.iter().all(|cell| is_time_of_day(cell)) {
        return Some(Role::StartTime);
    }
    let has_units = is_mostly(cells, |cell| Unit::parse(&cell.to_lowercase()).is_some());
    if has_units && name.contains_phrase(UNIT_WORDS) {
        return Some(Role::Unit);
    }
    if is_calendar_heading(&name) || heading.is_empty() {
        let calendar_role = infer_calendar_role(heading, cells);
        // "Week total" and "Miles this week" sum up several rows.
        if calendar_role.is_some() || name.contains_phrase(WEEK_WORDS) {
            return calendar_role;
        }
    }
    if is_mostly(cells, |cell| parse_international_weekday(cell).is_some()) {
        return Some(Role::Weekday);
    }
    match find_content_role(heading) {
        Some(Role::Category) | None if is_mostly(cells, is_sport_name) => Some(Role::Sport),
        // "End time" is a time of day.
        Some(Role::Duration) if is_end_heading(heading) || name.contains_phrase("start") => None,
        Some(role) => Some(role),
        None if is_mostly(cells, |cell| find_date_text(cell).is_some()) => Some(Role::Date),
        None if is_mostly(cells, is_week_label) => Some(Role::Week),
        None => None,
    }
}

/// Of several columns with one role, the one whose heading ranks highest keeps it.
pub fn rank_heading(heading: &str, role: Role) -> u8 {
    let name = NormalizedName::new(heading);
    let is_preferred = match role {
        // A row's own date precedes that of its week.
        Role::Date if is_end_heading(heading) => false,
        Role::Date if is_week_heading(heading) => true,
        Role::Date if is_calendar_heading(&name) => return 2,
        // "Week" precedes "Week load".
        Role::Week => name.equals_any(WEEK_WORDS),
        Role::Title => name.contains_phrase(MAIN_TITLE_WORDS),
        Role::Sport => is_sport_heading(heading),
        Role::Category => name.contains_phrase(CATEGORY_WORDS),
        _ => false,
    };
    u8::from(is_preferred)
}

/// Returns true for a heading that dropbag knows, whatever its cells are.
pub fn is_known_heading(heading: &str) -> bool {
    let name = NormalizedName::new(heading);
    // "Easy 4 mi" is a workout, while "Session 2" is a heading.
    let has_figure = heading
        .trim_end_matches(char::is_numeric)
        .contains(char::is_numeric);
    let is_label = !has_figure && name.iter_words().count() <= 4;
    is_label && (is_calendar_heading(&name) || find_content_role(heading).is_some())
}

fn infer_calendar_role(heading: &str, cells: &[&str]) -> Option<Role> {
    let name = NormalizedName::new(heading);
    if is_mostly(cells, |cell| find_date_text(cell).is_some())
        || name.equals_any("date datum fecha")
    {
        return Some(Role::Date);
    }
    if is_mostly(cells, |cell| parse_weekday_cell(cell, None).is_some()) {
        return Some(Role::Weekday);
    }
    // "Day 2" heads that day's workouts, and "Week total" their sum.
    let has_sizes = name.contains_phrase("total volume") || find_size_role(heading).is_some();
    if has_sizes || heading.contains(char::is_numeric) {
        return None;
    }
    if !is_mostly(cells, |cell| {
        parse_label_number(cell).is_some() && cell.len() < 30
    }) {
        return None;
    }
    let is_day_index = |cell: &&str| cell.parse::<u8>().is_ok_and(|number| number <= 7);
    if name.contains_phrase(DAY_WORDS)
        || (heading.is_empty() && cells.iter().all(is_day_index) && !cells.is_sorted())
    {
        return Some(Role::DayNumber);
    }
    let numbers = cells
        .iter()
        .map(|cell| cell.parse::<u16>().ok())
        .collect::<Option<Vec<_>>>()
        .unwrap_or_default();
    // Days since the start leave out days off, which row numbers do not.
    let has_gaps = numbers
        .last()
        .is_some_and(|&last| usize::from(last) > numbers.len());
    if heading.is_empty()
        && numbers.first() <= Some(&7)
        && numbers.is_sorted_by(u16::lt)
        && has_gaps
    {
        return Some(Role::DayNumber);
    }
    // Each week's number is on several rows.
    let counts_weeks = heading.is_empty()
        && numbers.first() == Some(&1)
        && numbers.is_sorted()
        && numbers.iter().dedup().count() * 2 <= numbers.len();
    (name.contains_phrase(WEEK_WORDS) || is_mostly(cells, is_week_heading) || counts_weeks)
        .then_some(Role::Week)
}

/// "1:30" is more likely a duration than a start at night.
fn is_time_of_day(cell: &str) -> bool {
    let hour = parse_label_number(cell).unwrap_or(0);
    let has_meridiem = cell.to_lowercase().contains('m');
    parse_time(cell).is_ok() && (has_meridiem || (hour >= 5 && cell.contains(':')))
}

/// Returns true for "Bike" and "Rest", but not for "Long run".
fn is_sport_name(cell: &str) -> bool {
    if !cell.chars().all(char::is_alphabetic) {
        return false;
    }
    let workout = parse_workout(WorkoutText::from_title(cell));
    workout.kind == Kind::Rest || workout.sport.or(Sport::from_type_name(cell)).is_some()
}

fn find_content_role(heading: &str) -> Option<Role> {
    let name = NormalizedName::new(heading);
    let is_title =
        name.contains_phrase(MAIN_TITLE_WORDS) || name.contains_phrase(OTHER_TITLE_WORDS);
    let is_session = name.contains_phrase(SESSION_WORDS)
        && (is_title || name.iter_words().count() == 1)
        && heading.parse::<u8>().is_err();
    // In "note name", the last word decides.
    if name
        .iter_words()
        .last()
        .is_some_and(|word| matches!(word, "name" | "title"))
        && name.contains_phrase(DESCRIPTION_WORDS)
    {
        return Some(Role::Title);
    }
    let roles_by_words = [
        (DESCRIPTION_WORDS, Role::Description),
        (SPORT_WORDS, Role::Sport),
        (CATEGORY_WORDS, Role::Category),
        (EXERCISE_WORDS, Role::Exercise),
        (REPETITION_WORDS, Role::Repetitions),
        ("location where venue ort lieu lugar", Role::Location),
    ];
    for (words, role) in roles_by_words {
        if name.contains_phrase(words) {
            return Some(role);
        }
    }
    if find_heading_sport(heading).is_some() || is_session {
        return Some(Role::Session);
    }
    find_size_role(heading).or(is_title.then_some(Role::Title))
}

pub fn find_size_role(heading: &str) -> Option<Role> {
    match find_heading_unit(heading) {
        _ if NormalizedName::new(heading).contains_phrase(DURATION_WORDS) => Some(Role::Duration),
        Some(Unit::Duration(_)) => Some(Role::Duration),
        Some(Unit::Distance(_)) => Some(Role::Distance),
        None => is_distance_heading(heading).then_some(Role::Distance),
    }
}
