//! Finds how hard a workout is meant to be. Its hardest part decides, but strides do not count.

use dropbag_pack::plan::Effort;
use dropbag_values::sport::NormalizedName;

use super::steps::{Link, Step};
use super::tokens::Token;

const HARD_PHRASES: &str = "hard fast interval intervals vo2 vo2max tempo threshold subthreshold lt \
    fartlek repeats time_trial anaerobic z4 z5 zone_4 zone_5 k_pace k_effort half_marathon_pace \
    half_marathon_effort hmp race_pace race_effort intervall intervalle intervaller intervalli \
    intervalltraining intervallpass tempolauf tempodauerlauf schwelle fahrtspiel seuil fractionne \
    vma series umbral ripetute troskel terskel";
const MODERATE_PHRASES: &str = "moderate steady mp marathon_pace sweet_spot sweetspot progression \
    progressive z3 ga2 zone_3 zugig modere moderado";
const EASY_PHRASES: &str = "easy recovery aerobic endurance base shakeout shake_out z1 z2 zone_1 \
    zone_2 conversational locker lockerer regeneration erholung facile recuperation suave facil \
    lento leve rustig rustige lugn lugnt rolig ef ga1 rekom regenerativo";
const LONG_PHRASES: &str = "long langer longue larga largo lungo longo langpass langtur lsd lr sl";

/// Returns the hardest effort that `words` name.
pub fn find_named_effort(words: &[&str]) -> Option<Effort> {
    let name = NormalizedName::new(&words.join(" "));
    if name.contains_phrase(HARD_PHRASES) {
        return Some(Effort::Hard);
    }
    if name.contains_phrase(MODERATE_PHRASES) {
        return Some(Effort::Moderate);
    }
    name.contains_phrase(EASY_PHRASES).then_some(Effort::Easy)
}

/// `steps` are parsed from `tokens`, which also hold the paces.
pub fn find_effort(tokens: &[Token], steps: &[Step]) -> Option<Effort> {
    let end = tokens
        .iter()
        .position(|token| token.text == "strides")
        .map_or(tokens.len(), |index| index + 1);
    // The pace of the strides at the end is not the workout's.
    let has_closing_strides = steps
        .iter()
        .rfind(|step| step.has_figure())
        .is_some_and(Step::is_strides);
    let tokens = if has_closing_strides {
        &tokens[..end]
    } else {
        tokens
    };
    let words: Vec<&str> = tokens.iter().map(|token| token.text.as_str()).collect();
    let named = find_named_effort(&words);
    if named > Some(Effort::Easy) {
        return named;
    }

    let name = NormalizedName::new(&words.join(" "));
    let is_run_walk = name.contains_phrase("run_walk walk_run walk_jog jog_walk");
    let main_repeat = steps
        .iter()
        .find(|step| step.repeat.is_some() && !step.is_strides());
    // The easy parts of "2 km easy + 6 x 800 m" only surround its main set.
    if let Some(repeat) = main_repeat
        && !is_run_walk
        && !repeat.body.iter().any(|step| step.contains_phrase("walk"))
        && find_named_effort(&repeat.words).is_none()
        && (named.is_none() || repeat.link != Link::Within)
    {
        return Some(Effort::Hard);
    }
    if named.is_some() {
        return named;
    }
    if name.contains_phrase("speed speedwork track hill hills sprint sprints reps")
        && !name.contains_phrase("strides")
    {
        return Some(Effort::Hard);
    }
    name.contains_phrase(LONG_PHRASES)
        .then_some(Effort::Moderate)
}
