//! Compiling a recorded unit once more, with other flags or an edited source. All that it writes goes to a
//! temporary folder, and no shell is involved.

use std::path::Path;
use std::sync::Arc;

use super::command::UnitCommand;
use super::error::Error;
use super::harvest::{self, Harvest};
use super::home::Scratch;
use super::request::Request;
use super::shim::attempt::Attempt;
use super::{effects, home, shadow, shim, spool};
use crate::compilers;
use crate::compilers::calls::arguments::{self, FOLDER_OPTIONS, file_name, path, word};
use crate::compilers::calls::driver_call::DriverCall;
use crate::compilers::calls::job::{Job, State};
use crate::compilers::calls::plan::Setting;
use crate::compilers::calls::recorder::{Recorder, Repeat};
use crate::compilers::pipeline::{Dumps, Pipeline};
use crate::data::Batch;
use crate::data::function::Text;
use crate::store::{Intake, Question, Source, Writer};

/// In the temporary folder, the copy of the tree with the edited file.
const SHADOW: &str = "tree";
/// In the temporary folder, that of the call.
const CALL: &str = "call";
const CODE: [Question; 1] = [Question::Listings];

/// What is to be other than in the recorded build.
#[derive(Clone, Debug, Default)]
pub(crate) struct Change {
    /// They follow the unit's own. GCC's go to its compiler proper, which takes `-O`, `-f`, `-m` and `--param=`.
    pub(crate) flags: Vec<String>,
    /// A file as the run names it, which may be a header or a module, and its new text.
    pub(crate) edit: Option<(String, Vec<u8>)>,
    /// The library that the edit is in, which is compiled first.
    pub(crate) library: Option<UnitCommand>,
    pub(crate) request: Request,
}

/// A unit that was compiled again with its dumps on. They are deleted with this.
pub(crate) struct Watched {
    pub(crate) run: Arc<Batch>,
    pub(crate) pipeline: &'static dyn Pipeline,
    pub(crate) dumps: Box<dyn Dumps>,
    _scratch: Scratch,
}

impl UnitCommand {
    /// A run of this unit alone, with the tables that `questions` name. Its paths and its unit's name are as before.
    pub(crate) fn compile_again(&self, change: &Change, questions: &[Question]) -> Result<Arc<Batch>, Error> {
        let scratch = || home::scratch().map_err(Error::Setup);
        let Some(library) = &change.library else {
            return self.compile_in(&scratch()?, change, questions, &[]);
        };
        let (made, mut user) = (scratch()?, self.clone());
        library.compile_in(
            &made,
            &Change { edit: change.edit.clone(), request: Request::code_only(), ..Change::default() },
            &CODE,
            &[],
        )?;
        self.recorder()?.use_libraries(&mut user.facts.invocation, &made.path().join(CALL));
        if self.is_trusted() {
            user.trust();
        }
        user.compile_in(&scratch()?, &Change { edit: None, ..change.clone() }, questions, &[])
    }

    /// The same, for its functions and their instructions alone.
    pub(crate) fn code_again(&self, change: &Change) -> Result<Arc<Batch>, Error> {
        self.compile_again(&Change { request: Request::code_only(), ..change.clone() }, &CODE)
    }

    pub(crate) fn watch(&self, symbols: &[Text]) -> Result<Watched, Error> {
        let (scratch, pipeline) = (home::scratch().map_err(Error::Setup)?, self.recorder()?.pipeline());
        let run = self.compile_in(
            &scratch,
            &Change { request: Request::code_only(), ..Change::default() },
            &CODE,
            symbols,
        )?;
        let dumps = pipeline.read(scratch.path(), symbols).map_err(Error::Setup)?;
        Ok(Watched { run, pipeline, dumps, _scratch: scratch })
    }

    /// The flags that give its optimiser these options of its own.
    pub(crate) fn pass_flags(&self, options: &[String]) -> Vec<String> {
        self.recorder()
            .iter()
            .flat_map(|recorder| options.iter().flat_map(|option| recorder.pass_flags(option)))
            .collect()
    }

