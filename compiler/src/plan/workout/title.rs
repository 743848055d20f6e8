//! Classifies an event by its title: rest, race, week banner, errand or workout.

use dropbag_values::dates::parse_weekday;
use dropbag_values::sport::NormalizedName;
use dropbag_values::units::{Distance, Units};
use itertools::Itertools;

use super::effort::find_named_effort;
use super::steps::Step;
use super::tokens::{Cursor, Token, TokenKind, is_listed};

const WEEK_WORDS: &str = "week wk w woche semaine semana settimana uke vecka uge";
const TOTAL_PHRASES: &str =
    "distance total totals mileage volume summary overview goal goals focus phase block";
const REST_PHRASES: &str = "day_off no_run no_running no_training no_workout ruhetag ruhe pause \
    frei trainingsfrei repos descanso descansar folga rustdag rust riposo vila vilodag hvile \
    hviledag lepo lepopaiva wolne odpoczynek volno piheno dinlenme istirahat отдых выходной מנוחה \
    レスト 休み 休養";
const ERRAND_PHRASES: &str = "register registration sign_up signup entry entries deadline packet \
    pick_up pickup collection expo briefing check_in volunteer volunteering meeting appointment \
    massage physio dentist doctor webinar birthday dinner errands hotel bike_fit bike_service \
    bike_shop school_run dry_run anmeldung inscription";
const ERRAND_VERBS: &str = "buy book order pack pay call watch travel fly drive collect";
const WORKOUT_PHRASES: &str = "workout practice interval intervals tempo threshold fartlek strides \
    repeats reps vo2 vo2max aerobic shakeout shake_out speedwork hills hill_session hill_sprints \
    speed_session yasso yassos track time_trial easy recovery sweet_spot progression warm_up warmup intervalle \
    intervaller intervalltraining fractionne seuil sortie_longue tirada_larga ripetute";
/// Words that name a race, and that also qualify other nouns: "race pace", "marathon taper".
const RACE_WORDS: &str = "race marathon halbmarathon halvmaraton maraton maratona ironman triathlon \
    duathlon granfondo wettkampf wedstrijd tavling";
/// Nouns that a race word qualifies, even in a title where each word is capitalised.
const QUALIFIED_NOUNS: &str = "pace paced effort prep preparation specific sim simulation rehearsal \
    practice training plan week weekend power intensity tempo long workout kit gear nutrition taper \
    recovery block build phase strategy number bib results photos party talk run ride swim eve \
    shoes goal review recap";

/// A title without its "Week 3, day 2" prefix.
pub struct Title<'a> {
    pub tokens: &'a [Token],
    pub name: NormalizedName,
    pub week: Option<u16>,
    /// The prefix names a day, so the event is not about the whole week.
    pub names_day: bool,
}

impl<'a> Title<'a> {
    pub fn parse(tokens: &'a [Token]) -> Self {
        let mut cursor = Cursor::new(tokens);
        let mut names_day = false;
        let week = accept_week(&mut cursor, &mut names_day);
        names_day |= accept_day(&mut cursor);
        let tokens = cursor.get_remaining();
        Self {
            tokens,
            name: join_tokens(tokens),
            week,
            names_day,
        }
    }

    pub fn is_rest(&self, has_sport: bool) -> bool {
        let mut cursor = Cursor::new(self.tokens);
        cursor.skip_symbols();
        cursor.accept("full complete total");
        if cursor.accept("rest off") {
            let is_hyphenated = cursor.is_at_attached() && cursor.accept("-");
            let continues_phrase = is_hyphenated
                || cursor.is_at_kind(TokenKind::Word)
                || cursor.is_at_kind(TokenKind::Number);
            return !continues_phrase || cursor.is_at("day or and from");
        }
        if self.name.starts_with_phrase(REST_PHRASES) {
            return true;
        }
        let has_figure = self.tokens.iter().any(Token::is_figure);
        self.name
            .contains_stem("_rest_day_ _rest_days_ _day_off_ _restday_ _recovery_day_ 休息 휴식")
            && !has_figure
            && !has_sport
    }

