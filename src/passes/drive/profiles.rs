//! Rescaling the inputs' execution counts, with `--runs FILE=N` for those that do not record their runs.

use std::path::{Path, PathBuf};

use super::error::DriveError;
use super::inputs::{Input, Inputs};
use crate::data::FileError;
use crate::passes::rescale::{self, CountFile, Summary, Trained};
use crate::store::replace_file;

/// Writes each input to `folder`, rescaled. Nothing is written until all have been found sound.
pub(crate) fn merge(
    mut inputs: Inputs,
    runs: &[(PathBuf, u64)],
    folder: &Path,
) -> Result<Summary, DriveError> {
    let outputs = inputs.destinations(folder)?;
    let summary = inputs.rescale(runs)?;
    for (input, output) in inputs.0.iter().zip(outputs) {
        replace_file(&output, &input.bytes()?)?;
    }
    Ok(summary)
}

impl Inputs {
    /// From now on the inputs read as if all were trained as often as the most trained.
    pub(crate) fn rescale(&mut self, runs: &[(PathBuf, u64)]) -> Result<Summary, DriveError> {
        let trained = |(input, runs): (&Input, _)| {
            Ok(Trained { path: input.path.clone(), profile: profile(input)?, runs })
        };
        let units =
            self.0.iter().zip(self.runs_of_each(runs)?).map(trained).collect::<Result<_, DriveError>>()?;
        let (contents, summary) = rescale::to_most_runs(units)?;
        self.0.iter_mut().zip(contents).for_each(|(input, bytes)| input.held = Some(bytes));
        Ok(summary)
    }

    /// A FILE is an input's path, or the end of it.
    fn runs_of_each(&self, runs: &[(PathBuf, u64)]) -> Result<Vec<Option<u64>>, DriveError> {
        let mut given = vec![None; self.0.len()];
        for (file, runs) in runs {
            let real = file.canonicalize().ok();
            let same = self.0.iter().position(|input| real.is_some() && input.real == real);
            let ends = || (0..self.0.len()).filter(|&at| self.0[at].path.ends_with(file)).collect();
            let fault = match same.map_or_else(ends, |at| vec![at])[..] {
                [at] if given[at].replace(*runs).is_none_or(|earlier| earlier == *runs) => continue,
                [_] => "already has another number",
                [] => "is not among the inputs",
                _ => "fits several inputs; give its whole path",
            };
            return Err(DriveError::Runs { file: file.display().to_string(), fault });
        }
        Ok(given)
    }
}

fn profile(input: &Input) -> Result<CountFile, DriveError> {
    let (path, bytes) = (&input.path, input.bytes()?);
    if CountFile::is_gcda(&bytes) {
        return Ok(CountFile::gcda(bytes.into_owned()).map_err(FileError::of(path))?);
    }
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gcda")) {
        return Err(FileError::new(path, "byte 0: it does not start as a .gcda file does").into());
    }
    Ok(CountFile::ir(&path.to_string_lossy(), input.text(bytes)?)?)
}
