//! The end of LLVM's message about a call that it inlined: ` at callsite leaf:1:10 @ f:2:3.1;`.

const MARK: &str = " at callsite ";

/// A position in a function that the call was inlined through.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Frame<Text> {
    pub(crate) function: Text,
    /// Counted from the function's first line, and so no place in a file.
    pub(crate) line: u32,
    pub(crate) column: u32,
    pub(crate) discriminator: Option<u32>,
}

/// The message before the frames, and the frames as text.
pub(crate) fn split(message: &str) -> (&str, Option<&str>) {
    message.split_once(MARK).map_or((message, None), |(before, frames)| (before, frames.split(';').next()))
}

/// Innermost first. The last is in the function that holds the call now. None if the text is not a list of frames.
pub(crate) fn frames(text: &str) -> Vec<Frame<&str>> {
    fn frame(text: &str) -> Option<Frame<&str>> {
        let (rest, column) = text.rsplit_once(':')?;
        let (function, line) = rest.rsplit_once(':')?;
        let (column, discriminator) = match column.split_once('.') {
            Some((column, discriminator)) => (column, Some(discriminator.parse().ok()?)),
            None => (column, None),
        };
        Some(Frame { function, line: line.parse().ok()?, column: column.parse().ok()?, discriminator })
    }
    text.split(" @ ").map(frame).collect::<Option<_>>().unwrap_or_default()
}

/// What follows a message.
#[cfg(unix)]
pub(crate) fn written(frames: &[Frame<impl std::fmt::Display>]) -> String {
    let frame = |Frame { function, line, column, discriminator }: &Frame<_>| {
        format!("{function}:{line}:{column}{}", discriminator.map(|it| format!(".{it}")).unwrap_or_default())
    };
    format!("{MARK}{};", frames.iter().map(frame).collect::<Vec<_>>().join(" @ "))
}
