//! The weights of an invoke are counts, and those of a branch are ratios. LLVM gives equal weights one node.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::passes::ir::{IrError, MetaId, Module, Opcode};

const ATTACHMENT: &str = "!prof ";

/// Each invoke's node of two weights, with the offset in the text at which the invoke names it.
fn uses(module: &Module, text: &str) -> Result<Vec<(MetaId, usize)>, IrError> {
    let mut uses = Vec::new();
    for function in module.functions.iter().filter(|f| f.is_definition() && f.personality.is_some()) {
        for invoke in module.read_body(function)?.insts.iter().filter(|inst| inst.op == Opcode::Invoke) {
            let node = invoke.attachments.get("prof").filter(|&node| module.metadata.weighs_edges(node));
            let end = module.source.span(invoke.suffix()).end;
            uses.extend(node.and_then(|node| {
                let attachment = end + text[end..].find("!prof")? + 1;
                Some((node, attachment + text[attachment..].find('!')?))
            }));
        }
    }
    Ok(uses)
}

/// The nodes of several weights that invokes have.
pub(super) fn nodes(module: &Module, text: &str) -> Result<FxHashSet<MetaId>, IrError> {
    Ok(uses(module, text)?.into_iter().map(|(node, _)| node).collect())
}

/// The text with a copy, for invokes alone, of each node that they share with a branch. `None` if they share none.
pub(super) fn unshared(module: &Module, text: &str) -> Result<Option<String>, IrError> {
    let mut uses = uses(module, text)?;
    let mut others: FxHashMap<MetaId, isize> = FxHashMap::default();
    uses.iter().for_each(|&(node, _)| *others.entry(node).or_default() -= 1);
    for rest in text.split(ATTACHMENT).skip(1) {
        let name = rest.split(|c: char| c != '!' && !c.is_ascii_digit()).next().and_then(MetaId::parse);
        name.and_then(|node| others.get_mut(&node)).into_iter().for_each(|count| *count += 1);
    }
    uses.retain(|(node, _)| others[node] > 0);
    if uses.is_empty() {
        return Ok(None);
    }
    let (mut out, mut copied, mut added, mut copies) =
        (String::new(), 0, String::new(), FxHashMap::default());
    for (node, at) in uses {
        let free = MetaId::new(module.metadata.next_id().index() + copies.len());
        let copy = copies.entry(node).or_insert_with(|| {
            added += &format!("\n{free} = {}", module.metadata.text(node).unwrap_or_default());
            free
        });
        out.extend([&text[copied..at], &copy.to_string()]);
        copied = at + node.to_string().len();
    }
    Ok(Some(out + &text[copied..] + &added + "\n"))
}
