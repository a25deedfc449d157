//! Results go to standard output, and all else to standard error. A closed pipe is not an error.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anyhow::Context;

use super::exit::Exit;
use crate::render::{Format, Output, printable};

pub(super) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the output"),
    }
}

/// Lines on standard error, with any control characters in them made harmless.
pub(super) fn say(text: impl Display) {
    for line in text.to_string().lines() {
        let _ = writeln!(io::stderr(), "{}", printable(line));
    }
}

pub(super) fn warn(warnings: impl IntoIterator<Item = impl Display>) {
    for warning in warnings {
        say(format_args!("warning: {warning}"));
    }
}

pub(super) fn show(format: Format, output: &dyn Output) -> anyhow::Result<Exit> {
    print(|out| format.write(output, out)).map(|()| Exit::Done)
}
