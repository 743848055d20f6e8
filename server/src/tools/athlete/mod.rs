//! `predict_race` and `get_training_paces`.

pub mod arguments;
pub mod basis;
mod get_training_paces;
pub mod messages;
mod predict_race;
mod prediction;

use dropbag_pack::PackError;
use dropbag_pack::activities::ACTIVITIES;
use dropbag_pack::athlete::ATHLETE;

use crate::store::Store;
use crate::tool::Tool;
use crate::tool::catalog::Catalog;

pub fn register(store: &Store, catalog: &mut Catalog) -> Result<(), PackError> {
    let description = "Predict a finish time with an 80% range, for a race or a distance. Uses the recent result \
                       given, or else the athlete's own. Triathlons get legs and cut-off margins.";
    catalog.tools.push(
        Tool::new("predict_race", description, predict_race::predict_race).with_positional("race"),
    );
    if store.pack.has_section(ATHLETE.0) || store.pack.has_section(ACTIVITIES.0) {
        let description =
            "Running paces, easy to repetition, from races or best efforts. Adjusts for heat.";
        catalog.tools.push(Tool::new(
            "get_training_paces",
            description,
            get_training_paces::get_training_paces,
        ));
    }
    Ok(())
}
