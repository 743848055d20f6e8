//! The structure that Open-Meteo's forecast and archive responses share: a site, and columns of values with units.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use dropbag_pack::places::Site;
use dropbag_pack::weather::Credit;
use dropbag_values::ParseError;
use dropbag_values::dates::YEARS;
use dropbag_values::geo::Coordinates;
use dropbag_values::units::Distance;
use serde_json::Value;

const DAY_SECONDS: i64 = 86_400;

/// Open-Meteo's licence requires a link beside its data.
pub fn create_credit(source: &str) -> Credit {
    Credit {
        source: source.to_owned(),
        url: Some("https://open-meteo.com/".to_owned()),
    }
}

pub fn parse_site(reply: &Value) -> Result<Site, ParseError> {
    let (Some(latitude), Some(longitude)) =
        (reply["latitude"].as_f64(), reply["longitude"].as_f64())
    else {
        return Err(ParseError::new(
            "it has no latitude and longitude",
            "save Open-Meteo's whole reply",
        ));
    };
    Ok(Site {
        coordinates: Coordinates::new(latitude, longitude)?,
        elevation: reply["elevation"].as_f64().map(Distance::from_metres),
    })
}

/// The `hourly` or `daily` section of a response.
pub struct Columns<'a> {
    values: &'a Value,
    units: &'a Value,
    /// One offset applies to the whole response, even across a clock change.
    pub utc_offset: TimeDelta,
}

impl<'a> Columns<'a> {
    pub fn new(reply: &'a Value, section: &str) -> Self {
        let offset_seconds = reply["utc_offset_seconds"].as_i64().unwrap_or(0);
        Self {
            values: &reply[section],
            units: &reply[format!("{section}_units")],
            utc_offset: TimeDelta::seconds(offset_seconds.clamp(-DAY_SECONDS, DAY_SECONDS)),
        }
    }

    pub fn has_column(&self, name: &str) -> bool {
        self.values[name].is_array()
    }

    /// Returns each row's time, at the response's UTC offset.
    pub fn parse_times(&self) -> Result<Vec<NaiveDateTime>, ParseError> {
        let mut times = Vec::new();
        for value in self.values["time"].as_array().into_iter().flatten() {
            match self.parse_time(value) {
                Some(time) if YEARS.contains(&time.year()) => times.push(time),
                _ => {
                    return Err(ParseError::invalid_value(
                        &value.to_string(),
                        "a time",
                        "save Open-Meteo's reply unchanged",
                    ));
                }
            }
        }
        Ok(times)
    }

    /// Calls `convert` with a cell and its unit. `names` lists the column's current name, and then its older ones.
    pub fn get_cell<T>(
        &self,
        names: &[&str],
        row_index: usize,
        convert: impl Fn(f64, &str) -> Option<T>,
    ) -> Option<T> {
        for name in names {
            if let Some(number) = self.values[name][row_index].as_f64() {
                return convert(number, self.units[name].as_str().unwrap_or_default());
            }
        }
        None
    }

    fn parse_time(&self, value: &Value) -> Option<NaiveDateTime> {
        let Some(text) = value.as_str() else {
            return DateTime::from_timestamp_secs(value.as_i64()?)?
                .naive_utc()
                .checked_add_signed(self.utc_offset);
        };
        if let Ok(date) = text.parse::<NaiveDate>() {
            return Some(date.and_time(NaiveTime::MIN));
        }
        NaiveDateTime::parse_from_str(text, "%Y-%m-%dT%H:%M").ok()
    }
}