    /// Returns true for the heading of a week or a block, whose distance totals other events.
    pub fn is_banner(&self, steps: &[Step], has_sport: bool) -> bool {
        let first_step = steps.first().cloned().unwrap_or_default();
        if self.week.is_some() && !self.names_day {
            let has_figure = steps.iter().any(Step::has_figure);
            // "Recovery" also names a phase, unless it has a size.
            let is_phase = self.name.contains_phrase("easy recovery") && !has_figure;
            let is_session =
                has_sport || self.is_race() || (self.names_workout(steps, false) && !is_phase);
            let is_total = first_step.contains_phrase(TOTAL_PHRASES)
                && !self.name.contains_phrase("goal_pace goal_race");
            return is_total || !is_session || self.name.equals_any("base");
        }
        let mut cursor = Cursor::new(self.tokens);
        cursor.skip_symbols();
        if cursor.accept("block phase note notes reminder tip") {
            cursor.accept_kind(TokenKind::Number);
            return cursor.is_at(":");
        }
        if self
            .name
            .starts_with_phrase("plan_ends plan_starts plan_begins")
        {
            return true;
        }
        if !first_step.contains_phrase("week weekly") {
            return false;
        }
        // "Race week: easy 5 km" is a workout.
        let later_words = self.name.iter_words().skip_while(|&word| word != "week");
        let has_session = find_named_effort(&later_words.collect_vec()).is_some()
            && steps.iter().any(Step::has_figure);
        self.name.contains_phrase(TOTAL_PHRASES)
            || (first_step.contains_phrase("week") && !has_sport && !has_session)
    }

    pub fn get_first_clause(&self) -> NormalizedName {
        let is_joiner = |token: &Token| token.is_any("+ & , ; ( then with and before after to");
        join_tokens(self.tokens.split(is_joiner).next().unwrap_or_default())
    }

    /// Returns true for something about training that is not training. Only the first clause
    /// counts, so "easy run + massage" is a run.
    pub fn is_errand(&self) -> bool {
        let first_clause = self.get_first_clause();
        first_clause.contains_phrase(ERRAND_PHRASES)
            || first_clause.starts_with_phrase(ERRAND_VERBS)
    }

    /// Returns true if the event is a race, and does not only mention one.
    pub fn is_race(&self) -> bool {
        let mut cursor = Cursor::new(self.tokens);
        cursor.skip_symbols();
        if cursor.accept("race") && cursor.is_at(":") {
            return true;
        }
        // Alone, "fondo" is an endurance run.
        let is_gran_fondo = self.name.contains_phrase("gran_fondo");
        let is_race_word = |token: &Token| {
            token.is_any(RACE_WORDS)
                || token.is_any("70.3 🏁")
                || (is_gran_fondo && token.text == "fondo")
        };
        let Some(index) = self.tokens.iter().rposition(is_race_word) else {
            return false;
        };
        let (before, after) = (&self.tokens[..index], &self.tokens[index + 1..]);
        let is_object = before
            .iter()
            .any(|token| token.is_any("for to before after until pre post about at @ no"));
        if is_object || qualifies_noun(after) {
            return false;
        }
        let is_called_race = self
            .name
            .contains_phrase("race wettkampf wedstrijd tavling");
        // "Half marathon - 10 km easy" is a workout in a plan that is named after its race.
        is_called_race
            || !self
                .name
                .contains_phrase("long pace workout intervals tempo easy recovery threshold")
    }

