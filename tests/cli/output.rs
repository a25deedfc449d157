//! Names from the user's files stay text in every format, and every command can be found out about.

use std::process::Stdio;

use crate::sandbox::{OPTSTAT, Sandbox, call};

fn with_function(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.opt.yaml", call(true, "a.c:1:1", name, "g"));
    sandbox
}

#[test]
fn a_table_passes_on_no_escape_code() {
    let sandbox = with_function("\u{1b}[2Jf");
    for command in [
        "query a.opt.yaml",
        "stats a.opt.yaml --by function",
        "why a.opt.yaml g",
        "query a.opt.yaml --format csv",
    ] {
        let text = sandbox.ok(command);
        assert!(!text.contains('\u{1b}') && text.contains(r"\u{1b}[2Jf"), "{command}: {text}");
    }
}

#[test]
fn csv_holds_no_formula() {
    assert!(with_function("=SUM(A1)").ok("query a.opt.yaml --format csv").contains(",'=SUM(A1),"));
}

#[test]
fn markdown_holds_no_markup() {
    let row = |name| {
        with_function(name)
            .ok("stats a.opt.yaml --by function --format markdown")
            .lines()
            .nth(2)
            .unwrap()
            .to_owned()
    };
    assert!(row("operator|<b>").starts_with(r"| `operator\|<b>` |"));
    assert!(row("`<b>@x").starts_with(r"| \`\<b\>\@<!-- -->x |"));
}

#[test]
fn tables_demangle_and_json_does_not() {
    let sandbox = with_function("_ZN3geo4areaEii");
    sandbox.says("query a.opt.yaml --function geo::area", 0, " geo::area ");
    assert_eq!(sandbox.rows("query a.opt.yaml --function area", "", "function"), ["_ZN3geo4areaEii"]);
}

#[test]
fn counters_print_in_llvms_layout_and_read_back() {
    let sandbox = Sandbox::new();
    sandbox.write("stats.txt", sandbox.ok("stats new --pass inline --format llvm"));
    assert_eq!(
        sandbox.rows("stats stats.txt", "counters", "pass count"),
        sandbox.rows("stats new --pass inline", "counters", "pass count")
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::new();
    for format in ["table", "json", "csv", "markdown"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut query = sandbox.command(OPTSTAT);
        let done = query
            .args(["query", "old", "--format", format])
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert!(done.status.success() && done.stderr.is_empty(), "{format}: {done:?}");
    }
}

#[test]
fn every_command_has_an_example_and_is_completed() {
    let sandbox = Sandbox::new();
    let (help, script) = (sandbox.ok("--help"), sandbox.ok("completions bash"));
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.len() >= 9);
    for command in commands {
        let help = sandbox.ok(&format!("{command} --help"));
        assert!(
            help.split_once("Example").is_some_and(|(_, text)| text.contains(&format!("optstat {command}"))),
            "{command}"
        );
        assert!(script.contains(&format!("optstat,{command})")), "{command}");
    }
}

#[test]
fn kinds_explains_by_name_earlier_name_or_pass() {
    let sandbox = Sandbox::new();
    sandbox.says("kinds toocostly", 0, "-inline-threshold");
    sandbox.says("kinds LoopContainsSwitch", 0, "LoopContainsUnsupportedSwitch");
    sandbox.says("kinds vect", 0, "ClobbersMemory");
    sandbox.says("kinds Inlind", 2, "did you mean `Inlined`?");
}
