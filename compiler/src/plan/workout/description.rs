//! Reads a description: its labelled fields, and the steps at its start. The rest is advice.

use dropbag_values::sport::{NormalizedName, Sport};
use itertools::Itertools;

use super::quantity::QuantityContext;
use super::size::Size;
use super::steps::{Link, Step, parse_steps};
use super::tokens::{Cursor, Token, TokenKind};
use super::totals::{Totals, compute_totals, find_stated_totals};

const PLANNED_LABELS: &str = "planned_distance planned_time planned_duration distance_planned \
    time_planned duration_planned total total_distance total_time total_duration total_session";
const SIZE_LABELS: &str = "distance duration distanz strecke dauer duree distancia duracion distanza \
    durata afstand duur distans 距离";
/// These also label a time of day, so their value must have a unit.
const TIME_LABELS: &str = "time zeit tijd tid temps tiempo";
const SPORT_LABELS: &str = "workout_type activity_type sport type";

#[derive(Default)]
pub struct Description<'a> {
    /// Lines and sentences about the plan, as opposed to what was recorded.
    segments: Vec<&'a [Token]>,
    fields: Vec<Field<'a>>,
    has_recorded_values: bool,
    has_prose: bool,
}

/// "Planned Time: 1:20"
struct Field<'a> {
    label: NormalizedName,
    value: &'a [Token],
}

impl<'a> Description<'a> {
    pub fn parse(tokens: &'a [Token]) -> Self {
        let mut description = Self::default();
        let mut lines = tokens
            .split(|token| token.text == "\n")
            .filter(|line| !line.is_empty());
        while let Some(line) = lines.next() {
            let label = parse_field(line).map(|field| field.label);
            if label
                .as_ref()
                .is_some_and(|label| label.contains_phrase("actual completed"))
            {
                description.has_recorded_values = true;
                continue;
            }
            // Runna appends a summary of the recording.
            if label
                .as_ref()
                .is_some_and(|label| label.equals_any("summary"))
                && lines.clone().flatten().any(|token| token.text == "avg")
            {
                description.has_recorded_values = true;
                break;
            }
            description.has_prose |= label.is_none();
            description.segments.extend(split_sentences(line));
            let clauses = line.split(|token| token.is_any(", ; • ."));
            description.fields.extend(clauses.filter_map(parse_field));
        }
        description
    }

    /// Returns true for a recording that a feed lists although it was never planned.
    pub fn is_recording_only(&self) -> bool {
        let has_planned_value = self
            .fields
            .iter()
            .any(|field| field.label.contains_phrase("planned"));
        let has_sport_field = self.find_sport().is_some();
        self.has_recorded_values && has_sport_field && !has_planned_value && !self.has_prose
    }

