//! One line of a dump, parsed. docs/dump-format.md lists the fields.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

/// A file, a line and a column.
pub(crate) type At = (String, u32, u32);

pub(crate) enum Line<'t> {
    Dump(Header),
    Compiler(Compiler),
    Kind(Kind),
    Decision(Decision<'t>),
    Histogram(Samples),
    Timer(Samples),
    Count(Part),
    Samples(Samples),
    Discard(Discard),
    Chance(Chance),
    End,
    Crash,
    Unknown(String),
}

#[derive(Deserialize)]
pub(crate) struct Header {
    pub(crate) format: u64,
    pub(crate) directory: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Compiler {
    pub(crate) name: Option<String>,
    pub(crate) version: Option<String>,
    pub(crate) options: Option<Vec<String>>,
}

#[derive(Deserialize)]
pub(crate) struct Kind {
    pub(crate) pass: String,
    pub(crate) kind: String,
    pub(crate) outcome: Option<String>,
    pub(crate) category: Option<String>,
    pub(crate) merge: Option<String>,
    pub(crate) better: Option<String>,
    pub(crate) description: Option<String>,
    pub(crate) cure: Option<String>,
    pub(crate) former_names: Option<Vec<String>>,
    pub(crate) count: Option<u128>,
}

#[derive(Deserialize)]
pub(crate) struct Decision<'t> {
    #[serde(borrow)]
    pub(crate) pass: Cow<'t, str>,
    #[serde(borrow)]
    pub(crate) kind: Cow<'t, str>,
    pub(crate) unit: Option<String>,
    pub(crate) function: Option<String>,
    pub(crate) callee: Option<String>,
    pub(crate) at: Option<At>,
    pub(crate) start: Option<At>,
    pub(crate) site: Option<u32>,
    pub(crate) chain: Option<Vec<(String, Option<At>)>>,
    #[serde(borrow)]
    pub(crate) args: Option<Vec<(String, &'t RawValue)>>,
    pub(crate) message: Option<String>,
    pub(crate) hotness: Option<u64>,
    pub(crate) scopes: Option<Vec<u64>>,
    pub(crate) chances: Option<Vec<String>>,
}

#[derive(Deserialize)]
pub(crate) struct Samples {
    pub(crate) pass: String,
    pub(crate) kind: String,
    pub(crate) description: Option<String>,
    pub(crate) former_names: Option<Vec<String>>,
    pub(crate) unit: Option<String>,
    pub(crate) function: Option<String>,
    pub(crate) buckets: Option<Vec<(u64, u64)>>,
    pub(crate) sum: Option<u128>,
    #[serde(rename = "self")]
    pub(crate) self_time: Option<u128>,
    pub(crate) min: Option<u64>,
    pub(crate) max: Option<u64>,
}

/// What one unit or function has of a kind's count.
#[derive(Deserialize)]
pub(crate) struct Part {
    pub(crate) pass: String,
    pub(crate) kind: String,
    pub(crate) unit: Option<String>,
    pub(crate) function: Option<String>,
    pub(crate) count: Option<u128>,
}

#[derive(Deserialize)]
pub(crate) struct Discard {
    pub(crate) scope: u64,
}

/// One call of `allow` under a bisection.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Chance {
    pub(crate) name: String,
    pub(crate) unit: Option<String>,
    pub(crate) function: Option<String>,
}

impl<'t> Line<'t> {
    /// The type is read first: serde's tagged enums hold neither 128 bits nor a number's own digits.
    pub(crate) fn parse(text: &'t [u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Tag {
            r#type: String,
        }
        if !text.trim_ascii_start().starts_with(b"{") {
            return Err("it is no JSON object".to_owned());
        } else if text.starts_with(br#"{"type":"decision","#) {
            return fields(text).map(Self::Decision);
        }
        let Tag { r#type } = fields(text)?;
        match &*r#type.to_ascii_lowercase() {
            "dump" => fields(text).map(Self::Dump),
            "compiler" => fields(text).map(Self::Compiler),
            "kind" => fields(text).map(Self::Kind),
            "decision" => fields(text).map(Self::Decision),
            "histogram" => fields(text).map(Self::Histogram),
            "timer" => fields(text).map(Self::Timer),
            "count" => fields(text).map(Self::Count),
            "samples" => fields(text).map(Self::Samples),
            "discard" => fields(text).map(Self::Discard),
            "chance" => fields(text).map(Self::Chance),
            "end" => Ok(Self::End),
            "crash" => Ok(Self::Crash),
            _ => Ok(Self::Unknown(r#type)),
        }
    }
}

fn fields<'t, T: Deserialize<'t>>(text: &'t [u8]) -> Result<T, String> {
    serde_json::from_slice(text).map_err(|error| match error.is_eof() {
        true => "it is cut short".to_owned(),
        false => format!("{:.200}", error.to_string().replace(" at line 1 column ", " at column ")),
    })
}

/// An argument's value: a string's content, and anything else as it is written.
pub(crate) fn text(value: &RawValue) -> Cow<'_, str> {
    serde_json::from_str::<String>(value.get()).map_or(value.get().into(), Cow::Owned)
}
