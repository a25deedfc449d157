//! How each unit of a run was compiled. A run may come from anyone, so a command is trusted only under its seal.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use super::seal::{author, seal};
use crate::compilers::calls::arguments::{self, word};
use crate::compilers::calls::job::{Invocation, Job};
use crate::data::{Origin, Unit};

/// One job of a recorded build.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct UnitCommand {
    #[serde(flatten)]
    pub(crate) facts: Facts,
    seal: Option<String>,
}

/// All that the seal covers.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Facts {
    pub(crate) unit: Unit,
    pub(crate) origin: Origin,
    pub(crate) compiler: String,
    /// For GCC, the call of the compiler proper. It may hold secrets.
    pub(crate) invocation: Invocation,
    /// As `user@machine`.
    pub(crate) recorded_by: String,
    /// The folder that the run's paths are relative to.
    pub(super) root: String,
    pub(super) driver: Vec<String>,
    /// The size and time of the program's file, since two builds of a compiler may have one version.
    pub(super) stamp: Option<String>,
    pub(super) source: Option<String>,
    pub(super) product: String,
    /// The only passes that were collected, if any.
    pub(super) passes: Vec<String>,
    /// The files that its arguments name and that it wrote, spelt as there.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) outputs: Vec<String>,
    /// Only of a link that is kept to be run again: the recorded objects in each of its archives.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) members: Option<BTreeMap<String, Vec<String>>>,
}

impl UnitCommand {
    pub(super) fn new(job: &Job, version: Option<String>, root: &Path, passes: &[String]) -> Self {
        let options =
            Some(job.options.iter().map(|option| arguments::bytes(option).display().to_string()).collect());
        let directory = Some(root.display().to_string());
        let facts = Facts {
            unit: Unit {
                name: job.unit_name(root),
                link_time: job.is_link_time,
                directory,
                programs: Vec::new(),
            },
            origin: Origin { version, options, ..Origin::new(job.family(), &job.compiler) },
            compiler: job.compiler.clone(),
            invocation: job.invocation.clone(),
            recorded_by: author(),
            root: word(root),
            driver: job.driver.clone(),
            stamp: stamp(&job.invocation),
            source: job.source.clone(),
            product: job.product.clone(),
            passes: passes.to_vec(),
            outputs: job.outputs.clone(),
            members: None,
        };
        Self { seal: facts.seal(), facts }
    }

    pub(super) fn of_link(job: &Job, root: &Path, members: BTreeMap<String, Vec<String>>) -> Self {
        let facts = Facts { members: Some(members), ..Self::new(job, None, root, &[]).facts };
        Self { seal: facts.seal(), facts }
    }

    /// Whether this user recorded it on this machine, and nobody has changed it since.
    pub(crate) fn is_trusted(&self) -> bool {
        self.seal.is_some() && self.seal == self.facts.seal()
    }

    /// For a user who has seen [`Self::shown`], and agrees. It lasts as long as this value.
    pub(crate) fn trust(&mut self) {
        self.seal = self.facts.seal();
    }

    /// All that would be run, as shell lines.
    pub(crate) fn shown(&self) -> String {
        let Invocation { program, arguments, directory, environment } = &self.facts.invocation;
        let quoted = |word: &String| shlex::try_quote(word).map_or_else(|_| format!("{word:?}"), Into::into);
        let variables = environment.iter().map(|(name, value)| format!("{}={}", quoted(name), quoted(value)));
        let line: Vec<_> = variables.chain([program].into_iter().chain(arguments).map(quoted)).collect();
        let driver: Vec<_> = self.facts.driver.iter().map(quoted).collect();
        format!("cd {}\n{}\n{} --version", quoted(directory), line.join(" "), driver.join(" "))
    }

    pub(crate) fn is_compiler_gone(&self) -> bool {
        stamp(&self.facts.invocation).is_none()
    }

    /// How the compiler differs from the one that was recorded. It is run to ask only if the command is trusted.
    pub(crate) fn compiler_change(&self) -> Option<String> {
        let Facts { origin, compiler, invocation, driver, .. } = &self.facts;
        let now = self.is_trusted().then(|| version(compiler, driver, invocation)).flatten();
        match (stamp(invocation), now) {
            (None, _) => Some(format!("{} is gone", invocation.program)),
            (_, Some(now)) if Some(&now) != origin.version.as_ref() => {
                Some(format!("the compiler was {}, and is now version {now}", origin.label()))
            }
            (stamp, _) => (stamp != self.facts.stamp).then(|| format!("{} was replaced", invocation.program)),
        }
    }

    /// Where a file that the run names was when it was recorded.
    pub(crate) fn path_of(&self, file: &str) -> PathBuf {
        arguments::resolved(&self.facts.root, file)
    }

    pub(crate) fn is_link(&self) -> bool {
        self.facts.source.is_none()
    }

    /// The file that the compiler was given, as the run names it. A link has none.
    pub(crate) fn source_file(&self) -> Option<String> {
        self.facts.source.as_ref().map(|source| self.facts.in_root(source))
    }
}

impl Facts {
    fn seal(&self) -> Option<String> {
        seal(&serde_json::to_vec(self).ok()?)
    }

    /// A file of the call, relative to the root if it is in there.
    pub(super) fn in_root(&self, file: &str) -> String {
        arguments::in_root(
            &arguments::path(&self.root),
            &arguments::resolved(&self.invocation.directory, file),
        )
    }
}

/// The first word of the driver's answer that looks like one.
pub(super) fn version(compiler: &str, driver: &[String], call: &Invocation) -> Option<String> {
    let question = crate::compilers::recorder(compiler)?.version_option();
    let answer = call.beside(driver).arg(question).output().ok()?.stdout;
    let is_version = |word: &&str| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.');
    String::from_utf8_lossy(&answer).split_whitespace().find(is_version).map(str::to_owned)
}

fn stamp(call: &Invocation) -> Option<String> {
    let file = arguments::path(&call.program).metadata().ok()?;
    Some(format!("{} {}", file.len(), file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_secs()))
}
