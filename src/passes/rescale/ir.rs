//! The counts in LLVM IR: entry counts, call counts, value profiles and the profile's summary.
//!
//! They are changed in the text, and every other byte stays. A rescaled module notes its runs in
//! `!optstat.runs`, so that it is never rescaled twice.

use std::ops::Range;

use super::invokes;
use super::scale::{Rescaled, Scale};
use crate::passes::ir::{IrError, MetaId, Metadata, Module, ProfileCount, Source};

const STAMP: &str = "!optstat.runs = !{";
const SUMMARY_COUNTS: [&str; 4] = ["TotalCount", "MaxCount", "MaxInternalCount", "MaxFunctionCount"];

pub(crate) struct ProfiledIr {
    text: String,
    pub(super) runs: Option<u64>,
    /// In the order of the text. The stamp is one of them: scaling it gives the new runs.
    counts: Vec<Place>,
    /// The summary's `MaxCount`, or else the largest count.
    largest: u64,
    free_node: MetaId,
    /// The text as it was, if `text` has nodes of its own for invokes.
    original: Option<String>,
}

struct Place {
    span: Range<usize>,
    value: u64,
    bits: u32,
}

impl ProfiledIr {
    pub(super) fn read(unit: &str, text: String) -> Result<Self, IrError> {
        let source = Source::new(unit, &text);
        let module = Module::read(&source)?;
        if let Some(unshared) = invokes::unshared(&module, &text)? {
            drop(module);
            return Ok(Self { original: Some(text), ..Self::read(unit, unshared)? });
        }
        let (metadata, of_invokes) = (&module.metadata, invokes::nodes(&module, &text)?);
        let stamp = text.rsplit_once(STAMP).and_then(|(_, rest)| MetaId::parse(rest.split('}').next()?));
        let stamp = stamp.and_then(|node| ProfileCount::parse(metadata.items(node).next()?));
        let mut found: Vec<ProfileCount> = stamp.into_iter().collect();
        let mut summary_max = None;
        for node in metadata.ids() {
            if !metadata.weighs_edges(node) || of_invokes.contains(&node) {
                found.extend(metadata.counts(node));
            }
            for (key, count) in summary_counts(metadata, node) {
                summary_max = summary_max.or((key == "MaxCount").then_some(count.value as u64));
                found.push(count);
            }
        }
        let mut counts = Vec::with_capacity(found.len());
        for count in found {
            let value = u64::try_from(count.value).ok().filter(|&value| value <= count.limit());
            let value = value.ok_or_else(|| {
                source.error(count.text, format!("{} is not a possible count", count.value))
            })?;
            counts.push(Place { span: source.span(count.text), value, bits: count.bits });
        }
        counts.sort_by_key(|place| place.span.start);
        counts.dedup_by_key(|place| place.span.start);
        let largest = summary_max.or(counts.iter().map(|place| place.value).max()).unwrap_or(0);
        let (runs, free_node) = (stamp.map(|runs| runs.value as u64), metadata.next_id());
        drop(module);
        Ok(Self { text, runs, counts, largest, free_node, original: None })
    }

    pub(super) fn has_counts(&self) -> bool {
        !self.counts.is_empty()
    }

    pub(super) fn rescale(self, scale: Scale) -> Result<Rescaled, String> {
        let sum_max = scale.apply(self.largest)?;
        if scale.is_identity() {
            return Ok(Rescaled { bytes: self.original.unwrap_or(self.text).into(), sum_max, saturated: 0 });
        }
        let (mut out, mut copied, mut saturated) = (String::with_capacity(self.text.len()), 0, 0);
        for Place { span, value, bits } in self.counts {
            let line = || self.text[..span.start].lines().count();
            let scaled = scale.apply(value).map_err(|cause| format!("line {}: {cause}", line()))?;
            let held = if bits == 32 { scaled.min(u32::MAX.into()) } else { scaled };
            saturated += usize::from(held < scaled);
            out.extend([&self.text[copied..span.start], &format!("i{bits} {held}")]);
            copied = span.end;
        }
        out.push_str(&self.text[copied..]);
        if self.runs.is_none() {
            out.push_str(&format!("\n{STAMP}{0}}}\n{0} = !{{i64 {1}}}\n", self.free_node, scale.target));
        }
        Ok(Rescaled { bytes: out.into(), sum_max, saturated })
    }
}

/// The counts of one entry of the `ProfileSummary`, from which LLVM takes what is hot.
fn summary_counts<'a>(metadata: &Metadata<'a>, node: MetaId) -> Vec<(&'a str, ProfileCount<'a>)> {
    let mut items = metadata.items(node);
    let key = items.next().and_then(|key| key.strip_prefix("!\"")?.strip_suffix('"')).unwrap_or_default();
    let counts: Vec<&str> = if SUMMARY_COUNTS.contains(&key) {
        items.take(1).collect()
    } else if key == "DetailedSummary" {
        // Each entry is a percentile, the least count within it, and how many counters reach that.
        let entries =
            items.filter_map(MetaId::parse).flat_map(|list| metadata.items(list)).filter_map(MetaId::parse);
        entries.filter_map(|entry| metadata.items(entry).nth(1)).collect()
    } else {
        Vec::new()
    };
    counts.into_iter().filter_map(ProfileCount::parse).map(|count| (key, count)).collect()
}
