//! Where outputs go, so that none lands on an input or on another output.

use std::collections::HashMap;
use std::path::{self, Component, Path, PathBuf};

use super::inputs::Inputs;
use crate::data::FileError;

impl Inputs {
    /// Where each input goes in `folder`: under its own file name, bitcode as `.ll`. Inputs of one name
    /// keep the folders in which their paths differ.
    pub(super) fn destinations(&self, folder: &Path) -> Result<Vec<PathBuf>, FileError> {
        let paths: Vec<PathBuf> = self.0.iter().map(|input| as_text(&input.path)).collect();
        let mut shared: HashMap<_, &Path> = HashMap::new();
        for path in &paths {
            let above = shared.entry(path.file_name()).or_insert(path.parent().unwrap_or(path));
            *above = above.ancestors().find(|above| path.starts_with(above)).unwrap_or(Path::new(""));
        }
        let originals: HashMap<_, _> =
            self.0.iter().filter_map(|input| Some((input.real.as_ref()?, &input.path))).collect();
        let mut taken = HashMap::new();
        let place = |(input, path): (&PathBuf, &PathBuf)| {
            let below = path.components().skip(shared[&path.file_name()].components().count());
            let output =
                folder.join(below.filter(|part| matches!(part, Component::Normal(_))).collect::<PathBuf>());
            if let Some(original) = originals.get(&resolved(&output)) {
                let cause =
                    format!("it would be overwritten; choose another folder than {}", folder.display());
                return Err(FileError::new(original, cause));
            }
            match taken.insert(output.clone(), input.clone()) {
                None => Ok(output),
                Some(other) => {
                    let (other, output) = (other.display(), output.display());
                    Err(FileError::new(
                        input,
                        format!("it and {other} would both be written to {output}; rename one"),
                    ))
                }
            }
        };
        self.0.iter().map(|input| &input.path).zip(&paths).map(place).collect()
    }

    /// A run is replaced as a whole, so no input may be in it, and none of `others`.
    pub(super) fn keep_out_of(&self, run: &Path, others: &[&Path]) -> Result<(), FileError> {
        let inputs = self.0.iter().filter_map(|input| Some((&*input.path, input.real.clone()?)));
        let inside = resolved(run);
        match inputs
            .chain(others.iter().map(|&path| (path, resolved(path))))
            .find(|(_, real)| real.starts_with(&inside))
        {
            Some((path, _)) => Err(FileError::new(
                path,
                format!("the run {} would replace it; choose another name", run.display()),
            )),
            None => Ok(()),
        }
    }
}

/// The whole path, with the name that the file has as text.
fn as_text(input: &Path) -> PathBuf {
    let mut path = resolved(input.parent().unwrap_or(input)).join(input.file_name().unwrap_or_default());
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bc")) {
        path.set_extension("ll");
    }
    path
}

/// What `path` will be once its folders are made: whole, and without links or `..`.
fn resolved(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in path::absolute(Path::new(".").join(path)).as_deref().unwrap_or(path).components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
}
