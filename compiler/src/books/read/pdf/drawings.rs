//! Removes large vector drawings, such as course maps, before text is extracted.
//!
//! pdf-inspector takes seconds over such a page, and above a million operators it drops the page's text.

use std::collections::BTreeSet;

use lopdf::{DecompressError, Document, Error, LoadOptions, Object, ObjectId};

/// The limit on one page's or figure's content without its paths. A page of dense text has about 50 KB.
pub const MAX_CONTENT_BYTES: usize = 4 << 20;
/// The limit on that content with its paths, and on the sum over a document.
const MAX_STREAM_BYTES: usize = 64 << 20;
const MAX_TOTAL_BYTES: usize = 1 << 30;
/// Smaller content is left as it is.
const MIN_DRAWING_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct SimplifiedPdf {
    /// `None` if the PDF is unchanged.
    pub bytes: Option<Vec<u8>>,
    /// The number of content streams that were emptied because they exceed a limit.
    pub skipped_count: usize,
}

/// A PDF that cannot be loaded is left for pdf-inspector to repair or report.
pub fn load_document(bytes: &[u8]) -> Option<Document> {
    let options = LoadOptions {
        max_decompressed_size: Some(MAX_STREAM_BYTES),
        ..LoadOptions::default()
    };
    Document::load_mem_with_options(bytes, options).ok()
}

pub fn remove_drawings(mut document: Document) -> SimplifiedPdf {
    let mut simplified = SimplifiedPdf::default();
    let mut remaining_bytes = MAX_TOTAL_BYTES;
    let mut is_changed = false;
    for id in list_content_streams(&document) {
        let Some(Object::Stream(stream)) = document.objects.get_mut(&id) else {
            continue;
        };
        let limit = MAX_STREAM_BYTES.min(remaining_bytes);
        let content = match stream.get_plain_content_with_limit(limit) {
            Ok(content) => Some(content),
            Err(Error::Decompress(DecompressError::MemoryLimitExceeded { .. })) => None,
            Err(_) => continue,
        };
        let length = content.as_ref().map_or(limit + 1, Vec::len);
        remaining_bytes = remaining_bytes.saturating_sub(length);
        if content.is_some() && length < MIN_DRAWING_BYTES {
            continue;
        }
        match content.as_deref().map(remove_paths) {
            Some(text_content) if text_content.len() <= MAX_CONTENT_BYTES => {
                stream.set_plain_content(text_content)
            }
            _ => {
                stream.set_plain_content(Vec::new());
                simplified.skipped_count += 1;
            }
        }
        is_changed = true;
    }
    let mut saved = Vec::new();
    if is_changed && document.save_to(&mut saved).is_ok() {
        simplified.bytes = Some(saved);
    }
    simplified
}

fn list_content_streams(document: &Document) -> BTreeSet<ObjectId> {
    let mut ids = BTreeSet::new();
    for page_id in document.page_iter() {
        ids.extend(document.get_page_contents(page_id));
    }
    for (&id, object) in &document.objects {
        if let Object::Stream(stream) = object
            && let Ok(b"Form") = stream.dict.get(b"Subtype").and_then(Object::as_name)
        {
            ids.insert(id);
        }
    }
    ids
}

/// Drops each path operator and its operands, outside text objects.
fn remove_paths(content: &[u8]) -> Vec<u8> {
    let mut kept = Vec::new();
    let mut operands_start = 0;
    let mut is_in_text = false;
    for token in content.split_inclusive(u8::is_ascii_whitespace) {
        match token.trim_ascii_end() {
            b"m" | b"l" | b"c" | b"v" | b"y" | b"h" | b"re" | b"S" | b"s" | b"f" | b"F" | b"f*"
            | b"B" | b"B*" | b"b" | b"b*" | b"n" | b"W" | b"W*"
                if !is_in_text =>
            {
                kept.truncate(operands_start);
            }
            word if word
                .iter()
                .all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-' | b'+')) =>
            {
                kept.extend_from_slice(token);
            }
            word => {
                // An operator needs no space beside a delimiter, as in "BT/F1".
                if word.starts_with(b"BT") || word.ends_with(b"BT") {
                    is_in_text = true;
                } else if word == b"ET" {
                    is_in_text = false;
                }
                kept.extend_from_slice(token);
                operands_start = kept.len();
            }
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_removed_and_text_and_transforms_are_kept() {
        let content = b"q 1 0 0 1 5 5 cm 0 0 m 9.5 -3 l S\nBT/F 9 Tf (4 x 800 m at pace) Tj ET 1 1 2 2 re f Q";
        assert_eq!(
            remove_paths(content),
            b"q 1 0 0 1 5 5 cm BT/F 9 Tf (4 x 800 m at pace) Tj ET Q"
        );
    }
}
