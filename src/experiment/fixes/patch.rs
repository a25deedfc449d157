//! An edit of one source file, as bytes. Its encoding and its line ends stay as they are.

use std::ops::Range;
use std::sync::Arc;

use crate::compilers::Language;
use crate::compilers::outline::{Outline, pattern};
use crate::compilers::vocabulary::Edit;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Patch {
    /// As the run names it.
    pub(crate) file: String,
    before: Arc<[u8]>,
    /// In order, and apart.
    splices: Vec<(Range<usize>, Vec<u8>)>,
}

impl Patch {
    /// `None` if the edit does not apply to this span.
    pub(super) fn new(file: &str, outline: &Outline, span: Range<usize>, edit: &Edit) -> Option<Self> {
        let code = &outline.code[span.clone()];
        let has = |source: &String| pattern(source).is_match(code);
        if !edit.only_if.as_ref().is_none_or(has) || edit.unless.as_ref().is_some_and(has) {
            return None;
        }
        let replace = |found: regex::bytes::Captures| {
            let (whole, mut text) = (found.get(0)?, Vec::new());
            found.expand(edit.put.as_bytes(), &mut text);
            Some((span.start + whole.start()..span.start + whole.end(), text))
        };
        let splices: Vec<_> = match (&edit.find, &edit.line) {
            (Some(find), _) => pattern(find).captures_iter(code).filter_map(replace).collect(),
            (None, Some(line)) => vec![own_line(outline.text, span.start, line)],
            (None, None) => vec![(span.start..span.start, edit.put.clone().into())],
        };
        (!splices.is_empty()).then(|| Self { file: file.to_owned(), before: outline.text.into(), splices })
    }

    /// Both edits, if they are of one file and do not meet.
    pub(super) fn and(&self, other: &Self) -> Option<Self> {
        let mut splices = [&self.splices[..], &other.splices].concat();
        splices.sort_by_key(|(range, _)| range.start);
        let are_apart = splices.windows(2).all(|pair| pair[0].0.end < pair[1].0.start);
        (self.file == other.file && are_apart).then(|| Self { splices, ..self.clone() })
    }

    pub(super) fn text(&self) -> Vec<u8> {
        let (mut text, mut done) = (Vec::new(), 0);
        for (range, new) in &self.splices {
            text.extend([&self.before[done..range.start], new].concat());
            done = range.end;
        }
        [&text, &self.before[done..]].concat()
    }

    /// Where a line and column of the original are in the edited file.
    pub(super) fn moved(&self, line: u32, column: u32) -> (u32, u32) {
        let Some(offset) = Outline::new(&self.before, Language::C).offset(line, column) else {
            return (line, column);
        };
        let earlier = self.splices.iter().filter(|(range, _)| range.end <= offset);
        let offset = earlier.fold(offset, |offset, (range, new)| offset + new.len() - range.len());
        let text = self.text();
        let lines = text[..offset.min(text.len())].split(|&byte| byte == b'\n');
        let (line, before) = lines.fold((0, 0), |(count, _), line| (count + 1, line.len() as u32));
        (line, if column == 0 { 0 } else { before + 1 })
    }

    /// For `git apply` or `patch -p1`.
    pub(crate) fn unified(&self) -> Vec<u8> {
        // One character for each byte, so that any encoding comes back as it was.
        let widen = |bytes: &[u8]| bytes.iter().copied().map(char::from).collect::<String>();
        let (old, new, file) =
            (widen(&self.before), widen(&self.text()), widen(self.file.trim_start_matches('/').as_bytes()));
        let diff = similar::TextDiff::from_lines(&old, &new);
        let text = diff
            .unified_diff()
            .context_radius(2)
            .header(&format!("a/{file}"), &format!("b/{file}"))
            .to_string();
        text.chars().map(|c| c as u8).collect()
    }
}

/// Puts `line` before `offset`, indented like the line that is there.
fn own_line(text: &[u8], offset: usize, line: &str) -> (Range<usize>, Vec<u8>) {
    let start = memchr::memrchr(b'\n', &text[..offset]).map_or(0, |end| end + 1);
    let indent = text[start..offset].iter().take_while(|byte| b" \t".contains(byte)).count();
    let is_crlf = memchr::memchr(b'\n', text).is_some_and(|end| text[..end].ends_with(b"\r"));
    let next = [if is_crlf { &b"\r\n"[..] } else { b"\n" }, &text[start..start + indent]].concat();
    if start + indent == offset || &text[start..offset] == b"\xef\xbb\xbf" {
        return (offset..offset, [line.as_bytes(), &next].concat());
    }
    (start + text[start..offset].trim_ascii_end().len()..offset, [&next, line.as_bytes(), &next].concat())
}
