//! What changed in the instructions, whether or not a remark says so.

use serde_json::json;

use crate::project::{RUSTC, tree, two_builds, within};

#[test]
fn a_changed_function_says_what_is_most_unlike_and_where_its_bytes_went() {
    let source = "#[no_mangle] pub static mut TABLE: [u32; if cfg!(new) { 900 } else { 9 }] = [1; if cfg!(new) { 900 } else { 9 }];
        #[inline(always)] fn part(x: u32, by: u32) -> u32 { x / if cfg!(new) { by | 1 } else { 8 } }
        #[no_mangle] pub fn changed(x: u32, by: u32) -> u32 { part(x, by) + 1 }
        #[no_mangle] pub fn same(x: u32) -> u32 { x ^ 5 }";
    let sandbox = two_builds("a.rs", source, RUSTC);
    let diff = &sandbox.json("diff old new")[0];
    assert_eq!(diff["functions"], json!({"same": 1, "changed": 1, "added": 0, "removed": 0, "unknown": 0}));
    let measures = diff["measures"].as_array().unwrap();
    let bytes = measures.iter().find(|it| it["name"] == "bytes" && it["function"] == "changed").unwrap();
    for side in ["old", "new"] {
        let parts = bytes["account"].as_array().unwrap().iter().map(|part| part[side].as_u64().unwrap());
        assert_eq!(bytes[side], parts.sum::<u64>());
    }
    assert_eq!(bytes["account"][0]["inlined"], "part");
    sandbox.says("diff old new", 0, "divisions 0 -> 1");
    sandbox.says("diff old new --fail-on total-data-bytes+10%", 1, "data-bytes of all data: 36 -> 3,600");
    let listing = sandbox.ok("asm new changed --base old");
    assert!(listing.lines().any(|line| line.starts_with('+') && line.contains("div")), "{listing}");
}

#[test]
#[ignore = "needs clang-19, lld-19 and gcc-12"]
fn moved_lines_and_another_layout_change_no_function() {
    let source = "#ifdef NEW\nint padding[999] = {1};\nint before(int x) { return padding[x] * 7; }\n#line 500\n#endif\n\
        int puts(const char *);\nint counts[8];\nstatic volatile double scale = 2;\n\
        __attribute__((noinline)) int step(int x) { return counts[x]++ * scale * 1.5; }\n\
        int main(int n, char **v) { return step(n) ? puts(\"yes\") : counts[3]; }\n";
    let lto = "clang-19 -flto -fuse-ld=lld -rdynamic";
    let bare = "clang-19 -flto -fuse-ld=lld -nostdlib -shared -fPIC --target";
    let others = ["aarch64-linux-gnu", "riscv64-linux-gnu", "armv7-linux-gnueabihf"]
        .map(|target| format!("{bare}={target}"));
    for compiler in ["gcc-12", "clang-19", lto, &format!("{lto} -fno-pie -no-pie")]
        .into_iter()
        .chain(others.iter().map(String::as_str))
    {
        let sandbox = two_builds("a.c", source, &format!("{compiler} -O2 a.c $DEFINE"));
        let census = &sandbox.json("diff old new --function step --function main")[0]["functions"];
        assert_eq!(
            [&census["same"], &census["changed"]],
            [2, 0],
            "{compiler}: {}",
            sandbox.ok("asm new step --base old")
        );
    }
}

#[test]
#[ignore = "needs clang-19 and gcc-12"]
fn spills_are_the_allocators_and_unknown_under_gcc() {
    let names = Vec::from_iter((0..20).map(|n| format!("x{n}")));
    let reads: String = names.iter().map(|name| format!("int {name} = v; ")).collect();
    let source = format!(
        "volatile int v;\nvoid idle(void) {{}}\nvoid f(void) {{ {reads} v = {}; }}",
        names.join("; v = ")
    );
    let sandbox = tree(&[("a.c", &source)]);
    within(
        &sandbox,
        "optstat record -o ../llvm -- clang-19 -O2 -c a.c; optstat record -o ../gcc -- gcc-12 -O2 -c a.c",
    );
    let spills = |run: &str| {
        Vec::from_iter(
            sandbox.json(&format!("functions {run}")).iter().map(|it| it["measures"]["spills"].as_u64()),
        )
    };
    assert_eq!([spills("llvm"), spills("gcc")], [[Some(6), Some(0)], [None, None]]);
}

#[test]
#[ignore = "needs clang-19 and valgrind"]
fn a_librarys_time_goes_to_its_caller_and_a_loop_keeps_its_remainder() {
    let source = "#include <string.h>\nchar text[4000]; float v[8];\n\
        __attribute__((noinline)) long measure(void) {\n#ifdef NEW\nreturn strlen(text);\n#endif\nreturn text[1]; }\n\
        __attribute__((noinline)) void scale(int n) {\n_Pragma(\"clang loop unroll_count(4) vectorize(disable)\") for (int i = 0; i < n; i++)\n\
        v[i] = (v[i] * 3 + 1) / (v[i] * v[i] + 7) / (v[i] - 5);\n}\n\
        int main(int n, char **a) { memset(text, 1, 3999); for (int k = 0; k < 30000; k++) { text[k & 7] = measure() | 1; scale(n); } }\n";
    let build = "clang-19 -O2 -gdwarf-4 a.c $DEFINE; valgrind -q --tool=callgrind --dump-instr=yes --callgrind-out-file=../profile$DEFINE ./a.out";
    let sandbox = two_builds("a.c", source, build);
    let first =
        &sandbox.json("diff old new --profile profile --profile profile-DNEW")[0]["profile"]["functions"][0];
    assert!(
        first["function"].as_str().unwrap().contains("strlen") && first["caller"] == "measure",
        "{first}"
    );
    let unrolled = &sandbox.json("sites old --pass loop-unroll --function scale --profile profile")[0];
    assert!(unrolled["share"].as_f64().unwrap() > 0.25, "{unrolled}");
}

#[test]
#[ignore = "needs gcc-12 and perf"]
fn perfs_event_that_measures_time_is_taken_also_from_a_group() {
    let source = "#include <unistd.h>\n__attribute__((noinline)) void spin(long n) { while (n--) __asm__ volatile(\"\"); }\n\
        int main(void) { spin(200000000); return 0; }";
    let sandbox = two_builds("a.c", source, "gcc-12 -O2 a.c");
    for events in ["page-faults,cpu-clock", "{cpu-clock,page-faults}:S"] {
        within(&sandbox, &format!("HOME=$PWD perf record -q -g -e '{events}' -o ../perf.data ./a.out"));
        let first = &sandbox.json("functions new --profile perf.data")[0];
        assert!(first["function"] == "spin" && first["share"].as_f64().unwrap() > 0.5, "{events}: {first}");
    }
}
