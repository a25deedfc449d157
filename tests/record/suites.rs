//! Suites of programs, `record --from`, series of runs, an embedder's measures, and compile time.

use std::process::Command;

use optstat::Reason;

use crate::project::{RUSTC, tree, unit, within};
use crate::sandbox::{Sandbox, rows};

optstat::reasons! {
    enum Alloc in "alloc" { Spills: measure, Kept: measure(higher), Visited, TooMany: rejected(Budget), Time: timer }
}

/// Lines of a unit, a function and its live values.
const INPUT: &str = "OPTSTAT_TEST_INPUT";

/// It is a test, so it has no `main` and never asks for a dump.
#[test]
fn an_embedders_counts_are_kept_by_unit_and_function() {
    if let Ok(input) = std::env::var(INPUT) {
        for words in input.split(", ").map(|line| Vec::from_iter(line.split(' '))) {
            let (live, _context) = (
                words[2].parse::<u64>().unwrap(),
                optstat::context().unit(words[0]).function(words[1]).enter(),
            );
            let _time = Alloc::Time.start();
            (0..live).for_each(|_| Alloc::Visited.count());
            Alloc::Spills.add(live.saturating_sub(8));
            Alloc::Kept.add(live.min(8));
            if live > 8 {
                Alloc::TooMany.record(|decision| _ = decision.site(7).arg("size", live).arg("budget", 8));
                Alloc::TooMany.count();
            }
        }
        return;
    }
    let sandbox = tree(&[]);
    for (run, input) in [("old", "a f 18, a g 3, b f 8"), ("new", "a f 8, a g 3, b f 18")] {
        let mut compiler = Command::new(std::env::current_exe().unwrap());
        compiler
            .arg("an_embedders_counts")
            .env(INPUT, input)
            .env("OPTSTAT_DUMP", sandbox.path(format!("{run}.dumps/")));
        assert!(compiler.output().unwrap().status.success());
        sandbox.ok(&format!("import --strict {run}.dumps -o {run}"));
    }
    for source in ["new", "new.dumps"] {
        let counted = |kind: &str, list| {
            sandbox.rows(&format!("stats {source} --kind {kind} --by unit --sort name"), list, "unit count")
        };
        assert_eq!(
            [counted("Visited", "counters"), counted("Time", "distributions")],
            [["a 11", "b 18"], ["a 2", "b 1"]]
        );
        assert_eq!(counted("TooMany", "counters"), ["b 2"]);
        let functions = sandbox.json(&format!("functions {source}"));
        let mut spills = Vec::from_iter(
            functions
                .iter()
                .map(|it| format!("{} {} {}", it["unit"], it["function"], it["measures"]["alloc.Spills"])),
        );
        spills.sort();
        assert_eq!(spills, [r#""a" "f" 0"#, r#""a" "g" 0"#, r#""b" "f" 10"#]);
    }
    assert_eq!(
        sandbox.rows("diff old new --by unit --kind Spills", "counters", "unit old new"),
        ["a 10 0", "b 0 10"]
    );
    let summary = &sandbox.json("diff old new --by program")[0]["summary"];
    assert_eq!(rows(&[summary["alloc.Spills"].clone()], "helped hurt left_out"), [r#"1 1 ["a","b"]"#]);
    assert_eq!(
        ["alloc.Spills+9", "alloc.Spills+10", "total-alloc.Spills+0", "alloc.Typo+1"]
            .map(|gate| sandbox.run(&format!("diff old new --fail-on {gate}")).status),
        [1, 0, 0, 2]
    );
    sandbox.write("rules.yaml", "rules:\n- {name: few, measure: alloc.Spills, at-most: 9}\n").says(
        "check new --rules rules.yaml",
        1,
        "alloc.Spills of f: 10",
    );
    sandbox.says("sites new", 0, "f #7");
    assert_eq!(sandbox.json("query new --near-misses").len(), 1);
}

#[test]
fn a_series_shows_the_step_between() {
    let sandbox = tree(&[(
        "a.rs",
        "#[cfg_attr(new, inline(never))]\nfn leaf(x: u32) -> u32 { x * x }\n#[no_mangle] pub fn top(x: u32) -> u32 { leaf(x) + 1 }\n",
    )]);
    for (run, define) in [("v1", ""), ("v2", "--cfg=new"), ("v3", "")] {
        within(&sandbox, &format!("optstat record -o ../{run} -- {}", RUSTC.replace("$DEFINE", define)));
    }
    assert_eq!(
        sandbox.rows("sites v1 v2 v3 --trend", "", "outcomes"),
        [r#"["accepted","rejected","accepted"]"#]
    );
    let stack = &sandbox.json("functions v1 v2 v3 --trend --function top")[0]["measures"]["stack"];
    assert!(stack[0] == stack[2] && stack[1] != stack[0], "{stack}");
    sandbox.says("stats v1 v2 v3 --trend --kind NeverInline", 0, "v2, v3");
    sandbox.says("record -o again --from v1", 2, "cargo");
}

#[test]
fn a_time_trace_gives_timers_by_function() {
    let event = |name: &str, start: u32, length: u32, detail: &str| {
        format!(
            r#"{{"pid":1,"tid":1,"ph":"X","ts":{start},"dur":{length},"name":"{name}","args":{{"detail":"{detail}"}}}}"#
        )
    };
    let events = [
        event("GVNPass", 10, 20, "f"),
        event("RunPass", 50, 30, "Greedy"),
        event("OptFunction", 45, 40, "g"),
        event("ExecuteCompiler", 0, 100, ""),
        event("Total GVNPass", 0, 20, ""),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("build/a.json", format!("\u{feff}{{\"traceEvents\":[\r\n{}]}}", events.join(",")));
    let timers =
        sandbox.rows("stats build --by function,unit", "distributions", "unit function kind sum self_time");
    assert_eq!(
        timers,
        [
            "a f GVNPass 20000 20000",
            "a g Greedy 30000 30000",
            "a g OptFunction 40000 10000",
            "a null ExecuteCompiler 100000 40000"
        ]
    );
    sandbox.write("build/a.json", "{\"traceEvents\":[\n{\"pid\":1").says("stats build", 2, "a.json:2");
}

#[test]
#[ignore = "needs cmake, gcc-12, clang-19 and clang-22"]
fn a_build_with_libraries_is_made_again_outside_the_tree() {
    let project = "cmake_minimum_required(VERSION 3.16)\nproject(p C CXX)\nadd_library(parts STATIC a.c unused.c)\n\
                   add_library(shared SHARED b.c)\nset_target_properties(shared PROPERTIES VERSION 1.2 SOVERSION 1)\n\
                   add_executable(app m.cpp)\ntarget_link_libraries(app parts shared m)\n";
    let main = "#include <iostream>\nextern \"C\" { int a(int); int b(); }\nint main() { std::cout << a(1) << ' ' << b(); }\n";
    let b =
        "#ifdef BREAK\n#error broken\n#endif\n#ifndef B\n#define B 1\n#endif\nint b(void) { return B; }\n";
    for compilers in ["CC=gcc-12 CXX=g++-12", "CC=clang-19 CXX=clang++-19"] {
        let sandbox = tree(&[
            ("CMakeLists.txt", project),
            ("a.c", &unit("a")),
            ("unused.c", &unit("unused")),
            ("b.c", b),
            ("m.cpp", main),
        ]);
        within(
            &sandbox,
            &format!(
                "{compilers} cmake -B build -DCMAKE_BUILD_TYPE=Release -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
                 optstat record -o ../old -- cmake --build build; ls -lR --full-time > ../before
                 optstat record -o ../same --from ../old; optstat record -o ../listed --from build/compile_commands.json
                 optstat record -o ../new --from ../same --compiler clang-22 --flags=-DB=22 --keep-programs ../kept
                 ls -lR --full-time | cmp - ../before"
            ),
        );
        let same = sandbox.json("diff old same --strict --by program").remove(0);
        assert_eq!(
            rows(same["programs"].as_array().unwrap(), "program"),
            ["app", "libshared.so.1.2", "unused.c"]
        );
        assert_eq!(
            rows(
                &[
                    same["functions"].clone(),
                    sandbox.json("diff old listed --unit a.c")[0]["functions"].clone()
                ],
                "changed added removed"
            ),
            ["0 0 0"; 2]
        );
        assert_eq!(sandbox.shell("$(find kept -name app)").out, "4 22");
        sandbox.says("record -o broken --from old --flags=-DBREAK", 1, "b.c failed: ");
        assert_eq!(sandbox.rows("functions broken --function a", "", "function"), ["a"]);
    }
}

#[test]
#[ignore = "needs Rust's targets thumbv7em-none-eabi and wasm32-unknown-unknown, and node"]
fn reasons_need_no_operating_system() {
    let manifest = format!(
        "[package]\nname = \"bare\"\nedition = \"2024\"\n[workspace]\n[dependencies]\noptstat = {{ path = {:?}, default-features = false }}\n",
        env!("CARGO_MANIFEST_DIR")
    );
    let source = r#"#![no_std]
        use optstat::Reason;
        optstat::reasons! { enum Alloc in "alloc" { Spills: measure(higher), Split: rejected(Budget), Time: timer } }
        #[unsafe(no_mangle)] pub extern "C" fn allocate(live: u32) -> u32 {
            let (_context, _time) = (optstat::context().unit("a").function("f").enter(), Alloc::Time.start());
            Alloc::Spills.add(live.into());
            Alloc::Split.record(|decision| _ = decision.at("a", 1, 2).arg("live", live));
            live + u32::from(Alloc::Split.allow())
        }"#;
    let sandbox = tree(&[("Cargo.toml", &manifest), ("src/lib.rs", source)]);
    let said = within(
        &sandbox,
        r#"export CARGO_TARGET_DIR=target
           cargo rustc -q --offline --release --target thumbv7em-none-eabi -- --emit obj=bare.o; optstat asm bare.o allocate
           cargo rustc -q --offline --target wasm32-unknown-unknown --crate-type cdylib
           node -e 'WebAssembly.instantiate(fs.readFileSync("target/wasm32-unknown-unknown/debug/bare.wasm")).then(it => console.log("got", it.instance.exports.allocate(4)))'"#,
    );
    assert!(said.contains("got 5") && said.contains("adds r0, #1") && !said.contains("bl "), "{said}");
}