    /// Returns the distance of a race such as "Lakeside Half Marathon".
    pub fn find_named_distance(&self) -> Option<Distance> {
        if self.name.contains_phrase("ultra relay quarter mini") {
            return None;
        }
        if self.name.contains_phrase("13_1") {
            return Some(Distance::HALF_MARATHON);
        }
        let words = self.name.iter_words().collect_vec();
        for (index, &word) in words.iter().enumerate() {
            if !word.contains("marat") && word != "half" {
                continue;
            }
            // The longest phrase that ends here decides: "1/2 marathon" before "marathon".
            for start in index.saturating_sub(2)..=index {
                if let Ok(distance) =
                    Distance::parse(&words[start..=index].join("_"), Units::Metric)
                {
                    return Some(distance);
                }
            }
        }
        self.name
            .contains_phrase("26_2")
            .then_some(Distance::MARATHON)
    }

    /// Returns true if a title with no sport is a workout. Everyday words such as "steady" count
    /// only alone, or beside a duration.
    pub fn names_workout(&self, steps: &[Step], has_duration: bool) -> bool {
        if self.name.contains_phrase(WORKOUT_PHRASES)
            || steps.iter().any(|step| step.repeat.is_some())
        {
            return true;
        }
        if self
            .name
            .equals_any("long steady speed endurance base training")
        {
            return true;
        }
        let words = self.name.iter_words().collect_vec();
        let names_effort = find_named_effort(&words).is_some()
            || self.name.contains_phrase("long hill speed pace");
        has_duration && (names_effort || self.names_day)
    }
}

fn join_tokens(tokens: &[Token]) -> NormalizedName {
    NormalizedName::new(&tokens.iter().map(|token| &token.text).join(" "))
}

/// Returns true if the tokens after a race word start with a noun that it qualifies.
fn qualifies_noun(after: &[Token]) -> bool {
    let mut cursor = Cursor::new(after);
    if cursor.is_at_attached() {
        cursor.accept("-");
    }
    cursor.accept("day");
    let Some(next) = cursor.accept_kind(TokenKind::Word) else {
        return false;
    };
    if next.is_any(QUALIFIED_NOUNS) {
        return true;
    }
    // A proper name continues: "Marathon de Paris", "Ironman Wales".
    !next.is_capitalized
        && !next.is_any("de des du di of van in at or and with w half start starts sub")
}

/// Accepts "Week 3", "Wk3 of 12" or "W3D2".
fn accept_week(cursor: &mut Cursor, names_day: &mut bool) -> Option<u16> {
    let mut ahead = *cursor;
    ahead.skip_symbols();
    ahead.accept("training plan");
    let word = &ahead.accept_kind(TokenKind::Word)?.text;
    let (label, suffix) = word.split_at(word.find(char::is_numeric).unwrap_or(word.len()));
    if !is_listed(label, WEEK_WORDS) {
        return None;
    }
    let (digits, day) = suffix.split_once('d').unwrap_or((suffix, ""));
    let week = if digits.is_empty() {
        ahead.accept("#");
        ahead.accept_kind(TokenKind::Number)?.text.parse().ok()?
    } else {
        digits.parse().ok()?
    };
    if week > 999 {
        return None;
    }
    let mut after_count = ahead;
    if after_count.accept("/ of") && after_count.accept_kind(TokenKind::Number).is_some() {
        ahead = after_count;
    }
    *names_day = !day.is_empty();
    *cursor = ahead;
    Some(week)
}

/// Accepts "Day 2", "D2" or "Tue".
fn accept_day(cursor: &mut Cursor) -> bool {
    let mut ahead = *cursor;
    ahead.skip_symbols();
    let Some(word) = ahead.accept_kind(TokenKind::Word) else {
        return false;
    };
    let (label, digits) = word
        .text
        .split_at(word.text.find(char::is_numeric).unwrap_or(word.text.len()));
    let is_day = if is_listed(label, "day d tag jour") {
        !digits.is_empty() || ahead.accept_kind(TokenKind::Number).is_some()
    } else {
        parse_weekday(&word.text).is_ok()
    };
    if is_day {
        *cursor = ahead;
    }
    is_day
}
