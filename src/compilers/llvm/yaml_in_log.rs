//! LLVM's YAML records inside a log, where each line may have the same width of other text before it.

use super::remarks_yaml::document;
use crate::compilers::reading::input::MAX_RECORD;
use crate::compilers::reading::log::LogFormat;
use crate::compilers::reading::log::found::Found;

const TAGS: [&str; 4] = ["Passed", "Missed", "Analysis", "Failure"];

#[derive(Default)]
pub(crate) struct Records {
    open: Option<Open>,
}

struct Open {
    first_line: usize,
    margin: usize,
    text: String,
}

impl LogFormat for Records {
    fn line(&mut self, number: usize, line: &str, found: &mut Found) -> bool {
        let start =
            line.split_once("--- !").filter(|(_, tag)| TAGS.iter().any(|known| tag.starts_with(known)));
        if let Some((before, _)) = start {
            self.close(found);
            self.open = Some(Open { first_line: number, margin: before.len(), text: String::new() });
        }
        let Some(open) = &mut self.open else { return false };
        let line = line.get(open.margin..).unwrap_or_default();
        open.text.extend([line, "\n"]);
        if line.trim_end() == "..." {
            match document::read(&open.text) {
                Ok(remark) => found.add("llvm", None, &remark),
                Err(cause) => found.skipped.push((open.first_line, format!("skipped a record: {cause}"))),
            }
            self.open = None;
        } else if open.text.len() > MAX_RECORD || !(start.is_some() || may_be_inside(line)) {
            self.close(found);
            return false;
        }
        true
    }

    fn close(&mut self, found: &mut Found) {
        if let Some(open) = self.open.take() {
            found.skipped.push((open.first_line, format!("skipped a record: {}", document::CUT_SHORT)));
        }
    }
}

fn may_be_inside(line: &str) -> bool {
    let keys = [" ", "-", "Pass:", "Name:", "DebugLoc:", "Function:", "Hotness:", "Args:"];
    line.is_empty() || keys.iter().any(|key| line.starts_with(key))
}
