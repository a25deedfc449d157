//! From a batch's rows, whose text is interned, to plain values. Values of one batch share their text.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::decision::{Argument, Decision, Reason, Step, UnitInfo};
use super::function::Function;
use super::site::{Site, SiteInfo};
use crate::data::function::Text;
use crate::data::{
    self, Args, Batch, FileError, Filter, KindId, Place, Role, Roles, Row, Sym, UnitId, Value,
};
use crate::model::view::Hidden;
use crate::store::{Question, Source};

pub(crate) struct Resolver<'b> {
    batch: &'b Batch,
    texts: FxHashMap<Sym, Text>,
    args: FxHashMap<Args, Arc<[Argument]>>,
    reasons: FxHashMap<KindId, Arc<Reason>>,
    units: FxHashMap<UnitId, Arc<UnitInfo>>,
}

/// The first entries of a list.
pub(crate) struct Listing<T> {
    pub(crate) entries: Vec<T>,
    /// How many there are in all.
    pub(crate) total: usize,
    pub(crate) hidden: Hidden,
}

/// The histories of some sites.
#[derive(Default)]
pub(crate) struct Histories(FxHashMap<(UnitId, u64), Vec<Decision>>);

impl<'b> Resolver<'b> {
    pub(crate) fn new(batch: &'b Batch) -> Self {
        let (texts, args, reasons, units) = Default::default();
        Self { batch, texts, args, reasons, units }
    }

    pub(crate) fn info(&mut self, site: &data::Site) -> SiteInfo {
        SiteInfo {
            id: site.id,
            unit: self.unit(site.unit),
            history_key: site.history_key(),
            reasons: site.reasons.iter().map(|&kind| self.reason(kind)).collect(),
            function: self.text(site.key.function),
            callee: self.text(site.key.callee),
            names: site.names.map(|name| self.text(name)),
            region: self.text(site.key.region),
            number: if self.batch.origin_of(site.kind()).family == data::Family::REGISTRY {
                site.key.number
            } else {
                0
            },
            at: self.place(site.key.at),
            figures: self.args(site.figures),
            hotness: site.hotness,
            is_accepted: site.is_accepted,
            in_code: site.in_code,
            evidence: self.text(site.evidence),
            share: site.share,
        }
    }

    /// For a batch that was read with its histories.
    pub(crate) fn site(&mut self, site: &data::Site) -> Site {
        Site { info: self.info(site), history: self.history(site.history_key()) }
    }

    pub(crate) fn decision(&mut self, row: &Row, count: u64) -> Decision {
        let chain = self.batch.strings[row.chain].iter();
        Decision {
            chain: chain
                .map(|step| Step { function: self.text(step.function), at: self.place(step.at) })
                .collect(),
            reason: self.reason(row.kind),
            unit: self.unit(row.unit),
            function: self.text(row.function),
            callee: self.text(row.callee),
            at: self.place(row.at),
            site_at: self.place(row.site.at),
            message: self.text(row.message),
            args: self.args(row.args),
            count,
            hotness: row.hotness,
        }
    }

    pub(crate) fn function(&mut self, function: &data::Function) -> Function {
        Function { code: function.clone(), unit: self.unit(function.unit) }
    }

    fn history(&mut self, key: (UnitId, u64)) -> Vec<Decision> {
        self.batch
            .histories
            .get(&key)
            .into_iter()
            .flatten()
            .map(|(row, count)| self.decision(row, *count))
            .collect()
    }

    fn text(&mut self, sym: Sym) -> Text {
        self.texts.entry(sym).or_insert_with(|| self.batch.strings[sym].into()).clone()
    }

    fn place(&mut self, Place { file, line, column }: Place) -> Place<Text> {
        Place { file: self.text(file), line, column }
    }

    fn args(&mut self, args: Args) -> Arc<[Argument]> {
        if let Some(known) = self.args.get(&args) {
            return known.clone();
        }
        let batch = self.batch;
        let argument = |arg: &data::Arg| {
            let value = if let Value::Text(text) = arg.value {
                self.text(text)
            } else {
                batch.strings.text(arg.value).into()
            };
            Argument { key: self.text(arg.key), value, at: self.place(arg.at) }
        };
        let made = batch.strings[args].iter().map(argument).collect();
        self.args.entry(args).or_insert(made).clone()
    }

    fn reason(&mut self, id: KindId) -> Arc<Reason> {
        let made =
            || Reason { id, kind: self.batch[id].clone(), origin: self.batch.origin_of(id).clone() }.into();
        self.reasons.entry(id).or_insert_with(made).clone()
    }

    fn unit(&mut self, id: UnitId) -> Arc<UnitInfo> {
        self.units.entry(id).or_insert_with(|| UnitInfo::new(id, &self.batch[id]).into()).clone()
    }
}

impl Histories {
    /// Reads only the batches that hold these sites.
    pub(crate) fn read<'s>(
        source: &Source,
        sites: impl Iterator<Item = &'s SiteInfo> + Clone,
    ) -> Result<Self, FileError> {
        let has_findings = sites.clone().any(|site| site.kind().role != Role::Verdict);
        let (keys, all) = (BTreeSet::from_iter(sites.map(|site| site.history_key)), [Filter::default()]);
        let mut histories = Self::default();
        if keys.is_empty() {
            return Ok(histories);
        }
        let mut reader = source
            .reader(&[Question::Histories(if has_findings { Roles::All } else { Roles::Verdicts })], &all)?;
        for (index, units) in source.batches().into_iter().enumerate() {
            let wanted: Vec<_> =
                units.into_iter().flat_map(|unit| keys.range((unit, 0)..=(unit, u64::MAX))).collect();
            if !wanted.is_empty() {
                let batch = reader.load(&[index])?;
                let mut resolver = Resolver::new(&batch);
                let found = wanted.into_iter().filter(|key| batch.histories.contains_key(key));
                histories.0.extend(found.map(|&key| (key, resolver.history(key))));
            }
        }
        Ok(histories)
    }

    pub(crate) fn site(&self, info: &SiteInfo) -> Site {
        Site { info: info.clone(), history: self.0.get(&info.history_key).cloned().unwrap_or_default() }
    }

    pub(crate) fn standing(&self, site: &SiteInfo) -> Option<&Decision> {
        site.standing(self.0.get(&site.history_key)?)
    }
}

impl<T> Default for Listing<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), total: 0, hidden: Hidden::default() }
    }
}
