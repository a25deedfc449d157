//! GCC's text notes, `-fopt-info`, in a build's log or as `record` asks for them.
//!
//! A note names no pass, and but for the inliner's no function. Its words tell the pass. For the function, `record` has
//! GCC print three dumps among the notes ([`FLAGS`]), each of which opens with a heading that has the symbol. A fourth,
//! of clones, tells the calls that a loop was inlined through.
//!
//! Only verdicts are kept. GCC's running notes are read for a loop's reason and width, and then dropped.

mod inlinings;
mod line;

use std::fs::File;
use std::io::{BufRead, BufReader};

use rustc_hash::FxHashMap;

use self::inlinings::Inlinings;
use self::line::Line;
use super::FAMILY;
use super::records::clones::Clones;
use super::records::loops::{ANALYSIS, Loops, VECTORISER};
use super::records::record::{Link, Record, without_number};
use crate::Outcome;
use crate::compilers::reading::Wanted;
use crate::compilers::reading::collector::Collector;
use crate::compilers::reading::input::{Input, Reader};
use crate::compilers::reading::log::LogFormat;
use crate::compilers::reading::log::found::Found;
use crate::compilers::reading::remark::{Loc, Remark, Tag};
use crate::compilers::vocabulary::Vocabulary;
use crate::data::{Batch, FileError, Origin};
use crate::names::symbol;

pub(super) const ENDING: &str = ".opt-info";
/// All go to the standard output, which keeps them in order. The first two are enough for the inliner. The early and the late
/// passes over a function each start with `fixup_cfg`, and the notes of `cunrolli` have the words of a later pass.
pub(super) const FLAGS: [&str; 7] = [
    "-fopt-info-inline-all-internals=stdout",
    "-fdump-ipa-clones=stdout",
    "-fopt-info-vec-all-internals=stdout",
    "-fopt-info-optall-optimized-missed=stdout",
    "-fdump-tree-fixup_cfg2=stdout",
    "-fdump-tree-fixup_cfg3=stdout",
    "-fdump-tree-cunrolli=stdout",
];
pub(super) const READER: Reader = Reader { claims: |file| file.name.ends_with(ENDING), read };

/// The vectoriser's notes that [`Loops`] follows.
const WORKING: [&str; 4] = ["==> examining", "*****", "vectorization factor =", "Updating vectorization"];
/// The analysis of a loop says these after a stage has failed and has given its own reason.
const AFTER_FAILURE: [&str; 4] = [
    "bad ",
    "unexpected pattern",
    "can't determine vectorization factor",
    "not vectorized: loop contains function calls",
];

/// How the successes start whose pass the vocabulary does not tell.
const OTHER_PASSES: [(&str, &str); 7] = [
    ("loop unrolled", "loop2_unroll"),
    ("versioned this loop", "lversion"),
    ("applying unroll and jam", "unrolljam"),
    ("loops interchanged", "linterchange"),
    ("Semantic equality hit", "icf"),
    ("Assembler symbol names", "icf"),
    ("Unified;", "icf"),
];

type Add<'a> = &'a mut dyn FnMut(&Remark);

#[derive(Default)]
pub(crate) struct OptInfo {
    /// The symbol in the last heading.
    function: String,
    /// Where that function is defined, once a note has told.
    start: Option<Loc<'static>>,
    /// Its verdicts, but for the inliner's. GCC prints one that has no place with the function's own.
    verdicts: Vec<Remark<'static>>,
    /// Between a heading and the function's code, where the notes are those of the dump's own pass.
    is_in_dump: bool,
    /// The early inliner has just named a call, so a refusal now is its own.
    is_considering: bool,
    /// The scopes that are open in the analysis of a loop.
    scopes: Vec<String>,
    /// The text has this before the loop's reason, and the JSON has it after.
    failed_loop: Option<Remark<'static>>,
    /// The place and vector size of the loop that was vectorised last.
    vectorised: Option<(Option<Loc<'static>>, u32)>,
    loops: Option<Loops>,
    clones: Clones,
    inlinings: Inlinings,
    /// By symbol, the name that the early inliner gave a caller.
    declarations: FxHashMap<String, String>,
    /// How many calls without a place were seen, by caller and callee.
    unplaced: FxHashMap<[String; 2], usize>,
}

fn read(input: &Input, wanted: &Wanted) -> Result<Batch, FileError> {
    let (mut notes, mut collector) =
        (OptInfo::default(), Collector::new(input, Origin::new(FAMILY, "gcc"), wanted));
    let mut file =
        BufReader::with_capacity(1 << 16, File::open(&input.path).map_err(FileError::of(&input.path))?);
    let (mut add, mut line, mut is_code) = (|remark: &Remark| collector.add(remark), Vec::new(), false);
    while file.read_until(b'\n', &mut line).map_err(FileError::of(&input.path))? > 0 {
        is_code = line == b"{\n" || is_code && line != b"}\n";
        if !is_code {
            notes.take(String::from_utf8_lossy(&line).trim_end(), &mut add);
        }
        line.clear();
    }
    notes.end_function(&mut add);
    Ok(collector.finish())
}

impl LogFormat for OptInfo {
    fn line(&mut self, _: usize, line: &str, found: &mut Found) -> bool {
        // Other compilers print notes too.
        (line.contains("optimized: ") || line.contains("missed: "))
            && self.take(line, &mut |remark| found.add("gcc", None, remark))
    }

