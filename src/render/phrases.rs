//! How all views for people word numbers, places, sites and decisions.

use std::fmt::Display;

use crate::Outcome;
use crate::data::function::Text;
use crate::data::{Place, Share};
use crate::model::view::Hidden;
use crate::model::{Decision, Listing, SiteInfo};
use crate::names::symbol;

/// `1234567` as `1,234,567`.
pub(super) fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// With its sign, unless it is 0.
pub(super) fn signed(number: i128) -> String {
    format!("{}{}", ["-", "", "+"][(number.signum() + 1) as usize], grouped(number.unsigned_abs()))
}

/// At most `width` characters, with dots for those that are cut from the middle.
pub(super) fn fitted(text: &str, width: usize) -> String {
    let all: Vec<_> = text.chars().collect();
    let (head, tail) = (width / 3, width - width / 3 - 3);
    if all.len() <= width {
        text.to_owned()
    } else {
        all[..head].iter().chain(&['.'; 3]).chain(&all[all.len() - tail..]).collect()
    }
}

/// `1 site`, `2 sites`.
pub(crate) fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// As in `bytes 90 -> 40, spills 13 -> 0`: the size, and the measure whose change is most news.
#[cfg(unix)]
pub(super) fn movements<'m>(measures: impl Iterator<Item = (&'m str, [u64; 2])>) -> String {
    use crate::data::measure::{BYTES, Measure};
    let (size, others): (Vec<_>, Vec<_>) = measures.partition(|it| it.0 == BYTES);
    let news = |(name, [old, new]): &(&str, [u64; 2])| {
        old.abs_diff(*new) * Measure::get(name).map_or(1, |it| u64::from(it.weight))
    };
    let shown = size.into_iter().chain(others.into_iter().max_by_key(news));
    Vec::from_iter(shown.map(|(name, [old, new])| format!("{name} {} -> {}", grouped(old), grouped(new))))
        .join(", ")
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

pub(super) fn line(at: &Place<Text>) -> String {
    position(&at.file, at.line, 0)
}

pub(super) fn place(at: &Place<Text>) -> String {
    position(&at.file, at.line, at.column)
}

/// Its unit stands in for a place that is unknown.
pub(super) fn place_of(site: &SiteInfo) -> String {
    if site.at.file.is_empty() { site.unit.name.clone() } else { place(&site.at) }
}

/// `callee into caller`, or the function that holds the loop or region.
pub(super) fn subject(site: &SiteInfo) -> String {
    // A number is needed where no line tells sites apart.
    let number =
        if site.number != 0 && site.at.line == 0 { format!(" #{}", site.number) } else { String::new() };
    let names =
        match (symbol::short(&site.callee).as_str(), symbol::short(&site.function).as_str(), &*site.region) {
            ("", "", _) => "(unknown function)".to_owned(),
            (name, "", _) | ("", name, "") => name.to_owned(),
            ("", function, region) => format!("{function} ({region})"),
            (callee, function, _) => format!("{callee} into {function}"),
        };
    names + &number
}

/// The place, the topic and the subject.
pub(super) fn title(site: &SiteInfo) -> String {
    let parts = [place_of(site), site.kind().topic().to_owned(), subject(site)];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
}

/// The message, demangled, and without what only a program would read.
pub(super) fn message(decision: &Decision) -> String {
    let text = crate::compilers::of_family(decision.reason.origin.family).readable(&decision.message);
    let mut symbols = [&*decision.callee, &*decision.function];
    // One symbol may be the start of the other.
    symbols.sort_by_key(|symbol| std::cmp::Reverse(symbol.len()));
    let mangled = symbols.into_iter().filter(|symbol| symbol.starts_with('_') || symbol.contains('('));
    mangled.fold(text.to_owned(), |text, name| text.replace(name, &symbol::short(name)))
}

/// A site's figures, with `VectorizationFactor` as `width` and the like.
pub(super) fn figures(site: &SiteInfo) -> Vec<(String, &str)> {
    let label = |key: &str| match key {
        "VectorizationFactor" => "width".to_owned(),
        "InterleaveCount" => "interleave".to_owned(),
        "Cost" | "Threshold" | "Growth" | "Size" => key.to_lowercase(),
        _ => key.to_owned(),
    };
    site.figures.iter().map(|arg| (label(&arg.key), &*arg.value)).collect()
}

/// As in `cost 325, threshold 225`.
pub(super) fn figure_list(site: &SiteInfo) -> String {
    Vec::from_iter(figures(site).iter().map(|(key, value)| format!("{key} {value}"))).join(", ")
}

/// The kinds that stand, or that the machine code overruled them.
pub(super) fn reasons(site: &SiteInfo) -> String {
    let kinds = site.reasons.iter().map(|kind| kind.full_name()).collect::<Vec<_>>().join(", ");
    match (site.is_accepted, site.kind().outcome == Outcome::Accepted) {
        (true, false) => format!("done in the machine code, after {kinds}"),
        (false, true) => format!("undone in the machine code, after {kinds}"),
        _ if site.is_gone() => format!("optimised away, after {kinds}"),
        _ => kinds,
    }
}

/// A verdict in short, as in `TooCostly: cost 325, threshold 225`.
pub(super) fn verdict(site: &SiteInfo) -> String {
    if site.figures.is_empty() || site.reasons.len() > 1 {
        reasons(site)
    } else {
        format!("{}: {}", reasons(site), figure_list(site))
    }
}

/// `via inner, outer`.
pub(super) fn chain(decision: &Decision) -> Option<String> {
    let steps = decision.chain.iter().map(|step| {
        let name = symbol::short(&step.function);
        if step.at.is_unknown() { name } else { format!("{name} ({})", place(&step.at)) }
    });
    (!decision.chain.is_empty()).then(|| format!("via {}", Vec::from_iter(steps).join(", ")))
}

/// The lines under a table that is cut or hides something.
pub(super) fn omissions<T>(listing: &Listing<T>, noun: &str) -> impl Iterator<Item = String> + use<T> {
    cut(listing.total, listing.entries.len(), noun).into_iter().chain(hidden(listing.hidden, None))
}

/// The line that says what a table leaves out. `more` are the caller's own omissions.
pub(super) fn hidden(hidden: Hidden, more: impl IntoIterator<Item = String>) -> Option<String> {
    let parts = [
        (hidden.analyses, "per-instruction or analysis remark", ""),
        (hidden.frames, "framing remark", ""),
        (hidden.system, "remark", " in system headers"),
        (hidden.system_sites, "site", " in system headers"),
        (hidden.unlinked, "symbol", " that the linker dropped or merged"),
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
