//! Measures the distance between samples. No position is kept beyond this module.

use dropbag_values::geo::Coordinates;
use dropbag_values::sport::Sport;

use super::sample::Sample;

/// A first odometer reading above this was carried over from an earlier leg.
const MAX_INITIAL_METRES: f64 = 30.0;
/// A larger fall of the odometer is a reset, as some devices make at each lap.
const MAX_ODOMETER_FALL_METRES: f64 = 50.0;

/// The metres from the previous measured sample to each sample. `None` where nothing measures it.
pub struct Steps {
    pub metres: Vec<Option<f64>>,
    pub is_from_odometer: bool,
}

/// Uses the device's odometer if the samples have one, and their positions if not.
pub fn measure_steps(samples: &[Sample], sport: Sport) -> Steps {
    let mut odometer_count = 0;
    let mut position_count = 0;
    let mut fall_count = 0;
    for [previous, sample] in samples.array_windows() {
        fall_count +=
            usize::from(sample.odometer > Some(0.0) && sample.odometer < previous.odometer);
    }
    for sample in samples {
        odometer_count += usize::from(sample.odometer > Some(0.0));
        position_count += usize::from(sample.position.is_some());
    }
    // Some apps write each step's own length where the running total belongs.
    let is_cumulative = position_count == 0 || fall_count <= odometer_count / 4;
    let is_from_odometer = is_cumulative && odometer_count > position_count / 10;
    let metres = if is_from_odometer {
        measure_odometer_steps(samples)
    } else {
        measure_position_steps(samples, get_max_speed(sport))
    };
    Steps {
        metres,
        is_from_odometer,
    }
}

/// Returns the speed, in m/s, above which a change of position is a receiver's error.
fn get_max_speed(sport: Sport) -> f64 {
    match sport {
        Sport::Run | Sport::Walk | Sport::Swim => 20.0,
        _ => 60.0,
    }
}

fn measure_odometer_steps(samples: &[Sample]) -> Vec<Option<f64>> {
    let mut steps = Vec::with_capacity(samples.len());
    let mut last_reading = None;
    for sample in samples {
        let reading = match sample.odometer {
            // Once under way, zero means "no reading".
            Some(reading) if reading > 0.0 || last_reading <= Some(0.0) => reading,
            _ => {
                steps.push(None);
                continue;
            }
        };
        let origin = if reading <= MAX_INITIAL_METRES {
            0.0
        } else {
            reading
        };
        let step = reading - last_reading.unwrap_or(origin);
        if !(-MAX_ODOMETER_FALL_METRES..0.0).contains(&step) {
            last_reading = Some(reading);
        }
        steps.push(Some(step.max(0.0)));
    }
    steps
}

#[derive(Clone, Copy)]
struct Fix {
    time: f64,
    position: Coordinates,
}

impl Fix {
    fn from_sample(sample: &Sample) -> Option<Self> {
        let position = sample.position?;
        // A receiver without a fix reports latitude 0 and longitude 0.
        if position.latitude() == 0.0 && position.longitude() == 0.0 {
            return None;
        }
        Some(Self {
            time: sample.time,
            position,
        })
    }

    /// Returns the metres to `next`, unless covering them takes more than `max_speed`.
    fn measure_distance_to(self, next: Self, max_speed: f64) -> Option<f64> {
        let metres = self.position.distance_to(next.position).metres();
        let seconds = (next.time - self.time).max(1.0);
        (metres <= max_speed * seconds).then_some(metres)
    }
}

/// An unreachable fix adds no distance. If the next fix follows on from it, the track has moved
/// there; otherwise it was a spike, and the track continues from the fix before it.
fn measure_position_steps(samples: &[Sample], max_speed: f64) -> Vec<Option<f64>> {
    let mut steps = Vec::with_capacity(samples.len());
    let mut last_fix: Option<Fix> = None;
    let mut unreachable_fix: Option<Fix> = None;
    for sample in samples {
        if sample.is_after_pause {
            last_fix = None;
            unreachable_fix = None;
        }
        let Some(fix) = Fix::from_sample(sample) else {
            steps.push(None);
            continue;
        };
        let mut step = match last_fix {
            Some(last_fix) => last_fix.measure_distance_to(fix, max_speed),
            None => Some(0.0),
        };
        if let Some(unreachable_fix) = unreachable_fix.take()
            && let Some(metres) = unreachable_fix.measure_distance_to(fix, max_speed)
        {
            step = Some(metres.min(step.unwrap_or(metres)));
        }
        match step {
            Some(_) => last_fix = Some(fix),
            None => unreachable_fix = Some(fix),
        }
        steps.push(step);
    }
    steps
}
