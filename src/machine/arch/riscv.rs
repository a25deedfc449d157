//! RISC-V instructions as steps, for 32 and 64 bits. Control flow is read from the bits, since Capstone knows only
//! some extensions.

use capstone::{Arch, ExtraMode, Mode};
use object::Object;

use super::decoder::Decoder;
use super::disassembler::{self, bits, number, signed};
use super::step::{Class, Goes, Stack, Step, Target};
use crate::machine::format::image::Image;

const AUIPC: u32 = 0x17;
const LUI: u32 = 0x37;
const JALR: u32 = 0x67;
const RETURN_ADDRESS: u32 = 1;
const GLOBAL_POINTER: usize = 3;

pub(super) const DECODER: Decoder =
    Decoder { steps: decode, through_stub, return_address: 0, counts_from_end: false };

/// What `auipc` or `lui` put in each register: the upper part of an address, and the index of that step.
type Uppers = [Option<(u64, usize)>; 32];

fn decode<'a>(image: &Image<'a>, address: u64, code: &[u8]) -> Option<Vec<Step<'a>>> {
    let is_wide = image.file.is_64();
    let setting = (Arch::RISCV, if is_wide { Mode::RiscV64 } else { Mode::RiscV32 }, Some(ExtraMode::RiscVC));
    let decoded = disassembler::steps(setting, address, code, |word| if word & 3 == 3 { 4 } else { 2 })?;
    let (mut steps, mut uppers, mut frame) =
        (Vec::<Step>::with_capacity(decoded.len()), [None; 32], Frame::default());
    for (mut step, word) in decoded {
        step.text = step.text.trim_start_matches("c.").to_owned();
        step.goes = goes(image, &step, word, is_wide, &uppers, &steps);
        step.stack = frame.stack(&step.text);
        let (opcode, mnemonic) = (word & 0x7f, step.text.split(' ').next().unwrap_or_default());
        let is_vector_memory = [0x07, 0x27].contains(&opcode) && !(1..=4).contains(&bits(word, 12, 3));
        step.class.set(Class::VECTOR, opcode == 0x57 || is_vector_memory);
        step.class
            .set(Class::DIVISION, ["div", "rem", "fdiv"].iter().any(|start| mnemonic.starts_with(start)));
        step.class.set(Class::CONDITIONAL_MOVE, word & 0xfe00_507f == 0x0e00_5033); // czero
        step.class.set(
            Class::STACK_ACCESS,
            step.text.ends_with("(sp)") || frame.has_pointer && step.text.ends_with("(s0)"),
        );
        match step.goes {
            Goes::Call(to) | Goes::Jump(to) | Goes::Branch(to) if to.is_direct() => step.cut_operand(),
            _ if image.is_linked() && step.length == 4 => {
                remove_address(image, &mut step, word, &uppers, &mut steps)
            }
            _ => {}
        }
        let upper = i64::from((word & 0xffff_f000) as i32);
        // Stores and branches write no register, and nor does a short instruction with the highest bit set, as a rule.
        if step.length == 4 && ![0x23, 0x27, 0x07, 0x63].contains(&opcode)
            || word & 0x8003 == 1
            || word & 3 == 2
        {
            uppers[bits(word, 7, 5) as usize] = match opcode {
                AUIPC => Some((step.address.wrapping_add_signed(upper), steps.len())),
                LUI => Some((upper as u64, steps.len())),
                _ => None,
            };
        }
        steps.push(step);
    }
    Some(steps)
}

