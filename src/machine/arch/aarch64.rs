//! AArch64 instructions as steps. The few encodings that matter here are told apart by masks.

use capstone::{Arch, Mode};

use super::decoder::Decoder;
use super::disassembler::{self, bits, signed};
use super::step::{Class, Goes, Stack, Step, Target};
use crate::machine::format::image::Image;

const SP: u32 = 31;
const FRAME_POINTER: u32 = 29;

pub(super) const DECODER: Decoder =
    Decoder { steps: decode, through_stub, return_address: 0, counts_from_end: false };

fn decode<'a>(image: &Image<'a>, address: u64, code: &[u8]) -> Option<Vec<Step<'a>>> {
    let (mut frame, mut pages, mut has_frame_pointer) = (Frame::default(), [None; 32], false);
    let steps = disassembler::steps((Arch::ARM64, Mode::Arm, None), address, code, |_| 4)?;
    let steps = steps.into_iter().map(|(mut step, word)| {
        (step.goes, step.stack) = (goes(image, step.address, word), frame.stack(word));
        has_frame_pointer |= step.text.starts_with("add x29, sp") || step.text == "mov x29, sp";
        let mnemonic = step.text.split(' ').next().unwrap_or_default();
        let is_on_stack = step.text.contains("[sp") || has_frame_pointer && step.text.contains("[x29");
        step.class.set(Class::STACK_ACCESS, is_on_stack);
        step.class
            .set(Class::VECTOR, is_vector(word) && !is_on_stack && mnemonic != "mov" && mnemonic != "movi");
        step.class.set(Class::DIVISION, mnemonic.ends_with("div"));
        step.class.set(
            Class::CONDITIONAL_MOVE,
            ["csel", "fcsel", "csinc", "csinv", "csneg", "cinc", "cinv", "cneg"].contains(&mnemonic),
        );
        remove_address(image, &mut step, word, &mut pages);
        step
    });
    Some(steps.collect())
}

/// `adrp` puts a page in a register, and a later `add`, load or store names the rest of the address.
fn remove_address(image: &Image, step: &mut Step, word: u32, pages: &mut [Option<u64>; 32]) {
    let (to, is) = (bits(word, 0, 5) as usize, |mask: u32, value: u32| word & mask == value);
    let page = pages[bits(word, 5, 5) as usize].filter(|_| image.is_linked());
    let low = u64::from(bits(word, 10, 12));
    match page {
        _ if is(0x9f00_0000, 0x9000_0000) => {
            pages[to] = Some(page_of(step.address, word));
            return step.cut_operand();
        }
        _ if is(0x9f00_0000, 0x1000_0000) => {
            step.refers = Some(step.address.wrapping_add_signed(distance(word)))
        } // adr
        _ if is(0x3b00_0000, 0x1800_0000) => {
            step.refers = Some(step.address.wrapping_add_signed(signed(word, 5, 19) * 4))
        } // ldr
        Some(page) if is(0xffc0_0000, 0x9100_0000) => step.refers = Some(page.wrapping_add(low)),
        Some(page) if is(0x3b00_0000, 0x3900_0000) => {
            let scale = if is(0x0480_0000, 0x0480_0000) { 4 } else { bits(word, 30, 2) };
            (step.refers, step.loads) = (Some(page.wrapping_add(low << scale)), 1 << scale);
            step.text =
                format!("{}]", step.text.trim_end_matches(']').split(", #").next().unwrap_or_default());
        }
        _ => {}
    }
    let is_direct = matches!(step.goes, Goes::Call(to) | Goes::Jump(to) | Goes::Branch(to) if to.is_direct());
    if is_direct || step.refers.is_some() && !step.text.ends_with(']') {
        step.cut_operand();
    }
    let operands =
        step.text.split_once(' ').filter(|(name, _)| !name.starts_with("st") && !name.starts_with("cm"));
    if step.goes == Goes::On && operands.is_some_and(|(_, operands)| operands.starts_with(['x', 'w'])) {
        pages[to] = None;
    }
}

fn distance(adr: u32) -> i64 {
    signed(adr, 5, 19) << 2 | i64::from(bits(adr, 29, 2))
}

fn page_of(address: u64, adrp: u32) -> u64 {
    (address & !0xfff).wrapping_add_signed(distance(adrp) << 12)
}

/// `adrp` gives the page of the stub's slot, and `ldr` the rest.
fn through_stub<'a>(image: &Image<'a>, address: u64, code: &[u8]) -> Option<Target<'a>> {
    let mut words = code.chunks_exact(4).map(disassembler::word).zip((0..).step_by(4));
    let (adrp, offset) = words.find(|&(word, _)| word & 0x9f00_0000 == 0x9000_0000)?;
    let (ldr, _) = words.next()?;
    Some(image.loaded(
        0..0,
        page_of(address.wrapping_add(offset), adrp).wrapping_add(u64::from(bits(ldr, 10, 12)) * 8),
    ))
}

