//! How one compiler's calls are reached, recorded, and repeated.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::arguments::{file_name, path, word};
use super::call::Call;
use super::driver_call::DriverCall;
use super::job::{ASSEMBLY, CODE, DEPENDENCIES, Invocation, Job, ListedLibrary};
use super::plan::{Plan, Setting};
use super::shims::{listed, real_tool};
use crate::compilers::pipeline::Pipeline;
use crate::compilers::reading::Input;
use crate::data::Origin;
use crate::data::function::Text;

/// This program, as it was started under a tool's name.
pub(crate) struct Shim<'s> {
    pub(crate) name: &'s str,
    pub(crate) path: &'s Path,
    /// It may be a link to the shim.
    pub(crate) started_as: &'s Path,
    pub(crate) arguments: &'s [String],
    /// False once the recording has ended.
    pub(crate) is_recording: bool,
    /// Gives the folder of the shims that [`Recorder::own_shims`] name.
    pub(crate) own_shims: fn() -> io::Result<PathBuf>,
}

/// What a shim does about the real tool's call.
pub(crate) enum Action {
    Record,
    /// The same, for a call that may run the linker.
    RecordLink,
    PassOn,
    /// The call is of a build tool. This reads a line of its output, which may name a library of the build. It gives
    /// `None` for a line that is the user's.
    List(fn(&[u8]) -> Option<Option<ListedLibrary>>),
}

/// A recorded job that is to run again, with all its outputs in the setting's folder.
pub(crate) struct Repeat<'r> {
    pub(crate) call: Invocation,
    /// The folder that it first ran in.
    pub(crate) directory: &'r str,
    pub(crate) driver: &'r [String],
    pub(crate) options: &'r [String],
    /// Whether a path is the job's source.
    pub(crate) is_source: &'r dyn Fn(&str) -> bool,
}

pub(crate) trait Recorder: Sync {
    /// The names of the shims that the compiler or its build tool starts, and that are not on `PATH`.
    fn own_shims(&self) -> &'static [&'static str];

    /// The variables that lead to those shims, which are in `folder`.
    fn environment(&self, folder: &Path) -> io::Result<Vec<(&'static str, OsString)>>;

    /// Whether this program on `PATH` needs a shim in its place. `folder` has the compilers' own shims.
    fn needs_shim(&self, tool: &Path, folder: &Path) -> bool;

    /// The real tool's call, if the shim is one of this compiler's.
    fn intercept(&self, shim: &Shim) -> io::Result<Option<(Call, Action)>>;

    fn plan(&self, call: &Call, setting: &Setting) -> io::Result<Plan>;

    fn plan_again(&self, job: Repeat, setting: &Setting) -> io::Result<(Call, Plan)>;

    fn pipeline(&self) -> &'static dyn Pipeline;

    /// Makes a plan of [`Self::plan_again`] leave in `folder` the dumps of at least these functions.
    fn watch(&self, plan: &mut Plan, origin: &Origin, symbols: &[Text], folder: &Path);

    /// The flags that give the optimiser one of its own options.
    fn pass_flags(&self, option: &str) -> Vec<String>;

    /// A job's compilation in a form that any C or C++ driver takes, if it is of those languages.
    fn driver_call(&self, _call: &Invocation, _driver: &[String], _source: &str) -> Option<DriverCall> {
        None
    }

    /// A link in a form that any C or C++ driver takes, without its output and the objects of its own sources.
    fn link_call(&self, _call: &Invocation) -> Option<Invocation> {
        None
    }

    /// Makes `plan` overwrite what its job with this index makes, with what `other` makes.
    fn stand_in(&self, _plan: &mut Plan, _job: usize, _other: &DriverCall) {}

    /// Makes a call use the libraries that were compiled again below `folder`.
    fn use_libraries(&self, _call: &mut Invocation, _folder: &Path) {}

    /// The call, made so that no other shim records a part of it.
    fn untouched(&self, call: &Call) -> Call {
        call.clone()
    }

    /// Called with the arguments of every link, whoever runs it.
    fn see_link(&self, _arguments: &[String]) {}

    fn version_option(&self) -> &'static str {
        "--version"
    }

    /// Whether a relative path in its records may start from a folder above the one that it ran in.
    fn drops_shared_folders(&self) -> bool {
        false
    }

    /// Parts of the names of the record files that its later stages write, in the order of those stages.
    fn later_stages(&self) -> &'static [&'static str] {
        &[]
    }

    /// A job's record files, ordered so that a site's last attempt comes last.
    fn record_files(&self, job: &Job) -> Vec<PathBuf> {
        let files = walkdir::WalkDir::new(path(&job.folder)).sort_by_file_name().into_iter();
        let is_records = |name: &OsString| ![CODE, ASSEMBLY, DEPENDENCIES].iter().any(|other| name == other);
        let files = files.filter_entry(|entry| is_records(&entry.file_name().to_owned())).flatten();
        let mut files: Vec<_> =
            files.map(walkdir::DirEntry::into_path).filter(|file| file.is_file()).collect();
        files.sort_by_key(|file| {
            self.later_stages().iter().position(|mark| file_name(&word(file)).contains(mark))
        });
        files
    }

    /// The inputs to read for a job's record files.
    fn inputs(&self, files: Vec<Input>) -> Vec<Input> {
        files
    }

    /// The files of a recorded job's machine code, or why there are none. `is_sole_maker` says that no other job
    /// wrote its product.
    fn machine_code(&self, job: &Job, _is_sole_maker: bool) -> Result<Vec<PathBuf>, String> {
        Ok(kept_code(job))
    }
}

/// The files of machine code in a job's folder.
pub(crate) fn kept_code(job: &Job) -> Vec<PathBuf> {
    let mut files = listed(&path(&job.folder).join(CODE)).unwrap_or_default();
    files.retain(|file| file.metadata().is_ok_and(|file| file.len() > 0));
    files
}

impl Shim<'_> {
    /// The tool that it stands in for on `PATH`.
    pub(crate) fn tool(&self) -> PathBuf {
        real_tool(self.path)
    }

    /// That tool's call. A driver takes its mode and target from its name, which a link to the shim may have changed.
    pub(crate) fn call(&self) -> io::Result<Call> {
        let alias = self.started_as.file_name().filter(|alias| **alias != *self.name);
        let name = alias.map(|alias| self.tool().with_file_name(alias).into());
        Ok(Call { name, ..Call::new(&self.tool(), self.arguments.to_vec())? })
    }
}
