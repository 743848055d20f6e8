//! The tool for sleep, heart rate variability, resting heart rate and weight.

pub mod get_wellness;

use dropbag_pack::PackError;
use dropbag_pack::wellness::WELLNESS;

use crate::store::Store;
use crate::tool::Tool;
use crate::tool::catalog::Catalog;

pub fn register(store: &Store, catalog: &mut Catalog) -> Result<(), PackError> {
    if store.pack.has_section(WELLNESS.0) {
        let description = "Sleep, HRV, resting heart rate and weight: 7-day means against the athlete's own baseline, \
                           and daily readings. Default: the last 7 days.";
        let tool = Tool::new("get_wellness", description, get_wellness::get_wellness);
        catalog.tools.push(tool.with_positional("start_date"));
    }
    Ok(())
}
