//! Compiling a recorded unit once more, with other flags or an edited source. All that it writes goes to a
//! temporary folder, and no shell is involved.

use std::io;
use std::path::Path;

use super::clang::driver::{self, Listing};
use super::command::{Facts, UnitCommand};
use super::error::Error;
use super::harvest::{self, Harvest};
use super::job::{Compiler, Invocation, Job, State};
use super::plan::{Plan, Setting};
use super::request::Request;
use super::rustc::toolchain::Toolchain;
use super::shim::attempt::Attempt;
use super::shim::call::Call;
use super::words::{self, bytes, file_name, owned, path, value_of, without, word};
use super::{effects, gcc, home, rustc, shadow, shim, spool};
use crate::run::{Needs, Run};
use crate::store::{Intake, Source, Writer};

/// In the temporary folder, the copy of the tree with the edited file.
const SHADOW: &str = "tree";

// Options that write files: those whose value is the next word, and those that start like this.
const CLANG_PAIRS: [&str; 11] = [
    "-coverage-notes-file",
    "-dependency-dot",
    "-dependency-file",
    "-diagnostic-log-file",
    "-header-include-file",
    "-opt-record-file",
    "-opt-record-format",
    "-opt-record-passes",
    "-serialize-diagnostic-file",
    "-split-dwarf-output",
    "-stack-usage-file",
];
const CLANG_JOINED: [&str; 7] = [
    "-coverage-notes-file=",
    "-fcrash-diagnostics-dir=",
    "-fmodule-output",
    "-ftest-coverage",
    "-fthin-link-bitcode=",
    "-ftime-trace",
    "-stats-file=",
];
const GCC_PAIRS: [&str; 10] =
    ["-o", "-MD", "-MMD", "-MF", "-MT", "-MQ", "-aux-info", "-dumpbase", "-dumpdir", "-auxbase-strip"];
const GCC_JOINED: [&str; 7] = [
    "-MP",
    "-fdeps-",
    "-fdiagnostics-add-output",
    "-fdump-",
    "-fopt-info",
    "-fprofile-note=",
    "-fsave-optimization-record",
];
/// The same for clang's driver, which writes or deletes these even when it only lists its commands.
const DRIVER_PAIRS: [&str; 4] =
    ["-MJ", "--serialize-diagnostics", "-gen-cdb-fragment-path", "-index-store-path"];
const DRIVER_JOINED: [&str; 4] = ["-MJ", "-save-temps", "--save-temps", "-fproc-stat-report"];
/// Options that start like this name a folder that the compiler adds files to.
const FOLDER_OPTIONS: [&str; 4] =
    ["-fmodules-cache-path=", "-Zself-profile=", "-Zdump-mir-dir=", "-Zremark-dir="];

/// What is to be other than in the recorded build.
#[derive(Clone, Debug, Default)]
pub(crate) struct Change {
    /// They follow the unit's own. GCC's go to its compiler proper, which takes `-O`, `-f`, `-m` and `--param=`.
    pub(crate) flags: Vec<String>,
    /// A file as the run names it, which may be a header or a module, and its new text.
    pub(crate) edit: Option<(String, Vec<u8>)>,
    pub(crate) request: Request,
}

impl UnitCommand {
    /// A run of this unit alone, with the tables that `needs` names. Its paths and its unit's name are as before.
    pub(crate) fn compile_again(&self, change: &Change, needs: Needs) -> Result<Run, Error> {
        let (facts, name) = (&self.facts, || self.facts.unit.name.clone());
        if !self.is_trusted() {
            return Err(Error::Untrusted(name()));
        } else if self.is_link() {
            return Err(Error::Link(name()));
        }
        let scratch = home::scratch().map_err(Error::Setup)?;
        let (mut invocation, root, top) =
            (facts.invocation.clone(), path(&facts.root), scratch.path().join(SHADOW));
        invocation.arguments = redirected(&invocation.arguments, &facts.outputs, scratch.path());
        if let Some((file, text)) = &change.edit {
            invocation =
                shadow::cast(&top, &invocation, &root, &self.path_of(file), text).map_err(Error::Setup)?;
        }
        invocation.arguments.extend(change.flags.iter().cloned());
        invocation.environment.remove("DEPENDENCIES_OUTPUT");
        invocation.environment.insert("TMPDIR".to_owned(), word(scratch.path()));
        let setting = Setting {
            folder: &word(scratch.path().join("call")),
            root: &root,
            passes: &change.request.llvm_passes(),
            replay: &|_| Vec::new(),
            exists: &|file| words::resolved(&facts.invocation.directory, file).exists(),
            is_for_lto: &|_| false,
            colour: false,
            is_read: true,
        };
        let failed = |messages: String| Error::Compile { unit: name(), messages };
        let (call, plan) = aside(facts, invocation, &setting).map_err(|error| failed(error.to_string()))?;
        spool::note(&path(setting.folder), &[]).map_err(Error::Setup)?;
        let attempt = Attempt::make(&call, &plan).map_err(|error| failed(error.to_string()))?;
        if let Some(loss) = attempt.loss {
            return Err(Error::Setup(loss));
        } else if !attempt.status.success() || plan.steps.is_empty() {
            return Err(failed(String::from_utf8_lossy(&attempt.messages).trim().to_owned()));
        }

        let mut harvest = Harvest::default();
        for job in plan.jobs {
            // The tree's own object is the old one.
            let mut job = Job { state: State::Recorded, product: word(scratch.path()), ..job };
            effects::learn_inputs(&mut job);
            let (code, shadow) = (harvest::code(&job, false), word(&top));
            // The files are named as they are outside the shadow.
            job.inputs =
                job.inputs.iter().map(|file| file.strip_prefix(&shadow).unwrap_or(file).to_owned()).collect();
            job.invocation.directory.clone_from(&facts.invocation.directory);
            let mut layout = harvest::layout_of(&[&job], &root);
            layout.prefix_maps.push((String::new(), shadow));
            harvest.add(job, code, self.clone(), layout);
        }
        let run = scratch.path().join("run");
        let mut writer = Writer::create(&run)?;
        writer.add(harvest.notes)?;
        writer.read(Intake::of_inputs(harvest.inputs), &|_, _| {})?;
        writer.finish()?;
        let whole = Source::open(&[run], needs, &|_, _| {})?.whole()?;
        Ok(std::sync::Arc::unwrap_or_clone(whole))
    }
}

