//! Seeded changes to a small project. A gate fails if and only if a regression is among the harmless edits.

use crate::project::{tree, within};
use crate::sandbox::Sandbox;

const GATE: &str = "--fail-on lost,stack+3000";

#[derive(Clone, Copy, PartialEq)]
enum Language {
    C,
    Cpp,
    Rust,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Regression {
    None,
    Call,
    Loop,
    Frame,
}

#[derive(Clone, Copy, Debug)]
enum Edit {
    RenameFunction,
    RenameHelper,
    MoveFunction,
    RenameFile,
    AddFunction,
}

/// A function with a helper that is inlined, a buffer, and a loop that is vectorised.
#[derive(Clone)]
struct Kernel {
    name: String,
    helper: String,
    constant: u64,
    blank_lines: usize,
    regression: Regression,
}

type Files = Vec<(String, Vec<Kernel>)>;

struct Random(u64);

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.0 += 1;
        twox_hash::XxHash64::oneshot(0, &self.0.to_le_bytes()) as usize % end
    }

    fn kernel(&mut self) -> Kernel {
        let constant = self.0 % 1000 * 10 + self.below(10) as u64;
        let (name, helper) = (format!("kernel{constant}"), format!("weigh{constant}"));
        Kernel { name, helper, constant, blank_lines: self.below(5), regression: Regression::None }
    }
}

impl Kernel {
    fn text(&self, language: Language) -> String {
        let Self { name, helper, constant, .. } = self;
        let either =
            |regression, then, otherwise| if self.regression == regression { then } else { otherwise };
        let (size, item) =
            (either(Regression::Frame, "5000", "200"), either(Regression::Loop, "hide(x)", "x"));
        let keyword = either(Regression::Call, "__attribute__((noinline))", "");
        let c = |name: &str, repeat: String| {
            format!(
                "{keyword}\nstatic int {helper}(int n) {{\n  return n * n - {constant};\n}}\n\n\
                 int {name}(int *v, int n) {{\n  char scratch[{size}];\n  keep(scratch);\n  {repeat}\n  return {helper}(n) + 2;\n}}\n"
            )
        };
        "\n".repeat(self.blank_lines)
            + &match language {
                Language::C => c(
                    name,
                    format!(
                        "for (int i = 0; i < n; i++) {{\n    int x = v[i];\n    v[i] = {item} + {constant};\n  }}"
                    ),
                ),
                Language::Cpp => c(
                    name,
                    format!("std::transform(v, v + n, v, [](int x) {{ return {item} + {constant}; }});"),
                ),
                Language::Rust => format!(
                    "#[inline{}]\nfn {helper}(n: usize) -> usize {{\n    n * n - {constant}\n}}\n\n#[inline(never)]\n\
                     pub fn {name}(v: &mut [u32]) -> usize {{\n    hide(&mut [1u8; {size}]);\n    for slot in v.iter_mut() {{\n        \
                     let x = *slot;\n        *slot = {item} + {constant};\n    }}\n    {helper}(v.len()) + 2\n}}\n",
                    either(Regression::Call, "(never)", "")
                ),
            }
    }
}

fn record(sandbox: &Sandbox, files: &Files, language: Language, compiler: &str, run: &str) {
    let (ending, head) = match language {
        Language::C => ("c", "void keep(char *);\nint hide(int);\n"),
        Language::Cpp => ("cpp", "#include <algorithm>\nvoid keep(char *);\nint hide(int);\n"),
        Language::Rust => ("rs", "use std::hint::black_box as hide;\n"),
    };
    within(sandbox, "rm -rf src");
    for (stem, kernels) in files {
        let body: String = kernels.iter().map(|kernel| kernel.text(language)).collect();
        sandbox.write(format!("tree/src/{stem}.{ending}"), head.to_owned() + &body);
    }
    let mut sources = format!("-O3 -c src/*.{ending}");
    if language == Language::Rust {
        sandbox.write(
            "tree/src/lib.rs",
            files.iter().map(|(stem, _)| format!("pub mod {stem};\n")).collect::<String>(),
        );
        sources = "-O --edition 2021 --crate-type lib src/lib.rs".to_owned();
    }
    within(
        sandbox,
        &format!(
            "git add -A src; git write-tree > ../{run}.tree; optstat record -o ../{run} -- {compiler} {sources}"
        ),
    );
}

fn apply(edit: Edit, regression: Regression, files: &mut Files, random: &mut Random) {
    let home = random.below(2);
    let mut kernel = Kernel { regression, ..files[home].1.remove(random.below(3)) };
    files.iter_mut().flat_map(|file| &mut file.1).for_each(|other| other.blank_lines = random.below(5));
    match edit {
        Edit::RenameFunction => kernel.name = "under_a_longer_name".to_owned(),
        Edit::RenameHelper => kernel.helper = "rate".to_owned(),
        Edit::RenameFile => files[home].0 = "elsewhere".to_owned(),
        Edit::AddFunction => files[1 - home].1.push(random.kernel()),
        Edit::MoveFunction => {}
    }
    files[if matches!(edit, Edit::MoveFunction) { 1 - home } else { home }].1.insert(random.below(3), kernel);
}

fn gates_are_right(language: Language, compiler: &str, seed: u64) {
    let (sandbox, mut random) = (tree(&[("README", "")]), Random(seed));
    let files: Files =
        ["first", "second"].map(|stem| (stem.to_owned(), (0..3).map(|_| random.kernel()).collect())).into();
    within(&sandbox, "git init -q");
    record(&sandbox, &files, language, compiler, "old");
    let planted = [Regression::Call, Regression::Loop, Regression::Frame];
    let edits =
        [Edit::RenameFunction, Edit::RenameHelper, Edit::MoveFunction, Edit::RenameFile, Edit::AddFunction];
    for (turn, edit) in edits.into_iter().enumerate() {
        for regression in [Regression::None, planted[(turn + seed as usize) % 3]] {
            let mut edited = files.clone();
            apply(edit, regression, &mut edited, &mut random);
            record(&sandbox, &edited, language, compiler, "new");
            within(&sandbox, "git diff $(cat ../old.tree ../new.tree) > ../patch");
            for narrowing in ["", "--touched patch"] {
                let done = sandbox.run(&format!("diff old new {GATE} {narrowing}"));
                let expected = i32::from(regression != Regression::None);
                assert_eq!(
                    done.status, expected,
                    "{compiler}, {edit:?}, {regression:?} {narrowing}:\n{}{}",
                    done.out, done.err
                );
            }
        }
    }
}

#[test]
#[ignore = "needs git"]
fn in_rust() {
    gates_are_right(Language::Rust, "rustc", 2);
}

#[test]
#[ignore = "needs git, clang-19 and gcc-12"]
fn in_c() {
    gates_are_right(Language::C, "clang-19", 0);
    gates_are_right(Language::C, "gcc-12", 1);
}

#[test]
#[ignore = "needs git, clang-22 and g++-12"]
fn in_cpp() {
    gates_are_right(Language::Cpp, "clang++-22", 1);
    gates_are_right(Language::Cpp, "g++-12", 2);
}
