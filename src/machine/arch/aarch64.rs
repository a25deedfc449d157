//! AArch64 instructions as steps. The few encodings that matter here are told apart by masks.

use super::Decoder;
use super::step::{Goes, Stack, Step, Target};
use crate::machine::image::Image;

const SP: u32 = 31;
const FRAME_POINTER: u32 = 29;
const NOP: u32 = 0xd503_201f;

pub(super) const DECODER: Decoder = Decoder { steps: decode, through_stub, return_address: 0 };

/// Padding is left out.
fn decode<'a>(image: &Image<'a>, address: u64, code: &[u8]) -> Option<Vec<Step<'a>>> {
    let mut frame = Frame::default();
    let steps = words(address, code).filter(|&(_, word)| word != NOP).map(|(address, word)| Step {
        address,
        length: 4,
        goes: goes(image, address, word),
        stack: frame.stack(word),
        is_vector: is_vector(word),
        writes: None,
    });
    Some(steps.collect())
}

/// Where a stub of the procedure linkage table leads: `adrp` gives its slot's page, and `ldr` the rest.
fn through_stub<'a>(image: &Image<'a>, address: u64, code: &[u8]) -> Option<Target<'a>> {
    let mut words = words(address, code);
    let (address, adrp) = words.find(|&(_, word)| word & 0x9f00_0000 == 0x9000_0000)?;
    let (_, ldr) = words.next()?;
    let page = (address & !0xfff)
        .wrapping_add_signed((signed(adrp, 5, 19) << 2 | i64::from(bits(adrp, 29, 2))) << 12);
    Some(image.loaded(0..0, page.wrapping_add(u64::from(bits(ldr, 10, 12)) * 8)))
}

fn words(address: u64, code: &[u8]) -> impl Iterator<Item = (u64, u32)> {
    let words = code.as_chunks().0.iter().zip((0..).step_by(4));
    words.map(move |(&word, offset)| (address.wrapping_add(offset), u32::from_le_bytes(word)))
}

fn goes<'a>(image: &Image<'a>, address: u64, word: u32) -> Goes<'a> {
    let to = |first, count| {
        image.target(address..address + 4, address.wrapping_add_signed(signed(word, first, count) * 4), None)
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
}

impl Frame {
    fn stack(&mut self, word: u32) -> Stack {
        let (to, from, other) = (bits(word, 0, 5), bits(word, 5, 5), bits(word, 16, 5));
        let is = |mask: u32, value: u32| word & mask == value;
        let sign = if bits(word, 30, 1) == 1 { 1 } else { -1 };
        let held =
            |kept: Option<(u32, i64)>, register| kept.filter(|kept| kept.0 == register).map(|kept| kept.1);
        let earlier = std::mem::take(self);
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
                    (SP, _) => Stack::Dynamic,
                    _ => {
                        self.below = below.map(|below| (to, below + bytes));
                        Stack::SAME
                    }
                }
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
            // `add` or `sub` of a register, `and` with a mask, and `addvl`.
            _ if is(0xbfe0_0000, 0x8b20_0000) => {
                held(earlier.size, other).map_or(Stack::Dynamic, |size| Stack::Grows(sign * size))
            }
            _ if is(0xff80_0000, 0x9200_0000) => {
                held(earlier.below, from).map_or(Stack::Dynamic, Stack::Grows)
            }
            _ if is(0xffa0_f800, 0x0420_5000) => Stack::Dynamic,
            _ => Stack::SAME,
        }
    }
}

fn bits(word: u32, first: u32, count: u32) -> u32 {
    word >> first & ((1 << count) - 1)
}

fn signed(word: u32, first: u32, count: u32) -> i64 {
    i64::from((word << (32 - first - count)) as i32 >> (32 - count))
}
