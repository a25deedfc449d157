//! How far the lines of a file have moved, estimated from the sites that are easy to pair.

/// A file in which this share of anchors stayed put is taken as not edited, unless a site shows otherwise.
const MOSTLY: f64 = 0.9;

#[derive(Debug, Default)]
pub(super) struct Shifts {
    /// Old lines and how far each moved, by line.
    anchors: Vec<(i64, i64)>,
    is_mostly_still: bool,
}

impl Shifts {
    /// From guesses at `(old line, new line)`. A guess is believed if it stays in order with its
    /// neighbours, or moves along with one: a call that merely vanished here and appeared there does neither.
    pub(super) fn new(mut guesses: Vec<(u32, u32)>) -> Self {
        guesses.sort_unstable_by_key(|&(old, new)| (old, old.abs_diff(new)));
        guesses.dedup_by_key(|&mut (old, _)| old);
        let guesses: Vec<_> =
            guesses.iter().map(|&(old, new)| (i64::from(old), i64::from(new) - i64::from(old))).collect();
        let is_believed = |index: usize| {
            let (line, shift) = guesses[index];
            let (before, after) =
                (index.checked_sub(1).map(|index| guesses[index]), guesses.get(index + 1).copied());
            let is_in_order = before.is_none_or(|(l, s)| l + s < line + shift)
                && after.is_none_or(|(l, s)| line + shift < l + s);
            shift == 0 || is_in_order || before.iter().chain(&after).any(|&(_, theirs)| theirs == shift)
        };
        let anchors: Vec<_> =
            (0..guesses.len()).filter(|&index| is_believed(index)).map(|index| guesses[index]).collect();
        let still = anchors.iter().filter(|(_, shift)| *shift == 0).count();
        Self { is_mostly_still: still as f64 >= MOSTLY * anchors.len() as f64, anchors }
    }

    /// Where an old line may be now, the likeliest first.
    pub(super) fn candidates(&self, line: u32) -> [i64; 3] {
        let line = i64::from(line);
        let after = self.anchors.partition_point(|&(anchor, _)| anchor <= line);
        let moved_as = |index: Option<usize>| match index.and_then(|index| self.anchors.get(index)) {
            Some((_, shift)) if line != 0 => line + shift,
            _ => line,
        };
        let (as_above, as_below) = (moved_as(after.checked_sub(1)), moved_as(Some(after)));
        if self.is_mostly_still { [line, as_above, as_below] } else { [as_above, as_below, line] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_moves_with_the_anchor_above_it() {
        let shifts = Shifts::new(vec![(10, 13), (20, 25), (30, 37)]);
        assert_eq!(shifts.candidates(22), [27, 29, 22]);
    }

    #[test]
    fn a_jump_over_other_sites_is_no_anchor() {
        let shifts = Shifts::new(vec![(10, 10), (20, 95), (30, 30), (90, 90)]);
        assert_eq!(shifts.candidates(20), [20; 3]);
    }
}
