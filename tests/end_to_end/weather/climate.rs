//! Each kind of file in climate/.

use chrono::{Datelike, NaiveDate};
use serde_json::{Value, json};

use super::create_constant_station;
use crate::seed::Seed;

const NCEI_HEADER: &str = "STATION,DATE,LATITUDE,LONGITUDE,ELEVATION,NAME";

fn iter_year(year: i32) -> impl Iterator<Item = NaiveDate> {
    NaiveDate::from_yo_opt(year, 1)
        .unwrap()
        .iter_days()
        .take_while(move |day| day.year() == year)
}

/// An NCEI file for a station at home, from each row's date and values.
fn create_ncei_file(columns: &str, rows: impl Iterator<Item = (String, String)>) -> String {
    let rows: String = rows
        .map(|(date, cells)| format!("US1,{date},43.07,-89.38,260,\"LAKE, WI US\",{cells}\n"))
        .collect();
    format!("{NCEI_HEADER},{columns}\n{rows}")
}

/// The same values on every day but 1 March.
fn create_daily_file(columns: &str, usual: &str, first_of_march: &str) -> String {
    let dates = iter_year(2020).map(|day| day.format("%m-%d").to_string());
    create_ncei_file(
        columns,
        dates.map(|date| {
            (
                date.clone(),
                if date == "03-01" {
                    first_of_march
                } else {
                    usual
                }
                .to_owned(),
            )
        }),
    )
}

/// Each hour is 50 °F plus its number, in tenths.
fn create_hourly_file() -> String {
    let hours = iter_year(2019).flat_map(|day| (0..24).map(move |hour| (day, hour)));
    let rows = hours.map(|(day, hour)| {
        (
            format!("{}T{hour:02}:00:00", day.format("%m-%d")),
            format!("{},C,410,80", 500 + 10 * hour),
        )
    });
    create_ncei_file(
        "HLY-TEMP-NORMAL,HLY-TEMP-NORMAL_ATTRIBUTES,HLY-DEWP-NORMAL,HLY-WIND-AVGSPD",
        rows,
    )
}

fn create_wmo_sheet(parameters: &[(u32, &str, &str)]) -> String {
    let blocks = parameters.iter().map(|(code, calculation, value)| {
        format!(
            "Parameter_Code,Parameter_Name,Units\n{code},Name,unit\n,,\n\
             WMO_Number,Parameter_Code,Calculation_Name,Calculation_Code,January\n,,{calculation},1,{}\n",
            [*value; 12].join(",")
        )
    });
    let header = "Climate Normals for 1991-2020\nStation_Name,LAKE_SHORE\n\
                  WMO_Number,Latitude,Longitude,Station_Height\n00001,43|04|12|N,089|22|48|W, 260\n";
    blocks.fold(header.to_owned(), |sheet, block| sheet + &block)
}

/// The normal at home, at 07:00 on a day.
fn get_home_normal(seed: Seed, date: &str) -> Value {
    seed.serve().call_tool(
        "get_weather",
        json!({"date": date, "time": "07:00", "hours": 0}),
    )["climate_normal"]
        .take()
}

fn get_error_report(content: &str) -> String {
    let (is_valid, report) = Seed::new().with_file("climate/a.csv", content).check();
    assert!(!is_valid, "{report}");
    report
}

#[test]
fn ncei_daily_units_are_inferred() {
    let columns = "DLY-TMIN-NORMAL,DLY-TMAX-STDDEV,DLY-PRCP-PCTALL-GE001HI,DLY-TMAX-NORMAL";
    for (file, years) in [
        (
            create_daily_file(
                &format!("{columns},years_DLY-TMAX-NORMAL"),
                " 50.5,9,35.0, 70.5,30",
                "32.0,9,-9999.0,41.0,30",
            ),
            "1991-2020 (",
        ),
        (
            create_daily_file(
                &format!("{columns},DLY-TMAX-NORMAL_ATTRIBUTES"),
                "505,9,350,705,C",
                "320,9,,410,C",
            ),
            "1981-2010 (",
        ),
        (
            create_daily_file(columns, "10.3,9,35.0,21.4", "0.0,9,,5.0"),
            "1991-2020 or",
        ),
    ] {
        let mut client = Seed::new().with_file("climate/a.csv", file).serve();
        let [leap, march, other_march] = ["2028-02-29", "2028-03-01", "2029-03-01"].map(|date| {
            client.call_tool("get_weather", json!({"date": date}))["climate_normal"].take()
        });
        assert_eq!(
            [&leap["high"], &leap["low"], &leap["rain_chance"]],
            ["21.4 °C", "10.3 °C", "35%"]
        );
        assert_eq!(
            [&march["high"], &march["low"], &other_march["high"]],
            ["5 °C", "0 °C", "5 °C"]
        );
        assert_eq!(march.get("rain_chance"), None);
        assert!(
            leap["station"]["years"]
                .as_str()
                .unwrap()
                .starts_with(years),
            "{leap}"
        );
    }
}

#[test]
fn missing_day_comes_from_next_station() {
    let seed = Seed::new()
        .with_file(
            "climate/near.csv",
            create_daily_file(
                "DLY-TMAX-NORMAL,DLY-TMIN-NORMAL",
                "70.5,50.5",
                "-9999,-9999",
            ),
        )
        .with_file(
            "climate/far.csv",
            create_constant_station("Far", "43.5,-89.4,250", 20),
        );
    assert!(seed.check().1.contains("only 365 days"));
    assert_eq!(
        get_home_normal(seed, "2028-03-01")["station"]["name"],
        "Far"
    );
}

