//! Annotations as SARIF 2.1.0, for code scanning.

use std::io::{self, Write};

use indexmap::IndexSet;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::annotations::{Annotation, Level};
use crate::data::Place;
use crate::data::function::Text;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// Code scanning refuses a file with more results.
const MAX_RESULTS: usize = 25_000;
/// What a path may hold as it is in a URI.
const PLAIN: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// Code scanning refuses a result without a place, and raises an alert for one that is marked as suppressed. Both
/// sorts are notifications of the tool instead.
pub(super) fn write(all: &[Annotation], out: &mut dyn Write) -> io::Result<()> {
    let (mut placed, mut general): (Vec<_>, Vec<_>) =
        all.iter().partition(|it| !it.at.file.is_empty() && it.waiver.is_none());
    placed.sort_by_key(|it| it.level);
    let cut = format!("only the first {MAX_RESULTS} of {} results are listed, errors first", placed.len());
    let cut = Annotation::new(Level::Warning, "run", cut);
    general.extend((placed.len() > MAX_RESULTS).then_some(&cut));
    placed.truncate(MAX_RESULTS);
    let rules: IndexSet<_> = placed.iter().map(|it| &*it.rule).collect();
    let results: Vec<_> = placed.iter().map(|it| result(it, rules.get_index_of(&*it.rule))).collect();
    let rules: Vec<_> = rules
        .iter()
        .map(|rule| json!({ "id": rule, "shortDescription": message(&rule.replace('/', ": ")) }))
        .collect();
    let notifications: Vec<_> = general
        .iter()
        .map(|it| json!({ "level": <&str>::from(it.level), "message": message(&it.text()) }))
        .collect();
    let run = json!({
        "tool": { "driver": { "name": "optstat", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
        "invocations": [{ "executionSuccessful": true, "toolExecutionNotifications": notifications }],
        "results": results,
    });
    super::json::write(&json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] }), out)
}

/// Code scanning follows a finding by `primaryLocationLineHash` and no other fingerprint.
fn result(it: &Annotation, rule_index: Option<usize>) -> Value {
    json!({
        "ruleId": it.rule,
        "ruleIndex": rule_index,
        "level": <&str>::from(it.level),
        "message": message(&it.message),
        "locations": [{ "physicalLocation": location(&it.at) }],
        "partialFingerprints": { "primaryLocationLineHash": it.fingerprint, "optstat/v1": it.fingerprint },
    })
}

/// In SARIF's plain text, brackets make a link, and braces a placeholder.
fn message(text: &str) -> Value {
    let escaped = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({ "text": escaped.replace('{', "{{").replace('}', "}}") })
}

fn location(Place { file, line, column }: &Place<Text>) -> Value {
    let path = utf8_percent_encode(file, PLAIN).to_string();
    let mut location = match file.starts_with('/') {
        true => json!({ "artifactLocation": { "uri": format!("file://{path}") } }),
        false => json!({ "artifactLocation": { "uri": path, "uriBaseId": "%SRCROOT%" } }),
    };
    if *line > 0 {
        location["region"] = json!({ "startLine": line, "startColumn": column.max(&1) });
    }
    location
}
