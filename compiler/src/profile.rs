//! Reads the manifest keys that every seed has.

use chrono::{NaiveDate, TimeZone};
use dropbag_pack::profile::{Home, Profile};
use dropbag_values::geo::Coordinates;
use dropbag_values::time_zone::Tz;
use dropbag_values::units::{Distance, Height, Units};
use dropbag_values::{ParseError, text};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use crate::diagnostic::Diagnostic;
use crate::manifest::Manifest;
use crate::seed::MANIFEST_FILE_NAME;
use crate::unit_settings::{UnitSettings, take_unit_settings};

/// Cursor allows 60 characters for a server's name and a tool's name together.
const MAX_NAME_CHARS: usize = 32;
/// Western China is three hours from its zone's meridian, which is the most of any place.
const MAX_SOLAR_TIME_DIFFERENCE_HOURS: f64 = 4.0;
/// A home nearer than this to its zone's city is never taken for a sign error.
const MIN_SIGN_ERROR_DISTANCE: Distance = Distance::from_kilometres(1000.0);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HomeSettings {
    /// Degrees north; south is negative.
    #[schemars(with = "serde_json::Value")]
    latitude: Spanned<f64>,
    /// Degrees east; west is negative.
    longitude: f64,
    /// The town, such as "Madison, WI".
    name: Option<String>,
    /// Height above sea level, such as "264 m".
    #[schemars(with = "Option<serde_json::Value>")]
    elevation: Option<Spanned<toml::Value>>,
}

/// An invalid key gets a default, so that the other files can still be checked.
pub fn read_profile(manifest: &mut Manifest, diagnostics: &mut Vec<Diagnostic>) -> Profile {
    let name =
        take_required(manifest, "name", "coach", diagnostics, parse_name).unwrap_or_default();
    let zone = take_required(
        manifest,
        "timezone",
        "America/Chicago",
        diagnostics,
        Tz::parse,
    )
    .unwrap_or(Tz::UTC);
    report_missing_key(manifest, "units", "metric", diagnostics);
    let unit_settings = take_unit_settings(manifest, diagnostics).unwrap_or(UnitSettings::METRIC);
    let elevation_units = unit_settings
        .overrides
        .elevation
        .unwrap_or(unit_settings.units);
    let home = take_home(manifest, zone, elevation_units, diagnostics);
    let sample = manifest.take("sample", diagnostics).unwrap_or(false);
    let version: Option<String> = manifest.take("version", diagnostics);
    Profile {
        name,
        version: version.as_deref().map(text::clean_line),
        zone,
        units: unit_settings.units,
        unit_overrides: unit_settings.overrides,
        home,
        sample,
    }
}

fn report_missing_key(
    manifest: &Manifest,
    key: &str,
    example: &str,
    diagnostics: &mut Vec<Diagnostic>,
) {
    if manifest.is_missing_key(key) {
        let hint = format!("add a line like `{key} = \"{example}\"`, above any [section]");
        diagnostics.push(Diagnostic::error(
            MANIFEST_FILE_NAME,
            format!("`{key}` is missing"),
            hint,
        ));
    }
}

fn take_required<T>(
    manifest: &mut Manifest,
    key: &'static str,
    example: &str,
    diagnostics: &mut Vec<Diagnostic>,
    parser: fn(&str) -> Result<T, ParseError>,
) -> Option<T> {
    report_missing_key(manifest, key, example, diagnostics);
    let value = manifest.take(key, diagnostics)?;
    manifest.parse_value(&value, diagnostics, parser)
}

pub fn parse_name(name: &str) -> Result<String, ParseError> {
    let slug = text::normalize_key(name).replace('_', "-");
    let is_valid = name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    let name = if is_valid { name } else { &slug };
    if slug.is_empty() || name.len() > MAX_NAME_CHARS {
        let hint = format!("use 1 to {MAX_NAME_CHARS} letters");
        return Err(ParseError::invalid_value(
            name,
            "a name that clients take",
            hint,
        ));
    }
    Ok(name.to_owned())
}

