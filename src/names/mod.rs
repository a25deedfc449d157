//! Symbols as people know them, paths, and the patterns that users match both with.

pub(crate) mod path;
pub(crate) mod pattern;
pub(crate) mod symbol;

pub(crate) use pattern::Pattern;
