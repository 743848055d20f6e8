//! Resamples a track's altitudes at equal steps of distance.

use dropbag_pack::activities::ElevationProfile;
use dropbag_values::units::Distance;

use super::curve::Curve;
use crate::activities::recordings::track::TrackPoint;

/// Altitudes must span this fraction of the distance.
const MIN_COVERAGE: f64 = 0.9;
/// Bounds the steps by the size of the input, whatever distance it claims.
const MAX_STEPS_PER_POINT: usize = 100;
const MAX_STEP_COUNT: usize = 50_000;

/// Returns a profile with steps of about `step_metres`. It has no altitudes if `points` have too
/// few, or the same one throughout, as apps write when they have none.
pub fn build_profile(points: &[TrackPoint], step_metres: f64) -> ElevationProfile {
    let metres = points.last().copied().unwrap_or_default().distance;
    let mut curve = Curve::with_capacity(points.len());
    let mut has_variation = false;
    for point in points {
        if let Some(altitude) = point.altitude {
            has_variation |=
                !curve.get_points().is_empty() && curve.get_end().y != f64::from(altitude);
            curve.push(point.distance, altitude.into());
        }
    }

    let mut altitudes = Vec::new();
    if has_variation && curve.get_end().x - curve.get_points()[0].x >= MIN_COVERAGE * metres {
        let max_step_count = MAX_STEP_COUNT.min(MAX_STEPS_PER_POINT * points.len());
        let step_count = ((metres / step_metres).round() as usize).clamp(1, max_step_count);
        for index in 0..=step_count {
            altitudes.push(curve.get_y(metres * index as f64 / step_count as f64) as f32);
        }
    }
    ElevationProfile::new(Distance::from_metres(metres), altitudes)
}
