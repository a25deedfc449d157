//! The settings that `--config`, `--set` and `--sweep` give.

use std::path::Path;

use super::error::DriveError;
use crate::data::FileError;
use crate::passes::Config;

/// The file's settings, with each `KEY=VALUE` on top.
pub(crate) fn config(file: Option<&Path>, changes: &[String]) -> Result<Config, DriveError> {
    let mut config = Config::default();
    if let Some(path) = file {
        config = Config::from_yaml(&crate::compilers::reading::read_argument(path)?)
            .map_err(|error| FileError { line: error.line, ..FileError::new(path, error.cause) })?;
    }
    for text in changes {
        let form = || DriveError::Form { flag: "--set", text: text.clone(), form: "KEY=VALUE" };
        let (key, value) = text.split_once('=').ok_or_else(form)?;
        config.set(key, value).map_err(DriveError::of("--set"))?;
    }
    Ok(config)
}

/// Several values of one setting, each with the settings that it makes.
pub(crate) struct Sweep {
    pub(crate) values: Vec<String>,
    pub(super) configs: Vec<Config>,
}

impl Sweep {
    /// `text` is `KEY=VALUE,VALUE`. A comma inside brackets belongs to its value.
    pub(crate) fn new(base: &Config, text: &str) -> Result<Self, DriveError> {
        let form =
            || DriveError::Form { flag: "--sweep", text: text.to_owned(), form: "KEY=VALUE,VALUE,..." };
        let (key, list) = text.split_once('=').ok_or_else(form)?;
        let mut depth = 0;
        let values = list.split(|c| {
            depth += i32::from(c == '[') - i32::from(c == ']');
            c == ',' && depth == 0
        });
        let values: Vec<String> = values.map(|value| value.trim().to_owned()).collect();
        if values.iter().any(String::is_empty) {
            return Err(form());
        }
        let with = |value: &String| {
            let mut config = base.clone();
            config.set(key, value).map(|()| config).map_err(DriveError::of("--sweep"))
        };
        Ok(Self { configs: values.iter().map(with).collect::<Result<_, _>>()?, values })
    }
}
