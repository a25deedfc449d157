//! What a profile measured, in its own unit.

use std::iter::Sum;
use std::ops::AddAssign;

type Text = std::sync::Arc<str>;

/// All of the profiles of one run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Time {
    /// What was counted, such as `instructions` or `cycles`.
    pub(crate) unit: String,
    pub(crate) total: Amount,
    /// The total of each program that has a profile.
    pub(crate) programs: Vec<(Text, Amount)>,
    /// The time in code that the run did not record. With that of the run's functions, it adds up to the total.
    pub(crate) foreign: Vec<Foreign>,
}

/// A function of a library, or all that has no symbol in one file or in the kernel.
#[derive(Clone, Debug, Default)]
pub(crate) struct Foreign {
    pub(crate) name: Text,
    /// The base name of its file.
    pub(crate) library: Text,
    pub(crate) own: Amount,
    /// The run's functions whose calls led to it, each with its part of that time.
    pub(crate) callers: Vec<(Text, f64)>,
}

/// The time in one function of the run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spent {
    pub(crate) own: Amount,
    /// In the libraries that it called.
    pub(crate) in_libraries: f64,
    /// By the offset of the instruction, sorted. Empty if the profile has only lines.
    pub(crate) by_offset: Vec<(u32, f64)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Amount {
    pub(crate) value: f64,
    /// Of the value, if it was sampled: the sum of the squares of the samples' weights. Exact counts have none.
    pub(crate) variance: f64,
}

impl Amount {
    pub(crate) fn exact(value: f64) -> Self {
        Self { value, variance: 0.0 }
    }

    /// Sampling alone makes a larger difference between the two than this one time in twenty.
    pub(crate) fn error([old, new]: [Self; 2]) -> f64 {
        1.96 * (old.variance + new.variance).sqrt()
    }

    /// Whether the two differ by more than sampling explains.
    pub(crate) fn differ(both: [Self; 2]) -> bool {
        (both[1].value - both[0].value).abs() > Self::error(both).max(0.5)
    }
}

impl AddAssign for Amount {
    fn add_assign(&mut self, more: Self) {
        self.value += more.value;
        self.variance += more.variance;
    }
}

impl Sum for Amount {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::default(), |a, b| Self {
            value: a.value + b.value,
            variance: a.variance + b.variance,
        })
    }
}
