//! How all views for people word numbers, places, sites and decisions.

use std::fmt::Display;

use crate::Outcome;
use crate::data::{Args, Chain, Place, Row, Run, Share, Site, SiteKey, Step};
use crate::names::symbol;
use crate::query::view::Hidden;

/// `1234567` as `1,234,567`.
pub(super) fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 site`, `2 sites`.
pub(crate) fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

pub(super) fn percent(part: impl Into<f64>) -> String {
    format!("{:.1}%", 100.0 * part.into())
}

/// An estimate starts with `~`.
pub(super) fn share(share: Share) -> String {
    if share.is_estimate { "~" } else { "" }.to_owned() + &percent(share.part)
}

/// `file:line:column`, as far as it is known.
pub(super) fn position(file: &str, line: u32, column: u32) -> String {
    [line, column]
        .into_iter()
        .take_while(|&number| number != 0)
        .fold(crate::names::path::short(file).to_owned(), |text, number| format!("{text}:{number}"))
}

pub(super) fn line(run: &Run, at: Place) -> String {
    position(&run.strings[at.file], at.line, 0)
}

pub(super) fn place(run: &Run, at: Place) -> String {
    position(&run.strings[at.file], at.line, at.column)
}

/// `callee into caller`, or the function that holds the loop or region.
pub(super) fn subject(run: &Run, key: &SiteKey) -> String {
    let function = run.strings.get(key.function).map(symbol::short);
    match (run.strings.get(key.callee).map(symbol::short), function, run.strings.get(key.region)) {
        (Some(callee), Some(function), _) => format!("{callee} into {function}"),
        (None, Some(function), Some(region)) => format!("{function} ({region})"),
        (callee, function, _) => callee.or(function).unwrap_or_else(|| "(unknown function)".to_owned()),
    }
}

/// The message, demangled, and without LLVM's trailing list of call sites.
pub(super) fn message(run: &Run, row: &Row) -> String {
    let text =
        crate::compilers::of_family(run.origin_of(row.kind).family).readable(&run.strings[row.message]);
    let mut mangled: Vec<_> =
        [row.callee, row.function].into_iter().filter_map(|sym| run.strings.get(sym)).collect();
    // One symbol may be the start of the other.
    mangled.sort_by_key(|symbol| std::cmp::Reverse(symbol.len()));
    let is_unreadable = |symbol: &&str| symbol.starts_with('_') || symbol.contains('(');
    mangled
        .into_iter()
        .filter(is_unreadable)
        .fold(text.to_owned(), |text, name| text.replace(name, &symbol::short(name)))
}

/// A site's figures, with `VectorizationFactor` as `width` and the like.
pub(super) fn figures(run: &Run, figures: Args) -> Vec<(String, String)> {
    let label = |key: &str| match key {
        "VectorizationFactor" => "width".to_owned(),
        "InterleaveCount" => "interleave".to_owned(),
        "Cost" | "Threshold" | "Growth" | "Size" => key.to_lowercase(),
        _ => key.to_owned(),
    };
    run.strings[figures]
        .iter()
        .map(|arg| (label(&run.strings[arg.key]), run.strings.text(arg.value).into_owned()))
        .collect()
}

/// The kinds that stand, or that the machine code overruled them.
pub(super) fn reasons(run: &Run, site: &Site) -> String {
    let kinds = site.reasons.iter().map(|&kind| run[kind].full_name()).collect::<Vec<_>>().join(", ");
    match (site.is_accepted, run[site.kind()].outcome == Outcome::Accepted) {
        (true, false) => format!("done in the machine code, after {kinds}"),
        (false, true) => format!("undone in the machine code, after {kinds}"),
        _ if site.is_gone() => format!("optimised away, after {kinds}"),
        _ => kinds,
    }
}

/// A verdict in short, as in `TooCostly: cost 325, threshold 225`.
pub(super) fn verdict(run: &Run, site: &Site) -> String {
    let figures: Vec<_> =
        figures(run, site.figures).iter().map(|(key, value)| format!("{key} {value}")).collect();
    if figures.is_empty() || site.reasons.len() > 1 {
        reasons(run, site)
    } else {
        format!("{}: {}", reasons(run, site), figures.join(", "))
    }
}

/// `via inner, outer`.
pub(super) fn chain(run: &Run, chain: Chain) -> Option<String> {
    let step = |step: &Step| {
        let name = symbol::short(&run.strings[step.function]);
        if step.at == Place::default() { name } else { format!("{name} ({})", place(run, step.at)) }
    };
    let steps: Vec<_> = run.strings[chain].iter().map(step).collect();
    (!steps.is_empty()).then(|| format!("via {}", steps.join(", ")))
}

/// The line that says what a table leaves out. `more` are the caller's own omissions.
pub(super) fn hidden(hidden: Hidden, more: impl IntoIterator<Item = String>) -> Option<String> {
    let parts = [
        (hidden.analyses, "per-instruction or analysis remark", ""),
        (hidden.frames, "framing remark", ""),
        (hidden.system, "remark", " in system headers"),
        (hidden.system_sites, "site", " in system headers"),
        (hidden.gone, "rejected site", " that the machine code lacks"),
    ];
    let parts =
        parts.into_iter().filter(|part| part.0 > 0).map(|(count, noun, rest)| counted(count, noun) + rest);
    let parts: Vec<_> = parts.chain(more).collect();
    (!parts.is_empty()).then(|| format!("not shown: {}; --all shows them", parts.join(", ")))
}

/// The line that says that a table was cut.
pub(super) fn cut(total: usize, limit: usize, noun: &str) -> Option<String> {
    (total > limit)
        .then(|| format!("first {} of {}; --limit 0 shows all", grouped(limit), counted(total, noun)))
}
