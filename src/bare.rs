//! The registry on a target without `std`: the same calls, which all do nothing.

use core::marker::PhantomData;

/// A kind of decision. Here nothing is counted.
pub trait Reason: Copy {
    /// Does nothing.
    fn count(self) {}
    /// Does nothing.
    fn add(self, _amount: u64) {}
    /// Does not call `describe`.
    fn record(self, _describe: impl FnOnce(&mut Decision)) {}
    /// Always true.
    fn allow(self) -> bool {
        true
    }
    /// Reads no clock.
    fn start(self) -> Timer {
        Timer(PhantomData)
    }
    /// Does nothing.
    fn list() {}
}

/// Takes no sample.
#[derive(Debug)]
pub struct Timer(PhantomData<*const ()>);

/// None is ever made.
#[derive(Debug)]
#[non_exhaustive]
pub struct Decision {
    /// How often the site ran, by a profile.
    pub hotness: Option<u64>,
    /// Tells apart sites that share a place.
    pub site: u32,
}

macro_rules! ignoring {
    ($($method:ident($($parameter:ty),*)),*) => {$(
        /// Does nothing.
        pub fn $method(&mut self, $(_: $parameter),*) -> &mut Self {
            self
        }
    )*};
}

impl Decision {
    ignoring!(
        function(impl Sized),
        callee(impl Sized),
        at(impl Sized, u32, u32),
        site(u32),
        arg(&'static str, impl Sized),
        message(impl Sized)
    );
}

/// Holds nothing.
#[derive(Clone, Debug)]
pub struct Context(());

/// Holds nothing.
#[derive(Debug)]
pub struct ContextGuard(());

/// An empty context.
pub fn context() -> Context {
    Context(())
}

impl Context {
    /// The same context.
    pub fn unit(&self, _name: impl AsRef<str>) -> Self {
        Self(())
    }

    /// The same context.
    pub fn function(&self, _name: impl AsRef<str>) -> Self {
        Self(())
    }

    /// Does nothing.
    pub fn enter(&self) -> ContextGuard {
        ContextGuard(())
    }
}

/// Declares the reasons of one pass as an enum that implements [`Reason`].
#[macro_export]
macro_rules! reasons {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident in $pass:literal $($listing:ident)? {
            $($(#[$($variant_attribute:tt)*])* $variant:ident $(: $tag:ident $(($category:tt))?)? $(was $($former:literal)|+)?),+ $(,)?
        }
    ) => {
        $(#[$attribute])*
        #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
        #[derive(::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash)]
        #[allow(dead_code, clippy::enum_variant_names)]
        $visibility enum $name {
            $($(#[$($variant_attribute)*])* $variant,)+
        }

        impl $crate::Reason for $name {}
    };
}
