//! Joins the files' events into one plan, and writes it to the pack.

use std::collections::HashMap;

use chrono::{NaiveDate, TimeDelta};
use dropbag_pack::PackWriter;
use dropbag_pack::plan::{
    ENTRIES, Entry, Kind, LONG_OCCURRENCES, OUTLINE, Occurrence, Outline, ParsedWorkout, RACES,
    SERIES, SHORT_OCCURRENCES, Series, Timing,
};
use dropbag_values::dates::DateRange;
use dropbag_values::text::format_count;
use dropbag_values::time_zone::Tz;

use super::file_plan::FilePlan;

const MAX_SHORT_OCCURRENCE_DAYS: i64 = 7;

pub struct MergedPlan {
    home_zone: Tz,
    entries: Vec<Entry<'static>>,
    occurrences: Vec<Occurrence>,
    series: Vec<Series>,
    /// The first file that holds each event.
    file_indices: HashMap<EventKey, usize>,
    file_count: usize,
}

/// An event that two files both hold, with one title at one time, counts once.
#[derive(PartialEq, Eq, Hash)]
struct EventKey {
    timing: Timing,
    summary: String,
    is_series: bool,
}

/// How a file's listed workouts compare with those of the files before it.
#[derive(Default)]
pub struct Overlap {
    pub shared_count: usize,
    pub added_count: usize,
}

/// The days of an occurrence or of a series.
struct Span {
    first_day: NaiveDate,
    last_day: Option<NaiveDate>,
    workout: ParsedWorkout,
}

impl MergedPlan {
    pub fn new(home_zone: Tz) -> Self {
        Self {
            home_zone,
            entries: Vec::new(),
            occurrences: Vec::new(),
            series: Vec::new(),
            file_indices: HashMap::new(),
            file_count: 0,
        }
    }

    /// Text that no occurrence uses, such as that of an old version, is not added.
    pub fn add_file(&mut self, file: &FilePlan) -> Overlap {
        self.file_count += 1;
        let mut overlap = Overlap::default();
        let mut entry_indices = HashMap::new();
        for occurrence in &file.occurrences {
            let Some(entry) = file.entries.get(&occurrence.entry_key) else {
                continue;
            };
            let timing = occurrence.timing;
            let workout_count = usize::from(entry.workout.kind.is_training());
            if !self.claim_event(timing, entry, false) {
                overlap.shared_count += workout_count;
                continue;
            }
            overlap.added_count += workout_count;
            let entry_index = *entry_indices
                .entry(occurrence.entry_key)
                .or_insert_with(|| self.add_entry(entry));
            self.occurrences.push(Occurrence {
                timing,
                max_last_day: timing.last_day,
                entry_index,
            });
        }
        for series in &file.series {
            if let Some(entry) = file.entries.get(&series.entry_index)
                && self.claim_event(
                    series.compute_timing(series.first_time, self.home_zone),
                    entry,
                    true,
                )
            {
                let entry_index = self.add_entry(entry);
                self.series.push(Series {
                    entry_index,
                    ..series.clone()
                });
            }
        }
        overlap
    }

    /// Returns false if an earlier file holds this event.
    fn claim_event(&mut self, timing: Timing, entry: &Entry, is_series: bool) -> bool {
        let key = EventKey {
            timing,
            summary: entry.summary.to_string(),
            is_series,
        };
        *self.file_indices.entry(key).or_insert(self.file_count) == self.file_count
    }

    fn add_entry(&mut self, entry: &Entry<'static>) -> usize {
        self.entries.push(entry.clone());
        self.entries.len() - 1
    }

    pub fn compute_outline(&self) -> Option<Outline> {
        let mut spans = self.list_spans();
        // A birthday in the same calendar does not make the plan endless.
        if spans.iter().any(|span| span.workout.kind != Kind::Note) {
            spans.retain(|span| span.workout.kind != Kind::Note || span.workout.week.is_some());
        }
        spans.sort_by_key(|span| span.first_day);
        let first_day = spans.first()?.first_day;
        let last_days: Option<Vec<NaiveDate>> = spans.iter().map(|span| span.last_day).collect();
        let numbered_start = spans.iter().find_map(Span::find_first_week_start);
        Some(Outline {
            first_day,
            last_day: last_days.and_then(|days| days.into_iter().max()),
            first_week_start: numbered_start.unwrap_or(DateRange::from_week_of(first_day).start),
        })
    }

    fn list_spans(&self) -> Vec<Span> {
        let mut spans = Vec::new();
        for occurrence in &self.occurrences {
            let days = occurrence.timing.get_days();
            let workout = self.entries[occurrence.entry_index].workout;
            spans.push(Span {
                first_day: days.start,
                last_day: Some(days.end),
                workout,
            });
        }
        for series in &self.series {
            let get_days = |time| series.compute_timing(time, self.home_zone).get_days();
            spans.push(Span {
                first_day: get_days(series.first_time).start,
                last_day: series.last_time.map(|time| get_days(time).end),
                workout: self.entries[series.entry_index].workout,
            });
        }
        spans
    }

    pub fn format_summary(&self) -> String {
        let workouts = self
            .occurrences
            .iter()
            .filter(|occurrence| self.get_kind(occurrence).is_training());
        let events = format_count(self.occurrences.len(), "event");
        let listed = format!("{events} ({})", format_count(workouts.count(), "workout"));
        if self.series.is_empty() {
            return listed;
        }
        format!(
            "{listed}, then {}",
            format_count(self.series.len(), "repeating event")
        )
    }

    pub fn write(mut self, outline: Option<Outline>, pack: &mut PackWriter) {
        self.occurrences
            .sort_unstable_by_key(|occurrence| (occurrence.timing, occurrence.entry_index));
        let (mut short, mut long, mut races) = (Vec::new(), Vec::new(), Vec::new());
        for &occurrence in &self.occurrences {
            let is_short = occurrence.timing.get_days().day_count() <= MAX_SHORT_OCCURRENCE_DAYS;
            push_occurrence(if is_short { &mut short } else { &mut long }, occurrence);
            if self.get_kind(&occurrence) == Kind::Race {
                push_occurrence(&mut races, occurrence);
            }
        }
        pack.put_record(OUTLINE, &outline);
        pack.put_list(RACES, races);
        pack.put_list(SHORT_OCCURRENCES, short);
        pack.put_list(LONG_OCCURRENCES, long);
        pack.put_list(ENTRIES, &self.entries);
        pack.put_record(SERIES, &self.series);
    }

    fn get_kind(&self, occurrence: &Occurrence) -> Kind {
        self.entries[occurrence.entry_index].workout.kind
    }
}

impl Span {
    /// Counts back from a numbered week. A banner of seven days also says on which day weeks start.
    fn find_first_week_start(&self) -> Option<NaiveDate> {
        let week = self.workout.week?;
        let is_whole_week = (self.last_day? - self.first_day).num_days() == 6;
        let week_start = if is_whole_week {
            self.first_day
        } else {
            DateRange::from_week_of(self.first_day).start
        };
        Some(week_start - TimeDelta::weeks(i64::from(week) - 1))
    }
}

fn push_occurrence(list: &mut Vec<Occurrence>, mut occurrence: Occurrence) {
    if let Some(previous) = list.last() {
        occurrence.max_last_day = occurrence.max_last_day.max(previous.max_last_day);
    }
    list.push(occurrence);
}
