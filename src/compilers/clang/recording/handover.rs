//! How a clang that was called by its path, as CMake calls it, hands the call over to a shim.
//!
//! Edits in `CCC_OVERRIDE_OPTIONS` replace all of the driver's arguments with the order to check an empty
//! Ada file. It leaves that language to "GCC", which the edits name as our shim. The shim reads the call as
//! it was made from `/proc`, and the driver passes on its exit status.

use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::compilers::calls::arguments::word;

pub(crate) const VARIABLE: &str = "CCC_OVERRIDE_OPTIONS";
pub(crate) const SHIM: &str = "optstat-clang";

/// `#` keeps the driver from printing the edits.
const QUIET: &str = "# ";
const FIRST: &str = " s/.*/-w/ +--driver-mode=gcc +--target=x86_64-unknown-unknown +-Qunused-arguments";
const LAST: &str = " +-fsyntax-only +-xada +/dev/null";

pub(crate) fn is_possible() -> bool {
    Path::new("/proc/self/cmdline").exists()
}

/// The user's own edits, and ours after them. `shims` has no space in it.
pub(crate) fn edits(users: &str, shims: &Path) -> String {
    format!("{QUIET}{users}{FIRST} +-B{} +-ccc-gcc-name +{SHIM}{LAST}", word(shims))
}

/// `edits` without ours, unless that leaves none.
pub(crate) fn users_edits(edits: &str) -> Option<String> {
    let mut edits = edits.to_owned();
    while let Some((before, after)) =
        edits.split_once(FIRST).and_then(|(before, rest)| Some((before, rest.split_once(LAST)?.1)))
    {
        edits = before.replacen(QUIET, "", 1) + after;
    }
    // If the build has rewritten ours, they would hand the call over again, without end.
    Some(edits).filter(|edits| !edits.trim().is_empty() && !edits.contains(SHIM))
}

/// The executable of the driver that started this shim, and its whole command line.
pub(crate) fn parent() -> io::Result<(PathBuf, Vec<String>)> {
    let process = PathBuf::from(format!("/proc/{}", std::os::unix::process::parent_id()));
    let line = std::fs::read(process.join("cmdline"))?;
    let words = line.strip_suffix(b"\0").unwrap_or(&line).split(|&byte| byte == 0);
    Ok((process.join("exe").read_link()?, words.map(|bytes| word(OsStr::from_bytes(bytes))).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_users_edits_come_back_even_if_the_build_adds_some() {
        let with = |users: &str, added: &str| users_edits(&(edits(users, Path::new("/shims")) + added));
        assert_eq!(with("", ""), None);
        assert_eq!(with("#+-O3", "").as_deref(), Some("#+-O3"));
        assert_eq!(with("x-g", " +-O1").as_deref(), Some("x-g +-O1"));
        assert_eq!(users_edits(&edits("", Path::new("/shims")).replace(' ', "  ")), None);
    }
}
