//! A file of execution counts, in either format.

use super::scale::{Rescaled, Scale};
use super::{gcda, ir};

/// One unit's counts, whole and checked.
pub(crate) enum CountFile {
    Gcda(gcda::Gcda),
    Ir(ir::ProfiledIr),
}

impl CountFile {
    pub(crate) fn is_gcda(bytes: &[u8]) -> bool {
        gcda::has_magic(bytes)
    }

    pub(crate) fn gcda(bytes: Vec<u8>) -> Result<Self, String> {
        gcda::Gcda::read(bytes).map(Self::Gcda)
    }

    pub(crate) fn ir(unit: &str, text: String) -> Result<Self, crate::passes::ir::IrError> {
        ir::ProfiledIr::read(unit, text).map(Self::Ir)
    }

    /// What the file itself says. IR says so only once it has been rescaled.
    pub(super) fn runs(&self) -> Option<u64> {
        match self {
            Self::Gcda(gcda) => Some(gcda.runs),
            Self::Ir(ir) => ir.runs,
        }
    }

    pub(super) fn has_counts(&self) -> bool {
        match self {
            Self::Gcda(_) => true,
            Self::Ir(ir) => ir.has_counts(),
        }
    }

    pub(super) fn rescale(self, scale: Scale) -> Result<Rescaled, String> {
        match self {
            Self::Gcda(gcda) => gcda.rescale(scale),
            Self::Ir(ir) => ir.rescale(scale),
        }
    }
}
