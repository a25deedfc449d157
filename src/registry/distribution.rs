//! The samples of a timer or histogram, in buckets whose borders never change, so that merging is exact.

use std::collections::BTreeMap;

use super::kind::{Form, Kind};
use crate::{Count, CountError};

/// Each value below this has a bucket of its own.
const EXACT: u64 = 256;
/// Larger values share a bucket if this many leading bits agree. Its middle is within 1/64 of them all.
const LEADING_BITS: u32 = 6;

/// What a timer or histogram has seen. A timer's unit is the nanosecond.
///
/// ```
/// # use optstat::Reason;
/// optstat::reasons! { enum Parse in "parse" { Operands: histogram } }
///
/// [2, 2, 3].into_iter().for_each(|operands| Parse::Operands.add(operands));
/// let snapshot = optstat::snapshot();
/// let operands = snapshot.distribution(Parse::Operands).unwrap();
/// assert_eq!((operands.quantile(0.5), operands.max()), (Some(2), Some(3)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Distribution {
    /// The pass that measures.
    pub pass: String,
    /// The kind's name within the pass.
    pub kind: String,
    /// What is measured, in a line.
    pub description: String,
    /// Whether the samples are times.
    pub is_timer: bool,
    /// What earlier versions of the compiler called the kind.
    pub former_names: Vec<String>,
    pub(crate) samples: Samples,
}

/// The figures of a distribution, without its name. With no bucket, all are 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Samples {
    /// From a bucket's lowest value to its count, which is never 0.
    buckets: BTreeMap<u64, u64>,
    sum: u128,
    self_time: u128,
    min: u64,
    max: u64,
}

impl Distribution {
    pub(super) fn of(kind: &Kind, samples: Samples) -> Self {
        Self {
            pass: kind.pass.to_owned(),
            kind: kind.name.to_owned(),
            description: kind.description.clone(),
            is_timer: kind.form == Form::Timer,
            former_names: kind.former_names.iter().map(|&name| name.to_owned()).collect(),
            samples,
        }
    }

    /// How many samples there are.
    pub fn count(&self) -> Count {
        Count::from_u128(self.samples.buckets.values().copied().map(u128::from).sum())
    }

    /// The exact sum of the samples.
    pub fn sum(&self) -> Count {
        Count::from_u128(self.samples.sum)
    }

    /// A timer's sum, less the time of the timers that ran inside it on the same thread.
    pub fn self_time(&self) -> Option<Count> {
        self.is_timer.then(|| Count::from_u128(self.samples.self_time))
    }

    /// The smallest sample, if there is one.
    pub fn min(&self) -> Option<u64> {
        (!self.samples.buckets.is_empty()).then_some(self.samples.min)
    }

    /// The largest sample, if there is one.
    pub fn max(&self) -> Option<u64> {
        (!self.samples.buckets.is_empty()).then_some(self.samples.max)
    }

    /// The smallest sample that this share of all, from 0 to 1, do not exceed.
    ///
    /// It is exact below 256, and within 2% above.
    pub fn quantile(&self, share: f64) -> Option<u64> {
        let count = self.count();
        // 0.07 * 100 is a hair over 7 in binary, and must not round up to 8.
        let rank = (share * count.to_f64() * (1.0 - 4.0 * f64::EPSILON)).ceil() as u128;
        if rank >= count.to_u128() {
            return self.max();
        }
        if rank <= 1 {
            return self.min();
        }
        let mut seen = 0;
        let (lowest, _) = self.buckets().find(|&(_, count)| {
            seen += u128::from(count);
            seen >= rank
        })?;
        Some((lowest + spare_bits(lowest).div_ceil(2)).clamp(self.samples.min, self.samples.max))
    }

    /// The samples of both, exactly as if one had taken them all.
    pub fn checked_add(&self, other: &Self) -> Result<Self, CountError> {
        let mut sum = self.clone();
        sum.samples.merge(&other.samples).ok_or(CountError::Overflow)?;
        Ok(sum)
    }

