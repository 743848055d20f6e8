//! Typed names for sections. Each subject declares its own as constants.

use std::marker::PhantomData;

/// A section that holds one record, decoded whole.
pub struct Record<T>(pub &'static str, PhantomData<fn() -> T>);

/// A section that holds many records, decoded one at a time.
pub struct List<T>(pub &'static str, PhantomData<fn() -> T>);

/// A section of bytes in a layout of their own, such as an index.
pub struct Blob(pub &'static str);

impl<T> Record<T> {
    pub const fn named(name: &'static str) -> Self {
        Self(name, PhantomData)
    }
}

impl<T> List<T> {
    pub const fn named(name: &'static str) -> Self {
        Self(name, PhantomData)
    }
}
