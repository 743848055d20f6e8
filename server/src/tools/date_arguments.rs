//! The `start_date` and `end_date` arguments of the tools that look back.

use dropbag_values::ParseError;
use dropbag_values::relative_dates::{DateBounds, Direction, parse_date_bounds};

use crate::context::Context;

/// A phrase such as "Monday" is the last one, not the next.
pub fn parse_past_bounds(
    context: &Context,
    start_date: &Option<String>,
    end_date: &Option<String>,
) -> Result<DateBounds, ParseError> {
    parse_date_bounds(
        start_date.as_deref(),
        end_date.as_deref(),
        context.today,
        Direction::Past,
    )
}
