//! Each compiler's plans, as tables: a call on the left, and what is done about it on the right.

use std::path::Path;

use super::job::{Invocation, State};
use super::plan::{Keep, Plan, Setting, Step};
use crate::compilers::clang::recording::driver::{self, Listing};
use crate::compilers::clang::recording::plan as clang;
use crate::compilers::gcc::recording::plan as gcc;
use crate::compilers::rustc::recording::plan as rustc;
use crate::compilers::rustc::recording::toolchain::Toolchain;

const STABLE: Toolchain = Toolchain {
    is_nightly: false,
    mangles_the_old_way: true,
    has_remark_dir: true,
    has_serial_backend: true,
    can_drop_variables: true,
};

/// A shell line, run in `/w`.
fn call(line: &str) -> Invocation {
    let words = shlex::split(line).unwrap();
    let variables: Vec<_> = words.iter().map_while(|word| word.split_once('=')).collect();
    Invocation {
        program: words[variables.len()].clone(),
        arguments: words[variables.len() + 1..].to_vec(),
        directory: "/w".to_owned(),
        environment: variables.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
    }
}

fn setting() -> Setting<'static> {
    Setting {
        folder: "S",
        root: Path::new("/w"),
        passes: &[],
        replay: &|unit| if unit.starts_with("replayed") { vec!["-replay=R".to_owned()] } else { Vec::new() },
        exists: &|file| file == "all.h.gch",
        is_for_lto: &|file| file == "lto.o",
        colour: false,
        is_read: false,
        remembered: &|_, find| find(),
    }
}

/// One line, in the order: jobs, variables, steps, what is kept.
fn shown(plan: &Plan) -> String {
    let jobs = plan.jobs.iter().map(|job| match &job.state {
        State::Running => format!(
            "{} {} > {}",
            if job.is_link_time { "link" } else { "unit" },
            job.name,
            job.product.trim()
        ),
        State::Missed(_) => format!("missed {}", job.name),
        state => format!("{state:?} {}", job.name),
    });
    let variables = plan.environment.iter().map(|(name, value)| format!("{name}={value}"));
    let steps = plan.steps.iter().map(|step| match step {
        Step::Other(call) => call.arguments.join(" "),
        Step::Append(flags) => format!("+ {}", flags.join(" ").replace("-Xclang ", "")),
        Step::Run(line) => line.join(" "),
    });
    let keep = plan.keep.iter().map(|keep| match keep {
        Keep::Copy { from, .. } => format!("copy {from}"),
        Keep::Move { from, .. } => format!("move {from}"),
        Keep::Family { from, .. } => format!("copy {from}*"),
        Keep::Print { from } => format!("print {from}"),
        Keep::Members { archive, prefix, .. } => format!("copy {archive}({prefix}*)"),
    });
    let last = plan.then_untouched.then(|| "then untouched".to_owned());
    let line = jobs.chain(variables).chain(steps).chain(keep).chain(last).collect::<Vec<_>>().join("; ");
    // Every job has these, and `each_job_lists_the_files_that_it_reads` tests them.
    let listing =
        regex::Regex::new(r" (-MD |-dependency-file |--emit=link,dep-info=)S/./dependencies.d( -MT unit)?");
    listing.unwrap().replace_all(&line, "").into_owned()
}

#[test]
fn each_job_lists_the_files_that_it_reads() {
    let listing = |plan: Plan| {
        let is_listing =
            |keep: &&Keep| matches!(keep, Keep::Copy { to, .. } if to.ends_with("dependencies.d"));
        match (plan.keep.iter().find(is_listing), format!("{:?}", plan.steps).contains("dependencies.d")) {
            (Some(Keep::Copy { from, .. }), false) => from.clone(),
            (None, true) => "ours".to_owned(),
            _ => panic!("{plan:?}"),
        }
    };
    for (line, expected) in [
        ("clang -c a.c", "ours"),
        ("clang -c a.c -MMD -o o/b.o", "o/b.d"),
        ("clang -c a.c -MD -MFdeps", "deps"),
        ("cc1 a.c -dumpbase a.c", "ours"),
        ("cc1 a.c -dumpbase a.c -MD a.d -MF deps", "deps"),
        ("DEPENDENCIES_OUTPUT='deps a.o' cc1 a.c -dumpbase a.c", "deps"),
        ("rustc -O a.rs", "ours"),
        ("rustc -O a.rs --emit=dep-info,link --out-dir o -Cextra-filename=-0f", "o/a-0f.d"),
        ("rustc -O a.rs --emit=dep-info,link -o o/app.exe", "o/app.d"),
    ] {
        let call = call(line);
        let plan = match &*call.program {
            "clang" => clang::plan(&call, false, &setting()).unwrap(),
            "cc1" => gcc::plan(&call, &setting()),
            _ => rustc::plan(&call, &[], || STABLE, &setting()),
        };
        assert_eq!(listing(plan), expected, "{line}");
    }
}

