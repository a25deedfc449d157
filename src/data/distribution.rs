//! A timer or histogram as the manifest holds it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Distribution;
use crate::registry::Samples;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
pub(crate) struct Stored(pub(crate) Distribution);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Written {
    pass: String,
    kind: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    description: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    former_names: Vec<String>,
    sum: u128,
    /// Only a timer has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    self_time: Option<u128>,
    min: u64,
    max: u64,
    /// From a bucket's lowest value to its count.
    buckets: BTreeMap<u64, u64>,
}

impl From<Stored> for Written {
    fn from(Stored(all): Stored) -> Self {
        Self {
            sum: all.sum().to_u128(),
            self_time: all.self_time().map(|time| time.to_u128()),
            min: all.min().unwrap_or(0),
            max: all.max().unwrap_or(0),
            buckets: all.buckets().collect(),
            pass: all.pass,
            kind: all.kind,
            description: all.description,
            former_names: all.former_names,
        }
    }
}

impl TryFrom<Written> for Stored {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let Written { pass, kind, description, former_names, sum, self_time, min, max, buckets } = written;
        let samples = Samples::from_buckets(buckets, sum, self_time.unwrap_or(0), min, max)
            .ok_or_else(|| format!("the buckets of {pass}.{kind} do not fit its extremes"))?;
        Ok(Self(Distribution {
            pass,
            kind,
            description,
            is_timer: self_time.is_some(),
            former_names,
            samples,
        }))
    }
}
