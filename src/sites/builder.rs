//! Decisions to sites, a batch of whole units at a time.

use super::attempts::{self, Histories};
use super::links::Links;
use super::noted_measures;
use super::verdict::{self, OpenSite};
use super::without_remarks::Remarked;
use super::{code, identity};
use crate::CountError;
use crate::data::Batch;
use crate::machine::Lookup;

/// How far sites are built. Each includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Depth {
    #[default]
    Nothing,
    Verdicts,
    Sites,
    Histories,
}

/// Takes the link-time units first, and then the compiled ones.
#[derive(Default)]
pub(crate) struct SiteBuilder {
    depth: Depth,
    pending: Batch,
    /// Link-time units that `links` does not hold yet.
    arrived: Batch,
    links: Links,
    linked: Lookup,
    remarked: Remarked,
}

impl SiteBuilder {
    pub(crate) fn new(depth: Depth) -> Self {
        Self { depth, ..Self::default() }
    }

    pub(crate) fn add(&mut self, mut run: Batch) -> Result<(), CountError> {
        let is_link: Vec<_> = run.units.iter().map(|(_, unit)| unit.link_time).collect();
        if is_link.contains(&true) && !is_link.contains(&false) {
            return self.arrived.absorb(run);
        } else if is_link.contains(&true) {
            self.arrived.absorb(run.extract(|unit| is_link[unit.index()]))?;
            run.rows.retain(|row, _| !is_link[row.unit.index()]);
            run.tallies.retain(|tally| !is_link[tally.unit.index()]);
            run.functions.retain(|function| !is_link[function.unit.index()]);
        }
        self.pending.absorb(run)
    }

    /// The decisions and functions of compiled units that wait to be folded.
    pub(crate) fn pending(&self) -> usize {
        self.pending.rows.len() + self.pending.functions.len() + self.pending.tallies.len()
    }

    /// The compiled units that were added since the last call, with their sites.
    pub(crate) fn take(&mut self) -> Result<Batch, CountError> {
        if !self.arrived.origins.is_empty() {
            self.links.absorb(std::mem::take(&mut self.arrived))?;
            self.linked = Lookup::new(self.links.run.functions.clone());
        }
        let mut run = std::mem::take(&mut self.pending);
        noted_measures::add(&mut run);
        if self.depth > Depth::Nothing {
            let mut histories = attempts::histories(&run, true);
            self.links.continue_histories(&mut run, &mut histories);
            let sites = open(&mut run, histories, self.depth);
            self.links.learn_reasons(&run, &sites);
            let sites = code::judge(&mut run, sites, &self.linked, &mut self.remarked);
            close(&mut run, sites, self.depth);
        }
        Ok(run)
    }

    /// The link-time units, with the sites that no compiled unit has. Call it after the last `take`.
    pub(crate) fn finish(mut self) -> Batch {
        noted_measures::add(&mut self.links.run);
        if self.depth > Depth::Nothing {
            let own = self.links.own_histories();
            let mut sites = open(&mut self.links.run, own, self.depth);
            self.links.lend_reasons(&mut sites);
            let sites = code::judge(&mut self.links.run, sites, &self.linked, &mut self.remarked);
            close(&mut self.links.run, sites, self.depth);
        }
        self.links.run
    }
}

/// Makes sites of the findings about instructions too. They are many, and no run stores them as sites.
pub(crate) fn add_findings(run: &mut Batch, depth: Depth) {
    let sites = open(run, attempts::histories(run, false), depth);
    close(run, sites, depth);
    run.sites.sort_by_key(|site| site.unit);
}

/// Gives stored sites their histories, from the batch's decisions and those of `links`.
pub(crate) fn add_histories(run: &mut Batch, links: &mut Links) {
    let mut histories = attempts::histories(run, true);
    links.continue_histories(run, &mut histories);
    run.histories.extend(histories);
}

fn open(run: &mut Batch, histories: Histories, depth: Depth) -> Vec<OpenSite> {
    if depth == Depth::Histories {
        run.histories.extend(histories.clone());
    }
    histories.into_iter().map(|(key, history)| verdict::site(run, key, history)).collect()
}

fn close(run: &mut Batch, sites: Vec<OpenSite>, depth: Depth) {
    if depth == Depth::Verdicts {
        run.verdicts.extend(sites.into_iter().map(|open| open.site.verdict));
    } else {
        let sites = identity::identified(run, sites);
        run.sites.extend(sites);
    }
}
