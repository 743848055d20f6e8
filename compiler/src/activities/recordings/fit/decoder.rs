//! Splits FIT bytes into messages. A field is decoded only on request, and nothing is allocated
//! per message.

use std::ops::ControlFlow;

use crc::{CRC_16_ARC, Crc, Table};

static CHECKSUM: Crc<u16, Table<16>> = Crc::<u16, Table<16>>::new(&CRC_16_ARC);

const TIMESTAMP_FIELD: u8 = 253;

// The bits of a record header.
const COMPRESSED_TIMESTAMP_FLAG: u8 = 0x80;
const DEFINITION_FLAG: u8 = 0x40;
const DEVELOPER_FIELDS_FLAG: u8 = 0x20;
const LOCAL_TYPE_MASK: u8 = 0x0F;
const TIME_OFFSET_MASK: u8 = 0x1F;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum DecodeError {
    #[strum(to_string = "it is not a FIT file")]
    InvalidHeader,
    #[strum(to_string = "the file is truncated")]
    Truncated,
    #[strum(to_string = "the file is damaged: a message has no definition")]
    MissingDefinition,
    #[strum(to_string = "the file is damaged: its checksum does not match")]
    ChecksumMismatch,
}

/// Where a field lies in its message. The size of an absent field is zero.
#[derive(Clone, Copy, Default)]
struct FieldLayout {
    offset: u16,
    size: u8,
    base_type: u8,
}

/// The layout of the data messages of one local type.
#[derive(Clone)]
struct Definition {
    message_number: u16,
    is_big_endian: bool,
    message_size: usize,
    /// Indexed by field number.
    fields: [FieldLayout; 256],
}

pub struct Message<'a> {
    /// In seconds since the FIT epoch.
    pub timestamp: Option<u32>,
    definition: &'a Definition,
    bytes: &'a [u8],
}

impl Message<'_> {
    pub fn get_message_number(&self) -> u16 {
        self.definition.message_number
    }

    /// Returns the bytes of `field`, which are empty if the message lacks it.
    pub fn get_bytes(&self, field: u8) -> &[u8] {
        let layout = self.definition.fields[usize::from(field)];
        &self.bytes[usize::from(layout.offset)..][..usize::from(layout.size)]
    }

    /// Returns the value of `field`, unless it is absent, invalid or out of the range of `T`.
    #[inline]
    pub fn get_integer<T: TryFrom<i64>>(&self, field: u8) -> Option<T> {
        let base_type = self.definition.fields[usize::from(field)].base_type;
        let bytes = self.get_bytes(field);
        // Each base type reserves one value to mean "invalid".
        let value: i64 = match base_type {
            0x00 | 0x02 | 0x0D => reject_value(self.read_unsigned::<1>(bytes)?, 0xFF)?.into(),
            0x04 => reject_value(self.read_unsigned::<2>(bytes)?, 0xFFFF)?.into(),
            0x06 => reject_value(self.read_unsigned::<4>(bytes)?, 0xFFFF_FFFF)?.into(),
            0x0A => reject_value(self.read_unsigned::<1>(bytes)?, 0)?.into(),
            0x0B => reject_value(self.read_unsigned::<2>(bytes)?, 0)?.into(),
            0x0C => reject_value(self.read_unsigned::<4>(bytes)?, 0)?.into(),
            0x01 => (reject_value(self.read_unsigned::<1>(bytes)?, 0x7F)? as i8).into(),
            0x03 => (reject_value(self.read_unsigned::<2>(bytes)?, 0x7FFF)? as i16).into(),
            0x05 => (reject_value(self.read_unsigned::<4>(bytes)?, 0x7FFF_FFFF)? as i32).into(),
            _ => return None,
        };
        T::try_from(value).ok()
    }

    /// Returns the value of `field` divided by `scale`.
    #[inline]
    pub fn get_scaled(&self, field: u8, scale: f64) -> Option<f64> {
        Some(self.get_integer::<i64>(field)? as f64 / scale)
    }

    pub fn get_text(&self, field: u8) -> String {
        let bytes = self.get_bytes(field);
        let length = memchr::memchr(0, bytes).unwrap_or(bytes.len());
        String::from_utf8_lossy(&bytes[..length]).into_owned()
    }

    #[inline]
    fn read_unsigned<const SIZE: usize>(&self, bytes: &[u8]) -> Option<u32> {
        let bytes = bytes.first_chunk::<SIZE>()?;
        let mut padded = [0; 4];
        if self.definition.is_big_endian {
            padded[4 - SIZE..].copy_from_slice(bytes);
            return Some(u32::from_be_bytes(padded));
        }
        padded[..SIZE].copy_from_slice(bytes);
        Some(u32::from_le_bytes(padded))
    }
}

#[inline]
fn reject_value(value: u32, invalid_value: u32) -> Option<u32> {
    (value != invalid_value).then_some(value)
}

