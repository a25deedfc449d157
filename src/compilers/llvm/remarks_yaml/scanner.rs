//! The hot path: one record in exactly the layout that LLVM writes, without copying its text.
//!
//! It accepts nothing that a YAML parser would read differently, and gives up on all else.

use std::borrow::Cow;
use std::ops::Range;

use crate::compilers::reading::remark::{Loc, Piece, Remark, Tag};

/// May start an unquoted value.
const STARTS: u8 = 1;
/// May go on in an unquoted value inside `{ }`.
const IN_FLOW: u8 = 2;
/// May go on in any other unquoted value.
const IN_BLOCK: u8 = 4;
const IN_KEY: u8 = 8;

const CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' => STARTS | IN_FLOW | IN_BLOCK | IN_KEY,
            b'.' | b'/' | b'$' | b'^' | b'(' | b'<' => STARTS | IN_FLOW | IN_BLOCK,
            b'-' | b' ' | b'+' | b'=' | b')' | b'>' => IN_FLOW | IN_BLOCK,
            b',' => IN_BLOCK,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// Reads the record that starts `text` into `remark`, and returns its length.
pub(crate) fn scan<'a>(text: &'a str, remark: &mut Remark<'a>) -> Option<usize> {
    let mut s = Scanner { text, at: 0 };
    s.head(remark)?;
    s.subject(remark)?;
    s.arguments(remark).map(|()| s.at)
}

/// Reads only the tag, the pass and the name, which must take up `length` bytes.
pub(crate) fn head<'a>(text: &'a str, length: usize, remark: &mut Remark<'a>) -> Option<()> {
    let mut s = Scanner { text, at: 0 };
    s.head(remark).filter(|()| s.at == length)
}

/// Reads only the place, the function and the hotness.
#[inline]
pub(crate) fn subject<'a>(text: &'a str, range: Range<usize>, remark: &mut Remark<'a>) -> Option<()> {
    let mut s = Scanner { text, at: range.start };
    s.subject(remark).filter(|()| s.at == range.end)
}

