//! SVG charts that stretch to any width while their text and lines keep their size.
//!
//! All positions are percentages. The style sheet sets each chart's height and each class's look.

mod axis;
mod legend;
mod plot;

pub use axis::{Label, get_day_center, get_day_span};
pub use legend::{Legend, Swatch};
pub use plot::{Plot, Point, SelectableSpan, render_hatch_pattern};
