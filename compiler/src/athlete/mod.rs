//! Compiles the manifest's `[athlete]` section.

use dropbag_pack::athlete::{ATHLETE, AthleteProfile, Finish, RaceResult, Route, Sex};
use dropbag_values::sport::Sport;
use dropbag_values::units::{Dimension, Height, Mass, split_quantity};
use dropbag_values::{ParseError, dates, text};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::build::Build;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AthleteSettings {
    /// Resting heart rate.
    #[schemars(with = "Option<serde_json::Value>")]
    resting_hr: Option<Spanned<Value>>,
    /// Maximum heart rate.
    #[schemars(with = "Option<serde_json::Value>")]
    max_hr: Option<Spanned<Value>>,
    /// Heart rate at lactate threshold.
    #[schemars(with = "Option<serde_json::Value>")]
    lthr: Option<Spanned<Value>>,
    /// The lower bounds of heart rate zones 2 to 5.
    #[schemars(with = "Option<serde_json::Value>")]
    hr_zones: Option<Spanned<Value>>,
    /// Functional threshold power, in watts.
    #[schemars(with = "Option<serde_json::Value>")]
    ftp: Option<Spanned<Value>>,
    /// "female" or "male", for formulas that differ.
    #[schemars(with = "Option<serde_json::Value>")]
    sex: Option<Spanned<Value>>,
    /// Such as "60 kg".
    #[schemars(with = "Option<serde_json::Value>")]
    weight: Option<Spanned<Value>>,
    /// The names of your goal races.
    #[serde(default)]
    goals: Vec<String>,
    /// One section for each race that you have finished.
    #[serde(default)]
    results: Vec<ResultSettings>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ResultSettings {
    /// The race's name.
    name: Option<String>,
    /// The day of the race.
    #[schemars(with = "Option<serde_json::Value>")]
    date: Option<Spanned<Value>>,
    /// The default is "run".
    #[schemars(with = "Option<serde_json::Value>")]
    sport: Option<Spanned<Value>>,
    /// Such as "10K" or "half marathon".
    #[schemars(with = "serde_json::Value")]
    distance: Spanned<Value>,
    /// Total ascent, such as "300 m".
    #[schemars(with = "Option<serde_json::Value>")]
    climb: Option<Spanned<Value>>,
    /// Such as "48:30".
    #[schemars(with = "serde_json::Value")]
    time: Spanned<Value>,
}

pub fn compile(build: &mut Build) {
    let Some(settings) = build.take_settings::<AthleteSettings>("athlete") else {
        return;
    };
    let mass_units = build.profile.get_units(Dimension::Mass);
    let max_hr = parse_setting(build, settings.max_hr, parse_heart_rate);
    let resting_hr = parse_setting(build, settings.resting_hr, |text| {
        parse_resting_hr(text, max_hr)
    });
    let mut athlete = AthleteProfile {
        resting_hr: resting_hr.map(u16::from),
        max_hr: max_hr.map(u16::from),
        lthr: parse_setting(build, settings.lthr, |text| {
            parse_lthr(text, resting_hr, max_hr)
        }),
        hr_zones: parse_setting(build, settings.hr_zones, |text| {
            parse_hr_zones(text, max_hr)
        }),
        ftp: parse_setting(build, settings.ftp, parse_ftp),
        sex: parse_setting(build, settings.sex, parse_sex),
        weight: parse_setting(build, settings.weight, |text| Mass::parse(text, mass_units)),
        goals: Vec::new(),
        results: Vec::new(),
    };
    for goal in &settings.goals {
        athlete.goals.push(text::clean_line(goal));
    }
    for result in settings.results {
        athlete.results.extend(parse_result(build, result));
    }
    build.pack.put_record(ATHLETE, &athlete);
}

/// Returns `None` if `value` is absent or invalid. An invalid value is reported on its line.
fn parse_setting<T>(
    build: &mut Build,
    value: Option<Spanned<Value>>,
    parser: impl FnOnce(&str) -> Result<T, ParseError>,
) -> Option<T> {
    build
        .manifest
        .parse_value(&value?, &mut build.diagnostics, parser)
}

fn parse_result(build: &mut Build, result: ResultSettings) -> Option<RaceResult> {
    let units = build.profile.units;
    let elevation_units = build.profile.get_units(Dimension::Elevation);
    let date = parse_setting(build, result.date, dates::parse_date);
    let sport = parse_setting(build, result.sport, validate_sport);
    let climb = parse_setting(build, result.climb, |text| {
        Height::parse(text, elevation_units)
    });
    let route = parse_setting(build, Some(result.distance), |text| {
        Route::parse(text, sport.as_deref(), units)
    })?;
    let route = Route { climb, ..route };
    let finish = parse_setting(build, Some(result.time), |text| Finish::parse(route, text))?;
    Some(RaceResult {
        name: result.name.as_deref().map(text::clean_line),
        date,
        finish,
    })
}

/// Returns `text` unchanged, because it can also name a surface, as "trail" does.
fn validate_sport(text: &str) -> Result<String, ParseError> {
    Sport::parse(text)?;
    Ok(text.to_owned())
}

fn parse_heart_rate(text: &str) -> Result<u8, ParseError> {
    if let Some((rate @ 25.0..=240.0, unit)) = split_quantity(text)
        && matches!(&*unit, "" | "bpm")
    {
        return Ok(rate.round() as u8);
    }
    Err(ParseError::invalid_value(
        text,
        "a heart rate",
        "give beats a minute, from 25 to 240",
    ))
}

fn parse_resting_hr(text: &str, max_hr: Option<u8>) -> Result<u8, ParseError> {
    let resting_hr = parse_heart_rate(text)?;
    if max_hr.is_some_and(|max_hr| resting_hr >= max_hr) {
        return Err(ParseError::new(
            "`resting_hr` is not below `max_hr`",
            "check that the two are not swapped",
        ));
    }
    Ok(resting_hr)
}

fn parse_lthr(text: &str, resting_hr: Option<u8>, max_hr: Option<u8>) -> Result<u8, ParseError> {
    let lthr = parse_heart_rate(text)?;
    if lthr <= resting_hr.unwrap_or(u8::MIN) || lthr >= max_hr.unwrap_or(u8::MAX) {
        return Err(ParseError::new(
            format!("`lthr` ({lthr}) is not between `resting_hr` and `max_hr`"),
            "give the heart rate that you can hold for about an hour",
        ));
    }
    Ok(lthr)
}

/// Parses the text of a TOML array, or a comma-separated list.
fn parse_hr_zones(text: &str, max_hr: Option<u8>) -> Result<[u8; 4], ParseError> {
    let hint = "give the lower bounds of zones 2 to 5, like `hr_zones = [135, 150, 163, 175]`";
    let mut bounds = Vec::new();
    for item in text.trim_matches(['[', ']']).split_terminator(',') {
        bounds.push(parse_heart_rate(item.trim().trim_matches('"'))?);
    }
    let Ok(bounds) = <[u8; 4]>::try_from(bounds.as_slice()) else {
        let values = text::format_count(bounds.len(), "value");
        return Err(ParseError::new(
            format!("`hr_zones` has {values}, not 4"),
            hint,
        ));
    };
    if !bounds.is_sorted_by(|lower, higher| lower < higher) {
        return Err(ParseError::new(
            "`hr_zones` is not in ascending order",
            hint,
        ));
    }
    if max_hr.is_some_and(|max_hr| bounds[3] >= max_hr) {
        return Err(ParseError::new(
            format!(
                "zone 5 starts at {}, which is not below `max_hr`",
                bounds[3]
            ),
            hint,
        ));
    }
    Ok(bounds)
}

fn parse_ftp(text: &str) -> Result<u16, ParseError> {
    if let Some((watts @ 30.0..=600.0, unit)) = split_quantity(text)
        && matches!(&*unit, "" | "w" | "watt" | "watts")
    {
        return Ok(watts.round() as u16);
    }
    Err(ParseError::invalid_value(
        text,
        "a threshold power",
        "give watts, from 30 to 600",
    ))
}

fn parse_sex(text: &str) -> Result<Sex, ParseError> {
    match text::normalize_key(text).as_str() {
        "female" | "f" | "woman" => Ok(Sex::Female),
        "male" | "m" | "man" => Ok(Sex::Male),
        _ => Err(ParseError::invalid_value(
            text,
            "a choice of training-load constants",
            "write female or male, or leave it out",
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hr_zones_parse_from_array_or_list() {
        for text in [
            "[135, 150, 163, 175]",
            "135,150,163,175",
            r#"["135 bpm", 150, 163, 175]"#,
        ] {
            assert_eq!(
                parse_hr_zones(text, Some(190)),
                Ok([135, 150, 163, 175]),
                "{text}"
            );
        }
    }

    #[test]
    fn invalid_hr_zones_error_names_cause() {
        for (text, expected) in [
            ("[120, 135, 150, 163, 175]", "has 5 values, not 4"),
            ("[135, 135, 163, 175]", "not in ascending order"),
            ("[150, 163, 175, 190]", "zone 5 starts at 190"),
            ("[0.6, 0.7, 0.8, 0.9]", "not a heart rate"),
        ] {
            let problem = parse_hr_zones(text, Some(190)).unwrap_err().problem;
            assert!(problem.contains(expected), "{problem}");
        }
    }

    #[test]
    fn lthr_must_be_below_max_hr() {
        assert_eq!(parse_lthr("168", Some(50), Some(190)), Ok(168));
        assert!(
            parse_lthr("195", None, Some(190))
                .unwrap_err()
                .problem
                .contains("`lthr` (195)")
        );
    }

    #[test]
    fn ftp_is_in_watts() {
        assert_eq!(parse_ftp("250 W"), Ok(250));
        assert!(
            parse_ftp("3.5 W/kg")
                .unwrap_err()
                .problem
                .contains("not a threshold power")
        );
    }
}
