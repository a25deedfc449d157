//! GCC's `.gcda` files, from GCC 9 on. Counts are changed in place, and every other byte stays.

use super::scale::{Rescaled, Scale};

const OBJECT_SUMMARY: u32 = 0xa100_0000;
const FUNCTION: u32 = 0x0100_0000;
const FIRST_COUNTER: u32 = 0x01a1_0000;
const COUNTER_STEP: u32 = 1 << 17;

pub(crate) struct Gcda {
    file: Words,
    pub(super) runs: u64,
    /// The offset of the summary's `runs`, which `sum_max` follows.
    summary: usize,
    /// The offsets of the 64-bit counts that scale.
    counts: Vec<usize>,
}

struct Words {
    bytes: Vec<u8>,
    is_big_endian: bool,
}

pub(super) fn has_magic(bytes: &[u8]) -> bool {
    bytes.starts_with(b"adcg") || bytes.starts_with(b"gcda")
}

impl Gcda {
    pub(super) fn read(bytes: Vec<u8>) -> Result<Self, String> {
        let file = Words { is_big_endian: bytes.starts_with(b"gcda"), bytes };
        let major = match file.word(4)?.to_be_bytes() {
            [tens @ b'A'..=b'Z', ones @ b'0'..=b'9', ..] => {
                u32::from(tens - b'A') * 10 + u32::from(ones - b'0')
            }
            _ => 0,
        };
        if major < 9 {
            return Err("byte 4: not the version of GCC 9 or later".to_owned());
        }
        // GCC 12 added a checksum to the header, and gives lengths in bytes and not in words.
        let (mut at, unit) = if major >= 12 { (16, 1) } else { (12, 4) };
        let (mut summary, mut counts) = (None, Vec::new());
        while let tag @ 1.. = file.word(at)? {
            // A negative length stands for counters that are all zero, and are left out.
            let length = (file.word(at + 4)? as i32).max(0) as usize * unit;
            let (start, end) = (at + 8, at + 8 + length);
            file.word(end)?;
            let counter = tag
                .checked_sub(FIRST_COUNTER)
                .filter(|offset| offset % COUNTER_STEP == 0 && offset >> 22 == 0);
            match (tag, counter) {
                (OBJECT_SUMMARY, _) if length == 8 && summary.is_none() => summary = Some(start),
                (FUNCTION, _) if matches!(length, 0 | 12) => {}
                (_, Some(offset)) if length.is_multiple_of(8) => {
                    file.find_counts(offset / COUNTER_STEP, start, end, &mut counts)?;
                }
                _ => {
                    return Err(format!(
                        "byte {at}: no known record has the tag {tag:#010x} and {length} bytes"
                    ));
                }
            }
            at = end;
        }
        if file.bytes[at..].iter().any(|&byte| byte != 0) {
            return Err(format!("byte {at}: the records end here, and more data follows"));
        }
        let summary = summary.ok_or("it has no object summary, so its number of runs is unknown")?;
        Ok(Self { runs: file.word(summary)?.into(), file, summary, counts })
    }

    pub(super) fn rescale(mut self, scale: Scale) -> Result<Rescaled, String> {
        for &at in &self.counts {
            let count = self.file.count(at)?;
            let scaled =
                scale.apply(count.unsigned_abs()).map_err(|cause| format!("byte {at}: {cause}"))? as i64;
            self.file.set_count(at, if count < 0 { scaled.wrapping_neg() } else { scaled });
        }
        let sum_max = scale.apply(self.file.word(self.summary + 4)?.into())?;
        if !scale.is_identity() {
            let runs =
                u32::try_from(scale.target).map_err(|_| format!("it cannot hold {} runs", scale.target))?;
            self.file.set_word(self.summary, runs);
            self.file.set_word(self.summary + 4, sum_max.try_into().unwrap_or(u32::MAX));
        }
        Ok(Rescaled { bytes: self.file.bytes, sum_max, saturated: (sum_max > u32::MAX.into()).into() })
    }
}

impl Words {
    /// Notes which counters of one record are execution counts, by GCC's number for their kind.
    fn find_counts(
        &self,
        kind: u32,
        start: usize,
        end: usize,
        counts: &mut Vec<usize>,
    ) -> Result<(), String> {
        let mut note = |at: usize| {
            let count = self.count(at)?;
            counts.push(at);
            if count < 0 { Err(format!("byte {at}: the count {count} is negative")) } else { Ok(()) }
        };
        match kind {
            // Arcs, intervals, powers of two, and the sums and counts of averages.
            0..=2 | 5 => (start..end).step_by(8).try_for_each(note),
            // Most common values and callees: a total, a length, and pairs of a value and its count.
            3 | 4 => {
                let (mut at, mut totals) = (start, Vec::new());
                while at < end {
                    let room = (end - at).checked_sub(16).map(|bytes| bytes / 16);
                    let pairs =
                        usize::try_from(self.count(at + 8)?).ok().filter(|&pairs| Some(pairs) <= room);
                    let pairs =
                        pairs.ok_or_else(|| format!("byte {at}: a value profile overruns its record"))?;
                    (1..=pairs).try_for_each(|pair| note(at + 16 * pair + 8))?;
                    // A negative total says that some values were dropped.
                    totals.push(at);
                    at += 16 * (pairs + 1);
                }
                counts.append(&mut totals);
                Ok(())
            }
            // Bits seen in pointers, the order of first calls, and covered conditions and paths.
            6..=9 => Ok(()),
            _ => Err(format!("byte {}: counters of kind {kind} are not known", start - 8)),
        }
    }

    fn word(&self, at: usize) -> Result<u32, String> {
        let cut = || format!("byte {}: the file is cut short", self.bytes.len());
        let word = *self.bytes.get(at..).and_then(|rest| rest.first_chunk()).ok_or_else(cut)?;
        Ok(if self.is_big_endian { u32::from_be_bytes(word) } else { u32::from_le_bytes(word) })
    }

    /// The low word comes first, in either byte order.
    fn count(&self, at: usize) -> Result<i64, String> {
        Ok((u64::from(self.word(at + 4)?) << 32 | u64::from(self.word(at)?)) as i64)
    }

    fn set_word(&mut self, at: usize, word: u32) {
        self.bytes[at..at + 4].copy_from_slice(&if self.is_big_endian {
            word.to_be_bytes()
        } else {
            word.to_le_bytes()
        });
    }

    fn set_count(&mut self, at: usize, count: i64) {
        self.set_word(at, count as u32);
        self.set_word(at + 4, (count >> 32) as u32);
    }
}
