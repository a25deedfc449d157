//! The passes' settings: a preset, overridden by a file and by single keys, in any order.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_yaml::Value;

use super::{inline, regions};
use crate::data::yaml;

/// The settings of all passes. `docs/inlining.md` and `docs/regions.md` list the keys.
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
            config
                .set_value(&key, value)
                .map_err(|cause| ConfigError { line: line_of(text, &key), cause })?;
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

    /// Has the inliner ask `policy` which calls are worth inlining, in place of its formula.
    pub fn set_policy<P: inline::Policy + RefUnwindSafe + 'static>(&mut self, policy: P) {
        let name = std::any::type_name::<P>();
        self.settings.inline.own_policy = Some(inline::OwnPolicy { name, policy: Arc::new(policy) });
    }

    /// `key=value` for each setting that differs from the default.
    pub fn changes(&self) -> Vec<String> {
        let pairs = leaves(self.settings.to_value()).into_iter().zip(leaves(Settings::default().to_value()));
        pairs
            .filter(|(now, usual)| now != usual)
            .map(|((key, value), _)| format!("{key}={}", spell(&value)))
            .chain(self.settings.inline.own_policy.iter().map(|own| format!("inline.policy={}", own.name)))
            .collect()
    }

    /// Each name of a call in the settings: its setting, the argument that decisions about it have, and itself.
    #[cfg(feature = "cli")]
    pub(crate) fn named_calls(&self) -> impl Iterator<Item = (&'static str, &'static str, &str)> {
        let inline = &self.settings.inline;
        let hints = inline.hints.iter().map(|name| ("inline.hints", "hint", name.as_str()));
        hints.chain(inline.forbid.iter().map(|name| ("inline.forbid", "forbid", name.as_str())))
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
        let mut settings =
            Settings::resolve(&overrides).map_err(|cause| format!("{key} cannot be `{shown}`: {cause}"))?;
        settings.inline.own_policy = self.settings.inline.own_policy.take();
        (self.settings, self.overrides) = (settings, overrides);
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

/// The message for a name that is none of `known`. It offers one that is near, or else all if they are few.
pub(super) fn unknown(what: &str, name: &str, known: &[impl AsRef<str>]) -> String {
    const FEW: usize = 12;
    let known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
    let typed = last_part(name).to_lowercase();
    let distance = |known: &str| strsim::damerau_levenshtein(&typed, last_part(known));
    let nearest = known.iter().min_by_key(|known| (distance(known), strsim::levenshtein(name, known)));
    let advice = match nearest.filter(|known| distance(known) <= typed.len().div_ceil(4)) {
        Some(near) => format!("Did you mean `{near}`?"),
        None if known.len() <= FEW => format!("There are {}", known.join(", ")),
        None => "`optstat opt --print-config` lists them".to_owned(),
    };
    format!("there is no {what} `{}`. {advice}", name.escape_debug())
}

fn last_part(key: &str) -> &str {
    key.rsplit('.').next().unwrap_or_default()
}

/// The line of a dotted key: that of its last part, looking for each part after the one before.
fn line_of(text: &str, key: &str) -> Option<usize> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    let mut keys = text.lines().zip(1..).flat_map(|(line, number)| {
        let code = line.split('#').next().unwrap_or_default();
        let before_colons = code.rsplit_once(':').into_iter().flat_map(|(before, _)| before.split(':'));
        let written = before_colons.filter_map(|piece| piece.rsplit(['{', ',']).next());
        written
            .flat_map(|key| key.split('.'))
            .map(move |part| (part.trim_matches(|c| !is_in_word(c)), number))
    });
    let lines =
        key.split('.').map(|part| keys.find(|found| found.0 == part.trim_matches(|c| !is_in_word(c))));
    lines.map_while(|found| Some(found?.1)).last()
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
        // A terminal acts on some characters that YAML lets stand, and a list is cut at a bare comma.
        Value::String(text) if !text.chars().all(|c| c.is_alphanumeric() || " _-.:/<>".contains(c)) => {
            let escaped = text.chars().map(|c| match c {
                '"' | '\\' => format!("\\{c}"),
                _ if c.is_alphanumeric() || matches!(c, ' '..='~') || c > '\u{ffff}' => c.to_string(),
                _ => format!("\\u{:04X}", u32::from(c)),
            });
            format!("\"{}\"", escaped.collect::<String>())
        }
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
