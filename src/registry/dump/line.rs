//! The lines of a dump, as docs/dump-format.md lists them. JSON is written here, so an embedder needs no serde.

use std::fmt::Write;

use crate::registry::UnitCounts;
use crate::{Count, Counter, Decision, Distribution, Frame, Location};

/// One JSON object. A field with nothing to say is left out.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Line(String);

impl Line {
    pub(super) fn new(of_type: &str) -> Self {
        Self(String::with_capacity(256) + "{").with("type", of_type)
    }

    pub(super) fn with(mut self, key: &str, value: impl Json) -> Self {
        if !value.is_void() {
            self.0 += if self.0.len() == 1 { "\"" } else { ",\"" };
            self.0 += key;
            self.0 += "\":";
            value.write(&mut self.0);
        }
        self
    }

    pub(super) fn finish(self) -> String {
        self.0 + "}\n"
    }
}

pub(super) fn kind(counter: &Counter) -> Line {
    Line::new("kind")
        .with("pass", &counter.pass)
        .with("kind", &counter.kind)
        .with("outcome", <&str>::from(counter.outcome))
        .with("category", counter.own_category.as_deref().unwrap_or(counter.category.into()))
        .with("merge", <&str>::from(counter.merge))
        .with("better", counter.better.map(<&str>::from))
        .with("description", &counter.description)
        .with("cure", &counter.cure)
        .with("former_names", &counter.former_names[..])
        .with("count", counter.count)
}

pub(super) fn distribution(spread: &Distribution) -> Line {
    let line = Line::new(if spread.is_timer { "timer" } else { "histogram" })
        .with("pass", &spread.pass)
        .with("kind", &spread.kind)
        .with("description", &spread.description)
        .with("former_names", &spread.former_names[..]);
    with_samples(line, spread)
}

/// The lines `count` and `samples` of a unit, each after the line that says that there is nothing.
pub(super) fn parts(unit: &UnitCounts) -> Vec<(Line, Line)> {
    let line = |of_type, pass: &str, kind: &str| {
        Line::new(of_type).with("pass", pass).with("kind", kind).with("unit", unit.name.as_deref())
    };
    let counted = |empty: Line, count: Count| (empty.clone(), empty.with("count", count));
    let counters = unit.snapshot.counters().iter().map(|it| {
        // A measure may also have been added to outside any function.
        let figures = unit
            .figures
            .iter()
            .filter(|(key, _)| it.better.is_some() && (key.1, key.2) == (&*it.pass, &*it.kind));
        (it, figures.fold(it.count, |rest, (_, &figure)| rest.checked_sub(figure).unwrap_or_default()))
    });
    let counters = counters
        .filter(|(_, rest)| *rest > 0)
        .map(|(it, rest)| counted(line("count", &it.pass, &it.kind), rest));
    let figures = unit.figures.iter().map(|((function, pass, kind), &figure)| {
        counted(line("count", pass, kind).with("function", &**function), figure.into())
    });
    let spreads = unit.snapshot.distributions().iter().filter(|it| it.count() > 0);
    let spreads = spreads.map(|it| {
        (line("samples", &it.pass, &it.kind), with_samples(line("samples", &it.pass, &it.kind), it))
    });
    counters.chain(figures).chain(spreads).collect()
}

fn with_samples(line: Line, spread: &Distribution) -> Line {
    line.with("sum", spread.sum())
        .with("self", spread.self_time())
        .with("min", spread.min())
        .with("max", spread.max())
        .with("buckets", &spread.buckets().collect::<Vec<_>>()[..])
}

pub(super) fn decision(decision: &Decision) -> Line {
    Line::new("decision")
        .with("pass", decision.kind.pass)
        .with("kind", decision.kind.name)
        .with("unit", &decision.unit)
        .with("function", &decision.function)
        .with("callee", &decision.callee)
        .with("at", &decision.location)
        .with("start", &decision.start)
        .with("site", (decision.site != 0).then_some(u64::from(decision.site)))
        .with("chain", &decision.chain[..])
        .with("args", &decision.args[..])
        .with("message", &decision.message)
        .with("hotness", decision.hotness)
}

pub(super) trait Json {
    fn write(&self, out: &mut String);

    fn is_void(&self) -> bool {
        false
    }
}

impl Json for str {
    fn write(&self, out: &mut String) {
        out.push('"');
        for character in self.chars() {
            match character {
                '"' | '\\' => out.extend(['\\', character]),
                '\0'..' ' => _ = write!(out, "\\u{:04x}", u32::from(character)),
                _ => out.push(character),
            }
        }
        out.push('"');
    }
}

impl Json for String {
    fn write(&self, out: &mut String) {
        self.as_str().write(out);
    }

    fn is_void(&self) -> bool {
        self.is_empty()
    }
}

impl Json for u64 {
    fn write(&self, out: &mut String) {
        Count::from(*self).write(out);
    }
}

impl Json for Count {
    fn write(&self, out: &mut String) {
        let _ = write!(out, "{self}");
    }
}

impl Json for Location {
    fn write(&self, out: &mut String) {
        (&self.file, u64::from(self.line), u64::from(self.column)).write(out);
    }
}

impl Json for Frame {
    fn write(&self, out: &mut String) {
        (&self.function, &self.location).write(out);
    }
}

impl<T: Json + ?Sized> Json for &T {
    fn write(&self, out: &mut String) {
        T::write(self, out);
    }

    fn is_void(&self) -> bool {
        T::is_void(self)
    }
}

impl<T: Json> Json for Option<T> {
    fn write(&self, out: &mut String) {
        match self {
            Some(value) => value.write(out),
            None => *out += "null",
        }
    }

    fn is_void(&self) -> bool {
        self.is_none()
    }
}

impl<T: Json> Json for [T] {
    fn write(&self, out: &mut String) {
        write_list(out, self.iter().map(|item| item as &dyn Json));
    }

    fn is_void(&self) -> bool {
        self.is_empty()
    }
}

impl<A: Json, B: Json> Json for (A, B) {
    fn write(&self, out: &mut String) {
        write_list(out, [&self.0 as &dyn Json, &self.1]);
    }
}

impl<A: Json, B: Json, C: Json> Json for (A, B, C) {
    fn write(&self, out: &mut String) {
        write_list(out, [&self.0 as &dyn Json, &self.1, &self.2]);
    }
}

fn write_list<'a>(out: &mut String, items: impl IntoIterator<Item = &'a dyn Json>) {
    out.push('[');
    for (position, item) in items.into_iter().enumerate() {
        *out += if position == 0 { "" } else { "," };
        item.write(out);
    }
    out.push(']');
}
