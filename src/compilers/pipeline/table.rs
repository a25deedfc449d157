//! What is known of one compiler's passes, and of the text that it prints between them. Each has a `pipeline.yaml`.

use std::collections::BTreeMap;
use std::hash::Hasher;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHasher};
use serde::{Deserialize, Deserializer};

use super::{CALLS, State, key};
use crate::data::measure::INSTRUCTIONS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Level {
    /// The same for every processor.
    Middle,
    /// From the choice of instructions on.
    Machine,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Table {
    levels: BTreeMap<Level, Syntax>,
    passes: Vec<Pass>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Syntax {
    /// The lines that are code. What it matches is left out of them.
    code: Pattern,
    /// The lines of code that only say something to a debugger.
    not_code: Pattern,
    /// From here on, a line has only remarks.
    remarks: Pattern,
    /// The names that the compiler numbers as it likes.
    names: Pattern,
    /// The lines that will be no instruction.
    free: Pattern,
    /// A direct call. Its group is the callee.
    call: Pattern,
    sorts: BTreeMap<String, Pattern>,
    /// The option that switches off the pass `{}`.
    off: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Pass {
    name: String,
    /// Only where two levels have a pass of this name.
    level: Option<Level>,
    /// In dumps, or in other versions.
    #[serde(default)]
    also: Vec<String>,
    #[serde(default)]
    inlines: bool,
    /// Each holds the options, apart by spaces, of one way to switch it off or to move its limits.
    #[serde(default)]
    switches: Vec<String>,
    /// Whether the compiler cannot do without it.
    #[serde(default)]
    needed: bool,
}

struct Pattern(Regex);

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let source = String::deserialize(from)?;
        // Words and digits are those of ASCII, which is several times faster.
        let ascii = source.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[0-9A-Za-z_]").replace(r"\d", "[0-9]");
        Regex::new(&ascii).map(Self).map_err(serde::de::Error::custom)
    }
}

/// Makes a [`State`] of the lines of one dump.
pub(crate) struct Tally {
    syntax: &'static Syntax,
    sorts: Vec<i64>,
    instructions: i64,
    calls: FxHashMap<String, i64>,
    names: FxHashMap<String, usize>,
    hasher: FxHasher,
}

impl Table {
    pub(crate) fn parse(text: &str) -> Self {
        serde_yaml::from_str(text).expect("a test parses the table")
    }

    /// The name that options use for a pass that a dump calls `printed`, if the two differ.
    pub(crate) fn renamed(&self, printed: &str) -> Option<&str> {
        self.passes.iter().find(|pass| pass.also.iter().any(|name| name == printed)).map(|pass| &*pass.name)
    }

    /// A pass's name without the number that tells its runs apart.
    pub(crate) fn stem<'p>(&self, pass: &'p str) -> &'p str {
        let is_known = self.passes.iter().any(|known| known.name == pass);
        if is_known { pass } else { pass.trim_end_matches(|c: char| c.is_ascii_digit()) }
    }

    pub(crate) fn inlines(&self, pass: &str) -> bool {
        self.passes.iter().any(|known| known.inlines && known.name == pass)
    }

    /// The options of each way to switch a pass off or to move its limits, the best first.
    pub(crate) fn switches(&self, pass: &str, level: Level) -> Vec<Vec<String>> {
        let is_it = |known: &&Pass| known.name == self.stem(pass) && known.level.is_none_or(|it| it == level);
        let known = self.passes.iter().find(is_it);
        let own = known.into_iter().flat_map(|known| &known.switches).cloned();
        let general =
            known.is_none_or(|known| !known.needed).then(|| self.levels[&level].off.replace("{}", pass));
        own.chain(general).map(|options| options.split(' ').map(str::to_owned).collect()).collect()
    }

    pub(crate) fn tally(&'static self, level: Level) -> Tally {
        let syntax = &self.levels[&level];
        let (instructions, calls, names, hasher) = Default::default();
        Tally { syntax, sorts: vec![0; syntax.sorts.len()], instructions, calls, names, hasher }
    }

    /// The instructions of a dump, each as it is and without its names.
    pub(crate) fn instructions<'t>(&self, text: &'t str, level: Level) -> Vec<(&'t str, String)> {
        let syntax = &self.levels[&level];
        let lines =
            text.lines().filter_map(|line| syntax.code(line)).filter(|line| !syntax.free.0.is_match(line));
        let lines = lines.map(|line| syntax.without_remarks(line));
        lines.map(|line| (line.trim(), syntax.names.0.replace_all(line, "_").into_owned())).collect()
    }

    /// Whether an instruction is of this sort.
    pub(crate) fn is_of_sort(&self, instruction: &str, level: Level, sort: &str) -> bool {
        let syntax = &self.levels[&level];
        match sort.strip_prefix(CALLS) {
            Some(callee) => syntax.callee(instruction).is_some_and(|symbol| key(symbol) == callee),
            None => syntax.sorts.get(sort).is_some_and(|pattern| pattern.0.is_match(instruction)),
        }
    }
}

impl Syntax {
    fn code<'l>(&self, line: &'l str) -> Option<&'l str> {
        let code = &line[self.code.0.find(line)?.end()..];
        (!code.is_empty() && !self.not_code.0.is_match(code)).then_some(code)
    }

    fn without_remarks<'l>(&self, code: &'l str) -> &'l str {
        self.remarks.0.find(code).map_or(code, |found| &code[..found.start()])
    }

    fn callee<'l>(&self, code: &'l str) -> Option<&'l str> {
        let found = self.call.0.is_match(code).then(|| self.call.0.captures(code))??;
        found.iter().skip(1).flatten().next().map(|name| name.as_str())
    }
}

impl Tally {
    pub(crate) fn add(&mut self, line: &str) {
        let Some(code) = self.syntax.code(line) else { return };
        let (text, mut done) = (self.syntax.without_remarks(code), 0);
        for name in self.syntax.names.0.find_iter(text) {
            let next = self.names.len();
            let known = self.names.get(name.as_str()).copied();
            self.hasher.write(&text.as_bytes()[done..name.start()]);
            self.hasher.write_usize(
                known.unwrap_or_else(|| *self.names.entry(name.as_str().to_owned()).or_insert(next)),
            );
            done = name.end();
        }
        self.hasher.write(&text.as_bytes()[done..]);
        if self.syntax.free.0.is_match(code) {
            return;
        }
        self.instructions += 1;
        for (count, pattern) in self.sorts.iter_mut().zip(self.syntax.sorts.values()) {
            *count += i64::from(pattern.0.is_match(code));
        }
        if let Some(callee) = self.syntax.callee(code) {
            *self.calls.entry(callee.to_owned()).or_default() += 1;
        }
    }

    pub(crate) fn finish(self) -> State {
        let mut state = State { hash: self.hasher.finish(), ..State::default() };
        let sorts = self.syntax.sorts.keys().cloned().zip(self.sorts);
        let calls = self.calls.into_iter().map(|(callee, count)| (format!("{CALLS}{}", key(&callee)), count));
        for (sort, count) in sorts.chain(calls).chain([(INSTRUCTIONS.to_owned(), self.instructions)]) {
            if count != 0 {
                *state.counts.entry(sort.into()).or_default() += count;
            }
        }
        state
    }
}
