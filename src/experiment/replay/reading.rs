//! The inlining decisions of a run, by unit.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use crate::compilers::replay::{Call, Inlinings, Starts, Text};
use crate::data::{Batch, FileError, Filter, Place, Roles, Row, UnitId};
use crate::store::{Question, Source};
use crate::{Category, Outcome};

pub(super) const TOPIC: &str = "inline";

/// What one unit's rows say.
#[derive(Default)]
struct Found {
    calls: Vec<Call>,
    /// Refusals that were a matter of judgement, and lack frames.
    unframed: Vec<Call>,
    starts: Starts,
}

#[derive(Default)]
struct Texts(FxHashSet<Text>);

pub(super) const QUESTION: Question = Question::Decisions(Roles::Verdicts);

pub(super) fn filter() -> [Filter; 1] {
    [Filter { passes: vec![TOPIC.to_owned()], ..Filter::default() }]
}

pub(super) fn calls_of(source: &Source) -> Result<BTreeMap<UnitId, Vec<Call>>, FileError> {
    let (mut units, mut texts) = (BTreeMap::<_, Found>::new(), Texts::default());
    source.each(&[QUESTION], &filter(), |run| {
        let is_decision = |row: &&Row| {
            let kind = &run[row.kind];
            kind.topic() == TOPIC
                && kind.outcome != Outcome::Note
                && crate::compilers::of_family(run.origin_of(row.kind).family).is_replayable()
        };
        for row in run.rows.keys().filter(|row| row.site.is_call()).filter(is_decision) {
            units.entry(row.unit).or_default().add(run, row, &mut texts);
        }
        Ok::<_, FileError>(())
    })?;
    Ok(units.into_iter().map(|(unit, found)| (unit, found.finish())).collect())
}

impl Found {
    fn add(&mut self, run: &Batch, row: &Row, texts: &mut Texts) {
        let (strings, kind) = (&run.strings, &run[row.kind]);
        let mut place =
            |at: Place| Place { file: texts.of(&strings[at.file]), line: at.line, column: at.column };
        let starts: Vec<_> = (strings[row.args].iter())
            .filter(|arg| arg.at.line > 0 && ["Callee", "Caller"].contains(&&strings[arg.key]))
            .map(|arg| (strings.text(arg.value), place(arg.at)))
            .collect();
        let at = place(row.at);
        self.starts.extend(starts.into_iter().map(|(symbol, at)| (texts.of(&symbol), at)));

        let frames =
            Call::frames_in(strings.find(row.args, "callsite").as_deref(), &strings[row.message], |name| {
                texts.of(name)
            });
        let call = Call {
            frames,
            caller: texts.of(&strings[row.function]),
            callee: texts.of(&strings[row.callee]),
            at,
            is_inlined: kind.outcome == Outcome::Accepted,
        };
        // These any compiler refuses by itself, and then says why.
        let is_certain = [Category::NoDefinition, Category::Attribute].contains(&kind.category);
        if !call.is_inlined && call.frames.is_empty() && !is_certain {
            self.unframed.push(call.clone());
        }
        self.calls.push(call);
    }

    /// Each call once. One that was refused and later inlined is inlined.
    fn finish(self) -> Vec<Call> {
        let mut inlinings = Inlinings::new(&self.calls, &self.starts);
        let copies: Vec<_> = self.unframed.iter().flat_map(|refused| inlinings.copies(refused)).collect();
        let mut calls = IndexMap::<_, Call>::new();
        for call in self.calls.into_iter().chain(copies) {
            let path: Vec<_> = call.frames.iter().map(|frame| (frame.line, frame.column)).collect();
            let key = (call.caller.clone(), call.callee.clone(), call.at.clone(), path);
            if call.is_inlined || !calls.contains_key(&key) {
                calls.insert(key, call);
            }
        }
        calls.into_values().collect()
    }
}

impl Texts {
    fn of(&mut self, text: &str) -> Text {
        self.0.get(text).cloned().unwrap_or_else(|| {
            let text = Text::from(text);
            self.0.insert(text.clone());
            text
        })
    }
}
