//! Time in heart-rate zones.

use chrono::{Days, NaiveDate};
use dropbag_values::dates::DateRange;
use dropbag_values::text::format_count;
use dropbag_values::units::Elapsed;
use maud::{Markup, html};

use crate::context::Context;
use crate::domain::activities::heart_rate::{HeartRateProfile, ZONE_COUNT};
use crate::domain::activities::totals::sum_by_sport;
use crate::error::ToolError;
use crate::report::components::{render_card, render_notes};
use crate::report::format::{format_date_range, format_hours_minutes};
use crate::report::measure::format_sport;
use crate::tools::activities::zones::{compute_zone_percents, describe_zones};

const DAY_COUNT: u64 = 28;
/// Sports with fewer sessions say little about the balance of training.
const MAX_SPORT_COUNT: usize = 3;

/// Covers the log's last four weeks. Returns `None` if they have no heart-rate recording.
pub fn render_zones(context: &Context, log_end: NaiveDate) -> Result<Option<Markup>, ToolError> {
    let log = context.store.open_log()?;
    let range = DateRange {
        start: log_end - Days::new(DAY_COUNT - 1),
        end: log_end,
    };
    let activities = log.list_activities(range, context.now)?;
    let heart_rate =
        HeartRateProfile::new(context.store.open_athlete()?, log.get_observed_max_hr());
    let mut sports: Vec<_> = sum_by_sport(&activities, &heart_rate).into_iter().collect();
    sports.retain(|(_, totals)| totals.zone_activity_count > 0);
    sports.sort_by_key(|(_, totals)| std::cmp::Reverse(totals.zone_activity_count));
    if sports.is_empty() {
        return Ok(None);
    }
    let body = html! {
        @for (sport, totals) in sports.into_iter().take(MAX_SPORT_COUNT) {
            figure {
                figcaption {
                    b { (format_sport(Some(sport))) } " "
                    (format_count(totals.zone_activity_count, "recording")) " with heart rate"
                }
                (render_zone_bars(totals.zone_seconds))
            }
        }
        (render_notes([describe_zones(&activities, &heart_rate).as_deref()]))
    };
    Ok(Some(render_card(
        "zones",
        "Heart-rate zones",
        format_date_range(range),
        body,
    )))
}

pub fn render_zone_bars(zone_seconds: [u32; ZONE_COUNT]) -> Markup {
    let percents = compute_zone_percents(zone_seconds);
    html! {
        ol.zones {
            @for (index, seconds) in zone_seconds.into_iter().enumerate() {
                li style={ "--percent:" (percents[index]) } {
                    span { "Zone " (index + 1) } " "
                    span { (format_hours_minutes(Elapsed::from_seconds(seconds.into()))) ", " (percents[index]) "%" }
                }
            }
        }
    }
}
