//! Parses an outing's days and start times, which lists spread over two cells in many ways.

use chrono::{NaiveTime, Timelike};
use dropbag_pack::races::DayRule;
use dropbag_pack::rides::{StartTime, TimeOfDay};
use dropbag_values::ParseError;
use dropbag_values::dates::{Weekdays, parse_time};
use itertools::Itertools;

use super::cells::{split_list, split_range};
use crate::sheet::ColumnFormat;

/// Parsing is quadratic in the length of a cell.
const MAX_CELL_BYTES: usize = 500;

/// Days that share a start time. In the result of [`parse_slots`], either may be absent.
#[derive(Debug, Clone, PartialEq)]
pub struct Slot {
    pub days: Vec<DayRule>,
    pub start: Option<StartTime>,
}

/// Parses "Tue/Thu", "18:30", "every Saturday at 8am" or "Mon 6pm, Wed 6am & 6pm".
pub fn parse_slots(cell: &str, format: ColumnFormat) -> Result<Vec<Slot>, ParseError> {
    if cell.len() > MAX_CELL_BYTES {
        return Err(ParseError::new(
            format!("the cell exceeds {MAX_CELL_BYTES} bytes"),
            "move the details to `notes`",
        ));
    }
    let mut slots: Vec<Slot> = Vec::new();
    let mut pending_days = Vec::new();
    for item in split_list(cell) {
        let (day_text, start) = extract_start_time(&item, format)?;
        if !day_text.is_empty() {
            pending_days.push(day_text);
        }
        if start.is_none() {
            continue;
        }
        // A time without days belongs to the days of the previous time.
        let days = match slots.last() {
            Some(previous) if pending_days.is_empty() => previous.days.clone(),
            _ => parse_days(&pending_days)?,
        };
        pending_days.clear();
        slots.push(Slot { days, start });
    }
    if !pending_days.is_empty() {
        slots.push(Slot {
            days: parse_days(&pending_days)?,
            start: None,
        });
    }
    Ok(slots)
}

/// Separates the start time at either end of `item` from the rest of its text.
fn extract_start_time(
    item: &str,
    format: ColumnFormat,
) -> Result<(String, Option<StartTime>), ParseError> {
    let mut words = item.split_whitespace().collect_vec();
    words.retain(|word| {
        !matches!(
            *word,
            "at" | "@" | "from" | "sharp" | "every" | "each" | "on"
        )
    });
    for index in 0..=words.len() {
        let (head, tail) = words.split_at(index);
        for (time_words, day_words) in [(tail, head), (head, tail)] {
            match parse_start_time(&time_words.join(" "), format) {
                Ok(start) => return Ok((join_day_words(day_words), Some(start))),
                Err(error) if error.is_ambiguous => return Err(error),
                Err(_) => {}
            }
        }
    }
    Ok((item.to_owned(), None))
}

/// Drops the "evening" and the colon of "Tuesday evening: 6pm".
fn join_day_words(words: &[&str]) -> String {
    let words = words.iter().map(|word| word.trim_end_matches(':'));
    let text = words
        .filter(|word| TimeOfDay::from_word(word).is_none())
        .join(" ");
    text.trim_end_matches([' ', '-', '–']).to_owned()
}

/// Parses "17:30", "5:30 pm", "evening", or the start of "5:30-7 pm".
fn parse_start_time(text: &str, format: ColumnFormat) -> Result<StartTime, ParseError> {
    if let Some(time_of_day) = TimeOfDay::from_word(text) {
        return Ok(StartTime::Approximate(time_of_day));
    }
    let Some((start_text, end_text)) = split_range(text) else {
        return format.parse_time(text).map(StartTime::Exact);
    };
    let end = parse_time(end_text)?;
    if end_text.contains('m') && !start_text.contains(char::is_alphabetic) {
        return infer_meridiem(start_text, end).map(StartTime::Exact);
    }
    format.parse_time(start_text.trim()).map(StartTime::Exact)
}

/// The start of "5:30-7 pm" is in the evening, and that of "11-1 pm" in the morning.
fn infer_meridiem(start_text: &str, end: NaiveTime) -> Result<NaiveTime, ParseError> {
    let afternoon_start = parse_time(&format!("{start_text} pm"))?;
    if end.hour() >= 12 && afternoon_start <= end {
        return Ok(afternoon_start);
    }
    parse_time(&format!("{start_text} am"))
}

