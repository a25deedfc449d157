//! Remarks to rows: each is classified and counted, and kept if the command will look at it.

use rustc_hash::FxHashMap;

use super::Wanted;
use super::groups::Groups;
use super::input::Input;
use super::kinds::{Heading, Kinds};
use super::remark::{Loc, Remark, Tag};
use crate::compilers::llvm::{self, call_sites};
use crate::compilers::vocabulary::Part;
use crate::data::{
    Arg, Args, Batch, Chain, FileError, KindId, Origin, Place, Row, Step, Strings, Sym, Unit, UnitId,
};
use crate::names::path::Paths;
use crate::names::symbol;

/// So many skipped records of one file are named. The rest are counted.
const NAMED_DAMAGES: usize = 10;

/// Builds the run of one unit.
pub(crate) struct Collector {
    run: Batch,
    unit: UnitId,
    with_text: bool,
    pub(crate) kinds: Kinds,
    groups: Groups,
    paths: Paths,
    /// By the path as it is written.
    files: FxHashMap<String, Sym>,
    /// Most remarks have the file and the function of the one before.
    last_file: (String, Sym),
    last_function: Sym,
    message: String,
    args: Vec<Arg>,
}

/// What a remark says, wherever it says it.
#[derive(Clone, Copy)]
pub(crate) struct Statement {
    kind: KindId,
    callee: Sym,
    message: Sym,
    args: Args,
    chain: Chain,
}

impl Collector {
    /// `origin` is what the format tells of its writer. The input may know better.
    pub(crate) fn new(input: &Input, origin: Origin, wanted: &Wanted) -> Self {
        let known = input.origin.clone().filter(|known| known.family == origin.family);
        let version = known.as_ref().and_then(|known| known.version.clone()).or(origin.version.clone());
        let origin = Origin { version, ..known.unwrap_or(origin) };
        Self { paths: input.paths.clone(), ..Self::for_unit(origin, input.unit.clone(), wanted) }
    }

    pub(crate) fn for_llvm(input: &Input, wanted: &Wanted) -> Self {
        Self::new(input, Origin::new(llvm::FAMILY, "llvm"), wanted)
    }

    pub(crate) fn for_unit(origin: Origin, unit: Unit, wanted: &Wanted) -> Self {
        let mut run = Batch::default();
        let origin = run.add_origin(origin);
        let (unit, kinds) = (run.add_unit(origin, unit), Kinds::new(&run, origin, *wanted));
        let (groups, paths, files, last_file, last_function, message, args) = Default::default();
        Self {
            run,
            unit,
            with_text: wanted.text,
            kinds,
            groups,
            paths,
            files,
            last_file,
            last_function,
            message,
            args,
        }
    }

    pub(crate) fn add(&mut self, remark: &Remark) {
        let heading = self.kinds.heading(remark);
        if !self.kinds.only_counts(heading) {
            let statement = self.statement(heading, remark);
            self.add_stated(statement, remark);
        }
    }

    /// Looks at all of `remark` but its place, function and hotness.
    pub(crate) fn statement(&mut self, heading: Heading, remark: &Remark) -> Statement {
        if self.with_text || self.kinds.depends_on_text(heading) {
            remark.write_message(&mut self.message);
        }
        let kind = self.kinds.kind(&mut self.run, heading, remark, &self.message);
        let (callee, message, args, chain) = Default::default();
        let mut statement = Statement { kind, callee, message, args, chain };
        if self.kinds.is_kept(kind) {
            statement.callee =
                remark.arg("Callee").map_or(Sym::NONE, |callee| self.run.strings.intern(callee));
            if self.with_text {
                statement.message = self.run.strings.intern(self.message.trim());
                (statement.args, statement.chain) = (self.arguments(remark), self.chain(remark));
            }
        }
        statement
    }

