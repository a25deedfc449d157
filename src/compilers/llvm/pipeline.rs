//! LLVM's dumps: one log, in which `-print-changed` shows a function before and after each pass that changes it.
//!
//! An older LLVM's loop pass prints only its loop, and any prints nothing if it deletes the loop. Its step first gets the
//! change of that loop, and is corrected when the whole function is next printed.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::compilers::calls::arguments::word;
use crate::compilers::calls::plan::{Line, Plan};
use crate::compilers::pipeline::{Dumps, Level, Passage, Pipeline, State, Step, Table, Tally, key};
use crate::data::function::Text;

const LOG: &str = "passes.log";
const LSR: &str = "loop-reduce";
/// The code generator's own passes over the IR, which `-print-changed` does not know. Their dumps are unbuffered and so
/// slow, which is why not all are asked for.
const LATE_PASSES: &str = "mergeicmps,expand-memcmp,consthoist,partially-inline-libcalls,select-optimize,\
                           interleaved-access,type-promotion,codegenprepare";

static TABLE: LazyLock<Table> = LazyLock::new(|| Table::parse(include_str!("pipeline.yaml")));

pub(crate) struct LlvmPipeline;

/// Has `plan` log the compiler's messages, and returns LLVM's options that print the dumps of `symbols` there.
/// `major` is LLVM's version, where that is known.
pub(crate) fn watch(plan: &mut Plan, major: Option<u32>, symbols: &[Text], folder: &Path) -> Vec<String> {
    let sort = |line: &[u8], _| if line.starts_with(b"error") { Line::ShownAndLogged } else { Line::Logged };
    plan.messages = Some((sort, Some(word(folder.join(LOG)))));
    let lists =
        [format!("-print-after={LSR},{LATE_PASSES}"), format!("-filter-print-funcs={}", symbols.join(","))];
    let fixed = ["-print-changed", "-print-before-changed", "-print-before=mergeicmps,gc-lowering"];
    // To print a loop, LLVM numbers its whole function anew for each block: in an interpreter, ten times all other work.
    let whole = (major >= Some(21)).then_some("-print-loop-func-scope");
    fixed.into_iter().chain(whole).map(str::to_owned).chain(lists).collect()
}

impl Pipeline for LlvmPipeline {
    fn table(&self) -> &'static Table {
        &TABLE
    }

    fn read(&self, folder: &Path, symbols: &[Text]) -> io::Result<Box<dyn Dumps>> {
        let file = folder.join(LOG);
        Ok(Box::new(Log::read(BufReader::new(File::open(&file)?), file.into(), symbols)?))
    }
}

struct Log {
    file: Arc<Path>,
    /// By key.
    functions: FxHashMap<String, Watched>,
    /// The key of each symbol that is watched.
    keys: FxHashMap<Text, String>,
    heading: Heading,
    /// The function that passes now run on, if it is watched. A loop pass does not always name it.
    current: Option<String>,
    /// The function or loop that is being printed. It has no tally if only its place is wanted.
    open: Option<(String, Level, Option<Tally>, u64)>,
    has_seen_lsr: bool,
    /// Where the heading that is in force ended.
    start: u64,
}

#[derive(Default)]
struct Watched {
    steps: Vec<Step>,
    first_input: Option<Passage>,
    /// The module at hand has only another copy of it.
    is_copy: bool,
    /// What was printed before the pass at hand.
    before: Option<(Option<State>, Passage)>,
    /// While only loops were printed: the step that gets what those did not show.
    unsure: Option<usize>,
}

#[derive(Default)]
struct Heading {
    moment: Moment,
    pass: Text,
    is_loop: bool,
    /// Of a pass that `-print-changed` does not know.
    is_late: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Moment {
    /// Nothing follows the heading.
    #[default]
    None,
    Start,
    Before,
    After,
}

impl Dumps for Log {
    fn trace(&self, key: &str) -> io::Result<Vec<Step>> {
        Ok(self.functions.get(key).map(|it| it.steps.clone()).unwrap_or_default())
    }

