//! A variant as `reasons!` sees it, built at compile time.

use super::kind::{Better, Category, Form, Kind, Merge, Outcome};

/// What matters of one attribute of a variant.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum Attribute {
    Doc(&'static str),
    Cfg(bool),
    Other,
}

/// Each method from `accepted` to `measure` is one of the tags that may follow a variant's name.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    attributes: &'static [Attribute],
    former_names: &'static [&'static str],
    outcome: Outcome,
    category: (Category, Option<&'static str>),
    form: Form,
}

impl Declaration {
    pub const fn new(attributes: &'static [Attribute], former_names: &'static [&'static str]) -> Self {
        let category = (Category::Other, None);
        Self { attributes, former_names, outcome: Outcome::Note, category, form: Form::Sum }
    }

    pub const fn accepted(self) -> Self {
        Self { outcome: Outcome::Accepted, ..self }
    }

    pub const fn rejected(self) -> Self {
        Self { outcome: Outcome::Rejected, ..self }
    }

    pub const fn note(self) -> Self {
        self
    }

    pub const fn max(self) -> Self {
        Self { form: Form::Max, ..self }
    }

    pub const fn timer(self) -> Self {
        Self { form: Form::Timer, ..self }
    }

    pub const fn histogram(self) -> Self {
        Self { form: Form::Histogram, ..self }
    }

    pub const fn measure(self) -> Self {
        Self { form: Form::Measure(Better::Less), ..self }
    }

    pub const fn higher(self) -> Self {
        assert!(matches!(self.form, Form::Measure(_)), "only a measure takes `higher`");
        Self { form: Form::Measure(Better::More), ..self }
    }

    pub const fn in_category(self, category: (Category, Option<&'static str>)) -> Self {
        Self { category, ..self }
    }

    /// The `N` variants that no `#[cfg]` has removed.
    pub const fn enabled<const N: usize>(mut written: &[Self]) -> [Self; N] {
        let (mut enabled, mut length) = ([Self::new(&[], &[]); N], 0);
        while let [first, rest @ ..] = written {
            if first.is_enabled() {
                assert!(length < N, "reasons! sees a variant's #[cfg] only if it is written out as such");
                enabled[length] = *first;
                length += 1;
            }
            written = rest;
        }
        enabled
    }

    /// Which variants are plain sums, and so live in a thread's cells.
    pub const fn sums<const N: usize>(declared: &[Self; N]) -> [bool; N] {
        let (mut sums, mut index) = ([false; N], 0);
        while index < N {
            sums[index] = matches!(declared[index].form, Form::Sum);
            index += 1;
        }
        sums
    }

    const fn is_enabled(&self) -> bool {
        let mut attributes = self.attributes;
        while let [first, rest @ ..] = attributes {
            if matches!(first, Attribute::Cfg(false)) {
                return false;
            }
            attributes = rest;
        }
        true
    }

    pub(super) fn to_kind(self, pass: &'static str, name: &'static str) -> Kind {
        let mut lines = self.attributes.iter().filter_map(|attribute| match attribute {
            Attribute::Doc(line) => Some(line.strip_prefix(' ').unwrap_or(line)),
            _ => None,
        });
        let summary: Vec<_> = lines.by_ref().map(str::trim).take_while(|line| !line.is_empty()).collect();
        // `rejected("budget")` is the shared category, not a second one of that name.
        let shared = self.category.1.and_then(|own| own.parse().ok());
        Kind {
            pass,
            name,
            description: summary.join(" "),
            explanation: lines.collect::<Vec<_>>().join("\n"),
            outcome: self.outcome,
            category: shared.unwrap_or(self.category.0),
            merge: if self.form == Form::Max { Merge::Max } else { Merge::Sum },
            own_category: self.category.1.filter(|_| shared.is_none()),
            former_names: self.former_names,
            form: self.form,
        }
    }
}
