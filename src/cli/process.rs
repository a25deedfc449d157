//! What only the binary may do to its process: a library leaves hooks and signals alone.

use std::panic;

use crate::store;

/// Keeps quiet about the panics of the Parquet decoder, which `store` reports as a malformed part.
pub(super) fn set_panic_hook() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !store::is_decoding() {
            usual(panic);
        }
    }));
}
