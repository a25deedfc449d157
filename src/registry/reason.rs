//! Declaring kinds, and counting them.

use std::sync::atomic::AtomicU64;

use super::tally::Cell;
use super::{Decision, Group, Kind, thread};

/// Declares the reasons of one pass as an enum that implements [`Reason`].
///
/// The first paragraph of a variant's doc comment is its description. A tag may follow its name:
///
/// | Tag | Meaning |
/// |---|---|
/// | none | A note that adds up |
/// | `accepted` | The optimisation was applied |
/// | `rejected(CATEGORY)` | It was refused, for a reason of this [`Category`](crate::Category) |
/// | `note(CATEGORY)` | A note in this category |
/// | `max` | A note that keeps the largest value given to [`Reason::add`] |
///
/// ```
/// optstat::reasons! {
///     /// Why a loop was unrolled, or not.
///     pub enum Unroll in "loop-unroll" {
///         /// The loop was unrolled.
///         Unrolled: accepted,
///         /// The unrolled body exceeds the budget.
///         TooLarge: rejected(TooCostly),
///         /// The largest factor used.
///         LargestFactor: max,
///     }
/// }
/// ```
///
/// The enum derives `Clone`, `Copy`, `Debug`, `PartialEq`, `Eq` and `Hash`. Every snapshot lists
/// its kinds, whether they fired or not.
#[macro_export]
macro_rules! reasons {
    (
        @always_listed($always_listed:literal)
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident in $pass:literal {
            $($(#[doc = $doc:literal])* $variant:ident $(: $tag:ident $(($category:ident))?)?),+ $(,)?
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[derive($crate::__private::strum::EnumCount, $crate::__private::strum::VariantNames)]
        #[strum(crate = "::optstat::__private::strum")]
        // A kind that never fires is still in use: snapshots list it.
        #[allow(dead_code, clippy::enum_variant_names)]
        $visibility enum $name {
            $($(#[doc = $doc])* $variant,)+
        }

        const _: () = {
            use ::std::sync::atomic::AtomicU64;
            use $crate::__private::{Declaration, Group, strum};

            const COUNT: usize = <$name as strum::EnumCount>::COUNT;
            const DECLARED: [Declaration; COUNT] = [
                $(Declaration::new(&[$($doc),*])$(.$tag($($crate::Category::$category)?))?,)+
            ];
            ::std::thread_local! {
                static CELLS: ::std::cell::Cell<::std::option::Option<&'static [AtomicU64; COUNT]>> =
                    const { ::std::cell::Cell::new(::std::option::Option::None) };
            }
            static GROUP: Group = Group::new(
                $pass,
                <$name as strum::VariantNames>::VARIANTS,
                &DECLARED,
                ::std::concat!(::std::file!(), ":", ::std::line!()),
                $always_listed,
                |shard| CELLS.set(shard.first_chunk()),
            );
            $crate::__private::inventory::submit!(&GROUP);

            impl $crate::Reason for $name {}

            impl $crate::__private::Sealed for $name {
                #[inline]
                fn group() -> &'static Group {
                    &GROUP
                }

                #[inline]
                fn index(self) -> usize {
                    self as usize
                }

                #[inline]
                fn is_max(self) -> bool {
                    match self {
                        $(Self::$variant => const { DECLARED[$name::$variant as usize].is_max() },)+
                    }
                }

                #[inline]
                fn cell(self) -> ::std::option::Option<&'static AtomicU64> {
                    CELLS.get().map(|cells| &cells[self as usize])
                }
            }
        };
    };
    ($(#[$attribute:meta])* $visibility:vis enum $($rest:tt)*) => {
        $crate::reasons! { @always_listed(true) $(#[$attribute])* $visibility enum $($rest)* }
    };
}

/// A kind of decision that can be counted. [`reasons!`] implements it.
///
/// Counts go to the [`Scope`](crate::Scope) that this thread has entered, or else to the global
/// registry. Counting works on any thread at any time, and never panics.
pub trait Reason: Sealed {
    /// Counts one decision.
    #[inline]
    fn count(self) {
        match self.cell() {
            _ if self.is_max() => self.add(1),
            Some(cell) => cell.increment(),
            None => thread::add_slowly(Self::group(), self.index(), 1),
        }
    }

    /// Counts `amount` decisions. A `max` kind is raised to `amount` instead, under a lock.
    #[inline]
    fn add(self, amount: u64) {
        if self.is_max() {
            thread::current().tally(Self::group()).raise(self.index(), amount.into());
        } else if !self.cell().is_some_and(|cell| cell.try_add(amount)) {
            thread::add_slowly(Self::group(), self.index(), amount);
        }
    }

    /// Counts one decision. Only inside a [collecting](crate::Scope::collecting) scope, it also
    /// calls `describe` and keeps the result.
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
        self.count();
        if thread::is_collecting() {
            let mut decision = Decision::new(self.kind());
            describe(&mut decision);
            if let Some(decisions) = &thread::current().decisions {
                decisions.lock().push(decision);
            }
        }
    }

    /// What was declared of this kind.
    fn kind(self) -> &'static Kind {
        &Self::group().kinds()[self.index()]
    }
}

/// The part of [`Reason`] that only `reasons!` writes.
#[doc(hidden)]
pub trait Sealed: Copy {
    fn group() -> &'static Group;
    fn index(self) -> usize;
    fn is_max(self) -> bool;
    /// This thread's cell, once it has leased a shard.
    fn cell(self) -> Option<&'static AtomicU64>;

    /// Lists the enum's kinds in the current scope, so that those which never fire read 0.
    fn measure() {
        drop(thread::current().tally(Self::group()));
    }
}
