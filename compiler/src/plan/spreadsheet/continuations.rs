//! Joins the worksheets of one undated plan that has a worksheet for each week or phase.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::headings::is_week_label;
use super::reader::{ItemList, Position, parse_label_number};

/// A worksheet that is named "Week 3" need not number its rows.
pub fn apply_worksheet_week(list: &mut ItemList, worksheet: &str) {
    if !is_week_label(worksheet) || find_week_range(list).is_some() {
        return;
    }
    let Some(first_week) = parse_label_number(worksheet) else {
        return;
    };
    for item in &mut list.items {
        if let Position::Offset(offset) = item.position {
            item.week_number = u16::try_from(offset / 7 + i64::from(first_week)).ok();
        }
    }
}

/// Moves the items of `next` to `list`, if neither has dates and its weeks are the following ones.
pub fn append_continuation(list: &mut ItemList, next: &mut ItemList) -> bool {
    let (Some(weeks), Some(next_weeks)) = (find_week_range(list), find_week_range(next)) else {
        return false;
    };
    let is_following = next_weeks.start().checked_sub(1) == Some(*weeks.end());
    if !is_following || list.has_own_dates() || next.has_own_dates() {
        return false;
    }
    let shift_days = 7 * i64::from(next_weeks.start() - weeks.start());
    for mut item in next.items.drain(..) {
        item.position = item.position.add_days(shift_days);
        list.items.push(item);
    }
    true
}

fn find_week_range(list: &ItemList) -> Option<RangeInclusive<u16>> {
    let numbers = list.items.iter().filter_map(|item| item.week_number);
    let (first, last) = numbers.minmax().into_option()?;
    Some(first..=last)
}
