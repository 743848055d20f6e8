//! A record for each climate station, forecast and place.

use anyhow::Result;
use dropbag_pack::Pack;
use dropbag_pack::places::PLACES;
use dropbag_pack::weather::{FORECAST_HOURS, FORECASTS, NORMAL_DAYS, STATIONS};
use itertools::Itertools;
use serde_json::json;

use crate::authoring::diff::record::Record;

pub fn list_stations(pack: &Pack) -> Result<Vec<Record>> {
    let stations = pack.open_list(STATIONS)?;
    let all_days = pack.open_list(NORMAL_DAYS)?;
    let mut records = Vec::new();
    for (index, station) in stations.iter().enumerate() {
        let station = station?;
        let day_count = all_days.len() / stations.len();
        let days: Vec<_> = (0..day_count)
            .map(|day| all_days.get(index * day_count + day))
            .try_collect()?;
        let mut value = json!(station);
        value["days_of_year"] = json!(days);
        records.push(Record::new(station.name, &value)?);
    }
    Ok(records)
}

pub fn list_forecasts(pack: &Pack) -> Result<Vec<Record>> {
    let all_hours = pack.open_list(FORECAST_HOURS)?;
    let mut records = Vec::new();
    for forecast in pack.open_list(FORECASTS)?.iter() {
        let forecast = forecast?;
        let hours: Vec<_> = forecast
            .hours
            .clone()
            .map(|index| all_hours.get(index))
            .try_collect()?;
        let mut value = json!(forecast);
        value["hours"] = json!(hours);
        records.push(Record::new(forecast.site.coordinates.to_string(), &value)?);
    }
    Ok(records)
}

pub fn list_places(pack: &Pack) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    for place in pack.open_list(PLACES)?.iter() {
        let place = place?;
        records.push(Record::new(&place.name, &place)?);
    }
    Ok(records)
}
