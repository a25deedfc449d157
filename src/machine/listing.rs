//! A function's instructions as text without addresses, and the digest by which two functions are the same.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::hash::Hasher;

use object::{ObjectSection, RelocationKind, SectionKind};
use rustc_hash::FxHashMap;

use super::arch::Decoder;
use super::arch::step::{Class, Goes, Step, Target};
use super::flow;
use super::format::image::Image;
use super::format::symbols::{self, Body};
use crate::data::Function;
use crate::data::listing::{Listing, NO_OP};
use crate::names::symbol;

/// So many bytes of a string are shown.
const LONGEST_STRING: usize = 40;

#[derive(Default)]
pub(super) struct Writer {
    listing: Listing,
    /// All that the digest is of.
    essence: Vec<u8>,
}

pub(super) struct Lister<'i, 'a> {
    image: &'i Image<'a>,
    /// Demangling is slow.
    stable_names: FxHashMap<String, String>,
}

/// What an instruction points to.
enum Pointee {
    Label(u64),
    Symbol(String, i64),
    Value(String),
}

impl Writer {
    /// `pointee` is what it points to: as it is shown, and in a form that no compiler's mangling changes.
    pub(super) fn push(&mut self, length: u32, text: &str, pointee: Option<(&str, &str)>) {
        match pointee {
            Some((shown, _)) => self.listing.push(length, &format!("{text} <{shown}>")),
            None => self.listing.push(length, text),
        }
        self.essence
            .extend([text.as_bytes(), pointee.map_or("", |it| it.1).as_bytes(), b"\n"].into_iter().flatten());
    }

    pub(super) fn pad(&mut self, length: u32) {
        self.listing.push(length, NO_OP);
    }

    pub(super) fn finish(self, function: &mut Function) {
        let mut hasher = twox_hash::XxHash64::default();
        hasher.write(&self.essence);
        (function.listing, function.digest) = (self.listing.0.into(), Some(hasher.finish()));
    }
}

impl<'i, 'a> Lister<'i, 'a> {
    pub(super) fn new(image: &'i Image<'a>) -> Self {
        Self { image, stable_names: FxHashMap::default() }
    }

    pub(super) fn write(&mut self, body: &Body, steps: &[Step], decoder: Decoder, function: &mut Function) {
        let pointees: Vec<_> = steps.iter().map(|step| self.pointee(body, step, decoder)).collect();
        let labelled = pointees
            .iter()
            .filter_map(|it| if let Some(Pointee::Label(address)) = it { Some(*address) } else { None });
        let labels = Vec::from_iter(BTreeSet::from_iter(labelled));
        let (mut writer, mut placed) = (Writer::default(), 0);
        for (step, pointee) in steps.iter().zip(pointees) {
            while labels.get(placed).is_some_and(|&label| label <= step.address) {
                placed += 1;
                writer.push(0, &format!(".L{placed}:"), None);
            }
            match pointee {
                _ if step.class.contains(Class::PADDING) => writer.pad(step.length),
                None => writer.push(step.length, &step.text, None),
                Some(Pointee::Label(address)) => {
                    writer.push(
                        step.length,
                        &format!("{} .L{}", step.text, labels.partition_point(|&it| it <= address)),
                        None,
                    );
                }
                Some(Pointee::Value(value)) => writer.push(step.length, &step.text, Some((&value, &value))),
                Some(Pointee::Symbol(mut name, offset)) => {
                    let stable = |name: &String| symbol::stable(name).into_owned();
                    let mut stable = self.stable_names.entry(name.clone()).or_insert_with_key(stable).clone();
                    for text in [&mut name, &mut stable].into_iter().filter(|_| offset != 0) {
                        let _ = write!(text, "{offset:+}");
                    }
                    writer.push(step.length, &step.text, Some((&name, &stable)));
                }
            }
        }
        writer.finish(function);
    }

    fn pointee(&self, body: &Body, step: &Step, decoder: Decoder) -> Option<Pointee> {
        let (image, origin) =
            (self.image, if decoder.counts_from_end { step.bytes().end } else { step.address });
        let (target, offset) = match (step.goes, image.relocation(step.bytes())) {
            (Goes::Call(to) | Goes::Jump(to) | Goes::Branch(to), _) if to.is_direct() => (to, 0),
            (_, Some((field, relocation))) => {
                let beyond = if relocation.kind() == RelocationKind::Absolute {
                    0
                } else {
                    origin.wrapping_sub(*field)
                };
                let offset = if relocation.has_implicit_addend() {
                    0
                } else {
                    relocation.addend().wrapping_add_unsigned(beyond)
                };
                (image.target(step.bytes(), step.refers.unwrap_or(origin), origin), offset)
            }
            (_, None) => {
                let address = step.refers?;
                (
                    Some(image.loaded(0..0, address))
                        .filter(|it| it.is_direct())
                        .unwrap_or(Target::Address(address)),
                    0,
                )
            }
        };
        Some(match (target, flow::name(image, target, decoder)) {
            (Target::Address(to), _) if to.wrapping_sub(body.address) < body.size => Pointee::Label(to),
            (Target::Named(name), _) => Pointee::Symbol(name.to_owned(), offset),
            (_, Some(name)) => Pointee::Symbol(name.to_owned(), 0),
            (Target::Address(to), _) => self.at(to, step.loads.into()),
            _ => return None,
        })
    }

    /// What is at an address outside the function. The instruction loads `width` bytes from there.
    fn at(&self, address: u64, width: usize) -> Pointee {
        let Image { bodies, variables, .. } = self.image;
        let variable =
            symbols::holding(variables, address).map(|(index, offset)| (&variables[index].names[0], offset));
        let named = variable.filter(|(name, _)| !symbols::is_made_up(name));
        if let Some((name, offset)) =
            named.or_else(|| symbols::holding(bodies, address).map(|(index, _)| (&bodies[index].names[0], 0)))
        {
            return Pointee::Symbol(name.clone(), offset as i64);
        }
        let Some((section, bytes)) = self.image.section_at(address) else {
            return Pointee::Value("data".to_owned());
        };
        let name = section.name().unwrap_or_default();
        let listed = name
            .strip_prefix(".rodata.cst")
            .or(name.strip_prefix("__literal"))
            .and_then(|size| size.parse().ok());
        let is_string = section.kind() == SectionKind::ReadOnlyString || name.contains(".str1.");
        let constant = bytes
            .get(..listed.unwrap_or(width))
            .filter(|it| !it.is_empty() && section.kind() == SectionKind::ReadOnlyData);
        Pointee::Value(match constant {
            // A linker merges the tails of strings, and Rust's have no end.
            _ if is_string && !self.image.is_linked() => {
                let length = bytes.iter().take(LONGEST_STRING).take_while(|&&byte| byte != 0).count();
                format!("\"{}\"", bytes[..length].escape_ascii())
            }
            Some(bytes) => bytes.iter().rev().fold("0x".to_owned(), |text, byte| format!("{text}{byte:02x}")),
            None => "data".to_owned(),
        })
    }
}
