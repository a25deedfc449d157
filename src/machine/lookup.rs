//! Finds in the machine code what a remark is about: a function, a call, an inlined call or a loop.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::index::{Index, Item, is_at};
use super::name::{Name, is_mangled};
use crate::data::Place;
use crate::data::Reach;
use crate::data::function::Text;
use crate::data::function::{Call, Function, Inlined, Span};
use crate::names::symbol::{base_name, last_word};

/// Some functions. They are indexed at the first question.
#[derive(Default)]
pub(crate) struct Lookup {
    pub(crate) functions: Vec<Function>,
    has_code: bool,
    index: OnceCell<Index>,
    /// By their base names.
    files: OnceCell<FxHashMap<String, Vec<Text>>>,
    /// By function.
    frame_lines: Vec<OnceCell<Vec<Reach<Text>>>>,
}

impl Lookup {
    pub(crate) fn new(functions: Vec<Function>) -> Self {
        let is_empty = !functions.iter().any(Function::is_code);
        Self {
            has_code: !is_empty,
            frame_lines: vec![OnceCell::new(); functions.len()],
            functions,
            index: OnceCell::new(),
            files: OnceCell::new(),
        }
    }

    /// Whether it has no function, even if it has data.
    pub(crate) fn is_empty(&self) -> bool {
        !self.has_code
    }

    pub(crate) fn call(&self, (function, entry): Item) -> &Call {
        &self.functions[function].body.calls[entry]
    }

