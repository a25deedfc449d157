//! One unit that a compiler was asked to compile, or one link with link-time optimisation.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

use super::arguments::{self, starts};
use crate::names::path::within;

/// In a job's folder, the folder of its machine code. Its records lie beside that.
pub(crate) const CODE: &str = "code";
/// In a job's folder, what GCC wrote for the assembler.
pub(crate) const ASSEMBLY: &str = "assembly.s";

/// In a job's folder, the compiler's list of the files that it read, in the syntax of make.
pub(crate) const DEPENDENCIES: &str = "dependencies.d";

/// Options that start like this steer optimisation, unless they also start like `NO_OPTIONS`.
const OPTIONS: [&str; 6] = ["-O", "/O", "-f", "-m", "-std=", "--param"];
const NO_OPTIONS: [&str; 12] = [
    "-fdiagnostics",
    "-fcolor",
    "-fmessage",
    "-fdump",
    "-ftime-trace",
    "-fsave-optimization-record",
    "-foptimization-record",
    "-frandom-seed",
    "-fresolution",
    "-fltrans",
    "-fwpa",
    "-flinker-output",
];

/// A compiler's call as the build made it, with its response files read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Invocation {
    pub(crate) program: String,
    pub(crate) arguments: Vec<String>,
    pub(crate) directory: String,
    /// Only the variables that bear on the result.
    pub(crate) environment: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum State {
    Running,
    Recorded,
    /// It only tests the compiler.
    Probe,
    /// It is not optimised, so there is nothing to record.
    Unoptimised,
    /// It was compiled untouched, for this reason.
    Missed(String),
    /// It fails without our flags too.
    Failed,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Job {
    /// Its name.
    pub(crate) compiler: String,
    /// The program, and any first arguments, that tell the version.
    pub(crate) driver: Vec<String>,
    pub(crate) invocation: Invocation,
    pub(crate) options: Vec<String>,
    /// The source file, the crate, or what was linked.
    pub(crate) name: String,
    /// The file that the compiler was given. A link has none.
    pub(crate) source: Option<String>,
    /// Whether it optimises other units' code too: a link does, and a crate with `-Clto`.
    pub(crate) is_link_time: bool,
    /// What the call makes. It tells two jobs of one source apart.
    pub(crate) product: String,
    pub(crate) state: State,
    /// Holds its records and its machine code.
    pub(crate) folder: String,
    pub(crate) library: Option<Library>,
    /// The files that it read, by their absolute paths, without the system's.
    pub(crate) inputs: Vec<String>,
    /// The files that its arguments name and that it wrote, spelt as there.
    pub(crate) outputs: Vec<String>,
    /// How many of the calls to replay were left alone, since inlining them is not legal.
    pub(crate) not_forced: usize,
}

/// A Rust crate, as cargo tells it from its other variants.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Library {
    /// Its name and cargo's hash, as in `app-0f3a`.
    pub(crate) key: String,
    /// The keys of the crates that it depends on.
    pub(crate) uses: Vec<String>,
    /// The file that it is compiled to.
    pub(crate) file: String,
    pub(crate) is_by_build_tool: bool,
    /// A member of the workspace may be built for its own sake.
    pub(crate) is_member: bool,
}

/// A library or program of the build, as its build tool lists it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ListedLibrary {
    pub(crate) name: String,
    /// The keys that its files suggest. One of them is its own.
    pub(crate) keys: Vec<String>,
    pub(crate) is_optimised: bool,
}

impl Invocation {
    pub(crate) fn variable(&self, name: &str) -> Option<&str> {
        self.environment.get(name).map(String::as_str)
    }

    /// What else than its path decides which compiler a driver is.
    pub(crate) fn toolchain(&self) -> Option<&str> {
        self.variable("RUSTUP_TOOLCHAIN")
    }

    /// The call itself. No recording sees it.
    pub(crate) fn command(&self) -> Command {
        let mut command = self.beside(&[std::slice::from_ref(&self.program), &self.arguments].concat());
        command.env_remove(super::shims::SPOOL);
        command
    }

