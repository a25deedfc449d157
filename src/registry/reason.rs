//! What can be done with a declared kind. Each method's fast path is inline, and all else is a call.

use std::sync::atomic::AtomicU64;

use super::switch::{self, IS_COMPILED_IN};
use super::tally::Cell;
use super::{Decision, Group, Kind, Timer, thread, timer, watch};

/// A kind of decision that can be counted. [`reasons!`](crate::reasons) implements it.
///
/// Counts go to the [`Scope`](crate::Scope) that this thread has entered, or else to the global
/// registry. Counting works on any thread at any time, and never panics.
pub trait Reason: Sealed {
    /// Counts one decision.
    #[inline]
    fn count(self) {
        if IS_COMPILED_IN {
            match self.cell() {
                Some(cell) if self.is_sum() => cell.increment(),
                _ => thread::add_slowly(Self::group(), self.index(), 1),
            }
        }
    }

    /// Counts `amount` decisions. A `max` kind is raised to `amount` instead, and a histogram or timer
    /// takes it as one sample.
    #[inline]
    fn add(self, amount: u64) {
        if IS_COMPILED_IN && !(self.is_sum() && self.cell().is_some_and(|cell| cell.try_add(amount))) {
            thread::add_slowly(Self::group(), self.index(), amount);
        }
    }

    /// Counts one decision, and calls `describe` only if something watches: a dump, `OPTSTAT_REMARKS`,
    /// a [hook](crate::on_decision) or a [collecting](crate::Scope::collecting) scope.
    ///
    /// The decision comes with the unit and function of the [`context`](crate::context).
    ///
    /// ```
    /// # use optstat::{Reason, Scope};
    /// # optstat::reasons! { enum Unroll in "full-unroll" { TooLarge: rejected(TooCostly) } }
    /// let scope = Scope::collecting();
    /// scope.enter(|| {
    ///     Unroll::TooLarge.record(|decision| {
    ///         decision.function("main").at("main.c", 7, 3).arg("size", 480);
    ///     })
    /// });
    /// assert_eq!(scope.take_decisions()[0].args, [("size", "480".to_owned())]);
    /// ```
    #[inline]
    fn record(self, describe: impl FnOnce(&mut Decision)) {
        if IS_COMPILED_IN {
            match self.cell() {
                Some(cell) if self.is_sum() && !switch::is_on() => cell.increment(),
                _ => record_slowly(self, describe),
            }
        }
    }

    /// Asks whether the optimisation may be applied. Call it last, once it is known to be legal and worth it.
    ///
    /// It is true unless `OPTSTAT_LIMIT` or `optstat bisect` says no. Refusals are counted as a note,
    /// named like this kind with `Refused` at the end.
    ///
    /// ```
    /// # use optstat::Reason;
    /// # optstat::reasons! { enum Hoist in "hoist-loads" { Hoisted: accepted } }
    /// if Hoist::Hoisted.allow() {
    ///     // Move the load, and then:
    ///     Hoist::Hoisted.record(|decision| _ = decision.at("main.c", 7, 3));
    /// }
    /// ```
    #[inline]
    #[must_use = "apply the optimisation only if this is true"]
    fn allow(self) -> bool {
        !switch::is_on() || watch::allow(Self::group(), self.index())
    }

    /// Starts a `timer` kind, which takes one sample when the guard is dropped. On other kinds it does nothing.
    #[inline]
    fn start(self) -> Timer {
        Timer::start(Self::group(), self.index())
    }

    /// Lists the kinds of an `on_demand` enum in the current scope, so that those which never fire read 0.
    fn list() {
        if IS_COMPILED_IN {
            thread::current().books().tally(Self::group());
        }
    }

    /// What was declared of this kind.
    fn kind(self) -> &'static Kind {
        &Self::group().kinds()[self.index()]
    }
}

#[cold]
#[inline(never)]
fn record_slowly(reason: impl Reason, describe: impl FnOnce(&mut Decision)) {
    reason.count();
    timer::untimed(|| {
        if let Some(mut decision) = watch::begin(reason.kind()) {
            describe(&mut decision);
            watch::publish(decision);
        }
    });
}

/// The part of [`Reason`] that only `reasons!` writes.
#[doc(hidden)]
pub trait Sealed: Copy {
    fn group() -> &'static Group;
    fn index(self) -> usize;
    fn is_sum(self) -> bool;
    /// This thread's cell, once it has leased a shard.
    fn cell(self) -> Option<&'static AtomicU64>;
}
