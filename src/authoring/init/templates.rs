//! The text of the files that `init` writes.

use dropbag_values::time_zone::Tz;
use toml_edit::Value;

use super::interview::Answers;

const MANIFEST_TEMPLATE: &str = include_str!("dropbag.toml");
const TEST_TEMPLATE: &str = include_str!("example_test.toml");
const EXAMPLE_HOME: &str =
    "#[home]\n#name = \"Madison, WI\"\n#latitude = 43.0747\n#longitude = -89.3842\n";

pub fn render_manifest(answers: &Answers, zone: Tz) -> String {
    let manifest = MANIFEST_TEMPLATE
        .replace("\r\n", "\n")
        .replace("{name}", &answers.name)
        .replace("{timezone}", zone.name())
        .replace("{units}", &answers.units.to_string());
    let Some(town) = &answers.town else {
        return manifest;
    };
    let town = Value::from(town);
    match answers.coordinates {
        Some(home) => {
            let section = format!(
                "[home]\nname = {town}\nlatitude = {}\nlongitude = {}\n",
                home.latitude(),
                home.longitude()
            );
            manifest.replace(EXAMPLE_HOME, &section)
        }
        // Without coordinates, `fetch` can still look the town up and get its weather.
        None => manifest
            .replace(
                "#[fetch]\n#forecasts = true\n#normals = true\n#towns = true\n",
                "[fetch]\nforecasts = true\nnormals = true\ntowns = true\n",
            )
            .replace("#places = [\"Madison, WI\"]", &format!("places = [{town}]")),
    }
}

pub fn render_example_test(zone: Tz) -> String {
    TEST_TEMPLATE.replace("{timezone}", zone.name())
}

#[cfg(test)]
mod tests {
    use dropbag_values::geo::Coordinates;
    use dropbag_values::units::Units;
    use serde_json::json;

    use super::*;

    const TOWN: &str = "St \"Ives\"";

    fn parse_rendered_manifest(coordinates: Option<Coordinates>) -> serde_json::Value {
        let answers = Answers {
            name: "coach".to_owned(),
            town: Some(TOWN.to_owned()),
            coordinates,
            units: Units::Metric,
            export_path: None,
        };
        toml::from_str(&render_manifest(&answers, Tz::UTC)).unwrap()
    }

    #[test]
    fn town_with_coordinates_becomes_home() {
        let manifest = parse_rendered_manifest(Coordinates::new(50.25, -5.5).ok());
        assert_eq!(
            manifest["home"],
            json!({"name": TOWN, "latitude": 50.25, "longitude": -5.5})
        );
    }

    #[test]
    fn town_without_coordinates_becomes_fetch_place() {
        let expected = json!({"forecasts": true, "normals": true, "towns": true, "places": [TOWN]});
        assert_eq!(parse_rendered_manifest(None)["fetch"], expected);
    }
}
