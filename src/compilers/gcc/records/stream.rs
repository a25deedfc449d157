//! JSON that is too large to hold, read one value at a time from a buffer. Serde's own reader takes a byte at
//! a time and copies every string, which is several times slower.

use std::io::{self, Read};

use serde::Deserialize;
use serde::de::Error as _;
use serde_json::Error;

const BLOCK_BYTES: usize = 4 << 20;

pub(crate) struct Stream<R> {
    source: R,
    buffer: Vec<u8>,
    at: usize,
    /// The lines that are no longer in the buffer.
    lines: usize,
    is_drained: bool,
    /// Why the source ended early. What it gave until then is still good.
    failure: Option<io::Error>,
}

/// Parses the value that `text` starts with, and gives its length.
pub(crate) fn value<'t, T: Deserialize<'t>>(text: &'t [u8]) -> Result<(T, usize), Error> {
    let mut values = serde_json::Deserializer::from_slice(text).into_iter();
    let value = values.next().unwrap_or_else(|| serde_json::from_slice(b""))?;
    Ok((value, values.byte_offset()))
}

impl<R: Read> Stream<R> {
    pub(crate) fn new(source: R) -> Self {
        Self { source, buffer: Vec::new(), at: 0, lines: 0, is_drained: false, failure: None }
    }

    /// Calls `parse` with more and more text, until the value at its start is whole. It returns that length.
    pub(crate) fn next<T>(
        &mut self,
        mut parse: impl FnMut(&[u8]) -> Result<(T, usize), Error>,
    ) -> Result<T, Error> {
        loop {
            match parse(&self.buffer[self.at..]) {
                Ok((value, length)) => {
                    self.at += length;
                    return Ok(value);
                }
                Err(error) if error.is_eof() && !self.is_drained => self.fill(),
                Err(error) => {
                    return Err(self.failure.take().filter(|_| error.is_eof()).map_or(error, Error::io));
                }
            }
        }
    }

    /// Takes one of the `allowed` marks of punctuation.
    pub(crate) fn mark(&mut self, allowed: &str) -> Result<u8, Error> {
        match self.peek()? {
            Some(mark) if allowed.as_bytes().contains(&mark) => {
                self.at += 1;
                Ok(mark)
            }
            Some(_) => Err(Error::custom(format!("expected one of `{allowed}`"))),
            None => Err(Error::io(io::ErrorKind::UnexpectedEof.into())),
        }
    }

    /// The next byte that is not a blank.
    pub(crate) fn peek(&mut self) -> Result<Option<u8>, Error> {
        loop {
            self.at = self.buffer.len() - self.buffer[self.at..].trim_ascii_start().len();
            match self.buffer.get(self.at) {
                None if !self.is_drained => self.fill(),
                None => return self.failure.take().map_or(Ok(None), |error| Err(Error::io(error))),
                Some(&byte) => return Ok(Some(byte)),
            }
        }
    }

    pub(crate) fn line(&self) -> usize {
        self.lines + memchr::memchr_iter(b'\n', &self.buffer[..self.at]).count() + 1
    }

    /// At least doubles what is unread, so that a long value is parsed again only a few times.
    fn fill(&mut self) {
        self.lines = self.line() - 1;
        self.buffer.drain(..std::mem::take(&mut self.at));
        let wanted = self.buffer.len().max(BLOCK_BYTES);
        let read = self.source.by_ref().take(wanted as u64).read_to_end(&mut self.buffer);
        self.is_drained = !read.as_ref().is_ok_and(|&read| read == wanted);
        self.failure = read.err();
    }
}
