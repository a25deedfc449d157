//! From the paths that the user gave to the files that hold records, in a fixed order.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::input::{Candidate, HOW_TO_RECORD, Input};
use super::{log, object_code};
use crate::compilers::compiler::Compiler;
use crate::compilers::list::ALL;
use crate::data::{FORMAT_KEY, FileError, Origin, Unit};
use crate::names::path::Paths;

/// Only files with these endings are opened when a folder is searched.
const EXTENSIONS: [&str; 9] =
    ["yaml", "yml", "bitstream", "gz", "stats", "statistics", "json", "jsonl", "log"];
const MANIFEST: &str = "run.yaml";
const FIRST_PART: &str = "decisions/part-00000.parquet";
const HEAD_BYTES: u64 = 4096;

const LINK_MARKS: [&str; 4] = [".opt.ld.", "-opt.ld.", ".ltrans", ".wpa."];
const UNIT_ENDINGS: [&str; 6] =
    [".opt.yaml", ".opt.bitstream", ".opt-record.json.gz", ".bitstream", ".yaml", ".stats"];

pub(crate) enum Found {
    /// The path of a `run.yaml` or a saved snapshot.
    Manifest(PathBuf),
    Records(Box<Input>),
}

/// Finds the sources under `paths`, leaving out the folder `skip`. Each file is listed once.
pub(crate) fn discover(paths: &[PathBuf], skip: Option<&Path>) -> Result<Vec<Found>, FileError> {
    let full = paths.iter().map(|path| full_path(path).map_err(FileError::of(path)));
    let full = full.collect::<Result<Vec<_>, _>>()?;
    let root = common_folder(&full);
    let skip = skip.and_then(|path| path.canonicalize().ok());
    let (mut sources, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
    for (path, full) in paths.iter().zip(&full) {
        // A run is not searched: it may be replaced meanwhile.
        if is_run(full) {
            sources.extend(seen.insert(full.join(MANIFEST)).then(|| Found::Manifest(path.join(MANIFEST))));
            continue;
        }
        let named = !full.is_dir();
        let files = if named { vec![PathBuf::new()] } else { search(full, skip.as_deref())? };
        let within = |base: &Path, file: &Path| if named { base.to_owned() } else { base.join(file) };
        let identify = |file: &PathBuf| {
            let full = within(full, file);
            let unit = full.strip_prefix(&root).unwrap_or(&full).to_string_lossy().replace('\\', "/");
            Ok(Found::identify(&within(path, file), &unit, named)?.map(|source| (full, source)))
        };
        let found = files.par_iter().map(identify).collect::<Vec<Result<_, FileError>>>();
        let found: Vec<_> = found.into_iter().filter_map(Result::transpose).collect::<Result<_, _>>()?;
        if found.is_empty() {
            return Err(FileError::new(path, format!("no records here. {HOW_TO_RECORD}")));
        }
        sources.extend(found.into_iter().filter_map(|(full, source)| seen.insert(full).then_some(source)));
    }
    Ok(sources)
}

fn is_run(folder: &Path) -> bool {
    folder.join(FIRST_PART).exists()
        || matches!(Found::identify(&folder.join(MANIFEST), "", false), Ok(Some(Found::Manifest(_))))
}

/// An absolute path that keeps a linked file's own name.
fn full_path(path: &Path) -> std::io::Result<PathBuf> {
    let kind = path.metadata()?.file_type();
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    match path.file_name() {
        Some(name) if kind.is_file() => Ok(folder.canonicalize()?.join(name)),
        _ if kind.is_dir() => path.canonicalize(),
        _ => Err(std::io::Error::other("neither a file nor a folder; save a pipe's output to a file first")),
    }
}

/// Units are named relative to this, so that two builds in two folders name them alike.
fn common_folder(paths: &[PathBuf]) -> PathBuf {
    let mut folders = paths.first().into_iter().flat_map(|first| first.ancestors());
    let holds_all = |folder: &&Path| folder.is_dir() && paths.iter().all(|path| path.starts_with(folder));
    folders.find(holds_all).unwrap_or(Path::new("")).to_owned()
}

/// The files worth opening, relative to `folder`.
fn search(folder: &Path, skip: Option<&Path>) -> Result<Vec<PathBuf>, FileError> {
    let is_passed_over = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        name == ".git" || (name.starts_with('.') && name.ends_with(".partial")) || Some(entry.path()) == skip
    };
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_passed_over(entry)) {
        let path = entry.map_err(FileError::of(folder))?.into_path();
        let is_known =
            |found: &std::ffi::OsStr| EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known));
        if path.extension().is_some_and(is_known) && path.is_file() {
            files.extend(path.strip_prefix(folder).map(Path::to_owned));
        } else if path.ends_with(FIRST_PART) {
            // A run that lost its manifest must not be passed over in silence.
            let manifest =
                path.ancestors().nth(2).map(|run| run.join(MANIFEST)).filter(|path| !path.exists());
            files.extend(manifest.and_then(|path| Some(path.strip_prefix(folder).ok()?.to_owned())));
        }
    }
    Ok(files)
}

