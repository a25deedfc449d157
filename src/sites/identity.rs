//! A site's id: a hash of what a person would use to point at it, so that it survives another compiler,
//! folder, line and verdict.

use super::attempts;
use super::hash::{self, Hashes};
use super::verdict::OpenSite;
use crate::data::{Batch, Site, SiteId, Strings, Sym, UnitId, Value};
use crate::names::{path, symbol};
use rustc_hash::FxHashMap;

/// Hashes all of an id but the unit and the rank: the topic, the file's base name, and the source names.
pub(super) struct Likeness {
    subjects: Vec<u64>,
    files: Hashes,
    names: Hashes,
}

/// Gives the sites that have no names yet their names.
pub(super) fn name(strings: &mut Strings, sites: &mut [OpenSite]) {
    let mut bare = vec![None; strings.len()];
    for site in sites.iter_mut().map(|open| &mut open.site).filter(|site| site.names == [Sym::NONE; 2]) {
        let name =
            |sym: Sym| *bare[sym.index()].get_or_insert_with(|| strings.intern(&symbol::bare(&strings[sym])));
        site.names = [site.key.function, site.key.callee].map(name);
    }
}

/// The sites with their names and ids, sorted by unit, likeness and rank.
pub(super) fn identified(run: &mut Batch, mut sites: Vec<OpenSite>) -> Vec<Site> {
    name(&mut run.strings, &mut sites);
    let mut sites: Vec<_> = sites.into_iter().map(|open| open.site).collect();
    let mut likeness = Likeness::new(run);
    let mut order: Vec<_> =
        sites.iter().enumerate().map(|(index, site)| (site.unit, likeness.of(run, site), index)).collect();
    order.sort_unstable_by(|a, b| {
        (a.0, a.1)
            .cmp(&(b.0, b.1))
            .then_with(|| (position(run, &sites[a.2]), a.2).cmp(&(position(run, &sites[b.2]), b.2)))
    });
    for equals in order.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let unit = hash::of_text(path::stem(&run[equals[0].0].name));
        for (&(_, likeness, index), rank) in equals.iter().zip(0..) {
            sites[index].id = SiteId(hash::of_all([likeness, unit, rank]));
        }
    }
    let mut sites: Vec<_> = sites.into_iter().map(Some).collect();
    order.into_iter().filter_map(|(.., index)| sites[index].take()).collect()
}

/// For each unit, a hash of all that a diff compares in its sites.
pub(crate) fn digests(run: &Batch) -> FxHashMap<UnitId, u64> {
    let kinds = Vec::from_iter(run.kinds().map(|(_, kind)| {
        hash::of_text(&format!("{} {} {}", kind.pass, kind.full_name(), kind.category_name()))
    }));
    let (mut texts, mut digests) = (Hashes::new(|text| text), FxHashMap::default());
    for site in &run.sites {
        let (key, digest) = (&site.key, digests.entry(site.unit).or_insert(0));
        let [function, callee, file, region, via] =
            [key.function, key.callee, key.at.file, key.region, key.via]
                .map(|sym| texts.of(&run.strings, sym));
        let [line, column, number] = [key.at.line, key.at.column, key.number].map(u64::from);
        *digest = hash::of_all([
            *digest,
            site.id.0,
            function,
            callee,
            file,
            region,
            via,
            line,
            column,
            number,
            site.is_accepted.into(),
        ]);
        *digest =
            site.reasons.iter().fold(*digest, |digest, kind| hash::of_all([digest, kinds[kind.index()]]));
        for figure in &run.strings[site.figures] {
            let value = match figure.value {
                Value::Number(number) => number as u64,
                Value::Text(text) => texts.of(&run.strings, text),
            };
            *digest = hash::of_all([*digest, texts.of(&run.strings, figure.key), value]);
        }
    }
    digests
}

/// What ranks a site among its equals.
fn position<'r>(run: &'r Batch, site: &Site) -> impl Ord + use<'r> {
    let key = &site.key;
    (
        key.at.line,
        key.at.column,
        [key.via, key.function, key.callee, key.region].map(|sym| &run.strings[sym]),
        key.number,
    )
}

impl Likeness {
    pub(super) fn new(run: &Batch) -> Self {
        Self {
            subjects: run.kinds().map(|(_, kind)| attempts::subject(kind)).collect(),
            files: Hashes::new(symbol::base_name),
            names: Hashes::new(|name| name),
        }
    }

    pub(super) fn of(&mut self, run: &Batch, site: &Site) -> u64 {
        let [function, callee] = site.names.map(|name| self.names.of(&run.strings, name));
        hash::of_all([self.subjects[site.kind().index()], self.file(run, site), function, callee])
    }

    /// With only the last word of each name, which is all that GCC gives of a clone.
    pub(super) fn loosely(&mut self, run: &Batch, site: &Site) -> u64 {
        let [function, callee] = site.names.map(|name| hash::of_text(symbol::last_word(&run.strings[name])));
        hash::of_all([self.subjects[site.kind().index()], self.file(run, site), function, callee])
    }

    /// With neither the file nor the function, and with the last word of the callee.
    pub(super) fn of_callee(&self, run: &Batch, site: &Site) -> u64 {
        hash::of_all([
            self.subjects[site.kind().index()],
            hash::of_text(symbol::last_word(&run.strings[site.names[1]])),
        ])
    }

    pub(super) fn file(&mut self, run: &Batch, site: &Site) -> u64 {
        self.files.of(&run.strings, site.key.at.file)
    }
}
