//! What an activity's title says about whether it was a race.

use dropbag_values::text::fold_to_ascii;
use dropbag_values::units::Distance;

/// A race measures from this fraction of its nominal distance to `MAX_DISTANCE_RATIO`.
const MIN_DISTANCE_RATIO: f64 = 0.97;
const MAX_DISTANCE_RATIO: f64 = 1.05;

/// Words of training, and of days that only refer to a race.
const TRAINING_WORDS: &str = "after base before block brick build commute cool cooldown cruise \
    days easy extra fartlek interval intervals jog mp not out pace paced pacer pacing plan post \
    practice pre prep preview progression progressive recce recon recovery rehearsal repeats reps \
    session shakeout simulation social specific spectating speedwork steady strides supporting taper \
    tempo test threshold till training until volunteering warm warming warmdown warmup watching wd \
    week weeks workout wu z2 zone einlaufen auslaufen entrainement entrenamiento sortie treino \
    allenamento";
/// Words that name a competition by themselves.
const RACE_WORDS: &str = "race races parkrun championship championships champs nationals xc relay \
    relays triathlon duathlon ironman criterium crit granfondo fondo wettkampf wedstrijd gara \
    competition competicion prova zawody";
/// Words of automatic and casual titles, which name no event.
const GENERIC_WORDS: &str = "morning lunch afternoon evening night early late monday tuesday \
    wednesday thursday friday saturday sunday run running ride a an the my first quick solo just \
    another long with in on k km m mi mile miles miler half marathon";
/// Parts of the names of the marathon and the half marathon. The last is Chinese.
const MARATHON_STEMS: [&str; 5] = ["marat", "half", "semi", "halb", "ma la song"];

#[derive(Debug, Default, PartialEq, Eq)]
pub struct TitleEvidence {
    /// It has a word of training, such as "tempo" or "shakeout".
    pub is_training: bool,
    pub has_race_word: bool,
    /// It names a distance, and the activity is of that distance.
    pub has_matching_distance: bool,
    /// It has a word that automatic and casual titles do not.
    pub has_event_name: bool,
}

pub fn classify_title(title: &str, distance: Option<Distance>) -> TitleEvidence {
    let title = fold_to_ascii(title).to_lowercase();
    // "Long" alone is part of many place names.
    let mut evidence = TitleEvidence {
        is_training: title.contains("long run"),
        ..TitleEvidence::default()
    };
    for word in title.split(|character: char| !character.is_ascii_alphanumeric()) {
        let letters = word.trim_matches(|character: char| character.is_ascii_digit());
        if letters.is_empty() {
            continue;
        }
        // "5x1k" is a workout.
        let is_repeat_count = letters.len() < word.len() && letters.starts_with('x');
        evidence.is_training |= is_repeat_count || has_word(TRAINING_WORDS, word);
        evidence.has_race_word |= has_word(RACE_WORDS, letters);
        evidence.has_event_name |= !has_word(GENERIC_WORDS, letters);
    }
    if let Some(distance) = distance {
        let mut nominal_distances = list_named_distances(&title).into_iter();
        evidence.has_matching_distance =
            nominal_distances.any(|nominal| is_race_distance(distance, nominal));
    }
    evidence
}

/// Returns true if a race of `nominal` distance could measure `distance`.
pub fn is_race_distance(distance: Distance, nominal: Distance) -> bool {
    (MIN_DISTANCE_RATIO..=MAX_DISTANCE_RATIO).contains(&(distance / nominal))
}

fn has_word(words: &str, word: &str) -> bool {
    words.split(' ').any(|candidate| candidate == word)
}

/// Finds distances inside words too, as in "tc10k". `title` is lower-case ASCII.
fn list_named_distances(title: &str) -> Vec<Distance> {
    let mut distances = Vec::new();
    if MARATHON_STEMS.iter().any(|stem| title.contains(stem)) {
        distances.extend([Distance::HALF_MARATHON, Distance::MARATHON]);
    }
    let mut rest = title;
    while let Some(start) = rest.find(|character: char| character.is_ascii_digit()) {
        let number_onwards = &rest[start..];
        rest = number_onwards
            .trim_start_matches(|character: char| character.is_ascii_digit() || character == '.');
        let Ok(number) = number_onwards[..number_onwards.len() - rest.len()].parse::<f64>() else {
            continue;
        };
        // "10M" is miles, "1500m" is metres, and a bare "10" is kilometres or miles.
        distances.push(Distance::from_kilometres(number));
        distances.push(Distance::from_miles(number));
        distances.push(Distance::from_metres(number));
    }
    distances
}
