//! The dumps of compilers that embed the registry: JSON Lines, as docs/dump-format.md gives them.
//!
//! Each line stands alone, so damage costs only that line.

mod kinds;
mod line;
mod process;
mod tallies;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{BufRead, BufReader, Read};

use indexmap::IndexMap;
pub(crate) use line::Chance;
use line::Line;
use process::Process;
pub(crate) use process::Trace;

use crate::compilers::reading::Wanted;
use crate::compilers::reading::collector::report_skipped;
use crate::compilers::reading::input::{Candidate, Input, MAX_RECORD, Reader};
use crate::data::{Batch, FileError};
use crate::registry::dump::{FORMAT, SUFFIX};

pub(crate) const READER: Reader = Reader { claims, read };

/// Of one process: its kinds, timers and histograms together.
const MAX_KINDS: usize = 10_000;
/// So many unknown types of line are named.
const NAMED_TYPES: usize = 10;

fn claims(file: &Candidate) -> bool {
    let first = file.head.trim_ascii_start().split(|&byte| byte == b'\n').next().unwrap_or_default();
    file.name.ends_with(SUFFIX) || matches!(Line::parse(first), Ok(Line::Dump(_)))
}

fn read(input: &Input, wanted: &Wanted) -> Result<Batch, FileError> {
    let mut run = Batch::default();
    for trace in traces(input, wanted)? {
        run.absorb(trace.run).map_err(FileError::of(&input.path))?;
    }
    Ok(run)
}

/// One for each process in the file. The last has the warnings about its lines.
pub(crate) fn traces(input: &Input, wanted: &Wanted) -> Result<Vec<Trace>, FileError> {
    let (mut traces, mut current) = (Vec::new(), None::<Process>);
    let (mut skipped, mut unknown) = (Vec::new(), IndexMap::new());
    let last = each_line(input, |number, text| {
        match Line::parse(text) {
            Ok(Line::Dump(header)) if header.format != FORMAT => {
                return Err(format!(
                    "a dump of format {}, and this optstat reads format {FORMAT}",
                    header.format
                ));
            }
            Ok(Line::Dump(header)) => {
                let ended = current.replace(Process::new(input, header.directory, wanted));
                traces.extend(ended.map(|process| process.finish(input, number - 1)));
            }
            Err(_) if number == 1 && memchr::memmem::find(text, b"}\r{").is_some() => {
                return Err(FileError::BARE_CR.to_owned());
            }
            Ok(Line::Unknown(name)) if unknown.len() < NAMED_TYPES => {
                _ = unknown.entry(name).or_insert(number)
            }
            parsed => {
                let added = parsed.and_then(|line| {
                    let process = current.get_or_insert_with(|| {
                        skipped.push((number, "the `dump` line that comes first is missing".to_owned()));
                        Process::new(input, None, wanted)
                    });
                    process.add(line)
                });
                skipped.extend(added.err().map(|cause| (number, format!("skipped a line: {cause}"))));
            }
        }
        match current.as_ref().is_some_and(|process| process.declared() > MAX_KINDS) {
            true => Err(format!("more than {MAX_KINDS} kinds; put what varies into a decision's arguments")),
            false => Ok(()),
        }
    })?;
    let mut trace = current.unwrap_or_else(|| Process::new(input, None, wanted)).finish(input, last.max(1));
    report_skipped(&mut trace.run, input, &skipped);
    for (name, number) in unknown {
        trace.run.warnings.warn(FileError::at(
            &input.path,
            number,
            format!("skipped the lines of unknown type `{name:.40}`"),
        ));
    }
    traces.push(trace);
    Ok(traces)
}

/// Visits the lines that are not blank, and returns how many there are in all.
fn each_line(
    input: &Input,
    mut visit: impl FnMut(usize, &[u8]) -> Result<(), String>,
) -> Result<usize, FileError> {
    let mut text = BufReader::new(crate::compilers::reading::text::decoded(
        File::open(&input.path).map_err(FileError::of(&input.path))?,
    ));
    let (mut line, mut number) = (Vec::new(), 0);
    loop {
        line.clear();
        let length = text.by_ref().take(MAX_RECORD as u64 + 1).read_until(b'\n', &mut line);
        if length.map_err(FileError::of(&input.path))? == 0 {
            return Ok(number);
        }
        number += 1;
        // Files that were joined keep their byte order marks.
        let visited = match line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii_end() {
            _ if line.len() > MAX_RECORD => Err(format!("a line of more than {} MiB", MAX_RECORD >> 20)),
            [] => Ok(()),
            text => visit(number, text),
        };
        visited.map_err(|cause| FileError::at(&input.path, number, cause))?;
    }
}
