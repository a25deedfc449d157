//! An unsigned integer of N words. Generic in the word, so that tests can exhaust 8-bit words.
//!
//! No operation wraps: a result that does not fit is `None`.

use std::cmp::Ordering;

/// One digit of a multi-word integer, at most 64 bits wide.
pub(crate) trait Word: Copy + Default + Ord + Into<u128> {
    const BITS: u32;
    /// The low bits of `value`.
    fn truncate(value: u128) -> Self;
}

impl Word for u64 {
    const BITS: u32 = u64::BITS;
    fn truncate(value: u128) -> Self {
        value as u64
    }
}

/// The least significant word comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Words<W, const N: usize>(pub(crate) [W; N]);

impl<W: Word, const N: usize> Words<W, N> {
    pub(crate) fn zero() -> Self {
        Self([W::default(); N])
    }

    pub(crate) fn from_word(word: W) -> Self {
        let mut words = Self::zero();
        words.0[0] = word;
        words
    }

    pub(crate) fn checked_add(self, other: Self) -> Option<Self> {
        let (sum, carry) = self.carrying_add(other);
        (!carry).then_some(sum)
    }

    pub(crate) fn checked_sub(self, other: Self) -> Option<Self> {
        let (difference, borrow) = self.borrowing_sub(other);
        (!borrow).then_some(difference)
    }

    /// `self * factor / divisor`, rounded half up, through a product of 2N words.
    pub(crate) fn mul_div(self, factor: Self, divisor: Self) -> Option<Self> {
        let (low, mut remainder) = self.widening_mul(factor);
        if remainder >= divisor {
            return None;
        }
        // Long division, one bit at a time. The dividend leaves `quotient` as the result enters it.
        let mut quotient = low;
        for _ in 0..W::BITS as usize * N {
            let next_bit = quotient.shift_in(false);
            if remainder.shift_in(next_bit) || remainder >= divisor {
                remainder = remainder.borrowing_sub(divisor).0;
                quotient.0[0] = W::truncate(quotient.0[0].into() | 1);
            }
        }
        let round_up = remainder >= divisor.borrowing_sub(remainder).0;
        quotient.checked_add(Self::from_word(W::truncate(round_up.into())))
    }

    fn carrying_add(mut self, other: Self) -> (Self, bool) {
        let mut carry = 0;
        for (word, addend) in self.0.iter_mut().zip(other.0) {
            let sum = (*word).into() + addend.into() + carry;
            (*word, carry) = (W::truncate(sum), sum >> W::BITS);
        }
        (self, carry != 0)
    }

    fn borrowing_sub(mut self, other: Self) -> (Self, bool) {
        let mut borrow = false;
        for (word, subtrahend) in self.0.iter_mut().zip(other.0) {
            let taken = subtrahend.into() + u128::from(borrow);
            let (difference, wrapped) = (*word).into().overflowing_sub(taken);
            (*word, borrow) = (W::truncate(difference), wrapped);
        }
        (self, borrow)
    }

    /// The low and the high half of the product.
    fn widening_mul(self, other: Self) -> (Self, Self) {
        let mut halves = [[W::default(); N]; 2];
        let product = halves.as_flattened_mut();
        for (i, left) in self.0.into_iter().enumerate() {
            let mut carry = 0;
            for (j, right) in other.0.into_iter().enumerate() {
                let sum = left.into() * right.into() + product[i + j].into() + carry;
                (product[i + j], carry) = (W::truncate(sum), sum >> W::BITS);
            }
            product[i + N] = W::truncate(carry);
        }
        (Self(halves[0]), Self(halves[1]))
    }

    /// Shifts left by one, `bit` entering at the bottom. Returns the bit that left at the top.
    fn shift_in(&mut self, bit: bool) -> bool {
        let mut carry = u128::from(bit);
        for word in &mut self.0 {
            let shifted = (*word).into() << 1 | carry;
            (*word, carry) = (W::truncate(shifted), shifted >> W::BITS);
        }
        carry != 0
    }
}

impl<W: Word, const N: usize> Ord for Words<W, N> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.iter().rev().cmp(other.0.iter().rev())
    }
}

impl<W: Word, const N: usize> PartialOrd for Words<W, N> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Word for u8 {
        const BITS: u32 = u8::BITS;
        fn truncate(value: u128) -> Self {
            value as u8
        }
    }

    fn two(value: u16) -> Words<u8, 2> {
        Words(value.to_le_bytes())
    }

    /// Every value against each operand whose words lie at an edge.
    #[test]
    fn carry_and_borrow_on_two_bytes() {
        let edges = [0, 1, 0x80, 0xff];
        for other in edges.iter().flat_map(|high| edges.map(|low| high << 8 | low)) {
            for value in 0..=u16::MAX {
                let (left, right) = (two(value), two(other));
                assert_eq!(left.checked_add(right), value.checked_add(other).map(two));
                assert_eq!(left.checked_sub(right), value.checked_sub(other).map(two));
                assert_eq!(left.cmp(&right), value.cmp(&other));
            }
        }
    }

    /// Every pair of middle words, with and without a carry or borrow coming in and going out.
    #[test]
    fn every_state_of_one_word() {
        let three = |value: u32| Words([0, 8, 16].map(|shift| (value >> shift) as u8));
        for pair in 0..=u32::from(u16::MAX) {
            let (a, b) = (pair & 0xff00, pair << 8 & 0xff00);
            for (left, right) in [(a, b), (a | 0xff, b | 1), (a | 1 << 16, b | 1)] {
                let (x, y) = (three(left), three(right));
                assert_eq!(x.checked_add(y), Some(three(left + right)));
                assert_eq!(x.checked_sub(y), left.checked_sub(right).map(three));
            }
        }
    }

    #[test]
    fn scaling_rounds_half_up_once() {
        let samples = [0, 1, 2, 3, 7, 255, 256, 257, 0x7fff, 0x8000, 0xfffe, 0xffff];
        for value in (0..=u16::MAX).step_by(251).chain(samples) {
            for (factor, divisor) in samples.iter().flat_map(|&f| samples.map(|d| (f, d))) {
                let twice = 2 * u64::from(value) * u64::from(factor) + u64::from(divisor);
                let exact = twice.checked_div(2 * u64::from(divisor));
                let expected = exact.and_then(|n| u16::try_from(n).ok()).map(two);
                assert_eq!(two(value).mul_div(two(factor), two(divisor)), expected);
            }
        }
    }
}
