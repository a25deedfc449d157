//! How values and blocks are printed. Unnamed ones are numbered anew, and copies get a suffix that no
//! name in the function has.

use super::name::unquote;
use super::{BlockId, Body, Function, InstId, Name, TypeId};

/// What a block with a number for a label is called once its address is taken and its function
/// edited. Its number may change, and other parts of the module refer to it.
pub(super) const ADDRESS_PREFIX: &str = "address.of.";

/// The printed name of each value and block of one body.
pub(crate) struct Names<'b, 'a> {
    body: &'b Body<'a>,
    /// For one that is unnamed its number, and for a copy the number in its suffix.
    blocks: Vec<u32>,
    insts: Vec<u32>,
    suffix: String,
    /// Whether blocks get [`ADDRESS_PREFIX`].
    renames_addresses: bool,
}

impl<'b, 'a> Names<'b, 'a> {
    pub(crate) fn new(function: &Function<'a>, body: &'b Body<'a>) -> Self {
        let (mut blocks, mut insts) = (vec![0; body.blocks.len()], vec![0; body.insts.len()]);
        let (mut unnamed, mut copies) = (function.first_number, 0);
        // The longest run of `i` in an ending such as `.ii7`.
        let mut longest = function.params.iter().map(|param| suffix_run(param.name)).max().unwrap_or(0);
        let mut number = |name: Name| {
            let counter = match name {
                Name { text: "", .. } => &mut unnamed,
                Name { is_copy: true, .. } => &mut copies,
                Name { text, .. } => {
                    longest = longest.max(suffix_run(text));
                    return 0;
                }
            };
            std::mem::replace(counter, counter.saturating_add(1))
        };
        for block in body.block_ids() {
            if !(function.is_edited && body[block].address.is_some() && body[block].name.text.is_empty()) {
                blocks[block.index()] = number(body[block].name);
            }
            for (id, inst) in body.insts_of(block).filter(|(_, inst)| inst.ty != TypeId::VOID) {
                insts[id.index()] = number(inst.name);
            }
        }
        let suffix = format!(".{}", "i".repeat(longest + 1));
        Self { body, blocks, insts, suffix, renames_addresses: function.is_edited }
    }

    /// A block's name as LLVM's analyses print it: `for.cond`, or `%7`.
    pub(crate) fn block(&self, block: BlockId) -> String {
        let mut label = String::new();
        self.write_block(&mut label, block);
        if label.starts_with(|c: char| c.is_ascii_digit()) {
            format!("%{label}")
        } else {
            unquote(&label).into()
        }
    }

    /// Writes the label without its `%`.
    pub(super) fn write_block(&self, out: &mut String, id: BlockId) {
        let block = &self.body[id];
        match block.address.filter(|_| self.renames_addresses && block.name.text.is_empty()) {
            Some(number) => out.extend([ADDRESS_PREFIX, number]),
            None => self.write(out, block.name, self.blocks[id.index()]),
        }
    }

    /// Writes the name without its `%`.
    pub(super) fn write_inst(&self, out: &mut String, id: InstId) {
        self.write(out, self.body[id].name, self.insts[id.index()]);
    }

    fn write(&self, out: &mut String, name: Name, number: u32) {
        let mut digits = itoa::Buffer::new();
        match name {
            Name { text: "", .. } => out.push_str(digits.format(number)),
            Name { text, is_copy: false } => out.push_str(text),
            Name { text, is_copy: true } => {
                let (stem, quote) = text.strip_suffix('"').map_or((text, ""), |stem| (stem, "\""));
                out.extend([stem, &self.suffix, digits.format(number), quote]);
            }
        }
    }
}

fn suffix_run(name: &str) -> usize {
    let stem = name.trim_end_matches(|c: char| c == '"' || c.is_ascii_digit());
    let before = stem.trim_end_matches('i');
    if before.ends_with('.') { stem.len() - before.len() } else { 0 }
}
