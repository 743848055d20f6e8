//! Dates, times of day and weekdays as people spell them, and ranges of days.

mod date;
mod fields;
mod names;
mod partial_date;
mod range;
mod time;
mod timestamp;
mod weekdays;

pub use date::{YEARS, parse_date, parse_date_with_order};
pub use fields::DateOrder;
pub use names::{
    get_weekday_name, parse_international_month, parse_international_weekday, parse_month,
    parse_weekday,
};
pub use partial_date::{PartialDate, infer_year};
pub use range::{DateRange, format_day_offset};
pub use time::{parse_time, resolve_local_time};
pub use timestamp::Timestamp;
pub use weekdays::Weekdays;
