//! Why a pack cannot be read.

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PackError {
    #[error(
        "the pack was built by another version of dropbag (this one reads {expected}); build it again from its seed"
    )]
    Incompatible { expected: &'static str },
    #[error("the pack is damaged (in its {part}); build it again from its seed")]
    Damaged { part: &'static str },
}
