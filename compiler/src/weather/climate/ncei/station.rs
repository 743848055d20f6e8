//! Reads the rows of one station in an NCEI file.

use dropbag_pack::weather::{
    Chance, Credit, DAYS_IN_YEAR, NormalDay, Reading, Station, StationKind, convert_wind_speed,
};
use dropbag_values::text::clean_line;
use dropbag_values::units::Temperature;
use itertools::Itertools;

use super::columns::Columns;
use crate::diagnostic::Diagnostic;
use crate::sheet::Line;
use crate::weather::climate::metadata::find_period;
use crate::weather::climate::monthly::{MonthlyMeans, build_monthly_normals};
use crate::weather::climate::normals::{Resolution, SourceLine, StationNormals};
use crate::weather::temperature::convert_temperature;

const JULY_INDEX: usize = 6;
/// A larger magnitude cannot be in whole °F.
const MAX_FAHRENHEIT: f64 = 130.0;
/// Every US station has a summer high above this in °F, and almost none has one above it in °C.
const MAX_CELSIUS_HIGH: f64 = 46.0;
/// Hourly means are lower than highs.
const MAX_CELSIUS_HOURLY_MEAN: f64 = 42.0;
/// The length of the 2006-2020 period, which shares its layout with 1991-2020.
const SHORT_PERIOD_YEARS: f64 = 15.0;

pub struct StationReader<'a> {
    columns: &'a Columns<'a>,
    /// Not empty.
    rows: &'a [&'a Line],
    resolution: Resolution,
    is_in_tenths: bool,
    is_metric: bool,
}

pub fn get_temperature_column(resolution: Resolution) -> &'static str {
    match resolution {
        Resolution::Daily => "dly_tmax_normal",
        Resolution::Monthly => "mly_tmax_normal",
        Resolution::Hourly => "hly_temp_normal",
    }
}

impl<'a> StationReader<'a> {
    /// Infers the units, which no file states, from the temperatures.
    pub fn new(
        columns: &'a Columns,
        rows: &'a [&'a Line],
        resolution: Resolution,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let column = get_temperature_column(resolution);
        let values = rows
            .iter()
            .filter_map(|row| columns.parse_number(row, column).ok()?)
            .collect_vec();
        let (minimum, maximum) = values
            .iter()
            .copied()
            .minmax()
            .into_option()
            .unwrap_or_default();
        let are_integers = values.iter().all(|value| value.fract() == 0.0);
        let has_old_layout = columns.has_column(&format!("{column}_attributes"));
        let is_in_tenths =
            are_integers && (has_old_layout || maximum.max(-minimum) > MAX_FAHRENHEIT);

