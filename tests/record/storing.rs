//! What a run holds beside the records, and what becomes of them when it cannot be stored.

use crate::project::{inlined, tree, unit, within};

const SOURCE: &str = "#[inline(never)] fn kept(x: u32) -> u32 { x / 7 }\n#[no_mangle] pub fn f(x: u32) -> u32 { kept(x) + 1 }\n";
const COMPILE: &str = "rustc -O -Ccodegen-units=1 --crate-type lib a.rs";

#[test]
fn records_that_cannot_be_stored_are_kept_with_the_command_to_store_them() {
    let sandbox = tree(&[("a.rs", SOURCE)]);
    let done = sandbox.shell(&format!(
        "cd tree; TMPDIR=$PWD/.. optstat record -o out/run -- sh -c '{COMPILE}; rm -rf out; touch out'"
    ));
    let command = done.err.split_once("store them with: ").and_then(|(_, rest)| rest.lines().next());
    assert!(done.status == 2 && command.is_some(), "{done:#?}");
    within(&sandbox, &format!("rm out; {}", command.unwrap()));
    assert_eq!(sandbox.rows("sites tree/out/run --strict --callee kept", "", "outcome line"), ["rejected 2"]);
}

#[test]
fn commands_stay_private_and_hold_only_the_variables_that_were_read() {
    let sandbox = tree(&[("a.rs", &format!("{SOURCE}pub const URL: &str = env!(\"WAS_READ\");\n"))]);
    let record = |flag: &str| {
        let build = format!("env WAS_READ=hidden1 NOT_READ=hidden2 {COMPILE} --cfg hidden3");
        within(&sandbox, &format!("XDG_STATE_HOME=$PWD/../state optstat record -o ../run {flag} -- {build}"))
    };
    let shell = |script: &str| sandbox.shell(&format!("export XDG_STATE_HOME=$PWD/state; {script}"));
    record("");
    assert_eq!(shell("grep -rl hidden run").out, "");
    assert_eq!(shell("grep -oh 'hidden.' state/optstat/commands/* | sort").out, "hidden1\nhidden3\n");
    assert_eq!(
        shell("ls -ld state/optstat/commands state/optstat/commands/* | cut -c1-10").out,
        "drwx------\n-rw-------\n"
    );
    assert!(sandbox.text("run/sources.jsonl").contains(r#"{"file":"a.rs","xxh64":"#));
    assert!(shell("cp -r run copy; optstat try copy a.rs:2").out.contains("works"));

    let gone = shell("rm state/optstat/commands/*; optstat try run a.rs:2");
    assert!(
        gone.status == 2 && gone.err.contains("is gone") && gone.err.contains("--keep-commands"),
        "{gone:#?}"
    );
    record("--keep-commands");
    assert_eq!(shell("grep -rl hidden run state").out, "run/commands.jsonl\n");
    assert!(shell("optstat try run a.rs:2").out.contains("works"));
}

#[test]
#[ignore = "needs clang-19 and gcc-12"]
fn only_the_chosen_passes_are_stored() {
    let source = unit("f") + "void g(int *restrict a, int n) { while (n--) a[n] *= 3; }\n";
    for compiler in ["clang-19", "gcc-12"] {
        let sandbox = tree(&[("f.c", &source)]);
        for pass in ["inline", "loop-vectorize"] {
            within(&sandbox, &format!("optstat record -o ../{pass} --pass {pass} -- {compiler} -O3 -c f.c"));
            let mut topics = sandbox.rows(&format!("sites {pass} --all"), "", "topic");
            topics.dedup();
            assert_eq!(topics, [pass], "{compiler}");
        }
        assert_eq!(inlined(&sandbox, "inline"), ["f_leaf"]);
    }
}
