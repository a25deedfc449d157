//! Writes a module: the source, with the parts that passes edited printed anew.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::metadata::references;
use super::names::ADDRESS_PREFIX;
use super::read::{INTRINSICS, block_addresses};
use super::{Body, Function, GlobalId, Inst, MetaId, Module, Names, Opcode, Operand, TypeId, Value};

/// Bodies are printed this many at a time, so that the module's text is never held twice.
const BATCH: usize = 64;

/// What takes the place of a part of the source.
enum Edit<'m, 'a> {
    Text(String),
    Body(&'m Function<'a>, &'m Body<'a>),
}

/// An edit as text, with what it needs that the source may lack.
#[derive(Default)]
struct Printed {
    text: String,
    nodes: Vec<MetaId>,
    globals: Vec<GlobalId>,
}

impl<'a> Module<'a> {
    pub(crate) fn print(&self) -> String {
        let text = self.source.text;
        let first_group = self.attribute_groups.keys().max().map_or(0, |last| last + 1);
        let (mut groups, mut edits, mut nodes) = (Vec::new(), Vec::new(), Vec::new());
        for function in &self.functions {
            if function.is_removed {
                edits.push((
                    with_comments_above(text, function.spans.whole.clone()),
                    Edit::Text(String::new()),
                ));
                continue;
            }
            if function.is_header_edited {
                let header = self.header(function, first_group, &mut groups);
                edits.push((function.spans.attributes.start..function.spans.body.start, Edit::Text(header)));
                nodes.extend(references(function.attachments.0));
            }
            let body = function.loaded_body().filter(|_| function.is_edited);
            edits.extend(body.map(|body| (function.spans.body.clone(), Edit::Body(function, body))));
        }
        if edits.is_empty() {
            return text.to_owned();
        }
        edits.extend(self.use_list_orders.iter().map(|span| (span.clone(), Edit::Text(String::new()))));
        edits.sort_by_key(|(span, _)| span.start);

        let (mut out, mut copied, mut used) =
            (String::with_capacity(2 * text.len()), 0, FxHashSet::default());
        for batch in edits.chunks(BATCH) {
            let print = |(_, edit): &(_, Edit<'_, 'a>)| match edit {
                Edit::Text(text) => Printed { text: text.clone(), ..Printed::default() },
                Edit::Body(function, body) => self.print_body(function, body),
            };
            for ((span, _), printed) in batch.iter().zip(batch.par_iter().map(print).collect::<Vec<_>>()) {
                self.copy(&mut out, &text[copied..span.start.max(copied)]);
                self.copy(&mut out, &printed.text);
                copied = span.end;
                nodes.extend(printed.nodes);
                used.extend(printed.globals);
            }
        }
        self.copy(&mut out, &text[copied..]);
        if !out.ends_with('\n') {
            out.push('\n');
        }
        for (number, group) in (first_group..).zip(groups) {
            out.push_str(&format!("attributes #{number} = {{ {group} }}\n"));
        }
        for function in self.functions.iter().filter(|f| used.contains(&f.id)) {
            out.extend(
                INTRINSICS.iter().filter(|known| known.0 == function.name).flat_map(|known| [known.1, "\n"]),
            );
        }
        self.metadata.write_added(nodes, &mut out);
        out
    }

    /// Copies text, renaming in `blockaddress` the numbered blocks of edited functions.
    fn copy(&self, out: &mut String, text: &str) {
        let mut copied = 0;
        if !self.addressed_labels.is_empty() {
            for (function, label, at) in block_addresses(text) {
                let function =
                    self.global_named(function).and_then(|id| self.function_index(Value::Global(id)));
                let is_number = label.starts_with(|c: char| c.is_ascii_digit());
                if is_number && function.is_some_and(|index| self.functions[index].is_edited) {
                    out.extend([&text[copied..at], ADDRESS_PREFIX]);
                    copied = at;
                }
            }
        }
        out.push_str(&text[copied..]);
    }

    /// The header from its attributes on. New attribute groups are added to `groups`.
    fn header(&self, function: &Function, first: u64, groups: &mut Vec<String>) -> String {
        let spans = &function.spans;
        let mut header = String::new();
        let group =
            function.attributes.items.iter().map(|item| item.in_group()).collect::<Vec<_>>().join(" ");
        if !group.is_empty() {
            let known = groups.iter().position(|known| *known == group);
            header = format!(" #{}", first + known.unwrap_or(groups.len()) as u64);
            groups.extend(known.is_none().then_some(group));
        }
        header.push_str(&self.source.text[spans.attributes.end..spans.placement_end]);
        header.extend(function.personality.map(|personality| format!(" personality {personality}")));
        header.extend(function.subprogram.map(|subprogram| format!(" !dbg {subprogram}")));
        header.extend(function.attachments.iter().map(|(kind, node)| format!(" !{kind} {node}")));
        header + " "
    }

