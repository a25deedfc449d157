//! `reasons!`. It expands in other people's crates, so it names everything by its full path, and
//! never names a variant, which `#[cfg]` may have removed.

/// Declares the reasons of one pass as an enum that implements [`Reason`](crate::Reason).
///
/// The first paragraph of a variant's doc comment is its description. If there are more, the last is
/// its cure. A tag may follow the variant's name:
///
/// | Tag | Meaning |
/// |---|---|
/// | none | A note that adds up |
/// | `accepted` | The optimisation was applied |
/// | `rejected` | It was refused |
/// | `rejected(TooCostly)`, `note(Cold)` | The same, or a note, in a shared [`Category`](crate::Category) |
/// | `rejected("operand")`, `note("operand")` | The same in a category of your own |
/// | `max` | A note that keeps the largest value given to [`add`](crate::Reason::add) |
/// | `measure`, `measure(higher)` | A figure of the [context](crate::context)'s function, which [`add`](crate::Reason::add) adds to. Less is better, or more |
/// | `histogram` | Each `add` is one sample of a [`Distribution`](crate::Distribution) |
/// | `timer` | Each [`start`](crate::Reason::start) is one sample, in nanoseconds |
///
/// After the tag, `was "Old" | "Older"` gives former names, so that a diff follows a renamed kind.
///
/// ```
/// optstat::reasons! {
///     /// Why a loop was unrolled, or not.
///     pub enum Unroll in "loop-unroll" {
///         /// The loop was unrolled.
///         Unrolled: accepted,
///         /// The unrolled body exceeds the budget.
///         ///
///         /// Raise `--unroll-budget`.
///         TooLarge: rejected(TooCostly) was "TooBig",
///         #[cfg(target_arch = "x86_64")]
///         NoRegisters: rejected("registers"),
///         /// The largest factor used.
///         LargestFactor: max,
///     }
/// }
/// ```
///
/// The enum derives `Clone`, `Copy`, `Debug`, `PartialEq`, `Eq` and `Hash`. Every snapshot lists its
/// kinds, whether they fired or not. For a pass that may not run, write `in "pass" on_demand`: then they
/// are listed only where one has fired, or [`list`](crate::Reason::list) was called.
#[macro_export]
macro_rules! reasons {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident in $pass:literal $($listing:ident)? {
            $(
                $(#[$($variant_attribute:tt)*])*
                $variant:ident $(: $tag:ident $(($category:tt))?)? $(was $($former:literal)|+)?
            ),+ $(,)?
        }
    ) => {
        $(#[$attribute])*
        #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
        #[derive(::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash)]
        #[derive($crate::__private::strum::EnumCount, $crate::__private::strum::VariantNames)]
        #[strum(crate = "::optstat::__private::strum")]
        // A kind that never fires is still in use: snapshots list it.
        #[allow(dead_code, clippy::enum_variant_names)]
        $visibility enum $name {
            $($(#[$($variant_attribute)*])* $variant,)+
        }

        const _: () = {
            const __COUNT: ::core::primitive::usize = <$name as $crate::__private::strum::EnumCount>::COUNT;
            const __DECLARED: [$crate::__private::Declaration; __COUNT] = $crate::__private::Declaration::enabled(&[$(
                $crate::__reasons_part!(tagged $crate::__private::Declaration::new(
                    &[$($crate::__reasons_part!(attribute $($variant_attribute)*)),*],
                    &[$($($former),+)?],
                ) $(, $tag $(, $category)?)?),
            )+]);
            $crate::__private::thread_local! {
                static __CELLS: ::core::cell::Cell<
                    ::core::option::Option<&'static [::core::sync::atomic::AtomicU64; __COUNT]>,
                > = const { ::core::cell::Cell::new(::core::option::Option::None) };
            }
            static __GROUP: $crate::__private::Group = $crate::__private::Group::new(
                $pass,
                <$name as $crate::__private::strum::VariantNames>::VARIANTS,
                &__DECLARED,
                ::core::concat!(::core::file!(), ":", ::core::line!()),
                $crate::__reasons_part!(always_listed $($listing)?),
                |__shard| __CELLS.set(__shard.first_chunk()),
            );
            $crate::__reasons_register!(&__GROUP);

            impl $crate::Reason for $name {}

            impl $crate::__private::Sealed for $name {
                #[inline]
                fn group() -> &'static $crate::__private::Group {
                    &__GROUP
                }

                #[inline]
                fn index(self) -> ::core::primitive::usize {
                    self as ::core::primitive::usize
                }

                #[inline]
                fn is_sum(self) -> ::core::primitive::bool {
                    (const { &$crate::__private::Declaration::sums(&__DECLARED) })[self as ::core::primitive::usize]
                }

                #[inline]
                fn cell(self) -> ::core::option::Option<&'static ::core::sync::atomic::AtomicU64> {
                    // Unlike `get`, `try_with` is inlined in whichever codegen unit counts.
                    let __cells = __CELLS.try_with(::core::cell::Cell::get).ok()??;
                    ::core::option::Option::Some(&__cells[self as ::core::primitive::usize])
                }
            }
        };
    };
}

/// The pieces of a declaration that have more than one form.
#[doc(hidden)]
#[macro_export]
macro_rules! __reasons_part {
    (attribute doc = $text:expr) => { $crate::__private::Attribute::Doc($text) };
    (attribute cfg $condition:tt) => { $crate::__private::Attribute::Cfg(::core::cfg! $condition) };
    (attribute $($other:tt)*) => { $crate::__private::Attribute::Other };
    (tagged $plain:expr $(, $tag:ident)?) => { $plain$(.$tag())? };
    (tagged $plain:expr, $tag:ident, higher) => { $plain.$tag().higher() };
    (tagged $plain:expr, $tag:ident, $category:tt) => {
        $plain.$tag().in_category($crate::__reasons_part!(category $category))
    };
    (category $shared:ident) => { ($crate::Category::$shared, ::core::option::Option::None) };
    (category $own:literal) => { ($crate::Category::Other, ::core::option::Option::Some($own)) };
    (always_listed) => { true };
    (always_listed on_demand) => { false };
}

// The switch is tested here and not in the expansion, where the embedder's crate would warn of an unknown cfg.
#[cfg(not(optstat_off))]
#[doc(hidden)]
#[macro_export]
macro_rules! __reasons_register {
    ($group:expr) => {
        $crate::__private::inventory::submit!($group);
    };
}

#[cfg(optstat_off)]
#[doc(hidden)]
#[macro_export]
macro_rules! __reasons_register {
    ($group:expr) => {};
}
