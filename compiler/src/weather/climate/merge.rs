//! Merges several files' normals for one station, such as its daily and its hourly ones.

use std::cmp::Reverse;

use dropbag_pack::places::DistanceLimit;
use dropbag_pack::weather::{NormalDay, Station};
use dropbag_values::units::Distance;

use super::metadata::find_period;
use super::normals::{Resolution, StationNormals};
use crate::diagnostic::Diagnostic;
use crate::seed::SeedFile;

/// Publishers round a station's position differently, and instruments are moved around an airfield.
const SAME_STATION_LIMIT: DistanceLimit = DistanceLimit {
    horizontal: Distance::from_kilometres(3.0),
    vertical: Distance::from_metres(50.0),
};

pub struct FileNormals {
    pub file: SeedFile,
    pub normals: StationNormals,
}

/// Preference as the source of highs and lows. Fields compare lexicographically, and the least is best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SourceRank {
    is_hourly: bool,
    period: Reverse<Option<String>>,
    resolution: Resolution,
    is_copy: bool,
}

/// Returns the stations sorted by latitude.
pub fn merge_by_station(
    mut entries: Vec<FileNormals>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<StationNormals> {
    entries.sort_by(|first, second| {
        get_latitude(&first.normals).total_cmp(&get_latitude(&second.normals))
    });
    let mut groups: Vec<Vec<FileNormals>> = Vec::new();
    for entry in entries {
        match find_group(&groups, &entry.normals.station) {
            Some(index) => groups[index].push(entry),
            None => groups.push(vec![entry]),
        }
    }
    let mut stations = Vec::new();
    for group in groups {
        stations.push(merge_group(group, diagnostics));
    }
    stations.sort_by(|first, second| get_latitude(first).total_cmp(&get_latitude(second)));
    stations
}

fn get_latitude(normals: &StationNormals) -> f64 {
    normals.station.site.get_latitude()
}

/// `groups` are in ascending order of latitude, and none is north of `station`.
fn find_group(groups: &[Vec<FileNormals>], station: &Station) -> Option<usize> {
    let latitudes = SAME_STATION_LIMIT.get_latitude_range(station.site);
    for (index, group) in groups.iter().enumerate().rev() {
        let other = &group[0].normals.station;
        if !latitudes.contains(&other.site.get_latitude()) {
            break;
        }
        if other.kind == station.kind && SAME_STATION_LIMIT.contains(other.site, station.site) {
            return Some(index);
        }
    }
    None
}

/// The best file gives the highs and lows, and the others fill its gaps. `group` is not empty.
fn merge_group(mut group: Vec<FileNormals>, diagnostics: &mut Vec<Diagnostic>) -> StationNormals {
    group.sort_by_key(rank_source);
    let FileNormals {
        file: best_file,
        normals: mut merged,
    } = group.remove(0);
    for FileNormals { file, normals } in group {
        let mut has_changed = false;
        for (day, other_day) in merged.days.iter_mut().zip(normals.days) {
            let filled = fill_gaps(day.clone(), other_day);
            has_changed |= filled != *day;
            *day = filled;
        }
        let station = normals.station;
        if !has_changed {
            let problem = format!(
                "{} is not used, as {} has the same station",
                station.name, best_file.name
            );
            let hint = "the newest period is used, and daily before monthly; delete the other";
            diagnostics.push(file.build_warning(problem, hint));
            continue;
        }
        merged.station.credit.source += &format!(". Filled in from {}", station.credit.source);
        if let Some(years) = station.years {
            merged.station.credit.source += &format!(", {years}");
        }
    }
    merged
}

fn rank_source(FileNormals { file, normals }: &FileNormals) -> SourceRank {
    SourceRank {
        is_hourly: normals.resolution == Resolution::Hourly,
        period: Reverse(normals.station.years.as_deref().and_then(find_period)),
        resolution: normals.resolution,
        is_copy: file.is_copy(),
    }
}

fn fill_gaps(day: Option<NormalDay>, other: Option<NormalDay>) -> Option<NormalDay> {
    match (day, other) {
        (Some(day), Some(other)) => Some(NormalDay {
            dew_point: day.dew_point.or(other.dew_point),
            wind: day.wind.or(other.wind),
            rain_chance: day.rain_chance.or(other.rain_chance),
            hours: if day.hours.is_empty() {
                other.hours
            } else {
                day.hours
            },
            ..day
        }),
        (day, other) => day.or(other),
    }
}
