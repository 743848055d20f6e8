//! The pack, and each subject's view of it.

pub mod activities;
mod athlete;
pub mod books;
pub mod places;
pub mod plan;
pub mod races;
pub mod rides;
pub mod tables;
pub mod view;
pub mod weather;
pub mod wellness;

use std::sync::OnceLock;

use dropbag_pack::athlete::AthleteProfile;
use dropbag_pack::contents::{DirectorySummary, SUMMARIES};
use dropbag_pack::profile::{PROFILE, Profile};
use dropbag_pack::{Pack, PackError};

use self::view::Open;

impl Open for Vec<DirectorySummary> {
    fn open(pack: &Pack) -> Result<Self, PackError> {
        Ok(pack.read_record(SUMMARIES)?.unwrap_or_default())
    }
}

/// Gives the store a method for each view, which opens it when first called.
macro_rules! store {
    ($($method:ident => $name:ident: $view:ty,)*) => {
        pub struct Store {
            pub pack: Pack,
            pub profile: Profile,
            $($name: OnceLock<Result<$view, PackError>>,)*
        }

        impl Store {
            pub fn new(pack: Pack) -> Result<Self, PackError> {
                let profile = pack.read_record(PROFILE)?.ok_or(PackError::Damaged { part: PROFILE.0 })?;
                Ok(Self { pack, profile, $($name: OnceLock::new(),)* })
            }

            $(pub fn $method(&self) -> Result<&$view, PackError> {
                self.$name.get_or_init(|| Open::open(&self.pack)).as_ref().map_err(PackError::clone)
            })*
        }
    };
}

store! {
    open_summaries => summaries: Vec<DirectorySummary>,
    open_athlete => athlete: AthleteProfile,
    open_library => library: books::Library,
    open_log => log: activities::Log,
    open_places => places: places::Places,
    open_plan => plan: plan::Plan,
    open_races => races: races::Races,
    open_rides => rides: rides::Rides,
    open_tables => tables: tables::Tables,
    open_weather => weather: weather::Weather,
    open_wellness => wellness: wellness::Wellness,
}
