//! Bits as numbers: their sign, their order and their bounds.

/// How bits are read as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sign {
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Extremum {
    Min(Sign),
    Max(Sign),
}

impl Extremum {
    /// What the intrinsic `llvm.smin` or one of its like computes.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "smin" => Self::Min(Sign::Signed),
            "smax" => Self::Max(Sign::Signed),
            "umin" => Self::Min(Sign::Unsigned),
            "umax" => Self::Max(Sign::Unsigned),
            _ => return None,
        })
    }

    pub(crate) fn sign(self) -> Sign {
        let (Self::Min(sign) | Self::Max(sign)) = self;
        sign
    }
}

/// Bounds on a number, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    pub(crate) low: i128,
    pub(crate) high: i128,
}

impl Range {
    /// Every value of a type. Bounds saturate from 128 bits on.
    pub(crate) fn full(bits: u32, sign: Sign) -> Self {
        let high = i128::MAX >> (128 - bits.clamp(1, 128));
        match sign {
            Sign::Signed => Self { low: !high, high },
            Sign::Unsigned => Self { low: 0, high: high.saturating_mul(2) | 1 },
        }
    }

    pub(crate) fn fits(self, bits: u32, sign: Sign) -> bool {
        let full = Self::full(bits, sign);
        bits < 128 && full.low <= self.low && self.high <= full.high
    }

    pub(super) fn plus(self, other: Self) -> Option<Self> {
        Some(Self { low: self.low.checked_add(other.low)?, high: self.high.checked_add(other.high)? })
    }

    pub(super) fn times(self, other: Self) -> Option<Self> {
        let corners = [
            self.low.checked_mul(other.low)?,
            self.low.checked_mul(other.high)?,
            self.high.checked_mul(other.low)?,
            self.high.checked_mul(other.high)?,
        ];
        Some(Self { low: corners.into_iter().min()?, high: corners.into_iter().max()? })
    }
}
