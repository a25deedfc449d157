//! Object files, archives and programs that are named beside records.

use std::path::Path;

use super::Wanted;
use super::input::{Input, Reader};
use crate::compilers::llvm;
use crate::data::{Batch, FileError, Origin, Unit};
use crate::machine;

pub(crate) const READER: Reader = Reader { claims: |file| file.named && machine::claims(file.head), read };

fn read(input: &Input, wanted: &Wanted) -> Result<Batch, FileError> {
    let mut run = Batch::default();
    if wanted.functions {
        (run.functions, run.catalog.warnings.messages) = machine::read(&input.path, &input.paths);
    }
    let origin = input.origin.clone().unwrap_or_else(|| Origin::new(llvm::FAMILY, "machine code"));
    Ok(as_unit(run, origin, input.unit.clone()))
}

/// The functions and warnings of `code`, as those of this unit.
pub(crate) fn as_unit(code: Batch, origin: Origin, unit: Unit) -> Batch {
    let mut run = Batch { functions: code.functions, ..code.catalog.warnings.into() };
    if !run.functions.is_empty() {
        let origin = run.add_origin(origin);
        let unit = run.add_unit(origin, unit);
        run.functions.iter_mut().for_each(|function| function.unit = unit);
    }
    run
}

impl Input {
    /// A file that is known to be machine code, in whatever format.
    #[cfg(unix)]
    pub(crate) fn of_code(path: &Path) -> Self {
        let (unit, origin, paths, companions) = Default::default();
        let size = path.metadata().map_or(0, |file| file.len());
        Self {
            path: path.to_owned(),
            size,
            unit,
            origin,
            paths,
            companions,
            named: true,
            is_code: true,
            reader: &READER,
        }
    }

    /// Whether it is machine code, and only its name tells whose.
    pub(crate) fn is_loose_code(&self) -> bool {
        self.is_code && self.origin.is_none()
    }

    /// An object file belongs to the records of its name. Any other code may be that of every unit, as a link's is.
    pub(crate) fn place_code(&mut self, has_records: bool) {
        let ending = Path::new(&self.unit.name).extension().unwrap_or_default();
        self.unit.link_time =
            !(has_records && ["o", "obj"].iter().any(|known| ending.eq_ignore_ascii_case(known)));
    }
}
