//! The text that callgrind writes, read into the cost of each line and call, in its first event.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::data::FileError;

/// The longest line, in bytes.
const MAX_LINE: u64 = 1 << 20;
const NO_PROFILE: &str = "it is neither a perf.data file nor callgrind's output";

/// An index into `Profile::names`.
pub(super) type NameId = usize;

#[derive(Default)]
pub(super) struct Profile {
    /// Of programs, files and functions. The first is empty.
    pub(super) names: IndexSet<String, FxBuildHasher>,
    pub(super) functions: IndexMap<Key, Costs, FxBuildHasher>,
    pub(super) total: f64,
    /// The name of the first event.
    pub(super) event: String,
    /// Whether the run wrote other files before or after it.
    pub(super) is_part: bool,
    parts: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub(super) program: NameId,
    pub(super) file: NameId,
    pub(super) name: NameId,
}

#[derive(Default)]
pub(super) struct Costs {
    pub(super) own: IndexMap<Position, f64, FxBuildHasher>,
    pub(super) calls: Vec<Call>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Position {
    pub(super) file: NameId,
    pub(super) line: u32,
    /// Of the instruction, under `--dump-instr=yes`.
    pub(super) address: Option<u64>,
}

pub(super) struct Call {
    pub(super) at: Position,
    pub(super) callee: NameId,
    /// Whether the callee was on the stack already.
    pub(super) is_recursive: bool,
    /// With all that the callee calls.
    pub(super) cost: f64,
}

pub(super) fn read(path: &Path, file: impl Read) -> Result<Profile, FileError> {
    let text =
        encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    let (mut text, mut line) = (BufReader::new(text), Vec::new());
    let mut reader = Reader { line_column: Some(0), positions: vec![0], ..Reader::default() };
    reader.profile.names.insert(String::new());
    for number in 1.. {
        line.clear();
        match text.by_ref().take(MAX_LINE).read_until(b'\n', &mut line).map_err(FileError::of(path))? as u64 {
            0 => break,
            _ if number == 1 && memchr::memmem::find(&line, b"\revents:").is_some() => {
                return Err(FileError::at(path, 1, FileError::BARE_CR));
            }
            MAX_LINE if reader.has_events => {
                return Err(FileError::at(path, number, "a line may have at most 1 MiB"));
            }
            MAX_LINE => break,
            _ => reader
                .read(String::from_utf8_lossy(&line).trim())
                .map_err(|cause| FileError::at(path, number, cause))?,
        }
    }
    match (reader.has_events, reader.profile.total) {
        (false, _) => Err(FileError::new(path, NO_PROFILE)),
        (_, 0.0) => Err(FileError::new(path, "it holds no costs")),
        _ if reader.is_open => Err(FileError::new(path, "it is cut: its last line is not `totals:`")),
        _ => Ok(reader.profile),
    }
}

#[derive(Default)]
struct Reader {
    profile: Profile,
    has_events: bool,
    /// callgrind itself wrote this part, and has not yet closed it.
    is_open: bool,
    /// The last line's, from which the next may count.
    positions: Vec<u64>,
    line_column: Option<usize>,
    address_column: Option<usize>,
    /// What `(7)` stands for, and whether that is a recursive call. Programs, files and functions count apart.
    numbered: [FxHashMap<u64, (NameId, bool)>; 3],
    /// The program and the file of the next function.
    next: Key,
    function: Key,
    file: NameId,
    callee: (NameId, bool),
    /// What the next line of numbers is about.
    about: About,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum About {
    #[default]
    Line,
    Call,
}

const PROGRAMS: usize = 0;
const FILES: usize = 1;
const FUNCTIONS: usize = 2;

impl Reader {
    fn read(&mut self, line: &str) -> Result<(), String> {
        if self.has_events && line.starts_with(|c: char| c.is_ascii_digit() || "+-*".contains(c)) {
            return self
                .read_costs(line)
                .ok_or_else(|| format!("invalid line `{line}`: expected a position and its costs"));
        }
        let Some((key, value)) = line.split_once(['=', ':']) else { return Ok(()) };
        match key {
            "creator" => self.is_open = value.trim().starts_with("callgrind"),
            "totals" => self.is_open = false,
            "events" => {
                (self.has_events, self.profile.event) =
                    (true, value.split_whitespace().next().unwrap_or_default().to_owned())
            }
            "part" => {
                self.profile.parts += 1;
                self.profile.is_part = value.trim().parse() != Ok(self.profile.parts);
            }
            "desc" if value.contains("Trigger:") => {
                let is_last = value.contains("Program termination");
                self.profile.is_part |= !is_last;
            }
            "positions" => {
                self.positions = value.split_whitespace().map(|_| 0).collect();
                self.line_column = value.split_whitespace().position(|word| word == "line");
                self.address_column = value.split_whitespace().position(|word| word == "instr");
            }
            "ob" => self.next.program = self.name(PROGRAMS, value)?.0,
            "cob" => _ = self.name(PROGRAMS, value)?,
            "fl" => {
                self.file = self.name(FILES, value)?.0;
                self.next.file = self.file;
            }
            "fi" | "fe" => self.file = self.name(FILES, value)?.0,
            "cfi" | "cfl" | "jfi" => _ = self.name(FILES, value)?,
            "fn" => self.function = Key { name: self.name(FUNCTIONS, value)?.0, ..self.next },
            "cfn" => self.callee = self.name(FUNCTIONS, value)?,
            "jfn" => _ = self.name(FUNCTIONS, value)?,
            "calls" => self.about = About::Call,
            _ => {}
        }
        Ok(())
    }

