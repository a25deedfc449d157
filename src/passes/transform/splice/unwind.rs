//! Sends the exceptions of a spliced body where those of its call went.

use super::splits::{Split, Splits};
use crate::passes::ir::{
    Attachments, BlockId, Body, Flags, Inst, InstId, Module, Name, Opcode, Operand, Type, Value,
};

pub(super) enum Unwind<'a> {
    /// They leave the caller, as before.
    Outwards,
    /// The call was known to throw nothing.
    Never,
    /// The call was an invoke.
    ToPad(Box<Pad<'a>>),
}

pub(super) struct Pad<'a> {
    block: BlockId,
    landing: Inst<'a>,
    /// What each of the block's phis got from the invoke.
    values: Vec<Value>,
}

impl<'a> Unwind<'a> {
    pub(super) fn new(module: &Module, body: &Body<'a>, site: &Inst) -> Self {
        if module.call_attribute(site, "nounwind").is_some() {
            return Self::Never;
        }
        let Some(block) = site.successors().nth(1) else { return Self::Outwards };
        let from_site =
            |phi: &Inst| phi.incoming().find(|&(_, from)| from == site.block).map(|(value, _)| value);
        let values: Vec<_> =
            body.phis(block).map(|(_, phi)| from_site(phi).unwrap_or(Value::Poison)).collect();
        let landing = body[body[block].insts[values.len()]].clone();
        Self::ToPad(Box::new(Pad { block, landing, values }))
    }

    /// Adapts an instruction just appended to its block. If that ends the block, returns the next.
    pub(super) fn adapt(
        &mut self,
        module: &Module<'a>,
        body: &mut Body<'a>,
        splits: &mut Splits,
        id: InstId,
    ) -> Option<BlockId> {
        let inst = &mut body[id];
        match (self, inst.op) {
            (Self::Never, Opcode::Call)
                if may_throw(module, inst) && !inst.flags.contains(Flags::BUNDLES) =>
            {
                inst.set_template(module.source.keep(inst.template() + " nounwind"));
                inst.attributes = module.with_attribute(inst.attributes, "nounwind");
            }
            (Self::ToPad(pad), Opcode::Call) if may_throw(module, inst) => {
                return Some(pad.invoke(module, body, id));
            }
            (Self::ToPad(pad), Opcode::LandingPad) => pad.extend(module, inst),
            (Self::ToPad(pad), Opcode::Resume) => pad.resume(body, splits, id),
            _ => {}
        }
        None
    }
}

impl<'a> Pad<'a> {
    /// Makes a call an invoke, and returns the new block that it returns to.
    fn invoke(&self, module: &Module<'a>, body: &mut Body<'a>, id: InstId) -> BlockId {
        let from = body[id].block;
        let next = body.add_block(Name::copy_of(body[from].name.text));
        let call = &mut body[id];
        let template = call.template();
        // An invoke takes no tail marker and no fast-math flag, and of the attachments only a count.
        let markers = ["notail", "call", "fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"];
        let mut rest = template.as_str();
        while let Some((_, after)) =
            rest.split_once([' ', '\t']).filter(|(word, _)| word.is_empty() || markers.contains(word))
        {
            rest = after;
        }
        call.operands.extend([Operand::label(next), Operand::label(self.block)]);
        call.set_template(
            module.source.keep(format!("invoke {rest}\n          to label \0 unwind label \0")),
        );
        call.attachments = Attachments::default().with(module.source, "prof", call.attachments.get("prof"));
        call.op = Opcode::Invoke;
        call.flags -= Flags::NOTAIL | Flags::FAST_MATH;
        add_edge(body, self.block, from, self.values.iter().copied());
        next
    }

    /// A landing pad of the callee must also stop for whatever the caller's would have.
    fn extend(&self, module: &Module<'a>, inner: &mut Inst<'a>) {
        inner.flags |= self.landing.flags & Flags::CLEANUP;
        for clause in &self.landing.operands {
            if !inner.operands.iter().any(|known| (known.value, known.ty) == (clause.value, clause.ty)) {
                inner.operands.push(*clause);
            }
        }
        let mut text = format!("landingpad {}", module.types.text(inner.ty));
        if inner.flags.contains(Flags::CLEANUP) {
            text.push_str("\n          cleanup");
        }
        for clause in &inner.operands {
            let keyword =
                if matches!(module.types.resolve(clause.ty), Type::Array(..)) { "filter" } else { "catch" };
            text.extend(["\n          ", keyword, " ", module.types.text(clause.ty), " \0"]);
        }
        inner.set_template(module.source.keep(text));
    }

    /// Makes a `resume` a jump to the code after the caller's landing pad.
    fn resume(&self, body: &mut Body<'a>, splits: &mut Splits, id: InstId) {
        let handler = match splits.handlers.get(&self.block) {
            Some(&handler) => handler,
            None => self.split(body, splits),
        };
        let resume = &mut body[id];
        let (from, exception) = (resume.block, resume.operand(0));
        *resume = resume.as_jump(handler);
        add_edge(body, handler, from, self.values.iter().copied().chain([exception]));
    }

    /// Parts the pad from the code after it, which gets a phi for each of the pad's values. These
    /// take over the old ids, so that all uses see them.
    fn split(&self, body: &mut Body<'a>, splits: &mut Splits) -> BlockId {
        let name = Name::copy_of(body[self.block].name.text);
        let (bridge, handler) = (body.add_block(name), body.add_block(name));
        body.append(bridge, Inst::jump(handler));
        let old: Vec<InstId> = body[self.block].insts[..=self.values.len()].to_vec();
        let mut moved = Vec::with_capacity(old.len() + 1);
        for &id in &old {
            let phi = body[id].as_phi(handler).named(Name::copy_of(body[id].name.text));
            let original = std::mem::replace(&mut body[id], phi);
            let original = body.create(self.block, original);
            body[id].add_incoming(Value::Inst(original), bridge);
            moved.push(original);
        }
        let marker = old[self.values.len()];
        moved.push(marker);
        body[self.block].insts.splice(..old.len(), moved);
        body[handler].insts = old;
        splits.places.insert(marker, Split { target: bridge, rest: handler, location: None });
        splits.handlers.insert(self.block, handler);
        handler
    }
}

fn add_edge(body: &mut Body, to: BlockId, from: BlockId, mut values: impl Iterator<Item = Value>) {
    body.edit_phis(to, |_, phi| phi.add_incoming(values.next().unwrap_or(Value::Poison), from));
}

fn may_throw(module: &Module, call: &Inst) -> bool {
    const THROWING: [&str; 4] =
        ["llvm.coro.", "llvm.wasm.", "llvm.experimental.gc.statepoint", "llvm.experimental.patchpoint"];
    module.call_attribute(call, "nounwind").is_none()
        && match (call.operand(0), module.callee(call)) {
            (_, Some(callee)) if callee.is_intrinsic() => {
                THROWING.iter().any(|family| callee.name.starts_with(family))
            }
            (Value::Constant(id), _) if module.constant(id).is_inline_asm() => {
                module.constant(id).text.split('"').next().is_some_and(|keywords| keywords.contains("unwind"))
            }
            _ => true,
        }
}
