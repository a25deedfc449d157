//! This program, started under a tool's name: it makes the plan for the call, and carries it out.
//!
//! Whatever goes wrong on our side, the call runs untouched, and its result is the shim's.

pub(super) mod attempt;
pub(super) mod call;
mod folders;
pub(super) mod install;
mod legality;
mod real;

use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{ExitCode, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;
use std::{env, fs};

use signal_hook::consts::{SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM};

use self::attempt::Attempt;
use self::call::Call;
use self::legality::{Legality, WHOLE_ANALYSIS};
use self::real::Part;
use super::clang::driver::{self, Listing};
use super::job::{Compiler, Invocation, Job, State};
use super::plan::{Plan, Setting};
use super::request::Replay;
use super::rustc::cargo::{self, Artifact};
use super::rustc::toolchain::Toolchain;
use super::sighting::{Link, Sighting};
use super::spool::{self, Spool, listed};
use super::words::{expanded, file_name, is_stream, path, word};
use super::{clang, effects, gcc, objects, rustc};
use crate::interrupt;

/// Whether this process has asked if it is a shim. Only then can it serve as one.
static CAN_BE_SHIM: AtomicBool = AtomicBool::new(false);

pub(super) fn can_be_shim() -> bool {
    CAN_BE_SHIM.load(Ordering::Relaxed)
}

/// If this process was started as a shim, does its job.
pub(crate) fn run_as_shim() -> Option<ExitCode> {
    CAN_BE_SHIM.store(true, Ordering::Relaxed);
    let mut words = env::args_os();
    let started_as = PathBuf::from(words.next()?);
    let shim = (!started_as.ends_with("optstat")).then(|| folders::shim_behind(&started_as))??;
    let spool = Spool::current();
    let served = real::find(&shim, &started_as, words.map(word).collect(), spool.is_some())
        .and_then(|(call, part)| serve(call, part, spool.as_ref()));
    Some(match served {
        Ok(status) => {
            status.signal().map(signal_hook::low_level::emulate_default_handler);
            ExitCode::from(status.code().unwrap_or(1) as u8)
        }
        Err(error) => {
            eprintln!("error: optstat record cannot run {}: {error}", file_name(&word(shim)));
            ExitCode::from(127)
        }
    })
}

fn serve(call: Call, part: Part, spool: Option<&Spool>) -> io::Result<ExitStatus> {
    if matches!(part, Part::Compiler(Compiler::Clang | Compiler::Gcc)) {
        let words = expanded(&call.arguments, shlex::split);
        copy_rust_objects(&words);
        let is_driver = matches!(part, Part::Compiler(Compiler::Clang));
        let link = (is_driver || call.program.ends_with(gcc::LINKER)).then(|| Link::of(&words)).flatten();
        spool.zip(link).inspect(|(spool, link)| spool.note_sighting(&Sighting::Link(link.clone())));
    }
    match (part, spool) {
        (Part::Compiler(compiler), Some(spool)) => compile(&call, compiler, spool),
        (Part::Cargo, Some(spool)) => list_crates(call, spool),
        _ => Err(call.command().exec()),
    }
}

fn compile(call: &Call, compiler: Compiler, spool: &Spool) -> io::Result<ExitStatus> {
    let folder = spool.name_call();
    let replay = |unit: &str| {
        let replay = spool.orders.replay.as_ref().filter(|replay| replay.file_of(unit).is_some());
        replay.map(|replay| replay.llvm_options(&Replay::file_in(&folder, unit))).unwrap_or_default()
    };
    let setting = Setting {
        folder: &word(&folder),
        root: &path(&spool.orders.root),
        passes: &spool.orders.passes,
        replay: &replay,
        exists: &|file| path(file).exists(),
        is_for_lto: &|file| objects::is_for_lto(&path(file)),
        colour: io::stderr().is_terminal()
            && env::var_os("TERM").is_some_and(|name| name != "dumb")
            && env::var_os("NO_COLOR").is_none(),
        is_read: spool.orders.is_read,
    };
    let mut plan = plan(call, compiler, spool, &setting).unwrap_or_default();
    let is_noted = plan.jobs.is_empty() || spool::note(&folder, &plan.jobs).is_ok();
    if plan.steps.is_empty() || !is_noted {
        return Err(call.command().exec());
    }
    let started = folder.metadata().and_then(|folder| folder.modified()).unwrap_or(SystemTime::UNIX_EPOCH);
    if compiler != Compiler::Gcc {
        write_replays(call, &mut plan.jobs, spool, &setting);
    }
    let (status, state) = carry_out(call, &plan)?;
    let has_several = plan.jobs.len() > 1;
    for job in plan.jobs.iter_mut().filter(|job| job.state == State::Running) {
        let is_made =
            || job.made().metadata().and_then(|file| file.modified()).is_ok_and(|time| time >= started);
        job.state = match &state {
            State::Failed if has_several && is_made() => {
                State::Missed("another source of its call failed".to_owned())
            }
            state => state.clone(),
        };
        effects::learn_inputs(job);
        effects::learn_outputs(job, started);
    }
    if !plan.jobs.is_empty() {
        let _ = spool::note(&folder, &plan.jobs);
    }
    let _ = fs::remove_dir_all(folder.join("cache"));
    spool.remove_if_abandoned();
    Ok(status)
}

/// Writes the replay file that each job's flags name. Without it the compiler fails, and the call runs untouched.
fn write_replays(call: &Call, jobs: &mut [Job], spool: &Spool, setting: &Setting) {
    let file_of = |job: &Job| spool.orders.replay.as_ref()?.file_of(&job.unit_name(setting.root));
    let Some(compiler) = jobs.iter().find(|job| file_of(job).is_some()).map(|job| job.compiler) else {
        return;
    };
    let folder = format!("{}/probe", setting.folder);
    let whole = |_: &str| vec![WHOLE_ANALYSIS.to_owned()];
    let probing = Setting {
        folder: &folder,
        passes: &["inline".to_owned()],
        replay: &whole,
        is_read: true,
        ..*setting
    };
    let probe = plan(call, compiler, spool, &probing).unwrap_or_default();
    let _ = fs::create_dir(path(&folder));
    let mut legalities = Legality::of_jobs(call, &probe).into_iter();
    for job in jobs {
        let (legality, to) = (legalities.next().unwrap_or_default(), job.unit_name(setting.root));
        let to = Replay::file_in(&path(setting.folder), &to);
        job.not_forced = file_of(job).and_then(|from| legality.filter(&from, &to).ok()).unwrap_or(0);
    }
    let _ = fs::remove_dir_all(path(&folder));
}

/// Runs cargo, and notes the crates of its build.
fn list_crates(call: Call, spool: &Spool) -> io::Result<ExitStatus> {
    let Some(arguments) = cargo::listing(&call.arguments) else { return Err(call.command().exec()) };
    let (mut command, mut crates) = (Call { arguments, ..call }.command(), Vec::new());
    interrupt::handle();
    let start = || command.stdout(Stdio::piped()).spawn();
    let (status, _) = interrupt::run_command(start, |child| {
        let Some(mut output) = child.stdout.take().map(BufReader::new) else { return };
        let mut line = Vec::new();
        while output.read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
            match line.starts_with(cargo::MESSAGE) {
                true => crates.extend(Artifact::of_message(&line)),
                false => _ = io::stdout().write_all(&line),
            }
            line.clear();
        }
    })?;
    if status.success() {
        spool.note_sighting(&Sighting::Crates(crates));
    }
    Ok(status)
}

