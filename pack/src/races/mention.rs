//! Finds distances in free text: a race's name, or a query.

use dropbag_values::sport::Sport;
use dropbag_values::text::fold_to_ascii;
use dropbag_values::units::{Distance, Units};

use super::course::{Course, is_on_foot, parse_triathlon_format};
use crate::name_index::{is_stop_word, replace_number_words, tokenize_name};
use crate::triathlon::TriathlonFormat;

/// Tokens that name the marathon or the half marathon.
pub struct NamedDistance {
    pub token_count: usize,
    pub distance: Distance,
}

/// Consecutive tokens, and the course that they name, if any.
struct Phrase {
    token_count: usize,
    course: Option<Course>,
}

/// Returns the courses that text such as "Harbour Half Marathon & 5K" names, in order.
pub fn find_mentioned_courses(text: &str, sport: Sport) -> Vec<Course> {
    let text = fold_to_ascii(text)
        .replace(['&', '+'], " and ")
        .replace(", ", " and ");
    let tokens = replace_number_words(&tokenize_name(&text));
    let tokens: Vec<&str> = tokens.iter().map(String::as_str).collect();
    let sport = if tokens.contains(&"triathlon") {
        Sport::Triathlon
    } else {
        sport
    };

    let mut courses: Vec<Course> = Vec::new();
    let mut remainder = &tokens[..];
    while !remainder.is_empty() {
        let phrase = parse_phrase(remainder, sport);
        let phrase_tokens;
        (phrase_tokens, remainder) = remainder.split_at(phrase.token_count);
        if let Some(course) = phrase.course
            && !is_part_of_proper_name(phrase_tokens, remainder, sport)
            && !courses.iter().any(|other| other.is_equivalent_to(&course))
        {
            courses.push(course);
        }
    }
    // Beside another distance, "Ironman" is the brand.
    if courses.len() > 1 && tokens.contains(&"ironman") && !tokens.contains(&"140.6") {
        let full_distance = Course::from_format(TriathlonFormat::Full);
        courses.retain(|course| *course != full_distance);
    }
    courses
}

/// Parses the name of the marathon or the half marathon that `tokens` starts with.
pub fn parse_named_distance(tokens: &[&str]) -> Option<NamedDistance> {
    let (token_count, distance) = match tokens {
        ["1", "2", "marathon", ..] => (3, Distance::HALF_MARATHON),
        ["13.1" | "21k" | "21.1k", ..] => (1, Distance::HALF_MARATHON),
        ["26.2" | "42k" | "42.2k", ..] => (1, Distance::MARATHON),
        [first, second, ..]
            if let Some(distance) = Distance::from_name(&[*first, *second].concat()) =>
        {
            (2, distance)
        }
        // Alone, these are ordinary words: "Full Moon Run".
        ["full" | "semi", ..] | [] => return None,
        [first, ..] => (1, Distance::from_name(first)?),
    };
    let is_marathon_or_half = distance >= Distance::HALF_MARATHON;
    is_marathon_or_half.then_some(NamedDistance {
        token_count,
        distance,
    })
}

/// Returns true for the first distance of "Marathon Point 5K" or "Ten Mile Lake 10K".
fn is_part_of_proper_name(phrase: &[&str], following_tokens: &[&str], sport: Sport) -> bool {
    let Some(&next_token) = following_tokens.first() else {
        return false;
    };
    if matches!(
        next_token,
        "relay" | "county" | "training" | "tune" | "tuneup"
    ) {
        return parse_named_distance(phrase).is_some();
    }
    let can_be_proper_name =
        phrase.ends_with(&["mile"]) || parse_measured_distance(phrase, sport).is_none();
    if !can_be_proper_name || is_stop_word(next_token) {
        return false;
    }
    // A later figure replaces it, unless a list continues there.
    for index in 0..following_tokens.len() {
        let tokens = &following_tokens[index..];
        if matches!(tokens[0], "and" | "or" | "with" | "plus")
            || parse_named_distance(tokens).is_some()
        {
            return false;
        }
        if parse_measured_distance(tokens, sport).is_some() {
            return index > 0;
        }
    }
    false
}

fn parse_phrase(tokens: &[&str], sport: Sport) -> Phrase {
    let create_phrase = |token_count, course| Phrase {
        token_count,
        course,
    };
    let create_foot_race = |distance| is_on_foot(sport).then(|| Course::from_distance(distance));
    match tokens {
        // None of these has the distance of the race that it is named after.
        [
            "mini" | "ultra" | "quarter" | "kids" | "super",
            "marathon" | "sprint",
            ..,
        ]
        | ["half", "mile" | "moon" | "way", ..] => create_phrase(2, None),
        ["1", "2", "full", ..] | ["1", "2", "and", "full", ..] => {
            create_phrase(2, create_foot_race(Distance::HALF_MARATHON))
        }
        ["half", "ironman" | "iron" | "im", ..] => create_phrase(2, parse_triathlon("70.3", sport)),
        [name @ ("70.3" | "140.6" | "ironman"), ..] => {
            create_phrase(1, parse_triathlon(name, sport))
        }
        ["half" | "full", "marathon", ..] if sport == Sport::Triathlon => create_phrase(2, None),
        [name @ ("sprint" | "olympic" | "oly" | "half" | "full"), ..]
            if sport == Sport::Triathlon =>
        {
            create_phrase(1, parse_triathlon(name, sport))
        }
        _ if let Some(phrase) = parse_measured_distance(tokens, sport) => phrase,
        _ if let Some(named) = parse_named_distance(tokens) => {
            create_phrase(named.token_count, create_foot_race(named.distance))
        }
        _ => create_phrase(1, None),
    }
}

