//! DWARF's line tables and inlined frames, by address. Types and variables are skipped unread.

use std::borrow::Cow;
use std::ops::Range;
use std::path::PathBuf;

use gimli::{AttributeValue, DebuggingInformationEntry, EndianSlice, RunTimeEndian, SectionId, UnitOffset};
use object::{BinaryFormat, Object, ObjectSection, RelocationKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::arch::decoder;
use super::image::{Image, MAX_BYTES};
use crate::data::function::Text;
use crate::data::{Place, Strings, Sym};
use crate::names::path::Paths;

type Bytes<'a> = EndianSlice<'a, RunTimeEndian>;
type Unit<'a> = gimli::Unit<Bytes<'a>>;
type Entry<'a> = DebuggingInformationEntry<Bytes<'a>>;

/// How many references lead from an inlined frame to its name, at most.
const MAX_HOPS: usize = 8;

#[derive(Debug, thiserror::Error)]
pub(super) enum Error {
    #[error(transparent)]
    Dwarf(#[from] gimli::Error),
    #[error(transparent)]
    Section(#[from] object::Error),
    #[error("a section is over {} GiB", MAX_BYTES >> 30)]
    TooLarge,
}

#[derive(Default)]
pub(super) struct Debug {
    /// By the index of a `Sym`, so that all functions share them.
    texts: Vec<Text>,
    /// By address. Of several rows at one address, the last holds for the instruction there.
    rows: Vec<Row>,
    /// A frame comes after the one that it is within.
    pub(super) frames: Vec<Frame>,
    /// The code of each frame, with the frame's index, by start.
    ranges: Vec<(Range<u64>, u32)>,
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub(super) address: u64,
    pub(super) at: Place,
    /// Not the row that ends a sequence.
    is_code: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) function: Sym,
    pub(super) at: Place,
    pub(super) within: Option<u32>,
}

impl Debug {
    pub(super) fn read(image: &Image, paths: &Paths) -> Result<Self, Error> {
        let sections = gimli::DwarfSections::load(|id| section(image, id))?;
        let endian = if image.file.is_little_endian() { RunTimeEndian::Little } else { RunTimeEndian::Big };
        let dwarf = sections.borrow(|bytes| EndianSlice::new(bytes, endian));
        let (mut units, mut headers) = (Vec::new(), dwarf.units());
        while let Some(header) = headers.next()? {
            units.push(dwarf.unit(header)?);
        }
        let (strings, names, claimed) = Default::default();
        let debug = Self { texts: vec![Text::default()], ..Self::default() };
        let mut reader =
            Reader { image, dwarf: &dwarf, units: &units, paths, strings, debug, names, claimed };
        for unit in &units {
            let files = reader.read_lines(unit)?;
            reader.read_frames(unit, &files)?;
        }
        let mut debug = reader.debug;
        debug.rows.sort_by_key(|row| (row.address, row.is_code));
        debug.ranges.sort_by_key(|(range, _)| range.start);
        Ok(debug)
    }

    /// The rows that start in `code`, without the end of what came before it.
    pub(super) fn rows(&self, code: Range<u64>) -> &[Row] {
        let first = self.rows.partition_point(|row| (row.address, row.is_code) < (code.start, true));
        &self.rows[first..self.rows.partition_point(|row| row.address < code.end)]
    }

    pub(super) fn ranges(&self, code: Range<u64>) -> &[(Range<u64>, u32)] {
        let before = |address| self.ranges.partition_point(|(range, _)| range.start < address);
        &self.ranges[before(code.start)..before(code.end)]
    }

    /// The row that holds for the instruction at `address`.
    pub(super) fn row_at(&self, address: u64) -> Option<&Row> {
        self.rows[..self.rows.partition_point(|row| row.address <= address)].last()
    }

    pub(super) fn text(&self, sym: Sym) -> Text {
        self.texts.get(sym.index()).cloned().unwrap_or_default()
    }

    pub(super) fn place(&self, Place { file, line, column }: Place) -> Place<Text> {
        Place { file: self.text(file), line, column }
    }
}

/// A section's bytes, with an object file's relocations applied.
fn section<'a>(image: &Image<'a>, id: SectionId) -> Result<Cow<'a, [u8]>, Error> {
    let is_about_variables = matches!(
        id,
        SectionId::DebugLoc
            | SectionId::DebugLocLists
            | SectionId::DebugTypes
            | SectionId::DebugMacro
            | SectionId::DebugMacinfo
    );
    // Only the relocations of ELF on the processors that are decoded are applied. Mach-O's objects need none.
    let format = image.file.format();
    let is_readable = image.is_linked()
        || matches!(format, BinaryFormat::Elf | BinaryFormat::MachO) && decoder(image).is_some();
    let Some(section) = image.file.section_by_name(id.name()).filter(|_| is_readable && !is_about_variables)
    else {
        return Ok(Cow::default());
    };
    let packed = section.compressed_data()?;
    if packed.uncompressed_size > MAX_BYTES {
        return Err(Error::TooLarge);
    }
    let mut bytes = packed.decompress()?;
    if image.is_linked() || format != BinaryFormat::Elf {
        return Ok(bytes);
    }
    for (offset, relocation) in
        section.relocations().filter(|(_, each)| each.kind() == RelocationKind::Absolute)
    {
        let size = usize::from(relocation.size() / 8).min(8);
        let Some(field) = bytes.to_mut().get_mut(offset as usize..).and_then(|rest| rest.get_mut(..size))
        else {
            continue;
        };
        // What another file defines must point at nothing in this one.
        field.copy_from_slice(&image.value(&relocation).unwrap_or(u64::MAX).to_le_bytes()[..size]);
    }
    Ok(bytes)
}