impl Found {
    /// What the file at `path` is, if anything. Its unit is named after `relative`.
    pub(crate) fn identify(path: &Path, relative: &str, named: bool) -> Result<Option<Self>, FileError> {
        if path.ends_with(MANIFEST) && path.with_file_name(FIRST_PART).exists() {
            return Ok(Some(Self::Manifest(path.to_owned())));
        }
        let file = File::open(path).map_err(FileError::of(path))?;
        let size = file.metadata().map_err(FileError::of(path))?.len();
        let mut head = Vec::new();
        super::text::decoded(file).take(HEAD_BYTES).read_to_end(&mut head).map_err(FileError::of(path))?;
        // A baseline with controls in its names is written as JSON.
        let is_key =
            |line: &[u8]| line.strip_prefix(b"  \"").unwrap_or(line).starts_with(FORMAT_KEY.as_bytes());
        if head.split(|&byte| byte == b'\n').any(is_key) {
            return Ok(Some(Self::Manifest(path.to_owned())));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let candidate = Candidate { name: &name, head: &head, named };
        let named_by = ALL.into_iter().find(|compiler| compiler.unit_in_name(&name).is_some());
        // Any text may be a log, so that comes last.
        let of_compilers = ALL.into_iter().flat_map(|compiler| compiler.readers()).copied();
        let mut readers = [&object_code::READER].into_iter().chain(of_compilers).chain([&log::READER]);
        Ok(readers.find(|reader| (reader.claims)(&candidate)).map(|reader| {
            let origin = named_by.map(|compiler| Origin::new(compiler.family(), compiler.name()));
            let unit = unit_of(relative, named_by);
            Self::Records(Box::new(Input {
                path: path.to_owned(),
                size,
                unit,
                origin,
                paths: Paths::default(),
                companions: Vec::new(),
                named,
                is_code: (object_code::READER.claims)(&candidate),
                reader,
            }))
        }))
    }
}

fn unit_of(relative: &str, named_by: Option<&dyn Compiler>) -> Unit {
    let start = relative.rfind('/').map_or(0, |slash| slash + 1);
    let name = relative[start..].to_ascii_lowercase();
    let link_mark = LINK_MARKS.iter().filter_map(|mark| name.find(mark)).min();
    let without_ending = || UNIT_ENDINGS.iter().find_map(|ending| name.strip_suffix(ending)).map(str::len);
    let end =
        named_by.map_or_else(|| link_mark.or_else(without_ending), |compiler| compiler.unit_in_name(&name));
    let name = relative[..start + end.unwrap_or(name.len())].to_owned();
    Unit { name, link_time: link_mark.is_some(), ..Unit::default() }
}
