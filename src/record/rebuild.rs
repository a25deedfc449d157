//! A build made of stored commands, with no build system. All that it writes goes to one folder.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::command::UnitCommand;
use crate::compilers::calls::arguments::{
    bytes, file_name, in_root, owned, path, resolved, stem, values, word,
};
use crate::compilers::calls::driver_call::{self, DriverCall};
use crate::compilers::calls::job::Invocation;
use crate::compilers::calls::shims::listed;
use crate::data::FileError;

/// Programs that stand before a compiler in a command, and are left out.
const LAUNCHERS: [&str; 4] = ["ccache", "sccache", "distcc", "icecc"];

#[derive(Default)]
pub(crate) struct Rebuild {
    /// The folder that the run's paths are relative to, if an earlier run tells.
    pub(super) root: Option<PathBuf>,
    /// Each with the file that it went into: its object, or the program that its call also linked.
    compiles: Vec<(DriverCall, PathBuf)>,
    /// In the order in which they ran.
    links: Vec<UnitCommand>,
    /// A program and its first arguments, in place of each driver.
    pub(crate) compiler: Vec<String>,
    /// They follow those of each compile and link.
    pub(crate) flags: Vec<String>,
}

/// One entry of `compile_commands.json`.
#[derive(Deserialize)]
struct Entry {
    directory: String,
    file: String,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// A rebuild at work.
struct Work<'w> {
    rebuild: &'w Rebuild,
    folder: &'w Path,
    variables: &'w [(OsString, OsString)],
    progress: &'w (dyn Fn(&str) + Sync),
    failures: Mutex<Vec<String>>,
}

/// By each file of the old build: the files in its place, or `None` if one of those could not be made.
type Made = FxHashMap<PathBuf, Option<Vec<String>>>;

impl Rebuild {
    /// The commands must be trusted. `None` if none is of C or C++.
    pub(crate) fn of_commands(commands: &[UnitCommand]) -> Option<Self> {
        let product = |it: &UnitCommand| resolved(&it.facts.invocation.directory, &it.facts.product);
        let compiles =
            Vec::from_iter(commands.iter().filter_map(|it| Some((it.driver_call()?, product(it)))));
        let links = commands.iter().filter(|it| it.facts.members.is_some()).cloned().collect();
        let root = commands.first().map(|it| path(&it.facts.root));
        (!compiles.is_empty()).then(|| Self { root, compiles, links, ..Self::default() })
    }

    pub(crate) fn of_database(file: &Path) -> Result<Self, FileError> {
        let text = crate::compilers::reading::read_text(file)?;
        let entries: Vec<Entry> =
            serde_json::from_str(&text).map_err(|cause| FileError::at(file, cause.line(), cause))?;
        let beside = word(std::path::absolute(file).map_err(FileError::of(file))?.with_file_name(""));
        let compile = |Entry { directory, file: source, arguments, command }| {
            let words = arguments.or_else(|| shlex::split(&command?)).unwrap_or_default();
            let mut words = words.into_iter().skip_while(|word| LAUNCHERS.contains(&file_name(word)));
            let program = words
                .next()
                .ok_or_else(|| FileError::new(file, format!("the entry of {source} has no command")))?;
            let call = Invocation {
                program,
                arguments: words.collect(),
                directory: word(resolved(&beside, &directory)),
                ..Invocation::default()
            };
            Ok((DriverCall::new(call, &source), PathBuf::new()))
        };
        Ok(Self {
            compiles: entries.into_iter().map(compile).collect::<Result<_, FileError>>()?,
            ..Self::default()
        })
    }

    /// `variables` lead to the shims. Returns what failed, each with what its tool said.
    pub(super) fn run(
        &self,
        folder: &Path,
        variables: &[(OsString, OsString)],
        progress: &(dyn Fn(&str) + Sync),
    ) -> io::Result<Vec<String>> {
        let work = Work { rebuild: self, folder, variables, progress, failures: Mutex::default() };
        fs::create_dir_all(folder.join(".objects"))?;
        let objects: Vec<_> = self
            .compiles
            .par_iter()
            .enumerate()
            .map(|(index, (call, _))| work.compile(index, call))
            .collect();
        let mut made = Made::default();
        for ((_, product), object) in self.compiles.iter().zip(objects) {
            let files = made.entry(product.clone()).or_insert(Some(Vec::new()));
            *files = files.take().zip(object).map(|(files, object)| [files, vec![object]].concat());
        }
        let archives: BTreeMap<_, _> =
            self.links.iter().flat_map(|link| link.facts.members.iter().flatten()).collect();
        for (index, (archive, members)) in archives.into_iter().enumerate() {
            let again = work.archive(index, archive, members, &made);
            made.insert(path(archive), again);
        }
        // A program may need a shared library of the build, and nothing needs a program.
        let (libraries, programs): (Vec<_>, Vec<_>) =
            self.links.iter().partition(|it| driver_call::is_library(&it.facts.invocation));
        for link in libraries {
            let (old, new) = (path(&link.facts.product), work.link(link, &made)?);
            for alias in listed(old.parent().unwrap_or(&old)).unwrap_or_default() {
                if alias.is_symlink() && alias.canonicalize().ok() == old.canonicalize().ok() {
                    let _ = new
                        .as_ref()
                        .map(|new| std::os::unix::fs::symlink(file_name(new), work.mirrored(&alias)));
                    made.insert(alias, new.clone().map(|new| vec![new]));
                }
            }
            // A program asks for it by this name, and would otherwise find the old one.
            if let Some((new, name)) = new.as_ref().zip(driver_call::soname(&link.facts.invocation)) {
                let _ =
                    std::os::unix::fs::symlink(file_name(new), path(new).with_file_name(file_name(&name)));
            }
            made.insert(old, new.map(|new| vec![new]));
        }
        programs.par_iter().try_for_each(|link| work.link(link, &made).map(drop))?;
        Ok(work.failures.into_inner())
    }
}

