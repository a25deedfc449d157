//! Making LLVM inline as it is told, through `-cgscc-inline-replay`.

mod call;
mod legality;
mod refusals;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub(crate) use self::call::{Call, Frame, Text};
pub(crate) use self::legality::{Legality, WHOLE_ANALYSIS};
pub(crate) use self::refusals::{Inlinings, Starts};
use crate::compilers::calls::arguments::word;
use crate::names::symbol;

/// A call that no file names is left to the compiler. Were it refused, a moved column would cost an inlining.
const OPTIONS: [&str; 2] = ["-cgscc-inline-replay-scope=Module", "-cgscc-inline-replay-fallback=Original"];

/// Inlining decisions for LLVM to repeat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Replay {
    /// A file for `-cgscc-inline-replay`, or a folder with one for each unit, named by [`Replay::file_in`].
    /// It is absolute and, since rustc splits LLVM's options, without white space, as a scratch folder is.
    pub(crate) path: PathBuf,
}

impl Replay {
    /// Where in `folder` the decisions of a unit go. A unit without a file inlines as it would anyway.
    pub(crate) fn file_in(folder: &Path, unit: &str) -> PathBuf {
        folder.join(format!("{:016x}", twox_hash::XxHash3_64::oneshot(unit.as_bytes())))
    }

    /// The name under which a unit is found if it is now compiled in another folder.
    pub(crate) fn anywhere(unit: &str) -> String {
        format!("*/{}", symbol::base_name(unit))
    }

    pub(crate) fn file_of(&self, unit: &str) -> Option<PathBuf> {
        let own = [unit, &Self::anywhere(unit)].map(|name| Self::file_in(&self.path, name));
        own.into_iter().chain([self.path.clone()]).find(|file| file.is_file())
    }

    /// The options that replay the decisions in `file`.
    pub(crate) fn options(file: &Path) -> Vec<String> {
        [vec![format!("-cgscc-inline-replay={}", word(file))], OPTIONS.map(str::to_owned).into()].concat()
    }
}
