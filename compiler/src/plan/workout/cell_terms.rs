//! Words that have a certain meaning in a plan's cell. In a calendar they could be appointments.

use dropbag_values::sport::{NormalizedName, Sport};

const STRENGTH_PHRASES: &str = "upper_body lower_body full_body total_body leg_day push_day \
    pull_day crossfit bodyweight body_weight body_conditioning calisthenics calistenia circuit \
    circuits kettlebell strengthen strengthening s_c weight_training resistance_training \
    plyometrics ppg muscu forca forza potenziamento fortalecimento fortalecimiento academia \
    athletik rumpf stabilisation kracht posilovna sila plank planks burpees squat squats lunges \
    deadlift deadlifts push_ups pushups jumping_jacks";
/// These name a gym session only at the start: "fresh legs" is about a run.
const STRENGTH_OPENINGS: &str = "legs upper lower push pull chest arms shoulders abs glutes";
const MOBILITY_PHRASES: &str = "foam_roll foam_rolling flexibility alongamento estiramientos etirements \
    beweglichkeit mobilitat mobilita rozciaganie";
const CROSS_TRAINING_PHRASES: &str = "cross xt ct xtrain x_train x_training cardio hiit hyrox bootcamp \
    boot_camp stairmaster alternativtraining";
const OTHER_SPORT_PHRASES: &str = "soccer football fussball futbol futebol tennis squash padel \
    pickleball badminton basketball volleyball hockey golf bouldering rock_climbing klettern boxing \
    skate skating dance barre zumba";
const REST_NAMES: &str = "free free_day none nothing libre livre fri vrij ledig";
const NOTE_PHRASES: &str = "travel traveling travelling holiday holidays vacation sick injured \
    urlaub reise vacances vacaciones ferias";

/// Returns the sport of a cell that names none of the usual ones.
pub fn find_cell_sport(name: &NormalizedName, has_distance: bool) -> Option<Sport> {
    if name.contains_phrase(OTHER_SPORT_PHRASES) {
        return Some(Sport::Other);
    }
    if has_distance {
        return None;
    }
    if name.contains_phrase(STRENGTH_PHRASES) || name.starts_with_phrase(STRENGTH_OPENINGS) {
        return Some(Sport::Strength);
    }
    if name.contains_phrase("home_trainer indoor_trainer") {
        return Some(Sport::Ride);
    }
    if name.contains_phrase("open_water") {
        return Some(Sport::Swim);
    }
    if name.contains_phrase(MOBILITY_PHRASES) {
        return Some(Sport::Yoga);
    }
    let is_other = name.contains_phrase(CROSS_TRAINING_PHRASES) || name.equals_any("climbing");
    (is_other && !name.contains_phrase("cross_country")).then_some(Sport::Other)
}

/// Beside a sport or a figure, "rest" is a choice or a part of a workout.
pub fn is_rest_cell(name: &NormalizedName, names_training: bool) -> bool {
    let has_figure = name
        .iter_words()
        .any(|word| word.contains(char::is_numeric));
    let mentions_rest = name.contains_phrase("rest")
        && !name.contains_phrase(CROSS_TRAINING_PHRASES)
        && !name.contains_phrase("easy");
    name.equals_any(REST_NAMES) || (mentions_rest && !names_training && !has_figure)
}

/// Returns true for a cell that says why there is no workout.
pub fn is_absence_cell(name: &NormalizedName) -> bool {
    name.contains_phrase(NOTE_PHRASES)
}
