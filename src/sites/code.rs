//! The machine code has the last word on a site. This picks the code that a unit's sites are held against.

use rustc_hash::FxHashMap;

use super::{calls_in_code, identity, loops_in_code};
use crate::compilers;
use crate::data::{Function, Run, Site};
use crate::machine::{Lookup, Name};
use crate::names::{path, symbol};

/// `linked` is the code of the link-time units. The sites have their histories, and as yet no ids.
pub(super) fn judge(run: &mut Run, linked: &Lookup) {
    if run.functions.is_empty() && linked.functions.is_empty() {
        return;
    }
    identity::name(run);
    let mut units = FxHashMap::<_, (Vec<Site>, Vec<Function>)>::default();
    run.sites.drain(..).for_each(|site| units.entry(site.unit).or_default().0.push(site));
    run.functions.drain(..).for_each(|function| units.entry(function.unit).or_default().1.push(function));
    let mut units: Vec<_> = units.into_iter().collect();
    units.sort_unstable_by_key(|&(unit, _)| unit);

    for (unit, (sites, functions)) in units {
        let own = Lookup::new(functions);
        let is_linked = match own.functions.is_empty() {
            true => sites.iter().any(|site| has_trace(linked, run, site)),
            false => {
                !run[unit].link_time && own.functions.iter().any(|it| was_linked(it, &run[unit].name, linked))
            }
        };
        let code = if is_linked { linked } else { &own };
        let compiler = compilers::of(&run[run.units[unit.index()].0]);
        for mut site in sites {
            if run[unit].directory.is_some() {
                let (strings, key) = (&run.strings, site.key);
                let (function, owner) =
                    (Name::of_function(&site, strings), &strings[key.via.or(key.function)]);
                let file = compiler.whole_path(code, function, owner, strings.place(key.at));
                site.key.at.file = file.map_or(key.at.file, |file| run.strings.intern(file));
            }
            if code.functions.is_empty() {
                run.sites.push(site);
            } else if site.key.is_call() {
                calls_in_code::judge(&mut site, &mut run.strings, code);
                run.sites.push(site);
            } else {
                let sites = loops_in_code::judge(site, run, code);
                run.sites.extend(sites);
            }
        }
        run.functions.extend(own.functions);
    }
}

/// A unit without code of its own may have left it to a link, or may never have been linked.
fn has_trace(linked: &Lookup, run: &Run, site: &Site) -> bool {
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
