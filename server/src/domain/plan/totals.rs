//! Sums the distances and durations of workouts or activities.

use std::collections::BTreeMap;
use std::ops::Add;

use dropbag_pack::plan::{ParsedWorkout, QuantityRange};
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Totals {
    pub count: usize,
    pub distance: Sum<Distance>,
    pub duration: Sum<Elapsed>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Sum<Q> {
    /// `None` if no item has this quantity.
    pub value: Option<QuantityRange<Q>>,
    pub missing_count: usize,
}

impl<Q: Add<Output = Q> + Copy + Default> Sum<Q> {
    fn add(&mut self, quantity: Option<QuantityRange<Q>>) {
        match (self.value, quantity) {
            (_, None) => self.missing_count += 1,
            (None, Some(_)) => self.value = quantity,
            (Some(sum), Some(quantity)) => self.value = Some(sum + quantity),
        }
    }

    /// Returns the sum's lower end, unless it leaves something out. The sum of no items is 0.
    pub fn get_complete_min(self) -> Option<Q> {
        match self.value {
            _ if self.missing_count > 0 => None,
            Some(sum) => Some(sum.min),
            None => Some(Q::default()),
        }
    }

    /// Returns how many items a sum leaves out, if there is a sum and it leaves any out.
    pub fn get_omitted_count(self) -> Option<usize> {
        (self.value.is_some() && self.missing_count > 0).then_some(self.missing_count)
    }
}

impl Totals {
    pub fn add(
        &mut self,
        distance: Option<QuantityRange<Distance>>,
        duration: Option<QuantityRange<Elapsed>>,
    ) {
        self.count += 1;
        self.distance.add(distance);
        self.duration.add(duration);
    }
}

/// Sums the workouts and races. Those that name no sport are under `None`.
pub fn sum_by_sport<'a>(
    workouts: impl IntoIterator<Item = &'a ParsedWorkout>,
) -> BTreeMap<Option<Sport>, Totals> {
    let mut totals: BTreeMap<_, Totals> = BTreeMap::new();
    for workout in workouts {
        if workout.kind.is_training() {
            totals
                .entry(workout.sport)
                .or_default()
                .add(workout.distance, workout.duration);
        }
    }
    totals
}
