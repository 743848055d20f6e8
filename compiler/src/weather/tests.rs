//! Property test: a damaged file never makes a reader panic.

use dropbag_pack::weather::DAYS_IN_YEAR;
use dropbag_values::units::Units;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::climate::{TableUnits, read_normals};
use super::forecast::check_forecast;
use crate::places::read_places;
use crate::sheet::FileSettings;

const FILES: [&str; 11] = [
    "STATION,DATE,LATITUDE,LONGITUDE,DLY-TMAX-NORMAL,DLY-TMIN-NORMAL\nA,02-28,43,-89,50.5,30.5\nA,12-31,43,-89,50,30\n",
    "STATION,DATE,LATITUDE,LONGITUDE,HLY-TEMP-NORMAL\nA,12-31T24:00:00,43,-89,505\n",
    "STATION,DATE,LATITUDE,LONGITUDE,MLY-TMAX-NORMAL\nA,12,43,-89,50.5\n",
    "Station_Name,A\nWMO_Number,Latitude,Longitude\n1,43|04|N,89|22|W\nParameter_Code,Name\n3,High\n1,3,Mean,1,20,21\n",
    "station,latitude,longitude,month,high,low,wind\nA,43,-89,12,20,10,4 m/s\n,,,1,20,10,4\n",
    "station,latitude,longitude,month,day,high,low\nA,43,-89,12,31,20,10\n",
    "Lat: 43 N\nLon: 89 W\n,Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec\n\
     High,1,2,3,4,5,6,7,6,5,4,3,2\nLow,0,1,2,3,4,5,6,5,4,3,2,1\n",
    r#"{"latitude":43,"longitude":-89,"utc_offset_seconds":0,"fetched_at":"2027-04-18T12:00:00Z",
        "daily_units":{"temperature_2m_max":"C","temperature_2m_min":"C"},
        "daily":{"time":[1800000000,"2027-04-19"],"temperature_2m_max":[20,21],"temperature_2m_min":[10,11]}}"#,
    r#"{"geometry":"POINT(-89 43)","updateTime":"2027-04-18T12:00:00Z","periods":[{"startTime":"2027-04-18T12:00:00Z",
        "endTime":"2027-04-19T00:00:00Z","temperature":50,"temperatureUnit":"F","windSpeed":"5 mph"}]}"#,
    r#"{"query":"A, WI","results":[{"name":"A","latitude":43,"longitude":-89,"timezone":"UTC"}]}"#,
    "1\tA\tA\t\t43\t-89\tP\tPPL\tUS\t\tWI\t\t\t\t900\t\t250\tUTC\t2020-01-01\n",
];
const REPLACEMENT_PATTERN: &str = "|0|13|9999|-1|1e308|9223372036854775807|NaN|null|é|\n|,";

/// Replaces the word at each index, and keeps the separator after it.
fn apply_edits(file: &str, edits: &[(Index, String)]) -> String {
    let tokens = file.split_inclusive(|character: char| !character.is_ascii_alphanumeric());
    let mut tokens: Vec<String> = tokens.map(str::to_owned).collect();
    for (index, replacement) in edits {
        let token = index.get_mut(&mut tokens);
        *token = format!(
            "{replacement}{}",
            token.trim_start_matches(char::is_alphanumeric)
        );
    }
    tokens.concat()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(1000) })]
    #[test]
    fn damaged_file_gives_valid_records_or_error(
        file in select(&FILES[..]),
        edits in prop::collection::vec((any::<Index>(), REPLACEMENT_PATTERN), 1..4),
    ) {
        let text = apply_edits(file, &edits);
        let settings = FileSettings::default();
        let stations = read_normals("a.csv", text.as_bytes(), &settings, TableUnits::METRIC, &mut Vec::new());
        prop_assert!(stations.unwrap_or_default().iter().all(|normals| normals.days.len() == DAYS_IN_YEAR));
        let places = read_places("a.csv", text.as_bytes(), &settings, Units::Metric, &mut Vec::new());
        prop_assert!(places.unwrap_or_default().iter().all(|place| place.site.get_latitude().abs() <= 90.0));
        if let Ok(coverage) = check_forecast(&text) {
            prop_assert!(coverage.hour_count > 0);
        }
    }
}
