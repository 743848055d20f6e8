//! Who reads a message.

/// An assistant can call a tool again with another argument. A person who reads the report cannot.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Assistant,
    Person,
}
