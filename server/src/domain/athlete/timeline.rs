//! A race as a sequence of timed legs.

use dropbag_pack::athlete::Route;
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed, Speed};

#[derive(Debug, Clone)]
pub struct Timeline {
    pub route: Route,
    /// A triathlon has five, including transitions. Any other race has one.
    pub legs: Vec<Leg>,
}

#[derive(Debug, Clone, Copy)]
pub struct Leg {
    pub sport: Sport,
    /// `None` for a transition.
    pub distance: Option<Distance>,
    /// From the start of the race.
    pub start: Elapsed,
    pub duration: Elapsed,
}

impl Leg {
    pub fn get_end(self) -> Elapsed {
        self.start + self.duration
    }

    pub fn get_speed(self) -> Option<Speed> {
        Speed::from_distance_and_time(self.distance?, self.duration)
    }
}

impl Timeline {
    pub fn new(route: Route) -> Self {
        Self {
            route,
            legs: Vec::new(),
        }
    }

    pub fn from_single_leg(route: Route, duration: Elapsed) -> Self {
        let mut timeline = Self::new(route);
        timeline.push_leg(route.sport, Some(route.distance), duration);
        timeline
    }

    pub fn push_leg(&mut self, sport: Sport, distance: Option<Distance>, duration: Elapsed) {
        self.legs.push(Leg {
            sport,
            distance,
            start: self.get_duration(),
            duration,
        });
    }

    pub fn get_duration(&self) -> Elapsed {
        self.legs.last().map_or_default(|leg| leg.get_end())
    }

    pub fn get_speed(&self) -> Option<Speed> {
        Speed::from_distance_and_time(self.route.distance, self.get_duration())
    }

    /// Returns the legs if there are several, and otherwise an empty slice.
    pub fn get_multisport_legs(&self) -> &[Leg] {
        if self.legs.len() > 1 { &self.legs } else { &[] }
    }

    /// Returns a timeline that lasts `duration`, with the legs in the same proportions.
    pub fn scale_to(&self, duration: Elapsed) -> Self {
        let factor = duration / self.get_duration();
        let mut scaled = Self::new(self.route);
        for leg in &self.legs {
            scaled.push_leg(leg.sport, leg.distance, leg.duration * factor);
        }
        scaled
    }
}

/// Durations that are rounded before they are summed agree with their total as displayed.
pub fn round_to_second(duration: Elapsed) -> Elapsed {
    Elapsed::from_seconds(duration.seconds().round())
}
