//! Interpolates daily normals from twelve monthly means.

use std::f64::consts::TAU;
use std::ops::Range;

use dropbag_pack::weather::{Chance, DAYS_IN_YEAR, NormalDay, Station};
use dropbag_values::ParseError;
use dropbag_values::units::{Speed, Temperature};

use super::normals::{Resolution, SourceLine, StationNormals};
use crate::diagnostic::Diagnostic;

pub const MONTH_LENGTHS: [usize; 12] = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
/// The most that twelve values determine. NCEI's daily normals are also sums of harmonics.
const HARMONIC_COUNT: usize = 5;
/// Each iteration leaves at most a quarter of the previous error.
const ITERATION_COUNT: usize = 6;

#[derive(Debug, Clone, Copy, Default)]
pub struct MonthlyMeans {
    pub high: Option<Temperature>,
    pub low: Option<Temperature>,
    pub dew_point: Option<Temperature>,
    pub wind: Option<Speed>,
    /// The number of days with rain or snow.
    pub wet_days: Option<f64>,
}

/// [`interpolate_normals`], with a warning for each measure that only some months have.
pub fn build_monthly_normals(
    station: Station,
    months: [MonthlyMeans; 12],
    line: SourceLine,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<StationNormals, Diagnostic> {
    for (measure, presence) in [
        ("dew point", months.map(|month| month.dew_point.is_some())),
        ("wind", months.map(|month| month.wind.is_some())),
        (
            "count of wet days",
            months.map(|month| month.wet_days.is_some()),
        ),
    ] {
        if presence.contains(&true) && presence.contains(&false) {
            let problem = format!(
                "the {measure} at {} is not used, as some months lack it",
                station.name
            );
            diagnostics.push(line.build_warning(problem, "give it for all twelve"));
        }
    }
    interpolate_normals(station, months)
        .map_err(|error| Diagnostic::from_parse_error(line.file, error).with_line(line.number))
}

pub fn interpolate_normals(
    station: Station,
    months: [MonthlyMeans; 12],
) -> Result<StationNormals, ParseError> {
    let highs = fit_temperatures(months.map(|month| month.high));
    let lows = fit_temperatures(months.map(|month| month.low));
    let (Some(highs), Some(lows)) = (highs, lows) else {
        let names = format_months(months.map(|month| month.high.is_none() || month.low.is_none()));
        let problem = format!("{} lacks a high or a low for {names}", station.name);
        return Err(ParseError::new(
            problem,
            "give both for all twelve months, or use another station",
        ));
    };
    let is_swapped = months.map(|month| month.low > month.high);
    if is_swapped.contains(&true) {
        let problem = format!(
            "{}'s low is above its high in {}",
            station.name,
            format_months(is_swapped)
        );
        return Err(ParseError::new(problem, "swap them"));
    }
    let dew_points = fit_temperatures(months.map(|month| month.dew_point));
    let winds = fit_year(months.map(|month| month.wind.map(Speed::metres_per_second)));
    let wet_percentages = fit_year(std::array::from_fn(|index| {
        Some(100.0 * months[index].wet_days? / MONTH_LENGTHS[index] as f64)
    }));

    let mut days = Vec::with_capacity(DAYS_IN_YEAR);
    for index in 0..DAYS_IN_YEAR {
        let mut day = NormalDay::from_extremes(highs[index], lows[index]);
        if let Some(dew_points) = &dew_points {
            day.dew_point = Some(dew_points[index]);
        }
        if let Some(winds) = &winds {
            day.wind = Some(Speed::from_metres_per_second(winds[index].max(0.0)));
        }
        if let Some(percentages) = &wet_percentages {
            day.rain_chance = Chance::from_percent(percentages[index].clamp(0.0, 100.0));
        }
        days.push(Some(day));
    }
    Ok(StationNormals {
        station,
        resolution: Resolution::Monthly,
        days,
    })
}

fn format_months(is_selected: [bool; 12]) -> String {
    if !is_selected.contains(&false) {
        return "every month".to_owned();
    }
    let mut names = Vec::new();
    let mut month = chrono::Month::January;
    for is_selected in is_selected {
        if is_selected {
            names.push(month.name());
        }
        month = month.succ();
    }
    names.join(", ")
}

fn fit_temperatures(means: [Option<Temperature>; 12]) -> Option<Vec<Temperature>> {
    let year = fit_year(means.map(|mean| Some(mean?.celsius())))?;
    Some(year.into_iter().map(Temperature::from_celsius).collect())
}

/// Returns a sum of harmonics whose monthly means are `means`, or `None` if a month is missing.
///
/// A curve through the means would flatten summer and winter, so each iteration adds a curve through the residuals.
fn fit_year(means: [Option<f64>; 12]) -> Option<Vec<f64>> {
    let means: Vec<f64> = means.into_iter().collect::<Option<_>>()?;
    let kernel: Vec<f64> = (0..2 * DAYS_IN_YEAR).map(get_kernel_weight).collect();
    let mut year = vec![0.0; DAYS_IN_YEAR];
    for _ in 0..ITERATION_COUNT {
        let fitted_means = get_monthly_means(&year);
        for (month_index, mean) in means.iter().enumerate() {
            let residual = mean - fitted_means[month_index];
            let days = get_day_range(month_index);
            let middle_half_day = days.start + days.end - 1;
            for (day_index, value) in year.iter_mut().enumerate() {
                *value += residual * kernel[middle_half_day.abs_diff(2 * day_index)];
            }
        }
    }
    Some(year)
}

/// Returns the fraction of a month's residual that goes to a day `half_day_count` half days from its middle.
fn get_kernel_weight(half_day_count: usize) -> f64 {
    let angle = TAU * half_day_count as f64 / (2 * DAYS_IN_YEAR) as f64;
    let mut sum = 1.0;
    for harmonic in 1..=HARMONIC_COUNT {
        sum += 2.0 * (harmonic as f64 * angle).cos();
    }
    sum / 12.0
}

fn get_monthly_means(year: &[f64]) -> [f64; 12] {
    std::array::from_fn(|index| {
        year[get_day_range(index)].iter().sum::<f64>() / MONTH_LENGTHS[index] as f64
    })
}

fn get_day_range(month_index: usize) -> Range<usize> {
    let start = MONTH_LENGTHS[..month_index].iter().sum();
    start..start + MONTH_LENGTHS[month_index]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn smooth_year_is_recovered_from_monthly_means() {
        let mut expected = Vec::new();
        for day_index in 0..DAYS_IN_YEAR {
            let angle = TAU * day_index as f64 / DAYS_IN_YEAR as f64;
            expected.push(12.0 - 15.0 * angle.cos() + (2.0 * angle).sin());
        }
        let fitted = fit_year(get_monthly_means(&expected).map(Some)).unwrap();
        for (actual, expected) in fitted.into_iter().zip(expected) {
            assert!(
                (actual - expected).abs() < 0.05,
                "expected {expected}, found {actual}"
            );
        }
    }
}
