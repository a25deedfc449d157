//! Symbols and paths as people know them, and without what changes from one build to the next.
//!
//! A function has one bare name, whichever compiler, version, clone or mangling wrote it. Stored ids hash it.

mod clones;
mod itanium;
mod prose;
mod rust;
mod spelling;
mod swift;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::sync::LazyLock;

pub(crate) use clones::original;
use cpp_demangle::DemangleOptions;
use regex::Regex;

const MAX_SHORT: usize = 60;

/// Folders of code that belongs to the toolchain or the system.
const SYSTEM_PREFIXES: [&str; 8] = [
    "/usr/include/",
    "/usr/lib/",
    "/Library/Developer/",
    "/Applications/Xcode",
    "/rustc/",
    "library/core/src/",
    "library/alloc/src/",
    "library/std/src/",
];
const SYSTEM_NAMESPACES: [&str; 4] = ["std::", "core::", "alloc::", "__"];
const SYSTEM_PARTS: [&str; 5] = ["/include/c++/", "/lib/gcc/", "/lib/clang/", "/lib/rustlib/", "/rust/deps/"];

/// How a compiler wrote a name.
enum Notation<'a> {
    /// As in the source, or in a way that we leave alone.
    Plain(&'a str),
    /// Demangled.
    Rust(String),
    /// The bare name of a C++ or Swift symbol.
    Mangled(String),
    Prose(prose::Declaration<'a>),
}

/// The symbol without its clone suffixes and LLVM's mark for an `asm` label, and its notation.
fn read(symbol: &str) -> (&str, Notation<'_>) {
    let name = original(symbol.trim_start_matches('\u{1}'));
    // Each compiler names a unit's initialiser after something else in it.
    let notation = if name.starts_with("_GLOBAL__sub_I") || name.starts_with("(static initializers") {
        Notation::Plain("(static initializers)")
    } else if name.starts_with("_GLOBAL__sub_D") || name.starts_with("(static destructors") {
        Notation::Plain("(static destructors)")
    } else if let Some(path) = rust::demangle(name) {
        Notation::Rust(path)
    } else if let Some(bare) = itanium::name(name).or_else(|| swift::name(name)) {
        Notation::Mangled(bare)
    } else if is_declaration(name) {
        Notation::Prose(prose::read(name))
    } else {
        Notation::Plain(name)
    };
    match notation {
        Notation::Prose(declaration) if declaration.bare.is_empty() => (name, Notation::Plain(name)),
        notation => (name, notation),
    }
}

fn is_declaration(name: &str) -> bool {
    // Objective-C's methods, Microsoft's mangling and Rust's impls have brackets too.
    let is_other = name.starts_with(['-', '+', '?']) || (name.starts_with('<') && name.contains(" as "));
    !is_other && (name.contains(['(', '<']) || name.ends_with(' ') || name.starts_with("operator "))
}

/// The qualified name alone, which is all that two compilers agree on.
pub(crate) fn bare(symbol: &str) -> String {
    match read(symbol) {
        (_, Notation::Plain(name)) => name.to_owned(),
        (name, Notation::Rust(path)) => rust::bare(name, &path),
        (_, Notation::Mangled(bare) | Notation::Prose(prose::Declaration { bare, .. })) => bare,
    }
}

/// The last component of a bare name, by which alone GCC names a clone.
pub(crate) fn last_word(bare: &str) -> &str {
    match bare.rsplit("::").next().unwrap_or(bare) {
        spelling::LAMBDA => spelling::CALL,
        word => word,
    }
}

/// A name that stays the same under another compiler version, and still tells overloads and instances apart.
pub(crate) fn stable(symbol: &str) -> Cow<'_, str> {
    // libc++ tags functions with its version. Lambdas, closures and `auto` parameters are numbered in order.
    static CHANGING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\[abi:[^\]]*\]|#[0-9]+(\})|(\$_)[0-9]+|(auto):[0-9]+").expect("it is valid")
    });
    let text = match read(symbol) {
        (_, Notation::Plain(name)) => return name.into(),
        (_, Notation::Rust(path)) => path,
        (name, Notation::Mangled(bare)) => demangle(name, DemangleOptions::new()).unwrap_or_else(|| {
            format!("{bare}({:08x})", twox_hash::XxHash64::oneshot(0, name.as_bytes()) as u32)
        }),
        // GCC 12 leaves out some of the scopes that GCC 11 writes.
        (_, Notation::Prose(declaration)) => declaration.full + &declaration.signature.replace("std::", ""),
    };
    CHANGING.replace_all(&text, "$1$2$3").into_owned().into()
}

