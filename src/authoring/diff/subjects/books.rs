//! A record for each section of each book.

use anyhow::Result;
use dropbag_pack::Pack;
use dropbag_pack::books::records::{BOOKS, CHUNKS, SECTIONS};
use serde_json::json;

use crate::authoring::diff::record::Record;

pub fn list_sections(pack: &Pack) -> Result<Vec<Record>> {
    let books = pack.open_list(BOOKS)?;
    let sections = pack.open_list(SECTIONS)?;
    let chunks = pack.open_list(CHUNKS)?;
    let mut records = Vec::new();
    for (section_id, section) in (0..).zip(sections.iter()) {
        let section = section?;
        let mut text = String::new();
        for chunk_id in section.chunk_ids {
            let chunk = chunks.get(chunk_id as usize)?;
            // The rest of the range belongs to subsections.
            if chunk.section_id != section_id {
                break;
            }
            text.extend([chunk.separator.as_str(), chunk.text]);
        }
        let mut key = books.get(section.book_id as usize)?.name.to_owned();
        if let Some(path) = section.path {
            key.extend([": ", &path]);
        }
        records.push(Record::new(key, &json!({"text": text.trim_start()}))?);
    }
    Ok(records)
}
