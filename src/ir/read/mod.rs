//! The reader. `top_level` finds every entity and reads the headers, `blocks` reads one body on
//! demand, and the others read the pieces that both are made of.

mod attribute;
mod blocks;
mod call;
mod cursor;
mod header;
mod instruction;
mod operand;
mod top_level;
mod ty;

pub(super) use blocks::body;
pub(super) use top_level::{INTRINSICS, block_addresses, module};

type Result<T> = std::result::Result<T, super::error::Fault>;

/// How deeply types and constants may nest. Real code stays under 30.
const MAX_NESTING: usize = 200;
