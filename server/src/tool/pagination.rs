//! Paginates lists, to keep responses small.

use std::io;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::error::ToolError;

/// Applies if the request has no `limit`. It leaves 3 KB of a 10 KB response for the other fields.
const MAX_DEFAULT_PAGE_BYTES: usize = 7000;

/// Flattened into the arguments of a tool that lists things.
#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
pub struct Pagination {
    #[schemars(range(min = 1, max = 200))]
    pub limit: Option<usize>,
    pub offset: Option<usize>,
}

/// Flattened into its response.
#[skip_serializing_none]
#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
pub struct Page {
    pub total: usize,
    pub next_offset: Option<usize>,
}

impl Pagination {
    /// Every match, for callers inside the server.
    pub const ALL: Self = Self {
        limit: Some(usize::MAX),
        offset: None,
    };

    /// Formats only the matches on the requested page.
    pub fn paginate<M, T: Serialize>(
        self,
        matches: impl IntoIterator<Item = M, IntoIter: ExactSizeIterator>,
        default_limit: usize,
        mut format_item: impl FnMut(M) -> Result<T, ToolError>,
    ) -> Result<(Vec<T>, Page), ToolError> {
        let matches = matches.into_iter();
        let total = matches.len();
        let offset = self.offset.unwrap_or(0);
        let mut items = Vec::new();
        let mut serialized_size = ByteCount(0);
        for matched in matches
            .skip(offset)
            .take(self.limit.unwrap_or(default_limit))
        {
            let item = format_item(matched)?;
            if self.limit.is_none() {
                serde_json::to_writer(&mut serialized_size, &item).ok();
            }
            if serialized_size.0 > MAX_DEFAULT_PAGE_BYTES && !items.is_empty() {
                break;
            }
            items.push(item);
        }
        let end = offset + items.len();
        let next_offset = if end < total { Some(end) } else { None };
        Ok((items, Page { total, next_offset }))
    }
}

struct ByteCount(usize);

impl io::Write for ByteCount {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn get_page(
        limit: Option<usize>,
        offset: Option<usize>,
        item_bytes: usize,
    ) -> (usize, Option<usize>) {
        let (items, page) = Pagination { limit, offset }
            .paginate(0..25, 20, |_| Ok("x".repeat(item_bytes)))
            .unwrap();
        assert_eq!(page.total, 25);
        (items.len(), page.next_offset)
    }

    #[test]
    fn next_offset_is_absent_on_the_last_page() {
        assert_eq!(get_page(None, None, 1), (20, Some(20)));
        assert_eq!(get_page(None, Some(20), 1), (5, None));
        assert_eq!(get_page(None, Some(usize::MAX), 1), (0, None));
    }

    #[test]
    fn large_items_shorten_only_a_default_page() {
        assert_eq!(get_page(None, None, 3000), (2, Some(2)));
        assert_eq!(get_page(None, None, 9000), (1, Some(1)));
        assert_eq!(get_page(Some(5), None, 3000), (5, Some(5)));
    }
}
