//! Computes a workout's whole distance and duration from its steps. A part is never the whole.

use dropbag_pack::plan::{Effort, QuantityRange};
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed};

use super::effort::find_named_effort;
use super::size::Size;
use super::sport::find_step_sport;
use super::steps::{Link, Step};
use super::tokens::is_listed;

/// Sizes that differ by less are one size in two units, as in "10 km (6.2 mi)".
const UNIT_ROUNDING_RATIO: f64 = 1.05;
/// A longer first step is not a warm-up.
const MAX_WARM_UP: Distance = Distance::from_kilometres(7.0);
/// A shorter run or ride is one repeat.
const MIN_WORKOUT_DISTANCE: Distance = Distance::from_kilometres(0.8);
const MAX_STRIDE: Distance = Distance::from_kilometres(0.12);
/// A closing total is rounded, so it can be a little less than the sum of its steps.
const MIN_CLOSING_RATIO: f64 = 0.9;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Totals {
    pub distance: Option<QuantityRange<Distance>>,
    pub duration: Option<QuantityRange<Elapsed>>,
}

impl From<Option<Size>> for Totals {
    fn from(size: Option<Size>) -> Self {
        match size {
            Some(Size::Distance(distance)) => Self {
                distance: Some(distance),
                duration: None,
            },
            Some(Size::Duration(duration)) => Self {
                distance: None,
                duration: Some(duration),
            },
            _ => Self::default(),
        }
    }
}