/// Parses items such as "tuesday", "mon-fri" or "third wednesday of the month", and keeps their order.
fn parse_days(items: &[String]) -> Result<Vec<DayRule>, ParseError> {
    let mut rules: Vec<DayRule> = Vec::new();
    // In reverse, because the "first" of "first and third Friday" takes the weekday of the next item.
    for item in items.iter().rev() {
        let item = if item == "day" { "daily" } else { item };
        if let Ok(weekdays) =
            Weekdays::parse(item).or(Weekdays::parse(item.trim_start_matches("every ")))
        {
            rules.splice(0..0, weekdays.iter().map(DayRule::Weekly));
        } else {
            rules.insert(0, parse_day_rule(item, rules.first().copied())?);
        }
    }
    Ok(rules.into_iter().unique().collect())
}

fn parse_day_rule(item: &str, next_rule: Option<DayRule>) -> Result<DayRule, ParseError> {
    if let Some(weekday) = next_rule.and_then(DayRule::get_weekday)
        && let Ok(rule) = DayRule::parse(&format!("{item} {weekday}"))
    {
        return Ok(rule);
    }
    DayRule::parse(item)
}

/// Assigns the start times of `time_cell` to the days of `day_slots`. Returns one slot for each distinct start.
pub fn apply_start_times(
    day_slots: &[Slot],
    time_cell: &str,
    format: ColumnFormat,
) -> Result<Vec<Slot>, ParseError> {
    let hint = r#"write it like "17:30", "evening" or "Tue 6 pm, Sat 8 am""#;
    let time_slots = match parse_slots(time_cell, format) {
        Ok(slots) => slots,
        Err(error) if error.is_ambiguous => return Err(error),
        Err(_) => return Err(ParseError::invalid_value(time_cell, "a start time", hint)),
    };
    let days = day_slots
        .iter()
        .flat_map(|slot| slot.days.clone())
        .unique()
        .collect_vec();
    let has_own_days = time_slots.iter().any(|slot| !slot.days.is_empty());
    // "6am & 6pm" may mean both on each day, whereas "6am, 6pm" follows the order of the days.
    let is_parallel_list =
        time_slots.len() == days.len() && !time_cell.contains('&') && !time_cell.contains(" and ");

    let mut entries = Vec::new();
    if has_own_days {
        if time_slots[0].days.is_empty() {
            return Err(ParseError::ambiguous(time_cell, hint));
        }
        entries = match_by_weekday(&days, &time_slots);
    } else if time_slots.len() == 1 || days.len() == 1 {
        for slot in &time_slots {
            entries.extend(days.iter().map(|&rule| (slot.start, rule)));
        }
    } else if is_parallel_list {
        entries.extend(time_slots.iter().map(|slot| slot.start).zip(days));
    } else {
        return Err(ParseError::ambiguous(time_cell, hint));
    }
    Ok(group_by_start(entries))
}

/// Of "Wednesday" in one cell and "last Wednesday" in the other, the narrower rule applies.
fn match_by_weekday(days: &[DayRule], time_slots: &[Slot]) -> Vec<(Option<StartTime>, DayRule)> {
    let mut entries = Vec::new();
    for slot in time_slots {
        for &timed_rule in &slot.days {
            let mut rules = days.to_vec();
            rules.retain(|rule| rule.get_weekday() == timed_rule.get_weekday());
            if rules.is_empty() || !matches!(timed_rule, DayRule::Weekly(_)) {
                rules = vec![timed_rule];
            }
            entries.extend(rules.into_iter().map(|rule| (slot.start, rule)));
        }
    }
    for &rule in days {
        if !entries
            .iter()
            .any(|(_, timed_rule)| timed_rule.get_weekday() == rule.get_weekday())
        {
            entries.push((None, rule));
        }
    }
    entries
}

