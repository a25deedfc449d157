//! `explain`, its reproducer, and `bisect` among units.

use crate::project::{RUSTC, tree, two_builds, within};
use crate::sandbox::Sandbox;

const COUNTING: &str = "#[no_mangle] pub fn count(out: &mut u32) { for i in 0..12 { unsafe { std::ptr::write_volatile(out, i) } } }\n\
                        #[no_mangle] pub fn same(x: u32) -> u32 { x + 1 }\n";
const MEASURING: &str = "int unrelated(int x) { return x * 7; }\n\
                         static long length(const char *p) { const char *q = p; while (*q) q++; return q - p; }\n\
                         long both(const char *a, const char *b) { return length(a) * 3 + length(b); }\n";

fn recorded(file: &str, source: &str, builds: [&str; 2]) -> Sandbox {
    let sandbox = tree(&[(file, source)]);
    for (run, build) in ["old", "new"].into_iter().zip(builds) {
        within(&sandbox, &format!("optstat record -o ../{run} -- {build}"));
    }
    sandbox
}

fn first_pass(sandbox: &Sandbox, function: &str) -> String {
    let first = &sandbox.json(&format!("explain old new {function}"))[0]["passes"][0];
    format!("{} {} {}", first["pass"], first["confirmed"], first["in_callee"]).replace('"', "")
}

fn rolled_rust() -> Sandbox {
    let rustc = RUSTC.replace("$DEFINE", "");
    recorded("a.rs", COUNTING, [&format!("{rustc} -Cllvm-args=-unroll-count=1"), &rustc])
}

#[test]
fn a_pass_of_rustc_is_named_confirmed_and_given_its_share() {
    let sandbox = rolled_rust();
    assert_eq!(first_pass(&sandbox, "count"), "loop-unroll-full true null");
    assert_eq!(sandbox.rows("explain old new same", "", "cause passes"), ["none []"]);
    let table = sandbox.ok("explain old new --reproducer report");
    assert!(
        table.lines().any(|line| line.starts_with("loop-unroll-full") && line.ends_with("100.0%     100.0%")),
        "{table}"
    );
    assert!(sandbox.text("report/new.ll").contains("define void @count("));
    sandbox.says("explain old new count --reproducer report", 2, "it is not empty");
}

#[test]
fn an_edit_or_a_front_end_is_blamed_on_no_pass() {
    let source =
        "#[no_mangle] pub fn f(x: u32, y: u32) -> u32 { if cfg!(new) { x / (y | 1) } else { x + y } }\n";
    let sandbox = two_builds("a.rs", source, RUSTC);
    assert_eq!(sandbox.rows("explain old new f", "", "cause"), ["front-end"]);
    sandbox.write("tree/a.rs", source.replace("x + y", "x * y"));
    sandbox.says("explain old new f", 0, "a.rs has changed since the run was recorded (the old run)");
    within(&sandbox, &format!("optstat record -o ../edited -- {}", RUSTC.replace("$DEFINE", "")));
    assert_eq!(sandbox.rows("explain old edited f", "", "cause why"), ["source a.rs"]);
}

#[test]
#[ignore = "needs clang-19, clang-22 and cvise"]
fn a_difference_between_versions_is_followed_into_a_callee_and_reduced() {
    let sandbox = recorded("a.c", MEASURING, ["clang-19 -O2 -c a.c", "clang-22 -O2 -c a.c"]);
    assert_eq!(first_pass(&sandbox, "both"), "loop-idiom true length");
    sandbox.says("explain old new both --reproducer report", 0, "holds your source code");
    let reduced = sandbox.shell("rm -r tree; cd report; cvise --pass-group-file ../passes.json ./test.sh unit.i && ./test.sh".replace(
        "cd report;",
        r#"echo '{"first": [], "main": [{"pass": "lines", "arg": "0"}], "last": []}' > passes.json; cd report;"#,
    ).as_str());
    assert_eq!(reduced.status, 0, "{reduced:#?}");
    let source = sandbox.text("report/unit.i");
    assert!(source.contains("while") && !source.contains("unrelated"), "{source}");
}

#[test]
#[ignore = "needs gcc-12, clang-19 and lld-19"]
fn gcc_is_watched_and_a_link_is_not() {
    let source = "long sum(const long *a, int n) { long s = 0; for (int i = 0; i < n; i++) s += a[3 * i]; return s; }\nint main() {}\n";
    let sandbox = recorded("a.c", source, ["gcc-12 -O2 -c a.c", "gcc-12 -O2 -fno-ivopts -c a.c"]);
    assert_eq!(first_pass(&sandbox, "sum"), "ivopts true null");
    let link = "clang-19 -O2 -flto -fuse-ld=lld-19 -rdynamic a.c";
    let sandbox = recorded("a.c", source, [link, &format!("{link} -fno-unroll-loops -fno-vectorize -Os")]);
    sandbox.says("explain old new sum", 0, "a link cannot be watched");
}

#[test]
#[ignore = "needs gcc-12 and clang-19"]
fn bisect_finds_the_unit_that_is_miscompiled() {
    for build in
        ["for f in *.c; do gcc-12 -O2 -pipe $1 -c $f; done; gcc-12 *.o -o app", "clang-19 -O2 $1 *.c -o app"]
    {
        let sandbox = tree(&[
            ("m.c", "int f3(int *, float *); int main(void) { int x; return f3(&x, (float *)&x); }"),
            ("build", build),
        ]);
        for n in 1..6 {
            sandbox.write(
                format!("tree/u{n}.c"),
                format!("int f{n}(int *a, float *b) {{ *a = {n}; *b = 0; return *a; }}"),
            );
        }
        within(
            &sandbox,
            "optstat record -o ../old -- sh -e build -fno-strict-aliasing; optstat record -o ../new -- sh -e build",
        );
        let said = within(&sandbox, "optstat bisect ../old ../new -- sh -c 'sh -e build || exit 125; ./app'");
        assert!(
            said.starts_with("unit u3.c\n")
                && said.contains("  f3: ")
                && said.contains("with this one alone"),
            "{said}"
        );
    }
}

#[test]
#[ignore = "needs clang-19"]
fn a_call_of_another_overload_is_named_as_that() {
    let source = "void put(int), put(long); void f() { put(ARGUMENT); }\n";
    let sandbox = recorded(
        "a.cpp",
        source,
        ["clang-19 -O2 -DARGUMENT=1 -c a.cpp", "clang-19 -O2 -DARGUMENT=1L -c a.cpp"],
    );
    sandbox.says("explain old new f", 0, "a.cpp:1: calls another put\n");
}
