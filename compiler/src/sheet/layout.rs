//! The columns that a reader knows.

use super::heading::{normalize_heading, split_unit};

/// The columns that a reader knows, as keys like `start_time`.
pub struct Layout {
    pub required: &'static [&'static str],
    pub optional: &'static [&'static str],
    /// Other headings, each with the key that it stands for: `("url", "source_url")`. If a file has
    /// several for one key, the earliest here has priority.
    pub aliases: &'static [(&'static str, &'static str)],
}

/// The key that a heading stands for.
pub(super) struct KeyMatch {
    pub key: &'static str,
    /// 0 for the key's own name; aliases follow in their order.
    pub rank: usize,
}

impl Layout {
    pub fn list_keys(&self) -> Vec<&'static str> {
        [self.required, self.optional].concat()
    }

    /// Returns the keys and their aliases.
    pub fn list_headings(&self) -> Vec<&'static str> {
        let mut headings = self.list_keys();
        headings.extend(self.aliases.iter().map(|(alias, _)| *alias));
        headings
    }

    pub(super) fn match_heading(&self, heading: &str) -> Option<KeyMatch> {
        let (name, _) = split_unit(heading);
        self.match_name(heading).or(self.match_name(name))
    }

    fn match_name(&self, name: &str) -> Option<KeyMatch> {
        let name = normalize_heading(name);
        for key in self.list_keys() {
            if normalize_heading(key) == name {
                return Some(KeyMatch { key, rank: 0 });
            }
        }
        for (index, &(alias, key)) in self.aliases.iter().enumerate() {
            if normalize_heading(alias) == name {
                return Some(KeyMatch {
                    key,
                    rank: index + 1,
                });
            }
        }
        None
    }
}
