//! x86-64 instructions as steps.

use iced_x86::{Decoder, DecoderOptions, Instruction, Mnemonic, OpKind, Register};

use super::step::{Goes, Stack, Step, Target};
use crate::machine::image::Image;

pub(super) const DECODER: super::Decoder = super::Decoder { steps: decode, through_stub, return_address: 8 };

/// Padding is left out. None if some bytes are no instruction.
fn decode<'a>(image: &Image<'a>, address: u64, code: &[u8]) -> Option<Vec<Step<'a>>> {
    let mut steps = Vec::with_capacity(code.len() / 4);
    let mut probed = None;
    for instruction in Decoder::with_ip(64, code, address, DecoderOptions::NONE) {
        match instruction.mnemonic() {
            Mnemonic::INVALID => return None,
            Mnemonic::Nop => continue,
            _ => {}
        }
        let stack = match (stack(&instruction), probed) {
            (Stack::Grows(4096), Some(whole)) => Stack::Grows(whole),
            (stack, _) => stack,
        };
        probed = probe_limit(&instruction);
        let (goes, writes) = (goes(image, &instruction), writes(image, &instruction));
        let (length, is_vector) = (instruction.len() as u8, is_vector(&instruction));
        steps.push(Step { address: instruction.ip(), length, goes, stack, is_vector, writes });
    }
    Some(steps)
}

/// Where a stub of the procedure linkage table leads.
fn through_stub<'a>(image: &Image<'a>, address: u64, code: &[u8]) -> Option<Target<'a>> {
    let mut instructions = Decoder::with_ip(64, code, address, DecoderOptions::NONE).into_iter();
    instructions.find(|each| each.mnemonic() == Mnemonic::Jmp).map(|jump| operand(image, &jump, 0))
}

fn goes<'a>(image: &Image<'a>, instruction: &Instruction) -> Goes<'a> {
    match instruction.mnemonic() {
        Mnemonic::Call => Goes::Call(operand(image, instruction, 0)),
        Mnemonic::Jmp => Goes::Jump(operand(image, instruction, 0)),
        Mnemonic::Ret | Mnemonic::Ud1 | Mnemonic::Ud2 | Mnemonic::Int3 | Mnemonic::Hlt => Goes::Nowhere,
        _ if instruction.op0_kind() == OpKind::NearBranch64 => Goes::Branch(operand(image, instruction, 0)),
        _ => Goes::On,
    }
}

fn operand<'a>(image: &Image<'a>, instruction: &Instruction, index: u32) -> Target<'a> {
    let (bytes, end) = (instruction.ip()..instruction.next_ip(), Some(instruction.next_ip()));
    match instruction.op_kind(index) {
        OpKind::NearBranch64 => image.target(bytes, instruction.near_branch64(), end),
        OpKind::Register => number(instruction.op_register(index)).map_or(Target::Unknown, Target::Register),
        OpKind::Memory if instruction.memory_base() == Register::RIP => match instruction.mnemonic() {
            Mnemonic::Lea => image.target(bytes, instruction.memory_displacement64(), end),
            _ => image.loaded(bytes, instruction.memory_displacement64()),
        },
        OpKind::Memory if instruction.memory_index() != Register::None => Target::Computed,
        OpKind::Immediate32 | OpKind::Immediate32to64 if image.is_linked() => {
            Target::Address(instruction.immediate(index))
        }
        _ => Target::Unknown,
    }
}

fn writes<'a>(image: &Image<'a>, instruction: &Instruction) -> Option<(u8, Target<'a>)> {
    let first = || number(instruction.op0_register());
    match instruction.mnemonic() {
        Mnemonic::Call => Some((0, Target::Unknown)),
        Mnemonic::Cmp | Mnemonic::Test | Mnemonic::Push | Mnemonic::Jmp => None,
        Mnemonic::Mov | Mnemonic::Lea => Some((first()?, operand(image, instruction, 1))),
        _ => Some((first()?, Target::Unknown)),
    }
}

/// Scalar floating point lives in the vector registers too, so it is the operation that tells.
fn is_vector(instruction: &Instruction) -> bool {
    use Mnemonic::*;
    let has = |first: Register, last: Register| {
        [instruction.op0_register(), instruction.op1_register()]
            .iter()
            .any(|each| (first..=last).contains(each))
    };
    if !has(Register::XMM0, Register::XMM31) {
        return has(Register::YMM0, Register::ZMM31);
    }
    match instruction.mnemonic() {
        Movups | Movupd | Movdqu | Movaps | Movapd | Movdqa | Vmovups | Vmovupd | Vmovdqu | Vmovaps
        | Vmovapd | Vmovdqa => [instruction.op0_kind(), instruction.op1_kind()].contains(&OpKind::Memory),
        Addps | Addpd | Subps | Subpd | Mulps | Mulpd | Divps | Divpd => true,
        Vaddps | Vaddpd | Vsubps | Vsubpd | Vmulps | Vmulpd | Vdivps | Vdivpd => true,
        // Those on packed integers start with a P, and `pxor` also clears a scalar.
        other => (Pabsb..Pxor).contains(&other) || (Vpabsb..Vpxor).contains(&other),
    }
}

/// The same number for a register and its lower half.
fn number(register: Register) -> Option<u8> {
    let from = |first: Register| (register as u8).checked_sub(first as u8).filter(|&number| number < 16);
    from(Register::RAX).or(from(Register::EAX))
}

fn stack(instruction: &Instruction) -> Stack {
    match instruction.mnemonic() {
        Mnemonic::Push | Mnemonic::Pushfq => return Stack::Grows(8),
        Mnemonic::Pop | Mnemonic::Popfq => return Stack::Grows(-8),
        Mnemonic::Leave => return Stack::Restored,
        _ if instruction.op0_register() != Register::RSP => return Stack::SAME,
        _ => {}
    }
    match (instruction.mnemonic(), constant(instruction)) {
        (Mnemonic::Cmp | Mnemonic::Test, _) => Stack::SAME,
        (Mnemonic::Sub, Some(bytes)) => Stack::Grows(bytes),
        (Mnemonic::Add, Some(bytes)) => Stack::Grows(-bytes),
        (Mnemonic::And, Some(mask)) => Stack::Aligned(-mask),
        (Mnemonic::Lea, _) if instruction.memory_base() == Register::RSP => Stack::Grows(below(instruction)),
        (Mnemonic::Lea, _) => Stack::Restored,
        (Mnemonic::Mov, _) if instruction.op1_register() == Register::RBP => Stack::Restored,
        _ => Stack::Dynamic,
    }
}

/// A large frame is made a page at a time, by a loop that runs down to a limit in `r11`.
fn probe_limit(instruction: &Instruction) -> Option<i64> {
    match (instruction.op0_register(), instruction.mnemonic()) {
        (Register::R11, Mnemonic::Sub) => constant(instruction),
        (Register::R11, Mnemonic::Lea) if instruction.memory_base() == Register::RSP => {
            Some(below(instruction))
        }
        _ => None,
    }
}

fn constant(instruction: &Instruction) -> Option<i64> {
    let is_constant = matches!(instruction.op1_kind(), OpKind::Immediate8to64 | OpKind::Immediate32to64);
    is_constant.then(|| instruction.immediate(1) as i64)
}

fn below(instruction: &Instruction) -> i64 {
    -i64::from(instruction.memory_displacement32() as i32)
}
