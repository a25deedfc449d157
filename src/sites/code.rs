//! The machine code has the last word on a site. This picks the code that a unit's sites are held against.

use rustc_hash::FxHashMap;

use super::verdict::OpenSite;
use super::{calls_in_code, identity, loops_in_code};
use crate::compilers;
use crate::data::{Batch, Function, Site};
use crate::machine::{Lookup, Name};
use crate::names::{path, symbol};

/// `linked` is the code of the link-time units.
pub(super) fn judge(run: &mut Batch, mut sites: Vec<OpenSite>, linked: &Lookup) -> Vec<OpenSite> {
    if run.functions.is_empty() && linked.functions.is_empty() {
        return sites;
    }
    identity::name(&mut run.strings, &mut sites);
    let mut judged = Vec::with_capacity(sites.len());
    let mut units = FxHashMap::<_, (Vec<OpenSite>, Vec<Function>)>::default();
    sites.into_iter().for_each(|open| units.entry(open.site.unit).or_default().0.push(open));
    run.functions.drain(..).for_each(|function| units.entry(function.unit).or_default().1.push(function));
    let mut units: Vec<_> = units.into_iter().collect();
    units.sort_unstable_by_key(|&(unit, _)| unit);

    for (unit, (sites, functions)) in units {
        let own = Lookup::new(functions);
        let is_linked = match own.functions.is_empty() {
            true => sites.iter().any(|open| has_trace(linked, run, &open.site)),
            false => {
                !run[unit].link_time && own.functions.iter().any(|it| was_linked(it, &run[unit].name, linked))
            }
        };
        let code = if is_linked { linked } else { &own };
        let compiler = compilers::of(&run[run.units[unit.index()].0]);
        for mut open in sites {
            let site = &mut open.site;
            if run[unit].directory.is_some() {
                let (strings, key) = (&run.strings, site.key);
                let (function, owner) =
                    (Name::of_function(site, strings), &strings[key.via.or(key.function)]);
                let file = compiler.whole_path(code, function, owner, strings.place(key.at));
                site.verdict.key.at.file = file.map_or(key.at.file, |file| run.strings.intern(file));
            }
            if code.functions.is_empty() {
                judged.push(open);
            } else if site.key.is_call() {
                calls_in_code::judge(site, &mut run.strings, code);
                judged.push(open);
            } else {
                judged.extend(loops_in_code::judge(open, run, code));
            }
        }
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
    if linked.functions.is_empty() || function.body.is_merged {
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
