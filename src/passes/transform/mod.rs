//! Edits to a function body that keep its behaviour. They hold no policy and count nothing: each
//! returns what it did.

mod blocks;
mod combine;
mod dead_code;
mod editor;
mod exits;
mod fold;
mod forward;
mod hoist;
mod promote;
mod prove;
mod rewrites;
mod simplify;
mod speculation;
mod splice;
mod split;
mod thread;

pub(crate) use blocks::put_in_order;
pub(crate) use combine::combine;
pub(crate) use dead_code::{is_lifetime_marker, remove_dead_functions};
pub(crate) use forward::forward;
pub(crate) use hoist::{Anchor, SPARE, hoist};
pub(crate) use promote::{Obstacle, promote};
pub(crate) use prove::prove;
pub(crate) use simplify::simplify;
pub(crate) use splice::{Splicer, is_static_alloca, merge_attributes};
pub(crate) use split::{Whole, split};
pub(crate) use thread::thread;
