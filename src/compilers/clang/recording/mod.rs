//! Reaching clang: by a shim on `PATH`, or by `handover` when it is called by its path.

mod again;
pub(crate) mod driver;
mod flags;
mod handover;
pub(crate) mod plan;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, io};

use crate::compilers::calls::arguments::{bytes, has, is_stream, path, word};
use crate::compilers::calls::call::Call;
use crate::compilers::calls::driver_call::{self, DriverCall};
use crate::compilers::calls::job::{Invocation, Job, State};
use crate::compilers::calls::plan::{Keep, Plan, Setting, Step};
use crate::compilers::calls::recorder::{Action, Recorder, Repeat, Shim};
use crate::compilers::calls::shims::{listed, real_name, without_shims};
use crate::compilers::llvm::pipeline::{self, LlvmPipeline};
use crate::compilers::pipeline::Pipeline;
use crate::data::Origin;
use crate::data::function::Text;

pub(super) struct ClangRecorder;

impl Recorder for ClangRecorder {
    fn own_shims(&self) -> &'static [&'static str] {
        &[handover::SHIM]
    }

    fn environment(&self, folder: &Path) -> io::Result<Vec<(&'static str, OsString)>> {
        let edits = || bytes(&handover::edits(&users_edits().unwrap_or_default(), folder));
        Ok(Vec::from_iter(handover::is_possible().then(|| (handover::VARIABLE, edits()))))
    }

    /// A script or a cache may add options. The real clang behind it hands over the final ones.
    fn needs_shim(&self, tool: &Path, _: &Path) -> bool {
        let name = word(tool.file_name().unwrap_or_default());
        let may_be_it =
            plan::is_driver(&name) || ["cc", "c++", "gcc", "g++"].iter().any(|other| name.contains(other));
        may_be_it && (is_clang(tool) || plan::is_driver(&name) && tool.is_file() && !handover::is_possible())
    }

    fn intercept(&self, shim: &Shim) -> io::Result<Option<(Call, Action)>> {
        let call = match shim.name {
            handover::SHIM => handed_over()?,
            name if plan::is_driver(name) || is_clang(&shim.tool()) => shim.call()?,
            _ => return Ok(None),
        };
        Ok(Some((without_our_edits(call), Action::RecordLink)))
    }

    fn plan(&self, call: &Call, setting: &Setting) -> io::Result<Plan> {
        let invocation = call.invocation(shlex::split)?;
        let is_configured = invocation.variable(handover::VARIABLE).is_some() || has_configuration(call);
        Ok(plan::plan(&invocation, is_configured, setting)
            .unwrap_or_else(|| ask_driver(call, &invocation, setting)))
    }

    fn plan_again(&self, job: Repeat, setting: &Setting) -> io::Result<(Call, Plan)> {
        again::plan(job, setting)
    }

    fn pipeline(&self) -> &'static dyn Pipeline {
        &LlvmPipeline
    }

    fn watch(&self, plan: &mut Plan, origin: &Origin, symbols: &[Text], folder: &Path) {
        let major = origin.version.as_deref().and_then(|version| version.split('.').next()?.parse().ok());
        let flags: Vec<_> = pipeline::watch(plan, major, symbols, folder)
            .iter()
            .flat_map(|option| self.pass_flags(option))
            .collect();
        for step in &mut plan.steps {
            if let Step::Run(command) = step {
                // It makes the dumps several times longer.
                command.retain(|word| !word.starts_with("-debug-info-kind="));
                command
                    .extend(flags.iter().filter(|_| driver::optimises(command)).cloned().collect::<Vec<_>>());
            }
        }
    }

    fn pass_flags(&self, option: &str) -> Vec<String> {
        vec!["-mllvm".to_owned(), option.to_owned()]
    }

    fn driver_call(&self, call: &Invocation, _: &[String], source: &str) -> Option<DriverCall> {
        Some(DriverCall::new(call.clone(), source))
    }

    fn link_call(&self, call: &Invocation) -> Option<Invocation> {
        driver_call::linking(call)
    }

    fn stand_in(&self, plan: &mut Plan, job: usize, other: &DriverCall) {
        let job = &plan.jobs[job];
        let object = plan.keep.iter().find_map(|keep| match keep {
            Keep::Copy { from, .. } if *keep == Keep::code(from, job) => Some(word(job.path_of(from))),
            _ => None,
        });
        let links = !has(&job.invocation.arguments, &["-c"]);
        let place = plan.steps.len().saturating_sub(links.into());
        plan.steps.splice(place..place, object.map(|object| Step::Other(other.making("-c", &object))));
    }

    fn drops_shared_folders(&self) -> bool {
        true
    }
}

/// Whether it is the driver itself, and no script.
fn is_clang(tool: &Path) -> bool {
    let mut start = [0; 2];
    real_name(tool).is_some_and(|name| plan::is_driver(&name))
        && std::fs::File::open(tool).and_then(|mut file| io::Read::read_exact(&mut file, &mut start)).is_ok()
        && start != *b"#!"
}

fn users_edits() -> Option<String> {
    env::var_os(handover::VARIABLE).and_then(|edits| handover::users_edits(&word(edits)))
}

/// With the user's own edits to its arguments, and without ours.
fn without_our_edits(call: Call) -> Call {
    let users = users_edits();
    call.with(handover::VARIABLE, users.as_deref().map(bytes))
        .with("COMPILER_PATH", without_shims("COMPILER_PATH"))
}

fn handed_over() -> io::Result<Call> {
    let (executable, mut arguments) = handover::parent()?;
    let name = path(&arguments.remove(0));
    // The path that it was called by says more than the executable's: `clang++` is a link to `clang`.
    let call = match Call::new(&name, arguments.clone()) {
        Ok(call) if call.program.canonicalize().is_ok_and(|real| real == executable) => call,
        _ => Call::new(&executable, arguments)?,
    };
    Ok(Call { name: Some(name.into()), ..call })
}

/// Whether clang may read options from a file of its installation.
fn has_configuration(call: &Call) -> bool {
    let folder = call.program.canonicalize().ok().and_then(|real| Some(real.parent()?.to_owned()));
    let is_configuration = |file: &PathBuf| file.extension().is_some_and(|extension| extension == "cfg");
    Path::new("/etc/clang").exists()
        || folder
            .and_then(|folder| listed(&folder).ok())
            .is_some_and(|files| files.iter().any(is_configuration))
}

fn ask_driver(call: &Call, invocation: &Invocation, setting: &Setting) -> Plan {
    // A pipe can be read only once.
    let is_readable = !invocation.arguments.iter().any(|word| word.strip_prefix('@').is_some_and(is_stream));
    match is_readable.then(|| driver::Listing::of(call, &path(setting.folder))) {
        Some(Ok(listing)) => driver::plan(invocation, &listing, setting),
        _ => {
            let source =
                invocation.arguments.iter().rfind(|word| !word.starts_with('-')).map_or("", |word| word);
            let job = Job::new("clang", invocation, source, setting.job_folder(0));
            // One step that changes nothing, so that a call that fails anyway leaves no job.
            let state = State::Missed("clang did not list its commands".to_owned());
            Plan { steps: vec![Step::Append(Vec::new())], ..Plan::untouched(job, state) }
        }
    }
}