    fn first_input(&self, key: &str) -> Option<&Passage> {
        self.functions.get(key)?.first_input.as_ref()
    }
}

impl Log {
    fn read(mut input: impl BufRead, file: Arc<Path>, symbols: &[Text]) -> io::Result<Self> {
        let keys: FxHashMap<_, _> = symbols.iter().map(|symbol| (symbol.clone(), key(symbol))).collect();
        let functions = keys.values().map(|key| (key.clone(), Watched::default())).collect();
        let (heading, current, open, has_seen_lsr, start) = Default::default();
        let mut log = Self { file, functions, keys, heading, current, open, has_seen_lsr, start };
        let (mut bytes, mut offset) = (Vec::new(), 0);
        while input.read_until(b'\n', &mut bytes)? > 0 {
            let (line, end) = (String::from_utf8_lossy(&bytes), offset + bytes.len() as u64);
            match line.trim_start_matches(['#', ';', ' ']).strip_prefix("*** IR ") {
                Some(heading) => {
                    log.close(offset);
                    log.end_module(offset);
                    log.start = end;
                    log.enter(heading.split_once(" ***").map_or(heading, |(heading, _)| heading).trim_end());
                }
                None => log.add(line.trim_end(), offset),
            }
            offset = end;
            bytes.clear();
        }
        log.close(offset);
        Ok(log)
    }

    fn enter(&mut self, heading: &str) {
        self.heading = Heading::default();
        if heading == "Dump At Start" {
            self.heading.moment = Moment::Start;
            return self.functions.values_mut().for_each(|it| it.is_copy = true);
        } else if let Some(pass) =
            heading.strip_prefix("Pass ").and_then(|it| it.strip_suffix(" invalidated"))
        {
            let function = self.current.as_ref().and_then(|key| self.functions.get_mut(key));
            let function = function.filter(|_| pass.contains("Loop") && !pass.contains('<'));
            return function.into_iter().for_each(|it| it.delete_loop(name_of(pass), self.start));
        }
        let (moment, rest) = match (heading.strip_prefix("Dump After "), heading.strip_prefix("Dump Before "))
        {
            (Some(rest), _) => (Moment::After, rest),
            (_, Some(rest)) => (Moment::Before, rest),
            _ => return,
        };
        let unchanged = rest.strip_suffix(" omitted because no change");
        let (pass, subject) = unchanged.unwrap_or(rest).rsplit_once(" on ").unwrap_or((rest, ""));
        let is_loop = subject.starts_with("loop %")
            || subject.contains("<unnamed loop>")
            || self.is_block(subject, pass);
        if !is_loop {
            self.current = self.keys.get(subject).cloned();
        }
        if subject.ends_with(" filtered out") {
            return;
        }
        let (is_late, name) = (subject.is_empty(), name_of(pass));
        self.has_seen_lsr |= &*name == LSR;
        if unchanged.is_some() {
            let listed = subject.trim_matches(['(', ')']).split(", ").filter_map(|it| self.keys.get(it));
            let keys: Vec<_> = match subject {
                "[module]" => self.keys.values().collect(),
                _ if is_loop => self.current.iter().collect(),
                _ => listed.collect(),
            };
            for key in keys {
                self.functions.get_mut(key).into_iter().for_each(|it| it.pass_by(&name, self.start));
            }
        } else if &*name != LSR {
            self.heading = Heading { moment, pass: name, is_loop, is_late };
            let key = self.current.clone().filter(|_| is_loop);
            self.open = key.map(|key| (key, Level::Middle, Some(TABLE.tally(Level::Middle)), self.start));
        }
    }

    /// Before LLVM 18, a loop goes by the name of its header alone. `LoopSimplifyPass` and the like run on functions.
    fn is_block(&self, subject: &str, pass: &str) -> bool {
        const LOOP_PASSES: [&str; 9] = [
            "LICM",
            "LoopRotate",
            "LoopInst",
            "LoopSimplifyCFG",
            "SimpleLoop",
            "LoopIdiom",
            "IndVar",
            "LoopDel",
            "LoopFull",
        ];
        !self.keys.contains_key(subject) && LOOP_PASSES.iter().any(|start| pass.starts_with(start))
    }

