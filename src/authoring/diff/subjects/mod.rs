//! Lists each subject's records. Indexes into other sections are resolved, as they shift when a record is added.

mod activities;
mod books;
mod plan;
mod settings;
mod tables;
mod weather;

use anyhow::Result;
use dropbag_pack::Pack;
use dropbag_pack::races::RACES;
use dropbag_pack::rides::RIDES;

use super::record::Record;

pub struct Subject {
    pub name: &'static str,
    pub list_records: fn(&Pack) -> Result<Vec<Record>>,
}

pub const SUBJECTS: [Subject; 12] = [
    Subject {
        name: "settings",
        list_records: settings::list_settings,
    },
    Subject {
        name: "files",
        list_records: settings::list_source_files,
    },
    Subject {
        name: "books",
        list_records: books::list_sections,
    },
    Subject {
        name: "plan",
        list_records: plan::list_events,
    },
    Subject {
        name: "activities",
        list_records: activities::list_activities,
    },
    Subject {
        name: "wellness",
        list_records: activities::list_wellness_readings,
    },
    Subject {
        name: "races",
        list_records: list_races,
    },
    Subject {
        name: "rides",
        list_records: list_rides,
    },
    Subject {
        name: "climate",
        list_records: weather::list_stations,
    },
    Subject {
        name: "forecasts",
        list_records: weather::list_forecasts,
    },
    Subject {
        name: "places",
        list_records: weather::list_places,
    },
    Subject {
        name: "tables",
        list_records: tables::list_rows,
    },
];

fn list_races(pack: &Pack) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    for race in pack.open_list(RACES)?.iter() {
        let race = race?;
        records.push(Record::new(&race.name, &race)?);
    }
    Ok(records)
}

fn list_rides(pack: &Pack) -> Result<Vec<Record>> {
    let rides = pack.read_record(RIDES)?.unwrap_or_default();
    rides
        .iter()
        .map(|ride| Record::new(&ride.name, ride))
        .collect()
}