    /// The samples since `earlier`. Their extremes are known only to the width of a bucket.
    pub(crate) fn checked_sub(&self, earlier: &Self) -> Result<Self, CountError> {
        let samples = self.samples.since(&earlier.samples).ok_or(CountError::Underflow)?;
        Ok(Self { samples, ..self.clone() })
    }

    pub(super) fn emptied(&self) -> Self {
        Self { samples: Samples::default(), ..self.clone() }
    }

    /// Each bucket that is not empty, as its lowest value and its count, in rising order.
    pub(crate) fn buckets(&self) -> impl Iterator<Item = (u64, u64)> {
        self.samples.buckets.iter().map(|(&lowest, &count)| (lowest, count))
    }
}

impl Samples {
    /// Samples as they were stored. A bucket may be named by any value in it. `None` if the figures disagree.
    #[cfg_attr(not(feature = "yaml"), allow(dead_code))]
    pub(crate) fn from_buckets(
        buckets: impl IntoIterator<Item = (u64, u64)>,
        sum: u128,
        self_time: u128,
        min: u64,
        max: u64,
    ) -> Option<Self> {
        let mut samples = Self { buckets: BTreeMap::new(), sum, self_time, min, max };
        samples.fill(buckets.into_iter().filter(|&(_, count)| count > 0))?;
        let Some((first, last)) = samples.outer_buckets() else { return (sum == 0).then(Self::default) };
        (min <= max && (bucket_of(min), bucket_of(max)) == (first, last)).then_some(samples)
    }

    /// It takes 2^64 calls to overflow anything here.
    pub(crate) fn add(&mut self, value: u64, self_time: u64) {
        self.widen(value, value);
        *self.buckets.entry(bucket_of(value)).or_default() += 1;
        self.sum += u128::from(value);
        self.self_time += u128::from(self_time);
    }

    /// `None` on overflow.
    pub(super) fn merge(&mut self, other: &Self) -> Option<()> {
        if !other.buckets.is_empty() {
            self.widen(other.min, other.max);
        }
        self.sum = self.sum.checked_add(other.sum)?;
        self.self_time = self.self_time.checked_add(other.self_time)?;
        self.fill(other.buckets.iter().map(|(&lowest, &count)| (lowest, count)))
    }

    fn since(&self, earlier: &Self) -> Option<Self> {
        let mut rest = self.clone();
        for (lowest, &count) in &earlier.buckets {
            let left = rest.buckets.get_mut(lowest)?;
            *left = left.checked_sub(count)?;
        }
        rest.buckets.retain(|_, count| *count > 0);
        rest.sum = self.sum.checked_sub(earlier.sum)?;
        rest.self_time = self.self_time.checked_sub(earlier.self_time)?;
        let Some((first, last)) = rest.outer_buckets() else { return Some(Self::default()) };
        Some(Self { min: self.min.max(first), max: self.max.min(last | spare_bits(last)), ..rest })
    }

    fn fill(&mut self, mut buckets: impl Iterator<Item = (u64, u64)>) -> Option<()> {
        buckets.try_for_each(|(value, count)| {
            let total = self.buckets.entry(bucket_of(value)).or_default();
            total.checked_add(count).map(|sum| *total = sum)
        })
    }

    fn widen(&mut self, min: u64, max: u64) {
        self.min = if self.buckets.is_empty() { min } else { self.min.min(min) };
        self.max = self.max.max(max);
    }

    fn outer_buckets(&self) -> Option<(u64, u64)> {
        Some((*self.buckets.first_key_value()?.0, *self.buckets.last_key_value()?.0))
    }
}

fn bucket_of(value: u64) -> u64 {
    value & !spare_bits(value)
}

/// The low bits in which the values of this one's bucket differ.
fn spare_bits(value: u64) -> u64 {
    if value < EXACT { 0 } else { u64::MAX >> (value.leading_zeros() + LEADING_BITS) }
}