    fn add(&mut self, line: &str, offset: u64) {
        if self.heading.is_loop && line.starts_with("define ") {
            (self.heading.is_loop, self.open) = (false, None);
        }
        let level = if line.starts_with('#') { Level::Machine } else { Level::Middle };
        match &mut self.open {
            Some(_) if line == "}" || line.starts_with("# End machine code") => self.close(offset),
            // A loop's exits are printed once for each way to them.
            Some(_) if line == "; Exit blocks" => self.close(offset),
            Some((_, _, tally, _)) => tally.iter_mut().for_each(|tally| tally.add(line)),
            None if self.heading.moment == Moment::None => {}
            None => {
                let Some(key) = defined(line).and_then(|symbol| self.keys.get(symbol)) else { return };
                let is_known = self.heading.moment == Moment::Before
                    && !self.heading.is_late
                    && self.functions[key].unsure.is_none();
                self.open = Some((key.clone(), level, (!is_known).then(|| TABLE.tally(level)), offset));
            }
        }
    }

    fn close(&mut self, end: u64) {
        let Some((key, level, tally, start)) = self.open.take() else { return };
        let (state, code) =
            (tally.map(Tally::finish), Passage { file: self.file.clone(), bytes: start..end });
        let (Heading { moment, pass, is_loop, is_late }, time) = (&self.heading, self.start);
        let Some(function) = self.functions.get_mut(&key) else { return };
        let step = |pass: &str, state, before| Step {
            pass: pass.into(),
            level,
            state: Arc::new(state),
            time,
            code: [before, Some(code.clone())],
        };
        let last_code =
            || function.steps.iter().rev().find_map(|it| it.code[1].clone().filter(|_| it.level == level));
        match (moment, state) {
            (Moment::Start, Some(state)) => function.start(step("", state, None)),
            // A pass may make a function.
            _ if function.is_copy && !function.steps.is_empty() => {}
            (Moment::Before, Some(state)) if *is_late => {
                let pass =
                    if std::mem::take(&mut self.has_seen_lsr) { LSR } else { "pre-isel-intrinsic-lowering" };
                let step = step(pass, state, last_code());
                function.push(step);
            }
            (Moment::Before, state) => {
                state.iter().filter(|_| !is_loop).for_each(|whole| function.correct(whole));
                function.before = Some((state, code));
            }
            (_, Some(state)) if *is_loop => {
                let Some((Some(was), before)) = function.before.take() else { return };
                function.change_loop(&was, step(pass, state, Some(before)));
            }
            (_, Some(state)) => {
                let before = last_code();
                let before = function.before.take().map(|it| it.1).or(before);
                function.push(step(pass, state, before));
            }
            _ => {}
        }
    }

    fn end_module(&mut self, end: u64) {
        if self.heading.moment == Moment::Start {
            for function in self.functions.values_mut().filter(|it| !it.is_copy) {
                function
                    .first_input
                    .get_or_insert_with(|| Passage { file: self.file.clone(), bytes: self.start..end });
            }
        }
    }
}

impl Watched {
    /// A function may be in several modules. Only the first is followed, into the one that its link makes of it.
    fn start(&mut self, step: Step) {
        match self.steps.last() {
            None => self.push(step),
            Some(last) => {
                self.is_copy = last.level == Level::Machine
                    || self.unsure.is_none() && last.state.counts != step.state.counts
            }
        }
    }

    fn push(&mut self, step: Step) {
        (self.unsure, self.is_copy) = (None, false);
        self.steps.push(step);
    }

    fn pass_by(&mut self, pass: &Text, time: u64) {
        let last = self.steps.last().filter(|_| !self.is_copy).cloned();
        self.steps.extend(last.map(|last| Step { pass: pass.clone(), time, code: [None, None], ..last }));
    }

