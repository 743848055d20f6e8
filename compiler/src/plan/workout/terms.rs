//! Groups tokens into sizes, repeat counts, words and symbols. Figures that do not measure the
//! workout, such as paces, watts and times of day, are dropped.

use super::quantity::{Quantity, QuantityContext};
use super::size::Size;
use super::tokens::{Cursor, Token, TokenKind, is_listed};

/// Words whose number is an ordinal, as in "day 3".
const LABEL_WORDS: &str = "day zone z week wk workout session set rpe level phase # tag jour";
/// Words that make the number before them a count, as in "6 strides".
const COUNTED_WORDS: &str = "x times reps repeats strides sets rounds laps intervals sprints \
    runden rondes rondas vueltas tours giri";
/// Words before a figure that is a target, a part or a time of day.
const TARGET_PREFIXES: &str = "@ at every each last first final middle sub under elevation until \
                               letzte letzten derniers ultimos";
const CLOCK_PREFIXES: &str =
    "goal target pace from by start meet um ziel objectif objetivo obiettivo doel 目標 目标";
const RATE_UNITS: &str = "km k mi mile miles 100 400 500 h hr hour week wk rep lap";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Term<'a> {
    Size(Size),
    /// The "6 x" of "6 x 800 m". The count is `None` for a range.
    RepeatPrefix(Option<f64>),
    /// The "x 6" of "800 m x 6", or the "repeats" of "800 m repeats".
    RepeatSuffix(Option<f64>),
    Word(&'a str),
    Symbol(&'a str),
}

pub fn parse_terms(tokens: &[Token], context: QuantityContext) -> Vec<Term<'_>> {
    let mut terms = Vec::new();
    let mut cursor = Cursor::new(tokens);
    while let Some(token) = cursor.peek() {
        if token.is_figure() {
            terms.extend(parse_figure(&mut cursor, context));
            continue;
        }
        cursor.advance();
        let follows_size = matches!(terms.last(), Some(Term::Size(_)));
        let is_hyphen = token.text == "-" && token.is_attached && cursor.is_at_attached();
        if token.text == "x" && cursor.is_at_kind(TokenKind::Number) {
            terms.push(parse_repeat_suffix(&mut cursor, context));
        } else if follows_size && token.is_any("repeats reps") {
            terms.push(Term::RepeatSuffix(None));
        } else if token.text == "total" && cursor.accept("of") {
            // The total is the next figure, and not the one before.
            terms.extend([Term::Symbol(","), Term::Word("total")]);
        } else if token.kind == TokenKind::Word {
            terms.push(Term::Word(&token.text));
        } else if !is_hyphen || cursor.is_at_kind(TokenKind::Number) {
            terms.push(Term::Symbol(&token.text));
        }
    }
    terms
}

fn parse_repeat_suffix<'a>(cursor: &mut Cursor<'a>, context: QuantityContext) -> Term<'a> {
    let quantity = Quantity::parse(cursor, context);
    let count = quantity.filter(|quantity| quantity.get_unit_text().is_none());
    Term::RepeatSuffix(count.and_then(|quantity| quantity.get_number()))
}

/// Consumes a figure, and returns its term unless it is dropped.
fn parse_figure<'a>(cursor: &mut Cursor<'a>, context: QuantityContext) -> Option<Term<'a>> {
    let previous_word = find_previous_word(*cursor);
    let follows_label = cursor
        .get_consumed()
        .last()
        .is_some_and(|token| token.is_any(LABEL_WORDS));
    if follows_label && is_listed(cursor.peek_text(1), "- : • ,") && !is_attached_range(*cursor) {
        cursor.advance();
        return None;
    }

    let is_negated = is_negated(cursor.get_consumed());
    let quantity = Quantity::parse(cursor, context)?;
    let is_bare = quantity.get_unit_text().is_none() && !quantity.is_clock();
    let precedes_counted_word = cursor.is_at(COUNTED_WORDS)
        || (cursor.is_at("easy fast relaxed") && cursor.peek_text(1) == "strides");
    if is_bare && precedes_counted_word {
        cursor.accept("x");
        return Some(Term::RepeatPrefix(quantity.get_number()));
    }
    if is_bare && previous_word == "repeat" {
        // Only indentation shows which of the next steps it repeats.
        return Some(Term::RepeatPrefix(None));
    }
    if is_bare && cursor.is_at("w") && quantity.get_number().is_none_or(|watts| watts >= 50.0) {
        // Otherwise this "w" would be read as "with".
        cursor.advance();
        return None;
    }
    if accept_rate(cursor, &quantity) || (is_bare && follows_label) {
        return None;
    }
    if is_negated || is_target(&quantity, previous_word, *cursor) {
        return None;
    }
    quantity.to_size(context).map(Term::Size)
}

