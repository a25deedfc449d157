//! LLVM's remarks as diagnostics: clang's `FILE:L:C: remark: TEXT [-Rpass=PASS]`, Swift's without the flag, and
//! LLVM's own `remark: FILE:L:C: TEXT`, which `opt` and rustc's ThinLTO stage print.

use std::sync::LazyLock;

use regex::Regex;

use crate::compilers::reading::log::LogFormat;
use crate::compilers::reading::log::found::{Found, llvm_remark};
use crate::compilers::reading::remark::{Loc, Tag};

/// The longest remarks list a block's instructions or a frame's slots, a line each.
const MAX_LINES: usize = 1000;

static START: LazyLock<Regex> = LazyLock::new(|| {
    let clang = r"(?:(\S.*?)[:(](\d+)[:,](\d+)\)?: )?(?:remark|warning): ";
    Regex::new(&format!(r"^\s*(?:remark: (.+?):(\d+):(\d+): |{clang})")).expect("a valid pattern")
});

#[derive(Default)]
pub(crate) struct Diagnostics {
    open: Option<Open>,
    compiler: Option<&'static str>,
    /// The place and function of the last remark that named one. A GPU kernel is named once, for all its figures.
    named: Option<(Option<Loc<'static>>, String)>,
}

/// A remark without clang's flag at its end. That may yet come, on a later line.
struct Open {
    at: Option<Loc<'static>>,
    lines: Vec<String>,
}

impl LogFormat for Diagnostics {
    fn line(&mut self, _: usize, line: &str, found: &mut Found) -> bool {
        let may_start = line.contains("remark: ") || line.contains("[-Wpass-failed");
        let start = may_start.then(|| START.captures(line)).flatten();
        let mut text = line;
        if let Some(parts) = &start {
            self.close(found);
            let place: Vec<_> = parts.iter().skip(1).flatten().map(|part| part.as_str()).collect();
            let at = if let [file, line, column] = place[..] { Loc::parse(file, line, column) } else { None };
            self.open = Some(Open { at: at.map(Loc::into_owned), lines: Vec::new() });
            text = &line[parts[0].len()..];
        }
        let Some(open) = &mut self.open else { return false };
        let flagged = text.trim_end().strip_suffix(']').and_then(|text| text.rsplit_once("[-"));
        let Some((text, flag)) =
            flagged.filter(|(_, flag)| flag.starts_with('R') || flag.starts_with("Wpass-failed"))
        else {
            open.lines.push(text.to_owned());
            if open.lines.len() >= MAX_LINES {
                self.close(found);
            }
            return start.is_some();
        };
        open.lines.push(text.to_owned());
        // The reasons of a loop under a pragma have no pass.
        let (flag, pass) = flag.split_once('=').unwrap_or((flag, ""));
        let tag = match flag {
            "Rpass" => Some(Tag::Passed),
            "Rpass-missed" | "Wpass-failed" => Some(Tag::Missed),
            "Rpass-analysis" => Some(Tag::Analysis),
            _ => None,
        };
        if let Some((tag, open)) = tag.zip(self.open.take()) {
            self.add("clang", Some(pass), Some(tag), open.at, &open.lines.join("\n"), found);
        }
        true
    }

    /// No flag came, so the lines after the first are the build's own, unless the remark is known to have two.
    fn close(&mut self, found: &mut Found) {
        let Some(Open { at, lines }) = self.open.take() else { return };
        let goes_on = lines.get(1).is_some_and(|next| next.contains("dependence.") && !next.contains(" | "));
        // A remark without a file is from whoever made the one before.
        let compiler = match at.as_ref().and_then(|at| at.file.rsplit('.').next()) {
            Some("rs") => "rustc",
            Some("swift") => "swiftc",
            Some(_) => "llvm",
            None => self.compiler.unwrap_or("llvm"),
        };
        self.compiler = Some(compiler);
        self.add(compiler, None, None, at, &lines[..=usize::from(goes_on)].join("\n"), found);
    }
}

impl Diagnostics {
    fn add(
        &mut self,
        compiler: &'static str,
        pass: Option<&str>,
        tag: Option<Tag>,
        at: Option<Loc>,
        text: &str,
        found: &mut Found,
    ) {
        let mut remark = llvm_remark(pass, tag, at, text);
        if remark.arg("Function").is_some() {
            self.named = Some((remark.at.clone().map(Loc::into_owned), remark.function.to_string()));
        } else if let Some((_, function)) =
            self.named.as_ref().filter(|(at, _)| remark.function.is_empty() && *at == remark.at)
        {
            remark.function = function.clone().into();
        }
        found.add(compiler, None, &remark);
    }
}