    pub fn get_first_segment(&self) -> &'a [Token] {
        self.segments.first().copied().unwrap_or_default()
    }

    pub fn find_sport(&self) -> Option<Sport> {
        let field = self
            .fields
            .iter()
            .find(|field| field.label.equals_any(SPORT_LABELS))?;
        field
            .value
            .iter()
            .find_map(|token| Sport::from_word(&token.text))
    }

    /// Returns the sport of the first clause, as in "Easy ride, flat", if no other is named.
    pub fn find_opening_sport(&self) -> Option<Sport> {
        let tokens = self.segments.iter().copied().flatten();
        let sports = tokens.filter_map(|token| Sport::from_word(&token.text));
        let endurance_sports =
            sports.filter(|sport| !matches!(sport, Sport::Strength | Sport::Yoga | Sport::Other));
        let sport = endurance_sports.unique().exactly_one().ok()?;
        let mut opening = self
            .get_first_segment()
            .iter()
            .take_while(|token| !token.is_any(", ; ( + - or after before from with then no"));
        let is_opening = opening.any(|token| Sport::from_word(&token.text) == Some(sport));
        let is_endurance = matches!(sport, Sport::Ride | Sport::Swim | Sport::Row | Sport::Walk);
        let is_step = self
            .parse_steps(QuantityContext::default())
            .iter()
            .filter(|step| step.has_figure())
            .count()
            > 1;
        (is_endurance && is_opening && !is_step).then_some(sport)
    }

    /// Returns the figures that are called the plan or the total.
    pub fn find_planned_totals(&self, context: QuantityContext) -> Totals {
        let mut totals =
            self.find_labelled_totals(|field| field.label.equals_any(PLANNED_LABELS), context);
        for segment in &self.segments {
            if segment.iter().any(|token| token.text.starts_with("total")) {
                totals = totals.or(find_stated_totals(&parse_steps(segment, context)));
            }
        }
        totals
    }

    /// Returns the figures of fields such as "Distance: 8 km", and of a bulleted headline.
    pub fn find_field_totals(&self, context: QuantityContext) -> Totals {
        let totals = self.find_labelled_totals(is_size_field, context);
        let headline = self.get_first_segment();
        if headline.iter().skip(1).any(|token| token.text == "•") {
            let mut steps = parse_steps(headline, context);
            // A labelled figure, as in "Base • Goal: 3:00", measures something else.
            if headline.iter().any(|token| token.text == ":") {
                steps.retain(|step| step.get_bare_size().is_some());
            }
            return totals.or(compute_totals(&steps, context.sport));
        }
        totals
    }

    /// Returns the first segment's steps, those of the list that continues it, and any later
    /// warm-up or cool-down.
    pub fn parse_steps(&self, context: QuantityContext) -> Vec<Step<'a>> {
        let mut steps: Vec<Step> = Vec::new();
        let mut is_in_list = true;
        for (index, segment) in self.segments.iter().enumerate() {
            let is_list_item = has_bullet(segment);
            let segment = strip_list_marker(segment);
            let mut segment_steps = parse_steps(segment, context);
            let has_figure = segment_steps.iter().any(Step::has_figure);
            let is_outer_step = segment_steps
                .iter()
                .any(|step| step.is_warm_up_or_cool_down() && step.has_figure());
            let starts_with_figure = segment.first().is_some_and(Token::is_figure);
            let follows_warm_up =
                steps.iter().any(Step::is_warm_up) && !steps.iter().any(is_cool_down);
            let is_heading =
                index == 0 && !has_figure && segment.last().is_some_and(|token| token.text == ":");
            is_in_list &= index == 0 || is_outer_step || starts_with_figure || follows_warm_up;
            if is_in_list || is_outer_step {
                if let Some(first) = segment_steps.first_mut()
                    && follows_warm_up
                {
                    first.link = Link::Sequence;
                }
                steps.append(&mut segment_steps);
            } else if is_list_item && has_figure && has_bullet(self.get_first_segment()) {
                // The first item of a list of steps is not the whole.
                steps.push(Step {
                    link: Link::Sequence,
                    size: Some(Size::Ambiguous),
                    ..Step::default()
                });
            }
            is_in_list &= has_figure || is_heading;
        }
        steps
    }

    fn find_labelled_totals(
        &self,
        is_selected: impl Fn(&Field) -> bool,
        context: QuantityContext,
    ) -> Totals {
        let context = QuantityContext {
            is_field_value: true,
            ..context
        };
        let mut totals = Totals::default();
        for field in self.fields.iter().filter(|field| is_selected(field)) {
            if let Some(Step {
                size,
                repeat: None,
                leading_word_count: 0..=1,
                ..
            }) = parse_steps(field.value, context).first()
            {
                totals = totals.or((*size).into());
            }
        }
        totals
    }
}

fn is_size_field(field: &Field) -> bool {
    let has_clock = field
        .value
        .iter()
        .any(|token| token.kind == TokenKind::Clock);
    field.label.equals_any(SIZE_LABELS) || (field.label.equals_any(TIME_LABELS) && !has_clock)
}

fn is_cool_down(step: &Step) -> bool {
    step.is_warm_up_or_cool_down() && !step.is_warm_up()
}

/// The label is the last run of words before the last such colon, as in "Week 1: Distance: 5 km".
fn parse_field(clause: &[Token]) -> Option<Field<'_>> {
    let is_separator = |token: &Token| token.is_any(": =");
    let mut colon_index = clause.iter().position(is_separator)?;
    if clause.get(colon_index + 2).is_some_and(is_separator) && !clause[colon_index + 1].is_figure()
    {
        colon_index += 2;
    }
    let label_tokens = clause[..colon_index]
        .rsplit(|token| token.kind != TokenKind::Word)
        .next()?;
    let words: Vec<&str> = label_tokens
        .iter()
        .map(|token| token.text.as_str())
        .collect();
    Some(Field {
        label: NormalizedName::new(&words.join(" ")),
        value: &clause[colon_index + 1..],
    })
}

/// Splits at full stops that are followed by a space and a capital or a figure.
fn split_sentences(line: &[Token]) -> Vec<&[Token]> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for (index, [previous, stop, next]) in line.array_windows().enumerate() {
        let is_abbreviation =
            previous.is_any("w approx ca incl") || (index == 0 && previous.is_figure());
        if stop.is_any(". !")
            && !is_abbreviation
            && !next.is_attached
            && (next.is_capitalized || next.is_figure())
        {
            sentences.push(&line[start..=index]);
            start = index + 2;
        }
    }
    sentences.push(&line[start..]);
    sentences
}

fn has_bullet(segment: &[Token]) -> bool {
    segment.first().is_some_and(|token| token.is_any("- •"))
}

/// Removes the "-", "•" or "1." at the start of a list item.
fn strip_list_marker(segment: &[Token]) -> &[Token] {
    let mut cursor = Cursor::new(segment);
    if cursor.is_at_kind(TokenKind::Number) && matches!(cursor.peek_text(1), "." | ")") {
        cursor.advance();
    }
    while !cursor.is_at("(") && cursor.accept_kind(TokenKind::Symbol).is_some() {}
    cursor.get_remaining()
}
