//! Writes an MCP Bundle: a zip archive of a sealed file and its manifest.

use std::fs::File;
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::Result;
use dropbag_pack::profile::Profile;
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::seal::System;

const ENTRY_POINT: &str = "server/dropbag-server";

pub fn write_bundle(sealed: &[u8], system: System, profile: &Profile) -> Result<Vec<u8>> {
    let entry_point = get_entry_point(system);
    // A fixed time keeps the bytes reproducible.
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("manifest.json", options.unix_permissions(0o600))?;
    serde_json::to_writer_pretty(&mut archive, &build_manifest(system, profile))?;
    archive.start_file(entry_point, options.unix_permissions(0o700))?;
    archive.write_all(sealed)?;
    Ok(archive.finish()?.into_inner())
}

pub fn is_dropbag_bundle(path: &Path) -> bool {
    let Ok(file) = File::open(path) else {
        return false;
    };
    let Ok(archive) = ZipArchive::new(file) else {
        return false;
    };
    [System::Linux, System::Windows]
        .into_iter()
        .any(|system| archive.index_for_name(&get_entry_point(system)).is_some())
}

fn get_entry_point(system: System) -> String {
    let suffix = if system == System::Windows {
        ".exe"
    } else {
        ""
    };
    format!("{ENTRY_POINT}{suffix}")
}

fn build_manifest(system: System, profile: &Profile) -> Value {
    let entry_point = get_entry_point(system);
    let platform = match system {
        System::Linux => "linux",
        System::MacOs => "darwin",
        System::Windows => "win32",
    };
    json!({
        "manifest_version": "0.3",
        "name": profile.name,
        "version": to_semantic_version(profile.version.as_deref().unwrap_or("1")),
        "description": "Answers questions about training and races from one offline file, built with dropbag.",
        "author": { "name": profile.name },
        "server": {
            "type": "binary",
            "entry_point": entry_point,
            "mcp_config": { "command": format!("${{__dirname}}/{entry_point}"), "args": ["serve"] },
        },
        "tools_generated": true,
        "compatibility": { "platforms": [platform] },
    })
}

/// A bundle's version must have three numbers, so "2027.4" becomes "2027.4.0".
fn to_semantic_version(version: &str) -> String {
    let mut numbers: Vec<u64> = version
        .split(|character: char| !character.is_ascii_digit())
        .flat_map(str::parse)
        .collect();
    numbers.resize(3, 0);
    format!("{}.{}.{}", numbers[0], numbers[1], numbers[2])
}
