//! One inlining decision, named as LLVM's replay names it: by its callee, and the frames that lead to the call.

use std::rc::Rc;

use crate::compilers::llvm::call_sites;
use crate::data::Place;
use crate::names::symbol;

pub(crate) type Text = Rc<str>;

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub(crate) caller: Text,
    pub(crate) callee: Text,
    pub(crate) at: Place<Text>,
    /// Innermost first. Empty where they are not known, and then LLVM cannot be told about the call.
    pub(crate) frames: Vec<Frame>,
    pub(crate) is_inlined: bool,
}

pub(crate) type Frame = call_sites::Frame<Text>;

impl Call {
    /// Our inliner gives the frames as an argument, and LLVM at the end of its message.
    pub(crate) fn frames_in(
        argument: Option<&str>,
        message: &str,
        mut intern: impl FnMut(&str) -> Text,
    ) -> Vec<Frame> {
        let frames = argument.or(call_sites::split(message).1).map(call_sites::frames).unwrap_or_default();
        let owned = |call_sites::Frame { function, line, column, discriminator }| Frame {
            function: intern(function),
            line,
            column,
            discriminator,
        };
        frames.into_iter().map(owned).collect()
    }

    /// Its lines of a replay file: one with its own names, and for C++ one with those of bare line tables.
    pub(crate) fn lines(&self, is_inlined: bool) -> Vec<String> {
        let shorten = |frame: &Frame| Frame { function: short_name(&frame.function), ..frame.clone() };
        let short: Vec<_> = self.frames.iter().map(shorten).collect();
        let verb = if is_inlined { "inlined into" } else { "will not be inlined into" };
        let line = |frames: &Vec<Frame>| {
            format!("call: '{}' {verb} 'caller'{}", self.callee, call_sites::written(frames))
        };
        // A line that LLVM cannot read stops the compiler.
        let is_plain = |name: &Text| !name.is_empty() && !name.contains(['\'', ';', '\n', '\r', '\0']);
        let names = || self.frames.iter().map(|frame| &frame.function).chain([&self.callee]);
        if self.frames.is_empty() || !names().all(is_plain) {
            return Vec::new();
        }
        [&self.frames].into_iter().chain((short != self.frames).then_some(&short)).map(line).collect()
    }

    pub(crate) fn columns(&self) -> Vec<u32> {
        self.frames.iter().map(|frame| frame.column).collect()
    }

    /// What the decisions about one site share, whatever they were inlined through.
    pub(crate) fn site(&self) -> (&Place<Text>, &str, &str) {
        (&self.at, &self.caller, &self.callee)
    }
}

/// Without `-g`, clang names a C++ function by its last component, as in `size` or `get<int>`.
fn short_name(name: &Text) -> Text {
    if !name.starts_with("_Z") || symbol::crate_of(name).is_some() {
        return name.clone();
    }
    let readable = symbol::readable(name).replace("[abi:cxx11]", "");
    let (mut start, mut depth) = (0, 0);
    for (index, byte) in readable.bytes().enumerate() {
        match byte {
            _ if index == start && readable[start..].starts_with("operator") => break,
            b'<' | b'(' | b'{' => depth += 1,
            b'>' | b')' | b'}' => depth -= 1,
            b':' | b' ' if depth == 0 => start = index + 1,
            _ => {}
        }
    }
    readable[start..].into()
}
