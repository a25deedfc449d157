//! `record --replay` and `bisect OLD NEW`.

use crate::project::{inlined, tree, unit, within};
use crate::sandbox::Sandbox;

/// Each `fN` calls its own `hN`, which clang inlines unless the threshold is 0.
fn twelve_calls() -> Sandbox {
    let callee = |n| format!("void h{n}(int x) {{ v = x; v = v + {n}; v = v * 3; v = v ^ x; v = v - 1; }}\n");
    let caller = |n| format!("int f{n}(int x) {{ h{n}(x); return v; }}\n");
    let source: String = ["volatile int v;\n".to_owned()]
        .into_iter()
        .chain((1..=12).map(callee))
        .chain((1..=12).map(caller))
        .collect();
    let sandbox = tree(&[("a.c", &source), ("build", "clang-19 -O2 -mllvm -inline-threshold=0 -c a.c\n")]);
    within(&sandbox, "optstat record -o ../old -- clang-19 -O2 -c a.c; optstat record -o ../new -- sh build");
    sandbox
}

#[test]
#[ignore = "needs clang-19 and binutils"]
fn a_replay_repeats_inlinings_and_refusals() {
    let sandbox = twelve_calls();
    let said = within(&sandbox, "optstat record -o ../pinned --replay ../old -- sh build; objdump -r a.o");
    assert!(said.contains("inlinings repeated: 12") && !said.contains("PLT32"), "{said}");
    assert_eq!(inlined(&sandbox, "pinned"), inlined(&sandbox, "old"));
    let said =
        within(&sandbox, "optstat record -o ../held --replay ../new -- clang-19 -O2 -c a.c; objdump -r a.o");
    assert_eq!(said.matches("PLT32").count(), 12, "{said}");
}

#[test]
#[ignore = "needs clang-19"]
fn a_decision_that_cannot_be_replayed_is_named() {
    let sandbox = twelve_calls();
    let said = within(
        &sandbox,
        "sed -i 's/^void h7.*/void h7(int);/' a.c; optstat record -o ../pinned --replay ../old -- sh build",
    );
    assert!(said.contains("h7 was inlined into f7, and now is not"), "{said}");
}

#[test]
#[ignore = "needs clang-19 and binutils"]
fn bisect_finds_two_losses_that_matter_together_or_clears_inlining() {
    let sandbox = twelve_calls();
    let bisect = |test: &str| {
        sandbox.shell(&format!("cd tree; optstat bisect ../old ../new --format json -- sh -c '{test}'"))
    };
    let found = bisect("sh build; [ $(objdump -r a.o | grep -cwE \"h3|h10\") -lt 2 ]");
    let found: serde_json::Value = serde_json::from_str(&found.out).expect(&found.err);
    assert_eq!(crate::sandbox::rows(found["culprits"].as_array().unwrap(), "callee"), ["h10", "h3"]);
    assert!(bisect("sh build; false").err.contains("inlining is not the cause"));
    assert!(bisect("false").err.contains("it must build afresh"));
}

#[test]
fn rustc_inlines_as_it_is_told() {
    let calls: String = (1..14).map(|n| format!("sink(x + {n}); ")).collect();
    let source = format!(
        "unsafe extern \"C\" {{ safe fn sink(x: u32); }}\npub fn leaf(x: u32) {{ {calls} }}\npub fn top(x: u32) {{ leaf(x); sink(0) }}\n"
    );
    let sandbox = tree(&[("a.rs", &source)]);
    let rustc = "rustc -O --edition 2024 -Ccodegen-units=1 --crate-type lib a.rs";
    within(
        &sandbox,
        &format!(
            "optstat record -o ../old -- {rustc} -Cllvm-args=-inline-threshold=2000
             optstat record -o ../new -- {rustc}; optstat record -o ../pinned --replay ../old -- {rustc}"
        ),
    );
    assert_eq!(["old", "new", "pinned"].map(|run| inlined(&sandbox, run).len()), [1, 0, 1]);
}

#[test]
#[ignore = "needs clang-19 and gcc-12"]
fn gcc_is_refused_with_the_reason() {
    let sandbox = tree(&[("a.c", &unit("a"))]);
    within(
        &sandbox,
        "optstat record -o ../gcc -- gcc-12 -O2 -c a.c; optstat record -o ../clang -- clang-19 -O2 -c a.c",
    );
    sandbox.says("record -o new --replay gcc -- clang-19 -O2 -c tree/a.c", 2, "no way to replay");
    sandbox.says("record -o new --replay clang -- gcc-12 -O2 -c tree/a.c", 2, "no way to replay");
}

#[test]
#[ignore = "needs clang-19"]
fn clang_inlines_as_our_inliner_did() {
    let sandbox = twelve_calls();
    within(
        &sandbox,
        "clang-19 -O2 -g -Xclang -disable-llvm-passes -S -emit-llvm a.c
         optstat opt a.ll --passes inline -o ../ours; optstat record -o ../pinned --replay ../ours -- sh build",
    );
    assert_eq!(inlined(&sandbox, "pinned").len(), 12);
}

#[test]
#[ignore = "needs clang-19, lld-19 and binutils"]
fn a_call_that_is_illegal_to_inline_is_left_and_counted() {
    // The cost of `listed` passes the threshold before LLVM comes to its `va_start`.
    let source = "#include <stdarg.h>\nvolatile int v;\nWEAK int hook(void) { return 1; }\n\
        int listed(int n, ...) { v = 1; v = 2; v = 3; v = 4; v = 5; v = 6; v = 7; v = 8; v = 9; v = 10;\n\
        va_list a; START; return n; }\nint legal(int x) { v = x; v = 2; v = 3; v = 4; v = 5; v = 6; v = 7; v = 8; v = 9; return v; }\n\
        int main(void) { return legal(0) - 9 + hook() + listed(0, 40); }\n";
    let sandbox = tree(&[("a.c", source), ("b.c", "int hook(void) { return 2; }")]);
    let new = "clang-19 -O2 -mllvm -inline-threshold=0 '-DWEAK=__attribute__((weak))' '-DSTART=va_start(a, n); n = va_arg(a, int)'";
    let said = within(
        &sandbox,
        &format!(
            "optstat record -o ../old -- clang-19 -O2 -DWEAK= -DSTART= -c a.c
             optstat record -o ../new --replay ../old -- {new} a.c b.c; ./a.out || echo status $?"
        ),
    );
    assert!(said.contains("status 42") && said.contains("not legal to inline them now: 2"), "{said}");
    assert_eq!(inlined(&sandbox, "new"), ["legal"]);
}

#[test]
fn bisect_finds_the_decision_of_an_embedders_kind() {
    let sandbox = Sandbox::copy_of("examples/demo");
    let test = r#"optstat opt image.ll --emit out && grep -q "call.*@mix" out/image.ll"#;
    let done = sandbox.shell(&format!(
        "optstat bisect --kind inline.Inlined --format json --save-plan plan -- sh -c '{test}'"
    ));
    let found: serde_json::Value = serde_json::from_str(&done.out).expect(&done.err);
    assert_eq!(
        crate::sandbox::rows(found["culprits"].as_array().unwrap(), "callee outcome"),
        ["mix accepted"]
    );
    assert_eq!(sandbox.text("plan").lines().count(), 2);
    assert_eq!(
        sandbox
            .shell(&format!(
                "OPTSTAT_BISECT=plan OPTSTAT_DUMP=dumps/; export OPTSTAT_BISECT OPTSTAT_DUMP; {test}"
            ))
            .status,
        1
    );
}
