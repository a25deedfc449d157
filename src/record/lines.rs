//! A run's attachments, which hold one JSON value a line.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::data::FileError;
use crate::store::{Attachment, Stored};

pub(super) fn lines_of<T: DeserializeOwned>(
    run: &Stored,
    attachment: Attachment,
) -> Result<Vec<T>, FileError> {
    parsed(&run.attachment(attachment)?, Path::new(<&str>::from(attachment)))
}

pub(super) fn parsed<T: DeserializeOwned>(text: &str, file: &Path) -> Result<Vec<T>, FileError> {
    let lines = text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty());
    lines
        .map(|(index, line)| {
            serde_json::from_str(line).map_err(|cause| FileError::at(file, index + 1, cause))
        })
        .collect()
}

pub(super) fn to_lines<T: Serialize>(values: impl IntoIterator<Item = T>) -> Vec<u8> {
    let lines = values.into_iter().filter_map(|value| serde_json::to_vec(&value).ok());
    lines.flat_map(|line| line.into_iter().chain([b'\n'])).collect()
}