struct Reader<'r, 'a> {
    image: &'r Image<'r>,
    dwarf: &'r gimli::Dwarf<Bytes<'a>>,
    units: &'r [Unit<'a>],
    paths: &'r Paths,
    strings: Strings,
    debug: Debug,
    /// By the offset in the section of the entry that a frame refers to.
    names: FxHashMap<usize, Sym>,
    /// The functions whose frames were read. A linker may point every unit's copy at the one that it kept.
    claimed: FxHashSet<u64>,
}

/// What the entries at some depth belong to.
#[derive(Clone, Copy)]
enum Scope {
    NoCode,
    Within(Option<u32>),
}

impl<'r, 'a> Reader<'r, 'a> {
    /// Returns the unit's files, by number.
    fn read_lines(&mut self, unit: &Unit<'a>) -> gimli::Result<Vec<Sym>> {
        let Some(program) = unit.line_program.clone() else { return Ok(Vec::new()) };
        let header = program.header();
        let mut files = vec![Sym::NONE; usize::from(header.version() < 5)];
        for file in header.file_names() {
            // The first folder is that of the compilation.
            let folder = file.directory(header).filter(|_| file.directory_index() != 0);
            let folder = folder.map(|folder| self.dwarf.attr_string(unit, folder)).transpose()?;
            let name = self.dwarf.attr_string(unit, file.path_name())?;
            files.push(self.path(unit.comp_dir, [folder, Some(name)]));
        }
        let (mut rows, mut is_kept) = (program.rows(), None);
        while let Some((_, row)) = rows.next_row()? {
            // A linker moves the code that it discards to address 0.
            if *is_kept.get_or_insert(row.address() != 0 || !self.image.is_linked()) {
                let column = match row.column() {
                    gimli::ColumnType::Column(column) => column.get(),
                    gimli::ColumnType::LeftEdge => 0,
                };
                let line = row.line().filter(|_| !row.end_sequence()).map_or(0, |line| line.get());
                let at = place(&files, row.file_index(), line, column);
                self.debug.rows.push(Row { address: row.address(), at, is_code: !row.end_sequence() });
            }
            is_kept = is_kept.filter(|_| !row.end_sequence());
        }
        Ok(files)
    }

