//! Tables in the shapes that weather services publish, with made-up figures.

use dropbag_pack::weather::{NormalDay, Station};
use dropbag_values::units::Units;

use super::units::TableUnits;
use crate::diagnostic::Diagnostic;
use crate::sheet::FileSettings;
use crate::weather::climate::files::read_normals;

const MONTHS: [&str; 12] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];
const IMPERIAL: TableUnits = TableUnits {
    temperature: Units::Imperial,
    elevation: Units::Imperial,
    wind: Units::Imperial,
};

struct ParsedTable {
    station: Station,
    day: NormalDay,
    warnings: Vec<String>,
}

impl ParsedTable {
    /// Returns the high and low in °C, the wind in km/h and the chance of rain, rounded.
    fn get_figures(&self) -> [Option<f64>; 4] {
        let day = &self.day;
        let wind = day.wind.map(|wind| wind.metres_per_second() * 3.6);
        [
            Some(day.high.celsius()),
            Some(day.low.celsius()),
            wind,
            day.rain_chance.map(|chance| chance.percent()),
        ]
        .map(|figure| figure.map(f64::round))
    }
}

fn parse_table(text: &str, units: TableUnits) -> ParsedTable {
    let mut diagnostics = Vec::new();
    let stations = read_normals(
        "climate/hilltop.csv",
        text.as_bytes(),
        &FileSettings::default(),
        units,
        &mut diagnostics,
    );
    let normals = stations
        .unwrap()
        .pop()
        .unwrap_or_else(|| panic!("{diagnostics:?}"));
    diagnostics.retain(Diagnostic::is_warning);
    ParsedTable {
        station: normals.station,
        day: normals.days[196].clone().unwrap(),
        warnings: diagnostics
            .into_iter()
            .map(|warning| warning.problem)
            .collect(),
    }
}

fn find_error(text: &str) -> Diagnostic {
    let mut diagnostics = Vec::new();
    let result = read_normals(
        "a.csv",
        text.as_bytes(),
        &FileSettings::default(),
        TableUnits::METRIC,
        &mut diagnostics,
    );
    diagnostics.extend(result.err());
    diagnostics.into_iter().find(Diagnostic::is_error).unwrap()
}

fn format_month_rows(cells: &str) -> String {
    MONTHS.map(|month| format!("{month},{cells}\n")).concat()
}

fn format_measure_row(label: &str, value: &str) -> String {
    format!("{label},{},999\n", [value; 12].join(","))
}

fn format_month_header() -> String {
    format!(
        "Latitude: 42.5 Degrees South\nLongitude: 147 Degrees East\n,{},Year\n",
        MONTHS.join(",")
    )
}

#[test]
fn met_office_headings_and_annual_row_are_read() {
    let header = "Station: Moorside\nLatitude: 54.1\nLongitude: -1.5\nClimate period: 1991-2020\n\
        Month,Maximum temperature (°C),Minimum temperature (°C),Days of air frost (days),Rainfall (mm),\
        Days of rainfall ≥1 mm (days),Monthly mean wind speed at 10 m (knots)\n";
    let text = format!(
        "{header}{}Annual,18,9,24,720,186,10\n",
        format_month_rows("18,9,2,60,15.5,10")
    );
    let table = parse_table(&text, IMPERIAL);
    assert_eq!(
        table.get_figures(),
        [Some(18.0), Some(9.0), Some(19.0), Some(50.0)]
    );
    assert_eq!(
        (table.station.name.as_str(), table.station.years.as_deref()),
        ("Moorside", Some("1991-2020"))
    );
    assert_eq!(table.warnings, [""; 0]);
}