/// The arguments with `folder` in place of each file that the recorded call wrote, whatever option named it.
fn redirected(arguments: &[String], outputs: &[String], folder: &Path) -> Vec<String> {
    let redirect = |argument: &String| {
        if let Some(option) = FOLDER_OPTIONS.iter().find(|option| argument.starts_with(**option)) {
            return format!("{option}{}", word(folder.join("side")));
        }
        let written: Vec<_> =
            effects::names_in(argument).filter(|name| outputs.iter().any(|it| it == name)).collect();
        written.into_iter().fold(argument.clone(), |argument, name| match argument.rsplit_once(name) {
            Some((before, after)) => format!("{before}{}{after}", word(folder.join(path(file_name(name))))),
            None => argument,
        })
    };
    // The name of the object also tells where a profile is, and each compiler's own output is moved anyway.
    let is_object = |at: usize| at > 0 && ["-o", "-dumpbase"].contains(&&*arguments[at - 1]);
    (0..arguments.len())
        .map(|at| if is_object(at) { arguments[at].clone() } else { redirect(&arguments[at]) })
        .collect()
}

/// The call and its plan, with each output sent to the setting's folder.
fn aside(facts: &Facts, mut call: Invocation, setting: &Setting) -> io::Result<(Call, Plan)> {
    let output = |name: &str| format!("{}/{name}", setting.folder);
    let plan = match facts.compiler {
        Compiler::Clang => {
            call.arguments = without(&call.arguments, &DRIVER_PAIRS, &DRIVER_JOINED);
            let listing = shim::list(&runnable(&call), &path(setting.folder))?;
            driver::plan(
                &call,
                &only_unit(&listing, facts, &word(path(setting.folder).with_file_name(SHADOW)), &output),
                setting,
            )
        }
        Compiler::Gcc => {
            let base = value_of(&call.arguments, "-dumpbase").unwrap_or_default().to_owned();
            // `-fprofile-use` looks for its counts beside the output.
            let counts = format!("{}.gcda", words::stem(&base));
            let beside = value_of(&call.arguments, "-dumpdir").unwrap_or_default().to_owned() + &counts;
            std::fs::create_dir(path(setting.folder))?;
            std::os::unix::fs::symlink(
                words::resolved(&facts.invocation.directory, &beside),
                path(&output(&counts)),
            )?;
            call.arguments = without(&call.arguments, &GCC_PAIRS, &GCC_JOINED);
            call.arguments.extend(owned(["-o", &output("unit.s"), "-dumpbase", &output(file_name(&base))]));
            gcc::plan(&call, setting)
        }
        Compiler::Rustc => {
            call.arguments = rustc::outputs::sent_to(&call.arguments, &output("out"));
            rustc::plan(&call, &facts.driver, || Toolchain::ask(|| call.beside(&facts.driver)), setting)
        }
    };
    let mut runnable = runnable(&call);
    // A crate's objects are caught by the linker's shim.
    if facts.compiler == Compiler::Rustc && shim::can_be_shim() {
        runnable
            .changes
            .extend(shim::install::by_path()?.into_iter().map(|(name, value)| (name.into(), Some(value))));
    }
    Ok((runnable, plan))
}

/// Those of clang's commands that compile the unit.
fn only_unit(listing: &Listing, facts: &Facts, shadow: &str, output: &dyn Fn(&str) -> String) -> Listing {
    let source = facts.source.as_deref().unwrap_or_default();
    let target = facts.origin.options.iter().flatten().find(|option| option.starts_with("--target="));
    let is_unit = |&index: &usize| {
        let (command, given) = (&listing.commands[index], listing.source(index));
        // In a shadow, a path has another beginning.
        let [given, source] =
            [given, source].map(|file| facts.in_root(file.strip_prefix(shadow).unwrap_or(file)));
        driver::optimises(command)
            && given == source
            && target.is_none_or(|target| driver::target(command) == *target)
    };
    let chain = (0..listing.commands.len()).find(is_unit).map(|index| listing.leading_to(index));
    let mut commands = Vec::new();
    for (step, index) in chain.unwrap_or_default().into_iter().enumerate() {
        let mut command =
            without(&without(&listing.commands[index], &["-o"], &[]), &CLANG_PAIRS, &CLANG_JOINED);
        let input =
            command.pop().filter(|_| step == 0).unwrap_or_else(|| output(&format!("step{}", step - 1)));
        command.extend(["-o".to_owned(), output(&format!("step{step}")), input]);
        commands.push(command);
    }
    Listing { commands, ..Listing::default() }
}

fn runnable(call: &Invocation) -> Call {
    Call {
        program: path(&call.program),
        name: None,
        arguments: call.arguments.clone(),
        changes: call.environment.iter().map(|(name, value)| (name.into(), Some(bytes(value)))).collect(),
        directory: Some(path(&call.directory)),
    }
    .with(spool::VARIABLE, None::<&str>)
}
