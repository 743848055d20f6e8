//! The paragraph on the weather and how to handle it.

use dropbag_pack::PackError;
use dropbag_values::sport::Sport;
use dropbag_values::units::{
    Decimal, Dimension, Distance, Elapsed, Formatted, Speed, Temperature, Units,
};

use super::prose::{Paragraph, RoundedDuration, format_clock_time};
use crate::context::Context;
use crate::domain::athlete::heat::HeatCost;
use crate::domain::prep::exposure::{Exposure, HOT_CELSIUS, find_heat_exposure};
use crate::domain::prep::race_plan::{ClockTimes, RacePlan};
use crate::domain::weather::conditions::{Conditions, DEFAULT_START_TIME, WeatherSource};
use crate::domain::weather::daylight::Daylight;
use crate::domain::weather::summary::WeatherSummary;
use crate::tool::audience::Audience;
use crate::tools::athlete::messages::join_with_and;
use crate::tools::weather::advisory::format_advisory;

/// Of the apparent temperature.
const DANGEROUS_CELSIUS: f64 = 38.0;
const STRONG_WIND: Speed = Speed::per_hour(Distance::from_kilometres(25.0));
const MIN_NOTABLE_HEAT_DELAY: Elapsed = Elapsed::from_minutes(1.0);
/// A race this long probably includes darkness, whenever it starts.
const MIN_OVERNIGHT_DURATION: Elapsed = Elapsed::from_hours(12.0);
const TWILIGHT_MINUTES: i64 = 30;

pub fn write_conditions(
    context: &Context,
    plan: &RacePlan,
    audience: Audience,
) -> Result<String, PackError> {
    let sport = plan.edition.get_sport();
    let conditions = &plan.conditions;
    let mut paragraph = describe_weather(context, conditions);
    if let Some(summary) = conditions.get_summary() {
        if plan.edition.get_start().is_none() && conditions.supplied.is_none() {
            let start = DEFAULT_START_TIME.format("%H:%M");
            paragraph.push(format!(
                "The start time is not known, so these figures assume {start}."
            ));
        }
        let exposures = plan
            .effort
            .as_ref()
            .map_or_default(|effort| effort.exposures.as_slice());
        if sport != Sport::Swim {
            push_heat_advice(&mut paragraph, sport, summary, exposures);
            push_cold_and_wind_advice(&mut paragraph, sport, summary);
        }
    }
    if matches!(sport, Sport::Swim | Sport::Triathlon) {
        paragraph.push("The water's temperature is not known: ask the organiser for it, and for the wetsuit rule.");
    }
    if let Some(advice) = get_darkness_advice(plan) {
        paragraph.push(advice);
    }
    paragraph.push(format_advisory(context, conditions, audience)?);
    Ok(paragraph.into_text())
}

/// Describes the primary source's figures, and credits it where its licence requires.
pub fn describe_weather(context: &Context, conditions: &Conditions) -> Paragraph {
    let mut paragraph = Paragraph::default();
    match conditions.get_primary_source() {
        WeatherSource::None => {
            paragraph.push("The weather is not known, so nothing here allows for heat or cold.")
        }
        WeatherSource::Supplied(summary) => {
            paragraph.push(format!(
                "The temperature supplied is {}.",
                round_temperature(context, summary.start_temperature)
            ));
            push_details(&mut paragraph, context, summary, "");
        }
        WeatherSource::Forecast(forecast) => {
            paragraph.push(format!(
                "The forecast is {}.",
                describe_temperatures(context, &forecast.summary)
            ));
            if !forecast.sky.is_empty() {
                paragraph.push(format!("The sky: {}.", forecast.sky.join(", then ")));
            }
            push_details(&mut paragraph, context, &forecast.summary, "");
        }
        WeatherSource::Normal(normal) => match &normal.summary {
            Some(summary) => {
                paragraph.push(format!(
                    "On that date it is usually about {} (normals for {}, {} away).",
                    describe_temperatures(context, summary),
                    normal.station.name,
                    context.format_quantity(normal.get_rounded_station_distance())
                ));
                push_details(&mut paragraph, context, summary, " that day");
            }
            None => paragraph.push(format!(
                "That month's days at {} usually run from {} to {}.",
                normal.station.name,
                round_temperature(context, normal.low),
                round_temperature(context, normal.high),
            )),
        },
    }
    if let Some(credit) = conditions.get_credit()
        && let Some(url) = &credit.url
    {
        paragraph.push(format!("Weather data: {} ({url}).", credit.source));
    }
    paragraph
}

