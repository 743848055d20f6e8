//! The byte layout that the writer and the reader share. Every integer is a little-endian `u32`.
//!
//! An index is the offset of each part and of the end, then these parts:
//!
//! | Part | Content |
//! |---|---|
//! | 0 | An fst from each word to its [`Term`] |
//! | 1, 2 | The words as lines of text, and the offset of each line |
//! | 3, 4 | For each term, the names that contain it: row offsets, then values |
//! | 5, 6 | For each term, the names that have it as a hint |
//! | 7, 8 | For each name, its entry index and then its terms |

/// A word's index in the sorted vocabulary. Words with a common prefix have consecutive terms.
pub type Term = u32;

pub(super) const PART_COUNT: usize = 9;

/// Set on a name's term if omitting the word does not name something else.
pub(super) const OPTIONAL_FLAG: u32 = 1 << 31;
