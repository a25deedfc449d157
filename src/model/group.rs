//! Counts by any keys.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use strum::{Display, EnumString, VariantArray};

use super::view::Hidden;
use crate::data::{Catalog, Filter, Unit};
use crate::{Count, CountError, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub(crate) enum Key {
    Origin,
    Family,
    Topic,
    Pass,
    Kind,
    Outcome,
    Category,
    Program,
    Unit,
    File,
    Function,
    Callee,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantArray, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub(crate) enum Order {
    Name,
    Count,
    Sites,
    Hotness,
    Share,
}

/// A group's value for each key. `None` where it is not grouped by that key, or the value is unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Labels {
    pub(crate) origin: Option<String>,
    pub(crate) family: Option<crate::data::Family>,
    pub(crate) topic: Option<String>,
    pub(crate) pass: Option<String>,
    pub(crate) outcome: Option<Outcome>,
    pub(crate) kind: Option<String>,
    pub(crate) detail: Option<String>,
    pub(crate) category: Option<String>,
    pub(crate) program: Option<String>,
    pub(crate) unit: Option<String>,
    pub(crate) file: Option<String>,
    pub(crate) function: Option<String>,
    pub(crate) callee: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Totals {
    /// Emissions.
    pub(crate) count: Count,
    /// Sites whose final verdict is in this group. `None` where there are no decisions to fold.
    pub(crate) sites: Option<u64>,
    /// The sum of those sites' hotness.
    pub(crate) hotness: Option<u128>,
    /// The sum of their shares of a profile.
    pub(crate) share: Option<f64>,
    pub(crate) is_maximum: bool,
    pub(crate) description: String,
}

#[derive(Debug, Default)]
pub(crate) struct Groups {
    pub(crate) keys: Vec<Key>,
    pub(crate) rows: IndexMap<Labels, Totals, FxBuildHasher>,
    pub(crate) hidden: Hidden,
    /// Counters left out because they are maxima, and the keys would have summed them with others.
    pub(crate) maxima: usize,
    /// Counters left out because the filter asks about decisions, and they have none.
    pub(crate) unplaced: usize,
}

/// `asked`, and the keys without which its groups would add up unlike things.
pub(crate) fn implied(asked: &[Key]) -> Vec<Key> {
    let mut keys = Vec::new();
    let with_kind = [Key::Pass, Key::Kind, Key::Outcome, Key::Category];
    for key in asked.iter().chain(&[Key::Outcome]) {
        for &key in if *key == Key::Kind { &with_kind[..] } else { std::slice::from_ref(key) } {
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
    }
    keys
}

/// Whether groups by `asked` would add an embedder's measure to other notes, as spills to visits.
pub(crate) fn needs_kind(runs: &[&Catalog], filter: &Filter, asked: &[Key]) -> bool {
    let has_measure =
        |run: &&Catalog| run.kinds().any(|(id, kind)| kind.better.is_some() && filter.takes_kind(run, id));
    !asked.is_empty() && runs.iter().any(has_measure)
}

pub(super) fn add<T: std::ops::Add<Output = T>>(a: Option<T>, b: Option<T>) -> Option<T> {
    a.into_iter().chain(b).reduce(T::add)
}

impl Groups {
    pub(super) fn add(&mut self, labels: Labels, more: Totals) -> Result<(), CountError> {
        let Some(totals) = self.rows.get_mut(&labels) else {
            self.rows.insert(labels, more);
            return Ok(());
        };
        totals.count = if totals.is_maximum {
            totals.count.max(more.count)
        } else {
            totals.count.checked_add(more.count)?
        };
        totals.sites = add(totals.sites, more.sites);
        totals.hotness = add(totals.hotness, more.hotness);
        totals.share = add(totals.share, more.share);
        Ok(())
    }

    /// The same counts, with the groups merged that `relabel` names alike.
    pub(crate) fn relabelled(&self, relabel: impl Fn(Labels) -> Labels) -> Result<Self, CountError> {
        let mut groups = Self { keys: self.keys.clone(), rows: IndexMap::default(), ..*self };
        for (labels, totals) in &self.rows {
            groups.add(relabel(labels.clone()), totals.clone())?;
        }
        Ok(groups)
    }

    /// Without an order, kinds stay with their pass, and the largest groups come first.
    pub(crate) fn sort(&mut self, order: Option<Order>) {
        self.rows.sort_keys();
        let by_pass = self.keys.iter().find(|key| **key != Key::Origin) == Some(&Key::Pass);
        self.rows.sort_by_cached_key(|labels, totals| {
            let section = (order.is_none() && by_pass)
                .then(|| (labels.origin.clone(), labels.pass.clone(), labels.outcome));
            let weight = match order {
                Some(Order::Name) => (None, Count::ZERO),
                Some(Order::Sites) => (totals.sites.map(u128::from), totals.count),
                Some(Order::Hotness) => (totals.hotness, totals.count),
                Some(Order::Share) => (totals.share.map(|share| share.to_bits().into()), totals.count),
                Some(Order::Count) | None => (None, totals.count),
            };
            (section, Reverse(weight))
        });
    }
}

impl Key {
    /// Whether only a decision has a value for it, and a bare counter has none.
    pub(crate) fn is_of_decisions(self) -> bool {
        matches!(self, Self::Program | Self::Unit | Self::File | Self::Function | Self::Callee)
    }
}

impl Labels {
    /// These, or if the keys ask for it, one copy for each program that `unit` is in.
    pub(super) fn in_programs(self, keys: &[Key], unit: &Unit) -> Vec<Self> {
        match keys.contains(&Key::Program) {
            true => unit
                .program_names()
                .map(|name| Self { program: Some(name.to_owned()), ..self.clone() })
                .collect(),
            false => vec![self],
        }
    }

    /// A kind comes with its finer reason.
    pub(crate) fn get(&self, key: Key) -> Option<String> {
        match key {
            Key::Origin => self.origin.clone(),
            Key::Family => self.family.map(|family| family.to_string()),
            Key::Topic => self.topic.clone(),
            Key::Pass => self.pass.clone(),
            Key::Kind => {
                self.kind.iter().chain(&self.detail).cloned().reduce(|kind, detail| kind + "/" + &detail)
            }
            Key::Outcome => self.outcome.map(|outcome| outcome.to_string()),
            Key::Category => self.category.clone(),
            Key::Program => self.program.clone(),
            Key::Unit => self.unit.clone(),
            Key::File => self.file.clone(),
            Key::Function => self.function.clone(),
            Key::Callee => self.callee.clone(),
        }
    }
}