#[test]
fn monthly_normals_are_interpolated() {
    let highs = [
        30.5, 34.0, 44.0, 58.0, 70.0, 78.0, 82.0, 80.0, 72.0, 59.0, 46.0, 35.0,
    ];
    let rows = (1..)
        .zip(highs)
        .map(|(month, high)| (format!("{month:02}"), format!("{high},{}", high - 18.0)));
    let mut client = Seed::new()
        .with_imperial_units()
        .with_file(
            "climate/a.csv",
            create_ncei_file("MLY-TMAX-NORMAL,MLY-TMIN-NORMAL", rows),
        )
        .serve();
    let highs = ["2028-04-01", "2028-04-16", "2028-04-30"].map(|date| {
        client.call_tool("get_weather", json!({"date": date}))["climate_normal"]["high"].take()
    });
    assert_eq!(highs, ["51.2 °F", "58.4 °F", "64.5 °F"]);
}

#[test]
fn hourly_normals_use_standard_time_and_fill_leap_day() {
    let seed = || {
        Seed::new()
            .with_imperial_units()
            .with_file("climate/hourly.csv", create_hourly_file())
    };
    assert_eq!(
        get_home_normal(seed(), "2028-02-29")["temperature"],
        "57 °F"
    );
    let summer = get_home_normal(seed(), "2028-07-01");
    assert_eq!(
        [
            &summer["temperature"],
            &summer["dew_point"],
            &summer["wind"]
        ],
        ["56 °F", "41 °F", "8 mph"]
    );
}

#[test]
fn daily_and_hourly_files_are_merged() {
    let seed = Seed::new()
        .with_imperial_units()
        .with_file("climate/a-hourly.csv", create_hourly_file())
        .with_file(
            "climate/b-daily.csv",
            create_daily_file("DLY-TMAX-NORMAL,DLY-TMIN-NORMAL", "75.5,48.5", "75.5,48.5"),
        );
    let joined = get_home_normal(seed, "2028-01-10");
    assert_eq!(
        [&joined["high"], &joined["temperature"]],
        ["75.5 °F", "57 °F"]
    );
    assert!(
        joined["station"]["source"]
            .as_str()
            .unwrap()
            .contains("Filled in from NOAA NCEI hourly")
    );
}

#[test]
fn wmo_sheet_gives_means() {
    let parameters = [
        (3, "Max", "35"),
        (3, "Mean", "20.0"),
        (4, "Mean", "10.0"),
        (7, "Mean", "8.72"),
        (34, "Mean", "5"),
    ];
    let found = get_home_normal(
        Seed::new().with_file("climate/a.csv", create_wmo_sheet(&parameters)),
        "2028-06-01",
    );
    assert_eq!(
        [
            &found["high"],
            &found["low"],
            &found["dew_point"],
            &found["wind"]
        ],
        ["20 °C", "10 °C", "5 °C", "18 km/h"]
    );
    let station = &found["station"];
    assert_eq!(
        [&station["name"], &station["distance"], &station["years"]],
        ["LAKE SHORE", "600 m", "1991-2020"]
    );
    assert!(
        get_error_report(&create_wmo_sheet(&[
            (3, "Mean", "20.0"),
            (4, "Mean", "-99.9")
        ]))
        .contains("lacks a high or a low")
    );
}

#[test]
fn archive_is_averaged_as_reanalysis() {
    let archive = |last_year| {
        let days: Vec<_> = (2001..=last_year).flat_map(iter_year).collect();
        let highs: Vec<_> = days.iter().map(|day| 2070 - day.year()).collect();
        let units = json!({"temperature_2m_max": "°F", "temperature_2m_min": "°F"});
        let daily = json!({"time": days, "temperature_2m_max": highs, "temperature_2m_min": vec![50; days.len()]});
        let reply =
            json!({"latitude": 43.1, "longitude": -89.4, "daily": daily, "daily_units": units});
        Seed::new().with_file("climate/archive.json", reply.to_string())
    };
    let found = get_home_normal(archive(2003), "2028-06-01");
    assert_eq!(
        [
            &found["high"],
            &found["station"]["kind"],
            &found["station"]["years"]
        ],
        ["20 °C", "reanalysis", "2001-2003"]
    );
    assert!(
        archive(2001)
            .check()
            .1
            .contains("the weather of 365 days, not normals")
    );
}

#[test]
fn observations_are_rejected() {
    let rows = (1..=12).map(|month| (format!("2020-{month:02}"), "20.1,10.2".to_owned()));
    assert!(
        get_error_report(&create_ncei_file("TMAX,TMIN", rows))
            .contains("a.csv:1: the file holds observations, not normals")
    );
}

#[test]
fn table_errors_name_cause() {
    let table = create_constant_station("Valley", "43,-89,250", 20);
    assert!(
        get_error_report(&table.replace(",5,20,", ",4,20,"))
            .contains("a.csv:6: `month`: Valley has this month twice")
    );
    assert!(
        get_error_report(&table.replace(",5,20,", ",5,85,"))
            .contains(r#"a.csv:6: `high`: "85 °C" is not an air temperature"#)
    );
    assert!(
        get_error_report(&table.replace(",5,20,", ",5,2,"))
            .contains("low is above its high in May")
    );
    assert!(
        get_error_report(&table.replace("Valley,43,-89,250,5,20,10\n", ""))
            .contains("lacks a high or a low for May")
    );
}
