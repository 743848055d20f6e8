//! The vocabulary of a plan's headings.

use dropbag_values::sport::{NormalizedName, Sport};
use itertools::Itertools;

use crate::plan::workout::Unit;

pub const WEEK_WORDS: &str = "week weeks wk woche kw semaine semana settimana uke vecka uge \
    tydzien viikko tyden hafta неделя 周次 週 שבוע";
pub const DAY_WORDS: &str = "day days_to days_out days_until days_left weekday dow tag wochentag \
    jour dia giorno dag dzien den paiva gun день 星期 曜日 요일 יום";
const DATE_WORDS: &str =
    "date dates datum fecha data dato start pvm tarih дата 日期 日付 날짜 תאריך";
/// What was done, and what is about more than one row.
const RESULT_WORDS: &str = "actual actuals completed done ist faktisk real realizado realise факт status \
    weekly cumulative cum difference id uid index created updated phase fase";
/// Targets that are not a size. A heading may name one beside its workout: "Workout and pace".
const TARGET_WORDS: &str = "pace ritmo allure speed hr heart bpm zone rpe elevation rest descanso \
    calories ratio multiplier weight peso orden order";
const DISTANCE_WORDS: &str = "distance dist mileage distanz strecke distancia distanza afstand \
    distans distanse dystans kilometraje kilometrage quilometragem matka vzdalenost mesafe \
    дистанция расстояние 距离 距離 里程 거리 מרחק";
pub const DURATION_WORDS: &str = "duration time dauer zeit duree temps duracion duracao tiempo durata \
    duur tijd tid varighed varighet czas kesto cas sure время длительность 时长 时间 時間 시간";
pub const SPORT_WORDS: &str = "sport sports sportart deporte esporte modalidade modality";
pub const DESCRIPTION_WORDS: &str = "description desc detail details note notes comment comments \
    content instructions steps structure beschreibung notiz notizen notas noter descripcion \
    descricao detalle detalhamento observacoes descrizione omschrijving beskrivelse beskrivning \
    opis contenu contenido inhalt popis kuvaus описание комментарий 内容 备注 備考 תיאור info intensitet \
    intensitat intensidad intensity effort";
/// Headings that mean the workout, and nothing else.
pub const MAIN_TITLE_WORDS: &str = "workout workouts session title titel titre titulo titolo name \
    subject einheit seance entrainement sesion entrenamiento treino allenamento trening trenink \
    harjoitus antrenman pass okt тренировка 训练 训练内容 課表 メニュー 練習 훈련";

pub fn is_ignored_heading(heading: &str) -> bool {
    let name = NormalizedName::new(heading);
    let is_pace = heading.to_lowercase().contains("min/")
        && !is_title_heading(heading)
        && !is_distance_heading(heading);
    if name.contains_phrase(RESULT_WORDS) || is_pace {
        return true;
    }
    let names_workout = name.contains_phrase(MAIN_TITLE_WORDS)
        || name.contains_phrase(DESCRIPTION_WORDS) && !name.contains_phrase("effort intensity");
    let is_duration = name.contains_phrase("hr rpe") && name.contains_phrase(DURATION_WORDS);
    name.contains_phrase(TARGET_WORDS) && !names_workout && !is_duration
}

pub fn is_week_heading(heading: &str) -> bool {
    NormalizedName::new(heading).contains_phrase(WEEK_WORDS)
}

/// Returns true for "Week 3".
pub fn is_week_label(cell: &str) -> bool {
    cell.contains(char::is_numeric) && NormalizedName::new(cell).starts_with_phrase(WEEK_WORDS)
}

pub fn is_day_heading(heading: &str) -> bool {
    NormalizedName::new(heading).contains_phrase(DAY_WORDS)
}

pub fn is_date_heading(heading: &str) -> bool {
    NormalizedName::new(heading).contains_phrase(DATE_WORDS)
}

pub fn is_title_heading(heading: &str) -> bool {
    NormalizedName::new(heading).contains_phrase(MAIN_TITLE_WORDS)
}

pub fn is_description_heading(heading: &str) -> bool {
    NormalizedName::new(heading).contains_phrase(DESCRIPTION_WORDS)
}

pub fn is_end_heading(heading: &str) -> bool {
    NormalizedName::new(heading).contains_phrase("end ending ends")
}

pub fn is_sport_heading(heading: &str) -> bool {
    NormalizedName::new(heading).contains_phrase(SPORT_WORDS)
}

pub fn is_distance_heading(heading: &str) -> bool {
    NormalizedName::new(heading).contains_phrase(DISTANCE_WORDS)
}

pub fn is_size_word(word: &str) -> bool {
    let name = NormalizedName::new(word);
    Unit::parse(word).is_some()
        || name.equals_any(DISTANCE_WORDS)
        || name.equals_any(DURATION_WORDS)
}

pub fn is_mostly(cells: &[&str], predicate: impl Fn(&str) -> bool) -> bool {
    cells.iter().filter(|cell| predicate(cell)).count() * 2 > cells.len()
}

pub fn is_calendar_heading(name: &NormalizedName) -> bool {
    [WEEK_WORDS, DAY_WORDS, DATE_WORDS]
        .iter()
        .any(|words| name.contains_phrase(words))
}

pub fn is_boolean(cell: &str) -> bool {
    NormalizedName::new(cell).equals_any("true false yes no")
}

pub fn find_heading_sport(heading: &str) -> Option<Sport> {
    let name = NormalizedName::new(heading);
    match Sport::from_title(heading) {
        Some(Sport::Transition) => None,
        Some(sport) => Some(sport),
        None if name.starts_with_phrase("cross xt x_train x_training crosstrain crosstraining")
            && !name.contains_phrase("country") =>
        {
            Some(Sport::Other)
        }
        None if name.starts_with_phrase("core s_c lift") => Some(Sport::Strength),
        None => name
            .starts_with_phrase("mobility stretching")
            .then_some(Sport::Yoga),
    }
}

/// Returns true for a column such as "Strength", which adds to the row's own workout.
pub fn is_supplement_heading(heading: &str) -> bool {
    matches!(
        find_heading_sport(heading),
        Some(Sport::Strength | Sport::Yoga | Sport::Other)
    )
}

/// Returns the unit that a heading such as "Distance (km)" or "total_miles" names.
pub fn find_heading_unit(heading: &str) -> Option<Unit> {
    let name = NormalizedName::new(heading);
    if name.contains_phrase("h_mm hh_mm") {
        return Unit::parse("h");
    }
    // A lone letter is a unit only in brackets: "(k)", but not "M" for Monday.
    let is_unit_word = |word: &&str| word.len() > 1 || heading.contains(['(', '[', '_']);
    let words = name.iter_words().filter(is_unit_word).collect_vec();
    // In "km min" and "min distance", it is the minimum.
    let names_distance = name.contains_phrase(DISTANCE_WORDS)
        || words
            .iter()
            .copied()
            .filter_map(Unit::parse)
            .any(Unit::is_road_unit);
    let is_minimum =
        |word: &&str| *word == "min" && names_distance && !name.contains_phrase(DURATION_WORDS);
    words
        .into_iter()
        .filter(|word| !is_minimum(word))
        .filter_map(Unit::parse)
        .next_back()
}