fn goes<'a>(image: &Image<'a>, address: u64, word: u32) -> Goes<'a> {
    let to = |first, count| {
        image.target(
            address..address.wrapping_add(4),
            address.wrapping_add_signed(signed(word, first, count) * 4),
            address,
        )
    };
    let is = |mask: u32, value: u32| word & mask == value;
    match word {
        _ if is(0xfc00_0000, 0x9400_0000) => Goes::Call(to(0, 26)), // bl
        _ if is(0xfc00_0000, 0x1400_0000) => Goes::Jump(to(0, 26)), // b
        _ if is(0xff00_0000, 0x5400_0000) => Goes::Branch(to(5, 19)), // b.cond
        _ if is(0x7e00_0000, 0x3400_0000) => Goes::Branch(to(5, 19)), // cbz, cbnz
        _ if is(0x7e00_0000, 0x3600_0000) => Goes::Branch(to(5, 14)), // tbz, tbnz
        // These three masks also take the forms that authenticate the pointer.
        _ if is(0xfeff_f000, 0xd63f_0000) => Goes::Call(Target::Unknown), // blr
        _ if is(0xfeff_f000, 0xd61f_0000) => Goes::Jump(Target::Computed), // br
        _ if is(0xffff_f000, 0xd65f_0000) => Goes::Nowhere,               // ret
        _ if is(0xffe0_001f, 0xd420_0000) => Goes::Nowhere,               // brk
        _ => Goes::On,
    }
}

/// Advanced SIMD, SVE, and the loads and stores of one or two whole vector registers.
fn is_vector(word: u32) -> bool {
    let classes = [
        (0x9e00_0000, 0x0e00_0000),
        (0x1e00_0000, 0x0400_0000),
        (0xfe80_0000, 0x3c80_0000),
        (0xfe00_0000, 0xac00_0000),
    ];
    classes.iter().any(|(mask, value)| word & mask == *value)
}

/// What a prologue has put in a scratch register, on its way to the stack pointer.
#[derive(Default)]
struct Frame {
    /// GCC moves a large size into a register: that register, and the size.
    size: Option<(u32, i64)>,
    /// An aligned frame is first taken off in a register: that register, and how far below `sp` it is.
    below: Option<(u32, i64)>,
    /// A large frame is made a page at a time, by a loop that runs down to a limit: its register, and how far down.
    probe: Option<(u32, i64)>,
}

impl Frame {
    fn stack(&mut self, word: u32) -> Stack {
        let (to, from, other) = (bits(word, 0, 5), bits(word, 5, 5), bits(word, 16, 5));
        let is = |mask: u32, value: u32| word & mask == value;
        let sign = if bits(word, 30, 1) == 1 { 1 } else { -1 };
        let held =
            |kept: Option<(u32, i64)>, register| kept.filter(|kept| kept.0 == register).map(|kept| kept.1);
        let earlier = std::mem::take(self);
        self.probe = earlier.probe;
        match word {
            // A pair, or one register, stored or loaded with write-back.
            _ if is(0x3a80_0000, 0x2880_0000) && from == SP => {
                let scale =
                    if bits(word, 26, 1) == 1 { 4 << bits(word, 30, 2) } else { 4 << bits(word, 31, 1) };
                Stack::Grows(-signed(word, 15, 7) * scale)
            }
            _ if is(0x3b20_0400, 0x3800_0400) && from == SP => Stack::Grows(-signed(word, 12, 9)),
            // `add` or `sub` of a constant.
            _ if is(0xbf80_0000, 0x9100_0000) => {
                let bytes = sign * (i64::from(bits(word, 10, 12)) << (12 * bits(word, 22, 1)));
                let below = if from == SP { Some(0) } else { held(earlier.below, from) };
                match (to, from) {
                    (SP, SP) => Stack::Grows(bytes),
                    (SP, FRAME_POINTER) => Stack::Restored,
                    (SP, _) => Stack::SAME,
                    _ => {
                        self.below = below.map(|below| (to, below + bytes));
                        self.probe = self.below.or(earlier.probe);
                        Stack::SAME
                    }
                }
            }
            // `cmp sp, x9` ends the loop.
            _ if is(0xffe0_ffff, 0xeb20_63ff) => {
                Stack::Grows(held(self.probe.take(), other).unwrap_or(0).max(0))
            }
            // `movz`, then perhaps `movk`.
            _ if is(0xdfc0_0000, 0xd280_0000) => {
                let kept = held(earlier.size, to).filter(|_| bits(word, 29, 1) == 1).unwrap_or(0);
                self.size = Some((to, kept | i64::from(bits(word, 5, 16)) << (16 * bits(word, 21, 1))));
                Stack::SAME
            }
            _ if to != SP => {
                // Other work may be scheduled between the steps of a prologue.
                self.size = earlier.size.filter(|kept| kept.0 != to);
                self.below = earlier.below.filter(|kept| kept.0 != to);
                Stack::SAME
            }
            // `add` or `sub` of a register, and `and` with a mask.
            _ if is(0xbfe0_0000, 0x8b20_0000) => {
                held(earlier.size, other).map_or(Stack::SAME, |size| Stack::Grows(sign * size))
            }
            _ if is(0xff80_0000, 0x9200_0000) => held(earlier.below, from).map_or(Stack::SAME, Stack::Grows),

            _ => Stack::SAME,
        }
    }
}
