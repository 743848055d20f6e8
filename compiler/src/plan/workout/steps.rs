//! Parses a workout's terms into steps.
//!
//! ```text
//! steps  = step {link step}
//! step   = {word} (size | repeat) {word} ["(" steps ")"]
//! repeat = count "x" (size | "(" steps ")") [recovery]  |  (size | "(" steps ")") "x" count
//! link   = "+" | "then" | "," | "with" | "or" | ...
//! ```

use std::iter::Peekable;
use std::mem;

use dropbag_values::sport::NormalizedName;
use dropbag_values::units::Elapsed;

use super::quantity::QuantityContext;
use super::size::Size;
use super::terms::{Term, parse_terms};
use super::tokens::{Token, is_listed};

/// Deeper parentheses are ignored, which bounds the recursion.
const MAX_NESTING_DEPTH: usize = 4;
/// In "6 x 800 m (2 min)" the time is a recovery, because it is shorter than any workout.
const MAX_RECOVERY: Elapsed = Elapsed::from_minutes(15.0);

pub const WARM_UP_PHRASES: &str = "warm_up warmup wu einlaufen aufwarmen echauffement calentamiento \
                               aquecimento warming_up riscaldamento inlopen uppvarmning oppvarming";
pub const COOL_DOWN_PHRASES: &str = "cool_down cooldown warm_down warmdown cd auslaufen retour_au_calme \
                                 enfriamiento desaquecimento defaticamento uitlopen nedvarvning nedjogg";
const RECOVERY_PHRASES: &str = "rest rests rec recovery recoveries recover between float off pause \
                                trabpause recup vila";

/// How a step is joined to the one before it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Link {
    /// A comma, a dash, a line break or nothing: the next step, or a detail of this one.
    #[default]
    Comma,
    /// "+" or "then": certainly the next step.
    Sequence,
    /// "with" or a colon: a part of the step before.
    Within,
    /// "or".
    Alternative,
    /// Parentheses, or a bullet.
    Aside,
}

#[derive(Debug, Clone, Default)]
pub struct Step<'a> {
    pub link: Link,
    /// The link is a dash, which can open a list of details as a colon does.
    pub follows_dash: bool,
    pub words: Vec<&'a str>,
    /// How many of `words` precede the size.
    pub leading_word_count: usize,
    pub size: Option<Size>,
    pub repeat: Option<Repeat>,
    /// The steps in its parentheses, if they stand for its size.
    pub body: Vec<Step<'a>>,
}

#[derive(Debug, Clone, Copy)]
pub struct Repeat {
    pub count: Option<f64>,
    pub recovery: Option<Size>,
}

impl Step<'_> {
    pub fn has_figure(&self) -> bool {
        self.size.is_some() || self.repeat.is_some() || self.body.iter().any(Step::has_figure)
    }

    pub fn has_distance(&self) -> bool {
        matches!(self.size, Some(Size::Distance(_)))
    }

    pub fn contains_phrase(&self, phrases: &str) -> bool {
        NormalizedName::new(&self.words.join(" ")).contains_phrase(phrases)
    }

    pub fn is_warm_up(&self) -> bool {
        self.contains_phrase(WARM_UP_PHRASES)
    }

    pub fn is_warm_up_or_cool_down(&self) -> bool {
        self.is_warm_up() || self.contains_phrase(COOL_DOWN_PHRASES)
    }

    /// Returns true for strides and the like, which are too short to change a workout.
    pub fn is_strides(&self) -> bool {
        let is_short = self.repeat.is_some() || self.size.is_none();
        is_short
            && self
                .contains_phrase("strides hill_sprints pickups pick_ups accelerations steigerungen")
    }

    /// Returns the size of a step that is nothing else, such as "(9 mi)".
    pub fn get_bare_size(&self) -> Option<Size> {
        let is_bare = self
            .words
            .iter()
            .all(|word| is_listed(word, "about approx ca"));
        if is_bare && self.repeat.is_none() {
            self.size
        } else {
            None
        }
    }

    fn is_empty(&self) -> bool {
        self.words.is_empty() && !self.has_figure() && self.body.is_empty()
    }
}

pub fn parse_steps(tokens: &[Token], context: QuantityContext) -> Vec<Step<'_>> {
    let mut terms = parse_terms(tokens, context).into_iter().peekable();
    parse_step_list(&mut terms, 0)
}

type Terms<'a> = Peekable<std::vec::IntoIter<Term<'a>>>;

/// Parses up to the closing parenthesis, or the end.
fn parse_step_list<'a>(terms: &mut Terms<'a>, depth: usize) -> Vec<Step<'a>> {
    let mut list = StepList::default();
    while let Some(term) = terms.next() {
        match term {
            Term::Symbol(")") if depth > 0 => break,
            Term::Symbol("(") if depth < MAX_NESTING_DEPTH => {
                let group = parse_step_list(terms, depth + 1);
                let is_repeated = matches!(terms.peek(), Some(Term::RepeatSuffix(_)));
                list.add_group(group, is_repeated);
            }
            Term::Size(size) => list.add_size(size),
            Term::RepeatPrefix(count) => list.add_repeat_prefix(count),
            Term::RepeatSuffix(count) => list.multiply_current(count),
            Term::Word(text) | Term::Symbol(text) => {
                let precedes_figure =
                    matches!(terms.peek(), Some(Term::Size(_) | Term::RepeatPrefix(_)));
                if let Some(link) = parse_link(text, &list.current, precedes_figure) {
                    list.start_step(link);
                    list.current.follows_dash |= text == "-";
                } else if let Term::Word(word) = term {
                    list.current.words.push(word);
                }
            }
        }
    }
    list.start_step(Link::Comma);
    attach_recoveries(list.steps)
}

