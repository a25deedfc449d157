//! How all views for people word numbers, places and decisions.

use std::fmt::Display;

use crate::query::decisions;
use crate::query::site::Site;
use crate::query::view::Hidden;
use crate::run::{Place, Row, Run, Step, Sym, symbol};

/// Longer names are shortened. Templates make names of thousands of characters.
const MAX_NAME: usize = 60;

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

/// Demangled. A long name loses its template arguments, from the inside out, and then its start.
pub(super) fn name(symbol: &str) -> String {
    let full = symbol::readable(symbol);
    let mut name: Vec<_> = full.chars().collect();
    // Rust's `<T as Trait>::method` would say nothing without its outer brackets.
    for depth in (usize::from(full.starts_with('<'))..3).rev() {
        if name.len() > MAX_NAME {
            name = elide_brackets(&name, depth);
        }
    }
    let excess = name.len().saturating_sub(MAX_NAME);
    if excess == 0 {
        name.into_iter().collect()
    } else {
        ['.'; 3].iter().chain(&name[excess + 3..]).collect()
    }
}

/// Empties the angle brackets that are inside `kept` others.
fn elide_brackets(name: &[char], kept: usize) -> Vec<char> {
    let (mut short, mut depth) = (Vec::new(), 0_usize);
    for (index, &c) in name.iter().enumerate() {
        let before = name[..index].iter().rev().skip_while(|c| "<>".contains(**c)).copied();
        let is_operator = "<>".contains(c)
            && (name[..index].ends_with(&['-']) || before.take(8).eq("operator".chars().rev()));
        depth -= usize::from(c == '>' && !is_operator && depth > 0);
        short.extend((depth <= kept).then_some(c));
        depth += usize::from(c == '<' && !is_operator);
    }
    short
}

/// `file:line`, as far as it is known.
pub(super) fn line(run: &Run, place: Place) -> String {
    let file = &run.strings[place.file];
    // The standard library's sources are known by what follows the compiler's commit.
    let file =
        file.strip_prefix("/rustc/").and_then(|rest| rest.split_once('/')).map_or(file, |(_, rest)| rest);
    if place.line == 0 { file.to_owned() } else { format!("{file}:{}", place.line) }
}

/// `file:line:column`, as far as it is known.
pub(super) fn place(run: &Run, place: Place) -> String {
    if place.column == 0 { line(run, place) } else { format!("{}:{}", line(run, place), place.column) }
}

/// `callee into caller`, or the function that holds the loop or region.
pub(super) fn subject(run: &Run, row: &Row) -> String {
    let function = name(&run.strings[row.function]);
    match (run.strings.get(row.site_callee()), run.strings.get(row.region)) {
        (Some(callee), _) => format!("{} into {function}", name(callee)),
        (None, Some(region)) => format!("{function} ({region})"),
        (None, None) => function,
    }
}

/// The message, demangled, and without LLVM's trailing list of call sites.
pub(super) fn message(run: &Run, row: &Row) -> String {
    let text = &run.strings[row.message];
    let text = text.split_once(" at callsite ").map_or(text, |(before, _)| before);
    let mangled = [row.callee, row.function].into_iter().filter_map(|sym| run.strings.get(sym));
    mangled
        .filter(|symbol| symbol.starts_with('_'))
        .fold(text.to_owned(), |text, symbol| text.replace(symbol, &name(symbol)))
}

/// The arguments that bear on the decision, with `VectorizationFactor` as `width` and the like.
pub(super) fn figures(run: &Run, row: &Row) -> Vec<(String, String)> {
    let label = |key: &str| match key {
        "VectorizationFactor" => "width".to_owned(),
        "InterleaveCount" => "interleave".to_owned(),
        "Cost" | "Threshold" | "Growth" | "Size" => key.to_lowercase(),
        _ => key.to_owned(),
    };
    decisions::figures(run, row).into_iter().map(|arg| (label(&arg.key), arg.value.into_owned())).collect()
}

/// A verdict in short, as in `TooCostly: cost 325, threshold 225`.
pub(super) fn verdict(run: &Run, site: &Site) -> String {
    let kinds: Vec<_> = site.reasons(run).iter().map(|row| run[row.class].name()).collect();
    let figures: Vec<_> =
        figures(run, site.verdict).iter().map(|(key, value)| format!("{key} {value}")).collect();
    if figures.is_empty() || kinds.len() > 1 {
        kinds.join(", ")
    } else {
        format!("{}: {}", kinds[0], figures.join(", "))
    }
}

/// `via inner, outer`, or nothing.
pub(super) fn chain(run: &Run, chain: Sym) -> String {
    let steps: Vec<Step> = run.strings.list(chain);
    let step = |step: &Step| {
        name(&step.function) + &step.at.as_ref().map(|at| format!(" ({at})")).unwrap_or_default()
    };
    if steps.is_empty() {
        String::new()
    } else {
        format!("via {}", steps.iter().map(step).collect::<Vec<_>>().join(", "))
    }
}

/// The line that says what a table leaves out. `more` are the caller's own omissions.
pub(super) fn hidden(hidden: Hidden, more: impl IntoIterator<Item = String>) -> Option<String> {
    let Hidden { frames, analyses, system } = hidden;
    let parts = [
        (analyses, "per-instruction or analysis remark", ""),
        (frames, "framing remark", ""),
        (system, "remark", " in system headers"),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_names_lose_their_template_arguments_first() {
        let string = "std::basic_string<char, std::char_traits<char>, std::allocator<char> >";
        assert_eq!(name(&format!("{string}::operator<<")), "std::basic_string<>::operator<<");
        assert_eq!(name("std::vector<int>::size"), "std::vector<int>::size");
        assert_eq!(
            name(&format!("<app::Reader<{string}> as core::Iterator>::next")),
            "<app::Reader<std::basic_string<>> as core::Iterator>::next"
        );
        assert_eq!(name(&("a".repeat(99) + "::end")).len(), MAX_NAME);
    }
}
