//! LLVM's remarks and statistics, which clang, rustc, swiftc and the linkers all write.

mod bitstream;
pub(super) mod call_sites;
mod diagnostics;
mod family;
#[cfg(unix)]
pub(super) mod pipeline;
mod remarks_bitstream;
pub(super) mod remarks_yaml;
#[cfg(unix)]
pub(crate) mod replay;
pub(super) mod statistics;
mod yaml_in_log;

pub(crate) use family::FAMILY;

use super::compiler::{Compiler, Language};
use super::reading::input::Reader;
use super::reading::log::LogFormat;
use super::vocabulary::Vocabulary;
use crate::data::{Family, Origin};
/// With this option LLVM analyses a callee to its end, and does not stop at the threshold.
pub(crate) const WHOLE_COST: &str = "-inline-cost-full";

/// Whichever of LLVM's tools wrote the records.
pub(super) struct Llvm;

/// Its records are read, and its builds are not recorded.
pub(super) struct Swiftc;

impl Compiler for Llvm {
    fn name(&self) -> &'static str {
        "llvm"
    }

    fn family(&self) -> Family {
        FAMILY
    }

    fn title(&self) -> &'static str {
        "LLVM"
    }

    fn vocabulary(&self) -> &'static Vocabulary {
        &family::VOCABULARY
    }

    fn readers(&self) -> &'static [&'static Reader] {
        &[&remarks_bitstream::READER, &remarks_yaml::READER]
    }

    fn log_formats(&self) -> Vec<Box<dyn LogFormat>> {
        vec![Box::<yaml_in_log::Records>::default(), Box::<diagnostics::Diagnostics>::default()]
    }

    fn readable<'m>(&self, message: &'m str) -> &'m str {
        call_sites::split(message).0
    }

    fn whole_cost_flags(&self, origin: &Origin) -> Option<&'static [&'static str]> {
        let is_whole = origin.options.iter().flatten().any(|option| option.ends_with(WHOLE_COST));
        (!is_whole).then_some(&["-mllvm", WHOLE_COST])
    }

    fn is_replayable(&self) -> bool {
        true
    }
}

impl Compiler for Swiftc {
    fn name(&self) -> &'static str {
        "swiftc"
    }

    fn family(&self) -> Family {
        FAMILY
    }

    fn language(&self) -> Language {
        Language::Swift
    }

    fn whole_cost_flags(&self, origin: &Origin) -> Option<&'static [&'static str]> {
        Llvm.whole_cost_flags(origin)
    }
}