    /// Any program, to be run where and as this call was.
    pub(crate) fn beside(&self, line: &[String]) -> Command {
        let mut command = Command::new(arguments::bytes(line.first().map_or("", String::as_str)));
        command.args(line.iter().skip(1).map(|word| arguments::bytes(word)));
        command.envs(self.environment.iter().map(|(name, value)| (name, arguments::bytes(value))));
        if arguments::path(&self.directory).is_dir() {
            command.current_dir(arguments::path(&self.directory));
        }
        command
    }
}

impl Job {
    /// The compilation of one source file by `call`.
    pub(crate) fn new(compiler: &str, call: &Invocation, source: &str, folder: String) -> Self {
        Self {
            compiler: compiler.to_owned(),
            driver: vec![call.program.clone()],
            invocation: call.clone(),
            options: c_options(&call.arguments),
            name: source.to_owned(),
            source: Some(source.to_owned()),
            is_link_time: false,
            product: String::new(),
            state: State::Running,
            folder,
            library: None,
            inputs: Vec::new(),
            outputs: Vec::new(),
            not_forced: 0,
        }
    }

    pub(crate) fn link(compiler: &str, call: &Invocation, output: &str, folder: String) -> Self {
        Self {
            source: None,
            is_link_time: true,
            product: output.to_owned(),
            ..Self::new(compiler, call, output, folder)
        }
    }

    pub(crate) fn is_link(&self) -> bool {
        self.source.is_none()
    }

    pub(crate) fn path_of(&self, file: &str) -> PathBuf {
        arguments::resolved(&self.invocation.directory, file)
    }

    pub(crate) fn dependency_file(&self) -> String {
        format!("{}/{DEPENDENCIES}", self.folder)
    }

    /// The file that it makes.
    pub(crate) fn made(&self) -> PathBuf {
        self.path_of(self.library.as_ref().map_or(&self.product, |library| &library.file))
    }

    /// Each real prefix of paths, with what the compiler writes in its place.
    pub(crate) fn prefix_maps(&self) -> Vec<(String, String)> {
        let arguments = &self.invocation.arguments;
        let values =
            |options: &'static [&str]| options.iter().flat_map(|option| arguments::values(arguments, option));
        let maps = values(&["-ffile-prefix-map=", "-fdebug-prefix-map=", "--remap-path-prefix"]);
        let folders = values(&["-ffile-compilation-dir=", "-fdebug-compilation-dir="]);
        (maps.filter_map(|map| map.rsplit_once('=')))
            .chain(folders.map(|shown| (&*self.invocation.directory, shown)))
            .map(|(real, shown)| (real.to_owned(), shown.to_owned()))
            .collect()
    }

    /// Its unit's name: relative to `root`, so that two checkouts name their units alike.
    pub(crate) fn unit_name(&self, root: &Path) -> String {
        if self.library.is_some() {
            return self.name.clone();
        }
        let path = self.path_of(&self.name);
        let path = root.join(within(&root.to_string_lossy(), &path.to_string_lossy()));
        let shared = root.ancestors().find_map(|folder| path.strip_prefix(folder).ok());
        shared.unwrap_or(&path).to_string_lossy().into_owned()
    }
}

/// Those of a C compiler's arguments that steer optimisation. Paths differ from one checkout to the next.
pub(crate) fn c_options(arguments: &[String]) -> Vec<String> {
    let (mut options, mut arguments) = (Vec::new(), arguments.iter());
    while let Some(argument) = arguments.next() {
        let is_path = argument.starts_with('/') && argument[1..].contains(['/', '.']);
        if argument == "-mllvm" || argument == "--param" {
            options.extend(arguments.next().map(|value| format!("{argument} {value}")));
        } else if starts(argument, &OPTIONS)
            && !starts(argument, &NO_OPTIONS)
            && !argument.contains("prefix-map")
            && !is_path
        {
            options.push(argument.split_once("=/").map_or(&**argument, |(name, _)| name).to_owned());
        }
    }
    options
}
