//! Region detection, through the library and the binary.
#![cfg(feature = "cli")]

mod cases;
mod kernels;
mod nests;
mod polly;
mod scale;

use std::io::Write;
use std::process::{Command, Stdio};

use optstat::passes::{Config, Pipeline};
use optstat::{Decision, Scope, Snapshot};

struct Detected {
    counts: Snapshot,
    decisions: Vec<Decision>,
}

impl Detected {
    fn count(&self, pass: &str, kind: &str) -> u64 {
        self.counts.find(pass, kind).unwrap().count.to_u64().unwrap()
    }

    fn verdicts(&self) -> impl Iterator<Item = &Decision> {
        self.decisions.iter().filter(|decision| decision.kind.pass == "regions")
    }
}

/// `options` are `NAME=BOOL`, with spaces between them. Also checks that each verdict is recorded.
fn detect(ir: &str, passes: &str, options: &str) -> Detected {
    let mut config = Config::default();
    for (name, value) in options.split_whitespace().map(|option| option.split_once('=').unwrap()) {
        config.set(&format!("regions.{name}"), value).unwrap();
    }
    let scope = Scope::collecting();
    let output = scope.enter(|| Pipeline::new(passes, &config).unwrap().analyse("test.ll", ir));
    output.unwrap_or_else(|error| panic!("{error}"));
    let detected = Detected { counts: scope.snapshot(), decisions: scope.take_decisions() };
    let counted = detected.counts.total(|counter| counter.pass == "regions").unwrap();
    assert_eq!(counted, detected.verdicts().count() as u64);
    detected
}

fn arg<'d>(decision: &'d Decision, key: &str) -> &'d str {
    &decision.args.iter().find(|arg| arg.0 == key).unwrap().1
}

/// The standard output and standard error of a tool that reads `input`.
fn pipe(line: &str, input: &str) -> (String, String) {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(input.as_bytes()).unwrap();
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    let output = command.args(words).stdin(Stdio::from(file.reopen().unwrap())).output().expect(line);
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{line}: {err}");
    (out, err)
}

/// The IR that clang writes before any optimisation.
fn raw_ir(clang: &str, source: &str) -> String {
    pipe(&format!("{clang} -w -O2 -Xclang -disable-llvm-passes -S -emit-llvm -o - -"), source).0
}
