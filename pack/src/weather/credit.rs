//! Attribution of weather data.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Credit {
    /// The publisher, and any caveat about its figures.
    pub source: String,
    /// A link that the publisher's licence requires beside its data.
    pub url: Option<String>,
}

impl Credit {
    pub fn new(source: impl Into<String>) -> Self {
        Self {
            source: source.into(),
            url: None,
        }
    }
}