    fn close(&mut self, found: &mut Found) {
        self.end_loop(&mut |remark| found.add("gcc", None, remark));
    }
}

impl OptInfo {
    /// Returns whether the line is a note of GCC's.
    fn take(&mut self, line: &str, add: Add) -> bool {
        if let Some(symbol) = heading(line) {
            if symbol != self.function {
                self.end_function(add);
                symbol.clone_into(&mut self.function);
            }
            self.is_in_dump = true;
        }
        self.is_in_dump &= line != "}";
        self.inlinings.add_nodes(line);
        let Some(line) = Line::parse(line) else { return false };
        self.inlinings.add_note(&line);
        if line.text.ends_with(" loops in function.") {
            self.start = line.location().map(Loc::into_owned);
        }
        let is_considered =
            std::mem::replace(&mut self.is_considering, line.text.starts_with("Considering inline"));
        if self.follows_analysis(&line) || line.kind == "note" {
            return true;
        }
        let function = std::mem::take(&mut self.function);
        let mut record = line.record(&function);
        let is_call = record.functions().next().is_some();
        // Any program may print such a word, but only GCC a place or a call with it.
        let is_gccs = is_call || record.location.is_some() || !function.is_empty();
        match self.pass_of(&line, is_call, is_considered) {
            Some(pass) if is_gccs => {
                self.complete(&mut record, pass);
                if is_call || record.function.is_empty() {
                    self.add_verdict(&record, pass, add);
                } else {
                    let mut verdicts = std::mem::take(&mut self.verdicts);
                    self.add_verdict(&record, pass, &mut |it| verdicts.push(it.clone().into_owned()));
                    self.verdicts = verdicts;
                }
            }
            None if is_gccs && function.is_empty() => {
                add(&Remark { tag: Tag::Analysis, ..record.to_verdict("unknown") })
            }
            _ => {}
        }
        self.function = function;
        is_gccs
    }

    /// Whether the line is a step in the analysis of a loop.
    fn follows_analysis(&mut self, line: &Line) -> bool {
        let scope = line.text.strip_prefix("=== ").and_then(|rest| rest.strip_suffix(" ==="));
        if scope == Some(ANALYSIS) {
            (self.scopes, self.loops) = (Vec::new(), Some(Loops::default()));
        } else if line.kind == "success" || line.depth == 0 && line.kind == "failure" {
            self.scopes.clear();
        }
        let Some(loops) = self.loops.as_mut().filter(|_| scope == Some(ANALYSIS) || !self.scopes.is_empty())
        else {
            return false;
        };
        if let Some(scope) = scope {
            self.scopes.truncate(line.depth.saturating_sub(1));
            self.scopes.push(scope.to_owned());
        } else if line.kind == "failure" || WORKING.iter().any(|start| line.text.starts_with(start)) {
            let scope = &self.scopes[line.depth.clamp(1, self.scopes.len()) - 1];
            let record = line.record(&self.function);
            // The text does not tell a complaint from the failure that ends a mode. The last one of a mode is that.
            if line.kind == "failure" && !AFTER_FAILURE.iter().any(|start| line.text.starts_with(start)) {
                let (kind, location, function) =
                    (record.kind.clone(), line.location(), record.function.clone());
                loops.follow(&Record { kind, location, function, ..Record::default() }, VECTORISER, scope);
            }
            loops.follow(&record, VECTORISER, scope);
        }
        true
    }

    /// `None` for a failure that is only a step of some analysis.
    fn pass_of(&self, line: &Line, is_call: bool, is_considered: bool) -> Option<&'static str> {
        let (text, vocabulary) = (line.text, Vocabulary::of(FAMILY));
        let is_early = ["Inlining ", "Not inlining", "will not early inline"]
            .iter()
            .any(|start| text.starts_with(start));
        let pass = match line.kind {
            _ if is_early || is_call && is_considered => "einline",
            _ if is_call => "inline",
            "success" => {
                let listed = OTHER_PASSES.iter().find(|(start, _)| text.starts_with(start));
                listed.map(|it| it.1).or_else(|| vocabulary.pass_of(text, false)).unwrap_or("unknown")
            }
            _ if self.failed_loop.is_some() || text.starts_with("couldn't vectorize loop") => VECTORISER,
            _ if line.depth > 0 => return None,
            _ => {
                let others =
                    vocabulary.0.iter().filter(|topic| !["inline", VECTORISER].contains(&&*topic.passes[0]));
                let mut kinds = others.flat_map(|topic| topic.kinds.iter().map(move |kind| (topic, kind)));
                &kinds
                    .find(|(_, kind)| kind.outcome() == Some(Outcome::Rejected) && kind.is_in(text))?
                    .0
                    .passes[0]
            }
        };
        Some(if pass == "cunroll" && self.is_in_dump { "cunrolli" } else { pass })
    }

