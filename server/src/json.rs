//! Writes JSON that has long strings. serde_json tests each byte of a string, which would be a fifth of a search.

use std::borrow::Cow;
use std::io;

use dropbag_values::text::has_control_bytes;
use serde::{Serialize, Serializer};
use serde_json::Value;
use serde_json::ser::Formatter;

/// Text that is JSON already. `Value` and `RawValue` would both parse it again. Only [`write_json`] can write it.
pub struct SerializedJson<'a>(Cow<'a, [u8]>);

impl<'a> SerializedJson<'a> {
    pub fn new(json: &'a str) -> Self {
        Self(json.as_bytes().into())
    }

    /// Returns `text` as a JSON string.
    pub fn quote_text(text: &str) -> Self {
        let bytes = text.as_bytes();
        if has_control_bytes(bytes) {
            return Self(Value::from(text).to_string().into_bytes().into());
        }
        let mut quoted = Vec::with_capacity(bytes.len() + bytes.len() / 4);
        quoted.push(b'"');
        let mut start = 0;
        for index in memchr::memchr3_iter(b'"', b'\\', b'\n', bytes) {
            quoted.extend_from_slice(&bytes[start..index]);
            let letter = if bytes[index] == b'\n' {
                b'n'
            } else {
                bytes[index]
            };
            quoted.extend([b'\\', letter]);
            start = index + 1;
        }
        quoted.extend_from_slice(&bytes[start..]);
        quoted.push(b'"');
        Self(quoted.into())
    }
}

impl Serialize for SerializedJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

/// Appends `value`, in which every byte string must be a [`SerializedJson`], to `output`.
pub fn write_json(value: &impl Serialize, output: &mut Vec<u8>) -> serde_json::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(
        output,
        VerbatimFormatter,
    ))
}

struct VerbatimFormatter;

impl Formatter for VerbatimFormatter {
    fn write_byte_array<W: ?Sized + io::Write>(
        &mut self,
        writer: &mut W,
        bytes: &[u8],
    ) -> io::Result<()> {
        writer.write_all(bytes)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn text_is_quoted_as_by_serde_json(text in r#"[aå "\\\n]{0,80}[\t\x01\x7f]?[a"]{0,9}"#) {
            let mut actual = Vec::new();
            write_json(&[SerializedJson::quote_text(&text)], &mut actual).unwrap();
            prop_assert_eq!(actual, serde_json::to_vec(&[text]).unwrap());
        }
    }
}
