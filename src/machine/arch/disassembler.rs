//! The text of instructions, for the processors that Capstone disassembles.

use capstone::{Arch, Capstone, ExtraMode, Mode};

use super::step::{Class, Step};

/// A step with its text for each instruction, and the instruction's first four bytes. `length` tells from the first
/// two how long one is that Capstone does not know.
pub(super) fn steps<'a>(
    (arch, mode, extra): (Arch, Mode, Option<ExtraMode>),
    address: u64,
    code: &[u8],
    length: fn(u32) -> usize,
) -> Option<Vec<(Step<'a>, u32)>> {
    let capstone = Capstone::new_raw(arch, mode, extra.into_iter(), None).ok()?;
    let (mut steps, mut done) = (Vec::with_capacity(code.len() / 3), 0);
    let mut push = |done: &mut usize, length: usize, text: String| {
        let mut step = Step::new(address.wrapping_add(*done as u64), length, text);
        step.class.set(Class::PADDING, matches!(&*step.text, "nop" | "nop.w" | "c.nop"));
        steps.push((step, word(&code[*done..][..length])));
        *done += length;
    };
    while done < code.len() {
        let mut known = capstone.disasm_iter(&code[done..], address.wrapping_add(done as u64)).ok()?;
        while let Some(next) = known.next() {
            let text = format!("{} {}", next.mnemonic()?, next.op_str()?);
            push(&mut done, next.len(), text.trim_end().to_owned());
        }
        if let rest @ [_, ..] = &code[done..] {
            let bytes = rest.get(..length(word(rest)))?;
            push(&mut done, bytes.len(), format!(".inst {:#x}", word(bytes)));
        }
    }
    Some(steps)
}

/// Up to four bytes, the lowest first.
pub(super) fn word(bytes: &[u8]) -> u32 {
    bytes.iter().take(4).rfold(0, |word, &byte| word << 8 | u32::from(byte))
}

/// As in `#-0x10` or `12`.
pub(super) fn number(operand: &str) -> Option<i64> {
    let operand = operand.trim_start_matches('#');
    let (sign, digits) = operand.strip_prefix('-').map_or((1, operand), |digits| (-1, digits));
    Some(
        sign * digits
            .strip_prefix("0x")
            .map_or_else(|| digits.parse(), |hex| i64::from_str_radix(hex, 16))
            .ok()?,
    )
}

pub(super) fn bits(word: u32, first: u32, count: u32) -> u32 {
    word >> first & ((1 << count) - 1)
}

pub(super) fn signed(word: u32, first: u32, count: u32) -> i64 {
    i64::from((word << (32 - first - count)) as i32 >> (32 - count))
}
