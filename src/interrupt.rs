//! What happens on SIGINT, SIGTERM and SIGHUP: temporary folders are removed, and the process ends as it would have.
//!
//! While the user's own command runs, the signal goes to that command instead, and whoever waits for it is told.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, ExitStatus};

use parking_lot::{Mutex, MutexGuard};

static STATE: Mutex<State> =
    Mutex::new(State { folders: Vec::new(), compilers: Vec::new(), command: None, caught: None });

/// What an interrupt must see to. It cannot come while this is locked.
pub(crate) struct State {
    folders: Vec<PathBuf>,
    /// The ids of processes that write into those folders.
    compilers: Vec<u32>,
    /// The id of the user's command.
    command: Option<u32>,
    caught: Option<i32>,
}

/// A folder that an interrupt removes, as long as this value lives.
pub(crate) struct Temporary(PathBuf);

impl Temporary {
    /// `create` makes the folder, and no interrupt comes before it is listed.
    pub(crate) fn new<T>(create: impl FnOnce() -> io::Result<(PathBuf, T)>) -> io::Result<(Self, T)> {
        let mut state = STATE.lock();
        let (folder, made) = create()?;
        state.folders.push(folder.clone());
        Ok((Self(folder), made))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        STATE.lock().folders.retain(|folder| *folder != self.0);
    }
}

/// Holds interrupts back until the guard is dropped.
pub(crate) fn hold() -> MutexGuard<'static, State> {
    STATE.lock()
}

/// Runs the user's command. Also returns the signal that was passed on to it, if any.
pub(crate) fn run_command(
    start: impl FnOnce() -> io::Result<Child>,
    meanwhile: impl FnOnce(&mut Child),
) -> io::Result<(ExitStatus, Option<i32>)> {
    let mut state = STATE.lock();
    let mut child = start()?;
    state.command = Some(child.id());
    drop(state);
    meanwhile(&mut child);
    let status = child.wait();
    let mut state = STATE.lock();
    state.command = None;
    Ok((status?, state.caught.take()))
}

/// Runs a compiler that works for us, and that an interrupt therefore kills.
#[cfg(unix)]
pub(crate) fn run_compiler(
    start: impl FnOnce() -> io::Result<Child>,
    meanwhile: impl FnOnce(&mut Child),
) -> io::Result<ExitStatus> {
    let mut state = STATE.lock();
    let mut child = start()?;
    state.compilers.push(child.id());
    drop(state);
    meanwhile(&mut child);
    let status = child.wait();
    STATE.lock().compilers.retain(|&id| id != child.id());
    status
}

/// Starts to handle the signals. Only the binary does that: a library leaves them alone.
pub(crate) fn handle() {
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
        if let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGHUP]) {
            std::thread::spawn(move || signals.forever().for_each(on_signal));
        }
    }
}

#[cfg(unix)]
fn on_signal(number: i32) {
    use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, waitpid};
    let (mut state, pid) = (STATE.lock(), |id: u32| Pid::from_raw(id as i32));
    if let Some((command, signal)) = state.command.and_then(pid).zip(Signal::from_named_raw(number)) {
        state.caught = Some(number);
        // The command leads a group only if it was given its own.
        let _ = kill_process_group(command, signal).or_else(|_| kill_process(command, signal));
        return;
    }
    for compiler in state.compilers.iter().copied().filter_map(pid) {
        let _ =
            kill_process(compiler, Signal::KILL).and_then(|()| waitpid(Some(compiler), WaitOptions::empty()));
    }
    for folder in &state.folders {
        // Another thread may still add a file.
        let _ = fs::remove_dir_all(folder).or_else(|_| fs::remove_dir_all(folder));
    }
    let _ = signal_hook::low_level::emulate_default_handler(number);
}
