//! `optstat opt`, from the outside.

use std::fs;
use std::process::Command;

use crate::{attempt, folder_with, refusal, run};

const UNIT: &[u8] =
    b"define i32 @one() {\n  ret i32 1\n}\ndefine i32 @main() {\n  %n = call i32 @one()\n  ret i32 %n\n}\n";

#[test]
fn a_pass_that_did_not_run_is_not_listed_as_zero() {
    let folder = folder_with(&[("a.ll", UNIT)]);
    run(folder.path(), "optstat opt a.ll ./a.ll --passes inline -o run --emit out");
    let stats = run(folder.path(), "optstat stats run --format llvm");
    assert!(stats.contains("1 inline - Inlined: The callee's body took the place of the call."), "{stats}");
    let all = run(folder.path(), "optstat stats run --format json");
    assert!(all.contains("TooHeavy") && !all.contains("promote"));
    assert!(
        fs::read_to_string(folder.path().join("out/a.ll")).unwrap().ends_with("@main() {\n  ret i32 1\n}\n")
    );
}

#[test]
fn no_input_is_overwritten_and_no_output_twice() {
    let folder = folder_with(&[("a/u.ll", UNIT), ("b/u.ll", UNIT)]);
    assert!(refusal(folder.path(), "optstat opt a/u.ll --emit a").contains("a/u.ll would be overwritten"));
    assert!(
        refusal(folder.path(), "optstat opt a/u.ll b/u.ll --emit out")
            .contains("would both be written to out/u.ll")
    );
    assert_eq!(fs::read(folder.path().join("a/u.ll")).unwrap(), UNIT);
}

#[test]
fn a_bad_unit_or_config_leaves_no_run() {
    let folder =
        folder_with(&[("a.ll", UNIT), ("b.ll", b"\n; \xff\n"), ("c.yaml", b"inline:\n  levels: 2\n")]);
    assert!(refusal(folder.path(), "optstat opt a.ll b.ll -o run").contains("b.ll:2: not UTF-8"));
    assert!(
        refusal(folder.path(), "optstat opt a.ll --config c.yaml -o run")
            .contains("c.yaml:2: there is no setting")
    );
    assert!(!folder.path().join("run").exists());
}

#[test]
fn an_unoptimised_module_gets_advice() {
    let folder = folder_with(&[("a.ll", b"define void @f() noinline optnone {\n  ret void\n}\n")]);
    let said = String::from_utf8(attempt(folder.path(), "optstat opt a.ll").stderr).unwrap();
    assert!(
        said.contains("a.ll: its functions are optnone") && said.contains("-disable-llvm-passes"),
        "{said}"
    );
}

#[test]
fn bitcode_without_llvm_dis_says_what_to_do() {
    let folder = folder_with(&[("a.bc", b"BC\xc0\xde")]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_optstat"));
    let output = command
        .args(["opt", "a.bc"])
        .current_dir(folder.path())
        .env("PATH", "")
        .env_remove("LLVM_DIS")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(
        String::from_utf8(output.stderr)
            .unwrap()
            .contains("a.bc: this is bitcode, which is read through llvm-dis")
    );
}

#[test]
#[ignore = "needs llvm-as-19 and llvm-dis-19"]
fn bitcode_goes_through_llvm_dis() {
    let folder = folder_with(&[("a.ll", UNIT)]);
    run(folder.path(), "llvm-as-19 a.ll");
    let line = format!("env LLVM_DIS=llvm-dis-19 {} opt a.bc --emit out", env!("CARGO_BIN_EXE_optstat"));
    assert_eq!(run(folder.path(), &line), run(folder.path(), "optstat opt a.ll"));
    assert!(folder.path().join("out/a.ll").exists());
}
