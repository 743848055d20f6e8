//! The payload's layout: the pack, its length as a little-endian `u64`, and a magic number.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use super::format::{find_macho_section, requires_signature};

const TRAILER_MAGIC: &[u8; 8] = b"\0GABPORD";
const TRAILER_BYTES: usize = size_of::<u64>() + TRAILER_MAGIC.len();

pub struct Payload<'a> {
    /// The executable without the payload. It is empty if the payload is a section.
    pub prefix: &'a [u8],
    pub pack: &'a [u8],
}

pub fn append_payload(bytes: &mut Vec<u8>, pack: &[u8]) {
    bytes.extend_from_slice(pack);
    bytes.extend((pack.len() as u64).to_le_bytes());
    bytes.extend(TRAILER_MAGIC);
}

/// Returns `None` if `image` is not sealed, or has lost its end.
pub fn find_payload(image: &[u8]) -> Option<Payload<'_>> {
    let container = if requires_signature(image) {
        find_macho_section(image)?
    } else {
        image
    };
    let (content, trailer) = container.split_last_chunk()?;
    let pack_length = usize::try_from(parse_pack_length(trailer)?).ok()?;
    let (prefix, pack) = content.split_at(content.len().checked_sub(pack_length)?);
    Some(Payload { prefix, pack })
}

/// Returns the byte range of the pack of a payload that ends `file`. It reads only the trailer.
pub fn locate_appended_pack(file: &mut File) -> io::Result<Option<Range<u64>>> {
    let Some(end) = file.metadata()?.len().checked_sub(TRAILER_BYTES as u64) else {
        return Ok(None);
    };
    let mut trailer = [0; TRAILER_BYTES];
    file.seek(SeekFrom::Start(end))?;
    file.read_exact(&mut trailer)?;
    match parse_pack_length(&trailer) {
        Some(pack_length) if pack_length <= end => Ok(Some(end - pack_length..end)),
        _ => Ok(None),
    }
}

fn parse_pack_length(trailer: &[u8; TRAILER_BYTES]) -> Option<u64> {
    let length_bytes = trailer.strip_suffix(TRAILER_MAGIC)?.try_into().ok()?;
    Some(u64::from_le_bytes(length_bytes))
}
