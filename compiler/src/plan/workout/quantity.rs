//! Parses one distance or duration. It is read whole or not at all.
//!
//! ```text
//! quantity = measure [("-" | "to") measure]
//! ```

use dropbag_pack::plan::QuantityRange;
use dropbag_values::sport::Sport;
use dropbag_values::units::Distance;

use super::measure::{Measure, parse_measure};
use super::size::{MAX_RANGE_RATIO, Size, Unit};
use super::tokens::{Cursor, Token, TokenKind};

/// Words that follow a distance whose unit is implied, as in "4E + 2T" or "6 easy".
const PACE_WORDS: &str = "e ez t thr i r l mp hmp lt ga lr mlr easy tempo long steady recovery rec run pace \
                          threshold hills fartlek jog wu cd w with am pm or at total continuous";

/// What is known about a text before its quantities are parsed.
#[derive(Debug, Clone, Copy, Default)]
pub struct QuantityContext {
    pub sport: Option<Sport>,
    pub implied_unit: Option<Unit>,
    /// The text is the value of a field such as "Planned Time".
    pub is_field_value: bool,
}

/// A quantity as written. It is a range if it has a `lower` end.
#[derive(Debug, Clone, Copy)]
pub struct Quantity<'a> {
    start: Cursor<'a>,
    end: Cursor<'a>,
    lower: Option<Measure<'a>>,
    upper: Measure<'a>,
}

impl<'a> Quantity<'a> {
    /// Consumes the quantity at `cursor`, if there is one.
    pub fn parse(cursor: &mut Cursor<'a>, context: QuantityContext) -> Option<Self> {
        let start = *cursor;
        let first = parse_measure(cursor)?;
        let single = Self {
            start,
            end: *cursor,
            lower: None,
            upper: first,
        };

        let mut end = *cursor;
        let is_arrow = end.is_at("→");
        let has_joiner = end.accept("- to ~ bis →") || (first.unit.is_none() && end.accept("or"));
        if !has_joiner {
            return Some(single);
        }
        let Some(upper) = parse_measure(&mut end) else {
            return Some(single);
        };
        let range = Self {
            start,
            end,
            lower: Some(first),
            upper,
        };
        let is_valid = match (first.unit, upper.unit) {
            (None, None) => true,
            (None, Some(_)) if first.figure.kind == TokenKind::Clock => {
                first.figure.kind == upper.figure.kind
            }
            (None, Some(_)) if upper.value <= first.value * MAX_RANGE_RATIO => {
                first.value < upper.value
            }
            (Some(_), None) if !is_arrow => false,
            _ => range.to_size(context) != Some(Size::Ambiguous),
        };
        // An arrow also joins steps, as in "2 km → 4 km tempo".
        if !is_valid || (is_arrow && end.is_at_kind(TokenKind::Word)) {
            return Some(single);
        }
        *cursor = end;
        Some(range)
    }