/// Reads only the arguments, and the end.
pub(crate) fn arguments<'a>(text: &'a str, range: Range<usize>, remark: &mut Remark<'a>) -> Option<()> {
    let mut s = Scanner { text, at: range.start };
    s.arguments(remark).filter(|()| s.at == range.end)
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Scanner<'a> {
    fn head(&mut self, remark: &mut Remark<'a>) -> Option<()> {
        self.expect("--- !")?;
        remark.tag = Tag::named(self.run_of(IN_KEY));
        self.line_end()?;
        self.expect("Pass:")?;
        remark.pass = self.value_line()?;
        self.expect("Name:")?;
        remark.name = self.value_line()?;
        Some(())
    }

    #[inline(always)]
    fn subject(&mut self, remark: &mut Remark<'a>) -> Option<()> {
        remark.at = if self.eat("DebugLoc:") { Some(self.location_line()?) } else { None };
        self.expect("Function:")?;
        remark.function = self.value_line()?;
        remark.hotness = if self.eat("Hotness:") { Some(self.number_line()?) } else { None };
        Some(())
    }

    #[inline(always)]
    fn arguments(&mut self, remark: &mut Remark<'a>) -> Option<()> {
        remark.pieces.clear();
        if self.eat("Args:") {
            self.line_end()?;
            while self.eat("  - ") {
                remark.pieces.push(self.piece()?);
            }
        }
        self.expect("...")?;
        if self.at < self.text.len() { self.line_end() } else { Some(()) }
    }

    #[inline(always)]
    fn piece(&mut self) -> Option<Piece<'a>> {
        let key = if self.eat("String:") { "String" } else { self.key()? };
        let value = self.value_line()?;
        let at = if self.eat("    DebugLoc:") { Some(self.location_line()?) } else { None };
        Some(Piece { key: key.into(), value, at })
    }

    #[inline(always)]
    fn key(&mut self) -> Option<&'a str> {
        let key = self.run_of(IN_KEY);
        self.expect(":")?;
        Some(key).filter(|key| (1..128).contains(&key.len()) && *key != "DebugLoc")
    }

    #[inline(always)]
    fn value_line(&mut self) -> Option<Cow<'a, str>> {
        self.spaces()?;
        let value = self.scalar(IN_BLOCK)?;
        self.line_end().map(|()| value)
    }

    fn number_line(&mut self) -> Option<u64> {
        self.spaces()?;
        let number = self.number()?;
        self.line_end().map(|()| number)
    }

    #[inline(always)]
    fn location_line(&mut self) -> Option<Loc<'a>> {
        self.spaces()?;
        self.expect("{ File: ")?;
        let file = self.scalar(IN_FLOW)?;
        self.next_in_flow("Line: ")?;
        let line = self.number()?.try_into().ok()?;
        self.next_in_flow("Column: ")?;
        let column = self.number()?.try_into().ok()?;
        self.expect(" }")?;
        self.line_end().map(|()| Loc { file, line, column })
    }

    /// A comma and a key, which LLVM moves to a new line after a long path.
    #[inline(always)]
    fn next_in_flow(&mut self, key: &str) -> Option<()> {
        self.expect(",")?;
        self.eat(" ");
        if !self.eat(key) {
            self.line_end()?;
            self.spaces()?;
            self.expect(key)?;
        }
        Some(())
    }

    #[inline(always)]
    fn scalar(&mut self, context: u8) -> Option<Cow<'a, str>> {
        match *self.rest().first()? {
            b'\'' => self.single_quoted(),
            b'"' => self.double_quoted(),
            first if CLASSES[usize::from(first)] & STARTS != 0 => {
                Some(self.run_of(context)).filter(|value| !value.ends_with(' ')).map(Cow::Borrowed)
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn single_quoted(&mut self) -> Option<Cow<'a, str>> {
        self.at += 1;
        let (start, mut has_quotes) = (self.at, false);
        loop {
            self.at += memchr::memchr3(b'\'', b'\n', b'\r', self.rest())?;
            self.expect("'")?;
            if !self.eat("'") {
                break;
            }
            has_quotes = true;
        }
        Some(match self.text.get(start..self.at - 1)? {
            "''" => "'".into(),
            value if has_quotes => value.replace("''", "'").into(),
            value => value.into(),
        })
    }

    fn double_quoted(&mut self) -> Option<Cow<'a, str>> {
        if self.eat(r#""\n""#) {
            return Some("\n".into());
        }
        let mut chars = self.text.get(self.at + 1..)?.chars();
        let mut value = String::new();
        loop {
            value.push(match chars.next()? {
                '"' => break,
                '\\' => match chars.next()? {
                    'n' => '\n',
                    't' => '\t',
                    same @ ('"' | '\\') => same,
                    _ => return None,
                },
                '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => return None,
                plain => plain,
            });
        }
        self.at = self.text.len() - chars.as_str().len();
        Some(value.into())
    }

    /// In decimal. YAML does not read a leading zero that way.
    #[inline(always)]
    fn number(&mut self) -> Option<u64> {
        let (rest, mut number, mut digits) = (self.rest(), 0_u64, 0);
        while let Some(digit @ b'0'..=b'9') = rest.get(digits) {
            number = number.checked_mul(10)?.checked_add(u64::from(digit - b'0'))?;
            digits += 1;
        }
        self.at += digits;
        (digits == 1 || (digits > 1 && rest[0] != b'0')).then_some(number)
    }

    #[inline(always)]
    fn run_of(&mut self, class: u8) -> &'a str {
        let (start, rest) = (self.at, self.rest());
        self.at +=
            rest.iter().position(|&byte| CLASSES[usize::from(byte)] & class == 0).unwrap_or(rest.len());
        &self.text[start..self.at]
    }

    /// One or more. LLVM pads its keys to 16 columns, so a whole word is tested at a time.
    #[inline(always)]
    fn spaces(&mut self) -> Option<()> {
        let start = self.at;
        while let Some(word) = self.rest().first_chunk::<16>() {
            let others = u128::from_le_bytes(*word) ^ u128::from_le_bytes([b' '; 16]);
            self.at += others.trailing_zeros() as usize / 8;
            if others != 0 {
                return (self.at > start).then_some(());
            }
        }
        while self.eat(" ") {}
        (self.at > start).then_some(())
    }

    #[inline(always)]
    fn line_end(&mut self) -> Option<()> {
        (self.eat("\n") || self.eat("\r\n")).then_some(())
    }

    #[inline(always)]
    fn expect(&mut self, literal: &str) -> Option<()> {
        self.eat(literal).then_some(())
    }

    #[inline(always)]
    fn eat(&mut self, literal: &str) -> bool {
        let is_there = self.rest().starts_with(literal.as_bytes());
        if is_there {
            self.at += literal.len();
        }
        is_there
    }

    #[inline(always)]
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }
}
