//! Expands the events of one UID into occurrences, applying versions, rules and exceptions.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{Datelike, NaiveDateTime, TimeDelta};
use dropbag_pack::plan::{Length, Rule, Schedule, Series};
use dropbag_values::dates::YEARS;
use dropbag_values::time_zone::Tz;
use itertools::Itertools;

use super::error::LineError;
use super::event::Event;
use super::values::Recurrence;
use crate::plan::file_plan::FileOccurrence;

/// For one file: ten events a day for over a century.
const MAX_OCCURRENCE_COUNT: usize = 500_000;
/// A series with more occurrences after its last exception is packed as a rule.
const MAX_LISTED_COUNT: usize = 400;
/// The cost, in occurrences, of finding that a rule never falls again.
const EXHAUSTED_RULE_COST: usize = 20_000;

/// A file's occurrences. Each one's entry key is the line on which its event begins.
pub struct Expansion {
    pub occurrences: Vec<FileOccurrence>,
    pub series: Vec<Series>,
    home_zone: Tz,
    cost: usize,
}

/// The part of a rule that is not listed.
struct RuleTail {
    rule: Rule,
    first_time: NaiveDateTime,
    last_time: Option<NaiveDateTime>,
}

/// The length of each occurrence, by its start.
type Starts = BTreeMap<NaiveDateTime, Length>;
/// Events with a RECURRENCE-ID, by the start that they replace.
type Edits<'e, 'a> = BTreeMap<NaiveDateTime, &'e Event<'a>>;

impl Expansion {
    pub fn new(home_zone: Tz) -> Self {
        Self {
            occurrences: Vec::new(),
            series: Vec::new(),
            home_zone,
            cost: 0,
        }
    }

    /// Adds `events`, which share a UID.
    pub fn add_events(&mut self, events: &[Event]) -> Result<(), LineError> {
        let (mut edits, versions): (Vec<_>, Vec<_>) = events
            .iter()
            .partition(|event| event.recurrence_id.is_some());
        edits.sort_by_key(|&edit| &edit.revision);
        // Versions of equal revision are different events, from a generator that reuses its UIDs.
        let mut current_versions = versions
            .into_iter()
            .max_set_by_key(|&event| &event.revision)
            .into_iter()
            .unique_by(|event| (event.start, event.source.get_text("SUMMARY")));

        if let Some(event) = current_versions.next() {
            self.add_series(event, &index_edits(event, &edits))?;
        } else if let Some(first_edit) = edits.first() {
            // An invitation to some occurrences of another person's series holds only those.
            for edit in index_edits(first_edit, &edits).into_values() {
                self.add_series(edit, &Edits::new())?;
            }
        }
        for event in current_versions {
            self.add_series(event, &Edits::new())?;
        }
        Ok(())
    }

    fn add_series(&mut self, event: &Event, edits: &Edits) -> Result<(), LineError> {
        let excluded: BTreeSet<_> = event
            .excluded_times
            .iter()
            .map(|time| event.to_occurrence_start(time))
            .collect();
        let added = event.added_starts.iter().map(|(start, _)| start);
        let last_exception = *edits
            .keys()
            .chain(&excluded)
            .chain(added)
            .fold(&event.start, Ord::max);
        let (starts, tails) = self.expand_event(event, last_exception)?;

        let mut future_edits = edits.clone();
        future_edits.retain(|_, edit| edit.replaces_future);
        for (&start, &length) in &starts {
            if excluded.contains(&start) || edits.contains_key(&start) {
                continue;
            }
            match find_future_edit(&future_edits, start) {
                Some((edit, shift)) => {
                    self.add_occurrence(edit, start + shift, edit.schedule.length)
                }
                None => self.add_occurrence(event, start, length),
            }
        }
        for (original_start, edit) in edits {
            // An edit under an older rule, to a day that the series no longer has, is obsolete.
            let is_obsolete = !edit.recurrences.is_empty()
                && edit.revision.sequence < event.revision.sequence
                && !starts.contains_key(original_start);
            if !is_obsolete && !excluded.contains(original_start) {
                self.add_occurrence(edit, edit.start, edit.schedule.length);
            }
        }
        for tail in tails {
            let (source, shift) = find_future_edit(&future_edits, tail.first_time)
                .unwrap_or((event, TimeDelta::zero()));
            self.series.push(Series {
                rule: tail.rule,
                first_time: tail.first_time,
                last_time: tail.last_time,
                shift_seconds: shift.num_seconds(),
                schedule: source.schedule.clone(),
                entry_index: source.source.line,
            });
        }
        Ok(())
    }

