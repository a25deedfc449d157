//! The machine code has the last word on a site. This picks the code that a unit's sites are held against.

use std::collections::BTreeMap;

use super::reach;
use super::verdict::OpenSite;
use super::without_remarks::{self, Remarked};
use super::{calls_in_code, identity, loops_in_code};
use crate::compilers;
use crate::data::function::Fate;
use crate::data::{Batch, Function, Site};
use crate::machine::{Lookup, Name};
use crate::names::{path, symbol};

/// `linked` is the code of the link-time units. `remarked` gains the calls among `sites`.
pub(super) fn judge(
    run: &mut Batch,
    mut sites: Vec<OpenSite>,
    linked: &Lookup,
    remarked: &mut Remarked,
) -> Vec<OpenSite> {
    if run.functions.is_empty() && linked.is_empty() {
        reach::add(run, &mut sites, linked);
        return sites;
    }
    identity::name(&mut run.strings, &mut sites);
    let mut judged = Vec::with_capacity(sites.len());
    let mut units = BTreeMap::<_, (Vec<OpenSite>, Vec<Function>)>::new();
    sites.into_iter().for_each(|open| units.entry(open.site.unit).or_default().0.push(open));
    run.functions.drain(..).for_each(|function| units.entry(function.unit).or_default().1.push(function));
    for (unit, (mut sites, functions)) in units {
        let own = Lookup::new(functions);
        let is_linked = match own.functions.iter().any(|it| it.is_code() && it.fate == Fate::Kept) {
            false => sites.iter().any(|open| has_trace(linked, run, &open.site)),
            true => {
                !run[unit].link_time && own.functions.iter().any(|it| was_linked(it, &run[unit].name, linked))
            }
        };
        let code = if is_linked { linked } else { &own };
        let compiler = compilers::of(&run[run.units[unit.index()].0]);
        for OpenSite { site, .. } in sites.iter_mut().filter(|_| run.catalog[unit].directory.is_some()) {
            let (strings, key) = (&run.strings, site.key);
            let (function, owner) = (Name::of_function(site, strings), &strings[key.via.or(key.function)]);
            let file = compiler.whole_path(code, function, owner, strings.place(key.at));
            site.verdict.key.at.file = file.map_or(key.at.file, |file| run.strings.intern(file));
        }
        if !code.is_empty() {
            // The check is the site, and nobody wants the report of its failure inlined.
            sites.retain(|open| !symbol::is_bounds_failure(&run.strings[open.site.key.callee]));
            let (mut calls, loops): (Vec<_>, Vec<_>) =
                sites.into_iter().partition(|open| open.site.key.is_call());
            calls_in_code::judge(&mut calls, run, code);
            sites = [calls, loops_in_code::judge(loops, run, code)].into_iter().flatten().collect();
        }
        // A link's code also holds the calls of the units before it.
        if linked.is_empty() {
            *remarked = Remarked::default();
        }
        if compiler.inlines_silently() {
            remarked.add(&run.strings, &sites);
        }
        if !is_linked || run[unit].link_time {
            sites.extend(without_remarks::bounds_checks(run, unit, &own));
            if compiler.inlines_silently() {
                sites.extend(without_remarks::inlined_calls(run, unit, &own, remarked));
            }
        }
        reach::add(run, &mut sites, code);
        judged.append(&mut sites);
        run.functions.extend(own.functions);
    }
    judged
}

/// A unit without code of its own may have left it to a link, or may never have been linked.
fn has_trace(linked: &Lookup, run: &Batch, site: &Site) -> bool {
    let (file, function) = (&run.strings[site.key.at.file], Name::of_function(site, &run.strings));
    !symbol::is_system_file(file) && (linked.has_file(file) || linked.bodies(function).next().is_some())
}

/// An object may hold both code and the bitcode from which a link makes it anew, as Rust's libraries do.
fn was_linked(function: &Function, unit: &str, linked: &Lookup) -> bool {
    if linked.is_empty() || function.body.is_merged {
        return false;
    }
    // A function from a header may have reached the link through another unit.
    let is_units_own =
        path::stem(&function.at.file) == path::stem(unit) || symbol::crate_of(&function.symbol).is_some();
    let bare = symbol::bare(&function.symbol);
    let mut own_lines = function.body.spans.iter().filter(|span| span.within.is_none());
    is_units_own
        && own_lines.any(|span| {
            linked.code_at(Name::new(&function.symbol, &bare), function.body.place_of(span)).next().is_some()
        })
}
