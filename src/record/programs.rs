//! Which programs each unit was linked into, and what the linker did there with its functions and data.

use std::path::Path;

use object::read::archive::ArchiveFile;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ledger::Entry;
use super::sighting::Link;
use crate::compilers::calls::arguments::{file_name, in_root, path};
use crate::data::function::{Fate, Text};
use crate::data::origin::{Origin, Unit};
use crate::data::{Batch, Function};
use crate::machine::Program;

pub(super) struct Programs {
    all: Vec<Linked>,
    /// By unit: the programs whose links were given it, and whether each had it for sure, and not in an archive.
    of_unit: FxHashMap<(Origin, Unit), Vec<(usize, bool)>>,
}

struct Linked {
    name: Text,
    /// `None` if the file is gone, so that nothing is known to be dropped.
    symbols: Option<Program>,
    /// Whether a link-time unit holds all its code.
    is_optimised_whole: bool,
}

impl Programs {
    /// The paths of `links` and `entries` are relative to `root`. In `mirror`, files have the names that they had there.
    pub(super) fn new(links: &[Link], entries: &[Entry], root: &Path, mirror: Option<&Path>) -> Self {
        let entries: Vec<_> =
            entries.iter().filter_map(|it| Some((it, it.unit.as_ref()?, it.made_file()))).collect();
        let (mut by_file, mut by_member, mut by_key) =
            <(FxHashMap<_, Vec<_>>, FxHashMap<_, Vec<_>>, FxHashMap<_, _>)>::default();
        for (index, (entry, _, made)) in entries.iter().enumerate() {
            by_file.entry(*made).or_default().push(index);
            by_member.entry(file_name(made)).or_default().push(index);
            by_key.extend(entry.library.as_ref().map(|library| (&library.key, index)));
        }
        let archives: FxHashSet<_> =
            links.iter().flat_map(|link| &link.inputs).filter(|file| file.ends_with(".a")).collect();
        let archives: FxHashMap<_, _> =
            archives.into_par_iter().map(|file| (file, members(&root.join(path(file))))).collect();
        let (mut of_unit, mut used) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for link in links {
            let given =
                link.inputs.iter().chain([&link.output]).filter_map(|file| by_file.get(&**file)).flatten();
            let listed = link
                .inputs
                .iter()
                .filter_map(|file| archives.get(file))
                .flatten()
                .filter_map(|name| by_member.get(&**name));
            let mut linked: FxHashMap<_, _> =
                listed.flatten().map(|&it| (it, false)).chain(given.map(|&it| (it, true))).collect();
            let mut pending: Vec<_> = linked.keys().copied().collect();
            while let Some(index) = pending.pop() {
                let uses = entries[index]
                    .0
                    .library
                    .iter()
                    .flat_map(|library| &library.uses)
                    .filter_map(|key| by_key.get(key));
                pending.extend(uses.copied().filter(|&used| linked.insert(used, true).is_none()));
            }
            let makers = || by_file.get(&*link.output).into_iter().flatten().map(|&index| &entries[index]);
            // A build script, or a test of the compiler, is no program of the build.
            if makers().any(|(entry, ..)| !entry.is_optimised) || linked.is_empty() {
                continue;
            }
            linked.into_iter().for_each(|(index, is_sure)| {
                of_unit.entry(entries[index].1.clone()).or_default().push((used.len(), is_sure))
            });
            // A crate's file has a hash in its name.
            let crate_name =
                makers().find(|(entry, ..)| entry.library.is_some()).map(|(_, unit, _)| &*unit.1.name);
            used.push((
                link,
                crate_name.unwrap_or(file_name(&link.output)),
                makers().any(|(_, unit, _)| unit.1.link_time),
            ));
        }
        let mut names = FxHashMap::<_, usize>::default();
        used.iter().for_each(|(link, ..)| *names.entry(file_name(&link.output)).or_default() += 1);
        let read = |&(link, name, is_optimised_whole): &(&Link, &str, bool)| Linked {
            name: match names[file_name(&link.output)] {
                1 => name.into(),
                _ => in_root(
                    mirror.filter(|it| root.join(&link.output).starts_with(it)).unwrap_or(root),
                    &root.join(path(&link.output)),
                )
                .into(),
            },
            symbols: Program::read(&root.join(path(&link.output))).ok(),
            is_optimised_whole,
        };
        Self { all: used.par_iter().map(read).collect(), of_unit }
    }

    /// Gives the batch's functions their programs and fates. Returns the programs of each unit that has code here.
    pub(super) fn mark(&self, run: &mut Batch) -> Vec<((Origin, Unit), Vec<String>)> {
        let mut found = Vec::new();
        for functions in run.functions.chunk_by_mut(|a, b| a.unit == b.unit) {
            let (origin, unit) = &run.catalog.units[functions[0].unit.index()];
            let key = (run.catalog[*origin].clone(), unit.clone());
            // A linker takes from an archive only the members that it needs.
            let is_taken = |&&(index, is_sure): &&(usize, bool)| {
                let is_its = |program: &Program| {
                    !program.has_local_symbols
                        || functions.iter().any(|it| !it.body.is_merged && program.defines(&it.symbol))
                };
                is_sure || self.all[index].symbols.as_ref().is_none_or(is_its)
            };
            let programs: Vec<_> = self
                .of_unit
                .get(&key)
                .into_iter()
                .flatten()
                .filter(is_taken)
                .map(|it| &self.all[it.0])
                .collect();
            functions.iter_mut().for_each(|function| mark(function, &programs, unit.link_time));
            found.push((key, programs.iter().map(|program| program.name.to_string()).collect()));
        }
        found
    }

    /// For a unit without code of its own: the programs whose links were given it.
    pub(super) fn given(&self, unit: &(Origin, Unit)) -> Vec<String> {
        self.of_unit
            .get(unit)
            .into_iter()
            .flatten()
            .map(|&(index, _)| self.all[index].name.to_string())
            .collect()
    }
}

fn mark(function: &mut Function, programs: &[&Linked], is_link_time: bool) {
    (function.programs, function.fate) =
        (Vec::new(), if programs.is_empty() { Fate::Kept } else { Fate::Dropped });
    for program in programs {
        // What has no name cannot be looked up, and nor can a static symbol of a program that lost those.
        let symbols = program.symbols.as_ref().filter(|it| {
            !function.symbol.starts_with('(') && (it.has_local_symbols || it.defines(&function.symbol))
        });
        let body = symbols.and_then(|it| function.symbols().find_map(|symbol| it.body_of(symbol)));
        if symbols.is_some_and(|it| !function.symbols().any(|symbol| it.defines(symbol))) {
            continue;
        } else if program.is_optimised_whole && !is_link_time
            || body.is_some_and(|it| function.symbols().all(|own| own != it.names[0]))
        {
            function.fate = if function.fate == Fate::Kept { Fate::Kept } else { Fate::Folded };
            continue;
        }
        let others: Vec<Text> = body
            .iter()
            .flat_map(|it| &it.names)
            .filter(|name| function.symbols().all(|own| own != *name))
            .map(|it| (**it).into())
            .collect();
        function.body.aliases.extend(others);
        function.programs.push(program.name.clone());
        function.fate = Fate::Kept;
    }
}

/// The file names of an archive's members.
pub(super) fn members(archive: &Path) -> Vec<String> {
    let Some(file) = crate::compilers::calls::objects::open(archive) else { return Vec::new() };
    let members =
        ArchiveFile::parse(&file).into_iter().flat_map(|archive| archive.members()).map_while(Result::ok);
    members.map(|member| file_name(&String::from_utf8_lossy(member.name())).to_owned()).collect()
}
