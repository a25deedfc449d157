//! GCC's dumps: a file for each pass, with a section for each function. They cannot be limited to some functions.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use rayon::prelude::*;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::opt_info::heading;
use crate::compilers::pipeline::{self, Dumps, Level, Passage, Pipeline, State, Step, Table};
use crate::data::function::Text;

pub(super) const FLAGS: [&str; 3] =
    ["-fdump-tree-all-asmname", "-fdump-ipa-inline-asmname", "-fdump-rtl-all-slim"];
/// The one dump of a pass over the whole unit that shows what all of those did.
const INLINE: &str = "inline";
/// The mark in the symbol of a clone, and the pass that makes such clones.
const CLONERS: [(&str, &str); 2] = [(".constprop", "cp"), (".isra", "isra")];

static TABLE: LazyLock<Table> = LazyLock::new(|| Table::parse(include_str!("pipeline.yaml")));

pub(super) struct GccPipeline;

/// In the order of the passes.
struct Files(Vec<Dump>);

struct Dump {
    file: Arc<Path>,
    pass: Text,
    level: Level,
    /// By a function's key, and then by the symbol of the function or of one of its clones.
    sections: FxHashMap<String, BTreeMap<String, Range<u64>>>,
}

impl Pipeline for GccPipeline {
    fn table(&self) -> &'static Table {
        &TABLE
    }

    fn read(&self, folder: &Path, _: &[Text]) -> io::Result<Box<dyn Dumps>> {
        static NAME: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\.([0-9]{3})([tir])\.([^./]+)$").expect("a valid pattern"));
        let mut files = BTreeMap::new();
        for entry in walkdir::WalkDir::new(folder) {
            let file = entry?.into_path();
            if let Some((_, [number, sort, pass])) =
                NAME.captures(&file.to_string_lossy()).map(|it| it.extract())
            {
                let level = if sort == "r" { Level::Machine } else { Level::Middle };
                files.insert(number.to_owned(), (Arc::from(&*file), Text::from(pass), level));
            }
        }
        let read = |(_, (file, pass, level)): (_, (Arc<Path>, _, _))| {
            Ok(Dump { sections: sections(&file)?, file, pass, level })
        };
        Ok(Box::new(Files(files.into_par_iter().map(read).collect::<io::Result<_>>()?)))
    }
}

/// Of two sections of one symbol, the later counts.
fn sections(file: &Path) -> io::Result<FxHashMap<String, BTreeMap<String, Range<u64>>>> {
    let (mut input, mut line, mut offset) = (BufReader::new(File::open(file)?), Vec::new(), 0);
    let mut starts = Vec::new();
    while input.read_until(b'\n', &mut line)? > 0 {
        // Nearly all lines are code, which need not be decoded.
        if line.starts_with(b";;") {
            starts.extend(heading(&String::from_utf8_lossy(&line)).map(|symbol| (symbol.to_owned(), offset)));
        }
        offset += line.len() as u64;
        line.clear();
    }
    let mut sections = FxHashMap::<_, BTreeMap<_, _>>::default();
    let ends = starts.iter().skip(1).map(|start| start.1).chain([offset]);
    for ((symbol, start), end) in starts.iter().zip(ends) {
        sections.entry(pipeline::key(symbol)).or_default().insert(symbol.clone(), *start..end);
    }
    Ok(sections)
}

impl Dumps for Files {
    fn trace(&self, key: &str) -> io::Result<Vec<Step>> {
        let inlining = self.0.iter().position(|dump| &*dump.pass == INLINE).unwrap_or(0);
        let read = self.0.par_iter().map(|dump| dump.state(key)).collect::<io::Result<Vec<_>>>()?;
        let mut steps = Vec::<Step>::new();
        for (index, (dump, found)) in self.0.iter().zip(read).enumerate() {
            let Some((state, passage)) = found else { continue };
            // All early passes of a callee come before any inlining of it, and all late ones after.
            let (time, level) = (u64::from(index > inlining), dump.level);
            let is_made =
                |mark: &str| index == inlining && dump.sections[key].keys().any(|it| it.contains(mark));
            for (_, pass) in CLONERS.iter().filter(|(mark, _)| is_made(mark)) {
                let Some(last) = steps.last().cloned() else { continue };
                let state = Arc::new(State { hash: !last.state.hash, ..(*last.state).clone() });
                steps.push(Step { pass: (*pass).into(), state, ..last });
            }
            let code = [
                steps.last().filter(|last| last.level == level).and_then(|last| last.code[1].clone()),
                Some(passage),
            ];
            steps.push(Step { pass: dump.pass.clone(), level, state: Arc::new(state), time, code });
        }
        Ok(steps)
    }
}

