//! Place arguments, which several tools take.

pub mod argument;
