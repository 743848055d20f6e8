use super::*;

#[test]
fn parse_accepts_synonyms_and_surfaces() {
    let cases = [
        ("Cycling", Sport::Ride),
        ("trail", Sport::Run),
        ("trail ride", Sport::Ride),
        ("Open water swimming", Sport::Swim),
        ("TRI", Sport::Triathlon),
        ("Vélo", Sport::Ride),
    ];
    for (name, expected) in cases {
        assert_eq!(Sport::parse(name), Ok(expected), "{name}");
    }
}

#[test]
fn parse_suggests_the_nearest_sport() {
    assert_eq!(
        Sport::parse("triathalon").unwrap_err().hint,
        "did you mean `triathlon`?"
    );
}

#[test]
fn type_names_are_recognised_in_many_languages() {
    let cases = [
        (
            Sport::Run,
            "Running|TrailRun|Laufband|Course à pied|Hardlopen|Löpning|Løb|ラン|Бег",
        ),
        (
            Sport::Ride,
            "EBikeRide|road_biking|Vélo virtuel|Wegwielrennen|Cykling|BikeErg|Rower",
        ),
        (
            Sport::Swim,
            "lap_swimming|Zwembad|Natación en piscina|Svømming|Simbassäng|プールスイム",
        ),
        (Sport::Walk, "Hike|Randonnée|Gehen|Wandelen|Senderismo"),
        (
            Sport::Ski,
            "NordicSki|Skilanglauf|Ski de randonnée|Utförsåkning i pist|SkiErg",
        ),
        (Sport::Row, "RowErg|Indoor Rower|Rudern"),
        (Sport::Paddle, "Peddelsurfen|Kayaking"),
        (
            Sport::Strength,
            "TraditionalStrengthTraining|Krachttraining|Erősítő edzés|Gym",
        ),
        (Sport::Transition, "swimToBikeTransition|トランジション"),
        (
            Sport::Other,
            "motorcycling|Vélo elliptique|Eislaufen|Elliptical|water_skiing",
        ),
    ];
    for (expected, names) in cases {
        for name in names.split('|') {
            assert_eq!(Sport::from_type_name(name), Some(expected), "{name}");
        }
    }
    assert_eq!(Sport::from_type_name("Golf"), None);
}

#[test]
fn titles_name_a_sport_by_word_compound_or_emoji() {
    let cases = [
        ("running_log", Some(Sport::Run)),
        ("Lockerer Dauerlauf", Some(Sport::Run)),
        ("节奏跑", Some(Sport::Run)),
        ("Natation du matin", Some(Sport::Swim)),
        ("🚴 Hills", Some(Sport::Ride)),
        ("Lake loop", None),
        ("First aid course", None),
        ("Ablauf", None),
    ];
    for (title, expected) in cases {
        assert_eq!(Sport::from_title(title), expected, "{title}");
    }
}
