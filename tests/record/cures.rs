//! `try`: each cure works at a line that claims it, and a run's commands are run only with leave.

use std::collections::BTreeMap;

use crate::project::{tree, within};
use crate::sandbox::{Sandbox, rows};

const SUM: &str = "float sum(const float *a, int n) {\r\n  float s = 0;\r\n  for (int i = 0; i < n; i++) s += a[i];\r\n  return s;\r\n}\r\n";
const MARKED: &str = "#[inline(never)]\npub fn leaf(x: u32) -> u32 { x * 3 }\n#[no_mangle] pub fn top(x: u32) -> u32 { leaf(x) + 1 }\n";

/// Records `file` with a compiler and its options, and returns the run.
pub fn recorded(
    sandbox: &Sandbox,
    runs: &mut BTreeMap<String, String>,
    compiler: &str,
    file: &str,
) -> String {
    let name = format!("run{}", runs.len());
    let record = || {
        let compiler = compiler.replace("clang ", "clang-19 ").replace("gcc ", "gcc-12 ");
        let output = if file.ends_with(".rs") { "--crate-type lib --edition 2024" } else { "-c" };
        sandbox.ok(&format!("record -o {name} -- {compiler} {output} {file}"));
        name
    };
    runs.entry(format!("{compiler} {file}")).or_insert_with(record).clone()
}

/// The numbered comments at the ends of a file's lines.
pub fn comments(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.lines().zip(1..).filter_map(|(line, number)| Some((number, line.split_once(" // ")?.1)))
}

#[test]
#[ignore = "needs clang-19 and gcc-12, on x86-64"]
fn every_cure_works_where_it_is_claimed_to() {
    let (sandbox, mut runs, mut faults) =
        (Sandbox::copy_of("tests/record/cures"), BTreeMap::new(), Vec::new());
    for file in ["calls.c", "loops.c", "undone.cpp", "crate.rs"] {
        for (line, claim) in comments(&sandbox.text(file)) {
            let (compiler, cures) = claim.split_once(": ").unwrap();
            let run = recorded(&sandbox, &mut runs, compiler, file);
            let only: String = cures.split("; ").map(|cure| format!(" --cure '{cure}'")).collect();
            let done = sandbox.run(&format!("try {run} {file}:{line} --format json {only}"));
            let tried: Vec<_> = done.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
            let tried = rows(&tried, "works cure");
            for cure in cures.split("; ").map(|cure| format!("true {cure}")) {
                if !tried
                    .iter()
                    .any(|row| *row == cure || row.rsplit_once('=').is_some_and(|row| row.0 == cure))
                {
                    faults.push(format!("{file}:{line}: no `{cure}` in {tried:?} {}", done.err));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
#[ignore = "needs clang-19 and git"]
fn the_patch_applies_and_works_and_the_tree_is_untouched() {
    let sandbox = tree(&[("a.c", SUM)]);
    let said = within(
        &sandbox,
        "git init -q; optstat record -o ../old -- clang-19 -O2 -c a.c -MD; ls -lR --full-time > ../before
         optstat try ../old a.c:3 --patch ../cure.patch; ls -lR --full-time | cmp - ../before
         git apply ../cure.patch; optstat record -o ../new -- clang-19 -O2 -c a.c",
    );
    assert!(
        said.contains("changes meaning: floating-point operations in the block may be reordered"),
        "{said}"
    );
    assert_eq!(sandbox.rows("sites new --pass loop-vectorize", "", "outcome"), ["accepted"]);
    let text = sandbox.text("tree/a.c");
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
    sandbox.says("try old a.c:3", 0, "a.c has changed since the run was recorded");
}

#[test]
fn a_command_that_was_changed_runs_only_with_its_code() {
    let sandbox = tree(&[("a.rs", MARKED)]);
    within(&sandbox, "optstat record -o ../run --keep-commands -- rustc -O --crate-type lib a.rs");
    let cured = ["accepted no #[inline(never)] on the callee"];
    assert_eq!(sandbox.rows("try run a.rs:3", "", "outcome cure"), cured);

    let as_stranger =
        |flags: &str| sandbox.shell(&format!("XDG_STATE_HOME=$PWD/other optstat try run a.rs:3 {flags}"));
    let refused = as_stranger("");
    assert!(refused.status == 2 && refused.err.contains("--crate-type lib a.rs"), "{refused:#?}");
    assert_eq!(as_stranger("--trust 0000").status, 2);
    let code = refused.err.split_whitespace().last().unwrap();
    assert!(as_stranger(&format!("--trust {code}")).out.contains("works"));
}

#[test]
#[ignore = "needs clang-19"]
fn near_misses_rank_by_their_whole_cost() {
    let body = |calls: usize| "sink(x); ".repeat(calls);
    let source = format!(
        "void sink(int);\nvoid large(int x) {{ {} }}\nvoid less(int x) {{ {} }}\nvoid f(int x) {{ large(x); less(x); }}\n",
        body(60),
        body(20)
    );
    let sandbox = tree(&[("a.c", &source)]);
    within(&sandbox, "optstat record -o ../run -- clang-19 -O2 -c a.c");
    let misses = sandbox.json("query run --near-misses");
    assert_eq!([&misses[0]["callee"], &misses[1]["callee"]], ["less", "large"]);
    let [less, large] = [0, 1].map(|index| misses[index]["whole_cost"].as_f64().unwrap());
    assert!(large > 2.5 * less, "{misses:?}");
}

#[test]
fn a_callee_in_another_crate_is_edited_there() {
    let sandbox = tree(&[
        ("k.rs", "pub fn triple(a: usize) -> usize { assert!(a < 400, \"{a} is too large\"); a * 3 }\n"),
        ("m.rs", "fn main() { println!(\"{}\", k::triple(std::env::args().count())) }\n"),
    ]);
    let rustc = "rustc -O --edition 2021";
    within(
        &sandbox,
        &format!(
            "optstat record -o ../run -- sh -ec '{rustc} --crate-type lib k.rs; {rustc} m.rs --extern k=libk.rlib'"
        ),
    );
    let id = &sandbox.rows("sites run --callee k::triple", "", "id")[0];
    sandbox.ok(&format!("try run {id} --patch cure.patch"));
    assert!(
        sandbox.text("cure.patch").contains("+++ b/k.rs\n@@ -1 +1,2 @@\n+#[inline"),
        "{}",
        sandbox.text("cure.patch")
    );
}
