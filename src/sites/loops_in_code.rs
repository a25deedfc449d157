//! Which loops of the machine code a site stands for.
//!
//! A remark may name no function. The code then tells each function that has the loop, and one site may become several.

use std::collections::{BTreeMap, BTreeSet};

use super::homes::{Home, VECTORISER, moved};
use super::library_loops;
use super::verdict::{self, OpenSite};
use crate::Outcome;
use crate::data::function::Text;
use crate::data::{Args, Batch, Site, Sym};
use crate::machine::{Lookup, Name};
use crate::names::symbol::{self, is_system_file};

pub(super) fn judge(all: Vec<OpenSite>, run: &mut Batch, code: &Lookup) -> Vec<OpenSite> {
    let (mut sites, mut of_libraries) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for open in all {
        let (topic, at) = (run[open.site.kind()].topic(), open.site.key.at);
        match () {
            () if !topic.starts_with("loop-") || at.line == 0 => sites.push(open),
            () if is_system_file(&run.strings[at.file]) => {
                of_libraries.entry(topic.to_owned()).or_default().push(open)
            }
            () => sites.extend(locate(open, run, code)),
        }
    }
    for remarks in of_libraries.into_values() {
        let tied = library_loops::tie(remarks, &sites, run, code);
        sites.extend(tied);
    }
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
    open.site.verdict.in_code = super::homes::is_in_code(&open.site, &run.strings, code);
    let site = &open.site;
    if site.key.function != Sym::NONE {
        return vec![open];
    }
    let (function, at) = (Name::of_function(site, &run.strings), run.strings.place(site.key.at));
    let is_vectoriser = run[site.kind()].topic() == VECTORISER;
    let home = |host: usize| (Text::from(symbol::original(&code.functions[host].symbol)), at.owned());
    let mut loops = code.loops_at(function, at);
    // The vectoriser looks at no loop that holds another.
    loops.retain(|&(each, _)| !is_vectoriser || code.is_innermost(each));
    let mut homes = BTreeMap::<Home, bool>::new();
    for (each, _) in &loops {
        *homes.entry(home(each.0)).or_default() |= code.has_vectors(*each);
    }
    if homes.is_empty() {
        // It was unrolled, or its branches have another line.
        homes.extend(code.code_at(function, at).map(|(host, _)| (home(host), false)));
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
            let doubt = "Other functions have copies of this loop, and the remarks do not say which is whose";
            (part.figures, part.evidence) = (Args::default(), run.strings.intern(doubt));
        }
        Some(open)
    };
    homes.into_iter().filter_map(one).collect()
}
