//! Reads `rides/`: tables with one recurring outing in each row.

mod cells;
mod layout;
mod merge;
mod row;
mod schedule;

use dropbag_pack::contents::{DirectorySummary, SeedDirectory};
use dropbag_pack::rides::{RIDES, Ride, StartTime};
use dropbag_values::text::format_count;

use self::layout::LAYOUT;
use self::row::RowParser;
use crate::build::Build;
use crate::places::Places;
use crate::sheet;

pub fn compile(build: &mut Build, places: &Places) {
    let units = build.profile.units;
    let settings = build.take_sheet_settings(SeedDirectory::Rides, &LAYOUT);
    let files = build.read_directory(
        SeedDirectory::Rides,
        sheet::EXTENSIONS,
        |file, diagnostics| {
            let file_settings = settings.for_file(file);
            let parser = RowParser::new(&file.name, &file_settings, units);
            let rows = sheet::read_file(file, &LAYOUT, &file_settings, diagnostics, |row| {
                parser.parse_row(row)
            })?;
            Ok(rows.into_iter().flatten().collect())
        },
    );
    let mut rides = merge::merge_files(files, &mut build.diagnostics);
    if rides.is_empty() {
        return;
    }
    for ride in &mut rides {
        locate_by_town(ride, places);
    }
    rides.sort_by_cached_key(|ride| {
        (
            ride.start.map_or(u32::MAX, StartTime::get_sort_key),
            ride.name.clone(),
        )
    });
    build.add_summary(DirectorySummary::new(
        SeedDirectory::Rides,
        format_count(rides.len(), "group outing"),
    ));
    build.pack.put_record(RIDES, &rides);
}

fn locate_by_town(ride: &mut Ride, places: &Places) {
    if ride.coordinates.is_none()
        && let Some(town) = &ride.town
        && let Some(place) = places.locate(town)
    {
        ride.coordinates = Some(place.site.coordinates);
    }
}
