//! x86-64 instructions as steps.

use iced_x86::{Decoder, DecoderOptions, FastFormatter, Instruction, Mnemonic, OpKind, Register};
use object::BinaryFormat;

use super::step::{Class, Goes, Stack, Step, Target};
use crate::machine::format::image::Image;

pub(super) const DECODER: super::Decoder =
    super::Decoder { steps: decode, through_stub, return_address: 8, counts_from_end: true };

thread_local! {
    static FORMATTER: std::cell::RefCell<FastFormatter> = {
        let mut formatter = FastFormatter::new();
        let options = formatter.options_mut();
        options.set_space_after_operand_separator(true);
        options.set_rip_relative_addresses(true);
        options.set_use_hex_prefix(true);
        options.set_uppercase_hex(false);
        formatter.into()
    };
}

fn decode<'a>(image: &Image<'a>, address: u64, code: &[u8]) -> Option<Vec<Step<'a>>> {
    let (mut steps, mut end) = (Vec::with_capacity(code.len() / 4), code.len());
    let (mut probed, mut asked, mut has_frame_pointer) = (None, None, false);
    for instruction in Decoder::with_ip(64, code, address, DecoderOptions::NONE) {
        if (instruction.ip() - address) as usize >= end {
            let table = Step::new(
                instruction.ip(),
                code.len() - (instruction.ip() - address) as usize,
                ".table".to_owned(),
            );
            steps.push(Step { class: Class::DATA, ..table });
            break;
        } else if instruction.is_invalid() {
            return None;
        }
        let (text, refers) = without_address(image, instruction);
        end = refers
            .and_then(|to| jump_table(image, code, to.checked_sub(address)?))
            .map_or(end, |table| end.min(table));
        let stack = match (stack(&instruction), probed) {
            (Stack::Grows(4096), Some(whole)) => Stack::Grows(whole),
            _ if text == "sub rsp, rax" => Stack::Grows(asked.unwrap_or(0)),
            (stack, _) => stack,
        };
        // Windows has a function probe a large frame, and gives it the size in `eax`.
        asked = match (instruction.mnemonic(), instruction.op0_register(), instruction.op1_kind()) {
            (Mnemonic::Mov, Register::EAX, OpKind::Immediate32) => Some(instruction.immediate32().into()),
            (Mnemonic::Call, ..) => {
                asked.filter(|_| steps.last().is_some_and(|last: &Step| last.text.starts_with("mov eax")))
            }
            _ => None,
        };
        probed = probe_limit(&instruction);
        has_frame_pointer |= text == "mov rbp, rsp" && steps.len() < 8;
        let (goes, writes) = (goes(image, &instruction), writes(image, &instruction));
        let class = class(&instruction, text.split(' ').next().unwrap_or_default(), has_frame_pointer);
        let loads =
            if instruction.is_ip_rel_memory_operand() { instruction.memory_size().size() as u8 } else { 0 };
        steps.push(Step {
            goes,
            stack,
            class,
            writes,
            refers,
            loads,
            ..Step::new(instruction.ip(), instruction.len(), text)
        });
    }
    Some(steps)
}

/// Mach-O and COFF put a function's jump tables behind it. Their entries are distances back into the function.
fn jump_table(image: &Image, code: &[u8], offset: u64) -> Option<usize> {
    let entry = i32::from_le_bytes(*code.get(usize::try_from(offset).ok()?..)?.first_chunk()?);
    let leads_back = entry < 0 && offset.checked_add_signed(entry.into()).is_some();
    (leads_back && image.file.format() != BinaryFormat::Elf).then_some(offset as usize)
}

/// The text, and the address that was taken out of it.
fn without_address(image: &Image, mut instruction: Instruction) -> (String, Option<u64>) {
    let (mut text, mut refers) = (String::with_capacity(32), None);
    let has = |kind| instruction.op_kinds().any(|known| known == kind);
    let is_fixed = |address: u64| image.has_fixed_addresses() && image.holds(address);
    let displacement = instruction.memory_displacement64();
    if instruction.is_ip_rel_memory_operand() {
        refers = Some(displacement);
        instruction.set_memory_displacement64(instruction.next_ip());
    } else if has(OpKind::Memory) && is_fixed(displacement) {
        refers = Some(displacement);
        instruction.set_memory_displacement64(0);
    } else if (has(OpKind::Immediate32) || has(OpKind::Immediate32to64))
        && is_fixed(instruction.immediate32().into())
    {
        refers = Some(instruction.immediate32().into());
        instruction.set_immediate32(0);
    }
    FORMATTER.with_borrow_mut(|formatter| formatter.format(&instruction, &mut text));
    if instruction.op0_kind() == OpKind::NearBranch64 {
        text.truncate(text.find(" short").or(text.find(" near")).or(text.rfind(' ')).unwrap_or(0));
    }
    (text, refers)
}

fn class(instruction: &Instruction, mnemonic: &str, has_frame_pointer: bool) -> Class {
    let base = instruction.memory_base();
    let is_on_stack = base == Register::RSP || has_frame_pointer && base == Register::RBP;
    let mut class = Class::empty();
    class.set(Class::PADDING, matches!(instruction.mnemonic(), Mnemonic::Nop | Mnemonic::Int3));
    class.set(Class::VECTOR, is_vector(instruction, mnemonic));
    class.set(Class::CONDITIONAL_MOVE, mnemonic.starts_with("cmov"));
    class.set(Class::DIVISION, mnemonic.trim_start_matches(['i', 'v', 'f']).starts_with("div"));
    class.set(Class::STACK_ACCESS, is_on_stack && instruction.mnemonic() != Mnemonic::Lea);
    class
}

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
    let (bytes, end) = (instruction.ip()..instruction.next_ip(), instruction.next_ip());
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
fn is_vector(instruction: &Instruction, mnemonic: &str) -> bool {
    let has = |first: Register, last: Register| {
        [instruction.op0_register(), instruction.op1_register()]
            .iter()
            .any(|each| (first..=last).contains(each))
    };
    if !has(Register::XMM0, Register::XMM31) {
        return has(Register::YMM0, Register::ZMM31);
    }
    let name = mnemonic.trim_start_matches('v');
    let starts = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    match () {
        () if starts(&["movup", "movap", "movdq"]) => {
            instruction.op_kinds().any(|kind| kind == OpKind::Memory)
        }
        // These also clear a scalar, or change or choose by its sign.
        () if starts(&["pxor", "xorp", "andp", "andnp", "orp", "blendvp", "movlp"]) => false,
        () => name.starts_with('p') || name.ends_with("ps") || name.ends_with("pd"),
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
        _ => Stack::SAME,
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
