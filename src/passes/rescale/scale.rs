//! The one multiplication and division that each count goes through.

use crate::Count;

/// A unit's runs, and the runs that it is to stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scale {
    pub(crate) runs: u64,
    pub(crate) target: u64,
}

/// A rescaled unit.
pub(super) struct Rescaled {
    pub(super) bytes: Vec<u8>,
    pub(super) sum_max: u64,
    /// How many counts were held at the top of a 32-bit field.
    pub(super) saturated: usize,
}

impl Scale {
    /// A unit with no runs is left alone.
    pub(crate) fn is_identity(self) -> bool {
        self.runs == 0 || self.runs == self.target
    }

    /// Compilers keep counts as signed 64-bit numbers, and none of them may outgrow that.
    pub(super) fn apply(self, count: u64) -> Result<u64, String> {
        if self.is_identity() {
            return Ok(count);
        }
        let scaled = Count::from(count).mul_div(self.target, self.runs).and_then(Count::to_u64).ok();
        scaled.filter(|&scaled| i64::try_from(scaled).is_ok()).ok_or_else(|| {
            format!("the count {count}, scaled by {}/{}, no longer fits in 63 bits", self.target, self.runs)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_rounding_half_up_at_any_size() {
        let scaled = |count, runs, target| Scale { runs, target }.apply(count);
        assert_eq!(scaled(1, 2, 3), Ok(2));
        assert_eq!(scaled(1, 3, 4), Ok(1));
        assert_eq!(scaled(7, 0, 9), Ok(7));
        assert_eq!(scaled(999_999, 999_999, 1_000_000), Ok(1_000_000));
        assert_eq!(scaled(999_999 << 43, 999_999, 1_000_000), Ok(1_000_000 << 43));
        assert!(scaled(1 << 62, 1, 2).unwrap_err().contains("no longer fits"));
    }
}
