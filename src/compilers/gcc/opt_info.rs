//! The lines of `gcc -fopt-info`: `FILE:L:C: optimized: TEXT` and `FILE:L:C: missed: TEXT`. They name no pass, and
//! but for the inliner's no function.

use std::sync::LazyLock;

use regex::Regex;

use super::records::clones::Clones;
use super::records::record::{Item, Record};
use crate::compilers::gcc::FAMILY;
use crate::compilers::reading::log::LogFormat;
use crate::compilers::reading::log::found::Found;
use crate::compilers::reading::remark::{Loc, Remark, Tag};
use crate::compilers::vocabulary::Vocabulary;

static LINE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\s*(?:(\S.*?):(\d+):(\d+): )?(optimized|missed): +(\S.*)").expect("a valid pattern")
});
/// The inliner's messages, which name two functions, each with its node's number.
static CALL: LazyLock<Regex> = LazyLock::new(|| {
    let start = "Inlined |Inlining |Not inlining |not inlinable: |will not early inline: ";
    Regex::new(&format!(r"^({start})(.+?/\d+)( into | ?-> ?)(.+?/\d+)(.*)")).expect("a valid pattern")
});

#[derive(Default)]
pub(crate) struct OptInfo {
    /// A log has this before the loop's reason, and the records have it after.
    failed_loop: Option<Remark<'static>>,
    /// The place and vector size of the loop that was vectorised last.
    vectorised: Option<(Option<Loc<'static>>, u32)>,
    clones: Clones,
}

impl LogFormat for OptInfo {
    fn line(&mut self, _: usize, line: &str, found: &mut Found) -> bool {
        let may_be_remark = line.contains("optimized: ") || line.contains("missed: ");
        let Some(parts) = may_be_remark.then(|| LINE.captures(line)).flatten() else { return false };
        let [file, line, column, word, text] =
            [1, 2, 3, 4, 5].map(|at| parts.get(at).map_or("", |part| part.as_str()));
        let call = CALL.captures(text).map(|call| call.extract().1);
        let message = match call {
            Some([start, first, between, second, end]) => vec![
                Item::Text(start.into()),
                Item::Function(first.into()),
                Item::Text(between.into()),
                Item::Function(second.into()),
                Item::Text(end.into()),
            ],
            // Any program may print such a word, but only GCC a place or a call with it.
            None if file.is_empty() => return false,
            None => vec![Item::Text(text.into())],
        };
        let is_missed = word == "missed";
        let is_failed_loop = text.starts_with("couldn't vectorize loop");
        let pass = match call {
            Some(["Inlining " | "Not inlining " | "will not early inline: ", ..]) => Some("einline"),
            Some(_) => Some("inline"),
            None if is_failed_loop || (is_missed && self.failed_loop.is_some()) => Some("vect"),
            // Without its pass, any other failure is only a step of some analysis.
            None if is_missed => None,
            None => Vocabulary::of(FAMILY).pass_of(text, false),
        };
        let kind = if is_missed { "failure" } else { "success" }.into();
        let record = Record { kind, message, location: Loc::parse(file, line, column), ..Record::default() };
        let mut remark = record.to_verdict(pass.unwrap_or("unknown"));
        self.clones.resolve(&record, &mut remark);
        if pass.is_none() && is_missed {
            remark.tag = Tag::Analysis;
        }
        if is_failed_loop {
            self.close(found);
            self.failed_loop = Some(remark.into_owned());
            return true;
        }
        self.spot_epilogue(&mut remark);
        found.add("gcc", None, &remark);
        self.close(found);
        true
    }

    fn close(&mut self, found: &mut Found) {
        if let Some(closer) = self.failed_loop.take() {
            found.add("gcc", None, &closer);
        }
    }
}

impl OptInfo {
    /// Before version 15, only its smaller vectors tell an epilogue from the loop that it follows.
    fn spot_epilogue(&mut self, remark: &mut Remark) {
        if remark.pass != "vect" || remark.name == "Versioned" {
            return;
        }
        let bytes = remark.arg("VectorBytes").and_then(|bytes| bytes.parse().ok());
        let before = std::mem::replace(
            &mut self.vectorised,
            bytes.map(|bytes| (remark.at.clone().map(Loc::into_owned), bytes)),
        );
        if before.zip(bytes).is_some_and(|((at, wider), bytes)| at == remark.at && bytes < wider) {
            remark.name = "EpilogueVectorized".into();
        }
    }
}