/// The name in the source, with template arguments but without parameters or hashes. A clone keeps its suffix.
pub(crate) fn readable(symbol: &str) -> Cow<'_, str> {
    let name = match read(symbol) {
        (_, Notation::Plain(_)) => return symbol.trim_start_matches('\u{1}').into(),
        (_, Notation::Rust(path)) => path,
        (name, Notation::Mangled(bare)) => demangle(name, DemangleOptions::new().no_params()).unwrap_or(bare),
        (name, Notation::Prose(_)) if !name.contains('(') => name.to_owned(),
        (_, Notation::Prose(declaration)) => declaration.full,
    };
    (name + suffix(symbol)).into()
}

/// The readable name in about 60 characters. It loses its template arguments, from the inside out, and then
/// its outer scopes.
pub(crate) fn short(symbol: &str) -> String {
    // ThinLTO's suffix marks no copy, only a local name that was made global.
    let symbol = symbol
        .rsplit_once(".llvm.")
        .filter(|(_, hash)| hash.parse::<u64>().is_ok())
        .map_or(symbol, |(name, _)| name);
    let fits = |name: &String| name.chars().count() <= MAX_SHORT;
    let full = readable(symbol);
    // Rust's `<T as Trait>::method` would say nothing without its outer brackets.
    let depths = (usize::from(full.starts_with('<'))..3).rev();
    let mut shorter =
        std::iter::once(full.to_string()).chain(depths.map(|depth| elide_arguments(&full, depth)));
    if let Some(name) = shorter.find(fits).filter(|name| !name.contains("$_")) {
        return name;
    }
    let name = bare(symbol) + suffix(symbol);
    // A lambda is known by the function around it.
    let scopes = name.find("::{lambda}").or(name.find("::{closure}")).map_or(&*name, |end| &name[..end]);
    let cuts = scopes.match_indices("::").map(|(at, _)| format!("...{}", &name[at + 2..]));
    let mut cuts: Vec<_> = std::iter::once(name.clone()).chain(cuts).collect();
    cuts.swap_remove(cuts.iter().position(fits).unwrap_or(cuts.len() - 1))
}

/// Empties the angle brackets that are inside `kept` others.
fn elide_arguments(name: &str, kept: usize) -> String {
    let (mut short, mut rest) = (String::new(), name);
    while let Some(at) = rest.find('<') {
        let (before, from) = rest.split_at(at);
        let operator = spelling::spelled_operator(from).filter(|_| before.ends_with("operator"));
        let (group, after) = from.split_at(operator.map_or_else(|| spelling::bracketed(from), str::len));
        short += before;
        match group[1..].strip_suffix('>').filter(|_| operator.is_none()) {
            Some(_) if kept == 0 => short += "<>",
            Some(inner) => short += &format!("<{}>", elide_arguments(inner.trim_end(), kept - 1)),
            None => short += group,
        }
        rest = after;
    }
    short + rest
}

fn suffix(symbol: &str) -> &str {
    let symbol = symbol.trim_start_matches('\u{1}');
    &symbol[original(symbol).len()..]
}

fn demangle(name: &str, options: DemangleOptions) -> Option<String> {
    cpp_demangle::Symbol::new(name).ok()?.demangle_with_options(&options.no_return_type()).ok()
}

/// The crate whose source has the function, if `symbol` is Rust's.
pub(crate) fn crate_of(symbol: &str) -> Option<String> {
    rust::crate_of(original(symbol.trim_start_matches('\u{1}')))
}

/// The last component of a path written on any system.
pub(crate) fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

pub(crate) fn is_system_file(path: &str) -> bool {
    SYSTEM_PREFIXES.iter().any(|prefix| path.starts_with(prefix))
        || SYSTEM_PARTS.iter().any(|part| path.contains(part))
}

/// Without the number that ThinLTO gives a function when it makes it visible to other units.
pub(crate) fn without_link_suffix(symbol: &str) -> &str {
    symbol.split(".llvm.").next().unwrap_or(symbol)
}

pub(crate) fn is_system_function(symbol: &str) -> bool {
    match crate_of(symbol) {
        Some(name) => rust::STANDARD_CRATES.contains(&name.as_str()) || name.starts_with("__"),
        None => {
            let name = bare(symbol);
            SYSTEM_NAMESPACES.iter().any(|start| name.starts_with(start))
        }
    }
}

/// Whether Rust calls it to report an index or a range that is out of bounds.
pub(crate) fn is_bounds_failure(symbol: &str) -> bool {
    const NAMES: [&str; 5] = [
        "panic_bounds_check",
        "slice_index_fail",
        "slice_start_index_len_fail",
        "slice_end_index_len_fail",
        "slice_index_order_fail",
    ];
    symbol.contains("4core") && NAMES.iter().any(|name| symbol.contains(name))
}

/// Whether it is the part of a function that seldom runs. It has no frame of its own.
pub(crate) fn is_cold_part(symbol: &str) -> bool {
    symbol.ends_with(".cold")
}
