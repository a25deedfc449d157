//! The sizes of a file's variables and constants, and of what has no name in each section.

use std::collections::BTreeMap;

use object::{Object, ObjectSection};
use rustc_hash::FxHashMap;

use super::image::{Image, is_data};
use super::symbols::is_made_up;
use crate::data::Function;
use crate::data::measure::Basis;

/// Sections that start like this hold tables for the linker, the loader or the unwinder, and none of the program's data.
const TABLES: [&str; 16] = [
    ".eh_frame",
    ".gcc_except",
    ".got",
    ".interp",
    ".note",
    ".ARM.",
    ".relro",
    ".debug",
    ".pdata",
    ".xdata",
    "__eh_frame",
    "__gcc_except",
    "__got",
    "__la_symbol_ptr",
    "__compact_unwind",
    "__unwind_info",
];

pub(super) fn of(image: &Image) -> Vec<Function> {
    let counts = |name: &str| !TABLES.iter().any(|start| name.starts_with(start));
    let sections =
        image.file.sections().filter(|section| is_data(section.kind()) && section.name().is_ok_and(counts));
    let mut rests: FxHashMap<_, _> =
        sections.map(|it| (it.index(), (family(it.name().unwrap_or_default()), it.size()))).collect();
    let mut data = Vec::new();
    for variable in image.variables.iter().filter(|variable| !is_made_up(&variable.names[0])) {
        let Some((_, rest)) = rests.get_mut(&variable.section) else { continue };
        *rest = rest.saturating_sub(variable.size);
        let mut datum = Function::new(Basis::Data, &variable.names[0], variable.size);
        datum.body.is_merged = variable.is_weak;
        datum.body.aliases = variable.names[1..].iter().map(|name| (**name).into()).collect();
        data.push(datum);
    }
    let mut unnamed = BTreeMap::<_, u64>::new();
    for (family, rest) in rests.into_values().filter(|&(_, rest)| rest > 0) {
        unnamed.entry(family).and_modify(|sum| *sum = sum.saturating_add(rest)).or_insert(rest);
    }
    data.extend(
        unnamed.into_iter().map(|(family, bytes)| Function::new(Basis::Data, &format!("({family})"), bytes)),
    );
    data
}

/// `.rodata` for `.rodata.str1.1`.
fn family(section: &str) -> String {
    let end = section.char_indices().skip(1).find(|&(_, c)| c == '.' || c == '$');
    section[..end.map_or(section.len(), |(at, _)| at)].to_owned()
}
