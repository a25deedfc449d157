//! Writes IR values the way their source may have read: `A[i * n + j]`, `v->length`, `f(x)`.
//!
//! Variables take their names from debug records, or else from the IR. Casts are left out, and so
//! are the insides of a library: an element of a `std::vector` reads `v[i]`.

use std::cell::OnceCell;

use super::variables::{Named, Variables};
use crate::passes::analysis::{Address, Facts, debug_info};
use crate::passes::ir::{BlockId, Inst, InstId, Names, Opcode, Operand, Predicate, Type, TypeId, Value};
use crate::passes::transform::SPARE;

/// Operations nested deeper than this are written as their IR name.
const MAX_DEPTH: u32 = 6;
const MAX_ARGUMENTS: usize = 4;
const MAX_INSTRUCTION_OPERANDS: usize = 16;

/// C's levels of precedence, as far as they are needed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Choice,
    Bitwise,
    Comparison,
    Shift,
    Sum,
    Product,
    Prefix,
    Postfix,
}

/// Text, with the precedence of its outermost operator.
struct Phrase(String, Level);

impl Phrase {
    /// The text, in brackets if it binds less tightly than `level`.
    fn within(self, level: Level) -> String {
        if self.1 < level { format!("({})", self.0) } else { self.0 }
    }
}

pub(super) struct Speller<'f, 'a> {
    facts: &'f Facts<'f, 'a>,
    names: Names<'f, 'a>,
    variables: OnceCell<Variables<'f, 'a>>,
}

impl<'f, 'a> Speller<'f, 'a> {
    pub(super) fn new(facts: &'f Facts<'f, 'a>) -> Self {
        Self { facts, names: Names::new(facts.function, facts.body), variables: OnceCell::new() }
    }

    fn variables(&self) -> &Variables<'f, 'a> {
        self.variables.get_or_init(|| Variables::new(self.facts))
    }

    pub(super) fn block(&self, block: BlockId) -> String {
        self.names.block(block)
    }

    /// As the IR has it. Of a long switch or phi, only the start.
    pub(super) fn instruction(&self, inst: &Inst<'a>) -> String {
        if inst.operands.len() > MAX_INSTRUCTION_OPERANDS && !inst.op.is_call() {
            return format!("{} {}, ...", <&str>::from(inst.op), self.as_written(inst.operands[0]));
        }
        self.facts.module.show(self.facts.function, &self.names, inst)
    }

    pub(super) fn value(&self, operand: Operand) -> String {
        self.rvalue(operand, 0).0
    }

    /// What `pointer` points at.
    pub(super) fn place(&self, pointer: Operand) -> String {
        self.lvalue(pointer, 0).0
    }

    /// What an instruction computes, even if a variable holds it.
    pub(super) fn operation(&self, id: InstId) -> String {
        let operand = Operand::new(Value::Inst(id), self.facts.body[id].ty);
        self.compound(operand, 0).map_or_else(|| self.value(operand), |phrase| phrase.0)
    }

    fn rvalue(&self, operand: Operand, depth: u32) -> Phrase {
        let operand = self.unguarded(operand);
        // Arithmetic is written out, since a counter's variable holds `i + 1` as well as `i`.
        let is_better_named =
            |inst: &Inst| inst.op.is_call() || inst.op == Opcode::Phi || self.library_call(inst).is_some();
        let name = self.facts.inst(operand.value).filter(|inst| is_better_named(inst));
        let name = name
            .and_then(|_| self.variables().holder(operand.value))
            .map(|it| Phrase(it.text, Level::Postfix));
        name.or_else(|| self.compound(operand, depth))
            .unwrap_or_else(|| Phrase(self.variable(operand), Level::Postfix))
    }

    /// The address that a hoisted load reads if its loop runs.
    fn unguarded(&self, pointer: Operand) -> Operand {
        let is_spare = |arm: &Operand| self.facts.inst(arm.value).is_some_and(|inst| inst.name.text == SPARE);
        let own = |outer: &Operand| match self
            .facts
            .inst(outer.value)
            .filter(|inst| inst.op == Opcode::Select)?
            .operands[1..]
        {
            [own, spare] | [spare, own] if is_spare(&spare) => Some(own),
            _ => None,
        };
        std::iter::successors(Some(pointer), own).take(MAX_DEPTH as usize).last().unwrap_or(pointer)
    }

