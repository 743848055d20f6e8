//! Converts a parsed RRULE to the pack's rule, filling in from DTSTART the parts that it omits.

use chrono::{Datelike, NaiveDateTime, TimeZone, Timelike};
use dropbag_pack::plan::{Period, Rule, RuleWeekday};
use itertools::{Itertools, iproduct};
use rrule::{Frequency, NWeekday, RRule, RRuleError, Unvalidated};

type ParsedRule = RRule<Unvalidated>;

/// The hour, the minute or the second of a rule's times.
struct TimeField<'a> {
    listed_values: &'a [u8],
    frequency: Frequency,
    value_count: u32,
}

impl TimeField<'_> {
    fn list_values(&self, parsed: &ParsedRule, start_value: u32) -> Vec<u32> {
        if !self.listed_values.is_empty() {
            return self.listed_values.iter().copied().map(u32::from).collect();
        }
        if parsed.get_freq() >= self.frequency {
            return (0..self.value_count).collect();
        }
        vec![start_value]
    }
}

fn get_time_fields(parsed: &ParsedRule) -> [TimeField<'_>; 3] {
    [
        TimeField {
            listed_values: parsed.get_by_hour(),
            frequency: Frequency::Hourly,
            value_count: 24,
        },
        TimeField {
            listed_values: parsed.get_by_minute(),
            frequency: Frequency::Minutely,
            value_count: 60,
        },
        TimeField {
            listed_values: parsed.get_by_second(),
            frequency: Frequency::Secondly,
            value_count: 60,
        },
    ]
}

/// Returns an upper bound of the number of occurrences in one day.
pub fn count_max_daily_times(parsed: &ParsedRule) -> usize {
    let mut daily_count: usize = 1;
    for field in get_time_fields(parsed) {
        let mut value_count = field.list_values(parsed, 0).len();
        if field.listed_values.is_empty() && field.frequency == parsed.get_freq() {
            value_count = value_count.div_ceil(parsed.get_interval().max(1).into());
        }
        daily_count = daily_count.saturating_mul(value_count);
    }
    daily_count
}

/// Keeps all of `parsed` but its COUNT and UNTIL.
pub fn build_rule(parsed: &ParsedRule, start: NaiveDateTime) -> Result<Rule, RRuleError> {
    parsed
        .clone()
        .validate(rrule::Tz::UTC.from_utc_datetime(&start))?;
    let mut rule = Rule {
        start,
        period: get_period(parsed.get_freq()),
        interval: parsed.get_interval().max(1),
        week_start: parsed.get_week_start(),
        months: parsed.get_by_month().to_vec(),
        weeks: parsed.get_by_week_no().to_vec(),
        year_days: parsed.get_by_year_day().to_vec(),
        month_days: parsed.get_by_month_day().to_vec(),
        weekdays: list_weekdays(parsed),
        times: list_times(parsed, start),
        positions: parsed.get_by_set_pos().to_vec(),
    };
    if rule.weeks.is_empty()
        && rule.year_days.is_empty()
        && rule.month_days.is_empty()
        && rule.weekdays.is_empty()
    {
        add_start_day(&mut rule);
    }
    Ok(rule)
}

fn get_period(frequency: Frequency) -> Period {
    match frequency {
        Frequency::Yearly => Period::YEAR,
        Frequency::Monthly => Period::MONTH,
        Frequency::Weekly => Period::Week,
        Frequency::Daily => Period::Seconds(24 * 60 * 60),
        Frequency::Hourly => Period::Seconds(60 * 60),
        Frequency::Minutely => Period::Seconds(60),
        Frequency::Secondly => Period::Seconds(1),
    }
}

fn list_weekdays(parsed: &ParsedRule) -> Vec<RuleWeekday> {
    // An ordinal has no meaning in a period shorter than a month.
    let allows_ordinals = parsed.get_freq() <= Frequency::Monthly;
    let mut weekdays = Vec::new();
    for &by_weekday in parsed.get_by_weekday() {
        weekdays.push(match by_weekday {
            NWeekday::Nth(ordinal, weekday) if allows_ordinals => RuleWeekday {
                ordinal: Some(ordinal),
                weekday,
            },
            NWeekday::Nth(_, weekday) | NWeekday::Every(weekday) => RuleWeekday {
                ordinal: None,
                weekday,
            },
        });
    }
    weekdays
}

fn list_times(parsed: &ParsedRule, start: NaiveDateTime) -> Vec<u32> {
    let [hours, minutes, seconds] = get_time_fields(parsed);
    let times = iproduct!(
        hours.list_values(parsed, start.hour()),
        minutes.list_values(parsed, start.minute()),
        seconds.list_values(parsed, start.second())
    );
    times
        .map(|(hour, minute, second)| (hour * 60 + minute) * 60 + second)
        .sorted()
        .dedup()
        .collect()
}

