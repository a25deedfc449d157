//! Counts by any keys. Without a filter, the groups of a counter add up to it exactly: what has no
//! decision to place it goes to a group whose unit, file and function are unknown.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use strum::{Display, EnumString, VariantArray};

use super::site::{self, Site};
use super::view::{Hidden, View};
use crate::run::{ClassId, Row, Run, Sym, UnitId};
use crate::{Category, Count, CountError, Merge, Outcome};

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
}

/// A group's value for each key. `None` where it is not grouped by that key, or the value is unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Labels {
    pub(crate) origin: Option<String>,
    pub(crate) family: Option<crate::run::Family>,
    pub(crate) topic: Option<String>,
    pub(crate) pass: Option<String>,
    pub(crate) outcome: Option<Outcome>,
    pub(crate) kind: Option<String>,
    pub(crate) detail: Option<String>,
    pub(crate) category: Option<Category>,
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

/// A group before its ids are turned into text.
type Cell = (ClassId, Option<UnitId>, [Sym; 3]);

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

/// Emissions, and the sites that they fold into.
pub(crate) fn group(run: &Run, view: &View, keys: &[Key]) -> Result<Groups, CountError> {
    let selection = view.on(run);
    tabulate(run, view, keys, &site::fold(run, |class| selection.shows_class(class)))
}

/// Emissions alone.
pub(crate) fn count(run: &Run, view: &View, keys: &[Key]) -> Result<Groups, CountError> {
    tabulate(run, view, keys, &[])
}

fn tabulate(run: &Run, view: &View, keys: &[Key], sites: &[Site]) -> Result<Groups, CountError> {
    let has = |key| keys.contains(&key);
    let cell_of = |row: &Row| {
        let names = [(Key::File, row.site.file), (Key::Function, row.function), (Key::Callee, row.callee)];
        (
            row.class,
            has(Key::Unit).then_some(row.unit),
            names.map(|(key, sym)| if has(key) { sym } else { Sym::NONE }),
        )
    };
    let mut groups = Groups { keys: keys.to_vec(), ..Groups::default() };
    let mut selection = view.on(run);
    let mut cells = IndexMap::<Cell, Totals, FxBuildHasher>::default();
    let mut placed = vec![0_u128; run.counters.len()];
    for (row, &emissions) in &run.rows {
        placed[row.class.index()] += u128::from(emissions);
        if selection.shows(row, emissions) {
            let totals = cells.entry(cell_of(row)).or_default();
            totals.count = totals.count.checked_add(emissions)?;
            totals.sites = (run[row.class].outcome != Outcome::Note).then_some(0);
        }
    }
    for (id, _, tally) in run.classes().filter(|(_, class, _)| view.filter.takes_class(run, class)) {
        let rest = tally.count.checked_sub(Count::from_u128(placed[id.index()]))?;
        let is_placed = keys.iter().any(|key| key.is_of_decisions());
        if view.filter.needs_rows() {
            groups.unplaced += usize::from(rest > 0);
        } else if (rest > 0 || (tally.count == 0 && !is_placed))
            && selection.shows_counted(id, rest.to_u128())
        {
            let totals = cells.entry((id, None, [Sym::NONE; 3])).or_default();
            totals.count = totals.count.checked_add(rest)?;
        }
    }
    for site in sites {
        if selection.takes(site.verdict) && !selection.hides_place(site.verdict) {
            let totals = cells.entry(cell_of(site.verdict)).or_default();
            totals.sites = add(totals.sites, Some(1));
            totals.hotness = add(totals.hotness, site.hotness().map(u128::from));
        }
    }
    for (cell, mut totals) in cells {
        let tally = run.tally(cell.0);
        totals.is_maximum = tally.merge == Merge::Max;
        if has(Key::Kind) {
            totals.description.clone_from(&tally.description);
        } else if totals.is_maximum {
            groups.maxima += 1;
            continue;
        }
        groups.add(labels(run, keys, cell), totals)?;
    }
    groups.hidden = selection.hidden;
    Ok(groups)
}

fn labels(run: &Run, keys: &[Key], (class, unit, [file, function, callee]): Cell) -> Labels {
    let (class, has) = (&run[class], |key| keys.contains(&key));
    let text = |sym| run.strings.get(sym).map(str::to_owned);
    Labels {
        origin: has(Key::Origin).then(|| run[class.origin].label()),
        family: has(Key::Family).then(|| run[class.origin].family),
        topic: has(Key::Topic).then(|| class.topic.clone()),
        pass: has(Key::Pass).then(|| class.pass.clone()),
        outcome: has(Key::Outcome).then_some(class.outcome),
        kind: has(Key::Kind).then(|| class.kind.clone()),
        detail: class.detail.clone().filter(|_| has(Key::Kind)),
        category: has(Key::Category).then_some(class.category),
        unit: unit.map(|unit| run[unit].name.clone()),
        file: text(file),
        function: text(function),
        callee: text(callee),
    }
}

fn add<T: std::ops::Add<Output = T>>(a: Option<T>, b: Option<T>) -> Option<T> {
    a.into_iter().chain(b).reduce(T::add)
}

impl Groups {
    fn add(&mut self, labels: Labels, more: Totals) -> Result<(), CountError> {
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
                Some(Order::Count) | None => (None, totals.count),
            };
            (section, Reverse(weight))
        });
    }
}

impl Key {
    /// Whether only a decision has a value for it, and a bare counter has none.
    pub(crate) fn is_of_decisions(self) -> bool {
        matches!(self, Self::Unit | Self::File | Self::Function | Self::Callee)
    }
}

impl Labels {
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
            Key::Category => self.category.map(|category| category.to_string()),
            Key::Unit => self.unit.clone(),
            Key::File => self.file.clone(),
            Key::Function => self.function.clone(),
            Key::Callee => self.callee.clone(),
        }
    }
}