#[test]
fn month_columns_use_daily_means_and_first_of_two_units() {
    let rows = [
        ("Record high °C (°F)", "35 (95)"),
        ("Mean maximum °C (°F)", "30 (86)"),
        ("Mean daily maximum °C (°F)", "20 (68)"),
        ("Mean daily minimum °C (°F)", "−5 (23)"),
    ];
    let text = format_month_header()
        + &rows
            .map(|(label, value)| format_measure_row(label, value))
            .concat();
    let table = parse_table(&text, IMPERIAL);
    assert_eq!(table.get_figures(), [Some(20.0), Some(-5.0), None, None]);
    assert_eq!(table.station.name, "hilltop");
    assert_eq!(
        table.station.site.coordinates.to_string(),
        "-42.5000, 147.0000"
    );
}

#[test]
fn section_titles_qualify_row_labels() {
    let text = [
        format_month_header(),
        "Maximum temperature (°C)\nComputed for 2001-2020\n".to_owned(),
        format_measure_row("", "22"),
        format_measure_row("Daily Minimum (°C)", "11"),
        "Days with Precipitation\n".to_owned(),
        format_measure_row(">= 10 mm", "2"),
        format_measure_row(">= 0.2 mm", "15.5"),
        "Wind\n".to_owned(),
        format_measure_row("Maximum Gust Speed (km/h)", "90"),
        format_measure_row("Speed (km/h)", "14"),
    ];
    let table = parse_table(&text.concat(), TableUnits::METRIC);
    assert_eq!(
        table.get_figures(),
        [Some(22.0), Some(11.0), Some(14.0), Some(50.0)]
    );
    assert_eq!(table.station.years.unwrap(), "2001-2020");
}

#[test]
fn second_station_in_month_columns_is_an_error() {
    let rows = format_measure_row("High", "20") + &format_measure_row("Low", "10");
    assert_eq!(
        find_error(&(format_month_header() + &rows + &rows)).problem,
        r#"the table has "High" twice"#
    );
}

#[test]
fn missing_position_error_names_manifest_key() {
    let error = find_error(&format!("month,high,low\n{}", format_month_rows("20,10")));
    assert!(
        error.hint.contains("defaults = { latitude"),
        "{}",
        error.hint
    );
}

#[test]
fn implausible_bare_temperatures_switch_scale_with_warning() {
    for (cells, units, expected_scale) in [
        ("20,10", IMPERIAL, "read as °C"),
        ("68,50", TableUnits::METRIC, "read as °F"),
    ] {
        let table = parse_table(
            &format!(
                "month,high,low,lat,lon\n{}",
                format_month_rows(&format!("{cells},52,-1"))
            ),
            units,
        );
        assert_eq!(table.get_figures(), [Some(20.0), Some(10.0), None, None]);
        assert!(
            table.warnings[0].contains(expected_scale),
            "{:?}",
            table.warnings
        );
    }
}

#[test]
fn polar_station_keeps_fahrenheit() {
    let table = parse_table(
        &format!(
            "month,high,low,lat,lon\n{}",
            format_month_rows("41,32,71,-156")
        ),
        IMPERIAL,
    );
    assert_eq!(table.get_figures(), [Some(5.0), Some(0.0), None, None]);
    assert_eq!(table.warnings, [""; 0]);
}

#[test]
fn daily_table_is_not_smoothed() {
    let text = format!(
        "lat,lon,month,day,tmax_c,tmin_c\n{}",
        (1..=20)
            .map(|day| format!("52,-1,7,{day},{},5\n", 10 + day))
            .collect::<String>()
    );
    let table = parse_table(&text, IMPERIAL);
    assert_eq!(table.get_figures(), [Some(25.0), Some(5.0), None, None]);
    assert_eq!(
        table.warnings,
        ["hilltop has normals for only 20 days of the year"]
    );
}

#[test]
fn empty_column_between_months_is_ignored() {
    let header = format_month_header().replace("Jan,", "Jan,,");
    let high = format_measure_row("High", "20").replace("High,20,", "High,20,,");
    let low = format_measure_row("Low", "10").replace("Low,10,", "Low,10,,");
    let table = parse_table(&[header, high, low].concat(), TableUnits::METRIC);
    assert_eq!(table.get_figures(), [Some(20.0), Some(10.0), None, None]);
}
