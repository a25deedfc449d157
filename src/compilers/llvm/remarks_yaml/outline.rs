//! Where a record's parts are, by the lines that start in the first column. No value is read, so a remark that is
//! only counted costs one pass of vector instructions.

use wide::u8x16;

/// Offsets in the record. The tag, `Pass` and `Name` come first.
pub(crate) struct Outline {
    /// Where `DebugLoc`, `Function` and `Hotness` start.
    pub(crate) subject: usize,
    /// Where `Args` starts, or else the closing `...`.
    pub(crate) arguments: usize,
    pub(crate) end: usize,
    /// Whether it starts as the record before.
    pub(crate) is_repeat: bool,
}

/// The record that starts `text`, if it has LLVM's keys in LLVM's order, its end, and no NUL.
/// `head` is the first three lines of the record before, which nine records in ten repeat.
#[inline]
pub(crate) fn outline(text: &[u8], head: &[u8]) -> Option<Outline> {
    let past = |at: usize, key: &[u8]| text[at..].starts_with(key).then(|| next_key(text, at + key.len()));
    let is_repeat = !head.is_empty() && text.starts_with(head);
    let subject = if is_repeat { head.len() } else { past(past(past(0, b"--- !")?, b"Pass:")?, b"Name:")? };
    let at = past(past(subject, b"DebugLoc:").unwrap_or(subject), b"Function:")?;
    let arguments = past(at, b"Hotness:").unwrap_or(at);
    let at = past(arguments, b"Args:").unwrap_or(arguments);
    let closing = match text[at..].strip_prefix(b"...")? {
        [b'\n', ..] => "...\n",
        [b'\r', b'\n', ..] => "...\r\n",
        _ => return None,
    };
    Some(Outline { subject, arguments, end: at + closing.len(), is_repeat })
}

/// From `at` on, the first start of a line that is not indented, or the first NUL, or the end. `at` is not 0.
#[inline(always)]
fn next_key(text: &[u8], mut at: usize) -> usize {
    while let Some(window) = text[at - 1..].first_chunk::<33>() {
        let found = stops(window, 0) | stops(window, 16) << 16;
        if found != 0 {
            return at + found.trailing_zeros() as usize;
        }
        at += 32;
    }
    let is_stop = |pair: &[u8]| (pair[0] == b'\n' && pair[1] != b' ') || pair[1] == 0;
    text[at - 1..].windows(2).position(is_stop).map_or(text.len(), |offset| at + offset)
}

/// A bit for each of the 16 bytes after `window[before]`.
#[inline(always)]
fn stops(window: &[u8; 33], before: usize) -> u32 {
    let lanes = |at: usize| u8x16::new(*window[at..].first_chunk().expect("the window is long enough"));
    let is = |lanes: u8x16, byte: u8| lanes.simd_eq(u8x16::splat(byte));
    let (previous, bytes) = (lanes(before), lanes(before + 1));
    ((is(previous, b'\n') & !is(bytes, b' ')) | is(bytes, 0)).to_bitmask()
}
