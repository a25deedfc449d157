//! Sizes, frames and calls, as `nm`, `-fstack-usage` and `objdump` have them.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::{damaged, fixtures};

fn functions(sandbox: &Sandbox, file: &str) -> BTreeMap<String, Value> {
    let listed = sandbox.json(&format!("functions {file}")).into_iter();
    listed.map(|function| (function["function"].as_str().unwrap().to_owned(), function)).collect()
}

fn archive(members: &[(&str, &[u8])]) -> Vec<u8> {
    let member = |(name, bytes): &(&str, &[u8])| {
        let header = format!("{:<16}{:<32}{:<10}`\n", format!("{name}/"), 0, bytes.len());
        [header.as_bytes(), bytes, &b"\n"[..bytes.len() % 2]].concat()
    };
    [b"!<arch>\n".to_vec(), members.iter().flat_map(member).collect()].concat()
}

#[test]
fn calls_are_named_however_they_are_made() {
    let sandbox = fixtures();
    let linked = ["x86-64.so", "gcc.so", "aarch64.so", "arm.so"];
    let objects = [
        "x86-64.o",
        "gcc.o",
        "aarch64.o",
        "riscv.o",
        "riscv32.o",
        "thumb.o",
        "arm.o",
        "coff.o",
        "wasm.o",
        "mach-o.o",
        "mach-o-arm64.o",
    ];
    for file in objects.into_iter().chain(linked) {
        let functions = functions(&sandbox, file);
        for (function, calls) in [
            ("direct", json!({"near": 1, "apart": 1, "far": 2})),
            ("tail", json!({"far": 1})),
            ("in_loop", json!({"far": 1})),
            ("cases", json!({"far": 3, "near": 1})),
            ("indirect", json!({})),
            ("leaf", json!({})),
        ] {
            assert_eq!(functions[function]["calls"], calls, "{function} in {file}");
        }
    }
}

#[test]
fn a_frame_counts_the_return_address_probed_pages_and_its_fixed_part() {
    let sandbox = fixtures();
    for (file, expected) in [
        ("x86-64.o", [8, 80, 100_016, 16]),
        ("gcc.o", [8, 80, 100_016, 16]),
        ("aarch64.o", [0, 80, 100_032, 16]),
        ("probed.o", [0, 80, 100_032, 16]),
        ("riscv32.o", [0, 80, 100_016, 16]),
        ("thumb.o", [0, 72, 100_016, 16]),
        ("coff.o", [8, 112, 100_048, 48]),
        ("mach-o.o", [16, 96, 100_032, 32]),
    ] {
        let functions = functions(&sandbox, file);
        let frames =
            ["leaf", "small", "large", "variable"].map(|name| functions[name]["measures"]["stack"].as_u64());
        assert_eq!(frames, expected.map(Some), "{file}");
    }
}

#[test]
fn an_object_its_archive_and_its_program_agree_on_sizes() {
    let sandbox = fixtures();
    sandbox.write("libhot.a", archive(&[("notes", b"no code"), ("hot.o", &sandbox.bytes("hot.o"))]));
    for file in ["hot.o", "libhot.a", "hot"] {
        let sizes: Vec<_> =
            functions(&sandbox, file).values().map(|each| each["measures"]["bytes"].clone()).collect();
        assert_eq!(sizes, [28, 35, 7, 92], "{file}");
    }
}

#[test]
fn another_processor_gives_sizes_and_frames_and_says_so() {
    let sandbox = fixtures();
    let small = &functions(&sandbox, "mips.o")["small"]["measures"];
    assert_eq!(
        [&small["bytes"], &small["stack"], &small["branches"]],
        [&json!(28), &json!(88), &Value::Null]
    );
    sandbox.says("functions mips.o", 0, "mips.o: only sizes and frames are read from Mips");
}

