//! The tokens of the text. The cursor always rests on the first byte of a token, or at the end.

use memchr::{memchr, memchr3, memrchr};

use crate::passes::ir::error::Fault;

pub(super) type Result<T> = std::result::Result<T, Fault>;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub(super) text: &'a str,
    pub(super) at: usize,
    /// Where the last token ended.
    pub(super) end: usize,
    /// Whether the next token is on the same line as the last.
    pub(super) same_line: bool,
}

const IS_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_');
        byte += 1;
    }
    table
};

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str, at: usize) -> Self {
        let mut cursor = Self { text, at, end: at, same_line: true };
        cursor.advance_to(at);
        cursor
    }

    /// The first byte of the next token, or 0 at the end.
    #[inline]
    pub(super) fn peek(&self) -> u8 {
        self.byte(self.at)
    }

    #[inline]
    pub(super) fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    /// Ends the current token at `end`, and skips the blanks and comments after it.
    #[inline]
    pub(super) fn advance_to(&mut self, end: usize) {
        (self.end, self.at, self.same_line) = (end, end, true);
        loop {
            match self.peek() {
                b' ' | b'\t' | b'\r' => self.at += 1,
                b'\n' => (self.at, self.same_line) = (self.at + 1, false),
                b';' => self.at = self.line_end(),
                _ => return,
            }
        }
    }

    pub(super) fn line_end(&self) -> usize {
        memchr(b'\n', &self.text.as_bytes()[self.at..]).map_or(self.text.len(), |length| self.at + length)
    }

    /// The text from `start` to the end of the last token.
    #[inline]
    pub(super) fn since(&self, start: usize) -> &'a str {
        &self.text[start..self.end.max(start)]
    }

    #[inline]
    pub(super) fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance_to(self.at + 1);
        }
        found
    }

    #[inline]
    pub(super) fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected_byte("", byte)) }
    }

    #[cold]
    fn expected_byte(&self, words: &str, byte: u8) -> Fault {
        self.expected(&format!("{words}`{}`", byte as char))
    }

    #[inline]
    fn word_end(&self, from: usize) -> usize {
        let rest = self.text.as_bytes().get(from..).unwrap_or_default();
        from + rest.iter().position(|&byte| !IS_WORD[byte as usize]).unwrap_or(rest.len())
    }

    /// The keyword or number that comes next; empty if something else does.
    #[inline]
    pub(super) fn peek_word(&self) -> &'a str {
        &self.text[self.at..self.word_end(self.at)]
    }

    /// Passes a word that `peek_word` gave.
    #[inline]
    pub(super) fn pass(&mut self, word: &str) {
        self.advance_to(self.at + word.len());
    }

    #[inline]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let found = self.text.as_bytes()[self.at..].starts_with(word.as_bytes())
            && !IS_WORD[self.byte(self.at + word.len()) as usize];
        if found {
            self.pass(word);
        }
        found
    }

    #[inline]
    pub(super) fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    #[inline]
    pub(super) fn number<T: std::str::FromStr>(&mut self) -> Result<T> {
        let word = self.peek_word();
        let number = word.parse().map_err(|_| self.expected("a number"))?;
        self.pass(word);
        Ok(number)
    }

    /// Where the word or the string that starts at `from` ends.
    #[inline]
    pub(super) fn name_end(&self, from: usize) -> Result<usize> {
        if self.byte(from) != b'"' {
            return Ok(self.word_end(from));
        }
        let length = memchr(b'"', &self.text.as_bytes()[from + 1..]);
        length.map(|length| from + length + 2).ok_or_else(|| Fault::at(from, "this string never ends"))
    }

    /// A string, with its quotes.
    pub(super) fn string(&mut self) -> Result<&'a str> {
        if self.peek() != b'"' {
            return Err(self.expected("a string"));
        }
        let start = self.at;
        self.advance_to(self.name_end(start)?);
        Ok(self.since(start))
    }

    /// The name after `sigil`, with its quotes if it has any.
    #[inline]
    pub(super) fn name(&mut self, sigil: u8) -> Result<&'a str> {
        let start = self.at + 1;
        let end = if self.peek() == sigil { self.name_end(start)? } else { start };
        if end == start {
            return Err(self.expected_byte("a name that starts with ", sigil));
        }
        self.advance_to(end);
        Ok(&self.text[start..end])
    }

    /// Passes one token, or a whole group in brackets. Reports each `@name` and its offset.
    pub(super) fn skip(&mut self, mut global: impl FnMut(&'a str, usize)) -> Result<()> {
        let (start, mut depth) = (self.at, 0_usize);
        loop {
            let at = self.at;
            match self.peek() {
                0 => return Err(Fault::at(start, "the file ends before this is closed")),
                b'@' => global(self.name(b'@')?, at),
                b'(' | b'[' | b'{' | b'<' => (depth, ()) = (depth + 1, self.advance_to(at + 1)),
                b')' | b']' | b'}' | b'>' if depth > 0 => (depth, ()) = (depth - 1, self.advance_to(at + 1)),
                b')' | b']' | b'}' | b'>' | 128.. => return Err(self.expected("a value")),
                _ => self.advance_to(self.name_end(at)?.max(at + 1)),
            }
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// Passes the tokens that are left on this line, and the groups that they open.
    pub(super) fn skip_line(&mut self, mut global: impl FnMut(&'a str, usize)) -> Result<()> {
        while self.peek() != 0 && (self.same_line || matches!(self.byte(self.end - 1), b',' | b'=')) {
            self.skip(&mut global)?;
        }
        Ok(())
    }

    /// Passes a function's body from its `{`, looking only at braces and quotes.
    pub(super) fn skip_body(&mut self) -> Result<()> {
        let bytes = self.text.as_bytes();
        let (mut from, mut depth) = (self.at, 0);
        while let Some(distance) = memchr3(b'{', b'}', b'"', &bytes[from..]) {
            let at = from + distance;
            let line = memrchr(b'\n', &bytes[from..at]).map_or(from, |newline| from + newline);
            from = at + 1;
            match bytes[at] {
                _ if memchr(b';', &bytes[line..at]).is_some() => from = Self { at, ..*self }.line_end(),
                b'"' => from = self.name_end(at)?,
                b'{' => depth += 1,
                _ if depth > 1 => depth -= 1,
                _ => {
                    self.advance_to(from);
                    return Ok(());
                }
            }
        }
        Err(Fault::at(self.at, "this function's `{` is never closed. Is the file cut short?"))
    }

    #[cold]
    pub(super) fn expected(&self, wanted: &str) -> Fault {
        let token = self.text[self.at..].split_ascii_whitespace().next();
        let found = token.map_or("the end of the file".to_owned(), |token| {
            format!("`{}`", token.chars().take(40).flat_map(char::escape_debug).collect::<String>())
        });
        Fault::at(self.at, format!("expected {wanted}, found {found}"))
    }
}

/// A name as tables know it: `"a"` is `a`. A quoted number keeps its quotes, being no number.
#[inline]
pub(super) fn key(name: &str) -> &str {
    match name.as_bytes() {
        [b'"', first, .., b'"'] if !first.is_ascii_digit() => &name[1..name.len() - 1],
        _ => name,
    }
}
