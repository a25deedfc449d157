//! The records of `perf.data`, read into stacks of positions in the files that were mapped.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek, SeekFrom};

use indexmap::{IndexMap, IndexSet};
use linux_perf_data::linux_perf_event_reader::{EventRecord, Mmap2FileId, RawData, RecordType};
use linux_perf_data::{Feature, PerfFile, PerfFileReader, PerfFileRecord, PerfRecordIter};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::perf_sample::Sample;
use crate::data::time::Amount;

const MAGIC: &[u8] = b"PERFILE2";
/// The size of the header that `perf record -o -` writes.
const PIPE_HEADER: u64 = 16;
/// Entries of a call chain from here up are no addresses, but say whose the next ones are.
const CONTEXT: u64 = -4095_i64 as u64;
const FORMAT_LOST: u64 = 1 << 4;
const USER_CONTEXT: u64 = -512_i64 as u64;
/// Parts of the names of the events that measure time, the best first.
const TIMES: [&str; 3] = ["cycles", "clock", "instructions"];

#[derive(Debug, thiserror::Error)]
pub(super) enum Error {
    #[error("it is cut or damaged, as when `perf record` is killed")]
    Damaged,
    #[error("it was written to a pipe; record it with `perf record -o FILE`")]
    Piped,
    #[error("it holds no samples; let the program run longer, or sample more often with `perf record -F`")]
    Empty,
    #[error(transparent)]
    Format(#[from] linux_perf_data::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A byte of a mapped file: the file's index, and the byte's offset. None for the kernel's and generated code.
pub(super) type Position = Option<(u32, u64)>;

#[derive(Default)]
pub(super) struct Profile {
    pub(super) files: IndexSet<String, FxBuildHasher>,
    /// By path.
    pub(super) build_ids: FxHashMap<String, Vec<u8>>,
    /// With the weight of all such samples.
    pub(super) stacks: IndexMap<Stack, Amount, FxBuildHasher>,
    /// What the event counts.
    pub(super) unit: String,
    pub(super) warnings: Vec<String>,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Stack {
    /// The instruction of the program that was sampled or interrupted, and then the last byte of each call above it.
    pub(super) frames: Vec<Position>,
    pub(super) is_in_kernel: bool,
}

/// By start address: the end address, the file, and the offset in it.
type Mappings = BTreeMap<u64, (u64, u32, u64)>;

pub(super) fn claims(head: &[u8]) -> bool {
    head.starts_with(MAGIC)
}

pub(super) fn read(mut file: impl Read + Seek, size: u64) -> Result<Profile, Error> {
    let with_lost = check_sizes(&mut file, size)? & FORMAT_LOST != 0;
    file.rewind()?;
    let PerfFileReader { mut perf_file, mut record_iter } = PerfFileReader::parse_file(file)?;
    let mut profile = Profile::default();
    let build_ids = perf_file.build_ids()?.into_values();
    profile
        .build_ids
        .extend(build_ids.map(|each| (String::from_utf8_lossy(&each.path).into(), each.build_id)));
    profile.read_records(&mut perf_file, &mut record_iter, with_lost)?;
    if profile.stacks.is_empty() { Err(Error::Empty) } else { Ok(profile) }
}

/// The parser sets aside as much memory as a file asks for, so what it asks for is first held against its size.
/// Returns the first event's `read_format`, of which the parser drops the newer bits.
fn check_sizes(file: &mut (impl Read + Seek), size: u64) -> Result<u64, Error> {
    let mut number = |at: u64, bytes: usize| {
        let mut word = [0; 8];
        file.seek(SeekFrom::Start(at))
            .and_then(|_| file.read_exact(&mut word[..bytes]))
            .map_err(|_| Error::Damaged)?;
        Ok::<_, Error>(u64::from_le_bytes(word))
    };
    if number(8, 8)? == PIPE_HEADER {
        return Err(Error::Piped);
    }
    let end =
        |start: u64, length: u64| start.checked_add(length).filter(|&end| end <= size).ok_or(Error::Damaged);
    // The sections of the features are listed after that of the records, one for each bit that is set.
    let mut listed = end(number(40, 8)?, number(48, 8)?)?;
    let mut events = None;
    for feature in 0..256 {
        if number(72 + feature / 8, 1)? >> (feature % 8) & 1 == 1 {
            let start = number(listed, 8)?;
            end(start, number(listed + 8, 8)?)?;
            events = events.or((feature == u64::from(Feature::EVENT_DESC.0)).then_some(start));
            listed += 16;
        }
    }
    // Each event has its attributes, the number of its ids, its name, and the ids.
    let events = events.ok_or(Error::Damaged)?;
    let (attributes, mut at) = (number(events + 4, 4)?, events + 8);
    for _ in 0..number(events, 4)? {
        at = end(at, attributes)?;
        at = end(at, 8 + number(at + 4, 4)? + 8 * number(at, 4)?)?;
    }
    number(events + 8 + 32, 8)
}

impl Profile {
    fn read_records(
        &mut self,
        file: &mut PerfFile,
        records: &mut PerfRecordIter<impl Read>,
        with_lost: bool,
    ) -> Result<(), Error> {
        let mut processes = FxHashMap::<i32, Mappings>::default();
        let names: Vec<_> =
            file.event_attributes().iter().map(|event| event.name().unwrap_or_default().to_owned()).collect();
        let ids = file
            .event_attributes()
            .iter()
            .zip(0..)
            .flat_map(|(event, index)| event.ids().iter().map(move |&id| (id, index)));
        let (events, mut counters) = (FxHashMap::<u64, usize>::from_iter(ids), FxHashMap::default());
        let mut by_event = BTreeMap::<usize, IndexMap<_, Amount, FxBuildHasher>>::new();
        let mut lost = 0_u64;
        while let Some(record) = records.next_record(file)? {
            let PerfFileRecord::EventRecord { attr_index, record } = record else { continue };
            if record.record_type == RecordType::SAMPLE {
                let sample = Sample::read(&record, with_lost).ok_or(Error::Damaged)?;
                // In a group whose leader samples for all, each event's count so far comes with the sample.
                let read = sample.counts.iter().filter_map(|&(id, count)| {
                    Some((*events.get(&id)?, count.saturating_sub(counters.insert(id, count).unwrap_or(0))))
                });
                for (event, weight) in read
                    .chain(sample.counts.is_empty().then_some((attr_index, sample.period)))
                    .filter(|it| it.1 > 0)
                {
                    let amount = Amount { value: weight as f64, variance: (weight as f64).powi(2) };
                    *by_event
                        .entry(event)
                        .or_default()
                        .entry(stack(&sample, processes.get(&sample.pid)))
                        .or_default() += amount;
                }
                continue;
            }
            let (pid, start, length, offset, path) = match record.parse()? {
                EventRecord::Fork(fork) if fork.pid != fork.ppid => {
                    processes.insert(fork.pid, processes.get(&fork.ppid).cloned().unwrap_or_default());
                    continue;
                }
                EventRecord::Comm(exec) if exec.is_execve => {
                    processes.remove(&exec.pid);
                    continue;
                }
                EventRecord::Lost(gap) => {
                    lost = lost.saturating_add(gap.count);
                    continue;
                }
                EventRecord::Mmap(map) => (map.pid, map.address, map.length, map.page_offset, text(map.path)),
                EventRecord::Mmap2(map) => {
                    if let Mmap2FileId::BuildId(id) = map.file_id {
                        self.build_ids.insert(text(map.path), id);
                    }
                    (map.pid, map.address, map.length, map.page_offset, text(map.path))
                }
                _ => continue,
            };
            let mapped = (start.saturating_add(length), self.files.insert_full(path).0 as u32, offset);
            let mappings = processes.entry(pid).or_default();
            let replaced: Vec<_> = mappings.range(start..mapped.0).map(|(&start, _)| start).collect();
            replaced.iter().for_each(|start| _ = mappings.remove(start));
            mappings.insert(start, mapped);
        }
        if lost > 0 {
            self.warnings.push(format!("perf lost {lost} of its records, so the shares may be off"));
        }
        let counted = |event: usize| names.get(event).map_or("", |name| event_name(name));
        let rank = |name: &str| TIMES.iter().position(|time| name.contains(time)).unwrap_or(TIMES.len());
        let chosen =
            by_event.keys().map(|&event| counted(event)).min_by_key(|name| rank(name)).unwrap_or_default();
        if rank(chosen) == TIMES.len() && !by_event.is_empty() {
            self.warnings.push(format!("it has no event that measures time, so all figures are of {chosen}"));
        }
        for (_, stacks) in by_event.into_iter().filter(|(event, _)| counted(*event) == chosen) {
            stacks.into_iter().for_each(|(stack, amount)| *self.stacks.entry(stack).or_default() += amount);
        }
        self.unit = if chosen.ends_with("clock") { "nanoseconds" } else { chosen }.to_owned();
        Ok(())
    }
}

/// Without its modifiers. A processor with two kinds of core has one event for each, as `cpu_core/cycles/`.
fn event_name(name: &str) -> &str {
    let name = name.strip_prefix("cpu_").and_then(|rest| rest.split('/').nth(1)).unwrap_or(name);
    name.split([':', '/']).next().unwrap_or(name)
}

fn stack(sample: &Sample, mappings: Option<&Mappings>) -> Stack {
    let position = |address: u64| {
        let (&start, &(end, file, offset)) = mappings?.range(..=address).next_back()?;
        (address < end).then(|| (file, offset.wrapping_add(address - start)))
    };
    let in_program = sample.chain.iter().position(|&entry| entry == USER_CONTEXT);
    let chain =
        &sample.chain[in_program.unwrap_or(if sample.is_in_kernel { sample.chain.len() } else { 0 })..];
    // A chain starts with the instruction itself, which is no return address.
    let mut chain = chain.iter().copied().filter(|&entry| entry < CONTEXT);
    let first = chain.next().filter(|_| sample.is_in_kernel).unwrap_or(sample.address);
    let above = chain.filter_map(|back| position(back.wrapping_sub(1))).map(Some);
    Stack { frames: [position(first)].into_iter().chain(above).collect(), is_in_kernel: sample.is_in_kernel }
}

fn text(bytes: RawData) -> String {
    String::from_utf8_lossy(&bytes.as_slice()).into_owned()
}