#[test]
fn clang_is_planned_alone_only_for_one_plain_compile() {
    let plan =
        |line| clang::plan(&call(line), false, &setting()).map_or("ask".to_owned(), |plan| shown(&plan));
    let recorded = "-opt-record-file S/0/a.opt.yaml";
    for (line, expected) in [
        (
            "clang -O2 -c x/a.c",
            &*format!("unit x/a.c > a.o; + {recorded} -debug-info-kind=line-tables-only; copy a.o"),
        ),
        (
            "clang -g -MT b.c -MF a.d -I inc -c a.c -o o/a.o",
            &format!("unit a.c > o/a.o; + {recorded}; copy o/a.o"),
        ),
        (
            "clang -g -c replayed/a.c",
            &format!("unit replayed/a.c > a.o; + {recorded} -mllvm -replay=R; copy a.o"),
        ),
        ("clang -E a.c", ""),
        ("clang -MM a.c", ""),
        ("clang -cc1 -emit-obj a.c", ""),
        ("clang a.o libz.so.1 -o app -Wl,--wrap=f,--thinlto-cache-dir=c", ""),
        ("clang -c conftest.c", "Probe conftest.c"),
        ("clang -x c -c - -o /dev/null", "Probe -"),
        ("clang -flto -Xlinker -E a.o", "ask"),
        ("clang a.o lto.o", "ask"),
        ("clang a.c", "ask"),
        ("clang -c a.c b.c", "ask"),
        ("clang -c a.c b.ll", "ask"),
        ("clang -c a.cu", "ask"),
        ("clang -c a.c -oa.o", "ask"),
        ("clang -c a.c -arch arm64 -arch x86_64", "ask"),
        ("clang -c a.c -save-temps=obj", "ask"),
        ("clang -c a.c -fno-integrated-as", "ask"),
        ("clang -c a.c -fsave-optimization-record=bitstream", "ask"),
        ("clang -c a.c -g -g0", "ask"),
        ("clang -c a.c -MJ a.json", "ask"),
        ("clang -c a.c -target bpf", "ask"),
        ("clang++ -c a.cpp -fmodule-output", "ask"),
        ("clang-cl-22 -c a.c", "ask"),
    ] {
        assert_eq!(plan(line), expected, "{line}");
    }
    assert!(clang::plan(&call("clang -c a.c"), true, &setting()).is_none());
}

#[test]
fn clangs_listed_commands_are_each_counted_once() {
    let tables = "-debug-info-kind=line-tables-only";
    for (line, listed, expected) in [
        (
            "clang -save-temps -c a.c",
            "c -cc1 -E -o a.i a.c | c -cc1 -emit-llvm-bc -disable-llvm-passes -o a.bc a.i | c -cc1 -S -o a.s a.bc \
             | c -cc1as -o a.o a.s",
            &*format!(
                "unit a.c > a.o; c -cc1 -E -o a.i a.c; c -cc1 -emit-llvm-bc -disable-llvm-passes -o a.bc a.i {tables}; \
                 c -cc1 -S -o a.s a.bc -opt-record-file S/2/a.opt.yaml; c -cc1as -o a.o a.s; copy a.o"
            ),
        ),
        (
            "clang -arch x -arch y -c a.c",
            "c -cc1 -triple x -emit-obj -o 1.o a.c | c -cc1 -triple nvptx -emit-obj -o 2.o a.c | lipo -o a.o 1.o 2.o",
            &format!(
                "unit a.c > a.o; unit a.c > a.o; c -cc1 -triple x -emit-obj -o 1.o a.c -opt-record-file S/0/a.opt.yaml \
                 {tables}; c -cc1 -triple nvptx -emit-obj -o 2.o a.c -opt-record-file S/1/a.opt.yaml; \
                 lipo -o a.o 1.o 2.o; copy 1.o; copy 2.o"
            ),
        ),
        (
            "clang -S a.c -MJ a.json -fsave-optimization-record",
            "c -cc1 -S -opt-record-file a.opt.yaml -o a.s a.c",
            "unit a.c > a.s; c -cc1 -S -opt-record-file a.opt.yaml -o a.s a.c; copy a.opt.yaml; then untouched",
        ),
        (
            "clang -flto=thin a.o",
            "ld -o replayed -plugin-opt=O2 --wrap=f --thinlto-cache-dir=c -plugin-opt cache-dir=c a.o",
            "link replayed > replayed; ld -o replayed -plugin-opt=O2 --wrap=f a.o -plugin-opt=-replay=R \
             -plugin-opt=opt-remarks-filename=S/0/replayed.opt.ld.yaml -plugin-opt=opt-remarks-format=yaml \
             -plugin-opt=obj-path=S/0/code/lto.o",
        ),
        (
            "clang lto.o",
            "ld.lld -o app lto.o",
            "link app > app; ld.lld -o app lto.o -plugin-opt=opt-remarks-filename=S/0/app.opt.ld.yaml \
             -plugin-opt=opt-remarks-format=yaml -plugin-opt=obj-path=S/0/code/lto.o",
        ),
        ("clang -flto a.o", "wasm-ld -o app a.o", "missed app"),
        ("clang -flto -fno-lto a.o", "ld -o app a.o", ""),
        ("clang -flto -c a.s", "c -cc1as -o a.o a.s", ""),
        ("clang a.h", "c -cc1 -emit-pch -o a.pch a.h", ""),
    ] {
        let commands = listed.split('|').map(|command| shlex::split(command).unwrap()).collect();
        let plan = driver::plan(&call(line), &Listing { commands, ..Listing::default() }, &setting());
        assert_eq!(shown(&plan), expected, "{line}");
    }
}