fn goes<'a>(
    image: &Image<'a>,
    step: &Step,
    word: u32,
    is_wide: bool,
    uppers: &Uppers,
    before: &[Step],
) -> Goes<'a> {
    // Each piece of a distance: where it is in the word, how many bits it has, and where it goes.
    let to = |sign: u32, top: u32, pieces: &[(u32, u32, u32)]| {
        let low: u32 = pieces.iter().map(|&(first, count, place)| bits(word, first, count) << place).sum();
        let distance = i64::from(low) - (i64::from(bits(word, sign, 1)) << top);
        image.target(step.bytes(), step.address.wrapping_add_signed(distance), step.address)
    };
    let short_jump =
        || to(12, 11, &[(11, 1, 4), (9, 2, 8), (8, 1, 10), (7, 1, 6), (6, 1, 7), (3, 3, 1), (2, 1, 5)]);
    let linking = |link: u32, target| if link == 0 { Goes::Jump(target) } else { Goes::Call(target) };
    let through = |link: u32, register: u32| match (link, register) {
        (0, RETURN_ADDRESS) => Goes::Nowhere,
        (0, _) => Goes::Jump(Target::Computed),
        _ => Goes::Call(Target::Unknown),
    };
    let (link, base) = (bits(word, 7, 5), bits(word, 15, 5));
    match (word & 0x7f, word & 0xe003) {
        (0x6f, _) => linking(link, to(31, 20, &[(21, 10, 1), (20, 1, 11), (12, 8, 12)])),
        (0x63, _) => Goes::Branch(to(31, 12, &[(25, 6, 5), (8, 4, 1), (7, 1, 11)])),
        (JALR, _) => match uppers[base as usize].filter(|&(_, index)| index + 1 == before.len()) {
            Some((upper, index)) => {
                let plain = upper.wrapping_add_signed(signed(word, 20, 12));
                linking(link, image.target(before[index].bytes(), plain, before[index].address))
            }
            None => through(link, base),
        },
        (_, 0xa001) => Goes::Jump(short_jump()),
        (_, 0x2001) if !is_wide => Goes::Call(short_jump()),
        (_, 0xc001 | 0xe001) => Goes::Branch(to(12, 8, &[(10, 2, 3), (5, 2, 6), (3, 2, 1), (2, 1, 5)])),
        (_, 0x8002) if bits(word, 2, 5) == 0 && link != 0 => through(bits(word, 12, 1), link),
        // `unimp` and `ebreak` in both lengths, and `mret`.
        _ if [0, 0xc000_1073, 0x9002, 0x0010_0073, 0x3020_0073].contains(&word) => Goes::Nowhere,
        _ => Goes::On,
    }
}

/// `addi`, a load or a store adds the lower part to what a register holds.
fn remove_address(image: &Image, step: &mut Step, word: u32, uppers: &Uppers, before: &mut [Step]) {
    let low = match word & 0x7f {
        AUIPC => return step.cut_operand(),
        0x13 if bits(word, 12, 3) == 0 => signed(word, 20, 12),
        0x03 | 0x07 => signed(word, 20, 12),
        0x23 | 0x27 => signed(word, 25, 7) << 5 | i64::from(bits(word, 7, 5)),
        _ => return,
    };
    let base = bits(word, 15, 5) as usize;
    let upper =
        uppers[base].map(|(upper, _)| upper).or(image.global_pointer.filter(|_| base == GLOBAL_POINTER));
    let address =
        upper.map(|upper| upper.wrapping_add_signed(low) & if image.file.is_64() { !0 } else { 0xffff_ffff });
    step.refers = address.filter(|&address| image.holds(address));
    if step.refers.is_some() {
        step.cut_operand();
        let lui = uppers[base].map(|(_, index)| &mut before[index]);
        lui.into_iter().filter(|lui| !lui.text.ends_with(',')).for_each(Step::cut_operand);
    }
}

/// `auipc` and a load give the stub's slot.
fn through_stub<'a>(image: &Image<'a>, address: u64, code: &[u8]) -> Option<Target<'a>> {
    let (auipc, load) = (disassembler::word(code), disassembler::word(code.get(4..)?));
    let distance = i64::from((auipc & 0xffff_f000) as i32) + signed(load, 20, 12);
    (auipc & 0x7f == AUIPC).then(|| image.loaded(0..0, address.wrapping_add_signed(distance)))
}

#[derive(Default)]
struct Frame {
    /// A large size is first put in a register: that register, and the size.
    size: Option<(String, i64)>,
    has_pointer: bool,
}

impl Frame {
    fn stack(&mut self, text: &str) -> Stack {
        let words: Vec<_> = text.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        let [mnemonic, to, .., last] = words[..] else { return Stack::SAME };
        let from = if words.len() == 3 { to } else { words[2] };
        let held = |register: &str| self.size.as_ref().filter(|size| size.0 == register).map(|size| size.1);
        self.has_pointer |= mnemonic.starts_with("addi")
            && (to, from) == ("s0", "sp")
            && self.size.as_ref().is_some_and(|size| size.0 == "sp" && Some(size.1) == number(last));
        match (mnemonic, to, from, number(last)) {
            ("addi" | "addi16sp", "sp", "sp", Some(bytes)) => {
                self.size = Some((to.to_owned(), -bytes));
                return Stack::Grows(-bytes);
            }
            ("addi", "sp", "s0", _) => return Stack::Restored,
            ("sub", "sp", "sp", _) => return Stack::Grows(held(last).unwrap_or(0)),
            ("add", "sp", "sp", _) => return Stack::Grows(-held(last).unwrap_or(0)),
            ("lui", _, _, Some(upper)) => self.size = Some((to.to_owned(), i64::from((upper << 12) as i32))),
            ("addi" | "addiw", _, _, Some(low)) if held(from).is_some() && from != "sp" => {
                self.size = held(from).map(|upper| (to.to_owned(), upper + low));
            }
            _ => {}
        }
        Stack::SAME
    }
}
