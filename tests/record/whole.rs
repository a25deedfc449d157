//! A run has every unit of the build, or says which it lacks. The recorded code is the plain code.

use crate::project::{MANIFEST, inlined, same_build, tree, unit, within};

#[test]
#[ignore = "needs gcc-12"]
fn inline_assembly_with_and_without_line_tables_of_its_own() {
    for assembly in [
        r#"void g(void) { __asm__ volatile("pause"); }"#,
        r#"void g(void) { __asm__(".file 1 \"x.s\"\n.loc 1 7\nnop"); }"#,
    ] {
        let sandbox = tree(&[("a.c", &(unit("f") + assembly))]);
        same_build(&sandbox, "gcc-12 -O2 -c a.c");
        assert_eq!(inlined(&sandbox, "run"), ["f_leaf"]);
        assert_eq!(sandbox.rows("functions run", "", "function"), ["f", "g"]);
    }
}

#[test]
#[ignore = "needs clang-19"]
fn code_that_cannot_be_read_costs_only_itself() {
    let sandbox = tree(&[("a.c", &unit("f"))]);
    same_build(&sandbox, "clang-19 --target=wasm32 -O2 -c a.c");
    assert_eq!(inlined(&sandbox, "run"), ["f_leaf"]);
}

#[test]
fn rustc_emits_objects() {
    let sandbox = tree(&[(
        "a.rs",
        "pub mod m { #[no_mangle] pub fn f(x: u32) -> u32 { x / 7 } }\n#[no_mangle] pub fn g() {}",
    )]);
    for output in ["obj", "obj=b.o", "obj -o c.o", "obj,dep-info --out-dir ..", "obj -Ccodegen-units=4"] {
        within(
            &sandbox,
            &format!("optstat record -o ../run -- rustc -O --crate-type lib a.rs --emit {output}"),
        );
        assert_eq!(sandbox.rows("functions run --strict", "", "function"), ["f", "g"], "{output}");
    }
}

#[test]
fn rustc_inlines_as_it_does_without_us() {
    let mixing = |steps| {
        (0..steps).map(|n| format!("x = (x ^ (x >> {})).wrapping_mul(y); ", n % 23 + 5)).collect::<String>()
    };
    // Only the bonus for a call of a known function brings `apply` under the threshold. The two calls of `large` have
    // different costs, and are merged.
    let source = format!(
        "use std::hint::black_box;
         #[inline] fn next(x: u64) -> u64 {{ x + 1 }}
         fn apply(mut x: u64, y: u64, f: fn(u64) -> u64) -> u64 {{ if y == 9 {{ black_box(y); }} {} f(x) }}
         #[no_mangle] pub fn known(x: u64, y: u64) -> u64 {{ apply(x, y, next) ^ 1 }}
         #[no_mangle] pub fn any(x: u64, y: u64, f: fn(u64) -> u64) -> u64 {{ apply(y, x, f) ^ 3 }}
         #[no_mangle] pub fn large(mut x: u64, y: u64) -> u64 {{ if y == 1 {{ black_box(x); }} {} black_box(x) }}
         #[no_mangle] pub fn either(c: bool, x: u64, y: u64) -> u64 {{ 1 + if c {{ large(x, 5) }} else {{ large(x, y) }} }}",
        mixing(47),
        mixing(90)
    );
    for units in [1, 4] {
        let sandbox = tree(&[("a.rs", &source)]);
        same_build(&sandbox, &format!("rustc -O -Ccodegen-units={units} --crate-type lib a.rs"));
        within(&sandbox, &format!("rustc -O -Ccodegen-units={units} --crate-type lib a.rs -o ../plain.rlib"));
        let sizes = |code: &str| {
            let functions = sandbox.json(&format!("functions {code}"));
            functions.iter().map(|function| function["measures"]["bytes"].to_string()).collect::<Vec<_>>()
        };
        assert_eq!(sizes("run"), sizes("plain.rlib"));
        let sites = sandbox.rows("sites run --strict --function known", "", "outcome category in_code");
        assert_eq!(sites, ["rejected too-costly true"], "{units}");
        assert!(sandbox.ok("why run known").contains("before a bonus brought it back"));
    }
}

#[test]
fn crates_that_cargo_finds_up_to_date_are_named() {
    let sandbox = tree(&[
        ("Cargo.toml", &format!("{MANIFEST}[dependencies]\nsum = {{ path = \"sum\" }}\n")),
        ("sum/Cargo.toml", "[package]\nname = \"sum\"\nedition = \"2024\"\n"),
        ("sum/src/lib.rs", "#[inline(never)] pub fn add(x: usize) -> usize { x + 3 }"),
        ("src/main.rs", "fn main() { sum::add(std::env::args().count()); }"),
        ("src/bin/other.rs", "fn main() {}"),
    ]);
    within(&sandbox, "cargo build --release --offline");
    for (command, fresh) in [("build", "other, sum: missed"), ("run --bin app", "sum: missed")] {
        let said = within(
            &sandbox,
            &format!("echo >> src/main.rs; optstat record -o ../run -- cargo {command} -r --offline"),
        );
        assert!(said.contains(fresh) && said.contains("cargo clean") && !said.contains("reason"), "{said}");
        sandbox.says("stats run --strict", 2, "incomplete");
    }
}

#[test]
#[ignore = "needs gcc-12 and binutils"]
fn objects_that_no_shim_saw_are_named() {
    let sandbox = tree(&[
        ("a.c", &unit("f")),
        ("b.c", &unit("g")),
        ("start.s", ".text\n"),
        ("m.c", "int main(void) {}"),
    ]);
    let record = |script: &str| within(&sandbox, &format!("optstat record -o ../run -- sh -ec '{script}'"));
    // A compiler that clears its environment is as unseen as one that is outside its prefix.
    let said = record("gcc-12 -O2 -c a.c start.s; env -i PATH=/usr/bin gcc-12 -O2 -c b.c");
    assert!(
        said.contains("b.o (b.c): missed: it was compiled by a GCC") && said.contains("missed 1 unit"),
        "{said}"
    );
    let said = record("gcc-12 -O2 m.c a.o start.o -z noexecstack");
    assert!(
        said.contains("a.o (a.c): missed: the build uses it") && said.contains("missed 1 unit"),
        "{said}"
    );
    within(&sandbox, "ar rc libb.a b.o; sleep 0.1");
    let said = record("gcc-12 -O2 m.c libb.a");
    assert!(said.contains("libb.a: it was built before") && !said.contains("incomplete"), "{said}");
}

#[test]
#[ignore = "needs clang-19 and gcc-12"]
fn a_source_that_fails_is_named() {
    let sandbox = tree(&[("a.c", &unit("f")), ("b.c", "oops")]);
    for (call, expected) in [
        ("clang-19 -c a.c b.c", "b.c did not compile, and a.c: missed: another source of its call failed"),
        ("gcc-12 -c a.c b.c", "the build failed (exit status: 1): b.c did not compile"),
        ("clang-19 -c b.c", "nothing was stored: b.c did not compile"),
    ] {
        let done = sandbox.shell(&format!("cd tree; optstat record -o ../run -- {call}"));
        assert!(done.status == 1 && done.err.contains(expected), "{done:#?}");
    }
}
