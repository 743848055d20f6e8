//! The manifest's settings, and the names of the source files.

use anyhow::Result;
use dropbag_pack::Pack;
use dropbag_pack::activities::COVERAGE;
use dropbag_pack::athlete::ATHLETE;
use dropbag_pack::contents::SOURCES;
use dropbag_pack::profile::PROFILE;

use crate::authoring::diff::record::Record;

pub fn list_settings(pack: &Pack) -> Result<Vec<Record>> {
    let mut records = vec![Record::new("manifest", &pack.read_record(PROFILE)?)?];
    if let Some(athlete) = pack.read_record(ATHLETE)? {
        records.push(Record::new("athlete", &athlete)?);
    }
    if let Some(coverage) = pack.read_record(COVERAGE)? {
        records.push(Record::new("days that the log covers", &coverage)?);
    }
    Ok(records)
}

pub fn list_source_files(pack: &Pack) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    for name in pack.open_list(SOURCES)?.iter() {
        let name = name?;
        records.push(Record::new(&name, &name)?);
    }
    Ok(records)
}
