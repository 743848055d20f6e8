//! Explains how reliable the conditions are, and how to get better ones.

use chrono::{NaiveDate, TimeDelta};
use dropbag_pack::PackError;
use dropbag_pack::contents::SeedDirectory;
use dropbag_pack::weather::{MAX_FORECAST_DAYS, format_station_limit};
use dropbag_values::text::format_count;

use crate::context::Context;
use crate::domain::weather::conditions::{Conditions, MAX_WINDOW_HOURS, TimeWindow, WeatherSource};
use crate::domain::weather::forecast::{MAX_FORECAST_AGE, MissingForecastReason, WindowForecast};
use crate::tool::audience::Audience;

/// Joins `advice` with the alternative that only an assistant has.
fn add_supply_hint(advice: &str, audience: Audience) -> String {
    match audience {
        Audience::Assistant => {
            format!("{advice}, or pass in `temperature` from another weather tool")
        }
        Audience::Person => advice.to_owned(),
    }
}

pub fn format_advisory(
    context: &Context,
    conditions: &Conditions,
    audience: Audience,
) -> Result<String, PackError> {
    let mut sentences = Vec::new();
    match conditions.get_primary_source() {
        WeatherSource::Supplied(_) => {
            sentences.push(
                "These conditions were supplied by the caller; dropbag has not checked them."
                    .to_owned(),
            );
        }
        WeatherSource::Forecast(_) => sentences.push(explain_window(context, conditions, audience)),
        WeatherSource::Normal(_) => {
            sentences.push(
                "This is the climate normal, not a forecast: the day itself can be far from it."
                    .to_owned(),
            );
            sentences.push(explain_window(context, conditions, audience));
        }
        WeatherSource::None => {
            sentences.push(explain_window(context, conditions, audience));
            if conditions.site.is_some() && !matches!(conditions.window, TimeWindow::Unknown) {
                sentences.push(format!(
                    "No climate station is near ({}) with normals for then: add one to climate/, or run `dropbag fetch`.",
                    format_station_limit(context.profile)
                ));
            }
        }
    }
    sentences.extend(context.get_skipped_note(SeedDirectory::Forecasts)?);
    sentences.extend(context.get_skipped_note(SeedDirectory::Climate)?);
    Ok(sentences.join(" "))
}

fn explain_window(context: &Context, conditions: &Conditions, audience: Audience) -> String {
    if conditions.site.is_none() {
        return format!(
            "No place is known: {}.",
            add_supply_hint("give it coordinates in the seed", audience)
        );
    }
    let (start, duration) = match conditions.window {
        TimeWindow::Hours { start, duration } => (start, duration),
        TimeWindow::Month(date) => {
            return format!(
                "Only the month, {}, is known, so there is no forecast.",
                date.format("%B")
            );
        }
        TimeWindow::Unknown => {
            return format!(
                "No date is known: {}.",
                add_supply_hint("give it one in the seed", audience)
            );
        }
    };
    let date = start.date_naive();
    let mut explanation = format_horizon((date - context.today).num_days());
    if let Some(forecast) = &conditions.forecast {
        explanation += &explain_forecast(forecast);
    }
    if let Some(reason) = conditions.missing_forecast_reason {
        explanation += &explain_missing_forecast(reason, date, audience);
    }
    if duration.hours() > MAX_WINDOW_HOURS {
        explanation += &format!(" Only the first {MAX_WINDOW_HOURS} hours are covered.");
    }
    explanation
}

fn format_horizon(days: i64) -> String {
    match days {
        0 => "It is today".to_owned(),
        ..0 => format!("It was {} ago", format_count(-days, "day")),
        _ => format!("It is {} out", format_count(days, "day")),
    }
}

/// Continues the sentence of [`format_horizon`].
fn explain_forecast(forecast: &WindowForecast) -> String {
    let age = match forecast.age.num_hours() {
        0 => "under an hour".to_owned(),
        hours => format_count(hours, "hour"),
    };
    let mut explanation =
        format!(", and this forecast is {age} old; check again before setting out.");
    if let Some(end) = forecast.covers_until {
        explanation += &format!(
            " It ends at {}, before the span does.",
            end.format("%H:%M on %A")
        );
    }
    explanation
}

/// Continues the sentence of [`format_horizon`].
fn explain_missing_forecast(
    reason: MissingForecastReason,
    date: NaiveDate,
    audience: Audience,
) -> String {
    let hint = add_supply_hint("run `dropbag build --fetch`", audience);
    match reason {
        MissingForecastReason::Past => ", and dropbag holds no record of past weather.".to_owned(),
        MissingForecastReason::BeyondHorizon => {
            let first_date = date - TimeDelta::days(MAX_FORECAST_DAYS);
            format!(", and forecasts reach {MAX_FORECAST_DAYS} days. From {first_date}, {hint}.")
        }
        MissingForecastReason::SiteNotCovered => {
            format!(", but no saved forecast is for this place: {hint}.")
        }
        MissingForecastReason::Stale { age } => format!(
            ", but the saved forecast is {} hours old, past the limit of {}: {hint}.",
            age.num_hours(),
            MAX_FORECAST_AGE.num_hours()
        ),
        MissingForecastReason::HourNotCovered => {
            format!(", but the saved forecast does not cover that hour: {hint}.")
        }
    }
}
