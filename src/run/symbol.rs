//! Symbols and paths as people know them, and without what changes from one build to the next.

use std::borrow::Cow;

use cpp_demangle::DemangleOptions;

/// Words that compilers append, after a dot, to the copies that they make of a function.
const CLONE_WORDS: [&str; 12] = [
    "llvm",
    "isra",
    "part",
    "constprop",
    "cold",
    "lto_priv",
    "localalias",
    "specialized",
    "__uniq",
    "argprom",
    "argelim",
    "retelim",
];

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

/// The function that `symbol` is a copy of: `f` for `f.isra.0` or `f.llvm.123`.
pub(crate) fn original(symbol: &str) -> &str {
    let mut name = symbol;
    while let Some((before, word)) = name.rsplit_once('.') {
        let is_number = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
        if before.is_empty() || !(is_number || CLONE_WORDS.contains(&word)) {
            break;
        }
        name = before;
    }
    name
}

/// The name in the source, without parameters or hashes. A clone keeps its suffix.
pub(crate) fn readable(symbol: &str) -> Cow<'_, str> {
    let name = original(symbol);
    match demangle(name, &DemangleOptions::new().no_params().no_return_type()) {
        Some(text) => (text + &symbol[name.len()..]).into(),
        None => symbol.trim_start_matches('\u{1}').into(),
    }
}

/// A name that stays the same under another compiler version, and still tells overloads apart.
pub(crate) fn stable(symbol: &str) -> Cow<'_, str> {
    // GCC names a unit's initialiser after the path of its source.
    if let Some((start, _)) = symbol.split_once(" for ").filter(|_| symbol.starts_with("(static ")) {
        return start.into();
    }
    let name = original(symbol);
    let Some(text) = demangle(name, &DemangleOptions::new().no_return_type()) else { return name.into() };
    // libc++ tags its functions with its version, as in `size[abi:ne190107]`.
    let mut pieces = text.split("[abi:");
    let first = pieces.next().unwrap_or_default();
    pieces.fold(first.to_owned(), |all, piece| all + piece.split_once(']').map_or(piece, |cut| cut.1)).into()
}

/// The qualified name alone, which is all that two compilers agree on. GCC writes whole signatures.
pub(crate) fn bare(symbol: &str) -> String {
    let name = readable(original(symbol)).replace("(anonymous namespace)", "{anonymous}");
    let mut depth = 0_usize;
    let outside_templates = name.chars().filter(|&c| {
        let was_outside = depth == 0;
        depth = if c == '<' { depth + 1 } else { depth.saturating_sub(usize::from(c == '>')) };
        was_outside && depth == 0
    });
    let declarator: String = outside_templates.take_while(|&c| c != '(').collect();
    declarator.split_whitespace().last().unwrap_or_default().trim_end_matches("::").to_owned()
}

fn demangle(symbol: &str, options: &DemangleOptions) -> Option<String> {
    let symbol = symbol.trim_start_matches('\u{1}');
    if !["_Z", "__Z", "_R", "__R"].iter().any(|prefix| symbol.starts_with(prefix)) {
        return None;
    }
    // Rust's legacy names are also valid C++ names, so Rust goes first.
    match rustc_demangle::try_demangle(symbol) {
        Ok(name) => Some(format!("{name:#}")),
        Err(_) => cpp_demangle::Symbol::new(symbol).ok()?.demangle_with_options(options).ok(),
    }
}

/// The last component of a path written on any system.
pub(crate) fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

pub(crate) fn is_system_file(path: &str) -> bool {
    SYSTEM_PREFIXES.iter().any(|prefix| path.starts_with(prefix))
        || SYSTEM_PARTS.iter().any(|part| path.contains(part))
}

pub(crate) fn is_system_function(symbol: &str) -> bool {
    let name = readable(symbol);
    // Before the name there may be GCC's return type, or the `<` of Rust's `<T as Trait>::method`.
    [name.trim_start_matches(['<', '&']), &bare(symbol)]
        .iter()
        .any(|name| SYSTEM_NAMESPACES.iter().any(|start| name.starts_with(start)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clone_suffixes_go_and_other_dots_stay() {
        for clone in ["f.isra.0", "f.part.0.isra", "f.constprop", "f.llvm.8812", "f.12", "f"] {
            assert_eq!(original(clone), "f");
        }
        assert_eq!(original(".omp_outlined."), ".omp_outlined.");
        assert_eq!(original("llvm.memcpy.p0"), "llvm.memcpy.p0");
    }

    #[test]
    fn names_are_demangled_without_hashes() {
        assert_eq!(readable("_ZN3geo4areaEii.isra.0"), "geo::area.isra.0");
        assert_eq!(readable("_ZN3app4work17h0123456789abcdefE"), "app::work");
        assert_eq!(readable("_RNvCs1234_3app4work"), "app::work");
        assert_eq!(readable("_Znot"), "_Znot");
    }

    #[test]
    fn stable_names_keep_overloads_apart() {
        assert_ne!(stable("_Z4areai"), stable("_Z4aread"));
        assert_eq!(stable("_Z4sizeB8ne190107v"), stable("_Z4sizeB8ne220100v"));
    }
}