    pub fn get_unit_text(&self) -> Option<&'a str> {
        Some(&self.upper.unit?.text)
    }

    pub fn is_clock(&self) -> bool {
        self.upper.figure.kind == TokenKind::Clock
    }

    /// Returns the value of a single number.
    pub fn get_number(&self) -> Option<f64> {
        if self.lower.is_some() {
            None
        } else {
            Some(self.upper.value)
        }
    }

    /// Returns `None` for a number that measures something else, such as watts.
    pub fn to_size(self, context: QuantityContext) -> Option<Size> {
        let upper = self.resolve(self.upper, context)?;
        let size = match self.lower {
            None => Some(upper),
            Some(lower) => {
                let unit = lower.unit.or(self.upper.unit);
                let lower = self.resolve(Measure { unit, ..lower }, context)?;
                lower.extend_to(upper)
            }
        };
        Some(
            size.filter(|size| size.is_plausible())
                .unwrap_or(Size::Ambiguous),
        )
    }

    fn resolve(&self, measure: Measure, context: QuantityContext) -> Option<Size> {
        if let Some(duration) = measure.compound {
            return Some(Size::Duration(QuantityRange::exact(duration)));
        }
        let unit = if measure.figure.kind == TokenKind::Clock {
            self.resolve_clock_unit(measure, context)
        } else {
            match measure.unit {
                None => return self.resolve_bare_number(measure.value, context),
                Some(unit) if unit.text == "m" => self.resolve_m(measure.value, unit, context),
                // "800s" are repeats of 800 m.
                Some(unit) if unit.text == "s" && measure.value >= 200.0 => None,
                Some(unit) => Unit::parse(&unit.text),
            }
        };
        Some(unit.map_or(Size::Ambiguous, |unit| unit.multiply(measure.value)))
    }

    /// Returns the unit of a clock's last field. "1:20" ends in minutes and "45:00" in seconds,
    /// while "5:30" among other words is a pace or a time of day.
    fn resolve_clock_unit(&self, clock: Measure, context: QuantityContext) -> Option<Unit> {
        let seconds = Unit::parse("s");
        let minutes = Unit::parse("min");
        if clock.figure.text.matches(':').count() == 2 {
            return seconds;
        }
        if let Some(unit) = clock.unit {
            return if Unit::parse(&unit.text) == Unit::parse("h") {
                minutes
            } else {
                seconds
            };
        }
        if self.follows_repeat() {
            return seconds;
        }
        let first_field = clock.value / 60.0;
        let max_hours = match context.sport {
            _ if context.is_field_value => 12.0,
            Some(Sport::Ride) => 5.0,
            _ => 3.5,
        };
        let follows_clock = self
            .start
            .get_consumed()
            .iter()
            .any(|token| token.kind == TokenKind::Clock);
        if first_field < max_hours && !follows_clock {
            return minutes;
        }
        // "20:00 @ 5:30/km"
        let has_pace = first_field >= 10.0 && self.end.is_at("@");
        if context.is_field_value || has_pace || first_field >= 24.0 {
            seconds
        } else {
            None
        }
    }

    /// "m" is metres, minutes or miles. For most numbers, only one of them makes a workout.
    fn resolve_m(&self, value: f64, unit: &Token, context: QuantityContext) -> Option<Unit> {
        let is_round = value % 5.0 == 0.0;
        let is_repeat = self.follows_repeat() || self.end.is_at("x");
        let name = match context.sport {
            Some(Sport::Swim | Sport::Row) if value >= 100.0 || is_repeat => "metres",
            Some(Sport::Ride) if !is_repeat && !(is_round && value >= 30.0) => return None,
            Some(Sport::Run | Sport::Walk) | None => match value {
                // "Intervals 800m" gives the length of one repeat.
                200.0..=3200.0
                    if self.is_near("interval intervals reps speed")
                        && !self.is_near("x warm warmup wu") =>
                {
                    return None;
                }
                200.0.. => "metres",
                50.0.. if is_repeat => "metres",
                30.0.. => "min",
                _ if value.fract() > 0.0 || unit.is_capitalized => "mi",
                // As in Runna's "Easy run • 4km • 25m".
                _ if self.is_near("•") => "min",
                // In steps such as "10m warm-up" it is as often minutes.
                _ if is_repeat || self.is_near("warm warmup wu \n") => return None,
                _ if value < 15.0 || !is_round || self.is_near("long") => "mi",
                _ => return None,
            },
            _ if value < 400.0 => "min",
            _ => return None,
        };
        Unit::parse(name)
    }

    fn resolve_bare_number(&self, value: f64, context: QuantityContext) -> Option<Size> {
        if self
            .start
            .get_consumed()
            .last()
            .is_some_and(|token| token.text == "x")
        {
            // "9 x 400" is in metres, and "3 x 8" could be anything.
            let is_metres = value >= 100.0 && value % 25.0 == 0.0;
            return Some(if is_metres {
                Unit::parse("m")?.multiply(value)
            } else {
                Size::Ambiguous
            });
        }
        // "30/30" alternates two efforts.
        let starts_ratio = self.end.is_at("/")
            && self.end.is_at_attached()
            && self.end.peek_text(1).starts_with(char::is_numeric);
        if self.continues_word() || starts_ratio {
            return None;
        }
        let ends_step = self.end.peek().is_none() || self.end.is_at("+ , ; ( ) @ - / ! \n");
        let names_sport = Sport::from_word(self.end.peek_text(0)).is_some();
        if !ends_step && !names_sport && !self.end.is_at(PACE_WORDS) {
            return None;
        }
        let unit = context.implied_unit?;
        let is_valid = match (unit, context.sport) {
            (Unit::Duration(_), _) => true,
            (Unit::Distance(unit), sport) if self.could_be_minutes(value, unit, sport) => false,
            (_, Some(Sport::Ride)) => true,
            (_, None | Some(Sport::Run | Sport::Walk)) => value <= 100.0,
            _ => false,
        };
        Some(if is_valid {
            unit.multiply(value)
        } else {
            Size::Ambiguous
        })
    }

    /// Among distances, plans also write "30 tempo", "Walk 20" and "Bike 60" for minutes.
    fn could_be_minutes(&self, value: f64, unit: Distance, sport: Option<Sport>) -> bool {
        if value < 20.0 || value % 5.0 != 0.0 {
            return false;
        }
        match sport {
            Some(Sport::Ride) => value % 15.0 == 0.0 && self.is_near("bike spin cycle cycling"),
            Some(Sport::Walk) => true,
            _ if self.end.is_at("tempo threshold fartlek hills") => true,
            _ => unit * value > Distance::MARATHON && !self.is_near("long race ultra"),
        }
    }

    /// Returns true for the last number of "z2-3", "1'30" or "30/30".
    fn continues_word(&self) -> bool {
        let follows_word = match self.start.get_consumed() {
            [.., word, dash] if dash.text == "-" => {
                dash.is_attached && word.kind == TokenKind::Word
            }
            [.., previous] => previous.kind == TokenKind::Word || previous.is_any("' /"),
            [] => false,
        };
        follows_word && self.start.is_at_attached()
    }

    fn follows_repeat(&self) -> bool {
        self.start
            .get_consumed()
            .iter()
            .any(|token| token.text == "x")
    }

    /// Returns true if one of `texts` is anywhere in the same text.
    fn is_near(&self, texts: &str) -> bool {
        let mut tokens = self
            .start
            .get_consumed()
            .iter()
            .chain(self.end.get_remaining());
        tokens.any(|token| token.is_any(texts))
    }
}
