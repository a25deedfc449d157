//! Rust's paths, written alike for its two manglings.
//!
//! The legacy mangling names an impl as the source does, `<Vec<T> as Drop>::drop`, and v0 names its instance,
//! `<Vec<u8> as Drop>::drop`. Both know the type's path or else the trait's, so a method is named after that.

use super::spelling::{self, bracketed};

const PRIMITIVES: [&str; 19] = [
    "bool", "char", "str", "f16", "f32", "f64", "f128", "i8", "i16", "i32", "i64", "i128", "isize", "u8",
    "u16", "u32", "u64", "u128", "usize",
];
/// A type may be declared in a method of another type, and so on.
const MAX_NESTED_IMPLS: usize = 8;
pub(super) const STANDARD_CRATES: [&str; 3] = ["std", "core", "alloc"];

/// The path without hashes, if `symbol` is Rust's.
pub(super) fn demangle(symbol: &str) -> Option<String> {
    // A legacy name is also a valid C++ name, but for its hash.
    let has_hash = symbol.len().checked_sub(20).and_then(|at| symbol.get(at..)).is_some_and(|end| {
        end.strip_prefix("17h")
            .and_then(|end| end.strip_suffix('E'))
            .is_some_and(|hash| hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
    });
    let name =
        (has_hash || v0_root(symbol).is_some()).then(|| rustc_demangle::try_demangle(symbol).ok())??;
    Some(format!("{name:#}"))
}

/// The start of a v0 symbol's innermost path.
fn v0_root(symbol: &str) -> Option<&str> {
    symbol.strip_prefix("_R").or_else(|| symbol.strip_prefix("__R")).map(innermost)
}

fn innermost(mut path: &str) -> &str {
    while let Some(inner) = path.strip_prefix('I').or_else(|| path.strip_prefix('N')?.get(1..)) {
        path = inner;
    }
    path
}

/// The bare name of `symbol`, which demangles to `path`.
pub(super) fn bare(symbol: &str, path: &str) -> String {
    // A method that the trait provides is the trait's, for whichever type it was instantiated.
    let is_provided = v0_root(symbol).is_some_and(|root| root.starts_with('Y'));
    simplify(path, is_provided, MAX_NESTED_IMPLS)
}

fn simplify(path: &str, is_provided: bool, depth: usize) -> String {
    let owner = |ty, of_trait, is_provided| simplify(owner(ty, of_trait, is_provided), false, depth - 1);
    let mut name = String::with_capacity(path.len());
    for (index, component) in split(path, "::").enumerate() {
        let inner =
            component.strip_prefix('<').and_then(|inner| inner.strip_suffix('>')).filter(|_| depth > 0);
        match inner.map(|inner| (inner, inner.strip_prefix("impl "))) {
            Some((_, Some(header))) => {
                let mut sides = split(header, " for ");
                let (first, second) = (sides.next().unwrap_or_default(), sides.next());
                name = owner(second.unwrap_or(first), second.map(|_| first), false);
            }
            Some((inner, None)) if index == 0 => {
                let mut sides = split(inner, " as ");
                name = owner(sides.next().unwrap_or_default(), sides.next(), is_provided);
            }
            _ => push(&mut name, component),
        }
    }
    name
}

fn push(name: &mut String, component: &str) {
    let word = component.split(['<', '{']).next().unwrap_or_default();
    if !word.is_empty() {
        spelling::push(name, word);
    }
    match component[word.len()..].trim_start_matches('{') {
        made if made.starts_with("closure") => spelling::push(name, "{closure}"),
        made if made.contains("shim") && !made.starts_with('<') => spelling::push(name, "{shim}"),
        _ => {}
    }
}

/// What the methods of an impl are named after.
fn owner<'a>(ty: &'a str, of_trait: Option<&'a str>, is_provided: bool) -> &'a str {
    let ty = ty.strip_prefix("dyn ").unwrap_or(ty);
    let ty = split(ty, "+").next().unwrap_or_default().trim_end();
    let is_named = !is_provided && (is_path(ty) || ty.starts_with('<')) && !ty.ends_with('}');
    match of_trait {
        _ if is_named => ty,
        Some(of_trait) => of_trait,
        None if PRIMITIVES.contains(&ty) => ty,
        None if ty.starts_with('*') => "pointer",
        None if ty.starts_with('[') && split(&ty[1..], ";").nth(1).is_some() => "array",
        None if ty.starts_with('[') => "slice",
        None => ty,
    }
}

/// Whether `ty` starts with a crate, as no primitive, reference or type parameter does.
fn is_path(ty: &str) -> bool {
    ty.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_').starts_with("::")
}

/// Splits at each `separator` that is outside brackets.
fn split<'a>(text: &'a str, separator: &'a str) -> impl Iterator<Item = &'a str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let (text, mut at) = (rest.take()?, 0);
        while let Some(byte) = text.as_bytes().get(at) {
            if text.as_bytes()[at..].starts_with(separator.as_bytes()) {
                rest = Some(&text[at + separator.len()..]);
                break;
            }
            at += if b"<([{".contains(byte) { bracketed(&text[at..]) } else { 1 };
        }
        Some(&text[..at])
    })
}

/// The crate whose source has the function.
pub(super) fn crate_of(symbol: &str) -> Option<String> {
    let path = demangle(symbol)?;
    if let Some(name) = v0_root(symbol).and_then(crate_of_impl) {
        return Some(name.to_owned());
    }
    let first = |path: &str| path.split("::").next().unwrap_or_default().to_owned();
    let Some(header) = path.strip_prefix('<').filter(|_| v0_root(symbol).is_none()) else {
        return Some(first(if path.starts_with('<') { bare(symbol, &path) } else { path }.as_str()));
    };
    // An impl is in the crate of its type or of its trait, and the standard library knows no other crate.
    let sides = split(header, " as ")
        .map(|side| side.trim_start_matches('&').trim_start_matches("mut ").trim_start_matches("dyn "));
    sides.filter(|side| is_path(side)).map(first).min_by_key(|name| STANDARD_CRATES.contains(&name.as_str()))
}

/// v0 gives the path of the module that an impl stands in.
fn crate_of_impl(root: &str) -> Option<&str> {
    fn past_disambiguator(text: &str) -> &str {
        text.strip_prefix('s').and_then(|text| text.split_once('_')).map_or(text, |cut| cut.1)
    }
    let mut path = root;
    while let Some(inner) = path.strip_prefix(['M', 'X']) {
        path = innermost(past_disambiguator(inner));
    }
    let name = past_disambiguator(path.strip_prefix('C')?);
    let (length, name) = name.split_at(name.find(|c: char| !c.is_ascii_digit())?);
    name.strip_prefix('_').unwrap_or(name).get(..length.parse().ok()?)
}