/// Adds what heat costs, and how to handle it.
pub fn push_heat_advice(
    paragraph: &mut Paragraph,
    sport: Sport,
    summary: &WeatherSummary,
    exposures: &[Exposure],
) {
    if let Some(sentence) = describe_heat_cost(sport, summary, find_heat_exposure(exposures)) {
        paragraph.push(sentence);
    }
    if summary.get_max_apparent_temperature().celsius() >= HOT_CELSIUS {
        paragraph.push(
            "Start easier than planned, go by effort, and cool yourself with water or ice when you can. If you are \
             dizzy, confused or shivering in the heat, stop and get help.",
        );
    }
}

fn round_temperature(context: &Context, temperature: Temperature) -> Formatted<Temperature> {
    context.format_quantity(match context.profile.get_units(Dimension::Temperature) {
        Units::Metric => Temperature::from_celsius(temperature.celsius().round()),
        Units::Imperial => Temperature::from_fahrenheit(temperature.fahrenheit().round()),
    })
}

fn round_speed(context: &Context, speed: Speed) -> Formatted<Speed> {
    let unit = Distance::get_road_unit(context.units);
    let units_per_hour = speed.get_distance_in(Elapsed::from_hours(1.0)) / unit;
    context.format_quantity(Speed::per_hour(unit * units_per_hour.round()))
}

fn describe_temperatures(context: &Context, summary: &WeatherSummary) -> String {
    let start = round_temperature(context, summary.start_temperature);
    let coolest = round_temperature(context, summary.min_temperature);
    let warmest = round_temperature(context, summary.max_temperature);
    match (coolest != start, warmest != start) {
        (false, false) => format!("{start} at the start"),
        (false, true) => format!("{start} at the start, rising to {warmest}"),
        (true, false) => format!("{start} at the start, falling to {coolest}"),
        (true, true) => format!("{start} at the start, then anything from {coolest} to {warmest}"),
    }
}

/// `rain_period` follows the chance of rain.
fn push_details(
    paragraph: &mut Paragraph,
    context: &Context,
    summary: &WeatherSummary,
    rain_period: &str,
) {
    let mut details = Vec::new();
    if let Some(dew_point) = summary.max_dew_point {
        details.push(format!(
            "a dew point of {}",
            round_temperature(context, dew_point)
        ));
    }
    if let Some(heat_index) = summary.max_heat_index {
        details.push(format!(
            "a heat index of {}",
            round_temperature(context, heat_index)
        ));
    }
    if let Some(wind) = summary.max_wind {
        details.push(format!("wind of {}", round_speed(context, wind)));
    }
    if let Some(wind_chill) = summary.min_wind_chill {
        details.push(format!(
            "a wind chill of {}",
            round_temperature(context, wind_chill)
        ));
    }
    if let Some(chance) = summary.rain_chance {
        details.push(format!(
            "a {} chance of rain or snow{rain_period}",
            context.format_quantity(chance)
        ));
    }
    if !details.is_empty() {
        paragraph.push(format!("Allow for {}.", join_with_and(&details)));
    }
}

