//! The compiler's side of `optstat bisect --kind`: naming each chance, and looking it up in the plan.
//!
//! A name is made of the context and the rank there, so no other process or thread can shift it.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;

use parking_lot::Mutex;

use crate::Kind;
use crate::registry::warn;

/// Names a file: `PASS.KIND` on its first line, and the name of a granted chance on each other.
pub(crate) const BISECT_VARIABLE: &str = "OPTSTAT_BISECT";
/// In place of a name, it grants all.
pub(crate) const EVERY_CHANCE: &str = "*";

thread_local! {
    /// The chances that were granted since this thread's last decision.
    static GRANTED: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

pub(super) struct Plan {
    kind: String,
    granted: HashSet<String>,
    /// How many chances each context has had.
    ranks: Mutex<HashMap<u64, u64>>,
}

impl Plan {
    pub(super) fn from_environment() -> Option<Self> {
        let path = PathBuf::from(std::env::var_os(BISECT_VARIABLE).filter(|path| !path.is_empty())?);
        let report = |cause| warn(format_args!("{BISECT_VARIABLE}: cannot read {}: {cause}", path.display()));
        let text = std::fs::read_to_string(&path).map_err(report).ok()?;
        let mut lines = text.lines().map(str::to_owned);
        Some(Self { kind: lines.next()?, granted: lines.collect(), ranks: Mutex::default() })
    }

    /// The name of the next chance, and whether it is granted. `None` for a kind that is not being bisected.
    pub(super) fn take_chance(
        &self,
        kind: &Kind,
        unit: Option<&str>,
        function: Option<&str>,
    ) -> Option<(String, bool)> {
        if !kind.is_named(&self.kind) {
            return None;
        }
        let context = BuildHasherDefault::<DefaultHasher>::default().hash_one((unit, function));
        let rank = *self.ranks.lock().entry(context).and_modify(|rank| *rank += 1).or_default();
        let name = format!("{context:016x}.{rank}");
        let is_granted = self.granted.contains(&name) || self.granted.contains(EVERY_CHANCE);
        if is_granted {
            let _ = GRANTED.try_with(|granted| granted.borrow_mut().push(name.clone()));
        }
        Some((name, is_granted))
    }

    /// The chances whose site is that of the decision being recorded.
    pub(super) fn take_granted(&self) -> Vec<String> {
        GRANTED.try_with(RefCell::take).unwrap_or_default()
    }
}
