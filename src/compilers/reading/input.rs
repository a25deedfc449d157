//! A file of records, and what a reader of its format must provide.

use std::path::PathBuf;

use crate::data::{Batch, FileError, Origin, Role, Roles, Unit};
#[cfg(unix)]
use crate::names::path::Layout;
use crate::names::path::Paths;

pub(crate) const HOW_TO_RECORD: &str = "To get records, run the build under `optstat record -o RUN -- COMMAND`, \
    or compile with -O2 -fsave-optimization-record (clang, GCC) or -Cremark=all (rustc)";

/// The longest record, or line of a log, in bytes.
pub(crate) const MAX_RECORD: usize = 16 << 20;

pub(crate) struct Reader {
    /// Whether a file is in this format.
    pub(crate) claims: fn(&Candidate) -> bool,
    pub(crate) read: fn(&Input, &Wanted) -> Result<Batch, FileError>,
}

/// What a reader is to keep. It skips the work on all else, and its counters are always whole.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wanted {
    pub(crate) rows: Roles,
    /// The decisions' messages and arguments.
    pub(crate) text: bool,
    /// The functions and the data.
    pub(crate) functions: bool,
    /// The functions' instructions.
    pub(crate) listings: bool,
    /// Only a stored run can leave them out.
    pub(crate) tallies: bool,
}

impl Wanted {
    pub(crate) const EVERYTHING: Self =
        Self { rows: Roles::All, text: true, functions: true, listings: true, tallies: true };

    /// Decisions alone.
    pub(crate) fn new(rows: Roles, text: bool) -> Self {
        Self { rows, text, ..Self::default() }
    }

    pub(crate) fn keeps(&self, role: Role) -> bool {
        self.rows.include(role)
    }
}

/// What a reader is shown of a file.
pub(crate) struct Candidate<'a> {
    /// In lower case.
    pub(crate) name: &'a str,
    pub(crate) head: &'a [u8],
    /// Whether the user named the file, and not just its folder.
    pub(crate) named: bool,
}

/// A file of a compiler's records.
#[derive(Clone)]
pub(crate) struct Input {
    pub(crate) path: PathBuf,
    pub(crate) size: u64,
    pub(crate) unit: Unit,
    /// Who wrote it, where that is known from outside the file.
    pub(crate) origin: Option<Origin>,
    pub(crate) paths: Paths,
    /// Files that its reader takes in with it.
    pub(crate) companions: Vec<Input>,
    pub(crate) named: bool,
    pub(crate) is_code: bool,
    pub(crate) reader: &'static Reader,
}

impl Input {
    /// For a file whose writer and unit are known from outside.
    #[cfg(unix)]
    pub(crate) fn with(self, origin: Origin, unit: Unit) -> Self {
        Self { origin: Some(origin), unit, ..self }
    }

    /// Paths become relative to the layout's root.
    #[cfg(unix)]
    pub(crate) fn laid_out(mut self, layout: Layout) -> Self {
        self.unit.directory = Some(layout.root.clone());
        Self { paths: Paths::new(layout), ..self }
    }

    pub(crate) fn unit(&self) -> &Unit {
        &self.unit
    }

    pub(crate) fn read(&self, wanted: &Wanted) -> Result<Batch, FileError> {
        let read = (self.reader.read)(self, wanted);
        let Some(origin) = self.origin.as_ref().filter(|_| self.unit.directory.is_some()) else {
            return read;
        };
        // The user cannot mend a file of a recording, so it costs only itself.
        read.or_else(|error| {
            let mut run = Batch::default();
            let origin = run.add_origin(origin.clone());
            run.add_unit(origin, self.unit.clone());
            run.warnings.damage(error);
            Ok(run)
        })
    }
}
