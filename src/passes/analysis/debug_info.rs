//! What debug information says of the source: its language, whose code a line is, and its types.

use std::borrow::Cow;
use std::iter::successors;

use crate::Location;
use crate::passes::ir::{Inst, MetaId, Metadata, Module, Value};

/// Longer than any real chain of scopes, types or inlined calls, and what ends one that is a cycle.
const MAX_CHAIN: usize = 256;

/// Parts of the paths under which compilers and package managers keep other people's code.
const LIBRARIES: [&str; 7] = [
    "/usr/include/",
    "/include/c++/",
    "/lib/clang/",
    "/rustc/",
    "/rustlib/src/",
    "/rust/deps/",
    "/.cargo/registry/",
];

/// Whether a debug record gives the address of its variable, and not the value.
pub(crate) fn is_declare(module: &Module, record: &Inst) -> bool {
    match module.function_index(record.operand(0)) {
        Some(callee) => module.functions[callee].name == "llvm.dbg.declare",
        None => record.prefix(0).starts_with("#dbg_declare("),
    }
}

/// The variable of a debug record.
pub(crate) fn variable(record: &Inst) -> Option<MetaId> {
    record
        .operands
        .iter()
        .find_map(|operand| if let Value::Node(node) = operand.value { Some(node) } else { None })
}

/// The node, its type, and what that is another name for, up to the first that has a size.
fn sized_type(metadata: &Metadata, node: MetaId) -> Option<MetaId> {
    let under =
        |&id: &MetaId| metadata.node_field(id, "type").or_else(|| metadata.node_field(id, "baseType"));
    let ends = |&id: &MetaId| metadata.field(id, "size").is_some() || is_pointer(metadata, id);
    successors(Some(node), under).take(MAX_CHAIN).find(ends)
}

fn is_pointer(metadata: &Metadata, ty: MetaId) -> bool {
    metadata
        .field(ty, "tag")
        .is_some_and(|tag| tag.ends_with("pointer_type") || tag.ends_with("reference_type"))
}

fn number(metadata: &Metadata, node: MetaId, key: &str) -> Option<u64> {
    metadata.field(node, key)?.parse().ok()
}

/// Of a variable or a type.
pub(crate) fn size_in_bits(metadata: &Metadata, node: MetaId) -> Option<u64> {
    number(metadata, sized_type(metadata, node)?, "size")
}

/// Whether a location, a variable or a type is in a standard library or an installed package.
pub(crate) fn is_in_library(metadata: &Metadata, node: MetaId) -> bool {
    let scopes = successors(Some(node), |&scope| metadata.node_field(scope, "scope"));
    let Some(file) = scopes.take(MAX_CHAIN).find_map(|scope| metadata.node_field(scope, "file")) else {
        return false;
    };
    let [folder, name] =
        ["directory", "filename"].map(|key| metadata.string_field(file, key).unwrap_or_default());
    let path = if name.starts_with('/') { name } else { Cow::Owned(format!("{folder}/{name}")) };
    LIBRARIES.iter().any(|part| path.contains(part))
}

/// The place of a location or, if that is in a library, of the user's call that it was inlined at.
pub(crate) fn users_place(metadata: &Metadata, location: MetaId) -> Option<Location> {
    if metadata.inlined_at(location).is_none() {
        return metadata.location(location);
    }
    let mut calls = successors(Some(location), |&inner| metadata.inlined_at(inner)).take(MAX_CHAIN);
    metadata.location(calls.find(|&call| !is_in_library(metadata, call)).unwrap_or(location))
}

/// The library function that the user's code called, if this location was inlined from one.
pub(crate) fn library_call<'a>(metadata: &Metadata<'a>, location: MetaId) -> Option<Cow<'a, str>> {
    let calls = successors(Some(location), |&inner| metadata.inlined_at(inner)).take(MAX_CHAIN);
    let is_inlined_library =
        |&call: &MetaId| metadata.inlined_at(call).is_some() && is_in_library(metadata, call);
    let outermost = calls.take_while(is_inlined_library).last()?;
    let scopes = successors(Some(outermost), |&scope| metadata.node_field(scope, "scope"));
    metadata.string_field(scopes.take(MAX_CHAIN).find(|&scope| metadata.is(scope, "!DISubprogram"))?, "name")
}

/// If a variable, a member or a type is a pointer: what it points at, and whether it is a reference.
pub(crate) fn pointee(metadata: &Metadata, node: MetaId) -> Option<(MetaId, bool)> {
    let pointer = sized_type(metadata, node).filter(|&ty| is_pointer(metadata, ty))?;
    let is_reference = metadata.field(pointer, "tag")?.ends_with("reference_type")
        || metadata.field(pointer, "name").is_some_and(|name| name.starts_with("\"&"));
    Some((metadata.node_field(pointer, "baseType")?, is_reference))
}

/// The way from an object to one of its parts.
pub(crate) struct Members<'a> {
    pub(crate) names: Vec<Cow<'a, str>>,
    /// The type of the part. `None` if it is within a library's type, whose members the user does not write.
    pub(crate) ty: Option<MetaId>,
}

/// `None` if no member holds the bit at `offset` in a variable or type, as in an array.
pub(crate) fn members<'a>(metadata: &Metadata<'a>, node: MetaId, mut offset: u64) -> Option<Members<'a>> {
    let (mut ty, mut names) = (sized_type(metadata, node)?, Vec::new());
    for _ in 0..MAX_CHAIN {
        let outermost =
            successors(Some(ty), |&scope| metadata.node_field(scope, "scope")).take(MAX_CHAIN).last()?;
        let is_standard = metadata.is(outermost, "!DINamespace")
            && metadata
                .string_field(outermost, "name")
                .is_some_and(|name| ["std", "core", "alloc"].contains(&&*name));
        let Some(elements) = metadata.node_field(ty, "elements") else {
            return (offset == 0).then_some(Members { names, ty: Some(ty) });
        };
        if is_standard || is_in_library(metadata, ty) {
            return Some(Members { names, ty: None });
        }
        let holds = |member: MetaId| {
            let tag = metadata
                .field(member, "tag")
                .filter(|tag| tag.ends_with("member") || tag.ends_with("inheritance"));
            let is_static =
                metadata.field(member, "flags").is_some_and(|flags| flags.contains("StaticMember"));
            let within = offset.checked_sub(number(metadata, member, "offset").unwrap_or(0))?;
            (tag.is_some() && !is_static && within < size_in_bits(metadata, member)?)
                .then_some((member, within))
        };
        let member;
        (member, offset) = metadata.items(elements).filter_map(MetaId::parse).find_map(holds)?;
        names.extend(metadata.string_field(member, "name"));
        ty = sized_type(metadata, metadata.node_field(member, "baseType")?)?;
    }
    None
}
