//! What a command will look at. Readers and the store leave out the rest; counters are always whole.

use super::origin::Role;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Needs {
    pub(crate) rows: Rows,
    /// The rows' messages and arguments.
    pub(crate) text: bool,
    /// `All` also folds findings about instructions, which are not stored as sites.
    pub(crate) sites: Rows,
    pub(crate) about_sites: Detail,
    pub(crate) functions: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rows {
    #[default]
    None,
    Verdicts,
    All,
}

/// How much is wanted of each site. Each includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    #[default]
    Verdict,
    /// Its id, names and figures.
    Identity,
    History,
}

impl Needs {
    pub(crate) const EVERYTHING: Self = Self {
        rows: Rows::All,
        text: true,
        sites: Rows::Verdicts,
        about_sites: Detail::Identity,
        functions: true,
    };

    /// Decisions alone.
    pub(crate) fn new(rows: Rows, text: bool) -> Self {
        Self { rows, text, ..Self::default() }
    }

    /// Sites alone.
    pub(crate) fn of_sites(sites: Rows, about_sites: Detail) -> Self {
        Self { sites, about_sites, ..Self::default() }
    }

    /// With what the sites are made from.
    pub(crate) fn to_fold(self) -> Self {
        let text = self.text || self.about_sites > Detail::Verdict;
        Self {
            rows: self.rows.max(self.sites),
            text,
            functions: self.functions || self.sites > Rows::None,
            ..self
        }
    }

    pub(crate) fn keeps(&self, role: Role) -> bool {
        self.rows.include(role)
    }
}

impl Rows {
    pub(crate) fn include(self, role: Role) -> bool {
        self >= if role == Role::Verdict { Self::Verdicts } else { Self::All }
    }
}
