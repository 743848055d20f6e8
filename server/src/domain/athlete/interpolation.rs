//! Linear interpolation, which keeps predictions continuous in distance.

use std::ops::Range;

/// Returns `from` when `fraction` is 0, and `to` when it is 1.
pub fn interpolate(from: f64, to: f64, fraction: f64) -> f64 {
    from + (to - from) * fraction
}

/// Returns the position of `value` in `range`, clamped to 0..=1.
pub fn get_fraction(value: f64, range: Range<f64>) -> f64 {
    ((value - range.start) / (range.end - range.start)).clamp(0.0, 1.0)
}
