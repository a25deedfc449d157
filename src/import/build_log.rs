//! Text with records somewhere in it: a build's log, or a file of statistics. Each line is offered to
//! `rustc_text` and `statistics`, and what neither wants is the build's own output.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};

use once_cell::sync::Lazy;
use regex::Regex;

use super::collector::report_skipped;
use super::rustc_text::RustcRemarks;
use super::statistics::{self, Statistics};
use super::{Candidate, HOW_TO_RECORD, Input, MAX_RECORD, Reader};
use crate::run::{FileError, Needs, Run};

pub(super) const READER: Reader = Reader { claims, read };

static COLOUR: Lazy<Regex> = Lazy::new(|| Regex::new("\x1b\\[[0-9;]*[mK]").expect("a valid pattern"));

fn claims(file: &Candidate) -> bool {
    let head = String::from_utf8_lossy(file.head);
    let is_cargo_json = || head.starts_with("{\"reason\":") || head.starts_with("{\"$message_type\":");
    let is_records = [".stats", ".statistics", ".log"].iter().any(|ending| file.name.ends_with(ending))
        || (file.name.ends_with(".json") && (statistics::starts_json(&head) || is_cargo_json()));
    file.named || is_records
}

fn read(input: &Input, needs: &Needs) -> Result<Run, FileError> {
    let mut text =
        BufReader::new(super::decoded(File::open(&input.path).map_err(FileError::of(&input.path))?));
    let (mut remarks, mut statistics) = (RustcRemarks::new(input, needs), Statistics::new(input, needs));
    let (mut bytes, mut is_disabled) = (Vec::new(), false);
    for number in 1.. {
        bytes.clear();
        let line = text.by_ref().take(MAX_RECORD as u64).read_until(b'\n', &mut bytes);
        match line.map_err(FileError::of(&input.path))? {
            0 => break,
            MAX_RECORD => {
                let cause = format!("a line of more than {} MiB; this is no build log", MAX_RECORD >> 20);
                return Err(FileError::at(&input.path, number, cause));
            }
            _ => {}
        }
        let line = String::from_utf8_lossy(&bytes);
        // A log that was copied from a CI service's page has no-break spaces.
        let line = COLOUR.replace_all(&line, "").replace('\u{a0}', " ");
        is_disabled |= line.contains("Statistics are disabled");
        // A progress line ends in a bare carriage return.
        for line in line.split_inclusive('\r').filter(|part| *part != "\n" || line.len() == 1) {
            if !remarks.line(number, line) {
                statistics.line(number, line).map_err(|error| FileError::at(&input.path, number, error))?;
            }
        }
    }
    let (mut run, mut skipped) = statistics.finish().map_err(FileError::of(&input.path))?;
    let (runs, cut_remarks) = remarks.finish();
    for remarks in runs {
        run.absorb(remarks).map_err(FileError::of(&input.path))?;
    }
    skipped.extend(cut_remarks);
    report_skipped(&mut run, input, &skipped);
    // A compiler that had nothing to count writes an empty file of statistics.
    let may_be_empty =
        input.path.extension().is_some_and(|ending| ending == "stats" || ending == "statistics");
    if is_disabled && run.counters.is_empty() && input.named {
        let cause = "no data: this LLVM was built without statistics, which takes assertions or \
            LLVM_FORCE_ENABLE_STATS. Its remarks need neither";
        return Err(FileError::new(&input.path, format!("{cause}. {HOW_TO_RECORD}")));
    }
    if input.named && run.counters.is_empty() && !run.incomplete && !may_be_empty {
        return Err(FileError::new(
            &input.path,
            format!("no records in a format that optstat knows. {HOW_TO_RECORD}"),
        ));
    }
    Ok(run)
}
