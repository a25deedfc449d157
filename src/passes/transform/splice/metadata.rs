//! Gives a spliced body metadata of its own: locations that say where it was inlined, and fresh
//! alias scopes, loop ids and assignment ids.

use rustc_hash::FxHashMap;

use crate::passes::ir::{Inst, MetaId, Module, Opcode, Value};

pub(super) struct MetadataCopier {
    call: Option<MetaId>,
    /// The `inlinedAt` that ends each chain. `None` if the callee's locations cannot be kept.
    inlined_at: Option<MetaId>,
    /// Each node's counterpart in this copy.
    copies: FxHashMap<MetaId, MetaId>,
    /// The same for the nodes that are some location's `inlinedAt`, and so must be distinct.
    calls: FxHashMap<MetaId, MetaId>,
}

impl MetadataCopier {
    pub(super) fn new(module: &mut Module, caller: usize, callee: usize, location: Option<MetaId>) -> Self {
        // The verifier wants a location on each call in a function with debug information.
        let call = module.functions[caller].subprogram.map(|scope| {
            location.unwrap_or_else(|| {
                module.metadata.add(module.source.keep(format!("!DILocation(line: 0, scope: {scope})")))
            })
        });
        let inlined_at = call.filter(|_| module.functions[callee].subprogram.is_some());
        let inlined_at =
            inlined_at.map(|call| module.metadata.add_location(call, module.metadata.inlined_at(call), true));
        Self { call, inlined_at, copies: FxHashMap::default(), calls: FxHashMap::default() }
    }

    pub(super) fn call_location(&self) -> Option<MetaId> {
        self.call
    }

    pub(super) fn keeps_debug_records(&self) -> bool {
        self.inlined_at.is_some()
    }

    pub(super) fn update<'a>(&mut self, module: &mut Module<'a>, inst: &mut Inst<'a>) {
        inst.location = match (inst.location, self.inlined_at) {
            (Some(own), Some(_)) => self.location(module, own),
            (None, Some(_)) if !inst.op.is_call() => None,
            _ => self.call.filter(|_| inst.op != Opcode::Alloca),
        };
        let declares_scope =
            module.callee(inst).is_some_and(|f| f.name == "llvm.experimental.noalias.scope.decl");
        for operand in &mut inst.operands {
            let Value::Node(node) = &mut operand.value else { continue };
            if declares_scope {
                *node = self.scope_list(module, *node);
            } else if module.metadata.is(*node, "!DILocation") {
                *node = self.location(module, *node).unwrap_or(*node);
            } else if module.metadata.is(*node, "!DIAssignID") {
                *node = self.assignment(module, *node);
            }
        }
        for (kind, node) in inst.attachments.iter() {
            let Some(node) = MetaId::parse(node) else { continue };
            let copy = match kind {
                "alias.scope" | "noalias" => Some(self.scope_list(module, node)),
                "llvm.loop" => Some(self.loop_id(module, node)),
                "DIAssignID" => self.inlined_at.map(|_| self.assignment(module, node)),
                // These describe a call stack that no longer exists.
                "callsite" | "memprof" => None,
                _ => continue,
            };
            inst.attachments = inst.attachments.with(module.source, kind, copy);
        }
    }

    /// The location with this call at the end of its `inlinedAt` chain.
    fn location(&mut self, module: &mut Module, own: MetaId) -> Option<MetaId> {
        let mut outer = self.inlined_at?;
        if let Some(&copy) = self.copies.get(&own) {
            return Some(copy);
        }
        let mut chain = Vec::new();
        let mut next = module.metadata.inlined_at(own);
        while let Some(call) = next {
            if let Some(&copy) = self.calls.get(&call) {
                outer = copy;
                break;
            }
            // Entered at once, so that a chain that is a cycle ends too.
            self.calls.insert(call, outer);
            chain.push(call);
            next = module.metadata.inlined_at(call);
        }
        for call in chain.into_iter().rev() {
            outer = module.metadata.add_location(call, Some(outer), true);
            self.calls.insert(call, outer);
        }
        Some(*self.copies.entry(own).or_insert(module.metadata.add_location(own, Some(outer), false)))
    }

    fn assignment(&mut self, module: &mut Module, id: MetaId) -> MetaId {
        *self.copies.entry(id).or_insert_with(|| module.metadata.add("distinct !DIAssignID()"))
    }

    /// A promise that two accesses never alias holds within one run of the callee. Two copies that
    /// shared its scopes would extend it to each other.
    fn scope_list(&mut self, module: &mut Module, list: MetaId) -> MetaId {
        self.copy(module, list, false, |this, module, scope| {
            Some(this.copy(module, scope, true, |this, module, domain| {
                Some(this.copy(module, domain, true, |_, _, other| Some(other)))
            }))
        })
    }

    fn loop_id(&mut self, module: &mut Module, id: MetaId) -> MetaId {
        self.copy(module, id, true, |this, module, item| match module.metadata.is(item, "!DILocation") {
            true => this.location(module, item),
            false => Some(item),
        })
    }

    /// Copies a tuple once, with `map` applied to the nodes in it. With `has_identity`, its first
    /// item is itself or a name, and the copy's is the copy.
    fn copy<'a>(
        &mut self,
        module: &mut Module<'a>,
        tuple: MetaId,
        has_identity: bool,
        map: fn(&mut Self, &mut Module<'a>, MetaId) -> Option<MetaId>,
    ) -> MetaId {
        if let Some(&copy) = self.copies.get(&tuple) {
            return copy;
        }
        let mut items: Vec<String> = Vec::new();
        for item in module.metadata.items(tuple).skip(has_identity.into()) {
            match MetaId::parse(item) {
                Some(node) => items.extend(map(self, module, node).map(|node| node.to_string())),
                None => items.push(item.to_owned()),
            }
        }
        if has_identity {
            items.insert(0, module.metadata.next_id().to_string());
        }
        let text = format!("{}!{{{}}}", if has_identity { "distinct " } else { "" }, items.join(", "));
        let copy = module.metadata.add(module.source.keep(text));
        self.copies.insert(tuple, copy);
        copy
    }
}
