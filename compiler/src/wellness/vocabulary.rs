//! The headings of wellness tables, in lower case, with no separators and no unit.

use dropbag_pack::wellness::{HrvMethod, Metric};

use crate::exports::heading::Heading;

pub const METRIC_HEADINGS: [(Metric, &str); 6] = [
    (
        Metric::Sleep,
        "sleep asleep sleepduration sleepdur sleeptime asleepduration timeasleep hoursofsleep hoursslept hoursasleep \
         minutesasleep sleepsecs schlaf schlafdauer sommeil sueno sono slaap",
    ),
    (Metric::Hrv(HrvMethod::Rmssd), "rmssd hrvrmssd"),
    (
        Metric::Hrv(HrvMethod::Sdnn),
        "sdnn hrvsdnn heartratevariabilitysdnn",
    ),
    (
        Metric::Hrv(HrvMethod::Unspecified),
        "hrv heartratevariability lastnightavg hfv vfc",
    ),
    (
        Metric::RestingHr,
        "restinghr resthr rhr restingheartrate restingpulse morninghr ruhepuls fcrepos rusthartslag",
    ),
    (
        Metric::Weight,
        "weight bodyweight bodymass gewicht poids peso vikt",
    ),
];
/// Words before a heading that do not change its metric.
const QUALIFIERS: [&str; 8] = [
    "average",
    "avg",
    "mean",
    "daily",
    "total",
    "nightly",
    "overnight",
    "morning",
];

pub const LIGHT_SLEEP_HEADINGS: &str = "light lightsleep lightsleepduration leicht";
pub const DEEP_SLEEP_HEADINGS: &str = "deep deepsleep deepsleepduration tief";
pub const REM_SLEEP_HEADINGS: &str = "rem remsleep remsleepduration";
pub const SOURCE_HEADINGS: &str = "device source sourcename datasource";
pub const UNIT_HEADINGS: &str = "unit units weightunit";
/// Sleep belongs to the day of waking, so these take precedence over a night's start.
pub const WAKE_DATE_HEADINGS: &str = "wakeonset wakedate endtime end to bis";

/// Returns true if `text`, with or without a qualifier such as "Avg", is one of `headings`.
pub fn is_metric_heading(text: &str, headings: &str) -> bool {
    let name = Heading::parse(text).name;
    let unqualified = QUALIFIERS
        .iter()
        .find_map(|qualifier| name.strip_prefix(qualifier));
    headings
        .split_whitespace()
        .any(|heading| heading == name || Some(heading) == unqualified)
}

/// Returns the headings that hold `metric` in a file that is named after it, such as `sleep.csv`.
pub fn get_generic_headings(metric: Metric) -> &'static str {
    match metric {
        Metric::Sleep => "duration",
        Metric::RestingHr => "value beatsperminute",
        Metric::Hrv(_) | Metric::Weight => "value",
    }
}
