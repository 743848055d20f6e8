//! Tools that read the activity log.

pub mod attribution;
mod details;
pub mod efforts;
mod get_activities;
mod get_best_efforts;
pub mod quantities;
mod request;
mod summary;
pub mod totals;
pub mod zones;

use dropbag_pack::PackError;
use dropbag_pack::activities::ACTIVITIES;

use crate::store::Store;
use crate::tool::Tool;
use crate::tool::catalog::Catalog;

pub fn register(store: &Store, catalog: &mut Catalog) -> Result<(), PackError> {
    if !store.pack.has_section(ACTIVITIES.0) {
        return Ok(());
    }
    catalog.tools.push(Tool::new(
        "get_activities",
        "List or search recorded activities, with totals and heart-rate zones by sport. Defaults to \
         the last 14 days. With id: one activity's splits, repeats, best efforts and notes.",
        get_activities::get_activities,
    ));
    let best_efforts = Tool::new(
        "get_best_efforts",
        "Personal bests within any activity: fastest times from 400 m to the marathon, and best \
         cycling power. Defaults to all time.",
        get_best_efforts::get_best_efforts,
    );
    catalog.tools.push(best_efforts.with_positional("sport"));
    Ok(())
}