    /// Returns the starts of `event` before any exception is applied.
    fn expand_event(
        &mut self,
        event: &Event,
        last_exception: NaiveDateTime,
    ) -> Result<(Starts, Vec<RuleTail>), LineError> {
        // An edit to one occurrence may carry a copy of its series' rule.
        let is_single_edit = event.recurrence_id.is_some() && !event.replaces_future;
        let recurrences = if is_single_edit {
            &[][..]
        } else {
            &event.recurrences
        };
        let mut starts = Starts::new();
        let mut tails = Vec::new();
        let mut includes_start = recurrences.is_empty();
        for recurrence in recurrences {
            includes_start |= event
                .find_last_time(recurrence)
                .is_none_or(|last_time| last_time >= event.start);
            tails.extend(self.expand_rule(event, recurrence, last_exception, &mut starts)?);
        }
        if includes_start {
            starts.insert(event.start, event.schedule.length);
        }
        starts.extend(event.added_starts.iter().copied());
        Ok((starts, tails))
    }

    /// Lists a rule's times through `last_exception`, and the rest too unless they are many.
    fn expand_rule(
        &mut self,
        event: &Event,
        recurrence: &Recurrence,
        last_exception: NaiveDateTime,
        starts: &mut Starts,
    ) -> Result<Option<RuleTail>, LineError> {
        let until = event.find_last_time(recurrence);
        // DTSTART counts as the first occurrence, even if the rule omits it (RFC 5545, 3.3.10).
        let mut times = recurrence
            .rule
            .iter_times_from(event.start)
            .filter(|&time| time != event.start);
        let mut later_times = Vec::new();
        for _ in 1..recurrence.count.unwrap_or(usize::MAX) {
            let Some(time) = times.next() else {
                self.add_cost(event, EXHAUSTED_RULE_COST)?;
                break;
            };
            self.add_cost(event, 1)?;
            if until.is_some_and(|until| time > until) || time.year() > *YEARS.end() {
                break;
            }
            if time <= last_exception {
                starts.insert(time, event.schedule.length);
                continue;
            }
            later_times.push(time);
            // Only a rule with a COUNT has to be followed to its end.
            if recurrence.count.is_none()
                && (until.is_none() || later_times.len() > MAX_LISTED_COUNT)
            {
                return Ok(Some(RuleTail {
                    rule: recurrence.rule.clone(),
                    first_time: later_times[0],
                    last_time: until,
                }));
            }
        }
        if later_times.len() > MAX_LISTED_COUNT {
            return Ok(Some(RuleTail {
                rule: recurrence.rule.clone(),
                first_time: later_times[0],
                last_time: later_times.pop(),
            }));
        }
        for time in later_times {
            starts.insert(time, event.schedule.length);
        }
        Ok(None)
    }

    fn add_occurrence(&mut self, event: &Event, start: NaiveDateTime, length: Length) {
        let schedule = Schedule {
            zone: event.schedule.zone.clone(),
            length,
        };
        let timing = schedule.compute_timing(start, self.home_zone);
        self.occurrences.push(FileOccurrence {
            timing,
            entry_key: event.source.line,
        });
    }

    fn add_cost(&mut self, event: &Event, cost: usize) -> Result<(), LineError> {
        self.cost += cost;
        if self.cost > MAX_OCCURRENCE_COUNT {
            let problem = format!(
                "with this event, the file's rules repeat over {MAX_OCCURRENCE_COUNT} times"
            );
            return Err(LineError::new(
                event.source.line,
                problem,
                "end its rule sooner, or split the file",
            ));
        }
        Ok(())
    }
}

/// Keeps the latest edit to each occurrence of `series`. `edits` are sorted by revision.
fn index_edits<'e, 'a>(series: &Event, edits: &[&'e Event<'a>]) -> Edits<'e, 'a> {
    let mut indexed = Edits::new();
    for &edit in edits {
        if let Some(recurrence_id) = &edit.recurrence_id {
            indexed.insert(series.to_occurrence_start(recurrence_id), edit);
        }
    }
    indexed
}

/// Returns the "this and future" edit that applies at `time`, and how far it moves occurrences.
fn find_future_edit<'e, 'a>(
    future_edits: &Edits<'e, 'a>,
    time: NaiveDateTime,
) -> Option<(&'e Event<'a>, TimeDelta)> {
    let (&original_start, &edit) = future_edits.range(..=time).next_back()?;
    Some((edit, edit.start - original_start))
}
