//! The remarks that were found in one log, by the compiler that made them.

use indexmap::IndexMap;

use crate::Outcome;
use crate::compilers::list::ALL;
use crate::compilers::llvm;
use crate::compilers::reading::Wanted;
use crate::compilers::reading::collector::Collector;
use crate::compilers::reading::input::Input;
use crate::compilers::reading::remark::{Loc, Piece, Remark, Tag};
use crate::compilers::vocabulary::{Vocabulary, name_from_text};
use crate::data::{Batch, Origin, Unit};

pub(crate) struct Found<'n> {
    input: &'n Input,
    wanted: &'n Wanted,
    /// By compiler, and by crate where the messages name it.
    collectors: IndexMap<(&'static str, Option<String>), Collector>,
    /// Each line that looked like a remark and could not be read, with the cause.
    pub(crate) skipped: Vec<(usize, String)>,
}

impl<'n> Found<'n> {
    pub(crate) fn new(input: &'n Input, wanted: &'n Wanted) -> Self {
        Self { input, wanted, collectors: IndexMap::new(), skipped: Vec::new() }
    }

    pub(crate) fn add(&mut self, compiler: &'static str, krate: Option<String>, remark: &Remark) {
        let collector = self.collectors.entry((compiler, krate)).or_insert_with_key(|(_, krate)| {
            let origin = Origin::new(
                ALL.iter().find(|it| it.name() == compiler).map_or(llvm::FAMILY, |it| it.family()),
                compiler,
            );
            match krate.clone() {
                Some(name) => Collector::for_unit(origin, Unit { name, ..Unit::default() }, self.wanted),
                None => Collector::new(self.input, origin, self.wanted),
            }
        });
        collector.add(remark);
    }

    pub(crate) fn finish(self) -> impl Iterator<Item = Batch> {
        self.collectors.into_values().map(Collector::finish)
    }
}

/// One of LLVM's remarks from its text, by which the vocabulary knows its name, and its pass and tag too.
pub(crate) fn llvm_remark<'t>(
    pass: Option<&'t str>,
    tag: Option<Tag>,
    at: Option<Loc<'t>>,
    text: &'t str,
) -> Remark<'t> {
    let vocabulary = Vocabulary::of(llvm::FAMILY);
    let (text, hotness) =
        match text.trim_end().strip_suffix(')').and_then(|text| text.rsplit_once(" (hotness: ")) {
            Some((text, hotness)) => (text.trim(), hotness.parse().ok()),
            None => (text.trim(), None),
        };
    let pass = pass.or_else(|| vocabulary.pass_of(text, true)).unwrap_or("unknown");
    let mut remark = Remark {
        pass: pass.into(),
        at,
        hotness,
        pieces: vec![Piece::new("String", text)],
        ..Remark::default()
    };
    let Some(kind) = vocabulary.recognise(pass, text) else {
        let name = name_from_text(text.trim_start_matches("loop not vectorized"));
        return Remark { tag: tag.unwrap_or_default(), name: name.into(), ..remark };
    };
    let is_accepted = kind.entry.outcome() == Some(Outcome::Accepted);
    remark.tag = tag.unwrap_or(if is_accepted { Tag::Passed } else { Tag::Analysis });
    remark.name = kind.entry.name.as_str().into();
    let function = kind.arguments.iter().find(|(key, _)| ["Caller", "Function"].contains(key));
    remark.function = function.map_or("", |argument| argument.1).into();
    remark.found = kind.arguments.into_iter().map(|(key, value)| Piece::new(key, value)).collect();
    remark
}
