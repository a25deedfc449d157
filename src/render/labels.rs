//! The labels of a group of counts, as cells and as fields.

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use super::page::Cell;
use crate::Outcome;
use crate::model::group::{Key, Labels};
use crate::names::symbol;

/// One cell for each key, for people.
pub(super) fn label_cells(keys: &[Key], labels: &Labels) -> Vec<Cell> {
    let cell = |&key| match (key, labels.get(key)) {
        (Key::Category, _) if labels.outcome != Some(Outcome::Rejected) && keys[0] != Key::Category => {
            Cell::default()
        }
        (_, None) => Cell::plain("(none)"),
        (Key::Function | Key::Callee, Some(name)) => Cell::code(symbol::short(&name)),
        (Key::Program | Key::Unit | Key::File, Some(path)) => Cell::code(path),
        (Key::Outcome, Some(text)) => Cell::of_outcome(labels.outcome, text),
        (_, Some(text)) => Cell::plain(text),
    };
    keys.iter().map(cell).collect()
}

/// One cell for each of `field_names`'s columns, as the compiler wrote it.
pub(super) fn raw_cells(keys: &[Key], labels: &Labels) -> Vec<Cell> {
    fields(keys, labels).into_iter().map(|(_, value)| Cell::plain(value.unwrap_or_default())).collect()
}

pub(super) fn field_names(keys: &[Key]) -> impl Iterator<Item = &'static str> + use<> {
    fields(keys, &Labels::default()).into_iter().map(|(name, _)| name)
}

/// For machines, a kind and its finer reason are two fields.
pub(super) fn fields(keys: &[Key], labels: &Labels) -> Vec<(&'static str, Option<String>)> {
    let fields = |&key| match key {
        Key::Kind => vec![("kind", labels.kind.clone()), ("detail", labels.detail.clone())],
        _ => vec![(key.into(), labels.get(key))],
    };
    keys.iter().flat_map(fields).collect()
}

/// A group as JSON: its labels, then the fields of `T`.
#[derive(Serialize)]
pub(super) struct Labelled<T> {
    #[serde(flatten, serialize_with = "as_map")]
    pub(super) labels: Vec<(&'static str, Option<String>)>,
    #[serde(flatten)]
    pub(super) figures: T,
}

fn as_map<S: Serializer>(fields: &[(&str, Option<String>)], to: S) -> Result<S::Ok, S::Error> {
    let mut map = to.serialize_map(None)?;
    fields.iter().try_for_each(|(name, value)| map.serialize_entry(name, value))?;
    map.end()
}
