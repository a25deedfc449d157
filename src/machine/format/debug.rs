//! Source places and inlined frames by address, from DWARF, whether it is in the file or split off.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use addr2line::{Context, Location, LookupContinuation, LookupResult, SplitDwarfLoad};
use gimli::{Dwarf, Reader, SectionId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::image::Image;
use super::sections::{self, Bytes, Error};
use crate::data::Place;
use crate::data::function::Text;
use crate::names::path::Paths;

/// They are large, and say nothing of lines.
const ABOUT_VARIABLES: [SectionId; 5] = [
    SectionId::DebugLoc,
    SectionId::DebugLocLists,
    SectionId::DebugTypes,
    SectionId::DebugMacro,
    SectionId::DebugMacinfo,
];

pub(crate) struct Debug<'p> {
    context: Context<Bytes>,
    paths: &'p Paths,
    /// By a function's address, the line of its first row. Of several rows at one address, lookups give the last.
    first_lines: FxHashMap<u64, u32>,
    /// By the path as it is written.
    files: FxHashMap<String, Text>,
    names: FxHashSet<Text>,
    /// The first thing that could not be read.
    pub(super) error: Option<Error>,
}

/// A function that an instruction belongs to, and where it is in that one.
pub(crate) struct Frame {
    /// Tells the inlined calls of one function apart.
    pub(crate) key: usize,
    /// A symbol, or a short name. Empty for the outermost.
    pub(crate) function: Text,
    pub(crate) at: Place<Text>,
}

impl<'p> Debug<'p> {
    pub(super) fn read(image: &Image, paths: &'p Paths) -> Result<Self, Error> {
        let dwarf = load(image, |id| Some(id.name()))?;
        let (first_lines, (files, names, error)) = (first_lines(&dwarf, image)?, Default::default());
        Ok(Self { context: Context::from_dwarf(dwarf)?, paths, first_lines, files, names, error })
    }

    pub(crate) fn first_line(&self, function: u64) -> Option<u32> {
        self.first_lines.get(&function).copied()
    }

    /// The addresses in `code` at which the place changes.
    pub(crate) fn rows(&self, code: Range<u64>) -> Vec<u64> {
        let rows = self.context.find_location_range(code.start, code.end).into_iter().flatten();
        rows.map(|(address, ..)| address.max(code.start)).collect()
    }

    /// Fills `frames`, the innermost first.
    pub(crate) fn frames(&mut self, address: u64, frames: &mut Vec<Frame>) {
        frames.clear();
        if let Err(error) = self.try_frames(address, frames) {
            self.error.get_or_insert(error);
        }
    }

    fn try_frames(&mut self, address: u64, frames: &mut Vec<Frame>) -> Result<(), Error> {
        let Self { context, paths, files, names, error, .. } = self;
        let mut lookup = context.find_frames(address);
        let mut found = loop {
            match lookup {
                LookupResult::Output(found) => break found?,
                LookupResult::Load { load, continuation } => {
                    lookup = continuation
                        .resume(split(&load, paths).map_err(|cause| error.get_or_insert(cause)).ok());
                }
            }
        };
        let mut spell = |path: &str| match files.get(path) {
            Some(known) => known.clone(),
            None => {
                let unit = context.find_dwarf_and_unit(address).skip_all_loads();
                let folder =
                    unit.and_then(|unit| Some(unit.comp_dir.as_ref()?.to_string_lossy().ok()?.into_owned()));
                let folder = folder.unwrap_or_default();
                let own = path
                    .strip_prefix(&*folder)
                    .and_then(|rest| rest.strip_prefix('/'))
                    .filter(|_| !folder.is_empty());
                files
                    .entry(path.to_owned())
                    .or_insert(paths.spell_in(&folder, own.unwrap_or(path)).into())
                    .clone()
            }
        };
        while let Some(frame) = found.next()? {
            let name =
                frame.function.as_ref().map(|function| function.raw_name()).transpose()?.unwrap_or_default();
            let function = names.get(&*name).cloned().unwrap_or_else(|| Text::from(name));
            names.insert(function.clone());
            // Code that several lines were merged into has line 0, and so no place.
            let at = match frame.location {
                Some(Location { file: Some(file), line: Some(line @ 1..), column }) => {
                    Place { file: spell(file), line, column: column.unwrap_or(0) }
                }
                _ => Place::default(),
            };
            frames.push(Frame { key: frame.dw_die_offset.map_or(0, |offset| offset.0), function, at });
        }
        Ok(())
    }
}

fn load(image: &Image, name: fn(SectionId) -> Option<&'static str>) -> Result<Dwarf<Bytes>, Error> {
    Dwarf::load(|id| sections::read(image, name(id).filter(|_| !ABOUT_VARIABLES.contains(&id))))
}

fn first_lines(dwarf: &Dwarf<Bytes>, image: &Image) -> gimli::Result<FxHashMap<u64, u32>> {
    let (mut lines, mut units) = (FxHashMap::default(), dwarf.units());
    while let Some(header) = units.next()? {
        let Some(mut rows) = dwarf.unit(header)?.line_program.map(|program| program.rows()) else { continue };
        while let Some((_, row)) = rows.next_row()? {
            if let Some(line) =
                row.line().filter(|_| !row.end_sequence() && image.body_at(row.address()).is_some())
            {
                lines.entry(row.address()).or_insert(line.get() as u32);
            }
        }
    }
    Ok(lines)
}

/// The `.dwo` file that a unit names.
fn split(unit: &SplitDwarfLoad<Bytes>, paths: &Paths) -> Result<Arc<Dwarf<Bytes>>, Error> {
    let text =
        |text: &Option<Bytes>| text.as_ref().and_then(|text| Some(text.to_string_lossy().ok()?.into_owned()));
    let name = text(&unit.path).unwrap_or_default();
    let path = paths.locate(&text(&unit.comp_dir).unwrap_or_default(), &name);
    let bytes = super::sink::load(Path::new(&path)).map_err(|_| Error::NoSplit(name.clone()))?;
    let mut dwarf = load(&Image::parse(&bytes)?, SectionId::dwo_name)?;
    let id = dwarf.units().next()?.map(|header| dwarf.unit(header)).transpose()?.and_then(|unit| unit.dwo_id);
    dwarf.make_dwo(&unit.parent);
    (id == Some(unit.dwo_id)).then(|| dwarf.into()).ok_or(Error::NoSplit(name))
}