    /// The library's function that `inst` was inlined from, without its template arguments.
    fn library_call(&self, inst: &Inst) -> Option<String> {
        let name = debug_info::library_call(&self.facts.module.metadata, inst.location?)?;
        name.split('<').next().map(str::to_owned)
    }

    /// What is left of `v.size()` and its like: arithmetic on what is loaded from `v`.
    fn accessor(&self, inst: &'f Inst<'a>, depth: u32) -> Option<Phrase> {
        let name = self
            .library_call(inst)
            .filter(|name| ["size", "length", "len", "begin", "end"].contains(&&**name))?;
        let mut parts =
            std::iter::successors(Some(inst), |part| self.facts.inst(part.operands.first()?.value));
        let load = parts.by_ref().take(MAX_DEPTH as usize).find(|part| part.op == Opcode::Load)?;
        Some(Phrase(format!("{}.{name}()", self.loaded(load, depth).within(Level::Postfix)), Level::Postfix))
    }

    /// A library's own load reads a member that the user does not know, so it stands for the object.
    fn loaded(&self, load: &Inst, depth: u32) -> Phrase {
        let (pointer, module) = (load.operands[0], self.facts.module);
        let is_inside = self.library_call(load).is_some() && self.member(pointer, depth + 1).is_none();
        let object = Address::of(module, self.facts.body, self.unguarded(pointer).value).base;
        self.lvalue(if is_inside { Operand::new(object, pointer.ty) } else { pointer }, depth + 1)
    }

    /// The member that `pointer` points at, by the types of the user's variables.
    fn member(&self, pointer: Operand, depth: u32) -> Option<Named> {
        let Facts { module, body, function, .. } = self.facts;
        function.subprogram.filter(|_| depth < MAX_DEPTH)?;
        let Address { base, offset } = Address::of(module, body, self.unguarded(pointer).value);
        let members = |ty| debug_info::members(&module.metadata, ty, u64::try_from(offset).ok()? * 8);
        if let Some(variable) = self.variables().at(base) {
            return Some(Named::member(&variable.text, ".", members(variable.ty?)?));
        }
        let element =
            self.address(Operand::new(base, pointer.ty), depth).filter(|address| address.operands.len() == 2);
        let array = element.map_or(base, |address| address.operand(0));
        let holder = self.variables().holder(array).or_else(|| {
            self.member(self.facts.inst(array).filter(|inst| inst.op == Opcode::Load)?.operands[0], depth + 1)
        })?;
        let (ty, is_reference) = debug_info::pointee(&module.metadata, holder.ty?)?;
        let members = members(ty).filter(|members| !members.names.is_empty() || members.ty.is_none())?;
        Some(match element {
            Some(address)
                if module.size_of(address.aux)? * 8 != debug_info::size_in_bits(&module.metadata, ty)? =>
            {
                return None;
            }
            Some(address) => Named::member(&self.element(address, depth), ".", members),
            None if is_reference => Named::member(&holder.text, ".", members),
            None if members.names.is_empty() => Named::member(&format!("(*{})", holder.text), ".", members),
            None => Named::member(&holder.text, "->", members),
        })
    }

