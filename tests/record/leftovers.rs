//! `try` and `bisect` leave nothing of theirs behind, in the tree or in the temporary folder.

use crate::project::{tree, within};

const SOURCE: &str = "void g(int);\n__attribute__((noinline)) static void h(int x) { g(x); g(x); }\nvoid f(int x) { h(x); g(0); }\n";
const STATE: &str = "find . -type f -exec stat -c '%n %s %y' {} + | sort";

#[test]
#[ignore = "needs clang-19 and gcc-12"]
fn try_writes_no_side_output() {
    for call in [
        "clang-19 -MJ a.json --serialize-diagnostics a.dia -ftime-trace -fstack-usage -MD -save-stats",
        "clang-19 -Wp,-MMD,a.d -Xclang -header-include-file -Xclang a.headers -mllvm -info-output-file=a.info -ftime-report",
        "gcc-12 -Wa,-adhln=a.lst -fstack-usage -fdump-tree-optimized=a.tree -aux-info a.aux -MMD -fopt-info-all=a.info",
    ] {
        let sandbox = tree(&[("a.c", SOURCE)]);
        within(&sandbox, &format!("optstat record -o ../run -- {call} -O2 -c a.c"));
        let before = within(&sandbox, STATE);
        assert!(within(&sandbox, "optstat try ../run a.c:3:17").contains("works"), "{call}");
        assert_eq!(within(&sandbox, STATE), before, "{call}");
    }
}

#[test]
fn try_writes_no_side_output_of_a_link() {
    let source = "#[inline(never)] fn kept(x: usize) -> usize { x / 7 }\nfn main() { println!(\"{}\", kept(std::env::args().count())) }";
    let sandbox = tree(&[("a.rs", source)]);
    within(
        &sandbox,
        "optstat record -o ../run -- rustc -O a.rs -oapp --emit link,asm=a.s -Clink-arg=-Wl,-Map=a.map",
    );
    let before = within(&sandbox, STATE);
    assert!(within(&sandbox, "optstat try ../run a.rs:2 --limit 1").contains("a.rs:2"));
    assert_eq!(within(&sandbox, STATE), before);
}

#[test]
fn try_cleans_up_after_a_signal() {
    // Once `stop` is there, the compiler signals whoever started it.
    let wrapper = "#!/bin/sh\ncase \"$*\" in *a.rs*) [ ! -e stop ] || { kill $PPID; exec sleep 60; } ;; esac\nexec \"$@\"\n";
    let source =
        "#[inline(never)] fn kept(x: u32) -> u32 { x / 7 }\npub fn f(x: u32) -> u32 { kept(x) + 1 }\n";
    let sandbox = tree(&[("a.rs", source), ("wrap", wrapper), ("tmp/.keep", "")]);
    let build = "sh -c '$RUSTC_WRAPPER rustc -O --crate-type lib a.rs'";
    within(&sandbox, &format!("chmod +x wrap; RUSTC_WRAPPER=$PWD/wrap optstat record -o ../run -- {build}"));
    let said = within(
        &sandbox,
        "touch stop; TMPDIR=$PWD/tmp optstat try ../run a.rs:2 2> /dev/null || echo $?; ls tmp",
    );
    assert_eq!(said.replace("Terminated\n", ""), "143\n");
}

#[test]
#[ignore = "needs clang-19 and binutils"]
fn bisect_leaves_the_plain_code_or_after_a_signal_none() {
    let source = "static int h(int x) { return x * x; }\nint f(int x) { return h(x) + 1; }\nint k(int x) { return h(x) + 2; }\n";
    let sandbox = tree(&[
        ("a.c", source),
        ("build", "clang-19 -O2 -mllvm -inline-threshold=-20000 -c a.c"),
        ("tmp/.keep", ""),
    ]);
    within(
        &sandbox,
        "optstat record -o ../old -- clang-19 -O2 -c a.c; optstat record -o ../new -- sh build; sh build; cp a.o ../plain.o",
    );
    let bisect = "TMPDIR=$PWD/tmp optstat bisect ../old ../new -- sh -c";
    within(
        &sandbox,
        &format!("{bisect} 'sh build; ! objdump -d --disassemble=k a.o | grep -q call'; cmp a.o ../plain.o"),
    );
    let said = within(
        &sandbox,
        &format!("{bisect} 'sh build; kill $PPID; sleep 60' 2> /dev/null || echo $?; ls . tmp"),
    );
    assert_eq!(said, "143\n.:\na.c\nbuild\ntmp\n\ntmp:\n");
}
