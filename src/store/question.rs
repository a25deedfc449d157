//! What is asked of a source. Which columns that takes is known only here.

use crate::compilers::reading::Wanted;
use crate::data::Roles;
use crate::sites::Depth;

/// A table to read. The catalog always comes along.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Question {
    /// Decisions to count: they lack their messages and arguments.
    Counts(Roles),
    Decisions(Roles),
    /// Sites to count.
    Verdicts(Roles),
    Sites(Roles),
    /// Sites, and their histories.
    Histories(Roles),
    /// With the data.
    Functions,
    /// Functions, and their instructions.
    Listings,
    /// What was counted and sampled by unit. It comes with counts and with functions too.
    Tallies,
}

/// What some questions need together.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Needs {
    pub(super) wanted: Wanted,
    pub(super) sites: Roles,
    pub(super) depth: Depth,
}

impl Question {
    pub(crate) const ALL: [Self; 3] =
        [Self::Decisions(Roles::All), Self::Histories(Roles::All), Self::Listings];
}

impl Needs {
    pub(super) fn of(questions: &[Question]) -> Self {
        let mut needs = Self::default();
        for question in questions {
            let (rows, text, sites, depth) = match *question {
                Question::Counts(roles) => (roles, false, Roles::None, Depth::Nothing),
                Question::Decisions(roles) => (roles, true, Roles::None, Depth::Nothing),
                Question::Verdicts(roles) => (Roles::None, false, roles, Depth::Verdicts),
                Question::Sites(roles) => (Roles::None, false, roles, Depth::Sites),
                Question::Histories(roles) => (Roles::None, false, roles, Depth::Histories),
                Question::Functions | Question::Listings | Question::Tallies => Default::default(),
            };
            let listings = needs.wanted.listings || matches!(question, Question::Listings);
            let functions = needs.wanted.functions || listings || matches!(question, Question::Functions);
            needs.wanted = Wanted {
                rows: needs.wanted.rows.max(rows),
                text: needs.wanted.text || text,
                tallies: needs.wanted.tallies
                    || functions
                    || matches!(question, Question::Tallies | Question::Counts(_)),
                functions,
                listings,
            };
            (needs.sites, needs.depth) = (needs.sites.max(sites), needs.depth.max(depth));
        }
        needs
    }

    /// With the decisions and the code that its sites are built from.
    pub(super) fn to_build(self) -> Wanted {
        let Wanted { rows, text, functions, .. } = self.wanted;
        let (text, functions) =
            (text || self.depth > Depth::Verdicts, functions || self.depth > Depth::Nothing);
        Wanted { rows: rows.max(self.sites), text, functions, ..self.wanted }
    }

    /// Whether what was read for these needs holds all that `other` needs.
    pub(super) fn covers(self, other: Self) -> bool {
        let (read, wanted) = (self.to_build(), other.wanted);
        (read.rows >= wanted.rows && read.text >= wanted.text && read.functions >= wanted.functions)
            && (self.sites >= other.sites && self.depth >= other.depth)
    }
}
