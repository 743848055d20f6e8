//! The weather over a time window, in one form for every source.

use chrono::{DateTime, FixedOffset};
use dropbag_pack::weather::{Chance, Reading};
use dropbag_values::units::{Speed, Temperature};

use super::apparent_temperature::{get_heat_index, get_wind_chill};

#[derive(Debug, Clone)]
pub struct WeatherSummary {
    pub start_temperature: Temperature,
    pub min_temperature: Temperature,
    pub max_temperature: Temperature,
    pub max_dew_point: Option<Temperature>,
    pub max_wind: Option<Speed>,
    pub max_heat_index: Option<Temperature>,
    pub min_wind_chill: Option<Temperature>,
    pub rain_chance: Option<Chance>,
    /// Empty if the summary has a single reading.
    pub hourly: Vec<TimedReading>,
}

#[derive(Debug, Clone, Copy)]
pub struct TimedReading {
    pub time: DateTime<FixedOffset>,
    pub reading: Reading,
}

impl WeatherSummary {
    /// Summarizes a window with constant weather.
    pub fn from_reading(reading: Reading, rain_chance: Option<Chance>) -> Self {
        Self {
            start_temperature: reading.temperature,
            min_temperature: reading.temperature,
            max_temperature: reading.temperature,
            max_dew_point: reading.dew_point,
            max_wind: reading.wind,
            max_heat_index: get_heat_index(reading),
            min_wind_chill: get_wind_chill(reading),
            rain_chance,
            hourly: Vec::new(),
        }
    }

    /// Returns `None` if `readings` is empty.
    pub fn from_readings(readings: Vec<TimedReading>, rain_chance: Option<Chance>) -> Option<Self> {
        let (first, rest) = readings.split_first()?;
        let mut summary = Self::from_reading(first.reading, rain_chance);
        for timed in rest {
            summary.add_reading(timed.reading);
        }
        if !rest.is_empty() {
            summary.hourly = readings;
        }
        Some(summary)
    }

    pub fn get_mean_temperature(&self) -> Temperature {
        let temperatures = self.hourly.iter().map(|timed| timed.reading.temperature);
        compute_mean_temperature(temperatures).unwrap_or(self.start_temperature)
    }

    /// Returns the higher of the maximum temperature and the maximum heat index.
    pub fn get_max_apparent_temperature(&self) -> Temperature {
        match self.max_heat_index {
            Some(heat_index) if heat_index > self.max_temperature => heat_index,
            _ => self.max_temperature,
        }
    }

    /// Returns the lower of the minimum temperature and the minimum wind chill.
    pub fn get_min_apparent_temperature(&self) -> Temperature {
        match self.min_wind_chill {
            Some(wind_chill) if wind_chill < self.min_temperature => wind_chill,
            _ => self.min_temperature,
        }
    }

    fn add_reading(&mut self, reading: Reading) {
        if reading.temperature < self.min_temperature {
            self.min_temperature = reading.temperature;
        }
        if reading.temperature > self.max_temperature {
            self.max_temperature = reading.temperature;
        }
        update_max(&mut self.max_dew_point, reading.dew_point);
        update_max(&mut self.max_wind, reading.wind);
        update_max(&mut self.max_heat_index, get_heat_index(reading));
        if let Some(wind_chill) = get_wind_chill(reading)
            && self
                .min_wind_chill
                .is_none_or(|minimum| wind_chill < minimum)
        {
            self.min_wind_chill = Some(wind_chill);
        }
    }
}

/// Replaces `maximum` if `value` is greater. `None` is less than any value.
pub fn update_max<T: PartialOrd>(maximum: &mut Option<T>, value: Option<T>) {
    if value > *maximum {
        *maximum = value;
    }
}

/// Returns `None` if `temperatures` is empty.
pub fn compute_mean_temperature(
    temperatures: impl IntoIterator<Item = Temperature>,
) -> Option<Temperature> {
    let mut count = 0.0;
    let mut celsius_sum = 0.0;
    for temperature in temperatures {
        count += 1.0;
        celsius_sum += temperature.celsius();
    }
    (count > 0.0).then_some(Temperature::from_celsius(celsius_sum / count))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_reading(celsius: f64, dew_point_celsius: Option<f64>) -> TimedReading {
        let reading = Reading {
            temperature: Temperature::from_celsius(celsius),
            dew_point: dew_point_celsius.map(Temperature::from_celsius),
            wind: None,
        };
        TimedReading {
            time: DateTime::UNIX_EPOCH.fixed_offset(),
            reading,
        }
    }

    #[test]
    fn summary_has_extremes_and_ignores_missing_values() {
        let readings = vec![
            create_reading(12.0, None),
            create_reading(10.0, Some(7.0)),
            create_reading(17.0, None),
        ];
        let summary = WeatherSummary::from_readings(readings, None).unwrap();
        let temperatures = [
            summary.start_temperature,
            summary.min_temperature,
            summary.max_temperature,
            summary.get_mean_temperature(),
        ];
        assert_eq!(
            temperatures.map(Temperature::celsius),
            [12.0, 10.0, 17.0, 13.0]
        );
        assert_eq!(summary.max_dew_point, Some(Temperature::from_celsius(7.0)));
        assert_eq!(summary.max_wind, None);
    }
}
