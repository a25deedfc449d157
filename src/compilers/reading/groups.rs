//! Which loop or region a remark is about. A reason points at an instruction, and another remark of its group at
//! the loop.

use rustc_hash::FxHashMap;

use crate::compilers::vocabulary::Part;
use crate::data::{Batch, Place, Row, Sym};
use crate::names::symbol;

#[derive(Default)]
pub(crate) struct Groups {
    /// Reasons that wait for the remark that closes their group.
    waiting: Vec<Row>,
    opener: Option<Row>,
    /// How many of a library's loops were decided at each place of each function.
    decided: FxHashMap<(Sym, Place), u32>,
}

impl Groups {
    /// Gives `row` its site, and adds it to `run` if it `is_kept`.
    #[inline]
    pub(crate) fn add(&mut self, run: &mut Batch, mut row: Row, part: Part, is_kept: bool) {
        match part {
            Part::Aside => {}
            Part::Verdict => self.release(run, None),
            Part::Opener => self.opener = Some(row),
            Part::AfterOpener => {
                let opener = self.opener.filter(|opener| opener.function == row.function);
                row.site.at = opener.map_or(row.at, |opener| opener.at);
            }
            Part::BeforeCloser => return self.waiting.push(row),
            Part::Closer | Part::Loop => {
                self.place_loop(run, &mut row);
                // Only a closer vouches that the reasons before it are its own, wherever they point.
                let is_closed = part == Part::Closer || self.waiting.iter().all(|reason| reason.at == row.at);
                self.release(run, is_closed.then_some(&row));
            }
        }
        if is_kept {
            run.push(row, 1);
        }
    }

    pub(crate) fn release(&mut self, run: &mut Batch, closer: Option<&Row>) {
        for mut row in self.waiting.drain(..) {
            if let Some(closer) = closer.filter(|closer| closer.function == row.function) {
                (row.site.at, row.site.number) = (closer.site.at, closer.site.number);
            }
            run.push(row, 1);
        }
    }

    /// Every loop over an iterator or in an algorithm has the same few places in the library. The vectoriser
    /// visits a loop once, so each verdict there is about another.
    fn place_loop(&mut self, run: &Batch, row: &mut Row) {
        if symbol::is_system_file(&run.strings[row.at.file]) {
            let decided = self.decided.entry((row.function, row.site.at)).or_default();
            row.site.number = *decided;
            *decided += 1;
        }
    }
}
