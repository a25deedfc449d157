//! One function of the machine code.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::decision::UnitInfo;
use crate::data;
use crate::data::function::Text;
use crate::data::measure::Basis;
use crate::names::symbol;

/// One body in the machine code.
#[derive(Clone, Debug)]
pub struct Function {
    pub(crate) code: data::Function,
    pub(crate) unit: Arc<UnitInfo>,
}

impl Function {
    /// Its symbol.
    pub fn symbol(&self) -> &str {
        &self.code.symbol
    }

    /// Its qualified name in the source, without template arguments or parameters.
    pub fn name(&self) -> String {
        symbol::bare(&self.code.symbol)
    }

    /// A measure such as `bytes`, `stack`, `instructions` or `spills`, if it is known.
    pub fn measure(&self, name: &str) -> Option<u64> {
        self.code.measure(name)
    }

    /// Its own part of the run time, from 0 to 1, in a run that was opened with a profile.
    pub fn share(&self) -> Option<f32> {
        self.code.share.map(|share| share.part)
    }

    /// The callee of each call that it still makes. `None` is an indirect call.
    pub fn calls(&self) -> impl Iterator<Item = Option<&str>> {
        self.code.body.calls.iter().map(|call| call.callee.as_deref())
    }
}

impl Serialize for Function {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'f> {
            #[serde(skip_serializing_if = "Option::is_none")]
            function: Option<&'f str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            symbol: Option<&'f str>,
            measures: BTreeMap<&'static str, Option<u64>>,
            aliases: &'f [Text],
            programs: &'f [Text],
            fate: &'static str,
            calls: BTreeMap<&'f str, usize>,
            indirect_calls: usize,
            inlined_calls: usize,
            share: Option<f32>,
            file: Option<&'f str>,
            line: Option<u32>,
            unit: &'f str,
        }
        let (mut calls, at) = (BTreeMap::new(), self.code.at.fields());
        self.calls().flatten().for_each(|callee| *calls.entry(callee).or_default() += 1);
        let fields = Fields {
            function: (self.code.basis != Basis::Data).then(|| self.symbol()),
            symbol: (self.code.basis == Basis::Data).then(|| self.symbol()),
            measures: self.code.all_measures(),
            aliases: &self.code.body.aliases,
            programs: &self.code.programs,
            fate: self.code.fate.into(),
            calls,
            indirect_calls: self.calls().filter(Option::is_none).count(),
            inlined_calls: self.code.body.inlined.len(),
            share: self.share(),
            file: at.file,
            line: at.line,
            unit: &self.unit.name,
        };
        fields.serialize(to)
    }
}
