//! Searches a name index, and corrects typos against any vocabulary.

mod expansion;
mod matcher;
pub mod search;
mod synonyms;
#[cfg(test)]
mod tests;
pub mod typo;
mod vocabulary;
