//! A scratch copy of the fixtures to run commands in, and remarks written to order.
// Each test program uses its own part of this.
#![allow(dead_code)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub const OPTSTAT: &str = env!("CARGO_BIN_EXE_optstat");

pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Done {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

impl Sandbox {
    pub fn new() -> Self {
        Self::copy_of("tests/fixtures")
    }

    pub fn copy_of(folder: &str) -> Self {
        let (sandbox, fixtures) = (Self(tempfile::tempdir().unwrap()), repository(folder));
        for entry in
            walkdir::WalkDir::new(&fixtures).into_iter().map(Result::unwrap).filter(|e| e.path().is_file())
        {
            sandbox.write(entry.path().strip_prefix(&fixtures).unwrap(), fs::read(entry.path()).unwrap());
        }
        sandbox
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(&name).parent().unwrap()).unwrap();
        fs::write(self.path(&name), content).unwrap();
        self
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// `program` in this folder, with optstat on its `PATH`.
    pub fn command(&self, program: &str) -> Command {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let folders =
            Path::new(OPTSTAT).parent().map(Path::to_owned).into_iter().chain(std::env::split_paths(&path));
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env("PATH", std::env::join_paths(folders).unwrap());
        command.env_remove("CARGO_TARGET_DIR").env("XDG_STATE_HOME", env!("CARGO_TARGET_TMPDIR"));
        command
    }

    pub fn run(&self, words: &str) -> Done {
        finish(self.command(OPTSTAT).args(shlex::split(words).unwrap()))
    }

    pub fn shell(&self, script: &str) -> Done {
        finish(self.command("sh").args(["-ec", script]))
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, words: &str) -> String {
        let done = self.run(words);
        assert_eq!(done.status, 0, "optstat {words}: {}", done.err);
        done.out
    }

    /// Asserts that a command ends with `status`, and says `text` somewhere.
    #[track_caller]
    pub fn says(&self, words: &str, status: i32, text: &str) {
        let done = self.run(words);
        assert!(
            done.status == status && (done.err.contains(text) || done.out.contains(text)),
            "optstat {words}: {done:#?}"
        );
    }

    /// The JSON values that a command prints.
    #[track_caller]
    pub fn json(&self, words: &str) -> Vec<Value> {
        let text = self.ok(&format!("{words} --format json"));
        serde_json::Deserializer::from_str(&text).into_iter().map(Result::unwrap).collect()
    }

    /// The given fields of each entry of a command's JSON `list`, or of each line if that is empty.
    #[track_caller]
    pub fn rows(&self, words: &str, list: &str, fields: &str) -> Vec<String> {
        let values = self.json(words);
        rows(if list.is_empty() { &values } else { values[0][list].as_array().unwrap() }, fields)
    }
}

pub fn rows(values: &[Value], fields: &str) -> Vec<String> {
    let field = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let row = |value: &Value| fields.split(' ').map(|name| field(&value[name])).collect::<Vec<_>>().join(" ");
    let mut rows: Vec<_> = values.iter().map(row).collect();
    rows.sort();
    rows
}

pub fn finish(command: &mut Command) -> Done {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Done { status: output.status.code().unwrap_or(-1), out, err }
}

/// A remark in LLVM's layout. `what` is `Tag pass Name`, and `place` is `file:line:column`.
pub fn remark(what: &str, place: &str, function: &str, args: &[(&str, &str)]) -> String {
    let [tag, pass, name] = what.split(' ').collect::<Vec<_>>()[..] else { panic!("{what}") };
    let [column, line, file] = place.rsplitn(3, ':').collect::<Vec<_>>()[..] else { panic!("{place}") };
    let quoted = |text: &str| Value::from(text).to_string();
    let (hotness, args): (Vec<_>, Vec<_>) = args.iter().partition(|(key, _)| *key == "Hotness");
    let hotness: String = hotness.iter().map(|(_, value)| format!("Hotness: {value}\n")).collect();
    let args: String = args.iter().map(|(key, value)| format!("  - {key}: {}\n", quoted(value))).collect();
    format!(
        "--- !{tag}\nPass: {pass}\nName: {name}\nDebugLoc: {{ File: {}, Line: {line}, Column: {column} }}\n\
         Function: {}\n{hotness}Args:\n{args}...\n",
        quoted(file),
        quoted(function)
    )
}

/// A call that was inlined, or else too costly.
pub fn call(is_inlined: bool, place: &str, caller: &str, callee: &str) -> String {
    let what = if is_inlined { "Passed inline Inlined" } else { "Missed inline TooCostly" };
    remark(what, place, caller, &[("Callee", callee)])
}
