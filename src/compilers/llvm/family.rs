//! The name that a run gives LLVM's passes and kinds, and what they mean.

use once_cell::sync::Lazy;

use crate::compilers::vocabulary::Vocabulary;
use crate::data::Family;

pub(crate) const FAMILY: Family = Family("llvm");

pub(super) static VOCABULARY: Lazy<Vocabulary> =
    Lazy::new(|| Vocabulary::parse(include_str!("vocabulary.yaml")));
