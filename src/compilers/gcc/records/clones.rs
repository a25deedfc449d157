//! The source names of C++ clones. GCC's inliner calls a clone by its last word alone, as in `contains.isra` or
//! `__ct_base .constprop`, where its earlier attempts at the same call gave a whole declaration.

use rustc_hash::FxHashMap;

use super::record::Record;
use crate::compilers::reading::remark::{Remark, Tag};
use crate::names::symbol;

#[derive(Default)]
pub(crate) struct Clones {
    /// The declaration of each clone that was seen as a caller, by its node.
    by_node: FxHashMap<String, String>,
    /// The callees of the calls that were refused, by caller, line and column.
    refused: FxHashMap<(String, u32, u32), Vec<String>>,
    /// The caller of the call that was refused at each line and column, unless there were several. A log has no
    /// chains to tell it.
    callers: FxHashMap<(u32, u32), Option<String>>,
}

impl Clones {
    /// Names the clones in `remark` in full, as far as the records so far tell.
    pub(crate) fn resolve(&mut self, record: &Record, remark: &mut Remark) {
        let (caller_node, Some(callee_node)) = record.call(&remark.pass, &record.shape()) else { return };
        let place = remark.at.as_ref().map(|at| (at.line, at.column));
        let from_log =
            || self.by_node.get(caller_node?).or_else(|| self.callers.get(&place?)?.as_ref()).cloned();
        let outermost = is_clone(&remark.function)
            .then(|| record.inlining_chain.last().map(|link| link.fndecl.to_string()).or_else(from_log));
        if let Some((node, declaration)) = caller_node.zip(outermost.flatten())
            && let Some(name) = in_full(&remark.function, &declaration)
        {
            self.by_node.entry(node.to_owned()).or_insert(declaration);
            remark.function = name.into();
        }
        let (Some(at), Some(callee)) = (&remark.at, remark.found.first_mut()) else { return };
        let call = || (symbol::original(&remark.function).to_owned(), at.line, at.column);
        if is_clone(&callee.value) {
            let mut known = self
                .by_node
                .get(callee_node)
                .into_iter()
                .chain(self.refused.get(&call()).into_iter().flatten());
            if let Some(name) = known.find_map(|declaration| in_full(&callee.value, declaration)) {
                callee.value = name.into();
            }
        } else if remark.tag == Tag::Missed && remark.pass == "einline" && callee.value.contains('(') {
            self.refused.entry(call()).or_default().push(callee.value.to_string());
            let caller =
                self.callers.entry((at.line, at.column)).or_insert_with(|| Some(remark.function.to_string()));
            caller.take_if(|caller| *caller != remark.function);
        }
    }
}

fn is_clone(name: &str) -> bool {
    symbol::original(name).len() < name.len()
}

/// `declaration` with the suffix of `clone`, if that can be a copy of it.
fn in_full(clone: &str, declaration: &str) -> Option<String> {
    let (word, suffix) = clone.split_at(symbol::original(clone).len());
    if suffix.is_empty() || !declaration.contains('(') {
        return None;
    }
    let bare = symbol::bare(declaration);
    let last = symbol::last_word(&bare);
    let is_copy = match word.get(.."__ct_".len()) {
        Some("__ct_") => bare.rsplit("::").nth(1) == Some(last),
        Some("__dt_") => last.starts_with('~'),
        _ => symbol::bare(word) == last,
    };
    is_copy.then(|| [declaration, suffix].concat())
}

#[cfg(test)]
mod tests {
    use super::in_full;

    #[test]
    fn a_clone_takes_only_a_declaration_that_fits_its_word() {
        let declarations =
            ["V<T>::V(int) [with T = int]", "V<T>::~V()", "V<T>::operator bool()", "void V<T>::get()"];
        for (index, clone) in
            ["__ct_base .isra", "__dt_comp .isra", "__conv_op .isra", "get.isra"].iter().enumerate()
        {
            let names: Vec<_> =
                declarations.iter().filter_map(|declaration| in_full(clone, declaration)).collect();
            assert_eq!(names, [format!("{}.isra", declarations[index])]);
        }
    }
}
