//! What sealing needs to know of executable formats.

use anyhow::{Context, Result};
use object::macho::{CPU_TYPE_ARM64, MachHeader64};
use object::read::macho::{MachHeader, MachOFile64};
use object::{Endianness, Object, ObjectSection};

/// The Mach-O section that holds the payload.
pub const SECTION_NAME: &str = "dropbag";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum System {
    Linux,
    MacOs,
    Windows,
}

/// Returns the system that runs `image`, or `None` if it is not an executable.
pub fn detect_system(image: &[u8]) -> Option<System> {
    match image {
        [0x7f, b'E', b'L', b'F', ..] => Some(System::Linux),
        [0xcf, 0xfa, 0xed, 0xfe, ..] => Some(System::MacOs),
        [b'M', b'Z', ..] => Some(System::Windows),
        _ => None,
    }
}

pub fn require_system(image: &[u8]) -> Result<System> {
    detect_system(image).context("it is not an ELF, PE or 64-bit Mach-O executable")
}

/// Apple silicon runs only signed files, and a signature must be the last thing in its file. So there the payload is a
/// section. Every other loader ignores bytes that are appended to an executable.
pub fn requires_signature(image: &[u8]) -> bool {
    match MachHeader64::<Endianness>::parse(image, 0) {
        Ok(header) => header.cputype(Endianness::Little) == CPU_TYPE_ARM64,
        Err(_) => false,
    }
}

pub fn find_macho_section(image: &[u8]) -> Option<&[u8]> {
    let file = MachOFile64::<Endianness>::parse(image).ok()?;
    file.section_by_name(SECTION_NAME)?.data().ok()
}

/// Returns the number of unused bytes between a Mach-O file's load commands and its first section.
pub fn get_macho_header_padding(image: &[u8]) -> Option<u64> {
    let file = MachOFile64::<Endianness>::parse(image).ok()?;
    let commands_length = file.macho_header().sizeofcmds(file.endian());
    let commands_end = size_of::<MachHeader64<Endianness>>() as u64 + u64::from(commands_length);
    let mut first_offset = u64::MAX;
    for section in file.sections() {
        if let Some((offset, length)) = section.file_range()
            && length > 0
        {
            first_offset = first_offset.min(offset);
        }
    }
    first_offset.checked_sub(commands_end)
}
