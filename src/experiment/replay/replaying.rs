//! `record --replay`: a build that inlines as an earlier run did, and an account of where it did not.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::reading::QUESTION;
use super::script::{Script, require_replayable};
use crate::compilers::replay::Replay;
use crate::data::FileError;
use crate::experiment::error::Error;
use crate::names::symbol;
use crate::record::{Scratch, scratch};
use crate::store::Source;

/// So many decisions that were not replayed are named in the run.
const MOST_NAMED: usize = 500;

pub(crate) struct Replaying {
    path: PathBuf,
    pub(crate) replay: Replay,
    is_respelt: bool,
    _files: Scratch,
}

impl Replaying {
    /// `spelling` is a run of the compiler at hand, whose symbols and columns are used.
    pub(crate) fn of(path: &Path, spelling: Option<&Path>) -> Result<Self, Error> {
        let (old, new) = (open(path)?, spelling.map(open).transpose()?);
        require_replayable(path, &old)?;
        spelling.zip(new.as_ref()).map_or(Ok(()), |(path, new)| require_replayable(path, new))?;
        let script = Script::new(&old, new.as_ref())?;
        if script.calls().all(|paired| paired.verdicts[0].is_none() || paired.call.frames.is_empty()) {
            return Err(Error::NoFrames(path.to_owned()));
        }
        let files = scratch().map_err(Error::Setup)?;
        let replay = script.write(files.path(), |_, paired| paired.verdicts[0]).map_err(Error::Setup)?;
        Ok(Self { path: path.to_owned(), replay, is_respelt: spelling.is_some(), _files: files })
    }

    /// The warnings of the run at `made`: how far it follows the old one, and each site where it does not.
    pub(crate) fn review(&self, made: &Path) -> Result<Vec<String>, FileError> {
        let script = Script::new(&open(&self.path)?, Some(&open(made)?))?;
        let inlinings = || script.calls().filter(|paired| paired.verdicts[0] == Some(true));
        let [repeated, absent] =
            [Some(true), None].map(|now| inlinings().filter(|paired| paired.verdicts[1] == now).count());
        let changed = script.calls().filter(|paired| paired.is_changed());
        let missed: BTreeMap<_, _> =
            changed.map(|paired| (paired.call.site(), paired.verdicts[0] == Some(true))).collect();

        let hint = if missed.is_empty() || self.is_respelt {
            ""
        } else {
            "; if the compilers differ in columns or symbols, add --spelling"
        };
        let summary = format!(
            "replayed {}: inlinings repeated: {repeated}, not met again: {absent}, sites not replayed: {}{hint}. \
             LLVM does not report the calls that it was told to refuse",
            self.path.display(),
            missed.len()
        );
        let name = |((at, caller, callee), was_inlined): ((_, &str, &str), bool)| {
            let (then, now) = if was_inlined { ("was", "is not") } else { ("was not", "is") };
            format!(
                "not replayed: {at}: {} {then} inlined into {}, and now {now}",
                symbol::short(callee),
                symbol::short(caller)
            )
        };
        Ok([summary].into_iter().chain(missed.into_iter().take(MOST_NAMED).map(name)).collect())
    }
}

fn open(path: &Path) -> Result<Source, FileError> {
    Source::open(&[path.to_owned()], &[QUESTION])
}
