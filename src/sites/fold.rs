//! Decisions to sites, a batch of whole units at a time.

use super::attempts::{self, Histories};
use super::links::Links;
use super::{code, identity, verdict};
use crate::CountError;
use crate::data::{Detail, Needs, Role, Rows, Run};
use crate::machine::Lookup;

/// Takes the link-time units first, and then the compiled ones.
pub(crate) struct Folder {
    needs: Needs,
    pending: Run,
    /// Link-time units that `links` does not hold yet.
    arrived: Run,
    links: Links,
    linked: Lookup,
}

impl Folder {
    pub(crate) fn new(needs: Needs) -> Self {
        let (pending, arrived, links, linked) = Default::default();
        Self { needs, pending, arrived, links, linked }
    }

    pub(crate) fn add(&mut self, mut run: Run) -> Result<(), CountError> {
        let is_link: Vec<_> = run.units.iter().map(|(_, unit)| unit.link_time).collect();
        if is_link.contains(&true) && !is_link.contains(&false) {
            return self.arrived.absorb(run);
        } else if is_link.contains(&true) {
            self.arrived.absorb(run.extract(|unit| is_link[unit.index()]))?;
            run.rows.retain(|row, _| !is_link[row.unit.index()]);
            run.functions.retain(|function| !is_link[function.unit.index()]);
        }
        self.pending.absorb(run)
    }

    /// The decisions and functions of compiled units that wait to be folded.
    pub(crate) fn pending(&self) -> usize {
        self.pending.rows.len() + self.pending.functions.len()
    }

    /// The compiled units that were added since the last call, with their sites.
    pub(crate) fn take(&mut self) -> Result<Run, CountError> {
        if !self.arrived.origins.is_empty() {
            self.links.absorb(std::mem::take(&mut self.arrived))?;
            self.linked = Lookup::new(self.links.run.functions.clone());
        }
        let mut run = std::mem::take(&mut self.pending);
        if self.needs.sites > Rows::None {
            let mut histories = attempts::histories(&run, true);
            self.links.continue_histories(&mut run, &mut histories);
            add_sites(&mut run, histories);
            self.links.learn_reasons(&run);
            self.finish_sites(&mut run);
        }
        Ok(run)
    }

    /// The link-time units, with the sites that no compiled unit has. Call it after the last `take`.
    pub(crate) fn finish(mut self) -> Run {
        if self.needs.sites == Rows::None {
            return self.links.run;
        }
        let own = self.links.own_histories();
        add_sites(&mut self.links.run, own);
        self.links.lend_reasons();
        let mut run = std::mem::take(&mut self.links.run);
        self.finish_sites(&mut run);
        run
    }

    fn finish_sites(&self, run: &mut Run) {
        code::judge(run, &self.linked);
        tidy(run, self.needs.about_sites);
    }
}

/// Folds the findings about instructions too. They are many, and no run stores them as sites.
pub(crate) fn add_findings(run: &mut Run, detail: Detail) {
    let verdicts = std::mem::take(&mut run.sites);
    add_sites(run, attempts::histories(run, false));
    tidy(run, detail);
    run.sites.splice(..0, verdicts);
    run.sites.sort_by_key(|site| site.unit);
}

/// Gives stored sites their histories, from the run's rows and those of `links`.
pub(crate) fn add_histories(run: &mut Run, links: &mut Links) {
    let mut histories = attempts::histories(run, true);
    links.continue_histories(run, &mut histories);
    for index in 0..run.sites.len() {
        let site = &run.sites[index];
        if run[site.kind()].role == Role::Verdict {
            run.sites[index].history =
                histories.get(&(site.unit, site.attempts)).cloned().unwrap_or_default();
        }
    }
}

fn add_sites(run: &mut Run, histories: Histories) {
    run.sites = histories.into_iter().map(|(key, history)| verdict::site(run, key, history)).collect();
}

fn tidy(run: &mut Run, detail: Detail) {
    if detail < Detail::History {
        run.sites.iter_mut().for_each(|site| site.history = Vec::new());
    }
    if detail >= Detail::Identity {
        identity::identify(run);
    }
}
