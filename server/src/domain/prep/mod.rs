//! Race-day planning: exposure to the weather, fuel and pacing, all from one timeline.

pub mod exposure;
pub mod fuel;
pub mod intake;
pub mod pacing;
pub mod race_plan;
mod ride_speed;
