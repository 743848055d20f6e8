//! `race_prep` and `race_pacing`.

pub mod paragraphs;
pub mod race_pacing;
pub mod race_prep;
mod splits;

use dropbag_pack::PackError;
use dropbag_pack::races::RACES;

use crate::store::Store;
use crate::tool::Tool;
use crate::tool::catalog::{Catalog, Prompt, PromptArgument};
use crate::tools::races::argument::complete_race_argument;

pub fn register(store: &Store, catalog: &mut Catalog) -> Result<(), PackError> {
    if store.pack.has_section(RACES.0) {
        let description = "Prepare for a race: time out, conditions, and fuel and fluid to match. Start here for race day.";
        catalog.tools.push(
            Tool::new("race_prep", description, race_prep::race_prep).with_positional("race"),
        );
        catalog.prompts.push(Prompt {
            name: "race_prep",
            description: "How long a race will take, its conditions, and what to eat and drink",
            argument: PromptArgument {
                name: "race",
                description: "The race's name, as you would say it",
                required: true,
                complete: Some(complete_race_argument),
            },
            write: race_prep::write_prompt,
        });
    }
    let description = "Splits for a goal time or the prediction, by even effort over the course's hills, with heat \
                       and fuel stops.";
    catalog.tools.push(
        Tool::new("race_pacing", description, race_pacing::race_pacing).with_positional("race"),
    );
    Ok(())
}
