//! Reads `forecasts/`, and writes its records.

use chrono::DateTime;
use dropbag_pack::contents::{DirectorySummary, SeedDirectory};
use dropbag_pack::places::Site;
use dropbag_pack::weather::{Credit, FORECAST_HOURS, FORECASTS, Forecast};
use dropbag_values::ParseError;
use dropbag_values::text::{clean_line, format_count};
use dropbag_values::time_zone::Tz;

use super::saved::SavedForecast;
use super::{nws, open_meteo};
use crate::build::Build;
use crate::service_reply::parse_service_reply;

const EXTENSIONS: &[&str] = &["json", "geojson"];

/// The site and the hours that a response covers.
pub struct ForecastCoverage {
    pub site: Site,
    pub hour_count: usize,
    /// Unix seconds.
    pub end: i64,
}

pub fn compile(build: &mut Build) {
    let mut files = build.list_files(SeedDirectory::Forecasts);
    files.retain(|file| EXTENSIONS.contains(&file.extension().as_str()));
    let parsed_files = build.read_directory(SeedDirectory::Forecasts, EXTENSIONS, |file, _| {
        parse_forecast(&file.read_text()?)
            .map_err(|error| file.build_warning(format!("skipped: {}", error.problem), error.hint))
    });
    let parsed_count = parsed_files.len();
    let mut forecasts = Vec::new();
    let mut hours = Vec::new();
    for (_, saved) in parsed_files {
        for series in saved.series {
            forecasts.push(Forecast {
                credit: saved.credit.clone(),
                site: saved.site,
                issued: saved.issued,
                is_interpolated: series.is_interpolated,
                is_fallback: saved.is_fallback,
                start: series.start,
                hours: hours.len()..hours.len() + series.hours.len(),
            });
            hours.extend(series.hours);
        }
    }
    forecasts.sort_by(|first, second| {
        first
            .site
            .get_latitude()
            .total_cmp(&second.site.get_latitude())
    });
    if !files.is_empty() {
        let summary = summarize_forecasts(&forecasts, parsed_count, build.profile.zone);
        build.add_summary(DirectorySummary {
            skipped: files.len() - parsed_count,
            ..summary
        });
    }
    build.pack.put_list(FORECASTS, &forecasts);
    build.pack.put_list(FORECAST_HOURS, &hours);
}

pub fn check_forecast(text: &str) -> Result<ForecastCoverage, ParseError> {
    let saved = parse_forecast(text)?;
    let mut coverage = ForecastCoverage {
        site: saved.site,
        hour_count: 0,
        end: i64::MIN,
    };
    for series in &saved.series {
        coverage.hour_count += series.hours.len();
        coverage.end = coverage.end.max(series.get_end());
    }
    Ok(coverage)
}

fn parse_forecast(text: &str) -> Result<SavedForecast, ParseError> {
    let reply = parse_service_reply(text)?;
    let mut saved = if reply["latitude"].is_number() {
        open_meteo::parse_forecast(&reply)?
    } else {
        nws::parse_forecast(&reply)?
    };
    if saved.series.is_empty() {
        return Err(ParseError::new(
            "it forecasts no temperature for any hour",
            "save an hourly forecast",
        ));
    }
    // A file in a service's format need not come from that service.
    if let Some(source) = reply["source"].as_str() {
        saved.credit = Credit::new(clean_line(source));
    }
    Ok(saved)
}

fn summarize_forecasts(forecasts: &[Forecast], file_count: usize, zone: Tz) -> DirectorySummary {
    let to_local_time = |timestamp: Option<i64>| {
        Some(
            DateTime::from_timestamp_secs(timestamp?)?
                .with_timezone(&zone)
                .naive_local(),
        )
    };
    let newest_issue = to_local_time(forecasts.iter().map(|forecast| forecast.issued).max());
    let start = to_local_time(forecasts.iter().map(|forecast| forecast.start).min());
    let last_second = to_local_time(
        forecasts
            .iter()
            .map(|forecast| forecast.get_end() - 1)
            .max(),
    );
    let mut description = format_count(file_count, "forecast");
    if let Some(time) = newest_issue {
        description += &format!(", the newest from {}", time.format("%Y-%m-%d %H:%M"));
    }
    DirectorySummary {
        first_day: start.map(|time| time.date()),
        last_day: last_second.map(|time| time.date()),
        ..DirectorySummary::new(SeedDirectory::Forecasts, description)
    }
}