/// Listings often give a triathlon the sport "run", so a run's name may name one too.
fn parse_triathlon(name: &str, sport: Sport) -> Option<Course> {
    if !is_on_foot(sport) && sport != Sport::Triathlon {
        return None;
    }
    parse_triathlon_format(name, sport).map(Course::from_format)
}

/// Parses a number with its unit: "10k", "10 miler", or "3 4 mile" for three quarters of a mile.
fn parse_measured_distance(tokens: &[&str], sport: Sport) -> Option<Phrase> {
    if !tokens.first()?.starts_with(char::is_numeric) {
        return None;
    }
    let (token_count, text) = match *tokens {
        [whole, "1", "2", unit, ..] if is_unit(unit) && whole.len() <= 2 => {
            (4, format!("{whole}.5 {unit}"))
        }
        ["1", "2", unit, ..] if is_unit(unit) => (3, format!("0.5 {unit}")),
        ["1", "4", unit, ..] if is_unit(unit) => (3, format!("0.25 {unit}")),
        ["3", "4", unit, ..] if is_unit(unit) => (3, format!("0.75 {unit}")),
        [number, unit, ..] if is_unit(unit) && number.parse::<f64>().is_ok() => {
            (2, format!("{number} {unit}"))
        }
        [token, ..] if has_unit_suffix(token) => (1, token.to_owned()),
        _ => return None,
    };
    // A triathlon's name gives the length of one leg, or of another race on the same day.
    let course = match sport {
        Sport::Triathlon => None,
        _ => Course::parse(&text, sport, Units::Metric).ok(),
    };
    Some(Phrase {
        token_count,
        course,
    })
}

fn is_unit(token: &str) -> bool {
    matches!(token, "k" | "km" | "mi" | "mile" | "miles" | "miler")
}

fn has_unit_suffix(token: &str) -> bool {
    let suffix =
        token.trim_start_matches(|character: char| character.is_ascii_digit() || character == '.');
    // Tokens are lower case, so only a number below 50 shows that "m" is the mile.
    let is_miles = suffix == "m"
        && token[..token.len() - 1]
            .parse()
            .is_ok_and(|miles: f64| miles < 50.0);
    is_unit(suffix) || is_miles
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_kilometres(cases: &[(&str, Sport, &[f64])]) {
        for &(name, sport, expected) in cases {
            let mut actual = Vec::new();
            for course in find_mentioned_courses(name, sport) {
                actual.push((course.distance.kilometres() * 10.0).round() / 10.0);
            }
            assert_eq!(actual, expected, "{name}");
        }
    }

    #[test]
    fn name_gives_each_distance_in_order() {
        assert_kilometres(&[
            (
                "Harbour Half Marathon, 10-Miler & 5K",
                Sport::Run,
                &[21.1, 16.1, 5.0],
            ),
            (
                "Harbour 1/2 Marathon and 1/2 Mile Dash",
                Sport::Run,
                &[21.1, 0.8],
            ),
            ("Harbour 1/2 & Full Marathon", Sport::Run, &[21.1, 42.2]),
            ("Harbour Marathon Weekend & 5K", Sport::Run, &[42.2, 5.0]),
            (
                "Harbour 3/4 Mile and 1 1/2 Mile Swim",
                Sport::Swim,
                &[1.2, 2.4],
            ),
            ("Harbour Ten Miler, 4M", Sport::Run, &[16.1, 6.4]),
            ("Media Maratón del Puerto", Sport::Run, &[21.1]),
            ("Ironman 70.3 Harbour", Sport::Run, &[113.0]),
            ("Ironman Harbour", Sport::Triathlon, &[226.0]),
            ("Harbour Sprint Triathlon & 5K", Sport::Triathlon, &[25.8]),
        ]);
    }

    #[test]
    fn distance_word_in_proper_name_is_ignored() {
        assert_kilometres(&[
            ("Harbour Mini-Marathon 2027", Sport::Run, &[]),
            ("Harbour Half Marathon Relay", Sport::Run, &[]),
            ("Full Moon Run", Sport::Run, &[]),
            ("Marathon Point 8K", Sport::Run, &[8.0]),
            ("Nine Mile Creek 10K", Sport::Run, &[10.0]),
            ("Harbour Marathon 100km", Sport::Ride, &[100.0]),
        ]);
    }
}
