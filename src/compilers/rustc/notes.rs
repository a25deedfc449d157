//! The remarks of `rustc -Cremark`, as notes in a log or inside JSON messages.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use crate::compilers::reading::log::LogFormat;
use crate::compilers::reading::log::found::{Found, llvm_remark};
use crate::compilers::reading::remark::{Loc, Tag};

const NOTE: &str = "note: ";

static REMARK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(.+?):(\d+):(\d+):? (\S*) \((success|missed|analysis|failure)\):").expect("a valid pattern")
});

/// rustc's own JSON, or cargo's around it.
#[derive(Deserialize)]
#[serde(untagged)]
enum Json {
    Rustc { message: String },
    Cargo { message: Diagnostic, target: Target },
}

#[derive(Deserialize)]
struct Diagnostic {
    message: String,
}

#[derive(Deserialize)]
struct Target {
    name: String,
}

#[derive(Default)]
pub(crate) struct Notes {
    /// A note that the next line may continue.
    open: Option<String>,
}

impl LogFormat for Notes {
    fn line(&mut self, number: usize, line: &str, found: &mut Found) -> bool {
        let note = line.split_once(NOTE).map(|(_, note)| note).filter(|note| REMARK.is_match(note));
        let is_indented = line.get(..NOTE.len()).is_some_and(|start| start.bytes().all(|byte| byte == b' '));
        if let Some(open) = self.open.as_mut().filter(|_| is_indented && note.is_none()) {
            open.extend(["\n", &line[NOTE.len()..]]);
            return true;
        }
        self.close(found);
        let Some(start) = ["{\"reason\":", "{\"$message_type\":"].iter().find_map(|start| line.find(start))
        else {
            self.open = note.map(str::to_owned);
            return self.open.is_some();
        };
        match serde_json::from_str(&line[start..]) {
            Ok(Json::Rustc { message }) => add(None, &message, found),
            Ok(Json::Cargo { message, target }) => add(Some(target.name), &message.message, found),
            // Cargo has other messages, too.
            Err(error) if error.is_data() => {}
            Err(error) => found.skipped.push((number, format!("skipped a JSON message: {error}"))),
        }
        true
    }

    fn close(&mut self, found: &mut Found) {
        if let Some(note) = self.open.take() {
            add(None, &note, found);
        }
    }
}

fn add(krate: Option<String>, note: &str, found: &mut Found) {
    let Some(parts) = REMARK.captures(note) else { return };
    let (head, [file, line, column, pass, tag]) = parts.extract();
    let remark =
        llvm_remark(Some(pass), Some(Tag::named(tag)), Loc::parse(file, line, column), &note[head.len()..]);
    found.add("rustc", krate, &remark);
}
