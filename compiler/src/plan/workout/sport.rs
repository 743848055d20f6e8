//! Finds the sport that a workout's title names.

use dropbag_values::sport::{NormalizedName, Sport};
use itertools::Itertools;

use super::effort::find_named_effort;
use super::steps::{Link, Step};
use super::tokens::Token;

pub fn find_step_sport(step: &Step) -> Option<Sport> {
    let mut fallback = None;
    for (index, &word) in step.words.iter().enumerate() {
        let precedes_sport = step
            .words
            .get(index + 1)
            .is_some_and(|next| Sport::from_word(next).is_some());
        match Sport::from_word(word) {
            Some(Sport::Other | Sport::Transition) | None => {}
            // These give way in "gym bike", "strength ride", "tri club swim" and "walk-run".
            Some(sport @ (Sport::Triathlon | Sport::Walk)) => fallback = fallback.or(Some(sport)),
            Some(sport @ Sport::Strength) if word == "gym" || precedes_sport => {
                fallback = fallback.or(Some(sport))
            }
            Some(sport) => return Some(sport),
        }
    }
    if fallback.is_some() {
        return fallback;
    }
    if let Some(sport) = step.words.iter().find_map(|word| find_implied_sport(word)) {
        return Some(sport);
    }
    Sport::from_title(&step.words.join(" "))
        .filter(|sport| !matches!(sport, Sport::Other | Sport::Transition))
}

/// Words that imply a sport in a plan, but not in a race's name or an activity's title.
fn find_implied_sport(word: &str) -> Option<Sport> {
    match word {
        "core" | "lift" | "kraft" | "stabi" | "gainage" => Some(Sport::Strength),
        "mobility" | "mobilidade" | "movilidad" | "mobilite" | "stretch" | "stretching"
        | "dehnen" => Some(Sport::Yoga),
        "zwift" | "rouvy" | "turbo" | "rad" | "hometrainer" | "rodillo" | "rulli" => {
            Some(Sport::Ride)
        }
        "pool" | "ows" | "piscine" | "piscina" => Some(Sport::Swim),
        "langpass" | "duurloop" | "rodagem" | "longao" | "wybieganie" | "rozbieganie" => {
            Some(Sport::Run)
        }
        "ramble" => Some(Sport::Walk),
        _ => find_compound_sport(word),
    }
}

/// Returns the sport of a compound such as "Zwemtraining" or "Laufeinheit".
fn find_compound_sport(word: &str) -> Option<Sport> {
    let suffixes = ["training", "trening", "traning", "traening", "einheit"];
    let stem = suffixes
        .into_iter()
        .find_map(|suffix| word.strip_suffix(suffix))?;
    Sport::from_type_name(stem)
}

/// `steps` are parsed from `tokens`.
pub fn find_title_sport(tokens: &[Token], steps: &[Step], name: &NormalizedName) -> Option<Sport> {
    let main_steps = steps
        .iter()
        .filter(|step| step.link != Link::Within)
        .collect_vec();
    if name.contains_phrase("aqua_jog aqua_jogging pool_run pool_running") {
        return Some(Sport::Other);
    }
    if is_multisport(&main_steps, name) {
        return Some(Sport::Triathlon);
    }
    let is_cross_training = name
        .contains_phrase("cross_train cross_training crosstrain crosstraining elliptical")
        || name.starts_with_phrase("cross xt x_train x_training")
            && !name.starts_with_phrase("cross_country");
    match find_main_sport(&main_steps) {
        // "Cross-train 40 min, stretch"
        Some(Sport::Yoga) if is_cross_training && name.starts_with_phrase("cross") => {
            return Some(Sport::Other);
        }
        Some(sport) => return Some(sport),
        None => {}
    }
    let has_distance = steps.iter().any(Step::has_distance);
    let mut emoji_sports = tokens
        .iter()
        .flat_map(|token| token.text.chars())
        .filter_map(Sport::from_emoji);
    // "💪" also decorates runs.
    if let Some(sport) = emoji_sports.find(|&sport| sport != Sport::Strength || !has_distance) {
        return Some(sport);
    }
    if is_cross_training {
        return Some(Sport::Other);
    }
    // In French, "course" is a run. In English, it seldom starts a title that has a quantity.
    let is_french_run = name.starts_with_phrase("course") && steps.iter().any(Step::has_figure);
    let is_running =
        name.contains_stem("marathon_ _strides_ _fartlek_ _parkrun_ _shakeout_ _shake_out_");
    (is_french_run || is_running).then_some(Sport::Run)
}

fn is_multisport(steps: &[&Step], name: &NormalizedName) -> bool {
    let is_leg = |sport: &Sport| Sport::Triathlon.get_legs().contains(sport);
    let named_leg_count = name
        .iter_words()
        .filter_map(Sport::from_word)
        .filter(is_leg)
        .unique()
        .count();
    if name.contains_phrase("brick koppeltraining")
        && !name.contains_phrase("off_the_bike off_bike")
    {
        return named_leg_count != 1;
    }
    if named_leg_count == 0 {
        return name.contains_phrase("ironman 70_3 140_6")
            && !name.contains_phrase("70_3_km 70_3_mi");
    }
    let mut legs = Vec::new();
    for step in steps {
        let is_part =
            step.link == Link::Sequence || (step.link == Link::Comma && step.has_figure());
        if legs.is_empty() || is_part {
            legs.extend(find_step_sport(step).filter(is_leg));
        }
    }
    legs.into_iter().unique().count() > 1
}

fn find_main_sport(steps: &[&Step]) -> Option<Sport> {
    let mut main_sport = None;
    let mut follows_figure = false;
    let mut follows_effort = false;
    for step in steps {
        let step_sport = find_step_sport(step);
        let is_added = step.link == Link::Sequence || follows_figure;
        main_sport = match (main_sport, step_sport) {
            // "Bike or swim" leaves the choice open.
            (Some(first), Some(second)) if step.link == Link::Alternative && first != second => {
                Some(Sport::Other)
            }
            // In "5 km + core" and "6 x 400 m, walk back", the later words are details.
            (None, Some(Sport::Strength | Sport::Yoga | Sport::Walk))
                if follows_figure && steps.len() > 1 && is_detail(step) =>
            {
                None
            }
            // "Easy + core"
            (None, Some(Sport::Strength | Sport::Yoga))
                if follows_effort && step.link == Link::Sequence =>
            {
                None
            }
            (None, _) => step_sport,
            // In "Strength + 6 km run" the run is the main part.
            (Some(Sport::Strength | Sport::Yoga), Some(Sport::Strength | Sport::Yoga)) => {
                main_sport
            }
            (Some(Sport::Strength | Sport::Yoga), _) if is_added && step.has_distance() => {
                step_sport
            }
            (Some(Sport::Strength | Sport::Yoga), Some(_)) if is_added && step.has_figure() => {
                step_sport
            }
            (Some(Sport::Walk), Some(Sport::Run)) if step.has_figure() => step_sport,
            _ => main_sport,
        };
        follows_figure |= step.has_figure();
        follows_effort |=
            find_named_effort(&step.words).is_some() && !step.contains_phrase("recovery");
    }
    main_sport
}

/// Returns false for the name in "30 min - Yoga".
fn is_detail(step: &Step) -> bool {
    step.link == Link::Sequence || step.has_figure() || step.words.len() > 1
}
