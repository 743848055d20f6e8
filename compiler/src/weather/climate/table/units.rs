//! The units of a table's bare numbers.

use dropbag_pack::profile::Profile;
use dropbag_values::ParseError;
use dropbag_values::units::{Dimension, Height, Units, parse_number};

use super::layout::LAYOUT;
use crate::diagnostic::Diagnostic;
use crate::sheet::{FileSettings, Row, Sheet};

/// No monthly mean high reaches this in °C. In °F, only polar and alpine stations stay below it all year.
const MAX_CELSIUS_HIGH: f64 = 48.0;
const FREEZING_FAHRENHEIT: f64 = 32.0;
/// Fewer values above [`MAX_CELSIUS_HIGH`] are more likely typing errors.
const MIN_FAHRENHEIT_EVIDENCE: usize = 3;
const POLAR_LATITUDE: f64 = 60.0;
const ALPINE_METRES: f64 = 2500.0;

#[derive(Debug, Clone, Copy)]
pub struct TableUnits {
    pub temperature: Units,
    pub elevation: Units,
    pub wind: Units,
}

/// The rows whose highs have no unit.
#[derive(Default)]
struct BareHighs {
    values: Vec<f64>,
    latitude: f64,
    elevation_metres: f64,
}

impl TableUnits {
    #[cfg(test)]
    pub const METRIC: Self = Self {
        temperature: Units::Metric,
        elevation: Units::Metric,
        wind: Units::Metric,
    };

    pub fn from_profile(profile: &Profile) -> Self {
        Self {
            temperature: profile.get_units(Dimension::Temperature),
            elevation: profile.get_units(Dimension::Elevation),
            wind: profile.get_units(Dimension::Distance),
        }
    }

    /// Switches the temperature scale, with a warning, if the bare highs of `sheet` are impossible on the seed's.
    pub fn correct_temperature_scale(
        &mut self,
        sheet: &Sheet,
        settings: &FileSettings,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let mut highs = BareHighs::default();
        // The caller parses the rows again, and reports their errors.
        sheet.parse_rows(&LAYOUT, settings, &mut Vec::new(), |row| {
            highs.add_row(row, self.elevation)
        });
        let Some(maximum) = highs.values.iter().copied().reduce(f64::max) else {
            return;
        };
        let (units, scale, seed_scale) = match self.temperature {
            Units::Metric if highs.must_be_fahrenheit() => (Units::Imperial, "°F", "°C"),
            Units::Imperial if highs.must_be_celsius(maximum) => (Units::Metric, "°C", "°F"),
            _ => return,
        };
        self.temperature = units;
        let problem = format!(
            "the temperatures have no unit, and are read as {scale}, since a warmest high of {maximum} {seed_scale} is not plausible"
        );
        let setting = settings.format_column_key("high", &format!("unit = \"{scale}\""));
        let hint = format!(
            "put the unit in the headings, like \"high ({scale})\", or set {setting}, and likewise for `low`"
        );
        diagnostics
            .push(Diagnostic::warning(&sheet.file, problem, hint).with_line(sheet.header.number));
    }
}

impl BareHighs {
    fn add_row(&mut self, row: &mut Row, elevation_units: Units) -> Option<()> {
        self.latitude = row.parse_number("latitude").unwrap_or(self.latitude);
        if let Some(elevation) =
            row.parse_cell("elevation", |text| Height::parse(text, elevation_units))
        {
            self.elevation_metres = elevation.metres();
        }
        self.values
            .push(row.parse_cell("high", |text| Ok::<_, ParseError>(parse_number(text)))??);
        Some(())
    }

    fn must_be_fahrenheit(&self) -> bool {
        self.values
            .iter()
            .filter(|&&high| high > MAX_CELSIUS_HIGH)
            .count()
            >= MIN_FAHRENHEIT_EVIDENCE
    }

    fn must_be_celsius(&self, maximum: f64) -> bool {
        // As °C, the highs of a station that is really this cold in °F would be those of a hot desert.
        let is_cold_site =
            self.latitude.abs() > POLAR_LATITUDE || self.elevation_metres > ALPINE_METRES;
        let limit = if is_cold_site {
            FREEZING_FAHRENHEIT
        } else {
            MAX_CELSIUS_HIGH
        };
        self.values.len() >= 12 && maximum < limit && self.latitude > -POLAR_LATITUDE
    }
}
