//! Adds a pack to a server executable of any system.

use anyhow::{Context, Result, ensure};
use dropbag_pack::container::{MAGIC, SCHEMA_TAG, get_pack_length};
use memchr::memmem;

use super::format::{SECTION_NAME, get_macho_header_padding, require_system, requires_signature};
use super::payload::{append_payload, find_payload};

/// libsui writes a segment command and a section header after the load commands, without checking for room.
const MIN_HEADER_PADDING_BYTES: u64 = 152;

/// Returns `image`, which has passed [`require_current_schema`], with `pack` as its only pack.
pub fn seal_image(mut image: Vec<u8>, pack: &[u8]) -> Result<Vec<u8>> {
    require_system(&image)?;
    if let Some(payload) = find_payload(&image) {
        ensure!(
            !requires_signature(&image),
            "it is already sealed; use the unsealed dropbag-server"
        );
        image.truncate(payload.prefix.len());
    }
    erase_built_in_packs(&mut image);

    if requires_signature(&image) {
        return add_signed_section(image, pack);
    }
    append_payload(&mut image, pack);
    Ok(image)
}

/// A server contains its schema tag as a string constant.
pub fn require_current_schema(image: &[u8]) -> Result<()> {
    ensure!(
        memmem::find(image, SCHEMA_TAG.as_bytes()).is_some(),
        "it does not read this pack schema ({SCHEMA_TAG}); use the dropbag-server of this dropbag's release"
    );
    Ok(())
}

/// A `dropbag` that was built with `DROPBAG_SEED` contains private data.
fn erase_built_in_packs(image: &mut [u8]) {
    let offsets: Vec<usize> = memmem::find_iter(image, MAGIC).collect();
    for offset in offsets {
        if let Some(pack_length) = get_pack_length(&image[offset..]) {
            image[offset..offset + pack_length].fill(0);
        }
    }
}

fn add_signed_section(image: Vec<u8>, pack: &[u8]) -> Result<Vec<u8>> {
    let padding = get_macho_header_padding(&image).context("its Mach-O headers are invalid")?;
    ensure!(
        padding >= MIN_HEADER_PADDING_BYTES,
        "its header has {padding} bytes of padding, and {MIN_HEADER_PADDING_BYTES} are needed; link it with -headerpad"
    );
    let mut payload = Vec::new();
    append_payload(&mut payload, pack);
    let mut sealed = Vec::new();
    libsui::Macho::from(image)?
        .write_section(SECTION_NAME, payload)?
        .build_and_sign(&mut sealed)?;
    Ok(sealed)
}