    fn read_frames(&mut self, unit: &'r Unit<'a>, files: &[Sym]) -> gimli::Result<()> {
        let (mut entries, mut entry) = (unit.entries_raw(None)?, Entry::null());
        let mut scopes: Vec<(isize, Scope)> = Vec::new();
        while !entries.is_empty() {
            let (depth, offset) = (entries.next_depth(), entries.next_offset());
            let Some(kind) = entries.read_abbreviation()? else { continue };
            while scopes.pop_if(|scope| scope.0 >= depth).is_some() {}
            let is_function = kind.tag() == gimli::DW_TAG_subprogram && kind.has_children();
            let around = scopes.last().map_or(Scope::NoCode, |scope| scope.1);
            let is_frame =
                kind.tag() == gimli::DW_TAG_inlined_subroutine && matches!(around, Scope::Within(_));
            if !is_function && !is_frame {
                entries.skip_attributes(kind.attributes())?;
                continue;
            }
            entry.offset = offset;
            entries.read_attributes(kind.attributes(), &mut entry.attrs)?;
            let mut ranges = self.dwarf.die_ranges(unit, &entry)?;
            let scope = match around {
                Scope::Within(within) if is_frame => {
                    let index = self.debug.frames.len() as u32;
                    while let Some(range) = ranges.next()? {
                        self.debug.ranges.push((range.begin..range.end, index));
                    }
                    let number = |name| entry.attr(name).and_then(gimli::Attribute::udata_value).unwrap_or(0);
                    let file = match entry.attr_value(gimli::DW_AT_call_file) {
                        Some(AttributeValue::FileIndex(file)) => file,
                        _ => u64::MAX,
                    };
                    let at =
                        place(files, file, number(gimli::DW_AT_call_line), number(gimli::DW_AT_call_column));
                    let function = self.origin(unit, &entry, MAX_HOPS).unwrap_or_default();
                    self.debug.frames.push(Frame { function, at, within });
                    Scope::Within(Some(index))
                }
                _ => match ranges.next()? {
                    Some(code)
                        if self.image.body_at(code.begin).is_some() && self.claimed.insert(code.begin) =>
                    {
                        Scope::Within(None)
                    }
                    _ => Scope::NoCode,
                },
            };
            scopes.push((depth, scope));
        }
        Ok(())
    }

    /// The symbol, or else the name, of the function that `entry` is an instance or the definition of.
    fn origin(&mut self, unit: &'r Unit<'a>, entry: &Entry<'a>, hops: usize) -> Option<Sym> {
        let (unit, offset) = match entry
            .attr_value(gimli::DW_AT_abstract_origin)
            .or(entry.attr_value(gimli::DW_AT_specification))?
        {
            AttributeValue::UnitRef(offset) => (unit, offset),
            AttributeValue::DebugInfoRef(offset) => {
                let unit = self.units
                    [..self.units.partition_point(|unit| unit.header.offset().0 <= offset.0)]
                    .last()?;
                (unit, UnitOffset(offset.0 - unit.header.offset().0))
            }
            _ => return None,
        };
        let key = unit.header.offset().0.checked_add(offset.0)?;
        if let Some(&name) = self.names.get(&key) {
            return Some(name);
        }
        let entry = unit.entry(offset).ok()?;
        let name = self
            .text(unit, &entry, gimli::DW_AT_linkage_name)
            .or_else(|| self.text(unit, &entry, gimli::DW_AT_MIPS_linkage_name))
            .or_else(|| self.origin(unit, &entry, hops.checked_sub(1)?))
            .or_else(|| self.text(unit, &entry, gimli::DW_AT_name))?;
        self.names.insert(key, name);
        Some(name)
    }

    fn text(&mut self, unit: &Unit<'a>, entry: &Entry<'a>, name: gimli::DwAt) -> Option<Sym> {
        let text = self.dwarf.attr_string(unit, entry.attr_value(name)?).ok()?;
        Some(self.intern(&text.to_string_lossy()))
    }

    /// Each part is relative to the one before it, unless it is absolute.
    fn path(&mut self, compiled_in: Option<Bytes>, parts: [Option<Bytes>; 2]) -> Sym {
        let path: PathBuf = parts.iter().flatten().map(|part| part.to_string_lossy().into_owned()).collect();
        let folder = compiled_in.map(|folder| folder.to_string_lossy().into_owned()).unwrap_or_default();
        self.intern(&self.paths.spell_in(&folder, &path.to_string_lossy()))
    }

    fn intern(&mut self, text: &str) -> Sym {
        let sym = self.strings.intern(text);
        if sym.index() == self.debug.texts.len() {
            self.debug.texts.push(text.into());
        }
        sym
    }
}

/// Code that several lines were merged into has line 0, and so no place.
fn place(files: &[Sym], file: u64, line: u64, column: u64) -> Place {
    match files.get(file as usize) {
        Some(&file) if line != 0 => Place { file, line: line as u32, column: column as u32 },
        _ => Place::default(),
    }
}
