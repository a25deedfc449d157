//! Reads a function's header, and passes over its body.

use once_cell::sync::OnceCell;

use super::cursor::Result;
use super::ty::Reader;
use crate::passes::ir::function::{Param, Spans};
use crate::passes::ir::name::unquote;
use crate::passes::ir::{Attachments, Attributes, Function, GlobalId, Linkage};

/// A `@name` outside any body, and its offset.
pub(super) type Mention<'a> = (&'a str, usize);

impl<'a> Reader<'_, 'a> {
    /// Reads from `define` or `declare` on, and returns the name as written too. The attributes
    /// hold only the convention, since their groups come later in the text.
    pub(super) fn function(&mut self, mentions: &mut Vec<Mention<'a>>) -> Result<(&'a str, Function<'a>)> {
        let mut spans = Spans { whole: self.cursor.at..0, ..Spans::default() };
        let is_definition = self.cursor.eat_word("define") || !self.cursor.eat_word("declare");
        while self.cursor.peek() == b'!' {
            self.attachment()?;
        }
        let linkage = self.linkage();
        let result_attributes = self.param_attributes(true)?;
        let result = self.ty()?;
        let name = self.cursor.name(b'@')?;
        let (params, is_variadic, first_number) = self.params()?;
        let _ = self.cursor.eat_word("unnamed_addr") || self.cursor.eat_word("local_unnamed_addr");
        if self.cursor.eat_word("addrspace") {
            self.cursor.skip(|_, _| ())?;
        }
        spans.attributes.start = self.cursor.end;
        self.attribute_text()?;
        (spans.attributes.end, spans.placement_end) = (self.cursor.end, self.cursor.end);

        let mut function = Function {
            id: GlobalId::new(self.module.globals.len()),
            name: unquote(name),
            linkage,
            result,
            result_flags: result_attributes.flags,
            params,
            is_variadic,
            attributes: Attributes { convention: result_attributes.convention, items: Vec::new() },
            personality: None,
            gc: None,
            has_comdat: false,
            subprogram: None,
            attachments: Attachments::default(),
            is_edited: false,
            is_header_edited: false,
            is_removed: false,
            first_number,
            spans,
            body: OnceCell::new(),
        };
        self.placement(&mut function, mentions)?;
        if is_definition {
            self.definition(&mut function)?;
        }
        function.spans.whole.end = self.cursor.end;
        Ok((name, function))
    }

    /// A symbol that the loader may bind to another module's is as good as weak, where the module
    /// says that it may.
    pub(super) fn linkage(&mut self) -> Linkage {
        let linkage = self.written_linkage();
        if !self.module.has_semantic_interposition || linkage == Linkage::Local {
            return linkage;
        }
        let mut ahead = self.cursor;
        ahead.eat_word("dso_preemptable");
        let stays_here = matches!(ahead.peek_word(), "dso_local" | "hidden" | "protected");
        if stays_here { linkage } else { Linkage::Interposable }
    }

    fn written_linkage(&mut self) -> Linkage {
        let word = self.cursor.peek_word();
        let linkage = match word {
            "external" | "appending" => Linkage::External,
            "internal" | "private" => Linkage::Local,
            "linkonce_odr" | "available_externally" => Linkage::Discardable,
            "weak_odr" => Linkage::Equivalent,
            "weak" | "linkonce" | "common" | "extern_weak" => Linkage::Interposable,
            _ => return Linkage::External,
        };
        self.cursor.pass(word);
        linkage
    }

    /// The parameters, whether more may follow, and the first number that they leave free.
    fn params(&mut self) -> Result<(Vec<Param<'a>>, bool, u32)> {
        let (mut params, mut is_variadic, mut next_number) = (Vec::new(), false, 0_u32);
        self.cursor.expect(b'(')?;
        while !self.cursor.eat(b')') {
            if !params.is_empty() || is_variadic {
                self.cursor.expect(b',')?;
            }
            is_variadic = self.cursor.eat_word("...");
            if is_variadic {
                continue;
            }
            let before = self.cursor;
            let ty = self.ty()?;
            if ty == crate::passes::ir::TypeId::LABEL || ty == crate::passes::ir::TypeId::VOID {
                return Err(before.expected("the type of a value"));
            }
            let attributes = self.param_attributes(false)?;
            let name = match self.cursor.peek() {
                b'%' => self.cursor.name(b'%')?,
                _ => self.module.source.keep(next_number.to_string()),
            };
            next_number = name.parse().map_or(next_number, |number: u32| number.saturating_add(1));
            params.push(Param {
                ty,
                flags: attributes.flags,
                byval: attributes.byval,
                align: attributes.align,
                dereferenceable: attributes.dereferenceable,
                name,
            });
        }
        Ok((params, is_variadic, next_number))
    }

    /// What may follow the attributes: section, comdat, alignment, collector and attached constants.
    fn placement(&mut self, function: &mut Function<'a>, mentions: &mut Vec<Mention<'a>>) -> Result<()> {
        loop {
            let word = self.cursor.peek_word();
            let mut after = self.cursor;
            after.pass(word);
            match word {
                "section" | "partition" => drop(after.string()?),
                "gc" => function.gc = Some(after.string()?),
                "align" => drop(after.number::<u64>()?),
                "comdat" if after.peek() == b'(' => after.skip(|_, _| ())?,
                "comdat" => {}
                "prefix" | "prologue" | "personality" => {
                    self.cursor = after;
                    self.skip_typed_constant(mentions)?;
                    if word == "personality" {
                        function.personality = Some(self.cursor.since(after.at));
                        continue;
                    }
                    after = self.cursor;
                }
                _ => return Ok(()),
            }
            function.has_comdat |= word == "comdat";
            (self.cursor, function.spans.placement_end) = (after, after.end);
        }
    }

    fn skip_typed_constant(&mut self, mentions: &mut Vec<Mention<'a>>) -> Result<()> {
        self.ty()?;
        let is_single_word =
            ["null", "undef", "poison", "zeroinitializer"].contains(&self.cursor.peek_word());
        while !is_single_word && self.cursor.peek().is_ascii_lowercase() {
            self.cursor.pass(self.cursor.peek_word());
        }
        self.cursor.skip(|name, at| mentions.push((name, at)))
    }

    fn definition(&mut self, function: &mut Function<'a>) -> Result<()> {
        let mut others = String::new();
        while self.cursor.peek() == b'!' {
            let start = self.cursor.at;
            match self.attachment()? {
                ("dbg", Some(node)) => function.subprogram = Some(node),
                _ => others.extend([", ", self.cursor.since(start)]),
            }
        }
        if !others.is_empty() {
            function.attachments = Attachments(self.module.source.keep(others));
        }
        if self.cursor.peek() != b'{' {
            return Err(self.cursor.expected("`{`"));
        }
        let start = self.cursor.at;
        self.cursor.skip_body()?;
        function.spans.body = start..self.cursor.end;
        Ok(())
    }
}
