//! The analysis of one recording, as it is cached and merged.

use dropbag_pack::activities::{ActivityDetails, AnalysisSummary};
use dropbag_values::sport::Sport;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    /// The sport that the analysis assumed. A list may give the activity another.
    pub sport: Sport,
    /// The samples measure the activity's distance, so best efforts were searched for.
    pub has_distance: bool,
    pub has_power: bool,
    pub summary: AnalysisSummary,
    /// Without the laps, which the entry holds.
    pub details: ActivityDetails,
}

impl Analysis {
    pub fn new(sport: Sport) -> Self {
        Self {
            sport,
            has_distance: false,
            has_power: false,
            summary: AnalysisSummary::default(),
            details: ActivityDetails::default(),
        }
    }
}
