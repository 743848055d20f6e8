//! Warns of races that have no climate station nearby.

use std::collections::BTreeMap;

use dropbag_pack::places::Site;
use dropbag_pack::weather::{STATION_LIMIT, format_station_limit};
use dropbag_values::text::{join_limited, quote_text};

use crate::build::Build;
use crate::diagnostic::Diagnostic;

const MAX_NAMED_RACES: usize = 10;

/// A race's site, and where the seed lists it.
pub struct RaceLocation<'a> {
    pub name: &'a str,
    pub site: Site,
    pub file: &'a str,
    pub line: Option<usize>,
}

/// Gives one warning per file of races. `station_sites` must be sorted by latitude.
pub fn report_uncovered_races<'a>(
    build: &mut Build,
    races: impl IntoIterator<Item = RaceLocation<'a>>,
    station_sites: &[Site],
) {
    // A seed with no normals at all is assumed not to want them.
    if station_sites.is_empty() {
        return;
    }
    let mut uncovered_by_file: BTreeMap<&str, Vec<RaceLocation>> = BTreeMap::new();
    for race in races {
        if STATION_LIMIT
            .filter_sorted(station_sites, race.site, Site::clone)
            .next()
            .is_none()
        {
            uncovered_by_file.entry(race.file).or_default().push(race);
        }
    }
    for (file, races) in uncovered_by_file {
        let names = join_limited(
            races.iter().map(|race| quote_text(race.name)),
            MAX_NAMED_RACES,
        );
        let hint = format!(
            "add one {} to climate/, or run `dropbag fetch`",
            format_station_limit(&build.profile)
        );
        let warning =
            Diagnostic::warning(file, format!("no climate station is near {names}"), hint);
        build.diagnostics.push(Diagnostic {
            line: races[0].line,
            ..warning
        });
    }
}
