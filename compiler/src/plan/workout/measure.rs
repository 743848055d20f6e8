//! Parses one number or clock value, with its unit as written.
//!
//! ```text
//! measure  = number [unit] | hours [minutes] | clock [unit]
//! number   = decimal | [integer] fraction | digits in groups of three
//! ```

use dropbag_values::units::{Elapsed, parse_number};

use super::size::Unit;
use super::tokens::{Cursor, Token, TokenKind, is_listed};

/// A number or a clock value, with its unit as written.
#[derive(Debug, Clone, Copy)]
pub struct Measure<'a> {
    pub figure: &'a Token,
    pub value: f64,
    pub unit: Option<&'a Token>,
    /// The whole of "1h30" or "4 min 30 s".
    pub compound: Option<Elapsed>,
}

pub fn parse_measure<'a>(cursor: &mut Cursor<'a>) -> Option<Measure<'a>> {
    let figure = cursor.peek().filter(|token| token.is_figure())?;
    cursor.advance();
    let value = match figure.kind {
        TokenKind::Clock => Elapsed::parse(&figure.text).ok().map(Elapsed::seconds),
        _ => parse_whole_number(figure, cursor),
    };
    let value = value.unwrap_or(f64::NAN);
    let unit = accept_unit(cursor);
    let compound = match unit {
        Some(unit) if figure.kind == TokenKind::Number => {
            parse_compound_duration(value, unit, cursor)
        }
        _ => None,
    };
    Some(Measure {
        figure,
        value,
        unit,
        compound,
    })
}

/// Accepts the unit of "5 km", "20-second" or "60+ min".
fn accept_unit<'a>(cursor: &mut Cursor<'a>) -> Option<&'a Token> {
    let mut ahead = *cursor;
    if ahead.is_at_attached() {
        ahead.accept("- +");
    }
    let unit = ahead.advance()?;
    let is_stray_quote = unit.kind == TokenKind::Symbol && !unit.is_attached;
    if is_stray_quote || Unit::parse(&unit.text).is_none() {
        return None;
    }
    *cursor = ahead;
    Some(unit)
}

/// Returns the value of `first` together with the tokens that continue it.
fn parse_whole_number(first: &Token, cursor: &mut Cursor) -> Option<f64> {
    let is_short_unit = |word| is_listed(word, "m metres meters yd yds yards y");
    // A swim of "1.500 m" is not a metre and a half.
    if let Some((thousands, rest)) = first.text.split_once(['.', ','])
        && rest.len() == 3
    {
        let mark = if is_short_unit(cursor.peek_text(0)) {
            ""
        } else {
            "."
        };
        return format!("{thousands}{mark}{rest}").parse().ok();
    }
    let value = parse_number(&first.text)?;
    if let Some(fraction) = accept_denominator(value, cursor) {
        return Some(fraction);
    }
    let mut ahead = *cursor;
    let Some(second) = ahead.accept_kind(TokenKind::Number) else {
        return Some(value);
    };
    let second_value = parse_number(&second.text)?;
    let whole = if let Some(fraction) = accept_denominator(second_value, &mut ahead) {
        value + fraction
    } else if first.text.len() <= 2 && second.text.len() == 3 && is_short_unit(ahead.peek_text(0)) {
        value * 1000.0 + second_value
    } else {
        return Some(value);
    };
    *cursor = ahead;
    Some(whole)
}

/// Accepts the "/2" of "1/2", and returns the fraction.
fn accept_denominator(numerator: f64, cursor: &mut Cursor) -> Option<f64> {
    let mut ahead = *cursor;
    if !ahead.accept("/ ⁄") || !ahead.is_at("2 3 4 8") {
        return None;
    }
    let denominator = parse_number(&ahead.advance()?.text)?;
    if numerator >= denominator {
        return None;
    }
    *cursor = ahead;
    Some(numerator / denominator)
}

/// Accepts the rest of "1h30", "2h 30", "1 hour, 15 minutes" or "4m30s".
fn parse_compound_duration(value: f64, unit: &Token, cursor: &mut Cursor) -> Option<Elapsed> {
    let (first_unit, smaller_units) = match Unit::parse(&unit.text) {
        hours if hours == Unit::parse("h") => (
            Elapsed::from_hours(1.0),
            "m min mins minute minutes minuten mn '",
        ),
        minutes if minutes == Unit::parse("min") || unit.text == "m" => {
            (Elapsed::from_minutes(1.0), "s sec secs second seconds \"")
        }
        _ => return None,
    };
    let mut ahead = *cursor;
    let has_joiner = ahead.accept(", and");
    let second = ahead.accept_kind(TokenKind::Number)?;
    let second_value = parse_number(&second.text).filter(|&number| number < 60.0)?;
    let has_unit = ahead.accept(smaller_units);
    let ends_clause = ahead.peek().is_none() || ahead.is_at(", ; . ) • \n");
    let is_hours = first_unit > Elapsed::from_minutes(1.0);
    // In "2 hours, 20 min tempo" and "3 min 30 s rest" the second figure is a step of its own.
    let continues_first = if has_joiner || !is_hours {
        second.is_attached || (has_unit && ends_clause)
    } else {
        has_unit || second.is_attached || ends_clause
    };
    if !continues_first || value.fract() != 0.0 {
        return None;
    }
    *cursor = ahead;
    Some(first_unit * (value + second_value / 60.0))
}