    /// Takes only the place, function and hotness from `remark`.
    pub(crate) fn add_stated(&mut self, statement: Statement, remark: &Remark) {
        let Statement { kind, callee, message, args, chain } = statement;
        let counter = self.kinds.count(kind);
        let (part, is_kept) = (counter.part, counter.is_kept);
        if !is_kept && !matches!(part, Part::Opener | Part::Closer) {
            return;
        }
        if self.run.strings[self.last_function] != *remark.function {
            self.last_function = self.run.strings.intern(&remark.function);
        }
        let mut at = self.place(remark.at.as_ref());
        at.column = if at.line == 0 { 0 } else { at.column };
        let row = Row::new(self.unit, kind, self.last_function, callee, at);
        let mut row = Row { hotness: remark.hotness, message, args, chain, ..row };
        if matches!(part, Part::Closer | Part::Loop) {
            row.site.at = self.users_place(remark).unwrap_or(at);
        }
        self.groups.add(&mut self.run, row, part, is_kept);
    }

    pub(crate) fn finish(mut self) -> Batch {
        self.groups.release(&mut self.run, None);
        self.kinds.finish(&mut self.run);
        self.run
    }

    /// Where the user's code called the library's, for a remark that is in the library and has a chain.
    fn users_place(&mut self, remark: &Remark) -> Option<Place> {
        remark.at.as_ref().filter(|at| symbol::is_system_file(&at.file))?;
        let mut calls = remark.chain.iter().filter_map(|(_, at)| at.as_ref());
        calls.find(|at| !symbol::is_system_file(&at.file)).map(|at| self.place(Some(at)))
    }

    #[inline]
    fn place(&mut self, at: Option<&Loc>) -> Place {
        let Some(Loc { file, line, column }) = at else { return Place::default() };
        if self.last_file.0 != *file {
            self.last_file.1 = self.files.get(&**file).copied().unwrap_or_else(|| {
                let spelt = self.run.strings.intern(&self.paths.spell(file));
                *self.files.entry(file.to_string()).or_insert(spelt)
            });
            (**file).clone_into(&mut self.last_file.0);
        }
        Place { file: self.last_file.1, line: *line, column: *column }
    }

    fn arguments(&mut self, remark: &Remark) -> Args {
        self.args.clear();
        for piece in remark.args() {
            let arg =
                Arg { at: self.place(piece.at.as_ref()), ..self.run.strings.arg(&piece.key, &piece.value) };
            self.args.push(arg);
        }
        self.run.strings.intern_args(&self.args)
    }

    fn chain(&mut self, remark: &Remark) -> Chain {
        match remark.tag {
            Tag::Passed if remark.chain.is_empty() => call_site_chain(&self.message, &mut self.run.strings),
            _ if remark.chain.is_empty() => Chain::default(),
            _ => {
                let step = |(function, at): &(_, Option<Loc>)| Step {
                    function: self.run.strings.intern(AsRef::<str>::as_ref(function)),
                    at: self.place(at.as_ref()),
                };
                let steps: Vec<_> = remark.chain.iter().map(step).collect();
                self.run.strings.intern_chain(&steps)
            }
        }
    }
}

/// The functions that an inlined call was itself inlined through.
fn call_site_chain(message: &str, strings: &mut Strings) -> Chain {
    let Some(text) = call_sites::split(message).1.filter(|text| text.contains('@')) else {
        return Chain::default();
    };
    let mut frames = call_sites::frames(text);
    frames.pop();
    let steps: Vec<_> = frames
        .iter()
        .map(|frame| Step { function: strings.intern(frame.function), at: Place::default() })
        .collect();
    strings.intern_chain(&steps)
}

/// Marks `run` as incomplete, for each `(line, cause)` of a record that was skipped in `input`.
pub(crate) fn report_skipped(run: &mut Batch, input: &Input, skipped: &[(usize, String)]) {
    for (line, cause) in skipped.iter().take(NAMED_DAMAGES) {
        run.warnings.damage(FileError::at(&input.path, *line, cause));
    }
    if let Some((line, _)) = skipped.get(NAMED_DAMAGES) {
        let more = skipped.len() - NAMED_DAMAGES;
        run.warnings.damage(FileError::at(
            &input.path,
            *line,
            format!("{more} more damaged records skipped from here on"),
        ));
    }
}
