use dropbag_pack::name_index::{NameEntry, NameIndex, build_name_index};
use dropbag_pack::{Blob, Pack, PackWriter};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::search::{NameMatch, NameSearch, Tolerance, complete_name, find_name};

/// Names separated by "|", then a hint.
const ENTRIES: [(&str, &str); 18] = [
    ("Ironman Alder Bay", "Kestrel"),
    ("Ironman 70.3 Alder Bay", "Kestrel"),
    ("Run Foxtown Half Marathon", "Foxtown"),
    ("Run Foxtown Twilight 5K", "Foxtown half"),
    ("The 12th Annual Saint Olaf's Mountain Criterium", ""),
    ("Tromsø Midnight Sun 10K|Nattløpet", ""),
    ("Turkey Trot", "Kestrel"),
    ("Turkey Trot", "Alder Bay"),
    ("Horribly Windy Hundreds", ""),
    ("Beer Mile", ""),
    ("Heron Lake Triathlon", ""),
    ("5K for Otters", ""),
    ("Otters 5K Splash", ""),
    ("7th Avenue Dash 15K", ""),
    ("Three Spires Chase", ""),
    ("25 Stiles", ""),
    ("Mühlenlauf", "Lübeck"),
    ("Baerenlauf", ""),
];

fn open_index(section: &'static str) -> NameIndex {
    let entries = ENTRIES.map(|(names, hint)| NameEntry {
        names: names.split('|').map(str::to_owned).collect(),
        hints: vec![hint.to_owned()],
    });
    let mut writer = PackWriter::default();
    writer.put_blob(Blob("names"), build_name_index(entries));
    let pack = Pack::open(writer.finish().leak()).unwrap();
    NameIndex::open(&pack.open_blob(Blob(section))).unwrap()
}

fn find_with_tolerance(index: &NameIndex, query: &str, tolerance: Tolerance) -> NameMatch {
    let mut search = NameSearch::run(index, query, tolerance).unwrap();
    search.select_best(6).unwrap()
}

#[test]
fn partial_and_misspelled_queries_are_unique_matches() {
    let index = open_index("names");
    for (entry, queries) in [
        (
            0,
            "ironman alder bay|IM Alder Bay 2027|ironmn alder bay|iron man alder bay",
        ),
        (0, "ironman alder bay kestrel"),
        (1, "alder 70.3|alder bay half ironman|im70.3"),
        (
            2,
            "foxtown half|half foxtown|foxtwon half|fox town hm|foxtown 13.1",
        ),
        (2, "foxtownhalf|town half|foxt marat"),
        (
            3,
            "foxtown 5 km|twilight|the twilght 5k race|foxtown twilight half",
        ),
        (4, "st olafs mtn crit|13th annual olaf criterium"),
        (5, "tromso|nattlopet|midnight 10km"),
        (7, "turkey trot alder bay|turkey trot in alder"),
        (8, "HWH|horibly windy|horrribyl windy"),
        (10, "heron tri|heron lkae"),
        (11, "5k otters"),
        (13, "dash 15|7th ave"),
    ] {
        for query in queries.split('|') {
            assert_eq!(
                find_name(&index, query),
                Ok(NameMatch::Unique(entry)),
                "{query}"
            );
        }
    }
}

#[test]
fn number_words_digraphs_and_initials_are_strict_matches() {
    let index = open_index("names");
    for (query, entry) in [
        ("3 spires", 14),
        ("twenty-five stiles", 15),
        ("midnight ten km", 5),
        ("seventh avenue", 13),
        ("Muehlenlauf Luebeck", 16),
        ("Bärenlauf", 17),
        ("hwh", 8),
    ] {
        let actual = find_with_tolerance(&index, query, Tolerance::Strict);
        assert_eq!(actual, NameMatch::Unique(entry), "{query}");
    }
}

#[test]
fn strict_search_rejects_typos_prefixes_and_substrings() {
    let index = open_index("names");
    for query in ["herod lake", "foxt half", "town half"] {
        let actual = find_with_tolerance(&index, query, Tolerance::Strict);
        assert!(matches!(actual, NameMatch::None(_)), "{query}: {actual:?}");
    }
}

#[test]
fn ambiguous_query_lists_every_match() {
    let index = open_index("names");
    for (query, entries) in [
        ("foxtown", [2, 3]),
        ("turkey trot", [6, 7]),
        ("ironman", [0, 1]),
        ("otters 5k", [11, 12]),
    ] {
        let expected = NameMatch::Ambiguous(entries.to_vec());
        assert_eq!(find_name(&index, query), Ok(expected), "{query}");
    }
}

#[test]
fn wrong_numbers_and_short_words_give_only_suggestions() {
    let index = open_index("names");
    for (query, nearest_entry) in [
        ("twilight 8k", 3),
        ("midnight 1", 5),
        ("bear mile", 9),
        ("herod", 10),
        ("boston marathon", 2),
        ("5th avenue", 13),
        ("dash 1 5k", 13),
        ("four spires", 14),
    ] {
        let Ok(NameMatch::None(suggestions)) = find_name(&index, query) else {
            panic!("{query} has a match");
        };
        assert_eq!(suggestions[0], nearest_entry, "{query}");
    }
}

#[test]
fn unknown_query_or_empty_index_gives_no_suggestions() {
    for (section, query) in [
        ("names", "xylophone"),
        ("names", " ?"),
        ("absent", "the heron"),
    ] {
        let actual = find_name(&open_index(section), query);
        assert_eq!(actual, Ok(NameMatch::None(Vec::new())), "{query}");
    }
}

#[test]
fn incomplete_query_is_completed() {
    let index = open_index("names");
    for (query, entries) in [
        ("foxt", vec![2, 3]),
        ("run foxtown t", vec![3]),
        ("midnight 1", vec![5]),
        ("hreon", vec![10]),
    ] {
        assert_eq!(complete_name(&index, query, 5), Ok(entries), "{query}");
    }
    assert_eq!(complete_name(&index, "", 5).unwrap().len(), 5);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]
    #[test]
    fn arbitrary_query_does_not_fail(query in "((the|half|im|fox|ten|ö|5|k|[a-z]{60}|\\PC) ?){0,50}") {
        let index = open_index("names");
        prop_assert_eq!(find_name(&index, &query).err(), None);
        prop_assert!(complete_name(&index, &query, 3).unwrap().len() <= 3);
    }
}
