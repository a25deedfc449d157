//! Arguments and chains as JSON: the one form in which they are stored, and printed for programs.

use std::borrow::Cow;

use serde::{Deserialize, Serialize, Serializer};

use super::strings::{Arg, Args, Chain, Place, Step, Strings};

#[derive(Serialize, Deserialize)]
struct WrittenArg<'t, At> {
    #[serde(borrow)]
    key: Cow<'t, str>,
    #[serde(borrow)]
    value: Cow<'t, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<At>,
}

#[derive(Serialize, Deserialize)]
struct WrittenStep<'t, At> {
    #[serde(borrow)]
    function: Cow<'t, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<At>,
}

/// `file:line:column`.
struct Spelt<'t>(Place<&'t str>);

/// A list, with the strings that it lives in.
#[derive(Clone, Copy)]
pub(crate) struct Json<'s, List>(pub(crate) &'s Strings, pub(crate) List);

impl Strings {
    pub(crate) fn parse_args(&mut self, json: &str) -> serde_json::Result<Args> {
        let written: Vec<WrittenArg<String>> = serde_json::from_str(json)?;
        let arg = |arg: WrittenArg<_>| Arg { at: self.parse_place(arg.at), ..self.arg(&arg.key, &arg.value) };
        let args: Vec<_> = written.into_iter().map(arg).collect();
        Ok(self.intern_args(&args))
    }

    pub(crate) fn parse_chain(&mut self, json: &str) -> serde_json::Result<Chain> {
        let written: Vec<WrittenStep<String>> = serde_json::from_str(json)?;
        let step = |step: WrittenStep<_>| Step {
            function: self.intern(&step.function),
            at: self.parse_place(step.at),
        };
        let steps: Vec<_> = written.into_iter().map(step).collect();
        Ok(self.intern_chain(&steps))
    }

    fn parse_place(&mut self, text: Option<String>) -> Place {
        let place = |text: String| {
            let mut parts = text.rsplitn(3, ':');
            let (column, line) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
            Some(Place { file: self.intern(parts.next()?), line, column })
        };
        text.and_then(place).unwrap_or_default()
    }

    fn spelt(&self, place: Place) -> Option<Spelt<'_>> {
        (place != Place::default()).then(|| Spelt(self.place(place)))
    }
}

impl Serialize for Json<'_, Args> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Self(strings, args) = *self;
        to.collect_seq(strings[args].iter().map(|&arg| Json(strings, arg)))
    }
}

impl Serialize for Json<'_, Arg> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Self(strings, Arg { key, value, at }) = *self;
        WrittenArg { key: strings[key].into(), value: strings.text(value), at: strings.spelt(at) }
            .serialize(to)
    }
}

impl Serialize for Json<'_, Chain> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Self(strings, chain) = *self;
        let steps = strings[chain].iter();
        to.collect_seq(
            steps.map(|step| WrittenStep {
                function: strings[step.function].into(),
                at: strings.spelt(step.at),
            }),
        )
    }
}

impl Serialize for Spelt<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&self.0)
    }
}