    /// Adds what the JSON would have for the chain, as far as a site depends on it.
    fn complete(&mut self, record: &mut Record, pass: &str) {
        let (caller, callee) = record.call(pass, &record.shape());
        let [caller, callee] = [caller, callee].map(|node| node.unwrap_or_default().to_owned());
        if pass == "einline" && !self.declarations.contains_key(&*record.function) && !caller.is_empty() {
            self.declarations.insert(record.function.to_string(), without_number(&caller).to_owned());
        } else if let Some(at) =
            record.location.as_ref().filter(|at| pass == VECTORISER && symbol::is_system_file(&at.file))
        {
            record.inlining_chain.extend(self.inlinings.chain(&record.function, at).into_iter().flatten());
        } else if ["inline", "devirt", "icf"].contains(&pass) {
            // A pass over the whole unit comes after the heading of the last early function.
            record.function = "".into();
        }
        let Some(symbol) = self.inlinings.symbol(&caller).filter(|_| pass == "inline") else { return };
        let declaration = self.declarations.get(symbol::original(symbol));
        record.inlining_chain.extend(declaration.map(|it| Link { fndecl: it.clone().into(), site: None }));
        // The call of a function's second half has no place. It is where the first half was inlined.
        if let (None, Some(half)) = (&record.location, self.inlinings.symbol(&callee)) {
            let (places, seen) =
                (self.inlinings.places_of(symbol, half), self.unplaced.entry([caller, callee]).or_default());
            record.location = seen.checked_rem(places.len()).map(|index| places[index].clone());
            *seen += 1;
        }
    }

    fn add_verdict(&mut self, record: &Record, pass: &str, add: Add) {
        let mut verdict = record.to_verdict(pass);
        self.clones.resolve(record, &mut verdict);
        // The early inliner never named this clone's original, so its last word is all that the notes have.
        if pass == "inline" && !verdict.function.contains('(') {
            let symbol =
                record.call(pass, &record.shape()).0.and_then(|caller| self.inlinings.symbol(caller));
            verdict.function =
                symbol.filter(|it| it.starts_with("_Z")).map_or(verdict.function, |it| it.to_owned().into());
        }
        if verdict.name == "CouldNotVectorize" {
            self.end_loop(add);
            self.failed_loop = Some(verdict.into_owned());
            return;
        }
        match &mut self.loops {
            _ if pass != VECTORISER => {}
            Some(loops) => {
                _ = loops.settle(&mut verdict).filter(|held| held.tag == Tag::Missed).inspect(|it| add(it))
            }
            None => self.spot_epilogue(&mut verdict),
        }
        add(&verdict);
        self.end_loop(add);
    }

    fn end_function(&mut self, add: Add) {
        let start = self.start.take().or_else(|| self.inlinings.start_of(&self.function));
        for mut verdict in self.verdicts.drain(..).chain(self.failed_loop.take()) {
            // A macro that defines a function gives real loops that place too. This kind is of loops that GCC made.
            verdict.at.take_if(|at| verdict.name == "NeverLoops" && Some(&*at) == start.as_ref());
            add(&verdict);
        }
    }

    fn end_loop(&mut self, add: Add) {
        self.failed_loop.take().inspect(|closer| add(closer));
    }

    /// Before version 15 and without the running notes, only its smaller vectors tell an epilogue from its loop.
    fn spot_epilogue(&mut self, remark: &mut Remark) {
        if remark.name == "Versioned" {
            return;
        }
        let bytes = remark.arg("VectorBytes").and_then(|bytes| bytes.parse().ok());
        let before = std::mem::replace(
            &mut self.vectorised,
            bytes.map(|bytes| (remark.at.clone().map(Loc::into_owned), bytes)),
        );
        if before.zip(bytes).is_some_and(|((at, wider), bytes)| at == remark.at && bytes < wider) {
            remark.name = "EpilogueVectorized".into();
        }
    }
}

/// The symbol in a dump's heading, as in `;; Function f (_Z1fv, funcdef_no=0, ...)`.
pub(super) fn heading(line: &str) -> Option<&str> {
    let (start, _) = line.strip_prefix(";; Function ")?.split_once(", funcdef_no")?;
    Some(start.rsplit_once('(')?.1.trim_start_matches('*'))
}
