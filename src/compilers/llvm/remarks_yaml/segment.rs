//! One range of a file, a block of whole records at a time. Each record is read only as far as it must be.

use std::collections::hash_map::Entry;
use std::io::Read;

use memchr::memmem;
use rustc_hash::FxHashMap;
use twox_hash::XxHash3_64;

use super::outline::outline;
use super::{document, scanner};
use crate::compilers::reading::collector::{Collector, Statement};
use crate::compilers::reading::input::MAX_RECORD;
use crate::compilers::reading::kinds::Heading;
use crate::compilers::reading::remark::Remark;

/// Small enough to stay in the processor's cache between being read and being scanned.
pub(crate) const BLOCK_BYTES: usize = 128 << 10;
pub(crate) const START: &str = "--- !";

/// What the range held. Lines count from its start.
pub(crate) struct Segment {
    pub(crate) collector: Collector,
    pub(crate) lines: usize,
    pub(crate) skipped: Vec<(usize, String)>,
    pub(crate) strays: Vec<usize>,
    /// By the hash and the length of the text of `Args`. Five records in six repeat an earlier one's.
    statements: FxHashMap<(Heading, u64, u32), Statement>,
}

/// The record before, in the same block.
#[derive(Default)]
struct Previous<'t> {
    remark: Remark<'t>,
    head: Option<(&'t [u8], Heading)>,
}

impl Segment {
    pub(crate) fn new(collector: Collector) -> Self {
        let (skipped, strays, statements) = Default::default();
        Self { collector, lines: 0, skipped, strays, statements }
    }

    /// Reads UTF-8 of about `size` bytes. An error is about the line after `self.lines`.
    pub(crate) fn read(&mut self, mut bytes: impl Read, size: u64) -> std::io::Result<()> {
        let (mut buffer, mut filled) = (vec![0; size.saturating_add(1).min(BLOCK_BYTES as u64) as usize], 0);
        loop {
            let read = bytes.read(&mut buffer[filled..])?;
            filled += read;
            if read != 0 && filled < buffer.len() {
                continue;
            }
            let last_start = || memmem::rfind(&buffer[..filled], b"\n---").map_or(0, |at| at + 1);
            let whole = if read == 0 { filled } else { last_start() };
            self.block(&encoding_rs::UTF_8.decode_without_bom_handling(&buffer[..whole]).0);
            if read == 0 {
                return Ok(());
            }
            buffer.copy_within(whole..filled, 0);
            filled -= whole;
            if filled >= MAX_RECORD {
                let cause =
                    format!("a record of more than {} MiB; this is not a file of remarks", MAX_RECORD >> 20);
                return Err(std::io::Error::other(cause));
            }
            buffer.resize(buffer.len().max(2 * filled), 0);
        }
    }

    /// Reads text that ends where a record starts, or at the end of the file.
    pub(crate) fn block(&mut self, text: &str) {
        let count_lines = |text: &str| memchr::memchr_iter(b'\n', text.as_bytes()).count();
        let (mut previous, mut at, mut counted) = (Previous::default(), 0, 0);
        while at < text.len() {
            if let Some(length) = self.usual(&text[at..], &mut previous) {
                at += length;
            } else {
                self.lines += count_lines(&text[counted..at]);
                counted = at;
                at += self.unusual(&text[at..]);
            }
        }
        self.lines += count_lines(&text[counted..]);
    }

    /// Takes the record that starts `text`, if it is in LLVM's layout. Returns its length.
    #[inline(always)]
    fn usual<'t>(&mut self, text: &'t str, Previous { remark, head }: &mut Previous<'t>) -> Option<usize> {
        let bytes = text.as_bytes();
        let parts = outline(bytes, head.map_or(&[], |(head, _)| head))?;
        let heading = match head.take().filter(|_| parts.is_repeat) {
            Some((_, heading)) => heading,
            None => {
                scanner::head(text, parts.subject, remark).map(|()| self.collector.kinds.heading(remark))?
            }
        };
        *head = Some((&bytes[..parts.subject], heading));
        if self.collector.kinds.only_counts(heading) {
            return Some(parts.end);
        }
        scanner::subject(text, parts.subject..parts.arguments, remark)?;
        let arguments = &bytes[parts.arguments..parts.end];
        let statement =
            match self.statements.entry((heading, XxHash3_64::oneshot(arguments), arguments.len() as u32)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    scanner::arguments(text, parts.arguments..parts.end, remark)?;
                    *new.insert(self.collector.statement(heading, remark))
                }
            };
        self.collector.add_stated(statement, remark);
        Some(parts.end)
    }

    /// Deals with whatever starts `text` and is not in LLVM's layout. Returns its length.
    fn unusual(&mut self, text: &str) -> usize {
        let line = self.lines + 1;
        let (mut length, mut is_ended) = (0, false);
        for next in text.split_inclusive('\n') {
            if is_ended || (length > 0 && next.starts_with("---")) {
                break;
            }
            length += next.len();
            is_ended = next.trim_end() == "...";
        }
        let (piece, is_record) = (&text[..length], text.starts_with("---"));
        let cause = match (is_record, is_ended) {
            (true, true) => match document::read(piece) {
                Ok(remark) => {
                    self.collector.add(&remark);
                    return length;
                }
                Err(cause) => cause,
            },
            (true, false) => document::CUT_SHORT.to_owned(),
            (false, _) => "its start is missing".to_owned(),
        };
        // A writer that was killed in mid-line may be followed by one that appends.
        // Only the last record to start here can be whole.
        let length = piece.rfind(START).filter(|&at| at > 0).unwrap_or(length);
        let lines = || piece[..length].lines().map(str::trim);
        if is_record
            || lines().any(|line| {
                line == "..." || line.starts_with("Function:") || line.contains('\0') || line.contains(START)
            })
        {
            let records = piece[..length].matches(START).count().max(1);
            let what = if records > 1 { format!("{records} records") } else { "a record".to_owned() };
            self.skipped.push((line, format!("skipped {what}: {cause}")));
        } else if let Some(offset) =
            lines().position(|line| !line.is_empty() && !line.starts_with(['#', '%']))
        {
            self.strays.push(line + offset);
        }
        length
    }
}
