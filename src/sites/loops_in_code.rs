//! Which loops of the machine code a site stands for.
//!
//! A remark may name no function, and may point at the line of a library that many loops were inlined from.
//! The code then tells each loop's function and the user's line, and one site may become several.

use std::collections::{BTreeMap, BTreeSet};

use super::verdict::{self, OpenSite};
use crate::Outcome;
use crate::data::function::Text;
use crate::data::{Args, Batch, Place, Site, Sym};
use crate::machine::{Lookup, Name};
use crate::names::symbol::{self, is_system_file};

pub(super) const VECTORISER: &str = "loop-vectorize";

/// A loop as the user knows it: the symbol of its function, and its place.
type Home = (Text, Place<Text>);

pub(super) fn judge(open: OpenSite, run: &mut Batch, code: &Lookup) -> Vec<OpenSite> {
    let mut sites = locate(open, run, code);
    for OpenSite { site, .. } in &mut sites {
        if !site.is_accepted && is_vectorised_later(site, run, code) {
            let evidence = "A later stage vectorised it with no remark: the machine code has a vector loop, \
                            and a scalar one for what is left over";
            (site.verdict.is_accepted, site.evidence) = (true, run.strings.intern(evidence));
        }
    }
    sites
}

/// rustc's fat LTO leaves no remarks. Vector instructions alone prove nothing, since a copy has them too.
fn is_vectorised_later(site: &Site, run: &Batch, code: &Lookup) -> bool {
    if !run[site.unit].link_time || run[site.kind()].topic() != VECTORISER || site.key.function == Sym::NONE {
        return false;
    }
    let loops = code.loops_at(Name::of_function(site, &run.strings), run.strings.place(site.key.at));
    let innermost = loops.iter().filter(|(each, _)| code.is_innermost(*each));
    let forms: BTreeSet<_> =
        innermost.map(|&(each, span)| (each.0, span.within, code.has_vectors(each))).collect();
    forms.iter().any(|&(host, within, has_vectors)| has_vectors && forms.contains(&(host, within, false)))
}

fn locate(mut open: OpenSite, run: &mut Batch, code: &Lookup) -> Vec<OpenSite> {
    let site = &mut open.site;
    let topic = run[site.kind()].topic();
    let (function, at) = (Name::of_function(site, &run.strings), run.strings.place(site.key.at));
    if !topic.starts_with("loop-") || at.line == 0 {
        return vec![open];
    }
    let is_vectoriser = topic == VECTORISER;
    let mut loops = code.loops_at(function, at);
    let is_gone = || {
        code.has_lines()
            && code.bodies(function).next().is_none()
            && code.code_at(function, at).next().is_none()
    };
    let has_function = site.key.function != Sym::NONE;
    site.verdict.in_code =
        if loops.is_empty() { (has_function && is_gone()).then_some(false) } else { Some(true) };
    if has_function && !is_system_file(at.file) {
        return vec![open];
    }

    let site = &open.site;
    let home = |host: usize, within: Option<u32>| {
        let host = &code.functions[host];
        let symbol =
            if has_function { &run.strings[site.key.function] } else { symbol::original(&host.symbol) };
        (Text::from(symbol), host.body.users_place(at, within).unwrap_or(at).owned())
    };
    // The vectoriser looks at no loop that holds another.
    loops.retain(|&(each, _)| !is_vectoriser || code.is_innermost(each));
    let mut homes = BTreeMap::<Home, bool>::new();
    for (each, span) in &loops {
        *homes.entry(home(each.0, span.within)).or_default() |= code.has_vectors(*each);
    }
    if homes.is_empty() {
        // It was unrolled, or its branches have another line.
        homes.extend(code.code_at(function, at).map(|(host, within)| (home(host, within), false)));
    }
    let is_mixed =
        site.is_accepted && open.history.iter().any(|(row, _)| run[row.kind].outcome != Outcome::Accepted);
    let sites = match homes.len() {
        _ if is_vectoriser && !loops.is_empty() && (is_mixed || homes.len() > 1) => {
            share_out(&open, homes, run)
        }
        1 => homes.into_keys().map(|home| moved(open.clone(), &home, run)).collect(),
        _ => Vec::new(),
    };
    // An acceptance that no loop bears out stays where the compiler put it.
    let is_left = sites.is_empty() || site.is_accepted && !sites.iter().any(|open| open.site.is_accepted);
    sites.into_iter().chain(is_left.then_some(open)).collect()
}

/// The loops with vector instructions take the site's acceptances, and the others its rejections.
fn share_out(
    OpenSite { site, history }: &OpenSite,
    homes: BTreeMap<Home, bool>,
    run: &mut Batch,
) -> Vec<OpenSite> {
    let is_shared = homes.len() > 1;
    let one = |(home, has_vectors): (Home, bool)| {
        let is_accepted = has_vectors && site.is_accepted;
        let mut history = history.clone();
        history.retain(|(row, _)| (run[row.kind].outcome == Outcome::Accepted) == is_accepted);
        let first = history.first()?.0;
        let are_figures_alike = history.iter().all(|(row, _)| row.args == first.args);
        let mut open = moved(verdict::site(run, site.history_key(), history), &home, run);
        let part = &mut open.site;
        part.verdict.in_code = Some(true);
        if is_shared && (part.reasons.len() > 1 || is_accepted && !are_figures_alike) {
            let doubt =
                "Other loops come from the same line of a library, and the remarks do not say which is whose";
            (part.figures, part.evidence) = (Args::default(), run.strings.intern(doubt));
        }
        Some(open)
    };
    homes.into_iter().filter_map(one).collect()
}

fn moved(mut open: OpenSite, (function, at): &Home, run: &mut Batch) -> OpenSite {
    let (site, strings) = (&mut open.site, &mut run.strings);
    let place = Place { file: strings.intern(&at.file), line: at.line, column: at.column };
    let evidence = match place == site.key.at {
        true => "The remark names no function; the machine code has the loop in this one".to_owned(),
        false => {
            format!("The remark is at {}; the machine code has that loop here", strings.place(site.key.at))
        }
    };
    if place != site.key.at || site.key.function == Sym::NONE {
        site.evidence = strings.intern(&evidence);
    }
    (site.verdict.key.function, site.verdict.key.at) = (strings.intern(function), place);
    site.names = [strings.intern(&symbol::bare(function)), Sym::NONE];
    open
}
