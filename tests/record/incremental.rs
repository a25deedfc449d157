//! `record --base` gives the run of a clean build.

use crate::project::{MANIFEST, tree, unit, within};

const MAKEFILE: &str = "app: $(patsubst %.c,%.o,$(wildcard *.c))\n\t$(CC) $(CFLAGS) $^ -o $@\n";

#[test]
#[ignore = "needs clang-19, lld-19, gcc-12 and make"]
fn after_an_edit_and_a_deletion() {
    for settings in
        ["CC=gcc-12 CFLAGS=-O2", "CC=\"clang-19 -fuse-ld=lld -Qunused-arguments\" CFLAGS=\"-O2 -flto\""]
    {
        let main = "int f(int), g(int); int main(int n, char **v) { return f(n) + g(n); }\n";
        let [f, g, gone] = ["f", "g", "gone"].map(unit);
        let sandbox =
            tree(&[("Makefile", MAKEFILE), ("f.c", &f), ("g.c", &g), ("gone.c", &gone), ("main.c", main)]);
        let said = within(
            &sandbox,
            &format!(
                "optstat record -o ../step -- make {settings}
                 sed -i 's/^int f/__attribute__((noinline)) &/' f.c; rm f.o gone.c
                 optstat record -o ../step --base ../step -- make {settings}
                 optstat record -o ../idle --base ../step -- make {settings}
                 rm *.o; optstat record -o ../clean -- make {settings}"
            ),
        );
        assert!(
            said.contains("1 unit compiled, 1 gave records") && said.contains("took 2 units from the base"),
            "{said}"
        );
        for (question, list, fields) in [
            ("sites", "", "id outcome kinds in_code"),
            ("functions", "", "function measures calls"),
            ("stats --all", "counters", "pass kind count"),
        ] {
            let of = |run: &str| sandbox.rows(&format!("{question} {run} --strict"), list, fields);
            assert!(!of("clean").is_empty());
            assert_eq!([of("step"), of("idle")], [of("clean"), of("clean")], "{settings}: {question}");
        }
    }
}

#[test]
fn a_source_that_changed_and_was_not_compiled_is_named() {
    let sandbox = tree(&[("a.rs", "pub fn a() {}"), ("b.rs", "pub fn b() {}")]);
    let compile = |name| format!("rustc -O --crate-type lib {name}.rs");
    within(&sandbox, &format!("optstat record -o ../old -- sh -ec '{}; {}'", compile("a"), compile("b")));
    let said = within(
        &sandbox,
        &format!("echo >> a.rs; optstat record -o ../new --base ../old -- {}", compile("b")),
    );
    assert!(said.contains("a.rs: it has changed since the base") && said.contains("incomplete"), "{said}");
}

/// A project, as the edits leave it.
struct Project {
    /// For each source: its version, and whether the program has it, or the library, or neither.
    sources: [(usize, usize); 3],
    header: usize,
    variant: usize,
}

const ATTRIBUTES: [&str; 2] = ["", "__attribute__((noinline))"];

impl Project {
    fn in_c(&self) -> Vec<(String, String)> {
        let of = |target| {
            (0..3).filter(|&n| self.sources[n].1 == target).map(|n| format!(" s{n}.c")).collect::<String>()
        };
        let flags = ["-O2", "-O2 -fno-inline"][self.variant];
        let cmake = format!(
            "cmake_minimum_required(VERSION 3.16)\nproject(p C)\nadd_compile_options({flags})\nadd_library(core core.c{})\n\
             add_executable(app main.c{})\ntarget_link_libraries(app core)\n",
            of(1),
            of(0)
        );
        // It knows nothing of the header, or of itself.
        let make = format!(
            "CFLAGS = {flags}\napp: $(patsubst %.c,%.o,main.c{}{})\n\t$(CC) $^ -o $@\n",
            of(0),
            of(1)
        );
        let header =
            format!("{} static int shared(int x) {{ return x * 5; }}\n", ATTRIBUTES[self.header % 2]);
        let source = |n: usize| {
            let text = format!(
                "#include \"shared.h\"\n{} {}",
                ATTRIBUTES[self.sources[n].0 % 2],
                unit(&format!("s{n}"))
            );
            (format!("s{n}.c"), text.replace("+ 1", "+ shared(x)"))
        };
        let fixed = [
            ("CMakeLists.txt", cmake),
            ("Makefile", make),
            ("shared.h", header),
            ("core.c", unit("core")),
            ("main.c", "int main(void) {}".into()),
        ];
        fixed.into_iter().map(|(name, text)| (name.to_owned(), text)).chain((0..3).map(source)).collect()
    }

