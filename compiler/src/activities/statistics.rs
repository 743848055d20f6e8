//! Means and percentiles.

#[derive(Default)]
pub struct WeightedMean {
    sum: f64,
    weight: f64,
}

impl WeightedMean {
    pub fn add(&mut self, value: Option<impl Into<f64>>, weight: f64) {
        if let Some(value) = value {
            self.sum += value.into() * weight;
            self.weight += weight;
        }
    }

    pub fn get_mean(&self) -> Option<f64> {
        if self.weight <= 0.0 {
            return None;
        }
        Some(self.sum / self.weight)
    }

    pub fn get_weight(&self) -> f64 {
        self.weight
    }
}

/// Returns the value that `fraction` of `values` lie below. Reorders `values`.
pub fn find_percentile(values: &mut [f64], fraction: f64) -> Option<f64> {
    let last_index = values.len().checked_sub(1)?;
    let index = (last_index as f64 * fraction).round() as usize;
    Some(*values.select_nth_unstable_by(index, f64::total_cmp).1)
}

/// Reorders `values`.
pub fn find_median(values: &mut [f64]) -> Option<f64> {
    find_percentile(values, 0.5)
}

/// Returns true if `value` differs from `reference` by at most the fraction `tolerance` of it.
pub fn is_within(value: f64, reference: f64, tolerance: f64) -> bool {
    (value - reference).abs() <= tolerance * reference
}
