//! One file of a seed, through its reader and on to the tools: workouts, book clean-up, tables and the rest.
//! The first line is the file's name, so any seed file with its name put before it starts a corpus.

#![no_main]

use std::fs;

const MANIFEST: &str = "name = 'fuzz'\ntimezone = 'America/Chicago'\nunits = 'metric'\n\
                        [home]\nlatitude = 43.07\nlongitude = -89.38\n";
const NAMES: [&str; 20] = [
    "dropbag.toml",
    "books/a.md",
    "books/a.txt",
    "plan/a.ics",
    "plan/a.csv",
    "wellness/a.csv",
    "wellness/a.json",
    "races/a.ics",
    "activities/a.csv",
    "activities/a.json",
    "activities/a.gpx",
    "activities/a.tcx",
    "activities/a.xml",
    "races/a.csv",
    "races/a.toml",
    "races/a.json",
    "rides/a.csv",
    "rides/a.toml",
    "climate/a.csv",
    "forecasts/a.json",
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let named = NAMES.iter().find_map(|name| {
        Some((
            name,
            input.strip_prefix(name.as_bytes())?.strip_prefix(b"\n")?,
        ))
    });
    let Some((name, content)) = named else { return };
    let seed = tempfile::tempdir().unwrap();
    let path = seed.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(seed.path().join("dropbag.toml"), MANIFEST).unwrap();
    fs::write(path, content).unwrap();
    if let Some(pack) = dropbag_compiler::compile(seed.path(), &Default::default()).pack {
        dropbag_fuzz::call_every_tool(pack);
    }
});