impl Dump {
    /// Of the function and all its clones, with the code of the largest.
    fn state(&self, key: &str) -> io::Result<Option<(State, Passage)>> {
        let (mut tally, mut bodies) = (TABLE.tally(self.level), Vec::new());
        for bytes in self.sections.get(key).into_iter().flat_map(BTreeMap::values) {
            let section = Passage { file: self.file.clone(), bytes: bytes.clone() };
            let text = section.text()?;
            let Some(body) = body(&text, self.level) else { continue };
            text[body.clone()].lines().for_each(|line| tally.add(line));
            bodies.push(Passage {
                bytes: bytes.start + body.start as u64..bytes.start + body.end as u64,
                ..section
            });
        }
        Ok(bodies
            .into_iter()
            .max_by_key(|it| it.bytes.end - it.bytes.start)
            .map(|code| (tally.finish(), code)))
    }
}

/// The last listing of the whole function in its section. A pass prints its own notes first.
fn body(section: &str, level: Level) -> Option<Range<usize>> {
    if level == Level::Machine {
        return Some(section.rfind(": NOTE_INSN_BASIC_BLOCK 2\n")?..section.len());
    }
    let end = section.rfind("\n}\n")?;
    let start = section[..end].rfind("\n{\n")?;
    // The variables are listed before the first block.
    Some(start + section[start..end].find("  <bb ")?..end)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counts(level: Level, text: &str) -> String {
        let mut tally = TABLE.tally(level);
        text.lines().for_each(|line| tally.add(line));
        Vec::from_iter(tally.finish().counts.iter().map(|(sort, count)| format!("{sort} {count}"))).join(", ")
    }

    #[test]
    fn a_name_that_is_not_utf8_does_not_move_the_code() {
        let folder = tempfile::tempdir().unwrap();
        let dump =
            [&b";; Function f (f, funcdef_no=0)\n"[..], &[0xe9; 40], b"\n{\n  <bb 2> :\n  return;\n}\n"];
        std::fs::write(folder.path().join("a.c.015t.cfg"), dump.concat()).unwrap();
        let steps = GccPipeline.read(folder.path(), &[]).unwrap().trace("f").unwrap();
        assert_eq!(steps[0].code[1].as_ref().unwrap().text().unwrap(), "  <bb 2> :\n  return;");
    }

    #[test]
    fn both_levels_count_the_same_sorts() {
        let tree = "  <bb 2> [local count: 9]:\n  # a_1 = PHI <0(2), b_2(3)>\n  # DEBUG x => a_1\n  _3 = p_4(D)->next;\n  \
                    *q_5 = _3;\n  n_6 = luaH_get (_3);\n  if (n_6 > 0)\n    goto <bb 3>; [89.00%]\n  else\n";
        let rtl = "    3: NOTE_INSN_BASIC_BLOCK 2\n    4: r84:DI=[r90:DI+0x8]\n      REG_DEAD r90:DI\n    5: [r91:DI]=r84:DI\n    \
                   6: ax:SI=call [`luaH_get'] argc:0\n    7: pc={(flags:CCZ!=0)?L55:pc}\n    8: L55:\n";
        let expected = "branches 1, calls luaH_get 1, instructions 4, loads 1, stores 1";
        assert_eq!([counts(Level::Middle, tree), counts(Level::Machine, rtl)], [expected; 2]);
    }
}
