//! GCC.

mod family;
mod opt_info;
#[cfg(unix)]
mod pipeline;
#[cfg(unix)]
pub(super) mod recording;
mod records;

pub(crate) use family::FAMILY;

use super::compiler::Compiler;
use super::reading::input::Reader;
use super::reading::log::LogFormat;
use super::vocabulary::Vocabulary;
use crate::data::Family;

pub(super) struct Gcc;

impl Compiler for Gcc {
    fn name(&self) -> &'static str {
        "gcc"
    }

    fn family(&self) -> Family {
        FAMILY
    }

    fn title(&self) -> &'static str {
        "GCC"
    }

    fn vocabulary(&self) -> &'static Vocabulary {
        &family::VOCABULARY
    }

    fn readers(&self) -> &'static [&'static Reader] {
        &[&records::READER, &opt_info::READER]
    }

    fn log_formats(&self) -> Vec<Box<dyn LogFormat>> {
        vec![Box::<opt_info::OptInfo>::default()]
    }

    #[cfg(unix)]
    fn recorder(&self) -> Option<&'static dyn super::calls::recorder::Recorder> {
        Some(&recording::GccRecorder)
    }
}
