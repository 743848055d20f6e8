//! Exact matching of place names, shared by the compiler, the server and `fetch`.

use std::convert::Infallible;

use dropbag_values::text;
use itertools::Itertools;

use super::place::Place;
use super::regions;

const MAX_QUERY_WORDS: usize = 16;
/// The conventional ASCII spellings of German and Nordic letters.
const DIGRAPHS: [(char, &str); 5] = [
    ('ä', "ae"),
    ('ö', "oe"),
    ('ü', "ue"),
    ('ø', "oe"),
    ('å', "aa"),
];

/// Returns a lookup key with abbreviations expanded, so that "Mt. Horeb" equals "Mount Horeb".
pub fn normalize_place_name(name: &str) -> String {
    let key = normalize_words(name);
    key.split('_').map(expand_abbreviation).join("_")
}

/// Returns the keys under which to index `name`: "Köln" has both "koln" and "koeln".
pub fn list_name_keys(name: &str) -> Vec<String> {
    let mut keys = vec![normalize_place_name(name)];
    if !name.is_ascii() {
        keys.push(normalize_place_name(&expand_digraphs(name)));
        keys.dedup();
    }
    keys
}

/// Returns true if `query` is the name of `place`, optionally followed by its region and country.
pub fn matches_query(place: &Place, query: &str) -> bool {
    let keys = list_name_keys(&place.name);
    let Ok(matches) = find_matching_places::<Infallible>(query, |key| {
        if keys.iter().any(|own_key| own_key == key) {
            return Ok(vec![place.clone()]);
        }
        Ok(Vec::new())
    });
    !matches.is_empty()
}

/// Returns the places of the highest precedence that match `query`. `look_up` lists the places indexed under a key.
pub fn find_matching_places<E>(
    query: &str,
    mut look_up: impl FnMut(&str) -> Result<Vec<Place>, E>,
) -> Result<Vec<Place>, E> {
    let matches = match_spelling(query, &mut look_up)?;
    if matches.is_empty() && !query.is_ascii() {
        return match_spelling(&expand_digraphs(query), &mut look_up);
    }
    Ok(matches)
}

fn match_spelling<E>(
    query: &str,
    look_up: &mut impl FnMut(&str) -> Result<Vec<Place>, E>,
) -> Result<Vec<Place>, E> {
    let key = normalize_words(query);
    let words = key
        .split('_')
        .filter(|word| !is_postcode(word))
        .take(MAX_QUERY_WORDS)
        .collect_vec();
    // The longest name is tried first: "Port Washington" is not a Port in Washington.
    for name_length in (1..=words.len()).rev() {
        let (name, qualifiers) = words.split_at(name_length);
        let mut places = look_up(&normalize_place_name(&name.join(" ")))?;
        places.retain(|place| matches_qualifiers(place, qualifiers));
        if !places.is_empty() {
            return Ok(places.into_iter().min_set_by_key(|place| place.origin));
        }
    }
    Ok(Vec::new())
}

/// Returns true if `qualifiers`, such as "wi usa", contains only the region and the country of `place`.
fn matches_qualifiers(place: &Place, qualifiers: &[&str]) -> bool {
    let country = place.country.as_deref();
    for region_length in 0..=qualifiers.len() {
        let (region_words, country_words) = qualifiers.split_at(region_length);
        let region_matches = region_words.is_empty()
            || regions::matches_region(&region_words.join("_"), place.region.as_deref(), country);
        let country_matches =
            country_words.is_empty() || regions::matches_country(&country_words.join("_"), country);
        if region_matches && country_matches {
            return true;
        }
    }
    false
}

fn normalize_words(name: &str) -> String {
    text::normalize_key(&name.replace(['\'', '’'], ""))
}

fn expand_abbreviation(word: &str) -> &str {
    match word {
        "st" => "saint",
        "mt" => "mount",
        "ft" => "fort",
        _ => word,
    }
}

fn expand_digraphs(name: &str) -> String {
    let mut expanded = name.to_lowercase();
    for (letter, digraph) in DIGRAPHS {
        expanded = expanded.replace(letter, digraph);
    }
    expanded
}

fn is_postcode(word: &str) -> bool {
    word.len() == 5 && word.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use dropbag_values::geo::Coordinates;
    use dropbag_values::time_zone::Tz;

    use super::*;
    use crate::places::place::Origin;
    use crate::places::site::Site;

    fn is_match(name: &str, query: &str) -> bool {
        let site = Site {
            coordinates: Coordinates::new(50.0, 7.0).unwrap(),
            elevation: None,
        };
        matches_query(
            &Place::from_qualified_name(name, site, Tz::UTC, Origin::Town),
            query,
        )
    }

    #[test]
    fn digraph_matches_umlaut_in_both_directions() {
        assert!(is_match("Münster, NRW, DE", "Muenster, Germany"));
        assert!(is_match("Münster", "Munster"));
        assert!(is_match("Muenster", "Münster"));
        assert!(is_match("Århus", "Aarhus"));
    }

    #[test]
    fn digraph_is_not_dropped_from_ascii_name() {
        assert!(!is_match("Buena", "Buna"));
        assert!(!is_match("Buna", "Buena"));
    }

    #[test]
    fn qualifier_must_name_region_or_country() {
        assert!(is_match(
            "Mount Horeb, WI, US",
            "mt horeb wisconsin 53572 usa"
        ));
        assert!(!is_match("Mount Horeb, WI, US", "Mount Horeb, Ohio"));
    }
}
