//! All that the report holds of a run: every site with its history, the functions, the counts, and what changed.

use std::slice;

use rustc_hash::FxHashSet;

use super::diff::{self, Diff};
use super::distributions::{self, Distributions};
use super::group::{Groups, Key};
use super::view::View;
use super::why::Definitions;
use super::{Handle, Histories, QueryError, Resolver, Site, sites, tabulate};
use crate::data::{self, Batch, Catalog, Roles};
use crate::store::Question;

const BY_KIND: [Key; 5] = [Key::Origin, Key::Family, Key::Pass, Key::Kind, Key::Outcome];

pub(crate) struct Contents {
    pub(crate) catalog: Catalog,
    /// In the order of `sites`, each with whether it is in a system header that a table hides.
    pub(crate) sites: Vec<(Site, bool)>,
    /// How many sites there are before the limit.
    pub(crate) site_total: usize,
    /// False for a run of counters, whatever the filter takes.
    pub(crate) has_sites: bool,
    pub(crate) functions: Vec<data::Function>,
    /// By kind, for the base if there is one, and then for the run.
    pub(crate) counts: Vec<Groups>,
    pub(crate) distributions: Distributions,
    pub(crate) diff: Option<Diff>,
    /// Of the changed sites that are not among `sites`.
    pub(crate) histories: Histories,
    pub(crate) definitions: Definitions,
}

pub(crate) fn gather(
    run: &Handle,
    base: Option<&Handle>,
    view: &View,
    limit: usize,
) -> Result<Contents, QueryError> {
    let roles = if view.everything { Roles::All } else { view.site_roles() };
    let questions = |roles| [Question::Histories(roles), Question::Functions];
    let sides = match base {
        Some(base) => diff::open([base, run], view, &BY_KIND, [&[], &questions(roles)])?.to_vec(),
        None => vec![view.open(
            run,
            &[&questions(roles)[..], tabulate::count_question(view, &BY_KIND).as_slice()].concat(),
        )?],
    };
    let source = sides[sides.len() - 1];
    let whole = View { everything: true, with_system: true, ..view.clone() };
    let mut contents = Contents {
        catalog: source.catalog.clone(),
        sites: Vec::new(),
        site_total: 0,
        has_sites: source.has_sites(roles),
        functions: Vec::new(),
        counts: sides.iter().map(|side| tabulate::count(side, &whole, &BY_KIND)).collect::<Result<_, _>>()?,
        distributions: distributions::side_by_side(&sides, &view.filter, &[])?,
        diff: base.map(|_| diff::diff([sides[0], source], view, &[Key::Kind])).transpose()?,
        histories: Histories::default(),
        definitions: Definitions::default(),
    };
    source.each(
        &questions(view.narrowed(roles, &source.catalog)),
        slice::from_ref(&view.filter),
        |batch| {
            contents.add(batch, view);
            Ok::<_, QueryError>(())
        },
    )?;
    contents.finish(limit);
    let listed: FxHashSet<_> =
        contents.sites.iter().map(|(site, _)| (site.info.unit.id, site.info.id)).collect();
    let changes = contents.diff.iter().flat_map(|diff| &diff.sites).flat_map(|sites| &sites.changes);
    let unlisted = changes
        .filter_map(|it| it.sites[1].as_ref())
        .filter(|site| !listed.contains(&(site.unit.id, site.id)));
    contents.histories = Histories::read(source, unlisted)?;
    Ok(contents)
}

impl Contents {
    fn add(&mut self, batch: &Batch, view: &View) {
        let (mut selection, mut resolver, filter) = (view.on(batch), Resolver::new(batch), &view.filter);
        for site in &batch.sites {
            self.sites.extend(
                selection.takes_site(site).then(|| (resolver.site(site), selection.hides_place(&site.key))),
            );
        }
        let is_taken = |it: &&data::Function| {
            it.is_code() && filter.takes_function(batch, it) && filter.takes_share(it.share)
        };
        self.functions.extend(batch.functions.iter().filter(is_taken).cloned());

        let deciding = batch.sites.iter().map(|site| (&batch.strings[site.key.function], site.unit));
        let bodies = batch.functions.iter().map(|function| (&*function.symbol, function.unit));
        for (symbol, unit) in bodies.chain(deciding).filter(|&(_, unit)| !batch[unit].link_time) {
            if !self.definitions.contains_key(symbol) {
                self.definitions.insert(symbol.to_owned(), (unit, batch[unit].name.clone()));
            }
        }
    }

    fn finish(&mut self, limit: usize) {
        let mut merged = FxHashSet::default();
        self.functions.retain(|function| super::functions::counts(function, &mut merged));
        self.sites = sites::ranked(std::mem::take(&mut self.sites), |(site, _)| &site.info);
        self.site_total = self.sites.len();
        if self.site_total > limit {
            // A limit keeps the hottest, and then what a person can act on.
            self.sites.sort_by_cached_key(|(Site { info, .. }, is_system)| {
                let weight = std::cmp::Reverse((sites::weight(info.share), info.hotness));
                (info.is_gone() || *is_system, weight, info.is_accepted)
            });
            self.sites.truncate(limit);
        }
    }
}
