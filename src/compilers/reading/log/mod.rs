//! Text with records somewhere in it: a build's log, or a file of statistics. Each line is offered to each
//! format in turn, and what none wants is the build's own output.

pub(crate) mod found;
mod lines;

use std::fs::File;
use std::io::{BufRead, BufReader, Read};

use self::found::Found;
use super::Wanted;
use super::collector::report_skipped;
use super::input::{Candidate, HOW_TO_RECORD, Input, MAX_RECORD, Reader};
use crate::compilers::list::ALL;
use crate::compilers::llvm::statistics::{self, Statistics};
use crate::data::{Batch, FileError};

pub(crate) const READER: Reader = Reader { claims, read };

fn claims(file: &Candidate) -> bool {
    let head = String::from_utf8_lossy(file.head);
    let is_cargo_json = || head.starts_with("{\"reason\":") || head.starts_with("{\"$message_type\":");
    let is_records =
        [".stats", ".statistics", ".log", ".opt.yaml"].iter().any(|ending| file.name.ends_with(ending))
            || (file.name.ends_with(".json") && (statistics::starts_json(&head) || is_cargo_json()));
    file.named || is_records
}

/// One format of remarks in a log, with the remark that it is in the middle of.
pub(crate) trait LogFormat {
    /// Returns whether the line was in this format.
    fn line(&mut self, number: usize, line: &str, found: &mut Found) -> bool;

    /// Ends the remark that is open.
    fn close(&mut self, found: &mut Found);
}

fn read(input: &Input, wanted: &Wanted) -> Result<Batch, FileError> {
    let mut text =
        BufReader::new(super::text::decoded(File::open(&input.path).map_err(FileError::of(&input.path))?));
    let (mut formats, mut found) =
        (Vec::from_iter(ALL.iter().flat_map(|it| it.log_formats())), Found::new(input, wanted));
    let (mut statistics, mut bytes, mut is_disabled) = (Statistics::new(input, wanted), Vec::new(), false);
    for number in 1.. {
        bytes.clear();
        let line = text.by_ref().take(MAX_RECORD as u64).read_until(b'\n', &mut bytes);
        match line.map_err(FileError::of(&input.path))? {
            0 => break,
            MAX_RECORD => {
                let cause = format!("a line of more than {} MiB; this is not a build log", MAX_RECORD >> 20);
                return Err(FileError::at(&input.path, number, cause));
            }
            _ => {}
        }
        let line = String::from_utf8_lossy(&bytes);
        let line = lines::without_colour(&line);
        is_disabled |= line.contains("Statistics are disabled");
        // A progress line ends in a bare carriage return.
        for line in line.split_inclusive('\r').filter(|part| *part != "\n" || line.len() == 1) {
            let line = lines::without_stamp(line);
            let text = line.trim_end_matches(['\r', '\n']);
            if !formats.iter_mut().any(|format| format.line(number, text, &mut found)) {
                statistics.line(number, line).map_err(|error| FileError::at(&input.path, number, error))?;
            }
        }
    }
    formats.iter_mut().for_each(|format| format.close(&mut found));
    let (mut run, mut skipped) = statistics.finish().map_err(FileError::of(&input.path))?;
    skipped.append(&mut found.skipped);
    for remarks in found.finish() {
        run.absorb(remarks).map_err(FileError::of(&input.path))?;
    }
    report_skipped(&mut run, input, &skipped);
    // A compiler that had nothing to count writes an empty file of statistics.
    let may_be_empty =
        input.path.extension().is_some_and(|ending| ending == "stats" || ending == "statistics");
    // An LLVM that has none writes an empty map.
    is_disabled |=
        input.size < 16 && super::read_text(&input.path)?.split_whitespace().collect::<String>() == "{}";
    if is_disabled && run.counters.is_empty() && input.named {
        let cause = "no data: this LLVM was built without statistics, which takes assertions or \
            LLVM_FORCE_ENABLE_STATS. Its remarks need neither";
        return Err(FileError::new(&input.path, format!("{cause}. {HOW_TO_RECORD}")));
    }
    if input.named && run.counters.is_empty() && !run.warnings.incomplete && !may_be_empty {
        return Err(FileError::new(
            &input.path,
            format!("no records in a format that optstat knows. {HOW_TO_RECORD}"),
        ));
    }
    Ok(run)
}
