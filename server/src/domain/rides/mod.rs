//! Group outings: which ones match a request, and when each one ends.

pub mod search;
pub mod timing;
