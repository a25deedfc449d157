//! Joins the remarks of the two compilations of a Rust crate.
//!
//! When rustc asks LLVM for the calls that it did not inline, LLVM computes each call's whole cost and no longer stops
//! at the threshold. A bonus that comes late can then get a call inlined which the plain build rejects. So the real
//! compilation reports only the calls that it inlined, and a second one, whose code is discarded, reports them all.
//! Where the two disagree, the real one is right.

use rustc_hash::FxHashSet;

use crate::Outcome;
use crate::compilers::llvm;
use crate::compilers::reading::Wanted;
use crate::compilers::reading::input::{Input, Reader};
use crate::compilers::vocabulary::{Tag, Vocabulary};
use crate::data::{Arg, Batch, Chain, Copier, FileError, Kind, KindId, OriginId, Row};
use crate::names::symbol;

const READER: Reader = Reader { claims: |_| false, read };
/// The name of the folder of the second compilation's files.
pub(crate) const SURVEY: &str = "survey";

/// A call: its caller, callee and file, its line and column, and the functions that it was inlined through.
type Call<'r> = ([&'r str; 3], [u32; 2], Vec<&'r str>);

/// One input for the record files of both compilations.
pub(crate) fn joined(mut files: Vec<Input>) -> Vec<Input> {
    let Some(first) = files.first().filter(|_| files.iter().any(is_survey)) else { return files };
    let size = files.iter().map(|file| file.size).sum();
    let whole = Input { size, reader: &READER, ..first.clone() };
    vec![Input { companions: std::mem::take(&mut files), ..whole }]
}

fn is_survey(file: &Input) -> bool {
    file.path.parent().is_some_and(|folder| folder.ends_with(SURVEY))
}

fn read(input: &Input, _: &Wanted) -> Result<Batch, FileError> {
    let (mut real, mut survey) = (Batch::default(), Batch::default());
    for file in &input.companions {
        let side = if is_survey(file) { &mut survey } else { &mut real };
        side.absorb(file.read(&Wanted::EVERYTHING)?).map_err(FileError::of(&file.path))?;
    }
    let mut run = corrected(survey, &real);
    run.absorb(real.with_kinds(|kind| !is_inliners(kind))).map_err(FileError::of(&input.path))?;
    Ok(run)
}

/// The real compilation has the inliner's remarks under names such as `prelink-cgscc-inline`.
fn is_inliners(kind: &Kind) -> bool {
    kind.pass.ends_with("inline")
}

/// The survey's decisions, with the calls inlined that `real` inlined and no others.
fn corrected(mut survey: Batch, real: &Batch) -> Batch {
    let inlined =
        |run: &Batch, row: &Row| is_inliners(&run[row.kind]) && run[row.kind].outcome == Outcome::Accepted;
    let [in_survey, in_real] = [&survey, real].map(|run| {
        run.rows.keys().filter(|row| inlined(run, row)).map(|row| call(run, row)).collect::<FxHashSet<_>>()
    });
    // Only a call that was weighed can have been decided differently.
    let is_wrong = |row: &&Row| survey[row.kind].name == "Inlined" && !in_real.contains(&call(&survey, row));
    let wrong: FxHashSet<_> = survey.rows.keys().filter(is_wrong).copied().collect();
    let is_lacking = |(row, _): &(&Row, &u64)| inlined(real, row) && !in_survey.contains(&call(real, row));
    let lacking: Vec<_> = real.rows.iter().filter(is_lacking).collect();
    if wrong.is_empty() && lacking.is_empty() {
        return survey;
    }

    let (origin, unit) = real.units.first().or(survey.units.first()).cloned().expect("a row has a unit");
    let origin = real.origins.first().unwrap_or_else(|| &survey[origin]).clone();
    let origin = survey.add_origin(origin);
    let unit = survey.add_unit(origin, unit);
    let not_inlined: FxHashSet<_> = wrong.iter().map(|row| (row.function, row.callee)).collect();
    for (mut row, count) in std::mem::take(&mut survey.rows) {
        if wrong.contains(&row) {
            // The real compilation never met the calls within a call that it left.
            if survey.strings[row.chain]
                .iter()
                .any(|step| not_inlined.contains(&(row.function, step.function)))
            {
                continue;
            }
            row = rejected(&mut survey, origin, row);
        }
        survey.push(row, count);
    }
    for (row, &count) in lacking {
        let kind = declare(&mut survey, origin, &real[row.kind].name, Tag::Passed);
        let row = row.copied(&mut Copier::new(&real.strings, &mut survey.strings));
        survey.push(Row { unit, kind, ..row }, count);
    }
    survey.counters.values_mut().for_each(|count| *count = crate::Count::ZERO);
    for (kind, count) in survey.rows.iter().map(|(row, &count)| (row.kind, count)).collect::<Vec<_>>() {
        // The counts of rows are far from the counter's limit.
        let _ = survey.count(kind, count.into());
    }
    survey
}

/// It keeps the whole cost, which the plain build stopped computing at the threshold.
fn rejected(run: &mut Batch, origin: OriginId, inlined: Row) -> Row {
    let kind = declare(run, origin, "TooCostly", Tag::Missed);
    let strings = &mut run.strings;
    let [cost, threshold] =
        ["Cost", "Threshold"].map(|key| strings.find(inlined.args, key).unwrap_or_default());
    let message = format!(
        "'{}' not inlined into '{}' because too costly to inline (cost={cost}, threshold={threshold}): the cost \
         passed the threshold before a bonus brought it back",
        &strings[inlined.callee], &strings[inlined.function]
    );
    let is_kept = |arg: &&Arg| ["Callee", "Caller", "Cost", "Threshold"].contains(&&strings[arg.key]);
    let args: Vec<_> = strings[inlined.args].iter().filter(is_kept).copied().collect();
    let (message, args) = (strings.intern(&message), strings.intern_args(&args));
    Row { kind, message, args, chain: Chain::default(), ..inlined }
}

fn declare(run: &mut Batch, origin: OriginId, name: &str, tag: Tag) -> KindId {
    run.declare(origin, Vocabulary::of(llvm::FAMILY).meaning("inline", name, tag).kind("inline", name))
}

fn call<'r>(run: &'r Batch, row: &Row) -> Call<'r> {
    let strings = &run.strings;
    let [function, callee] = [row.function, row.callee].map(|name| symbol::original(&strings[name]));
    let chain = strings[row.chain].iter().map(|step| &strings[step.function]).collect();
    ([function, callee, &strings[row.at.file]], [row.at.line, row.at.column], chain)
}
