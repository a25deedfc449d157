//! The commands of a run's units: whether they may be run, and whether they would compile what they did.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::error::Error;
use crate::data::{Batch, Catalog, FileError, Roles, Site, SiteId, UnitId};
use crate::record::{Commands, Fingerprints, UnitCommand};
use crate::sites::Matcher;
use crate::store::{Question, Source};

/// Of a hash of the commands, so many bytes are the code that trusts them.
const CODE_BYTES: usize = 8;

#[derive(Default)]
pub(super) struct Units {
    commands: Commands,
    fingerprints: Fingerprints,
}

impl Units {
    /// Empty unless `record` made the source.
    pub(super) fn of(source: &Source) -> Result<Self, FileError> {
        let Some(stored) = source.stored() else { return Ok(Self::default()) };
        Ok(Self { commands: Commands::of(stored)?, fingerprints: Fingerprints::of(stored)? })
    }

    /// An error if the run once had commands, and this user does not have them.
    pub(super) fn all(&self) -> Result<&[UnitCommand], Error> {
        match self.commands.are_gone && self.commands.all.is_empty() {
            true => Err(Error::CommandGone { unit: "every unit".to_owned(), cause: Commands::why_gone() }),
            false => Ok(&self.commands.all),
        }
    }

    pub(super) fn command(&self, run: &Catalog, unit: UnitId) -> Option<&UnitCommand> {
        let (origin, unit) = &run.units[unit.index()];
        self.commands
            .all
            .iter()
            .find(|command| command.facts.unit == *unit && command.facts.origin == run[*origin])
    }

    pub(super) fn needed_command(&self, run: &Catalog, unit: UnitId) -> Result<&UnitCommand, Error> {
        self.command(run, unit).ok_or_else(|| match (run[unit].name.clone(), self.commands.are_gone) {
            (unit, true) => Error::CommandGone { unit, cause: Commands::why_gone() },
            (unit, false) => Error::NoCommand(unit),
        })
    }

    /// Trusts a stranger's commands if `given` is their code, which only someone who was shown them has.
    pub(super) fn consent(mut commands: Vec<&mut UnitCommand>, given: Option<&str>) -> Result<(), Error> {
        commands.retain(|command| !command.is_trusted());
        let shown: BTreeSet<_> = commands.iter().map(|command| command.shown()).collect();
        let shown = Vec::from_iter(shown).join("\n\n");
        let code: String = hmac_sha256::Hash::hash(shown.as_bytes())[..CODE_BYTES]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        if !commands.is_empty() && given != Some(&code) {
            return Err(Error::Untrusted { shown, code });
        }
        commands.into_iter().for_each(UnitCommand::trust);
        Ok(())
    }

    /// How the compilers differ from those that were recorded. One that is gone is an error.
    pub(super) fn compiler_changes<'c>(
        commands: impl IntoIterator<Item = &'c UnitCommand>,
    ) -> Result<Vec<String>, Error> {
        let each: BTreeMap<_, _> =
            commands.into_iter().map(|command| (&command.facts.invocation.program, command)).collect();
        match each.iter().find(|(_, command)| command.is_compiler_gone()) {
            Some((program, _)) => Err(Error::CompilerGone((*program).clone())),
            None => Ok(each.values().filter_map(|command| command.compiler_change()).collect()),
        }
    }

    /// Whether two runs had different texts in this file.
    pub(super) fn had_other_texts([old, new]: [&Self; 2], file: &str) -> bool {
        old.fingerprints.differ(&new.fingerprints, file)
    }

    /// How the unit's source and `files` differ from when the run was recorded.
    pub(super) fn source_changes<'f>(
        &self,
        command: &UnitCommand,
        files: impl Iterator<Item = &'f str>,
    ) -> Vec<String> {
        let files: BTreeSet<_> = files.map(str::to_owned).chain(command.source_file()).collect();
        let change = |file: String| {
            let text = Some(command.path_of(&file))
                .filter(|path| path.is_file())
                .and_then(|path| std::fs::read(path).ok());
            let is_edited = self.fingerprints.is_edited(&file, text.as_deref().unwrap_or_default())?;
            is_edited.then(|| {
                format!(
                    "{file} {} since the run was recorded",
                    if text.is_some() { "has changed" } else { "is gone" }
                )
            })
        };
        files.into_iter().filter_map(change).collect()
    }
}

/// The sites of `unit` in the run, by id, as they are in `again`, which is that unit compiled today.
pub(super) fn sites_today(
    source: &Source,
    unit: UnitId,
    again: &Batch,
) -> Result<FxHashMap<SiteId, Site>, FileError> {
    let recorded = source.of_unit(unit, &[Question::Sites(Roles::Verdicts)])?;
    Ok(Matcher::counterparts(
        [&recorded, again],
        [recorded.sites_of(&[unit]).collect(), again.sites.iter().collect()],
    ))
}
