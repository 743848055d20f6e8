//! The response fields for an amount of training, in one workout or in many.

use dropbag_pack::activities::Activity;
use dropbag_pack::plan::{ParsedWorkout, QuantityRange};
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed, Formatted};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use crate::context::Context;
use crate::domain::plan::totals::Totals;
use crate::tools::activities::quantities::SportDistance;

/// Where a plan gives a range, `distance` and `duration` are its lower end.
#[skip_serializing_none]
#[derive(Debug, Clone, Copy, Default, Serialize, JsonSchema)]
pub struct Size {
    pub distance: Option<Formatted<SportDistance>>,
    pub distance_up_to: Option<Formatted<SportDistance>>,
    pub duration: Option<Formatted<Elapsed>>,
    pub duration_up_to: Option<Formatted<Elapsed>>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
pub struct Volume {
    pub count: usize,
    #[serde(flatten)]
    pub size: Size,
    /// How many the distance leaves out, because they have none.
    pub without_distance: Option<usize>,
    pub without_duration: Option<usize>,
    #[serde(skip)]
    totals: Totals,
}

impl Size {
    pub fn from_workout(context: &Context, workout: &ParsedWorkout) -> Self {
        Self::new(context, workout.sport, workout.distance, workout.duration)
    }

    fn new(
        context: &Context,
        sport: Option<Sport>,
        distance: Option<QuantityRange<Distance>>,
        duration: Option<QuantityRange<Elapsed>>,
    ) -> Self {
        let mut size = Self::default();
        if let Some(distance) = distance {
            let format_distance = |distance| {
                context.format_quantity(SportDistance(sport.unwrap_or(Sport::Other), distance))
            };
            size.distance = Some(format_distance(distance.min));
            size.distance_up_to = distance.get_upper_bound().map(format_distance);
        }
        if let Some(duration) = duration {
            size.duration = Some(context.format_quantity(duration.min));
            size.duration_up_to = duration
                .get_upper_bound()
                .map(|max| context.format_quantity(max));
        }
        size
    }
}

impl Volume {
    pub fn new(context: &Context, sport: Option<Sport>, totals: Totals) -> Self {
        Self {
            count: totals.count,
            size: Size::new(context, sport, totals.distance.value, totals.duration.value),
            without_distance: totals.distance.get_omitted_count(),
            without_duration: totals.duration.get_omitted_count(),
            totals,
        }
    }

    pub fn from_workouts<'a>(
        context: &Context,
        sport: Option<Sport>,
        workouts: impl Iterator<Item = &'a ParsedWorkout>,
    ) -> Self {
        let mut totals = Totals::default();
        for workout in workouts {
            totals.add(workout.distance, workout.duration);
        }
        Self::new(context, sport, totals)
    }

    pub fn from_activities<'a>(
        context: &Context,
        sport: Option<Sport>,
        activities: impl Iterator<Item = &'a Activity<'static>>,
    ) -> Self {
        let mut totals = Totals::default();
        for activity in activities {
            let metrics = activity.metrics;
            totals.add(
                metrics.distance.map(QuantityRange::exact),
                metrics.duration.map(QuantityRange::exact),
            );
        }
        Self::new(context, sport, totals)
    }

    /// Returns the distance, unless it leaves something out.
    pub fn get_complete_distance(self) -> Option<Distance> {
        self.totals.distance.get_complete_min()
    }

    pub fn get_complete_duration(self) -> Option<Elapsed> {
        self.totals.duration.get_complete_min()
    }
}
