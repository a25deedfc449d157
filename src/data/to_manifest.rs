//! Between a run in memory and its manifest, which holds all but the tables.

use super::Warnings;
use super::catalog::Catalog;
use super::distribution::Stored;
use super::filter::Filter;
use super::manifest::{Entry, Manifest, Section};
use crate::{Count, CountError};

impl Catalog {
    /// Units are numbered in the manifest's order.
    pub(crate) fn from_manifest(manifest: Manifest) -> Result<Self, CountError> {
        let mut run = Self {
            warnings: Warnings { messages: manifest.warnings, incomplete: !manifest.complete },
            ..Self::default()
        };
        for section in manifest.origins {
            let origin = run.add_origin(section.origin);
            for unit in section.units {
                run.add_unit(origin, unit);
            }
            for Entry { kind, count } in section.counters {
                let kind = run.declare(origin, kind);
                run.count(kind, Count::from_u128(count))?;
            }
            for distribution in section.distributions {
                run.add_distribution(origin, distribution.0)?;
            }
        }
        Ok(run)
    }

    /// The manifest of the counters that `filter` takes.
    pub(crate) fn to_baseline(&self, filter: &Filter) -> Manifest {
        let (mut run, mut kinds) = (self.clone(), self.kinds());
        run.counters.retain(|_, _| kinds.next().is_some_and(|(id, _)| filter.takes_kind(self, id)));
        run.distributions.retain(|(origin, it)| {
            !filter.needs_rows()
                && filter.takes_origin(&self[*origin])
                && filter.takes_name(&it.pass, &it.kind)
        });
        run.to_manifest()
    }

    /// The manifest, without parts. Counters are sorted, so that a committed copy changes little.
    pub(crate) fn to_manifest(&self) -> Manifest {
        let mut sections: Vec<_> = self.origins.iter().cloned().map(Section::new).collect();
        for (origin, unit) in self.units.iter() {
            sections[origin.index()].units.push(unit.clone());
        }
        let mut counters: Vec<_> = self.counters.iter().collect();
        counters
            .sort_by_key(|((_, k), _)| (&k.pass, &k.name, &k.detail, k.outcome, k.category_name(), k.role));
        for ((origin, kind), count) in counters {
            sections[origin.index()].counters.push(Entry { kind: kind.clone(), count: count.to_u128() });
        }
        for (origin, distribution) in &self.distributions {
            sections[origin.index()].distributions.push(Stored(distribution.clone()));
        }
        let mut manifest = Manifest::new(sections);
        (manifest.warnings, manifest.complete) = (self.warnings.messages.clone(), !self.warnings.incomplete);
        manifest
    }
}