    fn in_rust(&self) -> Vec<(String, String)> {
        let attribute = |version: usize| ["#[inline]", "#[inline(never)]"][version % 2];
        let used = || (0..3).filter(|&n| self.sources[n].1 < 2);
        let needs: String = used().map(|n| format!("s{n} = {{ path = \"../s{n}\" }}\n")).collect();
        let calls: String = used().map(|n| format!("s{n}::f(x) + ")).collect();
        let manifest =
            format!("{MANIFEST}[profile.release]\nopt-level = {}\n[dependencies]\n{needs}", 3 - self.variant);
        let mut files = vec![
            ("Cargo.toml".to_owned(), manifest),
            (
                "src/shared.rs".to_owned(),
                format!("{} pub fn f(x: i32) -> i32 {{ x / 5 }}", attribute(self.header)),
            ),
            (
                "src/main.rs".to_owned(),
                format!(
                    "mod shared; fn main() {{ let x = std::process::id() as i32; std::process::exit({calls}shared::f(x)) }}"
                ),
            ),
        ];
        for (n, (version, _)) in self.sources.iter().enumerate() {
            files.push((
                format!("../s{n}/Cargo.toml"),
                format!("[package]\nname = \"s{n}\"\nedition = \"2024\"\n"),
            ));
            files.push((
                format!("../s{n}/src/lib.rs"),
                format!("{} pub fn f(x: i32) -> i32 {{ x / {} }}", attribute(*version), n + 7),
            ));
        }
        files
    }
}

/// After each of a seeded series of edits, the run from `--base` is that of a clean build, or is marked incomplete.
/// Returns how often it was incomplete. `build` and `clean` work in the folder `$OUT`.
fn series(seed: u64, files: fn(&Project) -> Vec<(String, String)>, build: &str, clean: &str) -> usize {
    let (sandbox, mut state, mut incomplete) = (tree(&[]), seed, 0);
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % limit
    };
    let mut project = Project { sources: [(0, 0), (0, 1), (0, 0)], header: 0, variant: 0 };
    for step in 0..9 {
        for (name, text) in files(&project) {
            if std::fs::read_to_string(sandbox.path("tree").join(&name)).ok().as_ref() != Some(&text) {
                sandbox.write(format!("tree/{name}"), text);
            }
        }
        let base = if step == 0 { "" } else { "--base ../step" };
        let said = within(
            &sandbox,
            &format!("export OUT=warm; optstat record -o ../step {base} -- sh -ec '{build}'"),
        );
        within(
            &sandbox,
            &format!("export OUT=cold; {clean}; optstat record -o ../clean -- sh -ec '{build}'"),
        );
        if said.contains("marked incomplete") {
            incomplete += 1;
            within(
                &sandbox,
                &format!("export OUT=warm; {clean}; optstat record -o ../step {base} -- sh -ec '{build}'"),
            );
        }
        for (question, list, fields) in [
            ("sites", "", "id outcome kinds in_code"),
            ("functions", "", "function measures"),
            ("stats --all", "counters", "pass kind count"),
        ] {
            let of = |run: &str| sandbox.rows(&format!("{question} {run} --strict"), list, fields);
            assert_eq!(of("step"), of("clean"), "seed {seed}, step {step}: {question}\n{said}");
        }
        let source = &mut project.sources[below(3)];
        // Each sort of edit comes up, and so does the way back to an earlier variant.
        match if step < 4 {
            (step + seed as usize) % 4
        } else if step == 5 {
            3
        } else {
            below(4)
        } {
            0 => source.0 += 1,
            1 => source.1 = (source.1 + 1 + below(2)) % 3,
            2 => project.header += 1,
            _ => project.variant = 1 - project.variant,
        }
    }
    incomplete
}

#[test]
#[ignore = "needs clang-19, gcc-12, make, cmake and ninja"]
fn a_series_of_edits_to_c() {
    let cmake = |options: &str| format!("cmake -B $OUT {options} > /dev/null; cmake --build $OUT");
    assert_eq!(series(1, Project::in_c, &cmake("-G Ninja -DCMAKE_C_COMPILER=clang-19"), "rm -rf $OUT"), 0);
    assert_eq!(series(2, Project::in_c, &cmake("-DCMAKE_C_COMPILER=gcc-12"), "rm -rf $OUT"), 0);
    let make = "mkdir -p $OUT; make -C $OUT -f ../Makefile VPATH=.. CC=gcc-12";
    assert!((3..8).contains(&series(3, Project::in_c, make, "rm -rf $OUT")));
}

#[test]
fn a_series_of_edits_to_rust() {
    // Only the way back to a variant that cargo has cached cannot be recorded.
    let incomplete = series(4, Project::in_rust, "cargo build -r --offline --target-dir $OUT", "rm -rf $OUT");
    assert!((1..4).contains(&incomplete), "{incomplete}");
}
