//! What clang's `-ftime-trace` writes: nested spans of time. Each name becomes a timer, by unit and function.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;

use serde::Deserialize;

use crate::Distribution;
use crate::compilers::llvm;
use crate::compilers::reading::Wanted;
use crate::compilers::reading::input::{Candidate, Input, Reader};
use crate::compilers::reading::text::decoded;
use crate::data::tally::{Tallied, Tally};
use crate::data::{Batch, FileError, Origin};
use crate::registry::Samples;

pub(super) const READER: Reader = Reader { claims, read };

const PASS: &str = "compile-time";
/// The spans whose detail is a function, beside those of LLVM's passes.
const OF_FUNCTIONS: [&str; 4] =
    ["OptFunction", "CodeGen Function", "InstantiateFunction", "ParseFunctionDefinition"];

#[derive(Deserialize)]
struct Trace {
    #[serde(rename = "traceEvents")]
    events: Vec<Event>,
}

/// Times are in microseconds.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    #[serde(rename = "ph")]
    phase: String,
    #[serde(rename = "tid")]
    thread: u64,
    #[serde(rename = "ts")]
    start: u64,
    #[serde(rename = "dur")]
    length: u64,
    name: String,
    args: Arguments,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments {
    detail: String,
}

fn claims(file: &Candidate) -> bool {
    let start = file.head.trim_ascii_start().strip_prefix(b"{").unwrap_or_default();
    // Browsers and build tools write this format too.
    let has = |key: &str| memchr::memmem::find(start, key.as_bytes()).is_some();
    has("\"traceEvents\"") && (file.named || has("\"pid\""))
}

fn read(input: &Input, _: &Wanted) -> Result<Batch, FileError> {
    let text = BufReader::new(decoded(File::open(&input.path).map_err(FileError::of(&input.path))?));
    let Trace { events } =
        serde_json::from_reader(text).map_err(|cause| FileError::at(&input.path, cause.line(), cause))?;
    let mut run = Batch::default();
    if !events.iter().any(|event| event.name.ends_with("ExecuteCompiler")) {
        run.warnings.warn(FileError::new(&input.path, "skipped: it is a trace, and not one of clang's"));
        return Ok(run);
    }
    let origin = run.add_origin(input.origin.clone().unwrap_or_else(|| Origin::new(llvm::FAMILY, "clang")));
    let name = input.unit.name.strip_suffix(".json").unwrap_or(&input.unit.name).to_owned();
    let unit = run.add_unit(origin, crate::data::Unit { name, ..input.unit.clone() });
    for ((kind, function), samples) in timers(events) {
        let (description, former_names) = Default::default();
        let samples =
            Distribution { pass: PASS.to_owned(), kind, description, is_timer: true, former_names, samples };
        run.add_distribution(origin, samples.clone()).map_err(FileError::of(&input.path))?;
        let function = run.strings.intern(&function);
        run.tallies.push(Tally { unit, function, value: Tallied::Samples(samples.into()) });
    }
    Ok(run)
}

/// By name and function. A span that names no function is of the one around it.
fn timers(mut events: Vec<Event>) -> BTreeMap<(String, String), Samples> {
    // From clang 19 on, the reading of a header is a beginning, with its end next in the list.
    for index in 1..events.len() {
        if (&*events[index - 1].phase, &*events[index].phase) == ("b", "e") {
            events[index - 1].length = events[index].start.saturating_sub(events[index - 1].start);
        }
    }
    events.retain(|it| ["X", "b"].contains(&&*it.phase) && !it.name.starts_with("Total "));
    events.sort_by_key(|it| (it.thread, it.start, Reverse(it.length)));
    let (mut open, mut spans) = (Vec::<usize>::new(), Vec::<(&str, &str, u64)>::new());
    for (index, event) in events.iter().enumerate() {
        let end = |it: &Event| it.start.saturating_add(it.length);
        while open
            .pop_if(|outer| events[*outer].thread != event.thread || end(&events[*outer]) <= event.start)
            .is_some()
        {}
        let (detail, is_nested) = (&*event.args.detail, event.phase == "X");
        let is_pass =
            event.name.ends_with("Pass") && !detail.starts_with(['[', '(']) && !detail.contains(' ');
        let (name, function) = match &*event.name {
            "RunPass" => (detail, ""),
            name if is_pass || OF_FUNCTIONS.contains(&name) => (name, detail),
            name => (name, ""),
        };
        let outer = open.last().copied();
        let function = outer.filter(|_| function.is_empty()).map_or(function, |outer| spans[outer].1);
        if let Some(outer) = outer.filter(|_| is_nested) {
            spans[outer].2 = spans[outer].2.saturating_sub(event.length);
        }
        // A header's time is also that of the spans around it and in it.
        spans.push((name, function, if is_nested { event.length } else { 0 }));
        open.extend(is_nested.then_some(index));
    }
    let mut timers = BTreeMap::<_, Samples>::new();
    for (event, (name, function, own)) in events.iter().zip(spans) {
        let [whole, own] = [event.length, own].map(|time| time.saturating_mul(1000));
        timers.entry((name.to_owned(), function.to_owned())).or_default().add(whole, own);
    }
    timers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trace_is_known_in_any_order_of_its_keys() {
        let is_trace =
            |head: &str| claims(&Candidate { name: "a.json", head: head.as_bytes(), named: false });
        assert!(is_trace(r#"{"beginningOfTime":1,"traceEvents":[{"pid":1"#));
        assert!(!is_trace(r#"{"pid":1}"#));
    }
}
