//! `OPTSTAT_DUMP`, as the users of an embedder's compiler see it. This test binary plays the compiler.

use std::ffi::OsStr;
use std::process::Command;

use optstat::Reason;

optstat::reasons! {
    enum Unroll in "unroll" { TooLarge }
}

const IS_COMPILER: &str = "OPTSTAT_TEST_COMPILER";

/// What the compiler prints on standard error.
fn compile(setting: impl AsRef<OsStr>) -> String {
    let mut compiler = Command::new(std::env::current_exe().unwrap());
    let done = compiler.env(IS_COMPILER, "1").env("OPTSTAT_DUMP", setting).output().unwrap();
    assert!(done.status.success(), "{done:?}");
    String::from_utf8(done.stderr).unwrap()
}

#[test]
fn the_variable_steers_the_dump() {
    if std::env::var_os(IS_COMPILER).is_some() {
        let _dump = optstat::dump_on_exit();
        return Unroll::TooLarge.add(41_u64);
    }
    assert_eq!([compile(""), compile("0")], ["", ""]);
    let table = compile("Table");
    assert!(table.lines().any(|row| row.contains("TooLarge") && row.contains("41")), "{table}");

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("counts.yaml");
    let printed = compile(&path);
    #[cfg(feature = "yaml")]
    assert_eq!(optstat::Snapshot::load(&path).unwrap().get(Unroll::TooLarge), 41_u64, "{printed}");
    #[cfg(not(feature = "yaml"))]
    assert!(printed.contains("built without optstat's `yaml` feature"), "{printed}");

    std::fs::write(&path, "").unwrap();
    assert!(compile(path.join("inside-a-file.yaml")).starts_with("OPTSTAT_DUMP: "));
}