    fn compound(&self, operand: Operand, depth: u32) -> Option<Phrase> {
        let inst = self.facts.operation(operand.value).filter(|_| depth < MAX_DEPTH)?;
        let part = |index: usize, level| self.rvalue(inst.operands[index], depth + 1).within(level);
        if let Some(call) = self.accessor(inst, depth) {
            return Some(call);
        } else if let Some((symbol, level)) = infix(inst) {
            if let (Opcode::Add, Value::Int(negative @ ..0)) = (inst.op, inst.operand(1)) {
                return Some(Phrase(format!("{} - {}", part(0, level), negative.unsigned_abs()), level));
            }
            let right = self.rvalue(inst.operands[1], depth + 1);
            let right = if right.1 == level && inst.op != Opcode::Add {
                format!("({})", right.0)
            } else {
                right.within(level)
            };
            return Some(Phrase(format!("{} {symbol} {right}", part(0, level)), level));
        }
        Some(match inst.op {
            Opcode::Load => self.loaded(inst, depth),
            Opcode::Phi => {
                let name =
                    self.library_call(self.facts.body.terminator(self.facts.dominators.idom(inst.block)?));
                let name = name.filter(|name| name == "min" || name == "max")?;
                let [a, b] = self
                    .facts
                    .diamond(inst)?
                    .1
                    .map(|arm| self.rvalue(Operand::new(arm, inst.ty), depth + 1).0);
                Phrase(format!("{name}({a}, {b})"), Level::Postfix)
            }
            Opcode::GetElementPtr => Phrase(format!("&{}", self.lvalue(operand, depth).0), Level::Prefix),
            Opcode::Select if inst.ty == TypeId::I1 && inst.operand(2) == Value::Int(0) => {
                Phrase(format!("{} && {}", part(0, Level::Bitwise), part(1, Level::Bitwise)), Level::Choice)
            }
            Opcode::Select if inst.ty == TypeId::I1 && inst.operand(1) == Value::Int(-1) => {
                Phrase(format!("{} || {}", part(0, Level::Bitwise), part(2, Level::Bitwise)), Level::Choice)
            }
            Opcode::Select => {
                let [condition, then, otherwise] = [0, 1, 2].map(|index| part(index, Level::Bitwise));
                Phrase(format!("{condition} ? {then} : {otherwise}"), Level::Choice)
            }
            Opcode::FNeg => Phrase(format!("-{}", part(0, Level::Postfix)), Level::Prefix),
            op if op.is_cast() || op == Opcode::Freeze => {
                self.rvalue(self.uncast(inst.operands[0]), depth + 1)
            }
            op if op.is_call() => {
                let shown = inst.args().len().min(if depth == 0 { MAX_ARGUMENTS } else { 2 });
                let mut arguments: Vec<_> =
                    (1..=shown).map(|index| self.rvalue(inst.operands[index], depth + 2).0).collect();
                arguments.extend((shown < inst.args().len()).then(|| "...".to_owned()));
                let callee = match self.facts.intrinsic(inst) {
                    Some(name) => name.split('.').next().unwrap_or(name).to_owned(),
                    None => part(0, Level::Postfix),
                };
                Phrase(format!("{callee}({})", arguments.join(", ")), Level::Postfix)
            }
            _ => return None,
        })
    }

    fn uncast(&self, operand: Operand) -> Operand {
        let inner = |outer: &Operand| {
            self.facts.inst(outer.value).filter(|inst| inst.op.is_cast()).map(|cast| cast.operands[0])
        };
        std::iter::successors(Some(operand), inner).take(4).last().unwrap_or(operand)
    }

    fn lvalue(&self, pointer: Operand, depth: u32) -> Phrase {
        if let Some(member) = self.member(pointer, depth) {
            return Phrase(member.text, Level::Postfix);
        }
        let pointer = self.unguarded(pointer);
        match self.address(pointer, depth) {
            Some(address) => Phrase(self.element(address, depth), Level::Postfix),
            None if self.is_object(pointer.value) => Phrase(self.variable(pointer), Level::Postfix),
            None => {
                Phrase(format!("*{}", self.rvalue(pointer, depth + 1).within(Level::Prefix)), Level::Prefix)
            }
        }
    }

    /// The `getelementptr` that computes `pointer`.
    fn address(&self, pointer: Operand, depth: u32) -> Option<&'f Inst<'a>> {
        let inst = self.facts.operation(pointer.value)?;
        (inst.op == Opcode::GetElementPtr && inst.operands.len() > 1 && depth < MAX_DEPTH).then_some(inst)
    }

    /// Whether `pointer` is the address of a variable.
    fn is_object(&self, pointer: Value) -> bool {
        matches!(pointer, Value::Global(_))
            || self.facts.inst(pointer).is_some_and(|inst| inst.op == Opcode::Alloca)
    }

