//! One process's file in a folder of dumps. It is only appended to, and each line is written at once,
//! unbuffered: the last decision before a crash is the one that matters.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use once_cell::sync::OnceCell;
use parking_lot::{Mutex, MutexGuard};

use super::chances::Plan;
use super::line::{self, Line};
use crate::registry::{Cleared, Listener, process_books, warn};
use crate::{Count, Counter, Decision, Kind, Snapshot};

/// Raised only by a change that an older reader would misread.
pub(crate) const FORMAT: u64 = 1;
/// How a dump's name ends.
pub(crate) const SUFFIX: &str = ".optstat.jsonl";

pub(super) struct Stream {
    folder: PathBuf,
    plan: Option<Plan>,
    writer: OnceCell<Mutex<Writer>>,
}

#[derive(PartialEq, Eq)]
pub(super) enum Ending {
    Complete,
    CutShort,
}

struct Writer {
    /// `None` after an error, which is reported once.
    file: Option<File>,
    folder: PathBuf,
    /// The kinds that a decision has needed.
    declared: HashSet<(&'static str, &'static str)>,
    /// What the last flush wrote.
    flushed: Snapshot,
    /// The same for the lines of single units: by the line that would take each back.
    parts: BTreeMap<Line, Line>,
}

impl Stream {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self { folder, plan: Plan::from_environment(), writer: OnceCell::new() }
    }

    pub(super) fn open(&self) {
        drop(self.writer());
    }

    pub(super) fn append(&self, line: Line) {
        self.writer().append(&line.finish());
    }

    /// Writes the totals that have changed.
    pub(super) fn flush(&self, ending: Ending) -> Result<(), String> {
        // Locked first, so that of two flushes the later totals come last.
        let mut writer = self.writer();
        let mut books = process_books(Cleared::Included);
        let now = books.snapshot().map_err(|clash| clash.to_string())?;
        let units = books.into_units().map_err(|clash| clash.to_string())?;
        let parts = writer.changed_parts(units.iter().flat_map(line::parts).collect());
        let before = std::mem::replace(&mut writer.flushed, now.clone());
        // A kind that only a discarded scope had used is gone, and its total must not stand.
        let gone = before.counters().iter().filter(|old| now.find(&old.pass, &old.kind).is_none());
        let counters = now.counters().iter().filter(|new| before.find(&new.pass, &new.kind) != Some(new));
        let spreads = now.distributions().iter().filter(|new| !before.distributions().contains(new));
        let lines = (gone.map(|old| line::kind(&Counter { count: Count::ZERO, ..old.clone() })))
            .chain(counters.map(line::kind))
            .chain(spreads.map(line::distribution))
            .chain(parts)
            .chain([Line::new(if ending == Ending::Complete { "end" } else { "crash" })]);
        writer.append(&lines.map(Line::finish).collect::<String>());
        Ok(())
    }

    fn writer(&self) -> MutexGuard<'_, Writer> {
        self.writer.get_or_init(|| Mutex::new(Writer::create(&self.folder))).lock()
    }
}

impl Listener for Stream {
    fn decided(&self, decision: &Decision, scopes: &[u64]) {
        let chances = self.plan.as_ref().map(Plan::take_granted).unwrap_or_default();
        let text = line::decision(decision).with("scopes", scopes).with("chances", &chances[..]).finish();
        let mut writer = self.writer();
        writer.declare(decision.kind);
        writer.append(&text);
    }

    fn discarded(&self, scope: u64) {
        if let Some(writer) = self.writer.get() {
            writer.lock().append(&Line::new("discard").with("scope", scope).finish());
        }
    }

    fn allows(&self, kind: &'static Kind, unit: Option<&str>, function: Option<&str>) -> bool {
        let Some((name, is_granted)) =
            self.plan.as_ref().and_then(|plan| plan.take_chance(kind, unit, function))
        else {
            return true;
        };
        self.append(Line::new("chance").with("name", name).with("unit", unit).with("function", function));
        is_granted
    }
}

impl Writer {
    fn create(folder: &Path) -> Self {
        let program = std::env::current_exe().unwrap_or_default();
        let program = program.file_stem().map_or("compiler".into(), |name| name.to_string_lossy());
        // The name of a test's program ends in a hash, which differs between builds.
        let is_hash = |word: &str| word.len() == 16 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
        let program =
            program.rsplit_once('-').filter(|(_, last)| is_hash(last)).map_or(&*program, |(name, _)| name);
        let (declared, flushed, parts) = Default::default();
        let mut writer = Self { file: None, folder: folder.to_owned(), declared, flushed, parts };
        match create_file(folder, program) {
            Ok(file) => writer.file = Some(file),
            Err(cause) => writer.give_up(&cause),
        }
        let directory = std::env::current_dir().ok().map(|path| path.to_string_lossy().into_owned());
        let first = Line::new("dump").with("format", FORMAT).with("directory", directory);
        let head = [first, Line::new("compiler").with("name", program)];
        writer.append(&head.map(Line::finish).concat());
        writer
    }

    fn changed_parts(&mut self, now: BTreeMap<Line, Line>) -> Vec<Line> {
        let before = std::mem::replace(&mut self.parts, now);
        let gone = before.keys().filter(|empty| !self.parts.contains_key(empty));
        let changed =
            self.parts.iter().filter(|(empty, line)| before.get(empty) != Some(line)).map(|(_, line)| line);
        gone.chain(changed).cloned().collect()
    }

    fn declare(&mut self, kind: &'static Kind) {
        if self.declared.insert((kind.pass, kind.name)) && self.flushed.find(kind.pass, kind.name).is_none() {
            self.append(&line::kind(&Counter::of(kind, Count::ZERO)).finish());
        }
    }

    fn append(&mut self, text: &str) {
        if let Some(Err(cause)) = self.file.as_mut().map(|file| file.write_all(text.as_bytes())) {
            self.give_up(&cause);
        }
    }

    fn give_up(&mut self, cause: &io::Error) {
        self.file = None;
        warn(format_args!("OPTSTAT_DUMP: cannot write in {}: {cause}", self.folder.display()));
    }
}

/// Process ids are reused, containers share them, and each plug-in of a process has a registry of its own.
fn create_file(folder: &Path, program: &str) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let mut serial = 0;
    loop {
        match File::create_new(folder.join(format!("{program}-{}-{serial}{SUFFIX}", std::process::id()))) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => serial += 1,
            created => return created,
        }
    }
}
