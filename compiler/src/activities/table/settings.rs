//! What the manifest says about one table.

use dropbag_values::units::Units;

use crate::sheet::FileSettings;

#[derive(Debug, Clone)]
pub struct TableSettings {
    pub seed_units: Units,
    /// `csv_units`.
    pub road_units: Option<Units>,
    /// `csv_pool_units`.
    pub pool_units: Option<Units>,
    pub file: FileSettings,
}
