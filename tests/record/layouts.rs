//! Wherever the build folder is, and however a source's path is spelt, a run names the project's files from its top.

use crate::sandbox::Sandbox;

const SOURCE: &str = "#include \"half.h\"\nfloat mean(const float *v, int n) {\n  float s = 0;\n  \
    for (int i = 0; i < n; i++) s += v[i];\n  return half(s);\n}\n\
    __attribute__((noinline)) static int kept(int x) { return x * x; }\nint twice(int x) { return kept(x) + 1; }\n";
const HEADER: &str = "static inline float third(float x) { return x / 3; }\n\
    static inline float half(float x) { return third(x) * 1.5f; }\n";

fn project() -> Sandbox {
    let sandbox = Sandbox::copy_of("examples/upgrade");
    let cmake = "cmake_minimum_required(VERSION 3.16)\nproject(p C)\nadd_library(p src/a.c)\ninclude_directories(include)\n";
    let meson = "project('p', 'c')\nstatic_library('p', 'src/a.c', include_directories: 'include')\n";
    let make = "top := $(dir $(MAKEFILE_LIST))\na.o: $(top)src/a.c\n\t$(CC) -O2 $(CFLAGS) -I$(top)include -c $< -o $@\n";
    for (name, text) in [
        ("src/a.c", SOURCE),
        ("include/half.h", HEADER),
        ("CMakeLists.txt", cmake),
        ("meson.build", meson),
        ("rules", make),
    ] {
        sandbox.write(format!("p/{name}"), text);
    }
    sandbox
}

/// `script` records the run `$RUN`.
#[track_caller]
fn holds(script: &str) {
    let sandbox = project();
    let done = sandbox.shell(&format!("RUN=$PWD/run P=$PWD/p; cd p\n{script}"));
    assert_eq!(done.status, 0, "{script}\n{done:#?}");
    let mut files = sandbox.rows("sites run --strict", "", "file");
    files.dedup();
    assert_eq!(files, ["include/half.h", "src/a.c"], "{script}");
    assert_eq!(sandbox.rows("functions run --function twice", "", "file"), ["src/a.c"], "{script}");
    assert_eq!(sandbox.rows("sites run --callee kept", "", "unit in_code"), ["src/a.c true"], "{script}");
    assert!(sandbox.ok("why run a.c:8").contains("return kept(x) + 1"), "{script}");
    assert!(
        sandbox.ok("sites run --callee kept --format github").contains("file=src/a.c,line=8"),
        "{script}"
    );
    let cured = sandbox
        .shell("optstat try run a.c:8 --cure noinline --patch cure.patch; cd p; git apply ../cure.patch");
    assert!(cured.status == 0 && sandbox.text("p/src/a.c") != SOURCE, "{script}\n{cured:#?}");
}

#[test]
#[ignore = "needs clang-19, gcc-12, make, cmake, meson, ninja and git"]
fn build_folders_in_below_and_beside_the_tree() {
    for compiler in ["clang-19", "gcc-12"] {
        for folder in [".", "build", "../beside"] {
            let meson = (folder != ".")
                .then_some("meson setup --buildtype release . $P; optstat record -o $RUN -- ninja");
            let cmake = "cmake -DCMAKE_BUILD_TYPE=Release $P; optstat record -o $RUN -- make";
            let make = "optstat record -o $RUN -- make -f $(realpath --relative-to . $P)/rules";
            for build in [cmake, make].into_iter().chain(meson) {
                holds(&format!("export CC={compiler}; mkdir -p {folder}; cd {folder}; {build}"));
            }
        }
    }
}

#[test]
#[ignore = "needs clang-19, gcc-12, make and git"]
fn prefix_maps_and_links() {
    for compiler in ["clang-19", "gcc-12"] {
        let make = format!("optstat record -o $RUN -- make CC={compiler} -C build");
        for map in ["-ffile-prefix-map=$P=.", "-ffile-prefix-map=$P/=", "-fdebug-prefix-map=$P=/usr/src/p"] {
            holds(&format!("mkdir build; {make} -f $P/rules CFLAGS={map}"));
            holds(&format!("mkdir build; {make} -f ../rules CFLAGS={map}"));
        }
        holds(&format!("mkdir build; ln -s p ../link; cd ../link; {make} -f $PWD/rules"));
        // A file of the build folder has the name that clang gives the source.
        holds(&format!("mkdir -p build/src; touch build/src/a.c; {make} -f $P/rules"));
    }
}

#[test]
fn a_remapped_crate() {
    let sandbox = project();
    sandbox.write(
        "p/src/a.rs",
        "#[inline(never)] fn kept(x: u32) -> u32 { x / 7 }\npub fn f(x: u32) -> u32 { kept(x) + 1 }\n",
    );
    let rustc = "rustc -O -Ccodegen-units=1 --crate-type lib $PWD/src/a.rs --remap-path-prefix $PWD=/build/p";
    assert_eq!(sandbox.shell(&format!("cd p; optstat record -o ../run -- {rustc}")).status, 0);
    assert_eq!(sandbox.rows("sites run --callee kept", "", "file in_code"), ["src/a.rs true"]);
    assert_eq!(sandbox.rows("functions run --function f", "", "file"), ["src/a.rs"]);
}
