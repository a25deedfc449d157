//! Sorting the lines that rustc prints.

use crate::compilers::calls::arguments::starts;
use crate::compilers::calls::plan::Line;

/// With this line rustc tells cargo that the crates that depend on this one can start.
const ARTIFACT: &[u8] = br#"{"$message_type":"artifact""#;
/// How rustc's own messages start, and so where one of LLVM's remarks has ended.
const MESSAGES: [&str; 6] = ["{", "\x1b", "warning", "error", "note", "thread '"];

/// For a compilation whose remarks all go to files.
pub(super) fn without_remarks(line: &[u8], _: Line) -> Line {
    if line.starts_with(ARTIFACT) { Line::Announcement } else { Line::Shown }
}

/// Logs LLVM's `remark:` lines, which only we asked for.
pub(super) fn with_our_remarks(line: &[u8], before: Line) -> Line {
    let goes_on = || before == Line::Logged && !starts(&String::from_utf8_lossy(line), &MESSAGES);
    if line.starts_with(b"remark: ") || goes_on() { Line::Logged } else { without_remarks(line, before) }
}

/// The user asked for the remarks, and so sees them too.
pub(super) fn with_users_remarks(line: &[u8], _: Line) -> Line {
    if line.starts_with(ARTIFACT) { Line::Announcement } else { Line::ShownAndLogged }
}
