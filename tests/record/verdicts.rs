//! Each verdict is true of its own call or loop in the program.

use crate::project::{MANIFEST, RUSTC, tree, two_builds, within};
use crate::sandbox::{Sandbox, finish, repository, rows};

fn lost(sandbox: &Sandbox, runs: &str) -> Vec<String> {
    let mut rows = sandbox.rows(&format!("diff {runs}"), "sites", "change line");
    rows.retain(|row| row.starts_with("lost") || row.starts_with("gained"));
    rows
}

/// Statements on `x` and `y`, of which a few are cheap enough to inline and many are not.
fn stirring(statements: u32) -> String {
    (0..statements).map(|n| format!("x = x.rotate_left({}).wrapping_mul(y) ^ y; ", n % 31 + 1)).collect()
}

#[test]
fn loops_from_one_line_of_the_library_each_get_their_own_verdict() {
    let main = "use std::hint::black_box;
        fn main() {
            let (v, mut total, mut bits) = (black_box(vec![1u32; 99]), 0f64, 0);
            for x in &v { total += f64::from(*x); }
            for x in &v { bits |= x << 2; }
            for x in &v { eprintln!(\"{x}\"); }
            black_box((total, bits));
        }";
    let sandbox = tree(&[("Cargo.toml", MANIFEST), ("src/main.rs", main)]);
    within(&sandbox, "optstat record -o ../run -- cargo build -q --offline --release");
    let loops = "sites run --file src/main.rs --pass loop-vectorize";
    assert_eq!(sandbox.rows(loops, "", "line outcome"), ["4 rejected", "5 accepted", "6 rejected"]);
    assert_eq!(sandbox.rows(&format!("{loops} --kind CantReorderFPOps"), "", "line"), ["4"]);
}

#[test]
#[ignore = "needs clang-19"]
fn an_algorithms_loops_each_get_their_own_verdict_also_with_split_dwarf() {
    let source = "#include <numeric>\nfloat f(const float *a, const int *b, int n) {\n\
        float x = std::accumulate(a, a + n, 0.0f);\nreturn x + std::accumulate(b, b + n, 0);\n}\n";
    for flags in ["", "-g -gsplit-dwarf"] {
        let sandbox = tree(&[("a.cpp", source)]);
        within(&sandbox, &format!("optstat record -o ../run -- clang++-19 -O2 {flags} -c a.cpp"));
        let loops = sandbox.rows("sites run --pass loop-vectorize --function f", "", "file line outcome");
        assert_eq!(loops, ["a.cpp 3 rejected", "a.cpp 4 accepted"], "{flags}");
    }
}

#[test]
fn a_loop_that_was_unrolled_away_keeps_its_line() {
    let source = "#[no_mangle] pub fn f(v: &[u32; 6], g: fn(u32)) {\nfor k in 0..6 {\ng(v[k]);\n}\n}";
    let sandbox = two_builds("a.rs", source, RUSTC);
    assert_eq!(sandbox.rows("sites new --kind FullyUnrolled", "", "file line"), ["a.rs 2"]);
}

fn silently_inlined() -> Sandbox {
    let source = format!(
        "#[inline] fn stir(mut x: u64, y: u64) -> u64 {{ {} #[cfg(new)] {{ {} }} x }}\n\
         #[no_mangle] pub fn f(a: u64, y: u64) -> u64 {{ stir(a, y) + 1 }}\n\
         #[no_mangle] pub fn g(a: u64, y: u64) -> u64 {{ stir(y, a) + 2 }}",
        stirring(1),
        stirring(70)
    );
    two_builds("a.rs", &source, RUSTC)
}

#[test]
fn a_call_that_was_inlined_with_no_remark_and_now_stands_is_lost() {
    let sandbox = silently_inlined();
    assert_eq!(sandbox.rows("sites old --callee stir", "", "kinds"), [r#"["InlinedSilently"]"#; 2]);
    assert_eq!(lost(&sandbox, "old new"), ["lost 2", "lost 3"]);
    assert_eq!(lost(&sandbox, "new old"), ["gained 2", "gained 3"]);
}

#[test]
#[ignore = "needs duckdb"]
fn sql_finds_that_loss_too() {
    let sandbox = silently_inlined();
    let text = ["duckdb", "site-diff"]
        .map(|name| std::fs::read_to_string(repository(&format!("sql/{name}.sql"))).unwrap());
    let done = finish(sandbox.command("duckdb").args(["-json", "-c", &format!("\n{}", text.concat())]));
    let mut changes = rows(&serde_json::from_str::<Vec<_>>(&done.out).expect(&done.err), "change site_line");
    changes.retain(|row| row.starts_with("lost"));
    assert_eq!(changes, ["lost 2", "lost 3"]);
}

#[test]
fn a_call_of_an_instance_that_was_merged_into_another_stands() {
    let callers: String = (0..4)
        .map(|n| format!("pub fn f{n}(a: u64, y: u64) -> u64 {{ stir::<{}>(a, y) + {n}1 }}\n", n / 2))
        .collect();
    let source =
        format!("fn stir<const N: u8>(mut x: u64, y: u64) -> u64 {{ {} x }}\n{callers}", stirring(70));
    let sandbox = two_builds("a.rs", &source, RUSTC);
    assert_eq!(sandbox.rows("sites new --callee stir", "", "outcome in_code"), ["rejected true"; 4]);
}

#[test]
#[ignore = "needs clang-19, clang-22 and gcc-12"]
fn a_call_stands_in_a_macro_and_behind_an_outlined_sequence() {
    let source = "void note(int);\n#define X(a) a a a a\nstatic inline int check(int x) { if (x > 9) { X(X(X(note(x);))) } return x; }\n\
        #define PAIR(a, b) (check(a) - check(b))\n#ifdef NEW\n#define LAST y\n#else\n#define LAST 4\n#endif\n\
        int f(int y) { return PAIR(3, LAST); }\nint g(int y) { return check(y) * check(y * y); }\n";
    for compiler in ["clang-19", "gcc-12"] {
        assert_eq!(
            lost(&two_builds("a.c", source, &format!("{compiler} -O2 -c a.c $DEFINE")), "old new"),
            ["lost 10"],
            "{compiler}"
        );
    }
    let callers: String =
        (1..4).map(|n| format!("int f{n}(int x) {{ return far(x, 17, 29, 43) * {n}1; }}\n")).collect();
    let sandbox = two_builds(
        "a.c",
        &format!("int far(int, int, int, int);\n{callers}"),
        "clang-22 -Oz --target=aarch64-linux-gnu -c a.c",
    );
    sandbox.says("asm new f1", 0, "OUTLINED_FUNCTION_0");
    assert_eq!(sandbox.rows("functions new --function f1", "", "calls"), [r#"{"far":1}"#]);
}

const SPARE: &str = "#ifdef NEW\n__attribute__((noinline))\n#endif\nstatic int cube(int x) { return x * x * x; }\n\
    int spare(int x) { return cube(x) + 1; }\nint main(int n, char **v) { return USE; }\n";

#[test]
#[ignore = "needs clang-19, lld-19 and gcc-12"]
fn what_the_linker_dropped_is_no_loss() {
    let compile = "-O2 -ffunction-sections -DUSE=0 $DEFINE";
    for build in [
        format!("clang-19 {compile} -Wl,--gc-sections a.c"),
        format!("gcc-12 {compile} -c a.c; ar rc liba.a a.o; gcc-12 -Wl,--gc-sections -L. -la"),
        format!("clang-19 {compile} -flto -fuse-ld=lld a.c"),
    ] {
        let sandbox = two_builds("a.c", SPARE, &build);
        assert_eq!(lost(&sandbox, "old new"), [""; 0], "{build}");
        assert_eq!(
            sandbox.rows("functions new --program a.out --file a.c", "", "function"),
            ["main"],
            "{build}"
        );
    }
    // Nothing says that a library's functions are unused, and a stripped program does not tell.
    for build in [format!("clang-19 {compile} -c a.c"), format!("clang-19 {compile} -s a.c")] {
        assert_eq!(lost(&two_builds("a.c", SPARE, &build), "old new"), ["lost 5"], "{build}");
    }
}

#[test]
fn bounds_checks_are_sites_and_are_counted_though_they_share_a_panic() {
    let source = "use std::hint::black_box as opaque;\n#[no_mangle] pub fn f(at: usize, n: usize) -> u8 {\nlet v = vec![7u8; n];\n\
        let sum = v[at] ^ v[opaque(at)] ^ v[opaque(at)];\nopaque(&v);\nsum\n}";
    let sandbox = two_builds("a.rs", source, RUSTC);
    assert_eq!(sandbox.json("functions new --function f")[0]["measures"]["bounds-checks"], 3);
    assert!(sandbox.rows("sites new --kind BoundsCheck", "", "line").iter().all(|line| line == "4"));
    let why = sandbox.ok("why new a.rs:4");
    assert!(why.contains("use an iterator") && !why.contains("#[inline]"), "{why}");
}

#[test]
#[ignore = "needs clang-19 and lld-19"]
fn folded_functions_count_once_and_answer_to_every_name() {
    let twin = |name| format!("__attribute__((noinline)) int {name}(int x) {{ return x * x + 77; }}\n");
    let source =
        twin("left") + &twin("right") + "int main(int n, char **v) { return left(n) ^ right(n + 1); }";
    let sandbox =
        two_builds("a.c", &source, "clang-19 -O2 -ffunction-sections -fuse-ld=lld -Wl,--icf=all a.c");
    assert_eq!(sandbox.json("diff old new")[0]["functions"]["same"], 2);
    for name in ["left", "right"] {
        assert_eq!(
            sandbox.ok(&format!("functions new --function {name}")).matches("a.c:").count(),
            1,
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs clang-19"]
fn one_id_waives_all_the_copies_in_its_row() {
    let source = "#ifdef NEW\n__attribute__((noinline))\n#endif\nstatic int sq(int x) { return x * x; }\n\
        template <int N> int t(int x) { return sq(x) + N; }\ntemplate int t<1>(int); template int t<2>(int);\n";
    let sandbox = two_builds("a.cpp", source, "clang++-19 -O2 -c a.cpp $DEFINE");
    let ids = sandbox.rows("diff old new", "sites", "id");
    assert_eq!(ids.len(), 2);
    sandbox.write("waivers.yaml", format!("waivers: [{{site: '{}', because: wanted}}]", ids[1]));
    sandbox.says("diff old new --fail-on lost --waivers waivers.yaml", 0, "2 lost (2 waived)");
}

#[test]
#[ignore = "needs clang-19, clang-22, gcc-12, and GCC 15 as x86_64-conda-linux-gnu-gcc"]
fn current_compilers_remarks_have_their_meaning() {
    let source =
        "void f(long *restrict a, long *restrict b, int n) { for (int i = 0; i < n; i++) a[i] %= b[i]; }";
    for compiler in ["gcc-12", "x86_64-conda-linux-gnu-gcc"] {
        let sandbox = two_builds("a.c", source, &format!("{compiler} -O3 -c a.c"));
        assert_eq!(
            sandbox.rows("sites new --pass loop-vectorize", "", "category"),
            ["unsupported"],
            "{compiler}"
        );
    }
    let source = "void f(int *a, int n) {\n#pragma clang loop distribute(enable)\nwhile (n--) a[n] *= 2; }";
    let sandbox = two_builds("a.c", source, "clang-22 -w -O2 -c a.c");
    assert_eq!(
        sandbox.rows("query new --pass loop-vectorize --outcome accepted,rejected", "", "kind"),
        ["Vectorized"]
    );
}
