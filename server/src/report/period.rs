//! A range of days, compared with the plan.

use dropbag_pack::activities::Activity;
use dropbag_values::dates::DateRange;

use crate::context::Context;
use crate::domain::analysis::comparison::Comparison;
use crate::error::ToolError;
use crate::tools::analysis::compare_plan_to_actual::{SportTotal, compare_training, format_totals};

pub struct TrainingPeriod<'a> {
    pub range: DateRange,
    pub comparison: Comparison<'a>,
    pub totals: Vec<SportTotal>,
}

impl<'a> TrainingPeriod<'a> {
    pub fn new(context: &Context<'a>, range: DateRange) -> Result<Self, ToolError> {
        let comparison = compare_training(context, range)?;
        let totals = format_totals(context, &comparison);
        Ok(Self {
            range,
            comparison,
            totals,
        })
    }

    /// Iterates over the activities that match a workout, and then the extras.
    pub fn iter_activities(&self) -> impl Iterator<Item = &'a Activity<'static>> {
        let matched = self
            .comparison
            .outcomes
            .iter()
            .flat_map(|outcome| &outcome.activities);
        matched.chain(&self.comparison.extras).copied()
    }
}
