//! One sample of `perf.data`. The parser that reads all other records misreads the counts of a group of events.

use linux_perf_data::linux_perf_event_reader::{CpuMode, RawEventRecord, ReadFormat, SampleFormat};

pub(super) struct Sample {
    pub(super) address: u64,
    pub(super) pid: i32,
    pub(super) period: u64,
    /// The id of each event that was read with it, and its count so far.
    pub(super) counts: Vec<(u64, u64)>,
    pub(super) chain: Vec<u64>,
    pub(super) is_in_kernel: bool,
}

impl Sample {
    /// The fields come in the order of `perf_event_open(2)`, each only if the event asks for it.
    /// `with_lost`: each count is followed by the number of samples that were lost.
    pub(super) fn read(record: &RawEventRecord, with_lost: bool) -> Option<Self> {
        let (bytes, info) = (record.data.as_slice(), &record.parse_info);
        let mut words = bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
        let mut field = |is_there: bool| if is_there { words.next() } else { Some(0) };
        let (has, reads) = (|flag| info.sample_format.contains(flag), |flag| info.read_format.contains(flag));
        let order = [
            SampleFormat::IDENTIFIER,
            SampleFormat::IP,
            SampleFormat::TID,
            SampleFormat::TIME,
            SampleFormat::ADDR,
            SampleFormat::ID,
            SampleFormat::STREAM_ID,
            SampleFormat::CPU,
            SampleFormat::PERIOD,
        ];
        let [_, address, process, .., period] = order.map(|flag| field(has(flag)));
        let mut counts = Vec::new();
        if has(SampleFormat::READ) {
            let (is_group, first) = (reads(ReadFormat::GROUP), field(true)?);
            field(reads(ReadFormat::TOTAL_TIME_ENABLED)).and(field(reads(ReadFormat::TOTAL_TIME_RUNNING)))?;
            for _ in 0..if is_group { first } else { 1 } {
                let count = if is_group { field(true)? } else { first };
                counts.push((field(reads(ReadFormat::ID))?, count));
                field(with_lost)?;
            }
        }
        let chain = (0..field(has(SampleFormat::CALLCHAIN))?).map(|_| field(true)).collect::<Option<_>>()?;
        let is_in_kernel = CpuMode::from_misc(record.misc) == CpuMode::Kernel;
        Some(Self {
            address: address?,
            pid: process? as i32,
            period: period?.max(1),
            counts,
            chain,
            is_in_kernel,
        })
    }
}