impl Totals {
    /// Fills each absent figure from `fallback`.
    pub fn or(self, fallback: Self) -> Self {
        Self {
            distance: self.distance.or(fallback.distance),
            duration: self.duration.or(fallback.duration),
        }
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// A figure that either side lacks is absent from the sum.
    pub fn add(self, other: Self) -> Self {
        let mut sum = Self::default();
        if let (Some(own), Some(other)) = (self.distance, other.distance) {
            sum.distance = Some(own + other);
        }
        if let (Some(own), Some(other)) = (self.duration, other.duration) {
            sum.duration = Some(own + other);
        }
        sum
    }

    fn multiply(self, count: f64) -> Self {
        Self {
            distance: self.distance.map(|range| range * count),
            duration: self.duration.map(|range| range * count),
        }
    }
}

/// Returns the figures that are called a total, as in "8 km total" or "(total 14-21 km)".
pub fn find_stated_totals(steps: &[Step]) -> Totals {
    let mut totals = Totals::default();
    for step in steps {
        let is_total = step.contains_phrase("total totalt gesamt insgesamt totaal totale");
        let is_other_total = step.contains_phrase("week weekly body hard tempo work");
        if is_total && !is_other_total && step.repeat.is_none() {
            totals = totals.or(step.size.into());
        }
        totals = totals.or(find_stated_totals(&step.body));
    }
    totals
}

pub fn compute_totals(steps: &[Step], sport: Option<Sport>) -> Totals {
    let stated = find_stated_totals(steps);
    if !stated.is_empty() {
        return stated;
    }
    // "Option 1" and "Option 2" are not both done.
    if steps
        .iter()
        .filter(|step| step.contains_phrase("option"))
        .count()
        > 1
    {
        return Totals::default();
    }
    let mut steps: Vec<&Step> = steps.iter().collect();
    let mut closing = Totals::default();
    while let Some(size) = find_closing_total(&steps) {
        closing = closing.or(Some(size).into());
        steps.pop();
    }
    steps.retain(|step| counts_toward(step, sport));
    let mut totals = closing.or(combine_steps(&steps, sport));
    if matches!(sport, None | Some(Sport::Run | Sport::Ride)) {
        totals
            .distance
            .take_if(|range| range.max < MIN_WORKOUT_DISTANCE);
    }
    totals
}

/// Returns true if `steps` have a warm-up, and one of them has the size in `totals`. A title such
/// as "30 min tempo" then names only the main set.
pub fn is_main_set(totals: Totals, steps: &[Step]) -> bool {
    let mut measured_steps = steps.iter().filter(|step| step.size.is_some());
    measured_steps.next().is_some_and(Step::is_warm_up)
        && measured_steps.any(|step| Totals::from(step.size) == totals)
}

/// Returns the last step's size if it is set apart and sums up the others, as in
/// "2 mi warm-up, 8 x 400 m (9 mi)" or "Easy 8 km, 45 min".
fn find_closing_total(steps: &[&Step]) -> Option<Size> {
    let (last, earlier) = steps.split_last()?;
    let total = last.get_bare_size()?;
    if !matches!(last.link, Link::Aside | Link::Comma)
        || !earlier.iter().any(|step| step.has_figure())
    {
        return None;
    }
    let mut summed_fraction = 0.0;
    let mut figure_count = 0;
    for step in earlier {
        let Some(size) = step.size else { continue };
        figure_count += 1;
        let count = step.repeat.and_then(|repeat| repeat.count).unwrap_or(1.0);
        let fraction = size.divide_by(total).unwrap_or(0.0) * count;
        if fraction * UNIT_ROUNDING_RATIO >= 1.0 {
            return None;
        }
        summed_fraction += fraction;
    }
    // After a comma, the last of "10 min, 5 x 3 min, 2 km" is only another step.
    let is_set_apart = last.link == Link::Aside || figure_count == 1;
    (is_set_apart && summed_fraction * MIN_CLOSING_RATIO <= 1.0).then_some(total)
}

/// Returns false for strides, and for the other sport of "run 8 km + core 20 min".
fn counts_toward(step: &Step, sport: Option<Sport>) -> bool {
    let is_short =
        matches!(step.size, Some(Size::Distance(distance)) if distance.max <= MAX_STRIDE);
    let is_added_sprint = is_short && step.link == Link::Sequence && step.repeat.is_some();
    if step.is_strides() || (is_added_sprint && matches!(sport, None | Some(Sport::Run))) {
        return false;
    }
    match (sport, find_step_sport(step)) {
        (_, None) | (Some(Sport::Other), _) => true,
        (None | Some(Sport::Run), Some(Sport::Run | Sport::Walk)) => true,
        (None, Some(_)) => false,
        (Some(sport), Some(step_sport)) => {
            sport == step_sport || sport.get_legs().contains(&step_sport)
        }
    }
}

fn combine_steps(steps: &[&Step], sport: Option<Sport>) -> Totals {
    let Some(lead_index) = steps.iter().position(|step| step.has_figure()) else {
        return Totals::default();
    };
    let (before, [lead, after @ ..]) = steps.split_at(lead_index) else {
        return Totals::default();
    };
    // "Long run with 5 km at marathon pace", or "Warm-up + 5 km tempo".
    let is_main_set =
        lead.link == Link::Sequence || !lead.words.is_empty() || lead.repeat.is_some();
    if lead.link == Link::Within || (is_main_set && before.iter().any(|step| step.is_warm_up())) {
        return Totals::default();
    }
    if lead.size.is_none() && lead.repeat.is_none() && !after.iter().any(|step| step.has_figure()) {
        return compute_totals(&lead.body, sport);
    }
    if contains_later_steps(lead, after) {
        return lead.size.into();
    }
    if has_unmeasured_step(after) {
        return Totals::default();
    }

    let mut parts = vec![*lead];
    let later_parts = after.iter().filter(|step| is_next_step(step, lead));
    parts.extend(later_parts.skip_while(|step| repeats_headline(step, lead)));
    if is_headline(&parts) {
        return lead.size.into();
    }
    let is_own_session =
        steps.len() == 1 && lead.leading_word_count > 0 && lead.contains_phrase("run ride swim");
    let has_no_main_set =
        parts.iter().all(|step| step.is_warm_up_or_cool_down()) && !is_own_session;
    let has_only_repeats = parts.iter().all(|step| step.repeat.is_some());
    if has_no_main_set || has_only_repeats {
        return Totals::default();
    }
    sum_steps(parts, sport)
}

/// Returns true for the first step of "12 km with 5 km at tempo" or "10 km: 2 km warm-up, ...".
fn contains_later_steps(lead: &Step, later: &[&Step]) -> bool {
    if lead.repeat.is_some()
        || lead.is_warm_up()
        || later.iter().any(|step| step.contains_phrase("pm"))
    {
        return false;
    }
    let mut candidates = later.iter().filter(|step| step.link != Link::Aside);
    let Some(next) = candidates.next() else {
        return false;
    };
    // "8 km - warm up, then 5 x 1 km"
    let opens_details =
        next.follows_dash && !next.has_figure() && lead.words.len() == lead.leading_word_count;
    next.link == Link::Within || opens_details
}

/// Returns true for "2 km easy + hills", but not for "12 km, slow and steady".
fn has_unmeasured_step(later_steps: &[&Step]) -> bool {
    let mut is_in_remark = false;
    for step in later_steps {
        if step.has_figure() {
            is_in_remark = false;
        } else if step.link != Link::Sequence {
            is_in_remark = step.link == Link::Comma && !step.follows_dash;
        } else if step.is_warm_up_or_cool_down() || (!is_in_remark && is_hard_step(step)) {
            return true;
        }
    }
    false
}

fn is_hard_step(step: &Step) -> bool {
    step.contains_phrase("hills") || find_named_effort(&step.words) > Some(Effort::Easy)
}

fn is_next_step(step: &Step, lead: &Step) -> bool {
    if !step.has_figure() || !matches!(step.link, Link::Comma | Link::Sequence) {
        return false;
    }
    let (Some(size), Some(lead_size), Link::Comma) = (step.get_bare_size(), lead.size, step.link)
    else {
        return true;
    };
    // "5 km / 3.1 mi"
    let is_other_unit = |ratio: f64| ratio != 1.0 && ratio.max(1.0 / ratio) < UNIT_ROUNDING_RATIO;
    !size.divide_by(lead_size).is_some_and(is_other_unit)
}

/// Some exporters write a workout's title and then its description, which says the same.
fn repeats_headline(step: &Step, lead: &Step) -> bool {
    let has_same_words = step.words.is_empty() || step.words == lead.words;
    lead.leading_word_count > 0
        && step.link == Link::Comma
        && step.size == lead.size
        && has_same_words
        && step.repeat.is_none()
}

/// Returns true if the first part is the whole, as in "Long run 20 km, 5 km at marathon pace".
/// In "2 km easy, 5 km tempo" its own pace shows that it is a step.
fn is_headline(parts: &[&Step]) -> bool {
    let [lead, later @ ..] = parts else {
        return false;
    };
    let (Some(lead_size), Some(second)) = (lead.size, later.first()) else {
        return false;
    };
    let trailing_words = &lead.words[lead.leading_word_count..];
    let has_own_pace = find_named_effort(trailing_words).is_some()
        || trailing_words
            .iter()
            .any(|word| is_listed(word, "jog walk am e ez"));
    let second_sport = find_step_sport(second);
    let changes_sport =
        second_sport.is_some_and(|sport| Some(sport) != find_step_sport(lead).or(Some(Sport::Run)));
    let is_step = lead.repeat.is_some() || lead.is_warm_up() || has_own_pace || changes_sport;
    if is_step || second.link == Link::Sequence || second.contains_phrase("pm") {
        return false;
    }
    // In "3 km, 6 x 1 min, 2 km" the first part is the warm-up.
    if later.len() > 1 && !second.is_warm_up() {
        return false;
    }
    let mut covered_fraction = 0.0;
    for step in later {
        let count = step.repeat.and_then(|repeat| repeat.count).unwrap_or(1.0);
        covered_fraction += step
            .size
            .and_then(|size| size.divide_by(lead_size))
            .unwrap_or(0.0)
            * count;
    }
    let is_long = matches!(lead_size, Size::Distance(distance) if distance.min > MAX_WARM_UP);
    let could_be_warm_up = lead.leading_word_count == 0 && second.repeat.is_some() && !is_long;
    !could_be_warm_up && covered_fraction < UNIT_ROUNDING_RATIO
}

fn sum_steps<'a>(steps: impl IntoIterator<Item = &'a Step<'a>>, sport: Option<Sport>) -> Totals {
    let step_totals = steps.into_iter().map(|step| measure_step(step, sport));
    step_totals.reduce(Totals::add).unwrap_or_default()
}

/// A repeat is measured only with its recoveries, one to a repetition.
fn measure_step(step: &Step, sport: Option<Sport>) -> Totals {
    let repetition = match step.size {
        Some(size) => Some(size).into(),
        None => sum_steps(step.body.iter().filter(|step| step.has_figure()), sport),
    };
    let Some(repeat) = step.repeat else {
        return repetition;
    };
    let Some(count) = repeat.count.filter(|count| (1.0..=1000.0).contains(count)) else {
        return Totals::default();
    };
    let with_recovery = match repeat.recovery {
        // A swimmer rests at the wall.
        None | Some(Size::Duration(_)) if sport == Some(Sport::Swim) => Totals {
            duration: None,
            ..repetition
        },
        None if step.body.len() > 1 => repetition,
        recovery => repetition.add(recovery.into()),
    };
    with_recovery.multiply(count)
}
