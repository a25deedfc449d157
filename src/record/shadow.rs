//! A stand-in for the file system in which one file is edited. Its folders are real only where a path must
//! lead through them to that file, and all else in them is a link to the original.

use std::collections::BTreeSet;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::compilers::calls::arguments::{path, resolved, word};
use crate::compilers::calls::job::Invocation;
use crate::compilers::calls::shims::listed;

/// Options that may have a folder of sources in the same word.
const INCLUDES: [&str; 5] = ["-I", "-iquote", "-isystem", "-idirafter", ""];

/// Makes the shadow in `top`, and returns the call as it would be made there.
pub(super) fn cast(
    top: &Path,
    call: &Invocation,
    root: &Path,
    file: &Path,
    text: &[u8],
) -> io::Result<Invocation> {
    let (mut shadowed, mut real) = (call.clone(), BTreeSet::from([path(&call.directory)]));
    real.extend(file.parent().map(Path::to_owned));
    for argument in &mut shadowed.arguments {
        let (option, value) = INCLUDES
            .iter()
            .find_map(|option| Some((*option, argument.strip_prefix(option)?)))
            .unwrap_or_default();
        let spelt = resolved(&call.directory, value);
        // A path may reach the root by way of a link.
        let by_link =
            spelt.canonicalize().ok().filter(|real| !spelt.starts_with(root) && real.starts_with(root));
        let (is_respelt, named) = (by_link.is_some(), by_link.unwrap_or(spelt));
        let is_near = named.starts_with(root) || named.is_dir() && file.starts_with(&named) || named == file;
        if !value.starts_with('-') && is_near && named.exists() {
            // Through a link, `..` would lead out of the shadow.
            real.extend(if named.is_dir() { Some(&*named) } else { named.parent() }.map(Path::to_owned));
            if value.starts_with('/') || is_respelt {
                *argument = format!("{option}{}", word(within(top, &named)));
            }
        }
    }
    let real: BTreeSet<_> = real.iter().flat_map(|folder| folder.ancestors()).collect();
    for folder in &real {
        fs::create_dir_all(within(top, folder))?;
        for entry in listed(folder)
            .unwrap_or_default()
            .iter()
            .filter(|entry| !real.contains(&***entry) && *entry != file)
        {
            symlink(entry, within(top, entry))?;
        }
    }
    fs::write(within(top, file), text)?;
    Ok(Invocation { directory: word(within(top, &path(&call.directory))), ..shadowed })
}

pub(super) fn within(top: &Path, absolute: &Path) -> PathBuf {
    top.join(absolute.strip_prefix("/").unwrap_or(absolute))
}
