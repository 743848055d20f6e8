//! Tools and a prompt that join the plan to the log.

mod blocks;
pub mod compare_plan_to_actual;
pub mod get_training_load;
pub mod target;
mod weekly_review;

use dropbag_pack::PackError;
use dropbag_pack::activities::ACTIVITIES;
use dropbag_pack::plan::OUTLINE;

use crate::store::Store;
use crate::tool::Tool;
use crate::tool::catalog::{Catalog, Prompt, PromptArgument};

pub fn register(store: &Store, catalog: &mut Catalog) -> Result<(), PackError> {
    let has_plan = store.pack.has_section(OUTLINE.0);
    let has_log = store.pack.has_section(ACTIVITIES.0);
    if has_plan && has_log {
        let tool = Tool::new(
            "compare_plan_to_actual",
            "How training went against the plan: each workout's status and intensity, extra \
             activities, and totals by sport. Default: this week.",
            compare_plan_to_actual::compare_plan_to_actual,
        );
        catalog.tools.push(tool.with_positional("start_date"));
    }
    if has_log {
        let tool = Tool::new(
            "get_training_load",
            "Fitness, fatigue, form and weekly ramp from the log, projected along the plan to race \
             day. Also compares the training blocks before two races.",
            get_training_load::get_training_load,
        );
        catalog.tools.push(tool.with_positional("start_date"));
    }
    if has_plan || has_log {
        catalog.prompts.push(Prompt {
            name: "weekly_review",
            description: "Review a week's training and load, and look at the week that follows.",
            argument: PromptArgument {
                name: "week",
                description: "Any day of the week to review. Default: last week, or on a Sunday this one.",
                required: false,
                complete: None,
            },
            write: weekly_review::write_weekly_review,
        });
    }
    Ok(())
}