/// A rule that names no day repeats on the day of its start.
fn add_start_day(rule: &mut Rule) {
    let start = rule.start;
    match rule.period {
        Period::Months(_) => rule.month_days.push(start.day() as i8),
        Period::Week => rule.weekdays.push(RuleWeekday {
            ordinal: None,
            weekday: start.weekday(),
        }),
        Period::Seconds(_) => {}
    }
    if rule.period == Period::YEAR && rule.months.is_empty() {
        rule.months.push(start.month() as u8);
    }
}

#[cfg(test)]
mod tests {
    use chrono::TimeDelta;

    use super::*;

    const RULES: [&str; 27] = [
        "FREQ=SECONDLY;INTERVAL=20;BYHOUR=6;BYMINUTE=0,1",
        "FREQ=MINUTELY;INTERVAL=45",
        "FREQ=HOURLY;INTERVAL=31",
        "FREQ=HOURLY;INTERVAL=5;BYMINUTE=10,40;BYSETPOS=-1",
        "FREQ=DAILY",
        "FREQ=DAILY;INTERVAL=3;BYDAY=MO,SA",
        "FREQ=DAILY;BYMONTH=2;BYHOUR=18,6;BYMINUTE=15",
        "FREQ=WEEKLY",
        "FREQ=WEEKLY;INTERVAL=2;BYDAY=SU,TU;WKST=SU",
        "FREQ=WEEKLY;INTERVAL=2;BYDAY=SU,TU;WKST=MO",
        "FREQ=WEEKLY;INTERVAL=3;BYMONTH=1,12;BYDAY=FR",
        "FREQ=WEEKLY;BYDAY=MO,WE,SA;BYSETPOS=-1",
        "FREQ=MONTHLY",
        "FREQ=MONTHLY;INTERVAL=5;BYMONTHDAY=-1,3",
        "FREQ=MONTHLY;BYDAY=2TU,-1SU",
        "FREQ=MONTHLY;BYDAY=5SA",
        "FREQ=MONTHLY;BYDAY=FR;BYMONTHDAY=13",
        "FREQ=MONTHLY;BYDAY=MO,TU;BYSETPOS=-1,2",
        "FREQ=YEARLY",
        "FREQ=YEARLY;BYMONTH=3,7",
        "FREQ=YEARLY;BYMONTHDAY=31",
        "FREQ=YEARLY;BYMONTH=3;BYDAY=-1SU",
        "FREQ=YEARLY;BYDAY=20MO,-2WE",
        "FREQ=YEARLY;INTERVAL=3;BYYEARDAY=1,100,-1",
        "FREQ=YEARLY;INTERVAL=2;BYWEEKNO=1;BYDAY=MO",
        "FREQ=YEARLY;BYWEEKNO=20,-3;BYDAY=SU;WKST=SU",
        "FREQ=YEARLY;BYWEEKNO=53;BYDAY=TH",
    ];

    fn parse_rule(text: &str, start: &str) -> Rule {
        build_rule(&text.parse().unwrap(), start.parse().unwrap()).unwrap()
    }

    fn list_first_dates(text: &str, start: &str) -> Vec<String> {
        let rule = parse_rule(text, start);
        let times = rule.iter_times_from(rule.start).take(3);
        times.map(|time| time.date().to_string()).collect()
    }

    #[test]
    fn times_equal_those_of_the_rrule_crate() {
        let starts = [
            "2020-02-29T06:00:00",
            "2021-01-31T18:30:20",
            "1969-12-28T00:00:00",
        ];
        for (text, start) in iproduct!(RULES, starts) {
            let rule = parse_rule(text, start);
            let parsed: ParsedRule = text.parse().unwrap();
            let reference = parsed.build(rrule::Tz::UTC.from_utc_datetime(&rule.start));
            let dates = reference.unwrap().all(40).dates;
            let expected = dates.iter().map(|time| time.naive_utc()).collect_vec();
            assert_eq!(expected.len(), 40, "{text} from {start}");
            for index in [0, 1, 17, 30] {
                let earliest = expected[index] - TimeDelta::seconds(1);
                let actual = rule.iter_times_from(earliest).take(10).collect_vec();
                assert_eq!(actual, expected[index..][..10], "{text} from {start}");
            }
        }
    }

    #[test]
    fn rare_date_is_found_and_impossible_date_ends_the_rule() {
        assert_eq!(
            list_first_dates(
                "FREQ=DAILY;BYMONTH=2;BYMONTHDAY=29;BYDAY=MO",
                "2044-01-01T06:00:00"
            ),
            ["2044-02-29", "2072-02-29", "2112-02-29"]
        );
        for text in [
            "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30",
            "FREQ=YEARLY;INTERVAL=65535;BYMONTH=4;BYMONTHDAY=31",
            "FREQ=HOURLY;INTERVAL=2;BYHOUR=7",
        ] {
            assert_eq!(list_first_dates(text, "2027-01-01T06:00:00"), [""; 0]);
        }
    }

    #[test]
    fn weekdays_with_and_without_ordinals_are_united() {
        assert_eq!(
            list_first_dates("FREQ=MONTHLY;BYDAY=1TU,FR", "2027-06-01T06:00:00"),
            ["2027-06-01", "2027-06-04", "2027-06-11"]
        );
    }
}
