//! Lines up two versions of a function, so that only the real change shows.
//!
//! Instructions are compared by their shapes, which leave out registers, stack slots and labels. The old blocks are first
//! put in the order of the new ones that are most like them, so a block that only moved is no change.

use std::cmp::Reverse;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use regex::Regex;
use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffOp};

use super::code::Instruction;
use crate::names::symbol;
use crate::sites::Both;

/// After this, what is left of a huge function is lined up more coarsely.
const PATIENCE: Duration = Duration::from_secs(2);
const MOST_COMPARISONS: usize = 1 << 20;

/// The index of an instruction on each side that has it. A label is only ever the new one's.
pub(crate) type Row = Both<Option<usize>>;

pub(crate) fn align(sides: Both<&[Instruction]>) -> Vec<Row> {
    let mut numbers = FxHashMap::default();
    let shapes = sides.map(|side| {
        let mut number = |it: &Instruction| {
            let next = numbers.len();
            *numbers.entry(shape(it)).or_insert(next)
        };
        side.iter().map(&mut number).collect::<Vec<_>>()
    });
    let blocks = sides.map(blocks);
    let order = [in_new_order(&blocks, &shapes), blocks[1].concat()];
    let [old, new] = [0, 1].map(|side| Vec::from_iter(order[side].iter().map(|&index| shapes[side][index])));
    let (mut rows, mut next) = (Vec::new(), 0);
    let mut push = |row: Row| {
        let labels = next..row[1].unwrap_or(next);
        next = row[1].map_or(next, |index| index + 1);
        rows.extend(labels.map(|label| [None, Some(label)]).chain([row]));
    };
    for step in similar::capture_diff_slices_deadline(
        Algorithm::Patience,
        &old,
        &new,
        Some(Instant::now() + PATIENCE),
    ) {
        let (old, new) =
            (order[0][step.old_range()].iter().copied(), order[1][step.new_range()].iter().copied());
        if let DiffOp::Equal { .. } = step {
            old.zip(new).for_each(|(old, new)| push([Some(old), Some(new)]));
        } else {
            old.map(|old| [Some(old), None]).chain(new.map(|new| [None, Some(new)])).for_each(&mut push);
        }
    }
    rows
}

fn shape(instruction: &Instruction) -> String {
    static CHANGING: LazyLock<Regex> = LazyLock::new(|| {
        let slots = r"\[(?:[re][sb]p|sp|x29)\b[^\]]*\]|-?\w*\((?:sp|s0)\)";
        let registers = r"[re]?(?:[a-d]x|[sd]i|bp)|[a-d][lh]|(?:[sd]i|bp)l|r\d+[dwb]?|ip|lr|sb|sl|fp|f?[ast]\d+|[xwvqdhb]\d+";
        Regex::new(&format!(r"{slots}|\.L\d+|\b(?:{registers}|([xyz]mm)\d+)\b")).expect("it is valid")
    });
    let (text, pointee) = instruction.split();
    let (mnemonic, operands) = text.split_once(' ').unwrap_or((text, ""));
    format!(
        "{mnemonic} {} {}",
        CHANGING.replace_all(operands, "_$1"),
        symbol::stable(pointee.unwrap_or_default())
    )
}

/// The indices of each block's instructions. A label starts one, and a jump to a label ends one.
fn blocks(instructions: &[Instruction]) -> Vec<Vec<usize>> {
    let all = Vec::from_iter(0..instructions.len());
    let ends = |it: &Instruction| it.text.contains(" .L") || it.text.starts_with("ret");
    let blocks = all.chunk_by(|&a, &b| !instructions[b].is_label() && !ends(&instructions[a]));
    blocks
        .map(|block| block.iter().copied().filter(|&index| !instructions[index].is_label()).collect())
        .collect()
}

/// The old instructions. A block takes the place of the new one that it equals but for its last jump, or else of the one
/// that it is most like. Any other follows the block before it.
fn in_new_order(blocks: &Both<Vec<Vec<usize>>>, shapes: &Both<Vec<usize>>) -> Vec<usize> {
    let key = |side: usize, block: &[usize]| {
        Vec::from_iter(block[..block.len().saturating_sub(1)].iter().map(|&it| shapes[side][it]))
    };
    let mut alike = FxHashMap::<_, Both<Vec<usize>>>::default();
    for (side, blocks) in blocks.iter().enumerate() {
        blocks
            .iter()
            .enumerate()
            .for_each(|(index, block)| alike.entry(key(side, block)).or_default()[side].push(index));
    }
    let telling = alike.into_iter().filter(|(key, [old, new])| !key.is_empty() && old.len() == new.len());
    let mut places: FxHashMap<_, _> = telling.flat_map(|(_, [old, new])| old.into_iter().zip(new)).collect();
    let taken = FxHashSet::from_iter(places.values().copied());
    let left = [0, 1].map(|side| {
        let is_left = |index: &usize| {
            blocks[side][*index].len() > 2
                && if side == 0 { !places.contains_key(index) } else { !taken.contains(index) }
        };
        let shapes = |index: usize| {
            (index, FxHashSet::from_iter(blocks[side][index].iter().map(|&it| shapes[side][it])))
        };
        Vec::from_iter((0..blocks[side].len()).filter(is_left).map(shapes))
    });
    for (index, old) in left[0].iter().filter(|_| left[0].len() * left[1].len() <= MOST_COMPARISONS) {
        let likeness = |new: &FxHashSet<usize>| 200 * old.intersection(new).count() / (old.len() + new.len());
        let best = left[1].iter().max_by_key(|(at, new)| (likeness(new), Reverse(at.abs_diff(*index))));
        places.extend(best.filter(|(_, new)| likeness(new) >= 60).map(|(at, _)| (*index, *at)));
    }
    let placed = (0..blocks[0].len()).scan(0, |last, index| {
        *last = places.get(&index).copied().unwrap_or(*last);
        Some((*last, index))
    });
    let mut placed: Vec<_> = placed.collect();
    placed.sort_unstable();
    placed.into_iter().flat_map(|(_, index)| blocks[0][index].clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changes(old: &str, new: &str) -> Vec<String> {
        let instruction =
            |text: &str| Instruction { text: text.to_owned(), places: Vec::new(), inlined: None, cost: None };
        let [old, new] = [old, new].map(|all| Vec::from_iter(all.split("; ").map(instruction)));
        let change = |row: Row| match row {
            [Some(index), None] => Some(format!("-{}", old[index].text)),
            [None, Some(index)] if !new[index].is_label() => Some(format!("+{}", new[index].text)),
            _ => None,
        };
        align([&old, &new]).into_iter().filter_map(change).collect()
    }

    #[test]
    fn other_registers_and_another_order_of_blocks_are_no_change() {
        let old = "test edi, edi; je .L2; .L1:; add eax, 1; mov [rsp+8], eax; ret; .L2:; call <f>; imul ebx, 3; ret";
        let new = "test esi, esi; je .L1; .L1:; call <f>; imul r12d, 3; ret; .L2:; add ecx, 1; mov [rsp+0x10], ecx; ret";
        assert_eq!(changes(old, new), [""; 0]);
        assert_eq!(changes(old, &new.replace("ecx, 1", "ecx, 2")), ["-add eax, 1", "+add ecx, 2"]);
    }
}
