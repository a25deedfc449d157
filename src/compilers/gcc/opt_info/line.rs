//! One line of `-fopt-info`, `FILE:L:C: KIND: TEXT`, as the record that GCC's JSON would have for it.

use crate::compilers::gcc::records::record::{Item, Record};
use crate::compilers::reading::remark::Loc;

/// How the inliner's messages start. Each names two functions, with their nodes' numbers.
const OF_CALLS: [&str; 5] =
    ["Inlined ", "Inlining ", "Not inlining ", "not inlinable: ", "will not early inline: "];
const BETWEEN_FUNCTIONS: [&str; 4] = [" into ", " to ", " -> ", "->"];
/// GCC's word for each kind in its text, and in its JSON.
const KINDS: [(&str, &str); 3] = [("note: ", "note"), ("missed: ", "failure"), ("optimized: ", "success")];

pub(super) struct Line<'l> {
    /// As the JSON names it.
    pub(super) kind: &'static str,
    place: &'l str,
    /// The blanks before the text. GCC prints one for each scope that is open.
    pub(super) depth: usize,
    pub(super) text: &'l str,
}

impl<'l> Line<'l> {
    pub(super) fn parse(line: &'l str) -> Option<Self> {
        let line = line.trim_start();
        let after_place = line.match_indices(": ").map(|(end, _)| end);
        let after_place =
            after_place.filter(|&end| line.as_bytes()[..end].last().is_some_and(u8::is_ascii_digit));
        [0].into_iter().chain(after_place.map(|end| end + 2)).find_map(|start| {
            let (rest, kind) =
                KINDS.iter().find_map(|(word, kind)| Some((line[start..].strip_prefix(word)?, *kind)))?;
            let text = rest.trim_start();
            Some(Self { kind, place: &line[..start.saturating_sub(2)], depth: rest.len() - text.len(), text })
        })
    }

    pub(super) fn location(&self) -> Option<Loc<'l>> {
        let mut parts = self.place.rsplitn(3, ':');
        let (column, line) = (parts.next()?, parts.next()?);
        Loc::parse(parts.next()?, line, column)
    }

    /// An inliner's message: its start, a function, the words between, a function and the rest.
    pub(super) fn call(&self) -> Option<[&'l str; 5]> {
        let (start, rest) =
            OF_CALLS.iter().find_map(|start| Some((*start, self.text.strip_prefix(start)?)))?;
        let (first, between, rest) = after_nodes(rest).find_map(|(first, rest)| {
            BETWEEN_FUNCTIONS.iter().find_map(|between| Some((first, *between, rest.strip_prefix(between)?)))
        })?;
        after_nodes(rest).next().map(|(second, end)| [start, first, between, second, end])
    }

    pub(super) fn record(&self, function: &'l str) -> Record<'l> {
        let message = match self.call() {
            Some([start, first, between, second, end]) => vec![
                Item::Text(start.into()),
                Item::Function(first.into()),
                Item::Text(between.into()),
                Item::Function(second.into()),
                Item::Text(end.into()),
            ],
            None => {
                let (words, code) = self.text.split_at(self.start_of_code());
                [Item::Text(words.into())]
                    .into_iter()
                    .chain((!code.is_empty()).then(|| Item::Code(code.into())))
                    .collect()
            }
        };
        let (kind, location) = (self.kind.into(), self.location());
        Record { kind, message, location, function: function.into(), ..Record::default() }
    }

    /// A statement follows a colon. It must not be taken for words, which name a reason.
    fn start_of_code(&self) -> usize {
        let is_code = |part: &str| part.contains(" = ") || part.ends_with(';') || part.starts_with("if (");
        let mut starts = self.text.match_indices(": ").map(|(at, _)| at + 2);
        starts.find(|&at| self.text[at..].split(": ").next().is_some_and(is_code)).unwrap_or(self.text.len())
    }
}

/// `text` split after each number that follows a slash.
fn after_nodes(text: &str) -> impl Iterator<Item = (&str, &str)> {
    memchr::memchr_iter(b'/', text.as_bytes()).filter_map(|slash| {
        let digits = text[slash + 1..].bytes().take_while(u8::is_ascii_digit).count();
        (digits > 0).then(|| text.split_at(slash + 1 + digits))
    })
}
