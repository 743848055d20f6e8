//! Dates, times and quantities: any text is read or refused, and what is formatted can be read again.

#![no_main]

use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed, Height, Temperature, Units};
use dropbag_values::{dates, text};

libfuzzer_sys::fuzz_target!(|input: &str| {
    if let Ok(date) = dates::parse_date(input) {
        assert_eq!(dates::parse_date(&date.to_string()), Ok(date));
    }
    if let Ok(time) = Elapsed::parse(input) {
        assert!(
            (Elapsed::parse(&time.to_string()).unwrap() - time)
                .seconds()
                .abs()
                <= 0.5
        );
    }
    if let Ok(distance) = Distance::parse(input, Units::Imperial) {
        let formatted = Units::Metric.format_quantity(distance).to_string();
        assert!(
            (Distance::parse(&formatted, Units::Imperial).unwrap() - distance)
                .metres()
                .abs()
                <= 5.001
        );
    }
    let _ = (
        dates::parse_time(input),
        dates::parse_weekday(input),
        Sport::parse(input),
        dropbag_values::flag::parse_flag(input),
    );
    let _ = (
        Height::parse(input, Units::Metric),
        Temperature::parse(input, Units::Metric),
        text::clean_text(input),
    );
});
