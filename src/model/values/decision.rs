//! One decision, as it was emitted.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::data::function::Text;
use crate::data::{Kind, KindId, Origin, Place, Unit, UnitId};
use crate::{Location, Outcome};

/// One event of a kind, or several equal ones.
#[derive(Clone)]
pub struct Decision {
    pub(crate) reason: Arc<Reason>,
    pub(crate) unit: Arc<UnitInfo>,
    pub(crate) function: Text,
    pub(crate) callee: Text,
    /// Where the compiler put it, and where its site is.
    pub(crate) at: Place<Text>,
    pub(crate) site_at: Place<Text>,
    pub(crate) message: Text,
    pub(crate) args: Arc<[Argument]>,
    pub(crate) chain: Vec<Step>,
    pub(crate) count: u64,
    pub(crate) hotness: Option<u64>,
}

/// A kind, and the compiler that has it.
#[derive(Debug)]
pub(crate) struct Reason {
    pub(crate) id: KindId,
    pub(crate) kind: Kind,
    pub(crate) origin: Origin,
}

#[derive(Debug)]
pub(crate) struct UnitInfo {
    pub(crate) id: UnitId,
    pub(crate) name: String,
    pub(crate) is_link_time: bool,
}

/// A figure or name behind a decision, and the place that it points at.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Argument {
    pub(crate) key: Text,
    pub(crate) value: Text,
    #[serde(skip_serializing_if = "Place::is_unknown", serialize_with = "spelt")]
    pub(crate) at: Place<Text>,
}

/// A function through which a site was inlined, and where it was called.
#[derive(Clone, Serialize)]
pub(crate) struct Step {
    pub(crate) function: Text,
    #[serde(skip_serializing_if = "Place::is_unknown", serialize_with = "spelt")]
    pub(crate) at: Place<Text>,
}

/// A place as three fields.
#[derive(Serialize)]
pub(super) struct PlaceFields<'p> {
    pub(super) file: Option<&'p str>,
    pub(super) line: Option<u32>,
    column: Option<u32>,
}

impl Decision {
    pub(crate) fn arg(&self, key: &str) -> Option<&str> {
        self.args.iter().find(|arg| *arg.key == *key).map(|arg| &*arg.value)
    }

    /// The pass that decided.
    pub fn pass(&self) -> &str {
        &self.reason.pass
    }

    /// The kind's name.
    pub fn kind(&self) -> &str {
        &self.reason.name
    }

    /// The kind's outcome.
    pub fn outcome(&self) -> Outcome {
        self.reason.outcome
    }

    /// The compilation that it was part of.
    pub fn unit(&self) -> &str {
        &self.unit.name
    }

    /// The function that it is in.
    pub fn function(&self) -> Option<&str> {
        known(&self.function)
    }

    /// The function that is called there.
    pub fn callee(&self) -> Option<&str> {
        known(&self.callee)
    }

    /// Where the compiler put it.
    pub fn location(&self) -> Option<Location> {
        self.at.location()
    }

    /// The compiler's own words.
    pub fn message(&self) -> Option<&str> {
        known(&self.message)
    }

    /// The figures and names behind it, by their keys.
    pub fn args(&self) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
        self.args.iter().map(|arg| (&*arg.key, Cow::Borrowed(&*arg.value)))
    }

    /// How often it was emitted.
    pub fn count(&self) -> u64 {
        self.count
    }
}

impl Serialize for Decision {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'d> {
            origin: String,
            unit: &'d str,
            pass: &'d str,
            kind: &'d str,
            detail: Option<&'d str>,
            outcome: &'static str,
            category: &'d str,
            function: Option<&'d str>,
            callee: Option<&'d str>,
            #[serde(flatten)]
            at: PlaceFields<'d>,
            count: u64,
            hotness: Option<u64>,
            message: Option<&'d str>,
            args: &'d [Argument],
            chain: &'d [Step],
        }
        let fields = Fields {
            origin: self.reason.origin.label(),
            unit: self.unit(),
            pass: self.pass(),
            kind: self.kind(),
            detail: self.reason.detail.as_deref(),
            outcome: self.outcome().into(),
            category: self.reason.category_name(),
            function: self.function(),
            callee: self.callee(),
            at: self.at.fields(),
            count: self.count,
            hotness: self.hotness,
            message: self.message(),
            args: &self.args,
            chain: &self.chain,
        };
        fields.serialize(to)
    }
}

impl fmt::Debug for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Decision({}: {}.{})", self.at, self.pass(), self.kind())
    }
}

impl std::ops::Deref for Reason {
    type Target = Kind;

    fn deref(&self) -> &Kind {
        &self.kind
    }
}

impl UnitInfo {
    pub(super) fn new(id: UnitId, unit: &Unit) -> Self {
        Self { id, name: unit.name.clone(), is_link_time: unit.link_time }
    }
}

impl Place<Text> {
    pub(crate) fn is_unknown(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn location(&self) -> Option<Location> {
        known(&self.file).map(|file| Location::new(file, self.line, self.column))
    }

    pub(super) fn fields(&self) -> PlaceFields<'_> {
        let [line, column] = [self.line, self.column].map(|number| (number != 0).then_some(number));
        PlaceFields { file: known(&self.file), line, column }
    }
}

pub(super) fn known(text: &str) -> Option<&str> {
    (!text.is_empty()).then_some(text)
}

fn spelt<S: Serializer>(at: &Place<Text>, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&format_args!("{}:{}:{}", at.file, at.line, at.column))
}