#[test]
fn a_damaged_member_costs_only_itself() {
    let sandbox = fixtures();
    let object = sandbox.bytes("hot.o");
    sandbox.write("lib.a", archive(&[("cut.o", &object[..900]), ("hot.o", &object)]));
    sandbox.says("functions lib.a", 0, "lib.a(cut.o): its machine code was not read");
    assert_eq!(functions(&sandbox, "lib.a").len(), 4);
}

#[test]
fn damage_never_panics() {
    let sandbox = fixtures();
    for file in [
        "hot.o",
        "hot",
        "x86-64.so",
        "aarch64.o",
        "thumb.o",
        "arm.so",
        "riscv32.o",
        "mach-o.o",
        "coff.o",
        "wasm.o",
    ] {
        let whole = sandbox.bytes(file);
        let names = damaged(&whole, 80).zip(0..).map(|(mut bytes, number)| {
            bytes.splice(..bytes.len().min(8), whole[..8].iter().copied());
            bytes.resize(bytes.len().max(64), 0);
            sandbox.write(format!("{number}.o"), bytes);
            format!("{number}.o")
        });
        let names = names.collect::<Vec<_>>().join(" ");
        sandbox.says(&format!("sites hot.opt.yaml {names}"), 0, "was not read");
    }
}

/// The figures are those of `llvm-objdump -d`.
#[test]
fn instructions_are_counted_by_sort_on_every_processor() {
    let sandbox = fixtures();
    let sorts = ["instructions", "branches", "indirect-jumps", "indirect-calls"];
    for (file, cases, indirect) in [
        ("x86-64.o", [34, 1, 1, 0], [6, 0, 0, 1]),
        ("aarch64.o", [38, 6, 0, 0], [9, 0, 0, 1]),
        ("riscv32.o", [35, 1, 1, 0], [9, 0, 0, 1]),
        ("thumb.o", [25, 1, 1, 0], [8, 0, 0, 1]),
        ("arm.o", [26, 1, 1, 0], [7, 0, 0, 1]),
        ("coff.o", [29, 1, 1, 0], [5, 0, 0, 1]),
    ] {
        let functions = functions(&sandbox, file);
        let counts = |name: &str| sorts.map(|sort| functions[name]["measures"][sort].as_u64().unwrap());
        assert_eq!([counts("cases"), counts("indirect")], [cases, indirect], "{file}");
        assert_eq!(functions["cases"]["line"], 12, "{file}");
    }
}

#[test]
fn data_has_its_sizes() {
    assert_eq!(
        fixtures().rows("functions --data x86-64.o", "", "symbol measures"),
        [r#"(.rodata) {"data-bytes":20}"#, r#"pointer {"data-bytes":8}"#]
    );
}

#[test]
fn a_stored_run_shows_its_instructions_under_their_lines_with_their_costs() {
    let sandbox = fixtures();
    sandbox.ok("import hot.opt.yaml hot.o -o run");
    std::fs::remove_file(sandbox.path("hot.o")).unwrap();
    let text = sandbox.ok("asm run work --profile callgrind.instr.out");
    let lines: Vec<_> =
        text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for line in ["1,000 call <busy>", "1 call <busy>", ".L1:"] {
        assert!(lines.contains(&line.to_owned()), "{line} in {text}");
    }
    assert!(text.contains("; hot.c:11") && text.contains("inline busy: rejected (NeverInline"), "{text}");
    sandbox.says("asm run twice", 2, "it was inlined, as into work");
    sandbox.says("asm run wrok", 2, "did you mean `work`?");
}

#[test]
fn an_unknown_measure_fails_its_gate() {
    let sandbox = fixtures();
    sandbox.says("diff mips.o mips.o --fail-on branches+0", 1, "branches is unknown for 11 of the functions");
    sandbox.write("rules.yaml", "rules: [{function: variable, measure: stack, at-most: 999}]");
    sandbox.says("check mips.o --rules rules.yaml", 1, "stack is unknown for variable");
}
