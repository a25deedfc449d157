//! Plain counters, a line at a time: LLVM's `-stats` as text or JSON, and GCC's `-fdump-statistics`.
//!
//! A repeated key adds up, a maximum does not, and a timer is not a count.

use std::fmt;

use once_cell::sync::Lazy;
use regex::Regex;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::compilers::reading::Wanted;
use crate::compilers::reading::input::{Input, MAX_RECORD};
use crate::compilers::{gcc, llvm};
use crate::data::{Batch, Family, Kind, Origin, Place, Role, Row, Sym};
use crate::{Count, CountError, Merge};

const BANNER: &str = "... Statistics Collected ...";

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}
static JSON_START: Lazy<Regex> = Lazy::new(|| pattern(r#"^\s*\{\s*"[^"]+\.[^"]+"\s*:\s*-?\d"#));
static JSON_KEY: Lazy<Regex> = Lazy::new(|| pattern(r#"^\s*\{\s*"[\w-]+\.\w+"\s*:"#));
static LLVM_LINE: Lazy<Regex> = Lazy::new(|| pattern(r"(?:^|\s)([0-9]+) (\S+) +\p{Pd} (.+)$"));
static GCC_LINE: Lazy<Regex> = Lazy::new(|| pattern(r#"^[0-9]+ ([^"]+) "(.*?)"(?: "(.*)")? (\S+)$"#));
/// A name or a description that starts like this is a maximum, unless it counts how often one was hit.
static MAXIMUM: Lazy<Regex> =
    Lazy::new(|| pattern(r"^(?:Num|Negator)?Max[A-Z]|SpeculationsMax$|^Max(?:imum|imal|\.)? |^Largest"));
static NO_MAXIMUM: Lazy<Regex> = Lazy::new(|| pattern("[Rr]eached|[Ee]xceeded|Cutoff|Hit|Times"));

pub(crate) fn starts_json(text: &str) -> bool {
    JSON_START.is_match(text)
}

pub(crate) struct Statistics<'n> {
    input: &'n Input,
    wanted: &'n Wanted,
    run: Batch,
    skipped: Vec<(usize, String)>,
    /// Parallel compilers interleave their tables, so once one has begun, a row may come at any time.
    has_seen_banner: bool,
    /// The first line and the text so far of a JSON object.
    json: Option<(usize, String)>,
}

impl<'n> Statistics<'n> {
    pub(crate) fn new(input: &'n Input, wanted: &'n Wanted) -> Self {
        Self { input, wanted, run: Batch::default(), skipped: Vec::new(), has_seen_banner: false, json: None }
    }

    pub(crate) fn line(&mut self, number: usize, line: &str) -> Result<(), CountError> {
        let text = line.trim();
        if text.starts_with('{') {
            self.close_json()?;
            self.json = Some((number, String::new()));
        }
        if let Some((_, json)) = &mut self.json {
            json.push_str(line);
            let is_over = !(text.is_empty() || text.starts_with(['{', '"'])) || text.ends_with('}');
            if is_over || json.len() > MAX_RECORD {
                self.close_json()?;
            }
        }
        if text.contains(BANNER) {
            self.has_seen_banner = true;
        } else if let Some(row) = LLVM_LINE.captures(text).filter(|_| self.has_seen_banner) {
            let [value, pass, description] = row.extract().1;
            self.add(number, llvm::FAMILY, [pass, description, ""], value)?;
        } else if let Some(row) = GCC_LINE.captures(text) {
            let function = row.get(3).map_or("", |function| function.as_str());
            self.add(number, gcc::FAMILY, [&row[1], &row[2], function], &row[4])?;
        } else if self.is_gcc_dump() && text.starts_with(|c: char| c.is_ascii_digit()) {
            self.skipped.push((number, "skipped a line that is cut, or is not a counter".to_owned()));
        }
        Ok(())
    }

    /// The counters, and the lines that were skipped.
    pub(crate) fn finish(mut self) -> Result<(Batch, Vec<(usize, String)>), CountError> {
        self.close_json()?;
        Ok((self.run, self.skipped))
    }

    fn is_gcc_dump(&self) -> bool {
        self.input.path.extension().is_some_and(|ending| ending == "statistics")
    }

    fn close_json(&mut self) -> Result<(), CountError> {
        // A file that is named as statistics is read even if its first value is not a number, to say so.
        let is_statistics = |json: &str| {
            let ending = self.input.path.extension().unwrap_or_default();
            starts_json(json)
                || (self.input.named && (ending == "json" || ending == "stats") && JSON_KEY.is_match(json))
        };
        let Some((first_line, json)) = self.json.take().filter(|(_, json)| is_statistics(json)) else {
            return Ok(());
        };
        let mut entries = Vec::new();
        if let Err(error) = serde_json::Deserializer::from_str(&json).deserialize_map(Entries(&mut entries)) {
            // A number at the very end may have lost digits.
            if json.ends_with(|c: char| c.is_ascii_digit()) {
                entries.pop_if(|(_, value)| json.ends_with(value.get()) && error.is_eof());
            }
            let line = first_line + error.line().saturating_sub(1);
            self.skipped.push((line, "the statistics are cut or damaged here; kept those before".to_owned()));
        }
        for (key, value) in entries.iter().filter(|(key, _)| !key.starts_with("time.")) {
            let (pass, kind) = key.rsplit_once('.').unwrap_or(("", key));
            self.add(first_line, llvm::FAMILY, [pass, kind, ""], value.get())?;
        }
        Ok(())
    }

    fn add(&mut self, line: usize, family: Family, names: [&str; 3], value: &str) -> Result<(), CountError> {
        let [pass, kind, function] = names;
        let Ok(count) = value.parse::<Count>() else {
            self.skipped.push((line, format!("skipped {pass}.{kind}: `{value:.40}` is not a count")));
            return Ok(());
        };
        let origin = self.run.add_origin(Origin::new(family, family.0));
        let unit = self.run.add_unit(origin, self.input.unit.clone());
        let merge =
            if MAXIMUM.is_match(kind) && !NO_MAXIMUM.is_match(kind) { Merge::Max } else { Merge::Sum };
        let kind = self.run.declare(origin, Kind { merge, ..Kind::new(pass, kind) });
        self.run.count(kind, count)?;
        // A row lets the count be broken down by unit and function.
        if let (Merge::Sum, true, Ok(count)) = (merge, self.wanted.keeps(Role::Verdict), count.to_u64()) {
            let function = self.run.strings.intern(function);
            self.run.push(Row::new(unit, kind, function, Sym::NONE, Place::default()), count);
        }
        Ok(())
    }
}

/// Keeps repeated keys, all digits, and the entries before an error.
struct Entries<'e, 'de>(&'e mut Vec<(String, &'de RawValue)>);

impl<'de> Visitor<'de> for Entries<'_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map of counters")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<(), M::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(())
    }
}
