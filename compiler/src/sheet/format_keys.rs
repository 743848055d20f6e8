//! The manifest's keys for how a column spells its values, which every kind of table accepts.

/// Declares a struct of column settings with `order`, `decimal` and `clock` after the given fields.
///
/// `#[serde(flatten)]` cannot share them: it loses the position of an error, and the list of known keys.
macro_rules! with_format_keys {
    ($(#[$attribute:meta])* pub struct $name:ident { $($fields:tt)* }) => {
        $(#[$attribute])*
        pub struct $name {
            $($fields)*
            /// "day-first" or "month-first".
            #[schemars(with = "Option<serde_json::Value>")]
            pub order: Option<dropbag_values::dates::DateOrder>,
            /// "point" or "comma".
            #[schemars(with = "Option<serde_json::Value>")]
            pub decimal: Option<$crate::sheet::column_format::DecimalMark>,
            /// "24-hour" settles times like 6:30.
            #[schemars(with = "Option<serde_json::Value>")]
            pub clock: Option<$crate::sheet::column_format::Clock>,
        }

        impl $name {
            /// `year` is the file's setting.
            pub fn get_overrides(&self, year: Option<i32>) -> $crate::sheet::column_format::FormatOverrides {
                $crate::sheet::column_format::FormatOverrides {
                    order: self.order,
                    decimal: self.decimal,
                    clock: self.clock,
                    year,
                }
            }
        }
    };
}

pub(crate) use with_format_keys;
