//! Builds the index.

use std::path::Path;

use tantivy::directory::RamDirectory;
use tantivy::schema::{IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{Directory, Index, IndexSettings, TantivyDocument};

use super::directory::{META_FILE_NAME, get_section};
use crate::container::PackWriter;

/// Replaces the random id that tantivy gives a segment, so that the same books give the same bytes.
const SEGMENT_ID: &str = "00000000-0000-0000-0000-000000000000";
/// Only sizes the writer's first table of terms: a single-segment writer never flushes.
const WRITER_BYTES: usize = 15 << 20;

/// Indexes `documents` in order. Each is lines of space-separated terms, and no phrase matches across lines.
pub fn write_index<'a>(
    pack: &mut PackWriter,
    documents: impl IntoIterator<Item = &'a str>,
) -> tantivy::Result<()> {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer("whitespace")
        .set_fieldnorms(false)
        .set_index_option(IndexRecordOption::WithFreqsAndPositions);
    let mut schema = Schema::builder();
    let field = schema.add_text_field(
        "terms",
        TextOptions::default().set_indexing_options(indexing),
    );
    let settings = IndexSettings {
        docstore_compress_dedicated_thread: false,
        ..IndexSettings::default()
    };
    let directory = RamDirectory::create();
    let builder = Index::builder().schema(schema.build()).settings(settings);
    let mut writer = builder.single_segment_index_writer(directory.clone(), WRITER_BYTES)?;
    for terms in documents {
        let mut document = TantivyDocument::new();
        for line in terms.lines() {
            document.add_text(field, line);
        }
        writer.add_document(document)?;
    }
    let index = writer.finalize()?;

    for path in index.directory().list_managed_files() {
        let Some(section) = get_section(&path) else {
            continue;
        };
        let mut bytes = directory.atomic_read(&path)?;
        if path == Path::new(META_FILE_NAME) {
            for segment_id in index.searchable_segment_ids()? {
                bytes = replace_segment_id(&bytes, &segment_id.uuid_string());
            }
        }
        pack.put_blob(section, bytes);
    }
    Ok(())
}

/// `random_id` has no hyphens, while the JSON string in `meta` does.
fn replace_segment_id(meta: &[u8], random_id: &str) -> Vec<u8> {
    let meta = String::from_utf8_lossy(meta);
    let mut parts: Vec<&str> = meta.split('"').collect();
    for part in &mut parts {
        if part.replace('-', "") == random_id {
            *part = SEGMENT_ID;
        }
    }
    parts.join("\"").into_bytes()
}
