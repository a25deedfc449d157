//! A recorded build is the user's build.

use crate::project::{MANIFEST, inlined, same_build, tree, unit, within};

const MAIN: &str = "int f(int); int main(int n, char **v) { return f(n); }\n";

#[test]
#[ignore = "needs clang-19, clang-22 and gcc-12"]
fn each_job_of_an_unusual_call_is_counted_once() {
    for script in [
        "clang-19 -O2 -save-temps -c f.c",
        "clang-19 -O2 -fno-integrated-as -c f.c",
        "clang-19 -O2 -c f.c -MJ f.json -lunused; sed 's/^.*arguments//' f.json",
        "$(readlink -f /usr/bin/clang-19) -O2 -c f.c -o /dev/null",
        "echo '-O2 -c f.c' > options; /usr/bin/clang-19 @options",
        "/usr/bin/clang-cl-22 /O2 /WX /c f.c /Fof.obj",
        "clang-22 -O2 -fsave-optimization-record=bitstream -c f.c",
        "gcc-12 -O2 -pipe --coverage -fstack-usage -c f.c; cat f.su",
        "gcc-12 -O2 -S f.c -o /dev/stdout | cat",
        "cp f.c geometry.c; clang-19 -O2 -c geometry.c; rm geometry.*",
        "cp f.c \"$(printf 'caf\\351.c')\"; gcc-12 -O2 -c caf*.c -o f.o; rm caf*",
    ] {
        let sandbox = tree(&[("f.c", &unit("f"))]);
        same_build(&sandbox, script);
        assert_eq!(inlined(&sandbox, "run"), ["f_leaf"], "{script}");
    }
}

#[test]
#[ignore = "needs clang-19 and gcc-12"]
fn messages_and_failures_are_the_compilers_own() {
    let sandbox = tree(&[("f.c", &unit("f")), ("warns.c", "#warning look\n"), ("fails.c", "int x = ;\n")]);
    let steps = "$cc -O2 -c f.c warns.c; $cc -c fails.c || echo $?; $cc f.o 2>&1 | grep -c main";
    same_build(&sandbox, &format!("for cc in clang-19 /usr/bin/clang-19 gcc-12; do {steps}; done"));
    assert_eq!(
        sandbox.rows("stats run --strict --pass inline --outcome accepted", "counters", "count"),
        ["1", "2"]
    );
}

#[test]
#[ignore = "needs clang-19 and lld-19"]
fn only_the_cache_leaves_a_linkers_options() {
    let wrapped = format!("int __wrap_f(int x) {{ return 42; }}\n{MAIN}");
    let sandbox = tree(&[("f.c", &unit("f")), ("g.c", &unit("g")), ("main.c", &wrapped)]);
    let link =
        "clang-19 -O2 -flto=thin -fuse-ld=lld g.c f.o main.o -Wl,--wrap=f,--thinlto-cache-dir=../cache";
    same_build(&sandbox, &format!("clang-19 -c f.c main.c; {link}; ./a.out || echo $?"));
    assert!(sandbox.text("printed").starts_with("42\n"));
}

#[test]
#[ignore = "needs clang-19 and llvm-19"]
fn tools_beside_the_compiler_are_found_and_a_late_compile_works() {
    let sandbox = tree(&[("f.c", &unit("f"))]);
    let build = "clang -O2 -c f.c; bin=$(dirname $(command -v clang)); $bin/llvm-ar rc f.a f.o; test -d $bin/../lib/clang
        export -p > variables; command -v clang > stored";
    within(
        &sandbox,
        &format!("PATH=/usr/lib/llvm-19/bin:$PATH optstat record -o ../run -- sh -ec '{build}'"),
    );
    within(
        &sandbox,
        "$(cat stored) -c f.c -o a.o; . ./variables; clang -c f.c -o b.o; /usr/bin/clang-19 -c f.c -o c.o; cmp a.o c.o",
    );
}

#[test]
#[ignore = "needs gcc-12"]
fn a_unit_that_fails_with_our_flags_is_compiled_untouched_and_named() {
    // With notes of the user's own, GCC is asked for its JSON, and it cannot write that over a folder.
    let sandbox =
        tree(&[("f.c", &unit("f")), ("g.c", &unit("g")), ("f.c.opt-record.json.gz/in-the-way", "")]);
    same_build(&sandbox, "gcc-12 -O2 -fstack-usage -fopt-info-vec -c f.c g.c");
    sandbox.says("stats run --strict", 2, "f.c: missed: it failed with our flags");
}

#[test]
#[ignore = "needs gcc-12"]
fn a_gcc_outside_its_prefix_is_recorded() {
    let sandbox = tree(&[("f.c", &unit("f")), ("main.c", MAIN)]);
    let unpack = "own=$(dirname $(gcc-12 -print-prog-name=cc1)); to=../gcc$(dirname ${own#/usr})
        mkdir -p ../gcc/bin $to; cp -L $(command -v gcc-12) ../gcc/bin/gcc; cp -rs $own $to; PATH=$PWD/../gcc/bin:$PATH";
    within(&sandbox, &format!("{unpack}; optstat record -o ../run -- gcc -O2 -flto f.c main.c"));
    assert_eq!(inlined(&sandbox, "run"), ["f", "f_leaf"]);
}

#[test]
fn record_inside_record_is_refused() {
    let sandbox = tree(&[]);
    sandbox.says("record -o outer -- optstat record -o inner -- touch ran", 2, "inside `record`");
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn a_program_that_is_no_shim_is_not_started_as_one() {
    let folder = tempfile::tempdir().unwrap();
    let [run, ran] = ["run", "ran"].map(|name| folder.path().join(name).display().to_string());
    assert_eq!(optstat::cli::run(["optstat", "record", "-o", &run, "--", "touch", &ran]), 2);
    assert!(!folder.path().join("ran").exists());
}

#[test]
fn cargos_own_wrapper_runs_and_stable_rust_stays_stable() {
    let main = "#[inline(never)] fn show(x: impl std::fmt::Debug) { println!(\"{x:?}\") }\n\
        fn main() { show(cfg!(wrapped)) }";
    let sandbox = tree(&[
        ("Cargo.toml", MANIFEST),
        ("src/main.rs", main),
        ("nightly.rs", "#![feature(never_type)] fn main() {}"),
        ("wrap", "#!/bin/sh\nexec \"$@\" --cfg wrapped -Aunexpected_cfgs\n"),
        (".cargo/config.toml", "[build]\nrustc-wrapper = './wrap'\n"),
    ]);
    let build = "chmod +x wrap; cargo build -q --offline --release; target/release/app
        grep -ao '_[RZ][A-Za-z0-9_]*4show[A-Za-z0-9_]*' target/release/app | sort -u; rustc -O nightly.rs || echo $?";
    same_build(&sandbox, build);
    assert!(sandbox.text("printed").starts_with("true\n") && sandbox.text("printed").contains("4show"));
}

#[test]
#[ignore = "needs gcc-12"]
fn gccs_notes_leave_the_standard_output_to_the_build() {
    let sandbox = tree(&[("f.c", &unit("f"))]);
    same_build(
        &sandbox,
        "gcc-12 -O2 -S f.c -o - > piped.s; gcc-12 -O2 -c f.c -MD -MF - > listed; gcc-12 -O2 -pipe -c f.c",
    );
    within(&sandbox, "optstat record -o ../run -- gcc-12 -O2 -pipe -c f.c");
    assert_eq!(sandbox.rows("functions run", "", "function"), ["f"]);
    assert_eq!(sandbox.rows("sites run", "", "outcome"), ["accepted"]);
}
