//! Tells whether a profiled program is the one that a run recorded, by its functions' symbols and sizes.

use std::path::Path;

use super::costs::Costs;
use crate::data::FileError;
use crate::machine::Program;
use crate::names::path::stem;
use crate::names::symbol::short;

/// A profile is of another build once more than one in so many of the functions that it shares with the run differ.
const ONE_IN: usize = 10;

/// How the functions that a program or library has in common with the run compare.
#[derive(Default)]
pub(super) struct Likeness {
    pub(super) same: usize,
    /// Functions of the run.
    pub(super) differing: Vec<usize>,
}

/// The run's function for each body of `program`.
pub(super) fn compare(program: &Program, file: &str, costs: &Costs) -> (Vec<Option<usize>>, Likeness) {
    let (mut likeness, known) = (Likeness::default(), costs.program(file));
    let functions = program.bodies.iter().map(|body| {
        let named = || {
            body.names
                .iter()
                .flat_map(|name| costs.named(name))
                .copied()
                .filter(|&index| costs.is_in(known, index))
        };
        // Static functions of several units may share a name, and even a size.
        let is_of_source = |&index: &usize| {
            body.source
                .as_deref()
                .is_some_and(|source| stem(source) == stem(&costs.run[costs.function(index).unit].name))
        };
        let same = || named().filter(|&index| costs.function(index).bytes == body.size);
        let found = same().find(is_of_source).or_else(|| same().next());
        match found {
            Some(_) => likeness.same += 1,
            // The linker may have kept the copy of a library that was not recorded.
            None => likeness.differing.extend(named().find(|&index| {
                !costs.function(index).body.is_merged
                    && (body.source.is_none() || named().count() == 1 || is_of_source(&index))
            })),
        }
        found
    });
    (functions.collect(), likeness)
}

impl Likeness {
    /// A library may well share a name or two with a program that it has nothing to do with.
    pub(super) fn is_ours(&self) -> bool {
        self.same > 0 && self.differing.len() * ONE_IN <= self.same + self.differing.len()
    }

    fn describe(&self, program: &str, costs: &Costs) -> Option<String> {
        let example = short(&costs.function(*self.differing.first()?).symbol);
        let (count, all) = (self.differing.len(), self.differing.len() + self.same);
        Some(format!(
            "{program} is another build than the run's: of {all} functions in both, {count} differ, such as {example}"
        ))
    }
}

/// Refuses a profile in which no program is the run's, and reports each that is so only in part.
/// `unread` says which programs could not be looked at.
pub(super) fn admit(
    path: &Path,
    programs: &[(&str, Likeness)],
    unread: &[String],
    costs: &mut Costs,
) -> Result<(), FileError> {
    if !programs.iter().any(|(_, likeness)| likeness.is_ours()) {
        let closest = programs.iter().max_by_key(|(_, likeness)| likeness.same + likeness.differing.len());
        let other_build = closest
            .filter(|(_, likeness)| likeness.same > 0 || unread.is_empty())
            .and_then(|(name, likeness)| likeness.describe(name, costs));
        let cause = other_build
            .or(unread.first().cloned())
            .unwrap_or_else(|| "it is of another program: none of its functions is in the run".to_owned());
        return Err(FileError::new(path, format!("{cause}; profile the program that the run recorded")));
    }
    costs.warnings.extend_from_slice(unread);
    for (name, likeness) in programs.iter().filter(|(_, likeness)| likeness.same > 0) {
        let unshared = if likeness.is_ours() { "those get no share" } else { "it is left out" };
        let warning = likeness.describe(name, costs).map(|cause| format!("{cause}; {unshared}"));
        costs.warnings.extend(warning);
        costs.differing.extend(&likeness.differing);
    }
    Ok(())
}

/// Whether `program` was last written before `profile` was, and so is what ran.
pub(super) fn is_older(program: &Path, profile: &Path) -> bool {
    let written = |path: &Path| path.metadata().and_then(|about| about.modified()).ok();
    written(program).zip(written(profile)).is_some_and(|(program, profile)| program <= profile)
}
