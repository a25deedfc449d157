//! This program, started under a tool's name: it makes the plan for the call, and carries it out.
//!
//! Whatever goes wrong on our side, the call runs untouched, and its result is the shim's.

pub(super) mod attempt;
mod folders;
pub(super) mod install;

use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{ExitCode, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;
use std::{env, fs};

use signal_hook::consts::{SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM};

use self::attempt::Attempt;
use super::effects;
use super::request::StandIn;
use super::sighting::{Link, Sighting};
use super::spool::{self, Spool};
use crate::compilers::calls::arguments::{expanded, path, word};
use crate::compilers::calls::call::Call;
use crate::compilers::calls::job::{Job, ListedLibrary, State};
use crate::compilers::calls::objects;
use crate::compilers::calls::plan::{Plan, Setting};
use crate::compilers::calls::recorder::{Action, Recorder, Shim};
use crate::compilers::calls::shims::name_of;
use crate::compilers::recorders;
use crate::compilers::replay::{Legality, Replay, WHOLE_ANALYSIS};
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
    let (name, arguments) = (word(name_of(&shim)), Vec::from_iter(words.map(word)));
    let (is_recording, own_shims) = (spool.is_some(), install::own_shims);
    let shim = Shim {
        name: &name,
        path: &shim,
        started_as: &started_as,
        arguments: &arguments,
        is_recording,
        own_shims,
    };
    let served = serve(&shim, spool.as_ref());
    Some(match served {
        Ok(status) => {
            status.signal().map(signal_hook::low_level::emulate_default_handler);
            ExitCode::from(status.code().unwrap_or(1) as u8)
        }
        Err(error) => {
            eprintln!("error: optstat record cannot run {name}: {error}");
            ExitCode::from(127)
        }
    })
}

fn serve(shim: &Shim, spool: Option<&Spool>) -> io::Result<ExitStatus> {
    let intercept = |recorder: &'static dyn Recorder| Some((recorder, recorder.intercept(shim).transpose()?));
    let Some((recorder, intercepted)) = recorders().find_map(intercept) else {
        return Err(shim.call()?.command().exec());
    };
    let (call, action) = intercepted?;
    if let Action::RecordLink = action {
        let arguments = expanded(&call.arguments, shlex::split);
        recorders().for_each(|other| other.see_link(&arguments));
        if let Some((spool, link)) = spool.zip(Link::of(&arguments)) {
            let again = call.invocation(shlex::split).ok().and_then(|call| recorder.link_call(&call));
            again.into_iter().for_each(|again| spool.note_sighting(&Sighting::LinkCall(link.clone(), again)));
            spool.note_sighting(&Sighting::Link(link));
        }
    }
    match (action, spool) {
        (Action::Record | Action::RecordLink, Some(spool)) => compile(&call, recorder, spool),
        (Action::List(read), Some(spool)) => list_libraries(&call, read, spool),
        _ => Err(call.command().exec()),
    }
}

fn compile(call: &Call, recorder: &dyn Recorder, spool: &Spool) -> io::Result<ExitStatus> {
    let folder = spool.name_call();
    let replay = |unit: &str| {
        let replay = spool.orders.replay.as_ref().filter(|replay| replay.file_of(unit).is_some());
        replay.map(|_| Replay::options(&Replay::file_in(&folder, unit))).unwrap_or_default()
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
        remembered: &|key, find| spool.remembered(key, find),
    };
    let mut plan = recorder.plan(call, &setting).unwrap_or_default();
    let is_noted = plan.jobs.is_empty() || spool::note(&folder, &plan.jobs).is_ok();
    if plan.steps.is_empty() || !is_noted {
        return Err(call.command().exec());
    }
    let started = folder.metadata().and_then(|folder| folder.modified()).unwrap_or(SystemTime::UNIX_EPOCH);
    write_replays(call, &mut plan.jobs, spool, &setting);
    for index in 0..plan.jobs.len() {
        if let Some(other) = StandIn::find(&spool.orders.stand_ins, &plan.jobs[index], setting.root) {
            recorder.stand_in(&mut plan, index, &other.call);
        }
    }
    let (status, state) = carry_out(call, recorder, &plan)?;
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
    let Some(recorder) =
        jobs.iter().find(|job| job.can_replay() && file_of(job).is_some()).map(Job::recorder)
    else {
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
    let probe = recorder.plan(call, &probing).unwrap_or_default();
    let _ = fs::create_dir_all(path(&folder)).and_then(|()| match &probe.survey {
        Some(survey) => Attempt::survey(call, survey),
        None if probe.announces => Ok(()),
        None => Attempt::make(call, &probe).map(drop),
    });
    let mut legalities = probe.jobs.iter().map(Legality::of);
    for job in jobs {
        let (legality, to) = (legalities.next().unwrap_or_default(), job.unit_name(setting.root));
        let to = Replay::file_in(&path(setting.folder), &to);
        job.not_forced = file_of(job).and_then(|from| legality.filter(&from, &to).ok()).unwrap_or(0);
    }
    let _ = fs::remove_dir_all(path(&folder));
}

/// Runs a build tool, and notes the libraries of its build.
fn list_libraries(
    call: &Call,
    read: fn(&[u8]) -> Option<Option<ListedLibrary>>,
    spool: &Spool,
) -> io::Result<ExitStatus> {
    let (mut command, mut crates) = (call.command(), Vec::new());
    interrupt::handle();
    let start = || command.stdout(Stdio::piped()).spawn();
    let (status, _) = interrupt::run_command(start, |child| {
        let Some(mut output) = child.stdout.take().map(BufReader::new) else { return };
        let mut line = Vec::new();
        while output.read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
            match read(&line) {
                Some(library) => crates.extend(library),
                None => _ = io::stdout().write_all(&line),
            }
            line.clear();
        }
    })?;
    if status.success() {
        spool.note_sighting(&Sighting::Libraries(crates));
    }
    Ok(status)
}

/// The call's status, and what became of its jobs.
fn carry_out(call: &Call, recorder: &dyn Recorder, plan: &Plan) -> io::Result<(ExitStatus, State)> {
    let untouched = || recorder.untouched(call).command().status();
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