    /// Notes the added metadata nodes and declarations that an instruction uses.
    fn note_additions(&self, inst: &Inst, printed: &mut Printed) {
        printed.nodes.extend(inst.location.filter(|id| id.index() >= self.metadata.first_added()));
        if !inst.attachments.0.is_empty() && !self.source.holds(inst.attachments.0) {
            printed.nodes.extend(references(inst.attachments.0));
        }
        for operand in &inst.operands {
            match (operand.value, self.function_index(operand.value)) {
                (Value::Node(id), _) => printed.nodes.push(id),
                (Value::Global(id), Some(index)) if self.functions[index].spans.whole.is_empty() => {
                    printed.globals.push(id)
                }
                _ => {}
            }
        }
    }

    fn print_body(&self, function: &Function<'a>, body: &Body<'a>) -> Printed {
        let printer = Printer { module: self, function, names: &Names::new(function, body) };
        let mut out = String::with_capacity(body.insts.len() * 64);
        let mut printed = Printed::default();
        out.push('{');
        for block in body.block_ids() {
            out.push('\n');
            if block.index() > 0 || !body[block].name.text.is_empty() {
                printer.names.write_block(&mut out, block);
                out.push_str(":\n");
            }
            for (id, inst) in body.insts_of(block) {
                out.push_str(if inst.text.starts_with('#') { "    " } else { "  " });
                if inst.ty != TypeId::VOID {
                    out.push('%');
                    printer.names.write_inst(&mut out, id);
                    out.push_str(" = ");
                }
                printer.write_inst(&mut out, inst);
                if let Some(location) = inst.location {
                    out.push_str(", !dbg !");
                    out.push_str(itoa::Buffer::new().format(location.index()));
                }
                out.push_str(inst.attachments.0);
                out.push('\n');
                self.note_additions(inst, &mut printed);
            }
        }
        Printed { text: out + "}", ..printed }
    }

    /// An instruction on one line, without its attachments, for a message.
    pub(crate) fn show(&self, function: &Function<'a>, names: &Names<'_, 'a>, inst: &Inst<'a>) -> String {
        let mut out = String::new();
        Printer { module: self, function, names }.write_inst(&mut out, inst);
        out.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// An operand as the IR spells it, without its type.
    pub(crate) fn show_operand(
        &self,
        function: &Function<'a>,
        names: &Names<'_, 'a>,
        operand: &Operand,
    ) -> String {
        let mut out = String::new();
        Printer { module: self, function, names }.write_value(&mut out, operand);
        out
    }
}

struct Printer<'p, 'a> {
    module: &'p Module<'a>,
    function: &'p Function<'a>,
    names: &'p Names<'p, 'a>,
}

impl Printer<'_, '_> {
    fn write_inst(&self, out: &mut String, inst: &Inst) {
        if inst.op == Opcode::Phi {
            out.extend([inst.text, " ", self.module.types.text(inst.ty)]);
            for (position, pair) in inst.operands.chunks_exact(2).enumerate() {
                out.push_str(if position == 0 { " [ " } else { ", [ " });
                self.write_value(out, &pair[0]);
                out.push_str(", ");
                self.write_value(out, &pair[1]);
                out.push_str(" ]");
            }
            return;
        }
        let mut copied = 0;
        for operand in &inst.operands {
            out.push_str(&inst.text[copied..operand.span.0 as usize]);
            self.write_value(out, operand);
            copied = operand.span.1 as usize;
        }
        out.push_str(&inst.text[copied..]);
    }

    fn write_value(&self, out: &mut String, operand: &Operand) {
        match operand.value {
            Value::Inst(id) => {
                out.push('%');
                self.names.write_inst(out, id);
            }
            Value::Block(id) => {
                out.push('%');
                self.names.write_block(out, id);
            }
            Value::Arg(position) => out.extend(["%", self.function.params[position as usize].name]),
            Value::Global(id) => out.extend(["@", self.module.global(id).name]),
            Value::Int(0) if operand.ty == TypeId::I1 => out.push_str("false"),
            Value::Int(_) if operand.ty == TypeId::I1 => out.push_str("true"),
            Value::Int(value) => out.push_str(itoa::Buffer::new().format(value)),
            Value::Null => out.push_str("null"),
            Value::Undef => out.push_str("undef"),
            Value::Poison => out.push_str("poison"),
            Value::Constant(id) => out.push_str(self.module.constant(id).text),
            Value::Node(id) => out.extend(["!", itoa::Buffer::new().format(id.index())]),
        }
    }
}

/// Widens a function's span by the comment lines above it and the blank lines below.
fn with_comments_above(text: &str, mut span: Range<usize>) -> Range<usize> {
    while let Some(above) = text[..span.start].strip_suffix('\n') {
        let line = above.rfind('\n').map_or(0, |at| at + 1);
        if !above[line..].starts_with(';') {
            break;
        }
        span.start = line;
    }
    span.start..text.len() - text[span.end..].trim_start_matches(['\r', '\n']).len()
}
