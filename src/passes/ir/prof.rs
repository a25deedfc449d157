//! The `!prof` nodes: which of their numbers are execution counts.

use super::{Attachments, MetaId, Metadata};

/// A count in a node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ProfileCount<'a> {
    /// The item, such as `i64 5`, as a part of the node's text.
    pub(crate) text: &'a str,
    /// LLVM prints counts as signed, and a count that is out of range stays out of range here.
    pub(crate) value: i128,
    pub(crate) bits: u32,
}

impl<'a> ProfileCount<'a> {
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        let (ty, number) = text.split_once(' ')?;
        let (bits, value): (u32, i128) = (ty.strip_prefix('i')?.parse().ok()?, number.trim().parse().ok()?);
        // A 32-bit weight uses all its bits. No program runs anything 2^63 times.
        let value = if bits == 32 && value < 0 { value + (1 << 32) } else { value };
        matches!(bits, 32 | 64).then_some(Self { text, value, bits })
    }

    /// The largest count that the item's type holds.
    pub(crate) fn limit(&self) -> u64 {
        if self.bits == 32 { u32::MAX.into() } else { i64::MAX as u64 }
    }
}

impl<'a> Metadata<'a> {
    /// The weight of each of a terminator's edges.
    pub(crate) fn branch_weights(&self, attachments: Attachments) -> Vec<u64> {
        let Some(node) = attachments.get("prof") else { return Vec::new() };
        let mut items = self.items(node);
        if items.next() != Some("!\"branch_weights\"") {
            return Vec::new();
        }
        let bias = u64::from(*self.has_biased_weights.get_or_init(|| self.find_bias()));
        items
            .filter_map(ProfileCount::parse)
            .map(|weight| (weight.value as u64).saturating_sub(bias))
            .collect()
    }

    /// clang's own instrumentation adds one to each count, which a loop that is entered once would
    /// take for a way out. No other source of a whole profile is without a weight of zero.
    fn find_bias(&self) -> bool {
        let has = |tag: &str, part: &str| {
            self.nodes.iter().any(|(_, text)| text.starts_with(tag) && text.contains(part))
        };
        has("!{!\"ProfileFormat\"", "\"InstrProf\"") && !has("!{!\"branch_weights\"", "i32 0")
    }

    /// How often a function was entered, or a call made, if its `!prof` says so.
    pub(crate) fn count(&self, attachments: Attachments) -> Option<u64> {
        let node = attachments.get("prof")?;
        // The total of a value profile may leave out runs that it had no room for.
        let counts = self.counts(node).into_iter().filter(|_| self.items(node).next() != Some("!\"VP\""));
        counts.filter_map(|count| u64::try_from(count.value).ok()).reduce(u64::saturating_add)
    }

    /// The counts in the node of a function or a call. An invoke has one for each of its two edges.
    pub(crate) fn counts(&self, node: MetaId) -> Vec<ProfileCount<'a>> {
        let mut items = self.items(node);
        let tag = items.next().unwrap_or_default();
        let numbers = items.filter_map(ProfileCount::parse);
        let mut counts: Vec<_> = match tag {
            "!\"function_entry_count\"" => numbers.take(1).collect(),
            // A kind, the total, and then pairs of a value and its count.
            "!\"VP\"" => numbers.skip(1).step_by(2).collect(),
            "!\"branch_weights\"" if self.items(node).nth(1) != Some("!\"expected\"") => numbers.collect(),
            _ => Vec::new(),
        };
        // LLVM's mark for "unknown" and for "already promoted".
        counts.retain(|count| count.value != -1);
        counts
    }

    /// Whether a node has the weights of several edges, which on a branch are only ratios.
    #[cfg(feature = "cli")]
    pub(crate) fn weighs_edges(&self, node: MetaId) -> bool {
        self.items(node).next() == Some("!\"branch_weights\"") && self.counts(node).len() > 1
    }

    /// The text of a node with `change` applied to its counts.
    pub(crate) fn with_counts(&self, node: MetaId, change: impl Fn(u64) -> u64) -> String {
        let counts = self.counts(node);
        let items =
            self.items(node).map(|item| match counts.iter().find(|count| std::ptr::eq(count.text, item)) {
                Some(count) => format!("i{} {}", count.bits, change(count.value as u64).min(count.limit())),
                None => item.to_owned(),
            });
        format!("!{{{}}}", items.collect::<Vec<_>>().join(", "))
    }
}
