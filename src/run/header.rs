//! Between a run in memory and its manifest: everything but the rows.

use super::manifest::{Entry, Manifest, Section};
use super::{Class, OriginId, Run};
use crate::{Count, CountError};

impl Run {
    pub(crate) fn from_manifest(manifest: Manifest) -> Result<Self, CountError> {
        let mut run = Self { warnings: manifest.warnings, incomplete: !manifest.complete, ..Self::default() };
        for section in manifest.origins {
            let origin = run.add_origin(section.origin);
            for unit in section.units {
                run.add_unit(origin, unit);
            }
            for entry in section.counters {
                run.add_entry(origin, entry)?;
            }
        }
        Ok(run)
    }

    pub(super) fn add_entry(&mut self, origin: OriginId, entry: Entry) -> Result<super::ClassId, CountError> {
        let Entry { pass, topic, kind, detail, outcome, category, role, merge, count, description } = entry;
        let topic = topic.unwrap_or_else(|| pass.clone());
        let class = Class { origin, pass, topic, kind, detail, outcome, category, role };
        let id = self.declare(class, &description, merge);
        self.count(id, Count::from_u128(count)).map(|()| id)
    }

    /// The manifest, without parts. Counters are sorted, so that a committed copy changes little.
    pub(crate) fn to_manifest(&self) -> Manifest {
        let section = |origin| Section { origin, units: Vec::new(), counters: Vec::new() };
        let mut sections: Vec<_> = self.origins.iter().cloned().map(section).collect();
        for (origin, unit) in &self.units {
            sections[origin.index()].units.push(unit.clone());
        }
        let mut counters: Vec<_> = self.counters.iter().collect();
        counters.sort_by_key(|(c, _)| (&c.pass, &c.kind, &c.detail, c.outcome, c.category, c.role));
        for (class, tally) in counters {
            let Class { origin, pass, topic, kind, detail, outcome, category, role } = class.clone();
            sections[origin.index()].counters.push(Entry {
                topic: (topic != pass).then_some(topic),
                pass,
                kind,
                detail,
                outcome,
                category,
                role,
                merge: tally.merge,
                count: tally.count.to_u128(),
                description: tally.description.clone(),
            });
        }
        let mut manifest = Manifest::new(sections);
        (manifest.warnings, manifest.complete) = (self.warnings.clone(), !self.incomplete);
        manifest
    }
}