fn plan(call: &Call, compiler: Compiler, spool: &Spool, setting: &Setting) -> io::Result<Plan> {
    Ok(match compiler {
        Compiler::Gcc => {
            let mut invocation = call.invocation(shlex::split)?;
            invocation
                .environment
                .extend(env::var_os(gcc::LINK).map(|link| (gcc::LINK.to_owned(), word(link))));
            gcc::plan(&invocation, setting)
        }
        Compiler::Clang => {
            let invocation = call.invocation(shlex::split)?;
            let is_configured =
                invocation.variable(clang::handover::VARIABLE).is_some() || has_configuration(call);
            match clang::plan(&invocation, is_configured, setting) {
                Some(plan) => plan,
                None => ask_driver(call, &invocation, setting),
            }
        }
        Compiler::Rustc => {
            let lines = |text: &str| Some(text.lines().map(str::to_owned).collect());
            let (invocation, driver) = (call.invocation(lines)?, real::rustc_in(call));
            // Without this variable, rustup chooses by the folder.
            let choice = invocation.variable("RUSTUP_TOOLCHAIN").unwrap_or(&invocation.directory);
            let ask = || Toolchain::ask(|| call.beside(&driver));
            rustc::plan(
                &invocation,
                &driver,
                || spool.remembered(&format!("{driver:?} {choice}"), ask),
                setting,
            )
        }
    })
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
    match is_readable.then(|| list(call, &path(setting.folder))) {
        Some(Ok(listing)) => driver::plan(invocation, &listing, setting),
        _ => {
            let source =
                invocation.arguments.iter().rfind(|word| !word.starts_with('-')).map_or("", |word| word);
            let job = Job::new(Compiler::Clang, invocation, source, setting.job_folder(0));
            // One step that changes nothing, so that a call that fails anyway leaves no job.
            let state = State::Missed("clang did not list its commands".to_owned());
            Plan { steps: vec![super::plan::Step::Append(Vec::new())], ..Plan::untouched(job, state) }
        }
    }
}

