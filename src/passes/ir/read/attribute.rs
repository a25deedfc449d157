//! Reads the attributes of parameters, functions and calls, and metadata attachments.

use super::cursor::{Cursor, Result};
use super::operand::is_constant_keyword;
use super::ty::Reader;
use crate::passes::ir::attributes::Attribute;
use crate::passes::ir::error::Fault;
use crate::passes::ir::{Attachments, Attributes, AttributesId, MetaId, Module, ParamFlags, TypeId};

#[derive(Default)]
pub(super) struct ParamAttributes<'a> {
    pub(super) flags: ParamFlags,
    pub(super) byval: Option<TypeId>,
    pub(super) align: Option<u64>,
    pub(super) dereferenceable: u64,
    /// Found only before a result's type.
    pub(super) convention: &'a str,
}

/// The words that end a function's or a call's attributes.
const AFTER_ATTRIBUTES: [&str; 9] =
    ["section", "partition", "comdat", "align", "gc", "prefix", "prologue", "personality", "to"];

impl<'a> Reader<'_, 'a> {
    /// Reads the words before a result's type or after a parameter's.
    pub(super) fn param_attributes(&mut self, before_type: bool) -> Result<ParamAttributes<'a>> {
        let mut found = ParamAttributes::default();
        loop {
            let start = self.cursor.at;
            if self.cursor.peek() == b'"' {
                attribute(&mut self.cursor)?;
                continue;
            }
            let word = if self.cursor.peek().is_ascii_lowercase() { self.cursor.peek_word() } else { "" };
            if word.is_empty() || if before_type { self.at_type() } else { is_constant_keyword(word) } {
                return Ok(found);
            }
            self.cursor.pass(word);
            match word {
                "align" if self.cursor.peek() != b'(' => found.align = Some(self.cursor.number()?),
                "cc" => drop(self.cursor.number::<u32>()?),
                "byval" if self.cursor.eat(b'(') => {
                    found.byval = Some(self.ty()?);
                    self.cursor.expect(b')')?;
                }
                "dereferenceable" if self.cursor.eat(b'(') => {
                    found.dereferenceable = self.cursor.number()?;
                    self.cursor.expect(b')')?;
                }
                _ if self.cursor.peek() == b'(' => self.cursor.skip(|_, _| ())?,
                _ => {}
            }
            found.flags |= param_flag(word, self.cursor.since(start));
            if before_type && is_convention(word) {
                found.convention = self.cursor.since(start);
            }
        }
    }

    /// Passes the attributes of a function or a call, and returns their text.
    pub(super) fn attribute_text(&mut self) -> Result<&'a str> {
        let start = self.cursor.at;
        while self.cursor.same_line {
            match self.cursor.peek() {
                b'#' => drop(self.cursor.name(b'#')?),
                b'"' | b'a'..=b'z' if !AFTER_ATTRIBUTES.contains(&self.cursor.peek_word()) => {
                    attribute(&mut self.cursor)?;
                }
                _ => break,
            }
        }
        Ok(self.cursor.since(start))
    }

    /// One `!kind !node`. The node is `None` if it is written in place.
    pub(super) fn attachment(&mut self) -> Result<(&'a str, Option<MetaId>)> {
        Ok((self.cursor.name(b'!')?, self.node()?))
    }

    /// `!7`, or else a node or a string written in place.
    pub(super) fn node(&mut self) -> Result<Option<MetaId>> {
        let start = self.cursor.at;
        self.cursor.expect(b'!')?;
        if !self.cursor.peek().is_ascii_digit() {
            let is_specialised = self.cursor.peek().is_ascii_alphabetic();
            self.cursor.skip(|_, _| ())?;
            if is_specialised {
                self.cursor.skip(|_, _| ())?;
            }
            return Ok(None);
        }
        let id = MetaId::new(self.cursor.number::<u32>()? as usize);
        if self.knows_all_types && !self.module.metadata.is_defined(id) {
            return Err(Fault::at(
                start,
                format!("the metadata {id} is not defined. Is the file cut short?"),
            ));
        }
        Ok(Some(id))
    }

    /// An instruction's attachments: `!dbg`, the others, and whether any is written in place.
    pub(super) fn attachments(&mut self) -> Result<(Option<MetaId>, Attachments<'a>, bool)> {
        let (mut location, mut before_location, mut in_place) = (None, "", false);
        let mut start = self.cursor.at;
        while self.cursor.peek() == b',' {
            let so_far = self.cursor.since(start);
            self.cursor.expect(b',')?;
            match self.attachment()? {
                ("dbg", Some(node)) => {
                    (location, before_location, start) = (Some(node), so_far, self.cursor.at)
                }
                (_, node) => in_place |= node.is_none(),
            }
        }
        let others = match (before_location, self.cursor.since(start)) {
            (only, "") | ("", only) => only,
            (before, after) => self.module.source.keep(format!("{before}{after}")),
        };
        Ok((location, Attachments(others), in_place))
    }
}