impl Work<'_> {
    fn compile(&self, index: usize, call: &DriverCall) -> Option<String> {
        let object = word(self.folder.join(format!(".objects/{index}-{}.o", stem(&call.source))));
        self.drive(call.making("-c", &object), &call.source).then_some(object)
    }

    /// The old archive follows the new one, for the members that were not recorded.
    fn archive(&self, index: usize, archive: &str, members: &[String], made: &Made) -> Option<Vec<String>> {
        let objects = members
            .iter()
            .filter_map(|member| made.get(&path(member)).cloned())
            .collect::<Option<Vec<_>>>()?;
        let again = word(self.folder.join(format!(".objects/{index}-{}", file_name(archive))));
        let mut command = Command::new("ar");
        command.args([owned(["qcs", &again]), objects.concat()].concat().iter().map(|word| bytes(word)));
        let is_partial = super::programs::members(&path(archive)).len() > members.len();
        self.carry_out(command, archive)
            .then(|| [again].into_iter().chain(is_partial.then(|| archive.to_owned())).collect())
    }

    fn link(&self, link: &UnitCommand, made: &Made) -> io::Result<Option<String>> {
        let (call, old) = (&link.facts.invocation, path(&link.facts.product));
        let (output, folders) = (self.mirrored(&old), values(&call.arguments, "-L"));
        fs::create_dir_all(output.parent().unwrap_or(self.folder))?;
        let again = |word: &String| {
            let names = word
                .strip_prefix("-l")
                .into_iter()
                .flat_map(|name| [format!("lib{name}.so"), format!("lib{name}.a")]);
            let searched =
                folders.iter().flat_map(|folder| names.clone().map(move |name| format!("{folder}/{name}")));
            let mut files = searched.chain([word.clone()]).map(|file| resolved(&call.directory, &file));
            let file = files.find(|file| made.contains_key(file) || file.is_file());
            file.and_then(|file| made.get(&file).cloned()).unwrap_or_else(|| Some(vec![word.clone()]))
        };
        let own = made.get(&old).cloned().unwrap_or(Some(Vec::new()));
        let Some(words) =
            [own].into_iter().chain(call.arguments.iter().map(again)).collect::<Option<Vec<_>>>()
        else {
            self.failures
                .lock()
                .push(format!("{} was not linked, since one of its inputs failed", old.display()));
            return Ok(None);
        };
        // The old build's folders are searched after ours.
        let libraries =
            words.iter().flatten().filter(|file| path(file).starts_with(self.folder) && file.contains(".so"));
        let searched = libraries.map(|file| format!("-Wl,-rpath,{}", word(path(file).with_file_name(""))));
        let arguments = [searched.collect(), words.concat(), owned(["-w", "-o", &word(&output)])].concat();
        Ok(self.drive(Invocation { arguments, ..call.clone() }, &link.facts.product).then(|| word(output)))
    }

    /// Where a file of the old build is in ours.
    fn mirrored(&self, file: &Path) -> PathBuf {
        let root = self.rebuild.root.as_deref().unwrap_or(Path::new("/"));
        self.folder.join(path(in_root(root, file).trim_start_matches('/')))
    }

    fn drive(&self, mut call: Invocation, name: &str) -> bool {
        if let [program, first @ ..] = &self.rebuild.compiler[..] {
            call.program = driver_call::counterpart(program, &call.program);
            call.arguments.splice(..0, first.iter().cloned());
        }
        call.arguments.extend(self.rebuild.flags.iter().cloned());
        let mut command = call.command();
        command.envs(self.variables.iter().cloned());
        self.carry_out(command, name)
    }

    fn carry_out(&self, mut command: Command, name: &str) -> bool {
        (self.progress)(name);
        let said = match command.output() {
            Ok(done) if done.status.success() => return true,
            Ok(done) => String::from_utf8_lossy(&done.stderr).into_owned(),
            Err(error) => format!("cannot run {}: {error}", command.get_program().display()),
        };
        let cause = said
            .lines()
            .find(|line| line.contains("error") || line.contains("undefined"))
            .or(said.lines().next());
        self.failures.lock().push(format!("{name} failed: {}", cause.unwrap_or_default()));
        false
    }
}
