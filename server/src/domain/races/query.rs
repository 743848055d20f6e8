//! The parts of a query that select an edition, and that the name index does not match.

use chrono::{Datelike, NaiveDate};
use dropbag_pack::name_index::{parse_year, tokenize_name};
use dropbag_pack::races::{find_mentioned_courses, get_month_name};
use dropbag_values::dates::{DateRange, parse_month};
use dropbag_values::sport::Sport;
use dropbag_values::text::parse_ordinal;

#[derive(Default)]
pub struct RaceQuery {
    /// The text for the name search.
    pub text: String,
    pub tokens: Vec<String>,
    pub year: Option<i32>,
    pub day_of_month: Option<u32>,
}

impl RaceQuery {
    /// Replaces "next year" with the year's number.
    pub fn parse(text: &str, today: NaiveDate) -> Self {
        let mut text = text.to_owned();
        let mut tokens = tokenize_name(&text);
        for index in 1..tokens.len() {
            let year_offset = match (tokens[index - 1].as_str(), tokens[index].as_str()) {
                ("last", "year" | "years") => -1,
                ("this", "year" | "years") => 0,
                ("next", "year" | "years") => 1,
                _ => continue,
            };
            tokens.splice(
                index - 1..=index,
                [(today.year() + year_offset).to_string()],
            );
            text = tokens.join(" ");
            break;
        }
        Self {
            year: tokens.iter().find_map(|token| parse_year(token)),
            day_of_month: None,
            text,
            tokens,
        }
    }

    /// If the query has a date such as "15 July", returns it with that day as a constraint and not as a token.
    pub fn split_day_of_month(&self) -> Option<Self> {
        for index in 0..self.tokens.len() {
            let (month, day, replaced_range) = match &self.tokens[index..] {
                [year, month, day, ..]
                    if parse_year(year).is_some()
                        && let Ok(month @ 1..=12) = month.parse() =>
                {
                    (month, day, index + 1..index + 3)
                }
                [month, day, ..] | [day, month, ..]
                    if let Some(month) = parse_month(month)
                        && parse_day(day).is_some() =>
                {
                    (month, day, index..index + 2)
                }
                _ => continue,
            };
            let mut tokens = self.tokens.clone();
            tokens.splice(replaced_range, [get_month_name(month).to_lowercase()]);
            return Some(Self {
                text: tokens.join(" "),
                tokens,
                year: self.year,
                day_of_month: Some(parse_day(day)?),
            });
        }
        None
    }

    pub fn has_token(&self, token: &str) -> bool {
        self.tokens.iter().any(|other| other == token)
    }

    pub fn get_year_range(&self) -> Option<DateRange> {
        NaiveDate::from_ymd_opt(self.year?, 1, 1).map(DateRange::from_year_of)
    }
}

fn parse_day(token: &str) -> Option<u32> {
    let day = token.parse().ok().or(parse_ordinal(token))?;
    (1..=31).contains(&day).then_some(day)
}

/// Returns true if `token` names a sport or a distance, and not one race.
pub fn is_category_word(token: &str) -> bool {
    token == "im"
        || Sport::from_word(token).is_some()
        || !find_mentioned_courses(token, Sport::Run).is_empty()
        || !find_mentioned_courses(token, Sport::Triathlon).is_empty()
}
