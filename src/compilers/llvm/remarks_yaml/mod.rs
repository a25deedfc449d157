//! LLVM's remarks as YAML, streamed. The `scanner` reads the layout that LLVM writes, and a real YAML
//! parser reads any other `document`.
//!
//! A large file is cut into segments at fixed places, so the result is the same for any thread count.

pub(crate) mod document;
mod outline;
mod scanner;
mod segment;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use memchr::memmem;
use rayon::prelude::*;
use segment::{BLOCK_BYTES, START, Segment};

use crate::compilers::llvm::FAMILY;
use crate::compilers::reading::Wanted;
use crate::compilers::reading::collector::{Collector, report_skipped};
use crate::compilers::reading::input::{Candidate, Input, Reader};
use crate::compilers::vocabulary::Vocabulary;
use crate::data::{Batch, FileError};

pub(crate) const READER: Reader = Reader { claims, read };

const SEGMENT_BYTES: u64 = 32 << 20;
/// Joining the text of two segments costs a good part of reading it.
const SEGMENT_BYTES_WITH_TEXT: u64 = 256 << 20;
const HEAD_BYTES: u64 = 4096;

fn claims(file: &Candidate) -> bool {
    let has = |text: &str| memmem::find(file.head, text.as_bytes()).is_some();
    let is_yaml = file.name.ends_with(".yaml") || file.name.ends_with(".yml");
    let has_remark_name = is_yaml && (file.name.contains(".opt.") || file.name.contains("opt.ld."));
    let is_records = has_remark_name || ((file.named || is_yaml) && has(START) && has("Pass") && has("Name"));
    // Records with a margin, such as a time stamp, are a log's.
    let has_margin = has(" --- !") && has(" Pass:") && !has("\nPass:");
    is_records && !has_margin
}

fn read(input: &Input, wanted: &Wanted) -> Result<Batch, FileError> {
    let mut head = Vec::new();
    let start = open_range(input, &(0..HEAD_BYTES))
        .and_then(|start| crate::compilers::reading::text::decoded(start).read_to_end(&mut head));
    if start.is_ok() && memmem::find(&head, b"\rPass:").is_some() {
        return Err(FileError::at(&input.path, 1, FileError::BARE_CR));
    }
    let ranges = segments(input, wanted).map_err(FileError::of(&input.path))?;
    let (mut run, mut lines, mut skipped, mut strays) = (Batch::default(), 0, Vec::new(), Vec::new());
    for ranges in ranges.chunks(rayon::current_num_threads()) {
        let segments: Vec<_> = ranges.par_iter().map(|range| read_segment(input, wanted, range)).collect();
        for segment in segments {
            let segment =
                segment.map_err(|error| FileError { line: error.line.map(|n| n + lines), ..error })?;
            skipped.extend(segment.skipped.into_iter().map(|(line, cause)| (lines + line, cause)));
            strays.extend(segment.strays.into_iter().map(|line| lines + line));
            lines += segment.lines;
            run.absorb(segment.collector.finish()).map_err(FileError::of(&input.path))?;
        }
    }
    report_skipped(&mut run, input, &skipped);
    if let Some(&first) = strays.first() {
        let cause =
            format!("ignored text that is not a remark, here and in {} more places", strays.len() - 1);
        run.warnings.warn(FileError::at(
            &input.path,
            first,
            cause.trim_end_matches(", here and in 0 more places"),
        ));
    }
    Ok(run)
}

/// Byte ranges that each start at a record which does not depend on the one before it.
fn segments(input: &Input, wanted: &Wanted) -> io::Result<Vec<Range<u64>>> {
    let is_independent = |text: &[u8]| {
        let pass = text.split(|&byte| byte == b'\n').nth(1).and_then(|line| line.strip_prefix(b"Pass:"));
        let pass = pass.and_then(|pass| str::from_utf8(pass).ok()).map(|pass| pass.trim().trim_matches('\''));
        pass.is_some_and(|pass| !Vocabulary::of(FAMILY).is_grouped(pass))
    };
    let (mut starts, mut probe) = (vec![0], Vec::new());
    let size = if wanted.text { SEGMENT_BYTES_WITH_TEXT } else { SEGMENT_BYTES };
    for offset in (1..input.size.div_ceil(size)).map(|n| n * size) {
        probe.clear();
        open_range(input, &(offset..offset + BLOCK_BYTES as u64))?.read_to_end(&mut probe)?;
        let whole_lines = &probe[..memchr::memrchr(b'\n', &probe).unwrap_or(0)];
        let mut records = memmem::find_iter(whole_lines, "\n--- !").map(|at| at + 1);
        starts.extend(records.find(|&at| is_independent(&whole_lines[at..])).map(|at| offset + at as u64));
    }
    let ends = starts.iter().skip(1).chain([&u64::MAX]);
    Ok(starts.iter().zip(ends).map(|(&start, &end)| start..end).collect())
}

fn open_range(input: &Input, range: &Range<u64>) -> io::Result<impl Read> {
    let mut file = File::open(&input.path)?;
    file.seek(SeekFrom::Start(range.start))?;
    Ok(file.take(range.end - range.start))
}

fn read_segment(input: &Input, wanted: &Wanted, range: &Range<u64>) -> Result<Segment, FileError> {
    let mut segment = Segment::new(Collector::for_llvm(input, wanted));
    let bytes = crate::compilers::reading::text::decoded(
        open_range(input, range).map_err(FileError::of(&input.path))?,
    );
    match segment.read(bytes, input.size) {
        Ok(()) => Ok(segment),
        Err(cause) => Err(FileError::at(&input.path, segment.lines + 1, cause)),
    }
}
