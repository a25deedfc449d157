//! The links of a build as commands, so that `record --from` can make its programs again.

use std::collections::BTreeMap;
use std::path::Path;

use object::read::archive::ArchiveFile;
use rustc_hash::FxHashMap;

use super::command::UnitCommand;
use super::ledger::Entry;
use super::sighting::Link;
use crate::compilers::calls::arguments::{file_name, path, resolved, word};
use crate::compilers::calls::job::{Invocation, Job};

/// A link whose inputs hold recorded units. Of several with one output, the last counts.
pub(super) fn commands(calls: &[(Link, Invocation)], entries: &[Entry], root: &Path) -> Vec<UnitCommand> {
    let mut objects = FxHashMap::<_, Vec<_>>::default();
    for entry in
        entries.iter().filter(|it| it.source.is_some() && it.missed.is_none() && it.library.is_none())
    {
        objects
            .entry(file_name(&entry.product))
            .or_default()
            .push(word(resolved(&word(root), &entry.product)));
    }
    let (mut archives, mut commands) = (FxHashMap::default(), indexmap::IndexMap::new());
    for (link, call) in calls {
        let of_link = link.inputs.iter().filter(|file| file.ends_with(".a"));
        let of_link = of_link.map(|file| {
            (file.clone(), archives.entry(file).or_insert_with(|| members(file, &objects)).clone())
        });
        let members: BTreeMap<_, _> = of_link.filter(|(_, members)| !members.is_empty()).collect();
        let is_ours = |file: &String| objects.get(file_name(file)).is_some_and(|all| all.contains(file));
        if !members.is_empty() || link.inputs.iter().chain([&link.output]).any(is_ours) {
            let job = Job { is_link_time: false, ..Job::link("", call, &link.output, String::new()) };
            commands.shift_remove(&link.output);
            commands.insert(&link.output, UnitCommand::of_link(&job, root, members));
        }
    }
    commands.into_values().collect()
}

/// The recorded objects that are in an archive. Of those with a member's name, it is the one with its bytes.
fn members(archive: &str, objects: &FxHashMap<&str, Vec<String>>) -> Vec<String> {
    let Some(file) = crate::compilers::calls::objects::open(&path(archive)) else { return Vec::new() };
    let members =
        ArchiveFile::parse(&file).into_iter().flat_map(|archive| archive.members()).map_while(Result::ok);
    let object = |member: object::read::archive::ArchiveMember| match &objects
        .get(file_name(&String::from_utf8_lossy(member.name())))?[..]
    {
        [only] => Some(only.clone()),
        several => several
            .iter()
            .find(|it| std::fs::read(path(it)).ok().as_deref() == member.data(&file).ok())
            .cloned(),
    };
    members.filter_map(object).collect()
}
