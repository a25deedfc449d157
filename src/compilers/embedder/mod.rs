//! A compiler that embeds the registry, as our own passes do. It declares its kinds itself, in its dumps.

mod dump;

pub(crate) use dump::{Chance, Trace, traces};

use super::compiler::Compiler;
use super::reading::input::Reader;
use crate::data::Family;

pub(super) struct Embedder;

impl Compiler for Embedder {
    fn name(&self) -> &'static str {
        "optstat"
    }

    fn family(&self) -> Family {
        Family::REGISTRY
    }

    fn readers(&self) -> &'static [&'static Reader] {
        &[&dump::READER]
    }

    fn is_replayable(&self) -> bool {
        true
    }
}
