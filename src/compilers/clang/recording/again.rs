//! Compiling one unit of a call of clang again, with none of its outputs in the tree.

use std::io;

use super::driver::{self, Listing};
use crate::compilers::calls::arguments::{path, without};
use crate::compilers::calls::call::Call;
use crate::compilers::calls::plan::{Plan, Setting};
use crate::compilers::calls::recorder::Repeat;

// Options that write files: those whose value is the next word, and those that start like this.
const CLANG_PAIRS: [&str; 11] = [
    "-coverage-notes-file",
    "-dependency-dot",
    "-dependency-file",
    "-diagnostic-log-file",
    "-header-include-file",
    "-opt-record-file",
    "-opt-record-format",
    "-opt-record-passes",
    "-serialize-diagnostic-file",
    "-split-dwarf-output",
    "-stack-usage-file",
];
const CLANG_JOINED: [&str; 7] = [
    "-coverage-notes-file=",
    "-fcrash-diagnostics-dir=",
    "-fmodule-output",
    "-ftest-coverage",
    "-fthin-link-bitcode=",
    "-ftime-trace",
    "-stats-file=",
];
/// The same for clang's driver, which writes or deletes these even when it only lists its commands.
const DRIVER_PAIRS: [&str; 4] =
    ["-MJ", "--serialize-diagnostics", "-gen-cdb-fragment-path", "-index-store-path"];
const DRIVER_JOINED: [&str; 4] = ["-MJ", "-save-temps", "--save-temps", "-fproc-stat-report"];

pub(super) fn plan(mut job: Repeat, setting: &Setting) -> io::Result<(Call, Plan)> {
    job.call.arguments = without(&job.call.arguments, &DRIVER_PAIRS, &DRIVER_JOINED);
    let call = Call::of(&job.call);
    let listing = only_unit(&Listing::of(&call, &path(setting.folder))?, &job, setting);
    Ok((call, driver::plan(&job.call, &listing, setting)))
}

/// Those of clang's commands that compile the unit.
fn only_unit(listing: &Listing, job: &Repeat, setting: &Setting) -> Listing {
    let target = job.options.iter().find(|option| option.starts_with("--target="));
    let is_unit = |&index: &usize| {
        let command = &listing.commands[index];
        driver::optimises(command)
            && (job.is_source)(listing.source(index))
            && target.is_none_or(|target| driver::target(command) == *target)
    };
    let chain = (0..listing.commands.len()).find(is_unit).map(|index| listing.leading_to(index));
    let (mut commands, output) = (Vec::new(), |step: usize| format!("{}/step{step}", setting.folder));
    for (step, index) in chain.unwrap_or_default().into_iter().enumerate() {
        let mut command =
            without(&without(&listing.commands[index], &["-o"], &[]), &CLANG_PAIRS, &CLANG_JOINED);
        let input = command.pop().filter(|_| step == 0).unwrap_or_else(|| output(step - 1));
        command.extend(["-o".to_owned(), output(step), input]);
        commands.push(command);
    }
    Listing { commands, ..Listing::default() }
}
