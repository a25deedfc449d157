//! A registry snapshot as a file: a manifest with one origin and no decisions.

use std::path::Path;

use super::replace_file;
use crate::data::FileError;
use crate::data::distribution::Stored;
use crate::data::kind::Kind;
use crate::data::manifest::{Entry, Manifest, Section};
use crate::data::origin::Origin;
use crate::{Count, Counter, Snapshot};

impl Snapshot {
    /// Saves the counters as YAML that every `optstat` command reads.
    ///
    /// The file is replaced in one step, so a program that dies leaves the previous one. It names the running
    /// program as the compiler.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("stats.yaml");
    /// let snapshot = optstat::snapshot();
    /// snapshot.save(&path)?;
    /// assert_eq!(optstat::Snapshot::load(&path)?, snapshot);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let path = path.as_ref();
        let entry = |counter: &Counter| Entry { kind: counter.into(), count: counter.count.to_u128() };
        let section = Section {
            counters: self.counters().iter().map(entry).collect(),
            distributions: self.distributions().iter().cloned().map(Stored).collect(),
            ..Section::new(Origin::of_this_program())
        };
        let text = Manifest::new(vec![section]).to_yaml().map_err(FileError::of(path))?;
        replace_file(path, text.as_bytes())
    }

    /// Reads what [`save`](Self::save) wrote, or the counters of any `run.yaml` of one origin.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let text = std::fs::read_to_string(path).map_err(FileError::of(path))?;
        let [section] = <[Section; 1]>::try_from(Manifest::parse(path, &text)?.origins).map_err(|all| {
            FileError::new(path, format!("a snapshot has one origin, and this run has {}", all.len()))
        })?;
        // A compiler's kind is listed once for each finer reason.
        let distributions = section.distributions.into_iter().map(|stored| stored.0).collect();
        section.counters.into_iter().try_fold(
            Self::default().with_distributions(distributions),
            |sum, entry| {
                sum.checked_add(&Self::from_counters(vec![entry.into()])).map_err(FileError::of(path))
            },
        )
    }
}

impl From<Entry> for Counter {
    fn from(Entry { kind, count }: Entry) -> Self {
        let Kind {
            pass,
            name,
            description,
            outcome,
            category,
            own_category,
            merge,
            cure,
            former_names,
            better,
            ..
        } = kind;
        let count = Count::from_u128(count);
        Self {
            pass,
            kind: name,
            description,
            outcome,
            category,
            merge,
            count,
            own_category,
            former_names,
            cure,
            better,
        }
    }
}