    /// `name`, `(7) name`, or `(7)` once that is known.
    fn name(&mut self, space: usize, value: &str) -> Result<(NameId, bool), String> {
        let numbered = value.trim().strip_prefix('(').and_then(|rest| rest.split_once(')'));
        let (number, name) =
            match numbered.and_then(|(number, name)| Some((number.parse().ok()?, name.trim()))) {
                Some((number, "")) => {
                    return self.numbered[space]
                        .get(&number)
                        .copied()
                        .ok_or_else(|| format!("({number}) was given no name"));
                }
                Some((number, name)) => (Some(number), name),
                None => (None, value.trim()),
            };
        // After `'` come the depth of recursion, or the callers.
        let (name, context) = name.split_once('\'').filter(|_| space == FUNCTIONS).unwrap_or((name, ""));
        let found = (
            self.profile.names.insert_full(name.to_owned()).0,
            context.starts_with(|c: char| c.is_ascii_digit()),
        );
        self.numbered[space].extend(number.map(|number| (number, found)));
        Ok(found)
    }

    fn read_costs(&mut self, line: &str) -> Option<()> {
        let mut words = line.split_whitespace();
        for position in &mut self.positions {
            let word = words.next()?;
            *position = match word.split_at_checked(1)? {
                ("*", "") => *position,
                ("+", step) => position.checked_add(number(step)?)?,
                ("-", step) => position.checked_sub(number(step)?)?,
                _ => number(word)?,
            };
        }
        let cost = words.next().map_or(Some(0), number)? as f64;
        let line = self.line_column.map_or(0, |column| self.positions[column] as u32);
        let at = Position {
            file: self.file,
            line,
            address: self.address_column.map(|column| self.positions[column]),
        };
        let costs = self.profile.functions.entry(self.function).or_default();
        if std::mem::take(&mut self.about) == About::Call {
            costs.calls.push(Call { at, callee: self.callee.0, is_recursive: self.callee.1, cost });
        } else {
            *costs.own.entry(at).or_default() += cost;
            self.profile.total += cost;
        }
        Some(())
    }
}

fn number(word: &str) -> Option<u64> {
    word.strip_prefix("0x").map_or_else(|| word.parse(), |digits| u64::from_str_radix(digits, 16)).ok()
}