fn parse_link(text: &str, current: &Step, precedes_figure: bool) -> Option<Link> {
    let has_size = current.size.is_some() || !current.body.is_empty();
    match text {
        "+" | "&" | "→" | "then" | "and" | "plus" | "und" | "dann" | "et" | "puis" => {
            Some(Link::Sequence)
        }
        "," | ";" | "." | "!" | "-" | "\n" => Some(Link::Comma),
        "/" if has_size => Some(Link::Comma),
        "or" | "oder" | "ou" => Some(Link::Alternative),
        "•" | "=" => Some(Link::Aside),
        ":" if has_size => Some(Link::Within),
        "of" | "as" if has_size && precedes_figure => Some(Link::Within),
        "w" | "incl" | "inc" | "including" | "inkl" | "dont" => Some(Link::Within),
        "with" | "mit" | "avec" | "con" | "med" => {
            // "Run with Sam 8 km" is one step, and "Run with 4 km at tempo" is two.
            (has_size || precedes_figure || current.is_empty()).then_some(Link::Within)
        }
        _ => None,
    }
}

#[derive(Default)]
struct StepList<'a> {
    steps: Vec<Step<'a>>,
    current: Step<'a>,
    /// They are listed after `current`, which words after their parentheses still describe.
    asides: Vec<Step<'a>>,
}

impl<'a> StepList<'a> {
    fn start_step(&mut self, link: Link) {
        if self.current.is_empty() && self.asides.is_empty() {
            // In ", then" and "w." the word decides.
            if link != Link::Comma {
                self.current.link = link;
            }
            return;
        }
        let finished = mem::replace(
            &mut self.current,
            Step {
                link,
                ..Step::default()
            },
        );
        if !finished.is_empty() {
            self.steps.push(finished);
        }
        self.steps.append(&mut self.asides);
    }

    fn add_size(&mut self, size: Size) {
        if self.current.size.is_some() || !self.current.body.is_empty() {
            self.start_step(Link::Comma);
        }
        let current = &mut self.current;
        // "w/ Sam 8 km" only says who else is there.
        let follows_figure = self.steps.iter().any(Step::has_figure);
        if current.link == Link::Within && !follows_figure && !current.words.is_empty() {
            current.link = Link::Comma;
        }
        current.size = Some(size);
        current.leading_word_count = current.words.len();
    }

    fn add_repeat_prefix(&mut self, count: Option<f64>) {
        if self.current.size.is_some() || !self.current.body.is_empty() {
            self.start_step(Link::Comma);
        }
        self.multiply_current(count);
    }

    /// The counts of "2 x 6 x 300 m" multiply.
    fn multiply_current(&mut self, count: Option<f64>) {
        let count = match (self.current.repeat, count) {
            (None, _) => count,
            (
                Some(Repeat {
                    count: Some(outer), ..
                }),
                Some(inner),
            ) => Some(outer * inner),
            _ => None,
        };
        self.current.repeat = Some(Repeat {
            count,
            recovery: None,
        });
    }

    fn add_group(&mut self, mut group: Vec<Step<'a>>, is_repeated: bool) {
        let awaits_body = self.current.repeat.is_some()
            && self.current.size.is_none()
            && self.current.body.is_empty();
        if awaits_body || is_repeated {
            if self.current.size.is_some() {
                self.start_step(Link::Comma);
            }
            self.current.body = group;
            return;
        }
        // "2 km (x4)"
        if let Some(Step {
            repeat: Some(repeat),
            size: None,
            words,
            body,
            ..
        }) = group.first()
            && words.is_empty()
            && body.is_empty()
        {
            self.multiply_current(repeat.count);
            group.remove(0);
        }
        if group.len() > 1 {
            self.asides.push(Step {
                link: Link::Aside,
                body: group,
                ..Step::default()
            });
        } else if let Some(mut aside) = group.pop() {
            if aside.link == Link::Comma {
                aside.link = Link::Aside;
            }
            self.asides.push(aside);
        }
    }
}

/// Moves each recovery into its repeat, and drops the alternatives to a step that has a figure.
fn attach_recoveries(steps: Vec<Step>) -> Vec<Step> {
    let mut attached: Vec<Step> = Vec::new();
    let mut steps = steps.into_iter().peekable();
    while let Some(step) = steps.next() {
        if let Some(previous) = attached.last_mut() {
            if step.link == Link::Alternative && previous.has_figure() {
                continue;
            }
            let is_last = steps.peek().is_none();
            if is_recovery(&step, previous.size, is_last)
                && let Some(repeat) = &mut previous.repeat
            {
                repeat.recovery = step.size;
                continue;
            }
        }
        attached.push(step);
    }
    attached
}

/// Returns true if `step` would be the recovery of a repeat of `repeat_size` just before it.
fn is_recovery(step: &Step, repeat_size: Option<Size>, is_last: bool) -> bool {
    let Some(size) = step.size else { return false };
    if step.repeat.is_some() || step.is_warm_up_or_cool_down() {
        return false;
    }
    if step.link == Link::Within || step.contains_phrase(RECOVERY_PHRASES) {
        return true;
    }
    let ratio = repeat_size.and_then(|repeat_size| size.divide_by(repeat_size));
    let is_short = match size {
        Size::Duration(duration) => duration.max < MAX_RECOVERY,
        _ => ratio.is_some_and(|ratio| ratio <= 1.0),
    };
    match step.link {
        Link::Aside => is_short,
        Link::Comma => is_short && !is_last && step.contains_phrase("jog easy walk"),
        _ => false,
    }
}
