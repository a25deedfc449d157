//! All that the report holds of a run: every site with its history, the functions, the counts, and what changed.

use std::slice;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::diff::Both;
use super::diff::functions::{Whole, side_by_side};
use super::diff::programs::{self, Suite};
use super::diff::{self, Diff};
use super::distributions::{self, Distributions};
use super::group::{Groups, Key};
use super::view::View;
use super::why::Definitions;
use super::{Handle, Histories, QueryError, Resolver, Site, sites, tabulate};
use crate::data::Filter;
use crate::data::function::Fate;
use crate::data::measure::Basis;
use crate::data::{self, Batch, Catalog, Roles};
use crate::names::symbol;
use crate::store::Question;
use crate::store::Source;

const BY_KIND: [Key; 5] = [Key::Origin, Key::Family, Key::Pass, Key::Kind, Key::Outcome];

/// A page holds the instructions of so much code, which comes to about 25 MB.
const MOST_CODE_BYTES: u64 = 16 << 20;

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
    /// The parts of each function that has instructions, in the base and in the run. Those that changed come first.
    pub(crate) codes: Vec<Both<Vec<data::Function>>>,
    /// If both runs have several programs.
    pub(crate) suite: Option<Suite>,
}

pub(crate) fn gather(
    run: &Handle,
    base: Option<&Handle>,
    view: &View,
    limit: usize,
) -> Result<Contents, QueryError> {
    let roles = if view.everything { Roles::All } else { view.site_roles() };
    let questions = |roles| [Question::Histories(roles), Question::Listings, Question::Counts(Roles::All)];
    let sides = match base {
        Some(base) => {
            diff::open([base, run], view, &BY_KIND, [&questions(Roles::None), &questions(roles)])?.to_vec()
        }
        None => vec![view.open(run, &questions(roles))?],
    };
    let source = sides[sides.len() - 1];
    // A baseline of counters cannot leave out system headers, so then no run does.
    let with_system = view.with_system || !sides.iter().all(|side| side.has_decisions());
    let whole = View { everything: true, with_system, ..view.clone() };
    let mut contents = Contents {
        catalog: source.catalog.clone(),
        sites: Vec::new(),
        site_total: 0,
        has_sites: source.has_sites(roles),
        functions: Vec::new(),
        counts: sides
            .iter()
            .map(|side| tabulate::count_shown(side, &whole, &BY_KIND))
            .collect::<Result<_, _>>()?,
        distributions: distributions::side_by_side(&sides, &view.filter, &[])?,
        diff: base.map(|_| diff::diff([sides[0], source], view, &[Key::Kind])).transpose()?,
        histories: Histories::default(),
        definitions: Definitions::default(),
        codes: Vec::new(),
        suite: base
            .map(|_| programs::compare([sides[0], source], &view.filter))
            .transpose()?
            .filter(|it| it.programs.len() > 1),
    };
    source.each(
        &questions(view.narrowed(roles, &source.catalog))[..2],
        slice::from_ref(&view.filter),
        |batch| {
            contents.add(batch, view);
            Ok::<_, QueryError>(())
        },
    )?;
    contents.finish(limit);
    contents.codes = codes(&contents.functions, base.map(|_| [sides[0], source]), &view.filter)?;
    let listed: FxHashSet<_> =
        contents.sites.iter().map(|(site, _)| (site.info.unit.id, site.info.id)).collect();
    let changes = contents.diff.iter().flat_map(|diff| &diff.sites).flat_map(|sites| &sites.changes);
    let unlisted = changes
        .filter_map(|it| it.sites[1].as_ref())
        .filter(|site| !listed.contains(&(site.unit.id, site.id)));
    contents.histories = Histories::read(source, unlisted)?;
    Ok(contents)
}

/// `functions` are those of the run. `sources` are the base and the run, if there is a base.
fn codes(
    functions: &[data::Function],
    sources: Option<Both<&Source>>,
    filter: &Filter,
) -> Result<Vec<Both<Vec<data::Function>>>, QueryError> {
    let grouped = |functions: &[data::Function]| {
        let mut all = IndexMap::<_, Vec<_>>::new();
        for part in functions.iter().filter(|it| !it.listing.is_empty() && it.fate == Fate::Kept) {
            all.entry((part.unit, symbol::original(&part.symbol).to_owned())).or_default().push(part.clone());
        }
        all.values_mut().for_each(|parts| parts.sort_by(|a, b| a.symbol.cmp(&b.symbol)));
        all
    };
    let mut all = match (sources, grouped(functions)) {
        (None, new) => Vec::from_iter(new.into_values().map(|parts| [Vec::new(), parts])),
        (Some(sources), new) => {
            let mut sides = [grouped(&sources[0].whole(&[Question::Listings])?.functions), new];
            let mut pairs = side_by_side(sources, [filter; 2])?;
            pairs.retain(|pair| pair.is_taken(filter));
            pairs.sort_by_key(|pair| pair.is_same() == Some(true));
            let mut parts = |side: usize, whole: &Whole| {
                sides[side].swap_remove(&(whole.unit, symbol::original(&whole.symbol).to_owned()))
            };
            let both = pairs.iter().map(|pair| {
                [0, 1].map(|side| pair.0[side].as_ref().and_then(|it| parts(side, it)).unwrap_or_default())
            });
            both.filter(|both| both.iter().any(|parts| !parts.is_empty())).collect()
        }
    };
    let mut bytes = 0;
    all.retain(|both| {
        bytes += both.iter().flatten().map(|part| part.bytes).sum::<u64>();
        bytes <= MOST_CODE_BYTES
    });
    Ok(all)
}

impl Contents {
    /// What tells a function from another of its name: its file, or else its unit.
    pub(crate) fn home_of<'c>(&'c self, function: &'c data::Function) -> &'c str {
        if function.at.file.is_empty() { &self.catalog[function.unit].name } else { &function.at.file }
    }

    fn add(&mut self, batch: &Batch, view: &View) {
        let (mut selection, mut resolver, filter) = (view.on(batch), Resolver::new(batch), &view.filter);
        for site in &batch.sites {
            self.sites.extend(
                selection.takes_site(site).then(|| (resolver.site(site), selection.hides_place(&site.key))),
            );
        }
        let is_taken = |it: &&data::Function| {
            it.basis != Basis::Data && filter.takes_function(batch, it) && filter.takes_share(it.share)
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
