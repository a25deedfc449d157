//! Reads a module's top level: every entity is found and named, and bodies are left for later.

use memchr::{memchr, memchr2, memmem};

use super::attribute;
use super::cursor::{Cursor, Result, key};
use super::header::Mention;
use super::ty::Reader;
use crate::passes::ir::data_layout::DataLayout;
use crate::passes::ir::error::Fault;
use crate::passes::ir::function::Spans;
use crate::passes::ir::module::Global;
use crate::passes::ir::name::unquote;
use crate::passes::ir::types::Types;
use crate::passes::ir::{Attributes, GlobalId, GlobalKind, HOLE, Linkage, MetaId, Module, Source, Type};

/// What transforms may call. Every module gets these declarations, printed once they are in use.
pub(in crate::passes::ir) const INTRINSICS: [(&str, &str); 2] = [
    ("llvm.memcpy.p0.p0.i64", "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)"),
    ("llvm.dbg.value", "declare void @llvm.dbg.value(metadata, metadata, metadata)"),
];

/// Leaves room in a `u32` for the nodes that passes add.
const MAX_NUMBER: u32 = 1 << 31;

struct TopLevel<'a> {
    module: Module<'a>,
    cursor: Cursor<'a>,
    mentions: Vec<Mention<'a>>,
}

pub(super) fn module<'a>(source: &'a Source<'a>) -> Result<Module<'a>> {
    let text = source.text;
    if let Some(at) = memchr(HOLE as u8, text.as_bytes()) {
        return Err(Fault::at(at, "a NUL byte: this is not IR as text. Compile with -S -emit-llvm"));
    }
    // Such a file would be one long comment, and so an empty module.
    if let Some(at) = text.lines().next().and_then(|line| line.trim_end().find('\r')) {
        return Err(Fault::at(at, "this line ends in a bare carriage return. Save the file with LF or CRLF"));
    }
    if u32::try_from(text.len()).is_err() {
        return Err(Fault::at(0, "a module of 4 GiB or more is too large. Split it with llvm-split"));
    }
    // The flag stands at the end of the text and changes what came before. Few modules have it.
    let module = read(source, false)?;
    if module.metadata.is_flag_set("SemanticInterposition") { read(source, true) } else { Ok(module) }
}

fn read<'a>(source: &'a Source<'a>, has_semantic_interposition: bool) -> Result<Module<'a>> {
    let text = source.text;
    let module = Module {
        source,
        source_file: None,
        architecture: "",
        has_semantic_interposition,
        types: Types::new(),
        globals: Vec::new(),
        functions: Vec::new(),
        metadata: Default::default(),
        layout: DataLayout::parse(""),
        global_ids: Default::default(),
        named_types: Default::default(),
        constants: Default::default(),
        attributes: Default::default(),
        attribute_groups: Default::default(),
        addressed_labels: Default::default(),
        use_list_orders: Vec::new(),
    };
    module.attributes.intern(("", ""), |_| Attributes::default());
    let start = text.len() - text.trim_start_matches('\u{feff}').len();
    let mut top = TopLevel { module, cursor: Cursor::new(text, start), mentions: Vec::new() };
    while top.cursor.peek() != 0 {
        top.entity()?;
    }
    top.finish()
}

/// Each `blockaddress(@function, %label)` in a text, with the offset of the label.
pub(in crate::passes::ir) fn block_addresses(text: &str) -> impl Iterator<Item = (&str, &str, usize)> {
    const KEYWORD: &str = "blockaddress(";
    memmem::find_iter(text.as_bytes(), KEYWORD).filter_map(move |at| {
        let line = &text.as_bytes()[..at];
        let line = &line[memchr::memrchr(b'\n', line).map_or(0, |newline| newline + 1)..];
        let in_string = memchr::memchr_iter(b'"', line).count() % 2 == 1;
        let mut cursor = Cursor::new(text, at + KEYWORD.len());
        let function = cursor.name(b'@').ok().filter(|_| !in_string && cursor.eat(b','))?;
        let label_at = cursor.at + 1;
        Some((key(function), cursor.name(b'%').ok()?, label_at))
    })
}

impl<'a> TopLevel<'a> {
    fn entity(&mut self) -> Result<()> {
        let start = self.cursor.at;
        match self.cursor.peek() {
            b'!' if self.cursor.byte(start + 1).is_ascii_digit() => return self.node(),
            b'@' => return self.variable(),
            b'%' => return self.named_type(),
            b'!' | b'$' | b'^' => {
                self.cursor.advance_to(start + 1);
                self.skip_line()?;
                if let Some(flags) = self.cursor.since(start).strip_prefix("!llvm.module.flags") {
                    self.module.metadata.flags = flags;
                }
                return Ok(());
            }
            _ => {}
        }
        let word = self.cursor.peek_word();
        if matches!(word, "define" | "declare") {
            self.cursor = self.function(self.cursor)?;
            return Ok(());
        }
        let before = self.cursor;
        self.cursor.pass(word);
        match word {
            "attributes" => self.attribute_group()?,
            "source_filename" if self.cursor.eat(b'=') => {
                self.module.source_file = Some(unquote(self.cursor.string()?));
            }
            "target" if self.cursor.eat_word("datalayout") && self.cursor.eat(b'=') => {
                self.module.layout = DataLayout::parse(&unquote(self.cursor.string()?));
            }
            "target" if self.cursor.eat_word("triple") && self.cursor.eat(b'=') => {
                let triple = self.cursor.string()?.trim_matches('"');
                self.module.architecture = triple.split('-').next().unwrap_or_default();
            }
            "target" | "module" => self.skip_line()?,
            "uselistorder" | "uselistorder_bb" => {
                self.cursor.skip_line(|_, _| ())?;
                self.module.use_list_orders.push(start..self.cursor.end);
            }
            _ => return Err(before.expected("LLVM IR, such as `define`, `declare`, `@name =` or `!0 =`")),
        }
        Ok(())
    }

