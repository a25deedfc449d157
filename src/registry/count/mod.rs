//! The number that a counter holds. Overflow and underflow are reported, never wrapped.

mod words;

use std::cmp::Ordering;
use std::fmt;
use std::num::IntErrorKind;
use std::str::FromStr;

use words::Words;

/// An exact unsigned count of 128 bits.
///
/// ```
/// use optstat::Count;
///
/// let count = Count::from(u64::MAX).checked_add(1)?;
/// assert_eq!(count.to_string(), "18446744073709551616");
/// assert!(count > u64::MAX && count.to_u64().is_err());
/// assert_eq!(Count::from(5).mul_div(1, 2)?, 3);
/// # Ok::<(), optstat::CountError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(Words<u64, 2>);

/// Why an operation on a [`Count`] has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CountError {
    /// The result is too large for its type.
    Overflow,
    /// The result is below zero.
    Underflow,
    /// The divisor is zero.
    DivisionByZero,
    /// The text is not a whole number in decimal.
    NotANumber,
}

impl Count {
    /// No events.
    pub const ZERO: Self = Self::from_u128(0);
    /// The largest count.
    pub const MAX: Self = Self::from_u128(u128::MAX);

    /// The count of this value.
    pub const fn from_u128(value: u128) -> Self {
        Self(Words([value as u64, (value >> 64) as u64]))
    }

    /// The exact value.
    pub const fn to_u128(self) -> u128 {
        (self.0.0[1] as u128) << 64 | self.0.0[0] as u128
    }

    /// The exact value, if it fits.
    pub fn to_u64(self) -> Result<u64, CountError> {
        u64::try_from(self.to_u128()).map_err(|_| CountError::Overflow)
    }

    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        self.to_u128() as f64
    }

    /// Adds one. On an error the count is unchanged.
    pub fn increment(&mut self) -> Result<(), CountError> {
        self.checked_add(1).map(|sum| *self = sum)
    }

    /// Subtracts one. On an error the count is unchanged.
    pub fn decrement(&mut self) -> Result<(), CountError> {
        self.checked_sub(1).map(|difference| *self = difference)
    }

    /// Sets the count to zero.
    pub fn clear(&mut self) {
        *self = Self::ZERO;
    }

    /// The sum with a count or a `u64`.
    pub fn checked_add(self, other: impl Into<Self>) -> Result<Self, CountError> {
        self.0.checked_add(other.into().0).map(Self).ok_or(CountError::Overflow)
    }

    /// The difference from a count or a `u64`.
    pub fn checked_sub(self, other: impl Into<Self>) -> Result<Self, CountError> {
        self.0.checked_sub(other.into().0).map(Self).ok_or(CountError::Underflow)
    }

    /// `self * factor / divisor`, rounded once, half up. Only the result has to fit.
    pub fn mul_div(self, factor: impl Into<Self>, divisor: impl Into<Self>) -> Result<Self, CountError> {
        let divisor = divisor.into();
        if divisor == Self::ZERO {
            return Err(CountError::DivisionByZero);
        }
        self.0.mul_div(factor.into().0, divisor.0).map(Self).ok_or(CountError::Overflow)
    }
}

impl Default for Count {
    fn default() -> Self {
        Self::ZERO
    }
}

// The only integer type that converts and compares, so that a bare literal needs no suffix.
impl From<u64> for Count {
    fn from(value: u64) -> Self {
        Self(Words::from_word(value))
    }
}

impl PartialEq<u64> for Count {
    fn eq(&self, other: &u64) -> bool {
        *self == Self::from(*other)
    }
}

impl PartialOrd<u64> for Count {
    fn partial_cmp(&self, other: &u64) -> Option<Ordering> {
        Some(self.cmp(&Self::from(*other)))
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_u128().fmt(f)
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Count {
    type Err = CountError;

    fn from_str(text: &str) -> Result<Self, CountError> {
        text.parse().map(Self::from_u128).map_err(|error| match error.kind() {
            IntErrorKind::PosOverflow => CountError::Overflow,
            _ => CountError::NotANumber,
        })
    }
}

impl fmt::Display for CountError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Overflow => "the count is too large",
            Self::Underflow => "the count would be below zero",
            Self::DivisionByZero => "a count cannot be divided by zero",
            Self::NotANumber => "a count is a whole number, zero or more",
        })
    }
}

impl std::error::Error for CountError {}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn big(count: Count) -> BigUint {
        count.to_string().parse().unwrap()
    }

    fn fitted(value: BigUint) -> Result<Count, CountError> {
        value.to_string().parse()
    }

    fn counts() -> impl Strategy<Value = Count> {
        let word = || prop_oneof![Just(0), Just(1), Just(u64::MAX), Just(1 << 63), any::<u64>()];
        (word(), word()).prop_map(|(low, high)| Count(Words([low, high])))
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn agrees_with_big_integers(a in counts(), b in counts(), c in counts()) {
            prop_assert_eq!(big(a), (BigUint::from(a.0.0[1]) << 64) + a.0.0[0]);
            prop_assert_eq!(a.cmp(&b), big(a).cmp(&big(b)));
            prop_assert_eq!(a.checked_add(b), fitted(big(a) + big(b)));
            let difference = if a < b { Err(CountError::Underflow) } else { fitted(big(a) - big(b)) };
            prop_assert_eq!(a.checked_sub(b), difference);
            let scaled = if c == 0 {
                Err(CountError::DivisionByZero)
            } else {
                fitted((big(a) * big(b) * 2_u8 + big(c)) / (big(c) * 2_u8))
            };
            prop_assert_eq!(a.mul_div(b, c), scaled);
            prop_assert_eq!(a.to_u64().ok(), u64::try_from(big(a)).ok());
            prop_assert_eq!(a.to_f64(), a.to_string().parse::<f64>().unwrap());
        }
    }

    #[test]
    fn a_failed_step_changes_nothing() {
        let mut count = Count::MAX;
        assert_eq!((count.increment(), count), (Err(CountError::Overflow), Count::MAX));
        count.clear();
        assert_eq!((count.decrement(), count), (Err(CountError::Underflow), Count::ZERO));
        assert_eq!("-1".parse::<Count>(), Err(CountError::NotANumber));
    }
}
