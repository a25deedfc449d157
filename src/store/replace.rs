//! Writing a file in one step: a reader finds the old bytes or the new.

use std::fs;
use std::io::Write;
use std::path::Path;

use crate::data::FileError;

/// Makes the file's folder too, if that is missing.
pub(crate) fn replace_file(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let attempt = || {
        // Renaming over a device or a pipe, such as /dev/stdout, would remove it.
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return fs::write(path, bytes);
        }
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // Made as any other file is, so that it gets the usual permissions.
        let mut file = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
        file.as_file_mut().write_all(bytes)?;
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    attempt().map_err(FileError::of(path))
}