/// Interns what [`Reader::attribute_text`] gave. All groups must have been read.
pub(super) fn intern<'a>(module: &Module<'a>, convention: &'a str, text: &'a str) -> AttributesId {
    let convention = if convention == "ccc" { "" } else { convention };
    if convention.is_empty() && text.is_empty() {
        return AttributesId::NONE;
    }
    AttributesId::new(module.attributes.intern((convention, text), |_| {
        let (mut cursor, mut items) = (Cursor::new(text, 0), Vec::new());
        loop {
            if let Ok(number) = cursor.name(b'#') {
                // As in LLVM, a group that is not defined is empty.
                items.extend(
                    number.parse().ok().and_then(|n| module.attribute_groups.get(&n)).into_iter().flatten(),
                );
            } else if let Ok(item) = attribute(&mut cursor) {
                items.push(item);
            } else {
                return Attributes { convention, items };
            }
        }
    }))
}

/// `word`, `word(...)`, `word=8`, `"key"` or `"key"="value"`.
pub(super) fn attribute<'a>(cursor: &mut Cursor<'a>) -> Result<Attribute<'a>> {
    let start = cursor.at;
    if !matches!(cursor.peek(), b'"' | b'a'..=b'z') {
        return Err(cursor.expected("an attribute"));
    }
    cursor.skip(|_, _| ())?;
    let key = cursor.since(start).trim_matches('"');
    let mut value = "";
    if cursor.eat(b'=') || cursor.peek() == b'(' {
        let value_start = cursor.at;
        cursor.skip(|_, _| ())?;
        let written = cursor.since(value_start);
        value = written.strip_prefix(['"', '(']).and_then(|v| v.strip_suffix(['"', ')'])).unwrap_or(written);
    }
    Ok(Attribute { key, value, text: cursor.since(start) })
}

fn param_flag(word: &str, whole: &str) -> ParamFlags {
    match word {
        "noundef" => ParamFlags::NOUNDEF,
        "byval" => ParamFlags::BYVAL,
        "inalloca" | "preallocated" | "swifterror" => ParamFlags::BOUND_TO_CALL,
        "noalias" => ParamFlags::NOALIAS,
        "nocapture" => ParamFlags::NOCAPTURE,
        "captures" if whole == "captures(none)" => ParamFlags::NOCAPTURE,
        "readnone" => ParamFlags::READNONE,
        "readonly" => ParamFlags::READONLY,
        "writeonly" => ParamFlags::WRITEONLY,
        "returned" => ParamFlags::RETURNED,
        "nonnull" => ParamFlags::NONNULL,
        "dereferenceable" => ParamFlags::DEREFERENCEABLE,
        _ => ParamFlags::empty(),
    }
}

fn is_convention(word: &str) -> bool {
    let families = ["cc", "amdgpu_", "ptx_", "spir_", "aarch64_", "riscv_", "hhvm"];
    word.ends_with("cc") || families.iter().any(|family| word.starts_with(family))
}