    pub(crate) fn has_file(&self, path: &str) -> bool {
        !path.is_empty() && self.index().files.contains(path)
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &str> {
        self.index().files.iter().map(|file| &**file)
    }

    /// The files with the base name of `path`.
    pub(crate) fn namesakes(&self, path: &str) -> impl Iterator<Item = &str> {
        let all = self.files.get_or_init(|| {
            let mut all = FxHashMap::<_, Vec<_>>::default();
            self.index()
                .files
                .iter()
                .for_each(|file| all.entry(base_name(file).to_owned()).or_default().push(file.clone()));
            all
        });
        all.get(base_name(path)).into_iter().flatten().map(|file| &**file)
    }

    /// The files with the base name of `at` that have code of `function` on its line.
    pub(crate) fn files_at(&self, function: Name, at: Place<&str>) -> BTreeSet<&str> {
        let spans = self.index().spans_at.get(at).iter().map(|&(index, entry)| {
            let body = &self.functions[index].body;
            (index, body.spans[entry].within, body.place_of(&body.spans[entry]).file)
        });
        let frames = self.index().frames_at.get(at).iter();
        let frames = frames.map(|&item| (item.0, self.frame(item).within, &*self.frame(item).at.file));
        spans
            .chain(frames)
            .filter(|&(index, within, _)| self.is_in(function, index, within))
            .map(|found| found.2)
            .collect()
    }

    pub(crate) fn has_lines(&self) -> bool {
        self.index().files.iter().any(|file| !file.is_empty())
    }

    /// The functions whose calls are unknown.
    pub(crate) fn undecoded(&self) -> impl Iterator<Item = usize> {
        self.index().undecoded.iter().copied()
    }

    /// A name from another run, which another compiler may have mangled otherwise.
    pub(crate) fn spelling<'n>(&self, name: Name<'n>) -> Name<'n> {
        let is_known = self.bodies(name).next().is_some() || !self.calls_to(name).is_empty();
        let mut others = self.bodies(name.loosened());
        if !is_known && others.next().is_some() && others.next().is_none() { name.loosened() } else { name }
    }

    /// The functions that are `name`, or a copy or a part of it.
    pub(crate) fn bodies(&self, name: Name) -> impl Iterator<Item = usize> {
        self.index().bodies.get(name).filter(move |&index| self.is_body_of(name, index))
    }

    /// The direct calls of `callee`, under any of its symbols.
    pub(crate) fn calls_to(&self, callee: Name) -> Vec<Item> {
        let (index, called) = (self.index(), |item| self.call(item).callee.as_deref().unwrap_or_default());
        let mut calls: Vec<_> =
            index.calls_to.get(callee).filter(|&item| self.is(callee, called(item))).collect();
        for alias in FxHashSet::from_iter(self.aliases(callee)) {
            calls.extend(
                index.calls_to.get(Name::new(alias, index.bare(alias))).filter(|&item| called(item) == alias),
            );
        }
        calls
    }

    /// The calls at a place, in any function.
    pub(crate) fn calls_at(&self, at: Place<&str>) -> impl Iterator<Item = Item> {
        self.index()
            .calls_at
            .get(at)
            .iter()
            .copied()
            .filter(move |&item| is_at(self.call(item).at.borrowed(), at))
    }

    /// Those of [`Self::calls_to`] that are at a place. It costs what the place holds, however many callers there are.
    pub(crate) fn calls_to_at(&self, callee: Name, at: Place<&str>) -> impl Iterator<Item = Item> {
        let is_callee =
            move |called: &str| self.is(callee, called) || self.aliases(callee).any(|it| it == called);
        self.calls_at(at).filter(move |&item| self.call(item).callee.as_deref().is_some_and(is_callee))
    }

    /// The other symbols of a function's bodies.
    fn aliases(&self, function: Name) -> impl Iterator<Item = &str> {
        self.bodies(function)
            .flat_map(|index| self.functions[index].symbols())
            .filter(move |it| !self.is(function, it))
    }

    /// The copies of `callee` that were inlined at a place in `function`.
    pub(crate) fn frames_at(
        &self,
        function: Name,
        callee: Name,
        at: Place<&str>,
    ) -> impl Iterator<Item = Item> {
        let listed = self.index().frames_at.get(at).iter().copied();
        listed.filter(move |&item| {
            self.is_frame(item, callee, at) && self.is_in(function, item.0, self.frame(item).within)
        })
    }

    /// The same, in one body.
    pub(crate) fn frames_in(&self, body: usize, callee: Name, at: Place<&str>) -> impl Iterator<Item = Item> {
        let listed = self.index().frames_at.get(at);
        let listed = listed[listed.partition_point(|item| item.0 < body)..].iter().copied();
        listed.take_while(move |item| item.0 == body).filter(move |&item| self.is_frame(item, callee, at))
    }

    /// The loops of a statement in `function`, each with the span of its branch. Vectorising a loop makes several.
    pub(crate) fn loops_at(&self, function: Name, at: Place<&str>) -> Vec<(Item, &Span)> {
        let listed = self.index().loops_at.get(at).iter();
        let listed = listed.map(|&(item, span)| (item, &self.functions[item.0].body.spans[span]));
        let mut found: Vec<_> =
            listed.filter(|(item, span)| self.is_in(function, item.0, span.within)).collect();
        found.dedup_by_key(|(item, _)| *item);
        // The test that skips an inner loop may well jump to the head of the outer one.
        let around = |&((index, entry), _): &(Item, _)| {
            self.functions[index]
                .body
                .nest(Some(entry as u32))
                .skip(1)
                .map(move |outer| (index, outer as usize))
        };
        let outer: FxHashSet<_> = found.iter().flat_map(around).collect();
        found.retain(|(item, _)| !outer.contains(item));
        found
    }

    /// All loops in the bodies of `function`, each with the span of its last branch that has a line.
    pub(crate) fn loops_in(&self, function: Name) -> Vec<(Item, &Span)> {
        let of_body = |index: usize| {
            let body = &self.functions[index].body;
            body.loops.iter().enumerate().filter_map(move |(entry, each)| {
                let mut spans =
                    each.branches.iter().filter_map(|&offset| Some(&body.spans[body.span_at(offset)?]));
                Some(((index, entry), spans.rfind(|span| span.line != 0)?))
            })
        };
        self.bodies(function).flat_map(of_body).collect()
    }

    /// The lines that have code in each inlined call of a function, in the file of its first instruction.
    pub(crate) fn frame_lines(&self, function: usize) -> &[Reach<Text>] {
        self.frame_lines[function].get_or_init(|| {
            let body = &self.functions[function].body;
            let mut all = vec![Reach::<Text>::default(); body.inlined.len()];
            let own = body.spans.iter().map(|span| (span.within, &body.files[span.file as usize], span.line));
            for (within, file, line) in
                own.chain(body.inlined.iter().map(|it| (it.within, &it.at.file, it.at.line)))
            {
                match within.filter(|_| line != 0).map(|frame| &mut all[frame as usize]) {
                    Some(lines) if lines.first == 0 => {
                        *lines = Reach { file: file.clone(), first: line, last: line }
                    }
                    Some(lines) if lines.file == *file => {
                        (lines.first, lines.last) = (lines.first.min(line), lines.last.max(line))
                    }
                    _ => {}
                }
            }
            all
        })
    }

    pub(crate) fn is_innermost(&self, (function, entry): Item) -> bool {
        self.functions[function].body.loops.iter().all(|other| other.within != Some(entry as u32))
    }

    /// Whether a loop has vector instructions, outside the loops that it holds.
    pub(crate) fn has_vectors(&self, (function, entry): Item) -> bool {
        self.functions[function]
            .body
            .spans
            .iter()
            .any(|span| span.has_vectors && span.in_loop == Some(entry as u32))
    }

    /// Whether a line of `function` has vector instructions. `None` if it has no code that could be read.
    pub(crate) fn are_vectors_at(&self, function: Name, at: Place<&str>) -> Option<bool> {
        let bodies = self.code_at(function, at).map(|(index, _)| &self.functions[index].body);
        let spans = bodies
            .filter(|body| body.is_decoded)
            .flat_map(|body| body.spans.iter().filter(move |span| is_at(body.place_of(span), at)));
        spans.map(|span| span.has_vectors).max()
    }

    /// The functions and frames in which a line of `function` has code of its own, or an inlined call.
    pub(crate) fn code_at(
        &self,
        function: Name,
        at: Place<&str>,
    ) -> impl Iterator<Item = (usize, Option<u32>)> {
        let spans = self.index().spans_at.get(at).iter();
        let spans = spans.map(|&(index, entry)| (index, self.functions[index].body.spans[entry].within));
        let frames = self.index().frames_at.get(at).iter().map(|&item| (item.0, self.frame(item).within));
        spans.chain(frames).filter(move |&(index, within)| self.is_in(function, index, within))
    }

    pub(crate) fn is_call_in(&self, function: Name, call: Item) -> bool {
        self.is_in(function, call.0, self.call(call).within)
    }

    pub(crate) fn is_body_of(&self, name: Name, index: usize) -> bool {
        self.functions[index].symbols().any(|symbol| self.is(name, symbol))
    }

    /// Whether `symbol` is the function `name`, or a copy or a part of it.
    pub(crate) fn is(&self, name: Name, symbol: &str) -> bool {
        name.fits(symbol, |wanted| {
            let bare = self.index().bare(symbol);
            // GCC names a clone by its last word alone.
            bare == wanted || last_word(bare) == wanted
        })
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(&self.functions))
    }

    fn frame(&self, (function, entry): Item) -> &Inlined {
        &self.functions[function].body.inlined[entry]
    }

    fn is_frame(&self, item: Item, callee: Name, at: Place<&str>) -> bool {
        is_at(self.frame(item).at.borrowed(), at) && self.is_frame_of(callee, self.frame(item))
    }

    /// Whether code in the frame `within` of a function is part of `name`.
    fn is_in(&self, name: Name, index: usize, within: Option<u32>) -> bool {
        let mut frames = self.functions[index].body.frames(within);
        name.symbol().is_empty()
            || self.is_body_of(name, index)
            || frames.any(|(_, frame)| self.is_frame_of(name, frame))
    }

    fn is_frame_of(&self, name: Name, frame: &Inlined) -> bool {
        if is_mangled(&frame.function) {
            self.is(name, &frame.function)
        } else {
            name.fits_short(&frame.function)
        }
    }
}
