//! Converts the errors of reading a plan to tool errors.

use crate::error::ToolError;
use crate::store::plan::PlanError;

impl From<PlanError> for ToolError {
    fn from(error: PlanError) -> Self {
        match error {
            PlanError::Pack(error) => error.into(),
            PlanError::TooManyEvents => Self::new(error.to_string()),
        }
    }
}