    fn element(&self, address: &Inst, depth: u32) -> String {
        let types = &self.facts.module.types;
        let (base, first, inner) = (address.operands[0], address.operands[1], &address.operands[2..]);
        let subscript = |index| self.rvalue(self.uncast(index), depth + 1);
        let outer = self.address(base, depth + 1);
        let is_aggregate = |outer: &Inst| {
            matches!(types.resolve(outer.aux), Type::Array(..) | Type::Struct { .. } | Type::Int(8))
        };
        let is_place = outer.is_some_and(is_aggregate) || self.is_object(base.value);
        let array = || {
            if is_place {
                self.lvalue(base, depth + 1).0
            } else {
                self.rvalue(base, depth + 1).within(Level::Postfix)
            }
        };
        let mut access = if is_place { "." } else { "->" };
        let mut text = match (first.value, outer, member_name(address)) {
            (Value::Int(0), ..) if !inner.is_empty() => array(),
            // Optimised IR reaches a field by its offset in bytes.
            (Value::Int(_), _, Some(field)) if address.aux == TypeId::I8 => {
                return [&array(), access, field].concat();
            }
            (_, Some(outer), _) if outer.operands.len() == 2 && outer.aux == address.aux => {
                let start = self.rvalue(outer.operands[0], depth + 1).within(Level::Postfix);
                let sum =
                    [outer.operands[1], first].map(|index| subscript(index).within(Level::Sum)).join(" + ");
                access = ".";
                format!("{start}[{sum}]")
            }
            _ => {
                access = ".";
                format!("{}[{}]", array(), subscript(first).0)
            }
        };
        let mut ty = Some(address.aux);
        for (position, &index) in inner.iter().enumerate().take(MAX_DEPTH as usize) {
            let number = if let Value::Int(number) = index.value { number as u64 } else { 0 };
            match (
                ty.map(|ty| types.resolve(ty)),
                member_name(address).filter(|_| position + 1 == inner.len()),
            ) {
                (Some(Type::Struct { .. }), _) if ty.is_some_and(|ty| types.text(ty).contains(".std::")) => {}
                (Some(Type::Struct { .. }), Some(field)) => text.extend([access, field]),
                (Some(Type::Struct { .. }), None) => text.push_str(&format!("{access}field{number}")),
                _ => text.push_str(&format!("[{}]", subscript(index).0)),
            }
            (ty, access) = (ty.and_then(|ty| types.element(ty, number)), ".");
        }
        text
    }

    fn variable(&self, operand: Operand) -> String {
        if let Some(name) =
            self.variables().holder(operand.value).or_else(|| self.variables().at(operand.value))
        {
            return name.text;
        }
        if let Value::Constant(id) = operand.value {
            let constant = self.facts.module.constant(id);
            let number = constant.text.parse::<f64>().map(|number| number.to_string());
            return if constant.is_inline_asm() {
                "asm".to_owned()
            } else {
                number.unwrap_or(constant.text.to_owned())
            };
        }
        let written = self.as_written(operand);
        let name = written.trim_start_matches(['%', '@']);
        let is_temporary = self
            .facts
            .inst(operand.value)
            .is_some_and(|inst| !matches!(inst.op, Opcode::Phi | Opcode::Alloca));
        match operand.value {
            _ if is_temporary || !name.starts_with(|c: char| c.is_alphabetic() || c == '_') => written,
            // Each new value of `i` is called `i.0`, `i.addr.1` and so on.
            Value::Inst(_) if !name.starts_with("indvars.") => {
                name.split('.').next().unwrap_or(name).to_owned()
            }
            _ => name.to_owned(),
        }
    }

    fn as_written(&self, operand: Operand) -> String {
        self.facts.module.show_operand(self.facts.function, &self.names, &operand)
    }
}

/// Clang names a field's address after the field, with a number to tell repeats apart.
fn member_name<'a>(address: &Inst<'a>) -> Option<&'a str> {
    let name = address.name.text.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_generic =
        name.is_empty() || name.contains(['.', '"']) || name.starts_with("array") || name.ends_with("gep");
    (!is_generic).then_some(name)
}

fn infix<'a>(inst: &Inst<'a>) -> Option<(&'a str, Level)> {
    use Opcode::*;
    Some(match inst.op {
        Add | FAdd => ("+", Level::Sum),
        Sub | FSub => ("-", Level::Sum),
        Mul | FMul => ("*", Level::Product),
        UDiv | SDiv | FDiv => ("/", Level::Product),
        URem | SRem | FRem => ("%", Level::Product),
        Shl => ("<<", Level::Shift),
        LShr | AShr => (">>", Level::Shift),
        And => ("&", Level::Bitwise),
        Or => ("|", Level::Bitwise),
        Xor => ("^", Level::Bitwise),
        ICmp => (relation(<&str>::from(inst.predicate.unwrap_or(Predicate::Eq)))?, Level::Comparison),
        FCmp => (inst.prefix(0).split(' ').find_map(relation)?, Level::Comparison),
        _ => return None,
    })
}

/// The operator of a predicate such as `slt` or `oge`.
fn relation(predicate: &str) -> Option<&'static str> {
    let operators = [("eq", "=="), ("ne", "!="), ("lt", "<"), ("le", "<="), ("gt", ">"), ("ge", ">=")];
    operators
        .into_iter()
        .find(|(name, _)| predicate.len() <= 3 && predicate.ends_with(name))
        .map(|(_, symbol)| symbol)
}
