//! What the lines `kind`, `histogram` and `timer` declare.

use std::str::FromStr;

use super::line;
use crate::data::Kind;
use crate::registry::Samples;
use crate::{Category, Distribution};

/// `known`, with what the line says of it.
pub(crate) fn amended(mut known: Kind, line: line::Kind) -> Result<Kind, String> {
    known.outcome = word(line.outcome, "outcome", "accepted, rejected or note")?.unwrap_or(known.outcome);
    known.merge = word(line.merge, "merge", "sum or max")?.unwrap_or(known.merge);
    known.better = word(line.better, "direction", "less or more")?.or(known.better);
    if let Some(name) = line.category.filter(|name| !name.is_empty()) {
        let shared = name.parse().ok();
        known.category = shared.unwrap_or(Category::Other);
        known.own_category = shared.is_none().then_some(name);
    }
    Ok(Kind {
        description: line.description.unwrap_or(known.description),
        cure: line.cure.unwrap_or(known.cure),
        former_names: line.former_names.unwrap_or(known.former_names),
        ..known
    })
}

pub(crate) fn distribution(line: line::Samples, is_timer: bool) -> Result<Distribution, String> {
    let buckets = line.buckets.unwrap_or_default();
    let (sum, min, max) = match (line.sum, line.min, line.max) {
        (Some(sum), Some(min), Some(max)) => (sum, min, max),
        (sum, ..) if buckets.is_empty() => (sum.unwrap_or(0), 0, 0),
        _ => return Err("samples need a `sum`, a `min` and a `max`".to_owned()),
    };
    let self_time = if is_timer { line.self_time.unwrap_or(sum) } else { 0 };
    let samples = Samples::from_buckets(buckets, sum, self_time, min, max);
    Ok(Distribution {
        samples: samples.ok_or("its buckets do not fit its `sum`, `min` and `max`")?,
        pass: line.pass,
        kind: line.kind,
        description: line.description.unwrap_or_default(),
        former_names: line.former_names.unwrap_or_default(),
        is_timer,
    })
}

fn word<T: FromStr>(text: Option<String>, field: &str, choices: &str) -> Result<Option<T>, String> {
    text.map(|text| text.parse().map_err(|_| format!("`{text:.40}` is no {field}: use {choices}")))
        .transpose()
}
