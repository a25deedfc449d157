//! The dump, as the rest of the registry sees it.

use once_cell::sync::Lazy;

use super::decision::Decision;
use super::kind::Kind;

pub(crate) trait Listener: Sync {
    /// `scopes` are the numbers of all scopes around the decision.
    fn decided(&self, decision: &Decision, scopes: &[u64]);
    fn discarded(&self, scope: u64);
    fn allows(&self, kind: &'static Kind, unit: Option<&str>, function: Option<&str>) -> bool;
}

/// Gives the listener, if the environment asks for one. It is found at link time, since tests and
/// plug-ins have no `main` that could hand it over before their first decision.
pub(crate) struct Tap(pub(crate) fn() -> Option<&'static dyn Listener>);

inventory::collect!(Tap);

/// The first call reads the environment.
pub(super) fn listener() -> Option<&'static dyn Listener> {
    static FOUND: Lazy<Option<&dyn Listener>> =
        Lazy::new(|| inventory::iter::<Tap>().find_map(|tap| tap.0()));
    *FOUND
}
