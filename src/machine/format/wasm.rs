//! WebAssembly modules and objects, read into functions with their sizes, instructions and calls.

use std::collections::BTreeMap;

use wasmparser::{
    FunctionBody, KnownCustom, Linking, Name, Operator, Parser, Payload, SymbolFlags, SymbolInfo, TypeRef,
};

use super::sink::Sink;
use crate::data::function::Call;
use crate::data::measure::{BRANCHES, Basis, INDIRECT_CALLS, INSTRUCTIONS};
use crate::data::{Function, Place};
use crate::machine::listing::Writer;

#[derive(Default)]
struct Module<'a> {
    /// By a function's index. The imported ones come first.
    names: BTreeMap<u32, &'a str>,
    weak: Vec<u32>,
    imports: u32,
    bodies: Vec<FunctionBody<'a>>,
    code_start: u64,
    /// The names in an object's table of symbols.
    symbols: Vec<&'a str>,
    /// By the offset in the section of code: the entry of `symbols` that the linker fills in there.
    relocations: BTreeMap<u64, u32>,
}

pub(super) fn read(bytes: &[u8], sink: &mut Sink) -> Result<(), String> {
    let module = Module::parse(bytes).map_err(|cause| cause.to_string())?;
    let functions =
        module.bodies.iter().zip(module.imports..).map(|(body, index)| module.function(body, index));
    sink.functions.extend(functions.collect::<Result<Vec<_>, _>>().map_err(|cause| cause.to_string())?);
    Ok(())
}

impl<'a> Module<'a> {
    fn parse(bytes: &'a [u8]) -> wasmparser::Result<Self> {
        let mut module = Self::default();
        for payload in Parser::new(0).parse_all(bytes) {
            match payload? {
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        let import = import?;
                        if let TypeRef::Func(_) = import.ty {
                            module.names.insert(module.imports, import.name);
                            module.imports += 1;
                        }
                    }
                }
                Payload::CodeSectionStart { unchecked_range, .. } => {
                    module.code_start = unchecked_range.start
                }
                Payload::CodeSectionEntry(body) => module.bodies.push(body),
                Payload::CustomSection(section) => module.add(section.name(), section.as_known())?,
                _ => {}
            }
        }
        Ok(module)
    }

    fn add(&mut self, name: &str, section: KnownCustom<'a>) -> wasmparser::Result<()> {
        match section {
            KnownCustom::Name(parts) => {
                for part in parts {
                    let Name::Function(names) = part? else { continue };
                    names
                        .into_iter()
                        .try_for_each(|it| it.map(|it| _ = self.names.insert(it.index, it.name)))?;
                }
            }
            KnownCustom::Linking(parts) => {
                for part in parts {
                    let Linking::SymbolTable(symbols) = part? else { continue };
                    symbols
                        .into_iter()
                        .try_for_each(|symbol| symbol.map(|symbol| self.add_symbol(symbol)))?;
                }
            }
            KnownCustom::Reloc(relocations) if name == "reloc.CODE" => {
                let mut entries = relocations.entries().into_iter();
                entries.try_for_each(|it| {
                    it.map(|it| _ = self.relocations.insert(it.offset.into(), it.index))
                })?;
            }
            _ => {}
        }
        Ok(())
    }

    fn add_symbol(&mut self, symbol: SymbolInfo<'a>) {
        self.symbols.push(match symbol {
            SymbolInfo::Func { flags, index, name } => {
                self.weak.extend(flags.contains(SymbolFlags::BINDING_WEAK).then_some(index));
                self.names.entry(index).or_insert(name.unwrap_or_default())
            }
            SymbolInfo::Data { name, .. } if !super::symbols::is_made_up(name) => name,
            _ => "",
        });
    }

    fn name(&self, index: u32) -> String {
        self.names.get(&index).map_or_else(|| format!("function {index}"), |name| (*name).to_owned())
    }

    fn function(&self, body: &FunctionBody, index: u32) -> wasmparser::Result<Function> {
        let (start, mut operators) = (body.range().start, body.get_operators_reader()?);
        let mut function = Function::new(Basis::Code, &self.name(index), body.range().end - start);
        let (mut listing, mut counts) = (Writer::default(), [0; 3]);
        listing.pad((operators.original_position() - start) as u32);
        while !operators.eof() {
            let (from, operator, to) =
                (operators.original_position(), operators.read()?, operators.original_position());
            let callee = match operator {
                Operator::Call { function_index } | Operator::ReturnCall { function_index } => {
                    Some(Some(self.name(function_index)))
                }
                Operator::CallIndirect { .. } | Operator::ReturnCallIndirect { .. } => Some(None),
                _ => None,
            };
            let relocated = self.relocations.range(from - self.code_start..to - self.code_start).next();
            let named = match &callee {
                Some(callee) => Some(callee.as_deref().unwrap_or_default()),
                None => relocated
                    .map(|(_, &symbol)| self.symbols.get(symbol as usize).copied().unwrap_or_default()),
            };
            let text = format!("{operator:?}");
            let words = text.split(' ').filter(|word| !word.ends_with([':', '{', '}']));
            let text = Vec::from_iter(words.take(if named.is_some() { 1 } else { usize::MAX })).join(" ");
            listing.push(
                (to - from) as u32,
                &text,
                named.filter(|name| !name.is_empty()).map(|name| (name, name)),
            );
            let counted =
                [true, matches!(operator, Operator::BrIf { .. } | Operator::If { .. }), callee == Some(None)];
            counts.iter_mut().zip(counted).for_each(|(count, is_one)| *count += u64::from(is_one));
            let call = |callee: Option<String>| Call {
                callee: callee.map(Into::into),
                at: Place::default(),
                within: None,
                offset: (to - start - 1) as u32,
            };
            function.body.calls.extend(callee.map(call));
        }
        function.measures.extend([INSTRUCTIONS, BRANCHES, INDIRECT_CALLS].into_iter().zip(counts));
        (function.body.is_decoded, function.body.is_merged) = (true, self.weak.contains(&index));
        listing.finish(&mut function);
        Ok(function)
    }
}
