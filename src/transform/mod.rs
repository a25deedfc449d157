//! Edits to a function body that keep its behaviour. They hold no policy and count nothing: each
//! returns what it did.

mod blocks;
mod dead_code;
mod fold;
mod promote;
mod rewrites;
mod simplify;
mod splice;

pub(crate) use dead_code::{is_lifetime_marker, remove_dead_functions};
pub(crate) use promote::{Obstacle, promote};
pub(crate) use simplify::simplify;
pub(crate) use splice::{Splicer, is_static_alloca, merge_attributes};
