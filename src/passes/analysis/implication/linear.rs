//! Linear forms over the whole numbers. An operation that would overflow gives `None`.

use smallvec::{SmallVec, smallvec};

/// An unknown number. Those that are defined later in the program order higher.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Atom {
    pub(super) rank: u32,
    pub(super) index: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Linear {
    pub(super) constant: i128,
    /// In ascending order, and none with the factor 0.
    pub(super) terms: SmallVec<[(Atom, i128); 2]>,
}

impl Linear {
    pub(super) fn constant(constant: i128) -> Self {
        Self { constant, ..Self::default() }
    }

    pub(super) fn atom(atom: Atom) -> Self {
        Self { constant: 0, terms: smallvec![(atom, 1)] }
    }

    pub(super) fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub(super) fn factor(&self, atom: Atom) -> i128 {
        self.terms.iter().find(|term| term.0 == atom).map_or(0, |term| term.1)
    }

    /// `self + times * other`
    pub(super) fn plus(&self, times: i128, other: &Self) -> Option<Self> {
        let mut sum = self.offset(other.constant.checked_mul(times)?)?;
        for &(atom, factor) in &other.terms {
            let factor = factor.checked_mul(times)?;
            match sum.terms.binary_search_by_key(&atom, |term| term.0) {
                Ok(at) => sum.terms[at].1 = sum.terms[at].1.checked_add(factor)?,
                Err(at) => sum.terms.insert(at, (atom, factor)),
            }
        }
        sum.terms.retain(|term| term.1 != 0);
        // So that each can be negated.
        sum.terms.iter().all(|term| term.1 != i128::MIN).then_some(sum)
    }

    pub(super) fn minus(&self, other: &Self) -> Option<Self> {
        self.plus(-1, other)
    }

    pub(super) fn times(&self, factor: i128) -> Option<Self> {
        Self::default().plus(factor, self)
    }

    pub(super) fn offset(&self, by: i128) -> Option<Self> {
        Some(Self { constant: self.constant.checked_add(by)?, terms: self.terms.clone() })
    }

    /// `self / divisor`, if that divides each part.
    pub(super) fn divided(&self, divisor: i128) -> Option<Self> {
        let exact = |number: i128| (number.checked_rem(divisor)? == 0).then(|| number / divisor);
        let terms = self.terms.iter().map(|&(atom, factor)| Some((atom, exact(factor)?)));
        Some(Self { constant: exact(self.constant)?, terms: terms.collect::<Option<_>>()? })
    }
}