    /// `step` has the state of the loop alone, which was `was` before.
    fn change_loop(&mut self, was: &State, step: Step) {
        let Some(last) = self.steps.last() else { return };
        let mut state =
            State { hash: last.state.hash.rotate_left(7) ^ step.state.hash, ..(*last.state).clone() };
        state.shift(was, &step.state);
        let is_deletion = |index: &usize| self.steps[*index].code[1].is_none();
        self.unsure = self.unsure.filter(is_deletion).or(Some(self.steps.len()));
        self.steps.push(Step { state: Arc::new(state), ..step });
    }

    fn delete_loop(&mut self, pass: Text, time: u64) {
        let Some(last) = self.steps.last().filter(|_| !self.is_copy) else { return };
        let state = Arc::new(State { hash: !last.state.hash.rotate_left(7), ..(*last.state).clone() });
        self.unsure = Some(self.steps.len());
        self.steps.push(Step { pass, level: Level::Middle, state, time, code: [None, None] });
    }

    /// The hashes stay, since the other side may be corrected at another step.
    fn correct(&mut self, whole: &State) {
        let Some((blamed, last)) = self.unsure.take().zip(self.steps.last().map(|it| it.state.clone()))
        else {
            return;
        };
        self.steps[blamed..].iter_mut().for_each(|step| Arc::make_mut(&mut step.state).shift(&last, whole));
    }
}

/// The function whose text starts at this line, unless its module only borrows it for inlining.
fn defined(line: &str) -> Option<&str> {
    if let Some(rest) = line.strip_prefix("# Machine code for function ") {
        return Some(rest.rsplit_once(": ").map_or(rest, |(name, _)| name).trim_end_matches(':'));
    }
    let (head, name) = line.strip_prefix("define ")?.split_once('@')?;
    let name =
        name.strip_prefix('"').map_or_else(|| name.split_once('('), |quoted| quoted.split_once('"'))?.0;
    (!head.contains("available_externally")).then_some(name)
}

/// The name in options of `JumpThreadingPass`, or of `Tail Duplication (tailduplication)`.
fn name_of(printed: &str) -> Text {
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])").expect("a valid pattern"));
    let given = printed.strip_suffix(')').and_then(|it| it.rsplit_once('(')).map(|(_, name)| name);
    let class = printed.split('<').next().unwrap_or(printed).trim_end_matches("Pass");
    match (TABLE.renamed(given.unwrap_or(class)), given) {
        (Some(name), _) | (_, Some(name)) => name.into(),
        _ => WORD.replace_all(class, "$1$3-$2$4").to_lowercase().into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deleted_loop_gets_the_change_that_only_the_next_dump_shows() {
        let function = |stores: usize| {
            format!("define void @f(ptr %0) {{\n{}  ret void\n}}\n", "  store i8 0, ptr %0\n".repeat(stores))
        };
        let log = [
            "*** IR Dump At Start ***\n",
            &function(1),
            "*** IR Dump After LCSSAPass on g filtered out ***\n*** IR Pass LoopDeletionPass invalidated ***\n",
            "*** IR Dump After LCSSAPass on f omitted because no change ***\n*** IR Pass LoopFullUnrollPass invalidated ***\n",
            "*** IR Dump Before SLPVectorizerPass on f ***\n",
            &function(8),
            "*** IR Dump After SLPVectorizerPass on f ***\n",
            &function(2),
            "*** IR Dump After X86 DAG->DAG Instruction Selection (x86-isel) on f ***\n# Machine code for function f: IsSSA\n",
            "bb.0:\n  %0:gr64 = COPY $rdi\n  MOV8mi %0:gr64, 1, $noreg, 0 :: (store (s8) into %ir.0)\n# End machine code for function f.\n",
        ];
        let log = Log::read(log.concat().as_bytes(), Path::new("").into(), &["f".into()]).unwrap();
        let steps = Vec::from_iter(
            log.trace("f").unwrap().iter().map(|it| format!("{} {}", it.pass, it.state.count("stores"))),
        );
        assert_eq!(steps, [" 1", "lcssa 1", "loop-unroll-full 8", "slp-vectorizer 2", "isel 1"]);
    }
}
