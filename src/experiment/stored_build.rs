//! The commands that `record --from` runs.

use std::path::Path;

use super::error::Error;
use super::units::Units;
use crate::record::Rebuild;
use crate::store::Source;

/// `path` is a run, or a compilation database. `code` is what the user was shown beside a stranger's commands.
pub(crate) fn stored_build(path: &Path, code: Option<&str>) -> Result<(Rebuild, Vec<String>), Error> {
    if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json")) {
        return Ok((Rebuild::of_database(path)?, Vec::new()));
    }
    let source = Source::open(&[path.to_owned()], &[])?;
    let units = Units::of(&source)?;
    let mut commands = units.all()?.to_vec();
    if commands.is_empty() {
        return Err(Error::NoCommand("any unit".to_owned()));
    }
    let others = commands.iter().filter(|it| !it.is_link() && it.driver_call().is_none()).count();
    Rebuild::of_commands(&commands).ok_or(Error::NotC)?;
    Units::consent(commands.iter_mut().collect(), code)?;
    let mut warnings =
        Vec::from_iter(commands.iter().flat_map(|command| units.source_changes(command, [].into_iter())));
    warnings.extend(
        (others > 0).then(|| format!("units that are left out, since they are not of C or C++: {others}")),
    );
    warnings.extend(
        source
            .catalog
            .warnings
            .incomplete
            .then(|| format!("{} is incomplete, so its missed units are left out", path.display())),
    );
    Ok((Rebuild::of_commands(&commands).ok_or(Error::NotC)?, warnings))
}
