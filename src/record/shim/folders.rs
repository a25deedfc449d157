//! The folders of shims: links to this program under a tool's name.
//!
//! They outlast the recording, since a build may store a shim's path or start it late. A folder is named by a
//! hash of its links, and never changes. One that goes on `PATH` stands in for a real folder, and also has
//! links to the tools beside the compiler, for builds that look for them there.

use std::hash::{Hash, Hasher};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::compilers::calls::arguments::word;
use crate::compilers::calls::shims::{REAL, has_shims, listed, name_of, real_tool};
use crate::record::home::home;

/// A folder with one of these is not a toolchain's alone, and its programs may mind by which path they run.
const GENERAL_TOOLS: [&str; 3] = ["env", "python3", "python"];
/// The parts of a name that make it a toolchain's tool.
const TOOL_WORDS: &str = "addr2line ar as c++ cargo cc clang clang++ cpp dsymutil dwp g++ gcc gcov gfortran ld ld64 \
    lipo llc lld lldb llvm nm objcopy objdump opt ranlib readelf rustdoc rustfmt rustup size strings strip";

/// Makes a folder with a shim for each of `names`, and nothing else.
pub(in crate::record) fn alone(names: &[&str]) -> io::Result<PathBuf> {
    let program = env::current_exe()?;
    let shims = names.iter().map(|name| (Path::new("bin").join(name), program.clone()));
    Ok(make(shims.chain([(Path::new("bin").join(REAL), "/dev/null".into())]).collect())?.join("bin"))
}

/// Makes the stand-in for `real`, unless nothing in it `needs_shim`.
pub(in crate::record) fn standing_in(
    real: &Path,
    needs_shim: impl Fn(&Path) -> bool,
) -> io::Result<Option<PathBuf>> {
    let (shimmed, others): (Vec<_>, Vec<_>) =
        listed(real).unwrap_or_default().into_iter().partition(|tool| needs_shim(tool));
    let Some(name) = real.file_name().map(Path::new).filter(|_| !shimmed.is_empty()) else { return Ok(None) };
    let is_general = GENERAL_TOOLS.iter().any(|tool| real.join(tool).exists());
    let is_wanted = |tool: &PathBuf| {
        let is_tool_word = |part: &str| TOOL_WORDS.split(' ').any(|word| word == part);
        !is_general || word(name_of(tool)).split(['-', '.']).any(is_tool_word)
    };
    let program = env::current_exe()?;
    let mut links = vec![(name.join(REAL), real.to_owned())];
    links.extend(shimmed.iter().map(|tool| (name.join(name_of(tool)), program.clone())));
    links.extend(others.into_iter().filter(is_wanted).map(|tool| (name.join(name_of(&tool)), tool)));
    // For `$(dirname $(which clang))/../lib`.
    let neighbours =
        ["include", "lib", "lib64", "libexec", "share"].into_iter().filter(|other| name != Path::new(other));
    links.extend(
        neighbours.map(|other| (other.into(), real.join("..").join(other))).filter(|(_, to)| to.exists()),
    );
    Ok(Some(make(links)?.join(name)))
}

fn make(links: Vec<(PathBuf, PathBuf)>) -> io::Result<PathBuf> {
    let (shims, mut hash) = (home()?.join("shims"), twox_hash::XxHash64::default());
    links.hash(&mut hash);
    let folder = shims.join(format!("{:016x}", hash.finish()));
    if folder.exists() {
        return Ok(folder);
    }
    fs::create_dir_all(&shims)?;
    let draft = tempfile::tempdir_in(&shims)?;
    for (link, target) in links {
        let link = draft.path().join("new").join(link);
        link.parent().map(fs::create_dir_all).transpose()?;
        symlink(target, link)?;
    }
    match fs::rename(draft.path().join("new"), &folder) {
        // Another recording was faster.
        Err(_) if folder.exists() => Ok(folder),
        renamed => renamed.map(|()| folder),
    }
}

/// The shim that `started_as` names, through `PATH` and through any links that the build made to it.
pub(in crate::record) fn shim_behind(started_as: &Path) -> Option<PathBuf> {
    let first = match started_as.components().count() {
        1 => which::which(started_as).ok()?,
        _ => started_as.to_owned(),
    };
    let program = env::current_exe().ok()?.canonicalize().ok()?;
    let next = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let is_shim = |link: &PathBuf| {
        link.parent().is_some_and(has_shims) && link.canonicalize().is_ok_and(|to| to == program)
    };
    // A stand-in for the folder that optstat itself is in has a link to it too.
    std::iter::successors(Some(first), next)
        .take(40)
        .find(is_shim)
        .filter(|shim| real_tool(shim).canonicalize().ok().is_none_or(|real| real != program))
}
