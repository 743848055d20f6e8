//! The athlete's profile, race results and routes.

mod finish;
mod profile;
mod route;
mod world_record;

pub use finish::Finish;
pub use profile::{ATHLETE, AthleteProfile, RaceResult, Sex};
pub use route::Route;
pub use world_record::get_world_record;