fn group_by_start(entries: Vec<(Option<StartTime>, DayRule)>) -> Vec<Slot> {
    let mut slots: Vec<Slot> = Vec::new();
    for (start, rule) in entries.into_iter().unique() {
        match slots.iter_mut().find(|slot| slot.start == start) {
            Some(slot) => slot.days.push(rule),
            None => slots.push(Slot {
                days: vec![rule],
                start,
            }),
        }
    }
    slots
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn format_schedule(day_cell: &str, time_cell: &str) -> Result<String, ParseError> {
        let mut slots = parse_slots(day_cell, ColumnFormat::STANDALONE)?;
        if !time_cell.is_empty() {
            slots = apply_start_times(&slots, time_cell, ColumnFormat::STANDALONE)?;
        }
        let mut parts = Vec::new();
        for slot in slots {
            let start = match slot.start {
                Some(StartTime::Exact(time)) => time.format(" %R").to_string(),
                Some(StartTime::Approximate(time_of_day)) => format!(" {time_of_day:?}"),
                None => String::new(),
            };
            parts.push(slot.days.iter().join("+") + &start);
        }
        Ok(parts
            .join("; ")
            .replace("every ", "")
            .replace(" of the month", ""))
    }

    #[test]
    fn weekday_cell_accepts_lists_ranges_rules_and_times() {
        for (cell, expected) in [
            ("Tuesday|Thursday", "Tuesday+Thursday"),
            ("Tuesdays and Thursdays", "Tuesday+Thursday"),
            ("Tues., Thurs.", "Tuesday+Thursday"),
            ("Tue Thu", "Tuesday+Thursday"),
            ("Fri to Sun", "Friday+Saturday+Sunday"),
            ("1st & 3rd Friday", "first Friday+third Friday"),
            ("Every Saturday at 8am", "Saturday 08:00"),
            ("7 pm Thursdays", "Thursday 19:00"),
            ("Sunday mornings", "Sunday Morning"),
            ("Tuesday evening: 6:15 p.m.", "Tuesday 18:15"),
            (
                "Tue/Thu 18:00; Sun 9h",
                "Tuesday+Thursday 18:00; Sunday 09:00",
            ),
            ("Dienstag 18:30 Uhr", "Tuesday 18:30"),
        ] {
            assert_eq!(format_schedule(cell, "").as_deref(), Ok(expected), "{cell}");
        }
    }

    #[test]
    fn start_times_are_assigned_to_their_days() {
        for (day_cell, time_cell, expected) in [
            ("Tue/Thu", "5:45 pm", "Tuesday+Thursday 17:45"),
            ("Sun, Tue", "09:00, 19:00", "Sunday 09:00; Tuesday 19:00"),
            (
                "Tue, Fri, Sun",
                "Tue 7am & 7pm, Fri 7pm",
                "Tuesday 07:00; Tuesday+Friday 19:00; Sunday",
            ),
            ("Thursday", "first Thursday 7 pm", "first Thursday 19:00"),
            (
                "2nd and 4th Monday",
                "Monday 7 pm",
                "second Monday+fourth Monday 19:00",
            ),
            ("Friday", "6:15-7:45 PM", "Friday 18:15"),
            ("Friday", "11-1pm", "Friday 11:00"),
        ] {
            assert_eq!(
                format_schedule(day_cell, time_cell).as_deref(),
                Ok(expected),
                "{time_cell}"
            );
        }
    }

    #[test]
    fn unclear_assignment_is_ambiguous() {
        for (day_cell, time_cell) in [("Mon-Wed", "6am, 6pm"), ("Tue, Thu", "6am & 6pm")] {
            assert!(
                format_schedule(day_cell, time_cell)
                    .unwrap_err()
                    .is_ambiguous,
                "{time_cell}"
            );
        }
    }

    #[test]
    fn rule_without_definite_days_is_rejected() {
        for cell in [
            "every other tuesday",
            "first",
            "tusday",
            "wednesday (biweekly)",
        ] {
            assert!(
                format_schedule(cell, "")
                    .unwrap_err()
                    .problem
                    .contains(cell),
                "{cell}"
            );
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_assigned_slot_has_days(cell in "((1st|sun|fri|6|7:30|pm|to|and|night|[-–,|:é]|\\PC) ?){1,7}") {
            let day_slots = parse_slots("Tue/Fri", ColumnFormat::STANDALONE).unwrap();
            for slot in apply_start_times(&day_slots, &cell, ColumnFormat::STANDALONE).unwrap_or_default() {
                prop_assert!(!slot.days.is_empty());
            }
        }
    }
}
