//! Who decided, and about what. Counts of two origins are never stored as one.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};

/// A compiler, in one version, with one set of options.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub(crate) family: Family,
    pub(crate) compiler: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) version: Option<String>,
    /// The options that steer optimisation. `None` where the records do not tell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) options: Option<Vec<String>>,
}

/// Whose names the passes and kinds are. Kinds compare only within a family. Each compiler's folder declares its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Family(pub(crate) &'static str);

impl Family {
    /// Declared with `reasons!`: our passes, or an embedder's.
    pub(crate) const REGISTRY: Self = Self("registry");
}

/// Tables list the registry's kinds first.
impl Ord for Family {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        (*self != Self::REGISTRY, other.0).cmp(&(*other != Self::REGISTRY, self.0))
    }
}

impl PartialOrd for Family {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

/// Each name that is read is kept once, for the life of the process.
impl<'de> Deserialize<'de> for Family {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        static NAMES: parking_lot::Mutex<BTreeSet<&str>> = parking_lot::Mutex::new(BTreeSet::new());
        let (name, mut names) = (String::deserialize(from)?, NAMES.lock());
        let name = names.get(&*name).copied().unwrap_or_else(|| name.leak());
        names.insert(name);
        Ok(Self(name))
    }
}

/// What a kind's records are good for. Tables lead with verdicts.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Role {
    /// A decision about a call, a loop or a region, or a plain counter.
    #[default]
    Verdict,
    /// Only opens or closes a group of other remarks.
    Frame,
    /// A per-instruction finding or a running note.
    Analysis,
}

/// One translation unit, or one link-time job.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Unit {
    pub(crate) name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) link_time: bool,
    /// The folder that the unit's source paths are relative to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) directory: Option<String>,
    /// The programs that it was linked into. They are no part of what tells units apart.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) programs: Vec<String>,
}

impl Unit {
    /// A unit that is in no program counts as one.
    #[cfg(feature = "cli")]
    pub(crate) fn program_names(&self) -> impl Iterator<Item = &str> {
        self.programs.iter().chain(self.programs.is_empty().then_some(&self.name)).map(String::as_str)
    }
}

impl PartialEq for Unit {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, self.link_time, &self.directory) == (&other.name, other.link_time, &other.directory)
    }
}

impl Eq for Unit {}

impl std::hash::Hash for Unit {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (&self.name, self.link_time, &self.directory).hash(state);
    }
}

impl Origin {
    pub(crate) fn new(family: Family, compiler: &str) -> Self {
        Self { family, compiler: compiler.to_owned(), version: None, options: None }
    }

    /// The running program, as a compiler that embeds the registry.
    pub(crate) fn of_this_program() -> Self {
        let program = std::env::current_exe().ok();
        let name = program.as_deref().and_then(std::path::Path::file_stem).and_then(|name| name.to_str());
        Self::new(Family::REGISTRY, name.unwrap_or("compiler"))
    }

    /// The compiler and its version.
    pub(crate) fn label(&self) -> String {
        match &self.version {
            Some(version) => format!("{} {version}", self.compiler),
            None => self.compiler.clone(),
        }
    }
}

/// The label and the options. Stored decisions name their origin by this text.
impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.label())?;
        self.options.as_ref().map_or(Ok(()), |options| write!(f, " [{}]", options.join(" ")))
    }
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Which decisions, by their role.
#[cfg(feature = "cli")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Roles {
    #[default]
    None,
    Verdicts,
    /// Also the findings about instructions, which are many.
    All,
}

#[cfg(feature = "cli")]
impl Roles {
    pub(crate) fn include(self, role: Role) -> bool {
        self >= if role == Role::Verdict { Self::Verdicts } else { Self::All }
    }
}
