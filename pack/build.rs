//! Derives the pack schema's tag from the source code that defines the records.

#![expect(
    clippy::disallowed_methods,
    reason = "the crate does no IO, but its build script does"
)]

use std::error::Error;
use std::fs;

use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

fn main() -> Result<(), Box<dyn Error>> {
    let mut hasher = Xxh3::new();
    for directory in ["src", "../values/src"] {
        println!("cargo::rerun-if-changed={directory}");
        for entry in WalkDir::new(directory).sort_by_file_name() {
            let path = entry?.into_path();
            if path.extension() == Some("rs".as_ref()) {
                // A Windows checkout must give the same tag, so that one system can seal for another.
                hasher.update(fs::read_to_string(path)?.replace('\r', "").as_bytes());
            }
        }
    }
    println!(
        "cargo::rustc-env=DROPBAG_SCHEMA_HASH={:016x}",
        hasher.digest()
    );
    Ok(())
}
