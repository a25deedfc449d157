//! The sites that no remark is about: bounds checks, and the calls that a compiler inlined in silence.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::verdict::{self, OpenSite};
use crate::compilers::vocabulary::Shown;
use crate::data::function::Fate;
use crate::data::{Batch, Place, SiteKey, Strings, UnitId};
use crate::machine::Lookup;
use crate::names::symbol::{self, base_name, is_system_file, last_word};

/// The calls that have a remark, each as a hash of its line and of the last word of its callee.
#[derive(Default)]
pub(super) struct Remarked(FxHashSet<u64>);

impl Remarked {
    /// The sites have their names.
    pub(super) fn add(&mut self, strings: &Strings, sites: &[OpenSite]) {
        let calls = sites.iter().map(|open| &open.site).filter(|site| site.key.is_call());
        self.0.extend(calls.map(|site| Self::key(strings.place(site.key.at), &strings[site.names[1]])));
    }

    fn key(at: Place<&str>, callee: &str) -> u64 {
        FxBuildHasher.hash_one((base_name(at.file), at.line, last_word(callee)))
    }
}

/// A site for each place in a function that has bounds checks.
pub(super) fn bounds_checks(run: &mut Batch, unit: UnitId, code: &Lookup) -> Vec<OpenSite> {
    let kept = code.functions.iter().filter(|function| function.fate != Fate::Dropped);
    let places: BTreeSet<_> = kept
        .flat_map(|it| it.body.checks.iter().map(|at| (symbol::original(&it.symbol), at.borrowed())))
        .collect();
    places
        .into_iter()
        .filter_map(|(function, at)| site(run, unit, Shown::BoundsCheck, [function, ""], at))
        .collect()
}

/// A site for each inlined call that no remark is about, unless the call or the callee is the standard library's.
pub(super) fn inlined_calls(
    run: &mut Batch,
    unit: UnitId,
    code: &Lookup,
    remarked: &Remarked,
) -> Vec<OpenSite> {
    // By the call: the functions that are written around it, as their own bodies name them, or else as their copies do.
    let mut calls = BTreeMap::<_, [BTreeSet<String>; 2]>::new();
    for (index, function) in code.functions.iter().enumerate().filter(|(_, it)| it.fate != Fate::Dropped) {
        for (frame, lines) in function.body.inlined.iter().zip(code.frame_lines(index)) {
            let is_users =
                frame.at.line != 0 && !is_system_file(&frame.at.file) && !is_system_file(&lines.file);
            let callee = is_users.then(|| name_of(&frame.function));
            let Some(callee) =
                callee.filter(|it| !remarked.0.contains(&Remarked::key(frame.at.borrowed(), it)))
            else {
                continue;
            };
            let callers = calls.entry((frame.at.borrowed(), callee)).or_default();
            match frame.within {
                None => callers[0].insert(symbol::original(&function.symbol).to_owned()),
                Some(outer) => callers[1].insert(name_of(&function.body.inlined[outer as usize].function)),
            };
        }
    }
    let mut sites = Vec::new();
    for ((at, callee), [bodies, copies]) in calls {
        let callers = if bodies.is_empty() { copies } else { bodies };
        sites.extend(
            callers.iter().filter_map(|caller| site(run, unit, Shown::InlinedCall, [caller, &callee], at)),
        );
    }
    sites
}

/// The bare name of an inlined call's function, which may be written as `{closure#0}<u32>`.
fn name_of(frame: &str) -> String {
    if frame.starts_with("{closure") { "{closure}".to_owned() } else { symbol::bare(frame) }
}

fn site(run: &mut Batch, unit: UnitId, shown: Shown, names: [&str; 2], at: Place<&str>) -> Option<OpenSite> {
    let [function, callee] = names.map(|name| run.strings.intern(name));
    let at = Place { file: run.strings.intern(at.file), line: at.line, column: at.column };
    verdict::shown_by_code(run, unit, shown, SiteKey { function, callee, at, ..SiteKey::default() })
}
