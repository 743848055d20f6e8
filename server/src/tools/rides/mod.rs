//! The tool and the prompt for group rides, runs and swims.

mod dates;
mod effort;
mod find_group_rides;
mod group_ride_tonight;
mod outing;

use dropbag_pack::PackError;
use dropbag_pack::rides::RIDES;

use crate::store::Store;
use crate::tool::Tool;
use crate::tool::catalog::{Catalog, Prompt, PromptArgument};

pub fn register(store: &Store, catalog: &mut Catalog) -> Result<(), PackError> {
    if !store.pack.has_section(RIDES.0) {
        return Ok(());
    }
    let description = "Find local group rides, runs and swims by day, effort and place. Says which end after dark.";
    let tool = Tool::new(
        "find_group_rides",
        description,
        find_group_rides::find_group_rides,
    );
    catalog.tools.push(tool.with_positional("date"));
    catalog.prompts.push(Prompt {
        name: "group_ride_tonight",
        description: "Pick one of tonight's group rides to suit an effort, or today's plan",
        argument: PromptArgument {
            name: "effort",
            description: "easy, moderate or hard; by default, what today's plan asks for",
            required: false,
            complete: Some(group_ride_tonight::complete_effort),
        },
        write: group_ride_tonight::render_prompt,
    });
    Ok(())
}