#[test]
fn the_drivers_listing_is_read_with_its_escapes() {
    let listing =
        Listing::parse(b"clang version 19\nclang: warning: unused\n \"c\" \"-DA=\\\"\\$b\\\\\" \"\"\n")
            .unwrap();
    assert_eq!(listing.commands, [["c", r#"-DA="$b\"#, ""]]);
    assert_eq!(listing.warnings, "clang: warning: unused\n");
    assert!(Listing::parse(b"clang: error: no such file\n").is_none());
}

#[test]
fn gcc() {
    let (moved, tables) = ("-fsave-optimization-record -dumpbase S/0/a.c", "-gdwarf-4 -g1");
    let notes = "-fopt-info-inline-all-internals=stdout -fdump-ipa-clones=stdout -fopt-info-vec-all-internals=stdout \
                 -fopt-info-optall-optimized-missed=stdout -fdump-tree-fixup_cfg2=stdout \
                 -fdump-tree-fixup_cfg3=stdout -fdump-tree-cunrolli=stdout";
    let compile = "COLLECT_GCC_OPTIONS='-c -o o/a.o' cc1 -I inc -MT a.d x/a.c -dumpdir o/ -dumpbase a.c";
    for (line, expected) in [
        (format!("{compile} -o t.s"), format!("unit x/a.c > o/a.o; + {notes} {tables}; copy t.s")),
        (
            "cc1 a.c -dumpbase a.c -g3 -o - -MD d".into(),
            format!(
                "unit a.c > a.out; cc1 a.c -dumpbase a.c -g3 -MD d -o S/0/piped.s {notes}; print S/0/piped.s; copy d; copy S/0/piped.s"
            ),
        ),
        (format!("{compile} -flto=auto -o t.s"), format!("unit x/a.c > o/a.o; + {notes} {tables}")),
        (format!("{compile} -include all.h -o t.s"), format!("unit x/a.c > o/a.o; + {notes}; copy t.s")),
        (format!("{compile} -g -fopt-info -o t.s"), format!("unit x/a.c > o/a.o; + {moved}; copy t.s")),
        (
            format!("{compile} -g -aux-info /dev/stdout -o t.s"),
            format!("unit x/a.c > o/a.o; + {moved}; copy t.s"),
        ),
        (
            format!("{compile} -g -fprofile-use -o t.s"),
            "unit x/a.c > o/a.o; + -fsave-optimization-record; move o/a.c.opt-record.json.gz; copy t.s"
                .into(),
        ),
        (
            format!("{compile} -g -fsave-optimization-record -o t.s"),
            "unit x/a.c > o/a.o; +; copy o/a.c.opt-record.json.gz; copy t.s".into(),
        ),
        (
            "COLLECT_GCC_OPTIONS='-S -o a.s' cc1 a.c -dumpbase a.c -o a.s".into(),
            format!("unit a.c > a.s; + {notes}"),
        ),
        ("cc1 -E a.c -dumpbase a.c".into(), String::new()),
        ("cc1 a.h -dumpbase a.h --output-pch=a.h.gch".into(), String::new()),
        ("cc1 /dev/null -dumpbase null -o /dev/null".into(), "Probe /dev/null".into()),
        ("collect2 -o app a.o".into(), String::new()),
        ("collect2 -o app lto.o".into(), "link app > app; OPTSTAT_LINK=S/0; + ; copy app".into()),
        ("collect2 -flto -o app a.o".into(), "link app > app; OPTSTAT_LINK=S/0; + ; copy app".into()),
        (
            "collect2 -flto -s -o app a.o".into(),
            "link app > app; OPTSTAT_LINK=S/0; collect2 -flto -o app a.o; copy app; then untouched".into(),
        ),
        (
            "OPTSTAT_LINK=L lto1 -dumpbase ./app.wpa".into(),
            "+ -fsave-optimization-record -dumpbase L/app.wpa".into(),
        ),
        ("OPTSTAT_LINK= lto1 -dumpbase ./app.wpa".into(), String::new()),
    ] {
        assert_eq!(shown(&gcc::plan(&call(&line), &setting())), expected, "{line}");
    }
}

#[test]
fn rustc() {
    let passes = ["loop-vectorize".to_owned()];
    let plan = |line: &str, toolchain| {
        shown(&rustc::plan(&call(line), &[], || toolchain, &Setting { passes: &passes, ..setting() }))
    };
    let remarks = "-Cremark=loop-vectorize -Zremark-dir=S/0";
    let stable = "-Zallow-features= -Zunstable-options -Csymbol-mangling-version=legacy";
    let library = "rustc a.rs --crate-type=lib -C codegen_units=1";
    let recorded =
        |flags: String| format!("unit a > a.rs lib; RUSTC_BOOTSTRAP=1; + {flags}; copy ./liba.rlib(*)");
    for (line, expected) in [
        (
            format!("{library} -O"),
            recorded(format!(
                "{remarks} {stable} -Cdebuginfo=line-tables-only -Zinline-mir-preserve-debug=no"
            )),
        ),
        (format!("{library} -gO"), recorded(format!("{remarks} {stable}"))),
        (format!("{library} --codegen=debuginfo=1 -Copt-level=s"), recorded(format!("{remarks} {stable}"))),
        (
            format!("{library} -Og -Csymbol-mangling-version=v0"),
            recorded(format!("{remarks} -Zallow-features=")),
        ),
        (
            format!("{library} -Og -Cincremental=i"),
            recorded(format!("{remarks} {stable} -Cincremental=S/cache/build")),
        ),
        (
            format!("RUSTC_BOOTSTRAP=a {library} -Og"),
            format!("unit a > a.rs lib; + {remarks}; copy ./liba.rlib(*)"),
        ),
        (format!("{library} -Og -Cremark=all"), "unit a > a.rs lib; +; copy ./liba.rlib(*)".into()),
        (
            "RUSTC_BOOTSTRAP=1 rustc -Og replayed.rs -Clto=thin".into(),
            format!(
                "link replayed > replayed.rs; OPTSTAT_OBJECTS=S/0/code; + {remarks} -Cllvm-args=-pass-remarks=^(loop-vectorize)$ \
                 -pass-remarks-missed=^(loop-vectorize)$ -pass-remarks-analysis=^(loop-vectorize)$ -Zno-parallel-backend -Cllvm-args=-replay=R"
            ),
        ),
        (
            format!("RUSTC_BOOTSTRAP=1 {library} -Og --emit obj=o/b.o"),
            format!(
                "unit a > a.rs lib; + {remarks} --emit=dep-info=S/0/dependencies.d; copy o/b.o*; copy o/b.*"
            ),
        ),
        ("rustc my-app.rs".into(), "Unoptimised my_app".into()),
        ("rustc -O a.rs -Zunstable-options".into(), String::new()),
        ("rustc -O a.rs --emit=dep-info,metadata".into(), String::new()),
        ("rustc -O a.rs --print cfg".into(), String::new()),
        ("CARGO_CFG_TARGET_OS=linux rustc -O probe.rs".into(), String::new()),
    ] {
        assert_eq!(plan(&line, STABLE), expected, "{line}");
    }
    assert_eq!(plan("rustc -O a.rs", Toolchain::default()), "missed a");
}

#[test]
fn drivers_are_known_by_name() {
    for name in
        ["clang", "clang++-19", "clang-cl-22", "aarch64-linux-android21-clang", "clang-format", "clangd"]
    {
        assert_eq!(clang::is_driver(name), !["clang-format", "clangd"].contains(&name), "{name}");
    }
    for name in ["gcc", "g++-12", "x86_64-conda-linux-gnu-cc", "gcc-ar-12", "gcov"] {
        assert_eq!(gcc::is_driver(name), !["gcc-ar-12", "gcov"].contains(&name), "{name}");
    }
}