/// The commands that clang's driver would run. Their temporary files are put in `folder`.
pub(super) fn list(call: &Call, folder: &Path) -> io::Result<Listing> {
    fs::create_dir(folder).and_then(|()| fs::create_dir(folder.join("cache")))?;
    // After `--`, all is input.
    let mut question = call.clone().with("TMPDIR", Some(folder.join("cache")));
    let at = question.arguments.iter().position(|word| word == "--").unwrap_or(question.arguments.len());
    question.arguments.insert(at, "-###".to_owned());
    let answer = question.command().stdin(Stdio::null()).output()?;
    let listing = Listing::parse(&answer.stderr).filter(|_| answer.status.success());
    listing.ok_or_else(|| io::Error::other(String::from_utf8_lossy(&answer.stderr).trim().to_owned()))
}

/// The call's status, and what became of its jobs.
fn carry_out(call: &Call, plan: &Plan) -> io::Result<(ExitStatus, State)> {
    let untouched = || call.clone().with(gcc::LINK, Some("")).command().status();
    let cause = match Attempt::make(call, plan) {
        Ok(attempt) if attempt.status.success() => {
            let state = attempt.loss.as_ref().map_or(State::Recorded, |loss| State::Missed(loss.to_string()));
            if plan.then_untouched {
                return Ok((untouched()?, state));
            }
            attempt.show();
            return Ok((attempt.status, state));
        }
        Ok(attempt) => {
            let is_stopped =
                [SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM].map(Some).contains(&attempt.status.signal());
            // A part of a link has no job. Its link is tried again as a whole.
            if is_stopped || attempt.is_announced || plan.jobs.is_empty() {
                attempt.show();
                return Ok((attempt.status, State::Failed));
            }
            format!("it failed with our flags ({})", attempt.error())
        }
        Err(error) => error.to_string(),
    };
    let status = untouched()?;
    Ok((status, if status.success() { State::Missed(cause) } else { State::Failed }))
}

/// A link that rustc started is the only place where the crate's objects can be had.
fn copy_rust_objects(words: &[String]) {
    let Some(folder) = env::var_os(rustc::OBJECTS).map(PathBuf::from) else { return };
    for object in words.iter().filter(|word| word.ends_with(rustc::OBJECT_ENDING)) {
        let _ = fs::copy(path(object), folder.join(path(file_name(object))));
    }
}
