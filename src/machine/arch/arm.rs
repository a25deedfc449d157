//! Arm and Thumb instructions as steps. The two sets share their text, so that is what is read.

use capstone::{Arch, ExtraMode, Mode};

use super::decoder::Decoder;
use super::disassembler::{self, bits, number};
use super::step::{Class, Goes, Stack, Step, Target};
use crate::machine::format::image::Image;

const CONDITIONS: [&str; 14] =
    ["eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"];
/// The instructions that matter here, each of which may be followed by a condition. A longer name comes later.
const NAMES: [&str; 24] = [
    "b", "bl", "bx", "blx", "cbz", "cbnz", "tbb", "tbh", "udf", "trap", "push", "pop", "vpush", "vpop",
    "ldm", "ldr", "str", "mov", "add", "addw", "sub", "subw", "sdiv", "udiv",
];

pub(super) const DECODER: Decoder =
    Decoder { steps: decode, through_stub, return_address: 0, counts_from_end: false };

/// Constants and jump tables lie between the instructions, and the file's marks tell where.
fn decode<'a>(image: &Image<'a>, address: u64, code: &[u8]) -> Option<Vec<Step<'a>>> {
    let mut steps = Vec::new();
    for (mark, range) in image.marked(address..address + code.len() as u64) {
        let bytes = &code[(range.start - address) as usize..(range.end - address) as usize];
        if mark == b'd' {
            steps.extend(
                bytes.chunks(4).zip((range.start..).step_by(4)).map(|(bytes, at)| data(image, at, bytes)),
            );
            continue;
        }
        let (mode, length): (_, fn(u32) -> usize) = match mark {
            b't' => (Mode::Thumb, |word| if bits(word, 11, 5) >= 0x1d { 4 } else { 2 }),
            _ => (Mode::Arm, |_| 4),
        };
        for (step, _) in
            disassembler::steps((Arch::ARM, mode, Some(ExtraMode::V8)), range.start, bytes, length)?
        {
            let mut step = understood(image, step);
            remove_address(image, &mut step, &mut steps);
            steps.push(step);
        }
    }
    Some(steps)
}

fn data<'a>(image: &Image, address: u64, bytes: &[u8]) -> Step<'a> {
    // In a program, a word may be an address or the distance to one.
    let text = if image.is_linked() {
        ".word".to_owned()
    } else {
        format!(".word {:#x}", disassembler::word(bytes))
    };
    Step { class: Class::DATA, ..Step::new(address, bytes.len(), text) }
}

fn understood<'a>(image: &Image<'a>, mut step: Step<'a>) -> Step<'a> {
    let (mnemonic, operands) = step.text.split_once(' ').unwrap_or((&step.text, ""));
    let (stem, types) = mnemonic.split_once('.').unwrap_or((mnemonic, ""));
    let fits = |name: &&str| {
        stem.strip_prefix(name).is_some_and(|rest| rest.is_empty() || CONDITIONS.contains(&rest))
    };
    let name = NAMES.into_iter().find(fits).unwrap_or(stem);
    let is_conditional = name != stem;
    let last = number(operands.rsplit(' ').next().unwrap_or_default().trim_end_matches([']', '!']));
    let direct = last.map(|to| image.target(step.bytes(), to as u64, step.address));
    let is_return = operands == "lr" || operands == "pc, lr" || operands.starts_with("pc, [sp]");
    let goes = match (name, direct) {
        ("bl" | "blx", _) => Goes::Call(direct.unwrap_or(Target::Unknown)),
        ("b", Some(to)) if !is_conditional => Goes::Jump(to),
        ("b" | "cbz" | "cbnz", Some(to)) => Goes::Branch(to),
        _ if is_conditional && (is_return || name == "pop") => Goes::On,
        ("bx" | "mov" | "ldr", _) if is_return => Goes::Nowhere,
        ("pop" | "ldm", _) if operands.ends_with("pc}") => Goes::Nowhere,
        ("udf" | "trap", _) => Goes::Nowhere,
        _ if ["bx", "tbb", "tbh"].contains(&name) || operands.starts_with("pc,") => {
            if is_conditional {
                Goes::Branch(Target::Computed)
            } else {
                Goes::Jump(Target::Computed)
            }
        }
        _ => Goes::On,
    };
    let listed = (operands.matches(',').count() as i64 + 1) * if operands.starts_with("{d") { 8 } else { 4 };
    let is_of_sp = operands.starts_with("sp, #") || operands.starts_with("sp, sp, #");
    let stack = match name {
        _ if is_conditional => Stack::SAME,
        "push" | "vpush" => Stack::Grows(listed),
        "pop" | "vpop" => Stack::Grows(-listed),
        "sub" | "subw" if is_of_sp => Stack::Grows(last.unwrap_or(0)),
        "add" | "addw" if is_of_sp => Stack::Grows(-last.unwrap_or(0)),
        "str" | "ldr"
            if operands.contains("[sp], ") || operands.contains("[sp, ") && operands.ends_with('!') =>
        {
            Stack::Grows(-last.unwrap_or(0))
        }
        "sub" | "mov" if operands.starts_with("sp, ") && !operands.starts_with("sp, sp") => Stack::Restored,
        _ => Stack::SAME,
    };
    let mut class = step.class;
    class.set(Class::CONDITIONAL_MOVE, name == "mov" && is_conditional || stem.starts_with("vsel"));
    class.set(Class::DIVISION, name.ends_with("div") || stem.starts_with("vdiv"));
    class.set(Class::STACK_ACCESS, operands.contains("[sp"));
    class.set(
        Class::VECTOR,
        stem.starts_with('v')
            && (operands.contains('q')
                || stem.starts_with("vld1")
                || stem.starts_with("vst1")
                || types.starts_with('i')),
    );
    (step.goes, step.stack, step.class) = (goes, stack, class);
    if matches!(goes, Goes::Call(_) | Goes::Jump(_) | Goes::Branch(_))
        && direct.is_some()
        && operands.contains('#')
        && !operands.contains('[')
    {
        step.cut_operand();
    }
    step
}

/// `movw` and `movt` each put half an address in a register.
fn remove_address<'a>(image: &Image, movt: &mut Step<'a>, before: &mut [Step<'a>]) -> Option<()> {
    let (register, high) = movt.text.strip_prefix("movt ").filter(|_| image.is_linked())?.split_once(", ")?;
    let start = format!("movw {register}, ");
    let movw = before.iter_mut().rev().take(16).find(|step| step.text.starts_with(&start))?;
    let address = (number(high)? << 16 | number(&movw.text[start.len()..])?) as u64;
    movt.refers = Some(image.holds(address).then_some(address)?);
    [movw, movt].into_iter().for_each(Step::cut_operand);
    Some(())
}

/// Two additions to `pc` and a load give the stub's slot.
fn through_stub<'a>(image: &Image<'a>, address: u64, code: &[u8]) -> Option<Target<'a>> {
    let [first, second, load] = [0, 4, 8].map(|at| code.get(at..).map_or(0, disassembler::word));
    let added = |word: u32| u64::from(bits(word, 0, 8).rotate_right(2 * bits(word, 8, 4)));
    let slot = address.wrapping_add(8 + added(first) + added(second) + u64::from(bits(load, 0, 12)));
    (load & 0xffff_f000 == 0xe5bc_f000).then(|| image.loaded(0..0, slot))
}
