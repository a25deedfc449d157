//! The passes' settings: a preset, overridden by a file and by single keys, in any order.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_yaml::Value;

use super::{inline, regions};
use crate::run::yaml;

/// The settings of all passes. `docs/passes.md` lists the keys.
///
/// ```
/// let mut config = optstat::passes::Config::default();
/// config.set("inline.max-weight", "2.5")?;
/// assert_eq!(config.changes(), ["inline.max-weight=2.5"]);
/// # Ok::<(), optstat::passes::ConfigError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Config {
    overrides: Vec<(String, Value)>,
    pub(super) settings: Settings,
}

/// A list of passes, a key or a value that makes no sense.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
#[non_exhaustive]
pub struct ConfigError {
    /// The line of the YAML text, from 1.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Settings {
    pub(super) inline: inline::Options,
    pub(super) regions: regions::Options,
}

impl Config {
    /// Reads a config file's text: a map for each pass.
    pub fn from_yaml(text: &str) -> Result<Self, ConfigError> {
        let document: Value = yaml::parse(Path::new(""), text)
            .map_err(|error| ConfigError { line: error.line, cause: error.cause })?;
        if !document.is_mapping() && !document.is_null() {
            return Err(ConfigError { line: Some(1), cause: "expected a map such as `inline:`".into() });
        }
        let mut config = Self::default();
        for (key, value) in leaves(document) {
            let last = key.rsplit('.').next().unwrap_or_default();
            let names_key = |line: &str| line.split('#').next().is_some_and(|code| code.contains(last));
            let line = text.lines().position(names_key).map(|index| index + 1);
            config.set_value(&key, value).map_err(|cause| ConfigError { line, cause })?;
        }
        Ok(config)
    }

    /// Sets one key, such as `inline.max-weight`, to a value written as YAML. After an error
    /// nothing has changed.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), ConfigError> {
        yaml::check_limits(value).map_err(|(_, cause)| ConfigError::new(cause))?;
        let value = serde_yaml::from_str(value).unwrap_or_else(|_| value.into());
        self.set_value(key, value).map_err(ConfigError::new)
    }

    /// `key=value` for each setting that differs from the default.
    pub fn changes(&self) -> Vec<String> {
        let pairs = leaves(self.settings.to_value()).into_iter().zip(leaves(Settings::default().to_value()));
        pairs
            .filter(|(now, usual)| now != usual)
            .map(|((key, value), _)| format!("{key}={}", spell(&value)))
            .collect()
    }

    fn set_value(&mut self, written: &str, value: Value) -> Result<(), String> {
        let keys: Vec<String> = leaves(self.settings.to_value()).into_iter().map(|entry| entry.0).collect();
        let wanted = written.trim().to_lowercase().replace('_', "-");
        let key = if wanted == "preset" { PRESET.to_owned() } else { wanted };
        if value.is_null() && keys.iter().any(|known| known.starts_with(&format!("{key}."))) {
            return Ok(());
        }
        if !keys.contains(&key) {
            return Err(unknown("setting", written, &keys));
        }
        let shown = spell(&value);
        let mut overrides = self.overrides.clone();
        overrides.push((key.clone(), value));
        self.settings =
            Settings::resolve(&overrides).map_err(|cause| format!("{key} cannot be `{shown}`: {cause}"))?;
        self.overrides = overrides;
        Ok(())
    }
}

/// Every setting in force, as [`Config::from_yaml`] reads it.
impl fmt::Display for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (pass, settings) in self.settings.to_value().as_mapping().into_iter().flatten() {
            writeln!(f, "{}:", spell(pass))?;
            for (key, value) in leaves(settings.clone()) {
                writeln!(f, "  {key}: {}", spell(&value))?;
            }
        }
        Ok(())
    }
}

const PRESET: &str = "inline.preset";

impl Settings {
    /// The last preset named, with every other override on top.
    fn resolve(overrides: &[(String, Value)]) -> Result<Self, String> {
        let preset =
            overrides.iter().rfind(|(key, _)| key == PRESET).map(|(_, name)| spell(name).to_lowercase());
        let preset = preset.map(|name| serde_yaml::from_value(name.into())).transpose();
        let preset: inline::Preset = preset.map_err(|error| error.to_string())?.unwrap_or_default();
        let base = Self { inline: inline::Options::of(preset), ..Self::default() };
        let mut tree = base.to_value();
        for (key, value) in overrides.iter().filter(|(key, _)| key != PRESET) {
            let slot = key.split('.').fold(&mut tree, |tree, part| &mut tree[part]);
            *slot = match value {
                Value::String(word) if slot.is_bool() => as_bool(word).map_or(value.clone(), Value::Bool),
                Value::String(word) if slot.is_number() => {
                    serde_yaml::from_str(word).unwrap_or(value.clone())
                }
                Value::String(_) if slot.is_sequence() => Value::Sequence(vec![value.clone()]),
                _ => value.clone(),
            };
        }
        let settings: Self = serde_yaml::from_value(tree).map_err(|error| error.to_string())?;
        settings.inline.check()?;
        Ok(settings)
    }

    fn to_value(&self) -> Value {
        // Plain structs of numbers, strings and lists always convert.
        serde_yaml::to_value(self).unwrap_or_default()
    }
}

impl ConfigError {
    pub(super) fn new(cause: String) -> Self {
        Self { line: None, cause }
    }
}

/// The message for a name that is none of `known`, with the nearest one.
pub(super) fn unknown(what: &str, name: &str, known: &[impl AsRef<str>]) -> String {
    let distance = |known: &&str| {
        let last = known.rsplit('.').next().unwrap_or_default();
        strsim::levenshtein(name, known).min(strsim::levenshtein(name, last))
    };
    let nearest = known.iter().map(AsRef::as_ref).min_by_key(distance).unwrap_or_default();
    format!("there is no {what} `{}`. Did you mean `{nearest}`?", name.escape_debug())
}

/// The values that are no maps, each under its dotted path.
fn leaves(tree: Value) -> Vec<(String, Value)> {
    let Value::Mapping(map) = tree else { return Vec::new() };
    let entries = map.into_iter().flat_map(|(key, value)| match (spell(&key), value) {
        (key, map @ Value::Mapping(_)) => {
            leaves(map).into_iter().map(|(k, v)| (format!("{key}.{k}"), v)).collect()
        }
        leaf => vec![leaf],
    });
    entries.collect()
}

fn spell(value: &Value) -> String {
    match value {
        Value::Sequence(items) => format!("[{}]", items.iter().map(spell).collect::<Vec<_>>().join(", ")),
        _ => serde_yaml::to_string(value).unwrap_or_default().trim_end().to_owned(),
    }
}

/// The spellings that YAML 1.1 had.
fn as_bool(word: &str) -> Option<bool> {
    match word.to_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}