        let max_celsius = if resolution == Resolution::Hourly {
            MAX_CELSIUS_HOURLY_MEAN
        } else {
            MAX_CELSIUS_HIGH
        };
        let could_be_celsius = !is_in_tenths && !values.is_empty() && maximum < max_celsius;
        let has_july = rows
            .iter()
            .any(|row| columns.parse_month_index(row) == Ok(JULY_INDEX));
        if could_be_celsius && !has_july {
            let problem =
                "these temperatures are taken as °F, though without the summer they could be °C";
            diagnostics.push(Diagnostic::warning(
                columns.file,
                problem,
                "download the whole year",
            ));
        }
        Self {
            columns,
            rows,
            resolution,
            is_in_tenths,
            is_metric: could_be_celsius && has_july,
        }
    }

    /// Returns `None`, with a warning, if the station has no temperatures.
    pub fn read_normals(
        &self,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Option<StationNormals>, Diagnostic> {
        let station = self.read_station()?;
        let line = SourceLine {
            file: self.columns.file,
            number: self.rows[0].number,
        };
        let column = get_temperature_column(self.resolution);
        if self
            .rows
            .iter()
            .all(|row| self.columns.parse_number(row, column) == Ok(None))
        {
            let problem = format!("{} is not used, as it has no temperatures", station.name);
            diagnostics.push(line.build_warning(problem, "use another station"));
            return Ok(None);
        }
        let days = match self.resolution {
            Resolution::Monthly => {
                return build_monthly_normals(station, self.read_months()?, line, diagnostics)
                    .map(Some);
            }
            Resolution::Daily => self.read_days()?,
            Resolution::Hourly => self
                .read_hours()?
                .chunks(24)
                .map(build_day_from_hours)
                .collect(),
        };
        let mut normals = StationNormals {
            station,
            resolution: self.resolution,
            days,
        };
        normals.complete_year(line, diagnostics);
        Ok(Some(normals))
    }

    fn read_station(&self) -> Result<Station, Diagnostic> {
        let source = match self.resolution {
            Resolution::Daily => "NOAA NCEI daily normals; a wet day has 0.01 in (0.25 mm) or more",
            Resolution::Monthly => {
                "NOAA NCEI monthly normals; a wet day has 0.01 in (0.25 mm) or more"
            }
            Resolution::Hourly => {
                "NOAA NCEI hourly normals, whose warmest and coolest hours understate a day's high and low"
            }
        };
        Ok(Station {
            name: self.read_name(),
            site: self.columns.parse_site(self.rows[0])?,
            years: Some(self.read_period()?),
            kind: StationKind::StationNormals,
            credit: Credit::new(source),
        })
    }

    fn read_name(&self) -> String {
        for column in ["name", "station_name", "station"] {
            let name = self
                .columns
                .get_text(self.rows[0], column)
                .trim_matches(['"', ' ']);
            if !name.is_empty() {
                return clean_line(name);
            }
        }
        "Unnamed".to_owned()
    }

    /// No file states its period, so it comes from the file's name or layout.
    fn read_period(&self) -> Result<String, Diagnostic> {
        if let Some(period) = find_period(self.columns.file) {
            return Ok(period);
        }
        let year_count_column = format!("years_{}", get_temperature_column(self.resolution));
        let period = if self.is_in_tenths {
            "1981-2010"
        } else if self
            .columns
            .parse_number(self.rows[0], &year_count_column)?
            > Some(SHORT_PERIOD_YEARS)
        {
            "1991-2020"
        } else {
            "1991-2020 or 2006-2020"
        };
        Ok(format!("{period} (inferred from the file's layout)"))
    }

    fn read_value(&self, row: &Line, column: &str) -> Result<Option<f64>, Diagnostic> {
        let divisor = if self.is_in_tenths { 10.0 } else { 1.0 };
        Ok(self
            .columns
            .parse_number(row, column)?
            .map(|number| number / divisor))
    }

    fn read_temperature(
        &self,
        row: &Line,
        column: &str,
    ) -> Result<Option<Temperature>, Diagnostic> {
        let Some(degrees) = self.read_value(row, column)? else {
            return Ok(None);
        };
        match convert_temperature(degrees, if self.is_metric { "C" } else { "F" }) {
            Some(temperature) => Ok(Some(temperature)),
            None => Err(self.columns.build_error(row, column, "an air temperature")),
        }
    }

    fn read_months(&self) -> Result<[MonthlyMeans; 12], Diagnostic> {
        let mut months = [MonthlyMeans::default(); 12];
        for row in self.rows {
            months[self.columns.parse_month_index(row)?] = MonthlyMeans {
                high: self.read_temperature(row, "mly_tmax_normal")?,
                low: self.read_temperature(row, "mly_tmin_normal")?,
                wet_days: self.read_value(row, "mly_prcp_avgnds_ge001hi")?,
                ..MonthlyMeans::default()
            };
        }
        Ok(months)
    }

    fn read_days(&self) -> Result<Vec<Option<NormalDay>>, Diagnostic> {
        let mut days = vec![None; DAYS_IN_YEAR];
        for row in self.rows {
            let day_index = self.columns.parse_day_index(row)?;
            let rain_chance = self
                .read_value(row, "dly_prcp_pctall_ge001hi")?
                .and_then(Chance::from_percent);
            let high = self.read_temperature(row, "dly_tmax_normal")?;
            let low = self.read_temperature(row, "dly_tmin_normal")?;
            if let (Some(high), Some(low)) = (high, low) {
                days[day_index] = Some(NormalDay {
                    rain_chance,
                    ..NormalDay::from_extremes(high, low)
                });
            }
        }
        Ok(days)
    }

    /// Returns a reading for each hour of a leap year.
    fn read_hours(&self) -> Result<Vec<Option<Reading>>, Diagnostic> {
        let mut hours = vec![None; DAYS_IN_YEAR * 24];
        for row in self.rows {
            let index = (self.columns.parse_day_index(row)? * 24 + self.columns.parse_hour(row)?)
                % hours.len();
            let dew_point = self.read_temperature(row, "hly_dewp_normal")?;
            let wind = match self.read_value(row, "hly_wind_avgspd")? {
                // A metric file does not say whether its wind is in km/h or m/s.
                Some(mph) if !self.is_metric => convert_wind_speed(mph, "mph"),
                _ => None,
            };
            if let Some(temperature) = self.read_temperature(row, "hly_temp_normal")? {
                hours[index] = Some(Reading {
                    temperature,
                    dew_point,
                    wind,
                });
            }
        }
        Ok(hours)
    }
}

fn build_day_from_hours(hours: &[Option<Reading>]) -> Option<NormalDay> {
    let mut readings = Vec::with_capacity(hours.len());
    for (index, reading) in hours.iter().enumerate() {
        // A file may start at 01:00, so a single missing hour takes its neighbour's values.
        let neighbour_index = if index == 0 { 1 } else { index - 1 };
        readings.push(reading.or(hours[neighbour_index])?);
    }
    let (low, high) = readings
        .iter()
        .map(|reading| reading.temperature)
        .minmax()
        .into_option()?;
    Some(NormalDay {
        hours: readings,
        ..NormalDay::from_extremes(high, low)
    })
}