    /// `None` for a link, and for other languages than C and C++.
    pub(crate) fn driver_call(&self) -> Option<DriverCall> {
        self.recorder().ok()?.driver_call(
            &self.facts.invocation,
            &self.facts.driver,
            self.facts.source.as_ref()?,
        )
    }

    fn recorder(&self) -> Result<&'static dyn Recorder, Error> {
        let messages = || format!("unknown compiler {}", self.facts.compiler);
        compilers::recorder(&self.facts.compiler)
            .ok_or_else(|| Error::Compile { unit: self.facts.unit.name.clone(), messages: messages() })
    }

    /// If there are `watched` functions, their dumps stay in `scratch`.
    fn compile_in(
        &self,
        scratch: &Scratch,
        change: &Change,
        questions: &[Question],
        watched: &[Text],
    ) -> Result<Arc<Batch>, Error> {
        let (facts, name) = (&self.facts, || self.facts.unit.name.clone());
        if !self.is_trusted() {
            return Err(Error::Untrusted(name()));
        } else if self.is_link() {
            return Err(Error::Link(name()));
        }
        let (mut invocation, root, top) =
            (facts.invocation.clone(), path(&facts.root), scratch.path().join(SHADOW));
        invocation.arguments = redirected(&invocation.arguments, &facts.outputs, scratch.path());
        if let Some((file, text)) = &change.edit {
            invocation =
                shadow::cast(&top, &invocation, &root, &self.path_of(file), text).map_err(Error::Setup)?;
        }
        invocation.arguments.extend(change.flags.iter().cloned());
        invocation.environment.insert("TMPDIR".to_owned(), word(scratch.path()));
        let setting = Setting {
            folder: &word(scratch.path().join(CALL)),
            root: &root,
            passes: &change.request.pass_names(),
            replay: &|_| Vec::new(),
            exists: &|file| arguments::resolved(&facts.invocation.directory, file).exists(),
            is_for_lto: &|_| false,
            colour: false,
            is_read: !matches!(questions, [Question::Listings]),
            remembered: &|_, find| find(),
        };
        let failed = |messages: String| Error::Compile { unit: name(), messages };
        let shadow = word(&top);
        // In a shadow, a path has another beginning.
        let is_source = |file: &str| {
            Some(facts.in_root(file.strip_prefix(&shadow).unwrap_or(file))) == self.source_file()
        };
        let (directory, options) =
            (&facts.invocation.directory, facts.origin.options.as_deref().unwrap_or_default());
        let job =
            Repeat { call: invocation, directory, driver: &facts.driver, options, is_source: &is_source };
        let recorder = self.recorder()?;
        let (mut call, mut plan) =
            recorder.plan_again(job, &setting).map_err(|error| failed(error.to_string()))?;
        if !watched.is_empty() {
            recorder.watch(&mut plan, &self.facts.origin, watched, scratch.path());
        }
        // A library's objects are caught by the linker's shim.
        if plan.jobs.iter().any(|job| job.library.is_some()) && shim::can_be_shim() {
            let variables = shim::install::environment().map_err(Error::Setup)?;
            call.changes.extend(variables.into_iter().map(|(name, value)| (name.into(), Some(value))));
        }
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
            let code = recorder.machine_code(&job, false);
            // The files are named as they are outside the shadow.
            job.inputs =
                job.inputs.iter().map(|file| file.strip_prefix(&shadow).unwrap_or(file).to_owned()).collect();
            job.invocation.directory.clone_from(&facts.invocation.directory);
            let mut layout = harvest::layout_of(&[&job], &root);
            layout.prefix_maps.push((String::new(), shadow.clone()));
            harvest.add(job, code, self.clone(), layout);
        }
        let run = scratch.path().join("run");
        let mut writer = Writer::create(&run)?;
        writer.add(harvest.notes.into())?;
        writer.read(Intake::of_inputs(harvest.inputs), &|_, _| {})?;
        writer.finish()?;
        Ok(Source::open(&[run], questions)?.whole(questions)?)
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
