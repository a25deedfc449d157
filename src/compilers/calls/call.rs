//! The real tool that a shim stands in for, with the arguments that the shim was given.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use super::arguments::{bytes, expanded, path, starts, word};
use super::job::Invocation;
use super::shims::{SPOOL, without_shims};

/// Variables that start like this are read by a compiler, or by cargo's macros. Those that a crate reads are added later.
const VARIABLES: [&str; 23] = [
    "CARGO_CFG_",
    "CARGO_CRATE_",
    "CARGO_MANIFEST_",
    "CARGO_PKG_",
    "CARGO_PRIMARY_PACKAGE",
    "CCC_OVERRIDE_OPTIONS",
    "CLANG_NO_DEFAULT_CONFIG",
    "COLLECT_AS_OPTIONS",
    "COLLECT_GCC",
    "CPATH",
    "CPLUS_INCLUDE_PATH",
    "C_INCLUDE_PATH",
    "DEPENDENCIES_OUTPUT",
    "GCC_EXEC_PREFIX",
    "LD_LIBRARY_PATH",
    "MACOSX_DEPLOYMENT_TARGET",
    "MAKELEVEL",
    "OUT_DIR",
    "RUSTC_BOOTSTRAP",
    "RUST_TARGET_PATH",
    "RUSTUP_TOOLCHAIN",
    "SDKROOT",
    "SOURCE_DATE_EPOCH",
];

#[derive(Clone, Default)]
pub(crate) struct Call {
    pub(crate) program: PathBuf,
    /// The name to start it under, where that is not its path.
    pub(crate) name: Option<OsString>,
    /// Passed on as they are.
    pub(crate) arguments: Vec<String>,
    /// Variables to set, or else to remove.
    pub(crate) changes: Vec<(OsString, Option<OsString>)>,
    /// Where to run it, if not here.
    pub(crate) directory: Option<PathBuf>,
}

impl Call {
    /// `program`, looked for and run without the shims on `PATH`.
    pub(crate) fn new(program: &Path, arguments: Vec<String>) -> io::Result<Self> {
        let path = without_shims("PATH");
        let program = match program.components().count() {
            1 => which::which_in(program, path.as_ref(), ".").map_err(io::Error::other)?,
            _ => program.to_owned(),
        };
        Ok(Self { program, arguments, changes: vec![("PATH".into(), path)], ..Self::default() })
    }

    /// A recorded call, to be run again.
    pub(crate) fn of(call: &Invocation) -> Self {
        Self {
            program: path(&call.program),
            name: None,
            arguments: call.arguments.clone(),
            changes: call.environment.iter().map(|(name, value)| (name.into(), Some(bytes(value)))).collect(),
            directory: Some(path(&call.directory)),
        }
        .with(SPOOL, None::<&str>)
    }

    pub(crate) fn with(mut self, name: &str, value: Option<impl Into<OsString>>) -> Self {
        self.changes.push((name.into(), value.map(Into::into)));
        self
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = self.beside(&[&[word(&self.program)], &self.arguments[..]].concat());
        if let Some(name) = &self.name {
            command.arg0(name);
        }
        command
    }

    /// Any program, to be run as this call would be.
    pub(crate) fn beside(&self, line: &[String]) -> Command {
        let mut command = Command::new(bytes(line.first().map_or("", String::as_str)));
        command.args(line.iter().skip(1).map(|word| bytes(word)));
        for (name, value) in &self.changes {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        self.directory.iter().for_each(|directory| _ = command.current_dir(directory));
        command
    }

    /// The call as a plan sees it and `try` repeats it.
    pub(crate) fn invocation(&self, split: fn(&str) -> Option<Vec<String>>) -> io::Result<Invocation> {
        let mut environment = std::collections::BTreeMap::new();
        for (name, value) in
            env::vars_os().map(|(name, value)| (name, Some(value))).chain(self.changes.clone())
        {
            let name = word(name);
            match value.filter(|_| starts(&name, &VARIABLES)) {
                Some(value) => environment.insert(name, word(value)),
                None => environment.remove(&name),
            };
        }
        Ok(Invocation {
            program: word(std::path::absolute(&self.program)?),
            arguments: expanded(&self.arguments, split),
            directory: word(env::current_dir()?),
            environment,
        })
    }
}
