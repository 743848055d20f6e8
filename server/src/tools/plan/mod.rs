//! Tools for the training plan and the calendar.

pub mod coverage;
mod errors;
mod get_current_date;
pub mod get_training_program_events;
mod get_week_range;
pub mod volume;

use dropbag_pack::PackError;
use dropbag_pack::plan::OUTLINE;

use crate::store::Store;
use crate::tool::Tool;
use crate::tool::catalog::Catalog;

pub fn register(store: &Store, catalog: &mut Catalog) -> Result<(), PackError> {
    catalog.tools.push(Tool::new(
        "get_current_date",
        "Today's local date and time, the plan week, the next race, and how fresh the data is.",
        get_current_date::get_current_date,
    ));
    let week_tool = Tool::new(
        "get_week_range",
        "The week that holds a date: its days, number and month.",
        get_week_range::get_week_range,
    );
    catalog.tools.push(week_tool.with_positional("date"));
    if store.pack.has_section(OUTLINE.0) {
        let events_tool = Tool::new(
            "get_training_program_events",
            "What the training plan schedules: workouts, rest days, races and notes, with totals by \
             sport. Default: the next 7 days, or the whole plan with query, kind, sort or totals_by.",
            get_training_program_events::get_training_program_events,
        );
        catalog
            .tools
            .push(events_tool.with_positional("start_date"));
    }
    Ok(())
}
