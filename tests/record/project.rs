//! Small sources, and a build that is held against its plain twin.

use crate::sandbox::Sandbox;

pub const MANIFEST: &str = "[package]\nname = \"app\"\nedition = \"2024\"\n[workspace]\n";

/// A function with one call that every compiler inlines.
pub fn unit(name: &str) -> String {
    format!(
        "static int {name}_leaf(int x) {{ return x * 3; }}\nint {name}(int x) {{ return {name}_leaf(x) + 1; }}\n"
    )
}

/// A sandbox whose folder `tree` holds `files`.
pub fn tree(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::copy_of("tests/fixtures/project");
    files.iter().for_each(|(name, text)| _ = sandbox.write(format!("tree/{name}"), text));
    sandbox
}

/// Runs `script` in the tree, and returns all that it printed.
#[track_caller]
pub fn within(sandbox: &Sandbox, script: &str) -> String {
    let done = sandbox.shell(&format!("cd tree\n{script}"));
    assert_eq!(done.status, 0, "{script}\n{done:#?}");
    done.out + &done.err
}

/// Asserts that `script` prints the same and leaves the same files, plain and recorded as `run`.
#[track_caller]
pub fn same_build(sandbox: &Sandbox, script: &str) {
    sandbox.write(
        "script",
        format!("exec > ../printed 2>&1\n{script}\nfind . -name target -prune -o -print | sort"),
    );
    within(sandbox, "cp -a . ../pristine; sh -e ../script || { cat ../printed; exit 1; }");
    let plain = sandbox.text("printed");
    assert_eq!(sandbox.shell("rm -r tree; mv pristine tree").status, 0);
    within(sandbox, "optstat record -o ../run -- sh -e ../script || { cat ../printed; exit 1; }");
    assert_eq!(sandbox.text("printed"), plain, "{script}");
}

/// The callee of each inlining in a complete run.
#[track_caller]
pub fn inlined(sandbox: &Sandbox, run: &str) -> Vec<String> {
    sandbox.rows(&format!("query {run} --strict --pass inline --outcome accepted"), "", "callee")
}

/// Records `build` as `old`, and as `new` with `NEW` defined where it says `$DEFINE`.
#[track_caller]
pub fn two_builds(file: &str, source: &str, build: &str) -> Sandbox {
    let sandbox = tree(&[(file, source)]);
    let define = if file.ends_with(".rs") { "--cfg=new" } else { "-DNEW" };
    for (run, define) in [("old", ""), ("new", define)] {
        within(&sandbox, &format!("DEFINE={define} optstat record -o ../{run} -- sh -ec '{build}'"));
    }
    sandbox
}

pub const RUSTC: &str = "rustc --edition 2021 -O -Awarnings -Ccodegen-units=1 --crate-type lib a.rs $DEFINE";
