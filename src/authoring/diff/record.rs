//! One item of a pack, in the form in which it is compared.

use serde::Serialize;

pub struct Record {
    /// An old and a new record with the same key are one item. Several records may share a key.
    pub key: String,
    /// Identifies the record to a person.
    pub label: String,
    /// JSON text, which is far smaller than a `Value` and is parsed only for records that differ.
    pub json: String,
}

impl Record {
    pub fn new(key: impl Into<String>, value: &impl Serialize) -> anyhow::Result<Self> {
        let key = key.into();
        Ok(Self {
            label: key.clone(),
            key,
            json: serde_json::to_string(value)?,
        })
    }

    /// Adds `detail`, such as a date, to the label and not to the key.
    pub fn with_detail(self, detail: impl std::fmt::Display) -> Self {
        Self {
            label: format!("{} ({detail})", self.key),
            ..self
        }
    }
}