/// Calls `visit` with each data message of each file that is chained in `bytes`.
pub fn visit_messages(
    mut bytes: &[u8],
    mut visit: impl FnMut(&Message) -> ControlFlow<()>,
) -> Result<(), DecodeError> {
    let mut header = parse_header(bytes).ok_or(DecodeError::InvalidHeader)?;
    loop {
        let data_end = header.size.saturating_add(header.data_size);
        let checksum = bytes.get(data_end..).and_then(<[u8]>::first_chunk);
        // A device writes the data size last, so it is zero if the device lost power.
        let Some(&checksum) = checksum.filter(|_| header.data_size > 0) else {
            if visit_records(&bytes[header.size..], &mut visit)?.is_break() {
                return Ok(());
            }
            return Err(DecodeError::Truncated);
        };
        let data = &bytes[header.size..data_end];
        if visit_records(data, &mut visit)?.is_break() {
            return Ok(());
        }
        // Some writers leave the header out of the checksum.
        let expected = u16::from_le_bytes(checksum);
        if CHECKSUM.checksum(&bytes[..data_end]) != expected && CHECKSUM.checksum(data) != expected
        {
            return Err(DecodeError::ChecksumMismatch);
        }
        bytes = &bytes[data_end + checksum.len()..];
        // Anything but another header is padding.
        match parse_header(bytes) {
            Some(next_header) => header = next_header,
            None => return Ok(()),
        }
    }
}

struct Header {
    size: usize,
    data_size: usize,
}

fn parse_header(bytes: &[u8]) -> Option<Header> {
    let size = usize::from(*bytes.first()?);
    let header = bytes.get(..size)?;
    if header.get(8..12)? != b".FIT" {
        return None;
    }
    let data_size = u32::from_le_bytes(*header[4..].first_chunk()?) as usize;
    Some(Header { size, data_size })
}

fn visit_records(
    mut data: &[u8],
    visit: &mut impl FnMut(&Message) -> ControlFlow<()>,
) -> Result<ControlFlow<()>, DecodeError> {
    let mut definitions: [Option<Definition>; 16] = [const { None }; 16];
    let mut last_timestamp = 0_u32;
    while let Some(&header) = data.split_off_first() {
        let is_compressed = header & COMPRESSED_TIMESTAMP_FLAG != 0;
        let local_type = if is_compressed {
            (header >> 5) & 0x03
        } else {
            header & LOCAL_TYPE_MASK
        };
        let slot = &mut definitions[usize::from(local_type)];
        if !is_compressed && header & DEFINITION_FLAG != 0 {
            *slot = Some(parse_definition(header, &mut data)?);
            continue;
        }

        let definition = slot.as_ref().ok_or(DecodeError::MissingDefinition)?;
        let bytes = take_bytes(&mut data, definition.message_size)?;
        let mut message = Message {
            timestamp: None,
            definition,
            bytes,
        };
        message.timestamp = if is_compressed {
            let step = header.wrapping_sub(last_timestamp as u8) & TIME_OFFSET_MASK;
            Some(last_timestamp.wrapping_add(step.into()))
        } else {
            message.get_integer(TIMESTAMP_FIELD)
        };
        last_timestamp = message.timestamp.unwrap_or(last_timestamp);
        if visit(&message).is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}

fn parse_definition(header: u8, data: &mut &[u8]) -> Result<Definition, DecodeError> {
    let prefix = take_bytes(data, 4)?;
    let is_big_endian = prefix[1] != 0;
    let number_bytes = [prefix[2], prefix[3]];
    let message_number = if is_big_endian {
        u16::from_be_bytes(number_bytes)
    } else {
        u16::from_le_bytes(number_bytes)
    };

    let mut fields = [FieldLayout::default(); 256];
    let mut message_size = 0;
    for &[number, size, base_type] in take_field_definitions(data)? {
        // 255 fields of 255 bytes fit in a `u16`.
        let offset = message_size as u16;
        fields[usize::from(number)] = FieldLayout {
            offset,
            size,
            base_type: base_type & 0x1F,
        };
        message_size += usize::from(size);
    }
    if header & DEVELOPER_FIELDS_FLAG != 0 {
        for &[_, size, _] in take_field_definitions(data)? {
            message_size += usize::from(size);
        }
    }
    Ok(Definition {
        message_number,
        is_big_endian,
        message_size,
        fields,
    })
}

fn take_field_definitions<'a>(data: &mut &'a [u8]) -> Result<&'a [[u8; 3]], DecodeError> {
    let field_count = usize::from(take_bytes(data, 1)?[0]);
    Ok(take_bytes(data, 3 * field_count)?.as_chunks().0)
}

fn take_bytes<'a>(data: &mut &'a [u8], size: usize) -> Result<&'a [u8], DecodeError> {
    data.split_off(..size).ok_or(DecodeError::Truncated)
}
