//! Records when each daily source was last fetched, so that the server can report an overdue one.

use std::io::Read;

use chrono::{DateTime, Utc};
use dropbag_pack::contents::{FETCH_TIMES, FetchTime, SeedDirectory};

use crate::build::Build;
use crate::seed::SeedFile;

/// The subdirectory of each seed directory that `fetch` writes to.
pub const FETCHED_DIRECTORY: &str = "fetched";
/// A stamp is this prefix, the time of the fetch, and a digest.
pub const STAMP_PREFIX: &str = "dropbag-fetch ";
/// The stamp is within this many bytes of the start of a fetched file.
const STAMP_SEARCH_BYTES: u64 = 256;

pub fn record_fetch_times(build: &mut Build, directories: &[SeedDirectory]) {
    let mut fetch_times = Vec::new();
    for &directory in directories {
        let prefix = format!("{directory}/{FETCHED_DIRECTORY}/");
        let mut files = build.list_files(directory);
        files.retain(|file| file.name.starts_with(&prefix));
        if let Some(fetched_at) = files.iter().filter_map(read_fetch_time).max() {
            fetch_times.push(FetchTime {
                directory,
                fetched_at,
            });
        }
    }
    if !fetch_times.is_empty() {
        build.pack.put_record(FETCH_TIMES, &fetch_times);
    }
}

fn read_fetch_time(file: &SeedFile) -> Option<DateTime<Utc>> {
    let mut bytes = Vec::new();
    file.open()
        .ok()?
        .take(STAMP_SEARCH_BYTES)
        .read_to_end(&mut bytes)
        .ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let (_, stamp) = text.split_once(STAMP_PREFIX)?;
    stamp.split(' ').next()?.parse().ok()
}
