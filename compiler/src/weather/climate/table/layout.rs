//! The columns of a table of normals.

use crate::sheet::Layout;

/// The headings of measures are also recognized by their words; see [`super::vocabulary`].
pub const LAYOUT: Layout = Layout {
    required: &["month", "high", "low"],
    optional: &[
        "day",
        "station",
        "latitude",
        "longitude",
        "elevation",
        "years",
        "kind",
        "source",
        "dew_point",
        "wind",
        "wet_days",
    ],
    aliases: &[
        ("name", "station"),
        ("station_name", "station"),
        ("location", "station"),
        ("city", "station"),
        ("lat", "latitude"),
        ("lon", "longitude"),
        ("lng", "longitude"),
        ("altitude", "elevation"),
        ("period", "years"),
        ("max", "high"),
        ("min", "low"),
        ("mes", "month"),
        ("mese", "month"),
        ("mois", "month"),
        ("monat", "month"),
        ("maand", "month"),
    ],
};