/// Returns true after the "not a" of "not a 5 km test", and after "instead of".
fn is_negated(consumed: &[Token]) -> bool {
    let [.., first, second] = consumed else {
        return false;
    };
    matches!(
        (first.text.as_str(), second.text.as_str()),
        ("not", "a") | ("instead", "of")
    )
}

/// Returns true at the "14-21" of "workout 14-21 km".
fn is_attached_range(mut cursor: Cursor) -> bool {
    cursor.advance();
    cursor.is_at_attached() && cursor.accept("-") && cursor.is_at_attached()
}

/// Returns the word or "@" before `cursor`, ignoring the symbols of "sub-3:00" and "goal: ~45:00".
fn find_previous_word(cursor: Cursor<'_>) -> &str {
    let mut tokens = cursor.get_consumed().iter().rev();
    match tokens.find(|token| !token.is_any(": - ~")) {
        Some(token) => &token.text,
        None => "",
    }
}

/// Accepts the "/km" of a pace, or the "per week" of a rate.
fn accept_rate(cursor: &mut Cursor, quantity: &Quantity) -> bool {
    let mut ahead = *cursor;
    if !ahead.accept("/ per a") || !ahead.is_at(RATE_UNITS) {
        return false;
    }
    // "400m/400m" is a pair of steps, and "1:45/100m" is a pace.
    if ahead.is_at_kind(TokenKind::Number) && !quantity.is_clock() {
        return false;
    }
    if ahead.accept_kind(TokenKind::Number).is_some() {
        ahead.accept("m y yd");
    } else {
        ahead.advance();
    }
    *cursor = ahead;
    true
}

/// Returns true for the end of "12 km +300m".
fn is_climb(after: Cursor) -> bool {
    let [.., plus, figure, _] = after.get_consumed() else {
        return false;
    };
    let is_signed = plus.text == "+" && !plus.is_attached && figure.is_attached;
    is_signed && after.peek().is_none()
}

/// Returns true if the words around `quantity` show that it is not an amount of training.
fn is_target(quantity: &Quantity, previous_word: &str, after: Cursor) -> bool {
    if is_listed(previous_word, TARGET_PREFIXES) {
        return true;
    }
    let mut after = after;
    after.accept("-");
    let names_pace = after.is_at("pace effort")
        || (after.is_at("race goal") && is_listed(after.peek_text(1), "pace effort"));
    match quantity.get_unit_text() {
        None if after.is_at("am pm uhr") => quantity.is_clock() || after.get_consumed().len() <= 2,
        _ if quantity.is_clock() => names_pace || is_listed(previous_word, CLOCK_PREFIXES),
        // A race's distance names a pace or a plan: "10k pace", "Couch to 5K".
        Some("k") => {
            names_pace
                || previous_word == "to"
                || after.is_at("plan program training prep speed specific")
        }
        Some("ft" | "feet") => true,
        Some("m") if is_climb(after) => true,
        Some("m") => {
            after.accept("of");
            after.is_at("elev elevation climb climbing gain vert vertical ascent d pool")
        }
        // "MP - 10s"
        Some("s" | "sec") => is_listed(previous_word, "mp hmp pace"),
        _ => false,
    }
}