    fn skip_line(&mut self) -> Result<()> {
        self.cursor.skip_line(|name, at| self.mentions.push((name, at)))
    }

    fn node(&mut self) -> Result<()> {
        let at = self.cursor.at;
        self.cursor.expect(b'!')?;
        let number: u32 = self.cursor.number()?;
        if number >= MAX_NUMBER {
            return Err(Fault::at(at, format!("metadata numbers end at {MAX_NUMBER}")));
        }
        self.cursor.expect(b'=')?;
        let start = self.cursor.at;
        let line = self.cursor.text[start..self.cursor.line_end()].trim_ascii_end();
        // Most of a module's lines are nodes that end with their line and name no global.
        if line.ends_with([')', '}']) && memchr2(b'@', b';', line.as_bytes()).is_none() {
            self.cursor.pass(line);
        } else {
            self.skip_line()?;
        }
        self.module.metadata.nodes.push((MetaId::new(number as usize), self.cursor.since(start)));
        Ok(())
    }

    fn named_type(&mut self) -> Result<()> {
        let at = self.cursor.at;
        let name = self.cursor.name(b'%')?;
        self.cursor.expect(b'=')?;
        self.cursor.expect_word("type")?;
        let id = self.module.types.intern(Type::Named(name));
        if self.module.named_types.insert(key(name), id).is_some() {
            return Err(Fault::at(at, format!("the type %{name} is defined twice")));
        }
        if !self.cursor.eat_word("opaque") {
            let mut reader = Reader::new(&self.module, self.cursor, false);
            self.module.types.define(id, reader.ty()?);
            self.cursor = reader.cursor;
        }
        Ok(())
    }

    fn variable(&mut self) -> Result<()> {
        let at = self.cursor.at;
        let mut reader = Reader::new(&self.module, self.cursor, false);
        let name = reader.cursor.name(b'@')?;
        reader.cursor.expect(b'=')?;
        let linkage = reader.linkage();
        let keyword = loop {
            let word = reader.cursor.peek_word();
            if !reader.cursor.same_line || reader.at_type() {
                return Err(reader.cursor.expected("`global`, `constant`, `alias` or `ifunc`"));
            }
            reader.cursor.skip(|_, _| ())?;
            if matches!(word, "global" | "constant" | "alias" | "ifunc") {
                break word;
            }
        };
        let kind = match (keyword, reader.ty()?) {
            ("alias" | "ifunc", _) => GlobalKind::Alias,
            (_, ty) => GlobalKind::Variable { ty, is_constant: keyword == "constant" },
        };
        self.cursor = reader.cursor;
        self.skip_line()?;
        self.add_global(name, kind, linkage, at)
    }

    /// Returns the cursor after the function.
    fn function(&mut self, cursor: Cursor<'a>) -> Result<Cursor<'a>> {
        let mut reader = Reader::new(&self.module, cursor, false);
        let (name, function) = reader.function(&mut self.mentions)?;
        let after = reader.cursor;
        self.add_global(
            name,
            GlobalKind::Function(self.module.functions.len()),
            function.linkage,
            cursor.at,
        )?;
        self.module.functions.push(function);
        Ok(after)
    }

    fn add_global(&mut self, name: &'a str, kind: GlobalKind, linkage: Linkage, at: usize) -> Result<()> {
        if self.module.global_ids.insert(key(name), GlobalId::new(self.module.globals.len())).is_some() {
            return Err(Fault::at(at, format!("@{name} is defined twice")));
        }
        // Numbered globals must stay in sequence.
        let is_pinned = name.starts_with(|c: char| c.is_ascii_digit());
        self.module.globals.push(Global { name, kind, linkage, is_pinned });
        Ok(())
    }

    fn attribute_group(&mut self) -> Result<()> {
        self.cursor.expect(b'#')?;
        let number: u32 = self.cursor.number()?;
        self.cursor.expect(b'=')?;
        self.cursor.expect(b'{')?;
        let items = self.module.attribute_groups.entry(number.into()).or_default();
        while !self.cursor.eat(b'}') {
            items.push(attribute::attribute(&mut self.cursor)?);
        }
        Ok(())
    }

    /// Resolves what could be named before it was defined.
    fn finish(mut self) -> Result<Module<'a>> {
        for (name, declaration) in INTRINSICS {
            if self.module.global_named(name).is_none() {
                self.function(Cursor::new(declaration, 0))?;
                self.module.functions.last_mut().into_iter().for_each(|added| added.spans = Spans::default());
            }
        }
        let Self { mut module, mentions, cursor: Cursor { text, .. } } = self;
        for (name, at) in mentions {
            let unknown = || Fault::at(at, format!("@{name} is neither defined nor declared"));
            let id = module.global_named(key(name)).ok_or_else(unknown)?;
            module.globals[id.index()].is_pinned = true;
        }
        for (function, label, _) in block_addresses(text) {
            if let Some(id) = module.global_named(function) {
                module.addressed_labels.entry(id).or_default().push(label);
            }
        }
        module.metadata.nodes.sort_by_key(|node| node.0);
        if let Some(pair) = module.metadata.nodes.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            let at = module.source.span(pair[1].1).start;
            return Err(Fault::at(at, format!("the metadata {} is defined twice", pair[0].0)));
        }
        for index in 0..module.functions.len() {
            let function = &module.functions[index];
            let written = &text[function.spans.attributes.clone()];
            let id = attribute::intern(&module, function.attributes.convention, written);
            module.functions[index].attributes = module.attributes(id).clone();
        }
        Ok(module)
    }
}
