//! The machine code: each body with its inline tree, and the measures that changed.

use serde::Serialize;

use super::blocks::is_default;
use super::files::At;
use super::tables::Tables;
use crate::data::function::Text;
use crate::data::measure::STACK;
use crate::data::{Function, Place, UnitId};
use crate::model::diff::measures::Measured;

#[derive(Serialize)]
pub(super) struct BodyEntry {
    name: usize,
    unit: usize,
    at: At,
    #[serde(skip_serializing_if = "is_default")]
    bytes: Option<u64>,
    /// An embedder's measures.
    #[serde(skip_serializing_if = "is_default")]
    own: Vec<(&'static str, u64)>,
    #[serde(skip_serializing_if = "is_default")]
    stack: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    checks: usize,
    #[serde(skip_serializing_if = "is_default")]
    share: Option<f32>,
}

#[derive(Serialize)]
pub(super) struct Tree {
    inlined: Vec<Node>,
    calls: Vec<Node>,
}

#[derive(Serialize)]
struct Node {
    name: usize,
    at: At,
    /// An entry of `inlined`.
    #[serde(skip_serializing_if = "is_default")]
    within: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    bytes: Option<u64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct MeasureEntry {
    name: &'static str,
    function: usize,
    at: At,
    #[serde(skip_serializing_if = "is_default")]
    old: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    new: Option<u64>,
    is_worse: bool,
    is_of_loop: bool,
}

impl<'r> Tables<'r> {
    pub(super) fn body(&mut self, function: &'r Function) -> (BodyEntry, Tree) {
        let (unit, body) = (Some(function.unit), &function.body);
        let mut node = |name: &str, at, within, bytes| Node {
            name: self.name(name, unit, ""),
            at: self.place(unit, at),
            within,
            bytes,
        };
        let tree = Tree {
            inlined: body
                .inlined
                .iter()
                .map(|it| node(&it.function, &it.at, it.within, Some(it.bytes)))
                .collect(),
            calls: body
                .calls
                .iter()
                .map(|it| node(it.callee.as_deref().unwrap_or(""), &it.at, it.within, None))
                .collect(),
        };
        let entry = BodyEntry {
            name: self.name(&function.symbol, unit, ""),
            unit: function.unit.index(),
            at: self.place(unit, &function.at),
            bytes: function.is_code().then_some(function.bytes),
            own: if function.is_code() { Vec::new() } else { function.measures.clone() },
            stack: function.measure(STACK),
            checks: function.body.checks.len(),
            share: function.share.map(|share| share.part),
        };
        (entry, tree)
    }

    pub(super) fn measure(&mut self, measured: &'r Measured) -> MeasureEntry {
        let ([old, new], at) = (measured.values, self.place(None, &measured.at));
        MeasureEntry {
            name: measured.name,
            function: self.name(measured.function.as_deref().unwrap_or(""), None, &measured.at.file),
            // A function that is gone has its line in the base's source, which the page does not hold.
            at: if new.is_some() { at } else { (at.0, 0, 0) },
            old,
            new,
            is_worse: measured.is_worse(),
            is_of_loop: measured.site.is_some(),
        }
    }

    fn place(&mut self, unit: Option<UnitId>, at: &'r Place<Text>) -> At {
        self.files.at(unit, Place { file: &at.file, line: at.line, column: at.column })
    }
}