fn take_home(
    manifest: &mut Manifest,
    zone: Tz,
    units: Units,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Home> {
    let settings: HomeSettings = manifest.take("home", diagnostics)?;
    let mut elevation = None;
    if let Some(value) = &settings.elevation {
        elevation = manifest.parse_value(value, diagnostics, |text| Height::parse(text, units));
    }
    let span = settings.latitude.span();
    let coordinates = match Coordinates::new(*settings.latitude.get_ref(), settings.longitude) {
        Ok(coordinates) => coordinates,
        Err(error) => {
            diagnostics.push(manifest.build_error(span, error));
            return None;
        }
    };

    if let Some(corrected) = find_sign_error(coordinates, zone) {
        let problem = format!(
            "[home] is not used: its latitude and longitude, {coordinates}, are far from {zone}"
        );
        let hint =
            format!("south and west are negative, as in {corrected}; or else correct `timezone`");
        diagnostics.push(
            manifest
                .build_error(span, ParseError::new(problem, hint))
                .into_warning(),
        );
        return None;
    }
    if is_far_from_meridian(coordinates, zone) {
        let problem = format!(
            "the longitude of [home], {}, is far from {zone}",
            coordinates.longitude()
        );
        let hint = "correct `longitude` or `timezone`, as local times at home use that zone";
        diagnostics.push(
            manifest
                .build_error(span, ParseError::new(problem, hint))
                .into_warning(),
        );
    }
    Some(Home {
        name: settings.name.as_deref().map(text::clean_line),
        coordinates,
        elevation,
    })
}

/// Returns `home` with a sign changed, if that moves it from far outside `zone` to near its city.
fn find_sign_error(home: Coordinates, zone: Tz) -> Option<Coordinates> {
    let city = zone.get_city_coordinates()?;
    let distance = home.distance_to(city);
    if distance < MIN_SIGN_ERROR_DISTANCE {
        return None;
    }
    for (latitude_sign, longitude_sign) in [(1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
        let candidate = Coordinates::new(
            home.latitude() * latitude_sign,
            home.longitude() * longitude_sign,
        )
        .ok()?;
        if candidate.distance_to(city).metres() < distance.metres() / 3.0 {
            return Some(candidate);
        }
    }
    None
}

fn is_far_from_meridian(home: Coordinates, zone: Tz) -> bool {
    // A zone with no city, such as UTC, is a deliberate choice.
    if zone.get_city_coordinates().is_none() {
        return false;
    }
    let reference_date = NaiveDate::from_ymd_opt(2026, 1, 1).unwrap_or_default();
    let offset_hours = zone
        .offset_from_utc_date(&reference_date)
        .get_standard_offset()
        .as_seconds_f64()
        / 3600.0;
    let difference_hours = (home.longitude() / 15.0 - offset_hours).rem_euclid(24.0);
    difference_hours.min(24.0 - difference_hours) > MAX_SOLAR_TIME_DIFFERENCE_HOURS
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find_correction(zone: &str, latitude: f64, longitude: f64) -> Option<String> {
        let home = Coordinates::new(latitude, longitude).unwrap();
        find_sign_error(home, Tz::parse(zone).unwrap()).map(|corrected| corrected.to_string())
    }

    #[test]
    fn missing_minus_sign_is_found() {
        assert_eq!(
            find_correction("America/New_York", 42.36, 71.06).unwrap(),
            "42.3600, -71.0600"
        );
        assert_eq!(
            find_correction("Australia/Sydney", 35.28, 149.13).unwrap(),
            "-35.2800, 149.1300"
        );
    }

    #[test]
    fn remote_towns_of_a_zone_are_accepted() {
        for (zone, latitude, longitude) in [
            ("Europe/Madrid", 41.39, 2.17),
            ("Europe/Oslo", 69.65, 18.96),
            ("Asia/Shanghai", 39.47, 75.99),
            ("America/Sao_Paulo", 0.03, -51.07),
            ("Asia/Jakarta", 5.55, 95.32),
            ("Africa/Nairobi", 3.12, 35.6),
            ("Pacific/Kiritimati", 1.87, -157.4),
        ] {
            assert_eq!(find_correction(zone, latitude, longitude), None, "{zone}");
            let home = Coordinates::new(latitude, longitude).unwrap();
            assert!(
                !is_far_from_meridian(home, Tz::parse(zone).unwrap()),
                "{zone}"
            );
        }
    }
}
