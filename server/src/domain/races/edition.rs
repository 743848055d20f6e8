//! One occurrence of a race: its day, and the course in question.

use chrono::{DateTime, NaiveDate};
use dropbag_pack::name_index::tokenize_name;
use dropbag_pack::races::{Course, Race, RaceDay, find_mentioned_courses};
use dropbag_values::dates::resolve_local_time;
use dropbag_values::sport::Sport;
use dropbag_values::time_zone::Tz;

#[derive(Debug, Clone)]
pub struct DatedRace {
    pub race: Race,
    pub day: RaceDay,
}

#[derive(Debug, Clone)]
pub struct Edition {
    pub race: Race,
    pub day: RaceDay,
    /// The course that the query named, or else the main one. `None` if no distance is known.
    pub course: Option<Course>,
    /// True if the race has several courses and the query named none of them.
    pub is_course_assumed: bool,
    /// The other entries of the event that match the query, the most likely first.
    pub alternatives: Vec<DatedRace>,
}

impl Edition {
    /// `query` may name one of the race's courses.
    pub fn new(race: Race, day: RaceDay, query: &str) -> Self {
        let mut course = race.courses.first();
        let mut is_course_assumed = false;
        if race.courses.len() > 1 {
            let courses_in_name = find_listed_courses(&race, &race.name);
            let requested_course = find_requested_course(&race, query, &courses_in_name);
            let named_course = race
                .courses
                .iter()
                .find(|course| courses_in_name.contains(course));
            course = requested_course.or(named_course).or(course);
            is_course_assumed = requested_course.is_none();
        }
        Self {
            course: course.cloned(),
            is_course_assumed,
            alternatives: Vec::new(),
            race,
            day,
        }
    }

    /// Returns the edition for `requested`: from this entry or another of the event that lists it.
    /// If none does, the edition takes `requested` as given.
    pub fn select_course(mut self, requested: Course) -> Self {
        let lists_course = |race: &Race| find_equivalent_course(race, &requested).is_some();
        if !lists_course(&self.race)
            && let Some(alternative) = self
                .alternatives
                .iter_mut()
                .find(|other| lists_course(&other.race))
        {
            std::mem::swap(&mut self.race, &mut alternative.race);
            std::mem::swap(&mut self.day, &mut alternative.day);
        }
        let listed_course = find_equivalent_course(&self.race, &requested).cloned();
        self.course = Some(listed_course.unwrap_or(requested));
        self.is_course_assumed = false;
        self
    }

    pub fn is_course_listed(&self) -> bool {
        self.course
            .as_ref()
            .is_none_or(|course| self.race.courses.contains(course))
    }

    /// Returns the date, exact or estimated.
    pub fn get_date(&self) -> Option<NaiveDate> {
        self.day.get_date()
    }

    /// Returns the start in the race's own zone, if both the date and the time are known.
    pub fn get_start(&self) -> Option<DateTime<Tz>> {
        let local_time = self.get_date()?.and_time(self.race.start_time?);
        Some(resolve_local_time(&self.race.zone, local_time))
    }

    pub fn get_sport(&self) -> Sport {
        match &self.course {
            Some(course) if course.is_triathlon() => Sport::Triathlon,
            _ => self.race.sport,
        }
    }

    pub fn is_past(&self, today: NaiveDate) -> bool {
        self.race.is_past(self.day, today)
    }
}

pub fn find_equivalent_course<'a>(race: &'a Race, course: &Course) -> Option<&'a Course> {
    race.courses
        .iter()
        .find(|listed| listed.is_equivalent_to(course))
}

/// Returns the courses of `race` that `text` mentions.
fn find_listed_courses<'a>(race: &'a Race, text: &str) -> Vec<&'a Course> {
    let mut courses = Vec::new();
    for mentioned in find_mentioned_courses(text, race.sport) {
        courses.extend(find_equivalent_course(race, &mentioned));
    }
    courses
}

fn find_requested_course<'a>(
    race: &'a Race,
    query: &str,
    courses_in_name: &[&Course],
) -> Option<&'a Course> {
    // In "Harbour Marathon half", the marathon is only part of the name.
    let mentioned_courses = find_listed_courses(race, query).into_iter();
    if let Some(course) = mentioned_courses.min_by_key(|course| courses_in_name.contains(course)) {
        return Some(course);
    }
    let tokens = tokenize_name(query);
    race.courses
        .iter()
        .find(|course| has_spelling_among(course, &tokens))
}

/// Returns true if a token is the course's own name ("long"), or its length without a unit ("100").
fn has_spelling_among(course: &Course, tokens: &[String]) -> bool {
    for spelling in course.list_spellings() {
        let spelling = spelling.to_lowercase();
        let number = spelling
            .trim_end_matches(" mile")
            .trim_end_matches('k')
            .to_owned();
        if tokens.contains(&spelling) || tokens.contains(&number) {
            return true;
        }
    }
    false
}
