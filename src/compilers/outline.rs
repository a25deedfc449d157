//! Finds a function's head, a statement or a loop in C, C++ or Rust, by brackets and keywords alone.
//!
//! It is not a parser. Where it errs, the edit does not compile or does not work, and is reported as such.

use std::ops::Range;

use once_cell::sync::Lazy;
use regex::bytes::Regex;

use super::Language;

/// GCC places a loop at its test, which may be some lines below its keyword.
const LOOP_HEAD_LINES: u32 = 3;

pub(crate) struct Outline<'t> {
    pub(crate) text: &'t [u8],
    /// The text, with spaces for what is in comments, strings and directives.
    pub(crate) code: Vec<u8>,
    is_rust: bool,
}

pub(crate) fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?-u){source}")).expect("tests compile every pattern")
}

impl<'t> Outline<'t> {
    pub(crate) fn new(text: &'t [u8], language: Language) -> Self {
        let is_rust = language == Language::Rust;
        const SHARED: &str =
            r#"//[^\n]*|/\*(?s:.*?)\*/|"(?:\\(?s:.)|[^"\\])*"|'(?:\\.[^'\n]{0,8}|[^'\\\n])'|\A\xEF\xBB\xBF"#;
        static C: Lazy<Regex> = Lazy::new(|| {
            pattern(&format!(
                r#"(?m:^)(?:\xEF\xBB\xBF)?[ \t]*#(?:\\\r?\n|/\*(?s:.*?)\*/|[^\n])*|R"\w*\((?s:.*?)\)\w*"|{SHARED}"#
            ))
        });
        static RUST: Lazy<Regex> =
            Lazy::new(|| pattern(&format!(r##"r#+"(?s:.*?)"#+|\br"[^"]*"|#!\[[^\n]*|{SHARED}"##)));
        let mut code = text.to_vec();
        for found in (if is_rust { &RUST } else { &C }).find_iter(text) {
            code[found.range()].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        }
        Self { text, code, is_rust }
    }

    /// Without its line feed. Lines count from 1.
    pub(crate) fn line(&self, line: u32) -> Option<Range<usize>> {
        let mut starts = [0].into_iter().chain(memchr::memchr_iter(b'\n', self.text).map(|end| end + 1));
        let start = starts.nth(line.checked_sub(1)? as usize)?;
        Some(start..starts.next().map_or(self.text.len(), |next| next - 1))
    }

    /// A column of 0 is the line's first word.
    pub(crate) fn offset(&self, line: u32, column: u32) -> Option<usize> {
        let line = self.line(line)?;
        Some(
            column
                .checked_sub(1)
                .map_or(self.word_from(line.start), |before| line.start + before as usize)
                .min(line.end),
        )
    }

    /// The head of the function or closure called `name` that is defined on this line, up to its body.
    pub(crate) fn definition(&self, line: u32, name: &str) -> Option<Range<usize>> {
        static LAMBDA: Lazy<Regex> = Lazy::new(|| pattern(r"\]\s*\([^()]*\)\s*"));
        static CLOSURE: Lazy<Regex> = Lazy::new(|| pattern(r"(?:move\s*)?\|"));
        let line = self.line(line)?;
        let find = |pattern: &Regex| {
            pattern
                .find(&self.code[line.clone()])
                .map(|found| line.start + found.start()..line.start + found.end())
        };
        let word: String =
            name.chars().take_while(|&c| c.is_ascii_alphanumeric() || c == '_' || c == '~').collect();
        let named = (!word.is_empty())
            .then(|| find(&pattern(&format!(r"(?:\b|~){}\b", word.trim_start_matches('~')))))
            .flatten();
        match named {
            Some(name) => {
                let body = self.next(name.start, b"{;").filter(|&end| self.code[end] == b'{')?;
                Some(self.head(name.start, body))
            }
            None => {
                let closure = if self.is_rust {
                    find(&CLOSURE).map(|bar| bar.start)
                } else {
                    find(&LAMBDA).map(|head| head.end)
                };
                // The machine code knows only the first line of a function that has an instruction.
                let brace = self.code[line.clone()]
                    .iter()
                    .position(|byte| !byte.is_ascii_whitespace())
                    .map(|at| line.start + at);
                let is_its = |head: &Range<usize>| {
                    !word.is_empty()
                        && memchr::memmem::find(&self.code[head.clone()], word.as_bytes()).is_some()
                };
                brace.and_then(|at| self.function(at + 1)).filter(is_its).or(closure.map(|at| at..at))
            }
        }
    }

    /// The head of the first function of this name, where nothing tells its line.
    pub(crate) fn first_definition(&self, name: &str) -> Option<Range<usize>> {
        let named = pattern(&format!(r"\b{}\s*\([^;{{}}]*\{{", regex::escape(name)));
        let mut heads = named
            .find_iter(&self.code)
            .filter_map(|found| self.function(found.end()).filter(|head| head.contains(&found.start())));
        heads.next().filter(|_| !name.is_empty())
    }

    /// The head of the innermost function around `offset`.
    pub(crate) fn function(&self, offset: usize) -> Option<Range<usize>> {
        static NO_FUNCTION: Lazy<Regex> = Lazy::new(|| {
            pattern(r"\A(?:(?:if|else|for|while|do|switch|case|default|try|catch)\b|[^(]*\z|[A-Z_]+\s*\()")
        });
        let mut blocks =
            std::iter::successors(self.previous(offset, b"{"), |&open| self.previous(open, b"{"));
        blocks.find_map(|open| {
            Some(self.head(open, open)).filter(|head| !NO_FUNCTION.is_match(&self.code[head.clone()]))
        })
    }

    /// From the start of the statement to `offset`.
    pub(crate) fn statement(&self, offset: usize) -> Range<usize> {
        static LABELS: Lazy<Regex> = Lazy::new(|| pattern(r"\A(?:else\b\s*|case\b[^:]*:\s+|\w+\s*:\s+)*"));
        self.past(&LABELS, self.start(offset)..offset)
    }

    /// The keyword of the loop that the compiler puts here.
    pub(crate) fn keyword(&self, line: u32, column: u32) -> Option<usize> {
        static KEYWORD: Lazy<Regex> = Lazy::new(|| pattern(r"\b(?:for|while|do)\b"));
        let (from, to) =
            (self.line(line.saturating_sub(LOOP_HEAD_LINES).max(1))?.start, self.line(line)?.end);
        let offset = self.offset(line, column)?;
        let found: Vec<_> = KEYWORD.find_iter(&self.code[from..to]).map(|word| from + word.start()).collect();
        found.iter().rfind(|&&start| start <= offset).or(found.first()).copied()
    }

    /// The first word of the loop's body if that has braces, and otherwise of the block that the loop is in.
    pub(crate) fn block(&self, keyword: usize) -> Option<usize> {
        let body = self.next(keyword, b"{;").filter(|&end| self.code[end] == b'{');
        Some(self.word_from(body.or_else(|| self.previous(keyword, b"{"))? + 1))
    }

    /// The lines of each `for` loop in the function called `name` that is defined on this line.
    pub(crate) fn for_loops(&self, line: u32, name: &str) -> Option<Vec<std::ops::RangeInclusive<u32>>> {
        static FOR: Lazy<Regex> = Lazy::new(|| pattern(r"\bfor\s[^{;]*?\bin\b"));
        let line_of = |offset: usize| 1 + memchr::memchr_iter(b'\n', &self.text[..offset]).count() as u32;
        let end_of_block = |from: usize| self.next(self.next(from, b"{")? + 1, b"}");
        let start = self.definition(line, name)?.end;
        let heads = FOR.find_iter(&self.code[start..end_of_block(start)?]);
        heads
            .map(|head| Some(line_of(start + head.start())..=line_of(end_of_block(start + head.end())?)))
            .collect()
    }

    /// From the first place where an attribute may stand in the declaration around `within`, to `end`.
    fn head(&self, within: usize, end: usize) -> Range<usize> {
        static PREFIXES: Lazy<Regex> = Lazy::new(|| {
            pattern(
                r"\A(?:(?:(?:public|protected|private)\s*:|template\s*<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>|extern\s{4,})\s*)*",
            )
        });
        static BLANK_LINE: Lazy<Regex> = Lazy::new(|| pattern(r"\n[ \t\r]*\n"));
        // What stands before a blank line is a macro without a semicolon.
        let start = self.start(within);
        let gap = BLANK_LINE.find_iter(&self.text[start..within]).last();
        let start = gap.map_or(start, |gap| self.word_from(start + gap.end()).min(within));
        self.past(&PREFIXES, start..end)
    }

    fn start(&self, offset: usize) -> usize {
        self.word_from(self.previous(offset, b";{}").map_or(0, |end| end + 1)).min(offset)
    }

    fn past(&self, prefix: &Regex, range: Range<usize>) -> Range<usize> {
        range.start + prefix.find(&self.code[range.clone()]).map_or(0, |found| found.end())..range.end
    }

    fn word_from(&self, offset: usize) -> usize {
        offset + self.code[offset..].iter().take_while(|byte| byte.is_ascii_whitespace()).count()
    }

    /// The first of `marks` from `offset` on that is in no brackets which open after it.
    fn next(&self, offset: usize, marks: &[u8]) -> Option<usize> {
        self.outside(offset..self.code.len(), marks, [b"([{", b")]}"])
    }

    fn previous(&self, offset: usize, marks: &[u8]) -> Option<usize> {
        self.outside((0..offset).rev(), marks, [b")]}", b"([{"])
    }

    fn outside(
        &self,
        mut offsets: impl Iterator<Item = usize>,
        marks: &[u8],
        [entering, leaving]: [&[u8]; 2],
    ) -> Option<usize> {
        let mut depth = 0_usize;
        offsets.find(|&offset| {
            let byte = &self.code[offset];
            let is_found = depth == 0 && marks.contains(byte);
            depth = (depth + usize::from(entering.contains(byte)))
                .saturating_sub(usize::from(leaving.contains(byte)));
            is_found
        })
    }
}