fn describe_heat_cost(
    sport: Sport,
    summary: &WeatherSummary,
    run: Option<&Exposure>,
) -> Option<String> {
    let max_celsius = summary.get_max_apparent_temperature().celsius();
    let is_hot = max_celsius >= HOT_CELSIUS;
    let delay = run
        .and_then(Exposure::get_max_heat_delay)
        .unwrap_or_default();
    let sentence = match run.and_then(|run| run.heat_cost) {
        Some(HeatCost::TooHot) => {
            "By Hadley's rule that is too hot for hard running: give up any time goal, or do not start."
        }
        _ if max_celsius >= DANGEROUS_CELSIUS => {
            "That heat is dangerous: give up any time goal, and be ready not to start."
        }
        Some(HeatCost::Slowdown {
            min_percent,
            max_percent,
        }) if delay >= MIN_NOTABLE_HEAT_DELAY => {
            return Some(format!(
                "By Hadley's rule, heat and humidity slow the run by {}-{}%, so add up to {} to the estimate{}.",
                Decimal(min_percent, 1),
                Decimal(max_percent, 1),
                RoundedDuration(delay),
                if is_hot {
                    "; studies find as much as 18% in such heat"
                } else {
                    ""
                },
            ));
        }
        Some(_) if is_hot => "By Hadley's rule, the heat costs under a minute.",
        _ if is_hot && sport == Sport::Ride => {
            "No model gives heat's cost on a bike; climbs will feel it most."
        }
        _ if is_hot => {
            "The estimate does not allow for heat, which slows runners by 3-18% near 25 °C (77 °F)."
        }
        _ if summary.get_min_apparent_temperature().celsius() > 10.0 => {
            "That should cost you little or no time."
        }
        _ => return None,
    };
    Some(sentence.to_owned())
}

fn push_cold_and_wind_advice(paragraph: &mut Paragraph, sport: Sport, summary: &WeatherSummary) {
    let min_celsius = summary.get_min_apparent_temperature().celsius();
    if let Some(advice) = get_clothing_advice(sport, min_celsius) {
        paragraph.push(advice);
    }
    if let Some(chance) = summary.rain_chance
        && chance.percent() >= 50.0
        && min_celsius < 15.0
    {
        paragraph.push("Being wet at that temperature chills you fast: take a rain shell.");
    }
    if summary.max_wind >= Some(STRONG_WIND) {
        paragraph.push("That wind will cost time: hold your effort into it, not your pace.");
    }
}

fn get_clothing_advice(sport: Sport, min_celsius: f64) -> Option<&'static str> {
    Some(match (sport, min_celsius) {
        (_, ..-27.0) => {
            "Bare skin can freeze in that cold: cover all of it, and think hard about not starting."
        }
        (_, ..-8.0) => {
            "That is cold enough to slow you: wear windproof layers, and cover your hands, ears and face."
        }
        (Sport::Ride, ..14.0) => {
            "It will feel cold on the bike, most of all downhill: take a gilet, sleeves and gloves."
        }
        (Sport::Triathlon, ..14.0) => {
            "You will start the ride wet in cool air: leave a layer in transition."
        }
        (_, ..=5.0) => {
            "Wear gloves, a hat and long sleeves, keep warm until the start, and get dry soon after."
        }
        (_, ..=10.0) => {
            "Cool air suits hard work: take a layer that you can shed, and something warm for afterwards."
        }
        _ => return None,
    })
}

fn get_darkness_advice(plan: &RacePlan) -> Option<String> {
    let effort = plan.effort.as_ref()?;
    let light = if plan.edition.get_sport() == Sport::Ride {
        "lights"
    } else {
        "a headlamp"
    };
    if let (Some(daylight), Some(clock_times)) = (plan.conditions.daylight, effort.clock_times) {
        return describe_darkness(daylight, clock_times, light);
    }
    if effort.prediction.get_slowest() < MIN_OVERNIGHT_DURATION {
        return None;
    }
    Some(format!(
        "A race this long is likely to run into the dark: take {light} and a warm layer."
    ))
}

fn describe_darkness(daylight: Daylight, times: ClockTimes, light: &str) -> Option<String> {
    match daylight {
        Daylight::Between { sunset, .. } if times.latest_finish > sunset => Some(format!(
            "The sun sets at {}, so you {} be out in the dark: unless the course is lit, take {light}, and have a \
             warm layer to hand.",
            format_clock_time(sunset),
            if times.finish > sunset { "will" } else { "may" },
        )),
        Daylight::Between { sunrise, .. }
            if (sunrise - times.start).num_minutes() > TWILIGHT_MINUTES =>
        {
            Some(format!(
                "You start in the dark, as the sun rises at {}.",
                format_clock_time(sunrise)
            ))
        }
        Daylight::PolarNight => Some(format!("The sun does not rise that day: take {light}.")),
        _ => None,
    }
}
