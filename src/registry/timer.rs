//! Timing a stretch of code, with and without the timers inside it.

use std::cell::Cell;
use std::marker::PhantomData;
use std::time::Instant;

use super::kind::Form;
use super::switch::IS_COMPILED_IN;
use super::{Group, thread};

thread_local! {
    /// The self time of all timers that have ended on this thread. What it gains while a timer runs was nested.
    static ACCOUNTED: Cell<u64> = const { Cell::new(0) };
    /// All the time that this thread spent on describing and writing decisions while a timer ran.
    static UNTIMED: Cell<u64> = const { Cell::new(0) };
    static RUNNING: Cell<usize> = const { Cell::new(0) };
}

/// Where there is no operating system, asking for the time would trap.
const HAS_CLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

/// Does `work`, which is ours and not the compiler's, so that no timer counts it.
pub(super) fn untimed(work: impl FnOnce()) {
    let start = (RUNNING.get() > 0).then(|| (Instant::now(), UNTIMED.get()));
    work();
    if let Some((since, before)) = start {
        UNTIMED.set(before.wrapping_add(nanoseconds(since)));
    }
}

fn nanoseconds(since: Instant) -> u64 {
    u64::try_from(since.elapsed().as_nanos()).unwrap_or(u64::MAX)
}

/// A running timer, from [`Reason::start`](crate::Reason::start). Dropping it takes one sample of wall-clock time,
/// less the time that went into describing and writing decisions.
#[must_use = "the timer stops when this is dropped: bind it, as in `let _time = ...`"]
pub struct Timer {
    running: Option<Running>,
    _stays_on_its_thread: PhantomData<*const ()>,
}

struct Running {
    group: &'static Group,
    index: usize,
    accounted: u64,
    untimed: u64,
    since: Instant,
}

impl Timer {
    #[inline]
    pub(super) fn start(group: &'static Group, index: usize) -> Self {
        let is_timer = IS_COMPILED_IN && HAS_CLOCK && group.kinds()[index].form == Form::Timer;
        let running = is_timer.then(|| {
            RUNNING.set(RUNNING.get() + 1);
            Running {
                group,
                index,
                accounted: ACCOUNTED.get(),
                untimed: UNTIMED.get(),
                since: Instant::now(),
            }
        });
        Self { running, _stays_on_its_thread: PhantomData }
    }
}

impl Running {
    fn stop(&self) {
        let time = nanoseconds(self.since).saturating_sub(UNTIMED.get().wrapping_sub(self.untimed));
        RUNNING.set(RUNNING.get() - 1);
        let self_time = time.saturating_sub(ACCOUNTED.get().wrapping_sub(self.accounted));
        ACCOUNTED.set(ACCOUNTED.get().wrapping_add(self_time));
        thread::sample(self.group, &self.group.kinds()[self.index], time, self_time);
    }
}

impl Drop for Timer {
    #[inline]
    fn drop(&mut self) {
        if let Some(running) = &self.running {
            running.stop();
        }
    }
}

impl std::fmt::Debug for Timer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Timer").finish_non_exhaustive()
    }
}
