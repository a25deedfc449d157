//! Imports go one way: between modules as `docs/architecture.md` lists them, and between any two files.
#![cfg(feature = "cli")]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use regex::Regex;

/// A module's path from the crate's root.
type Module = Vec<String>;

/// The names in the first column of the page's table of modules.
fn layers() -> Vec<String> {
    let page = fs::read_to_string("docs/architecture.md").unwrap();
    let table = page
        .lines()
        .skip_while(|line| !line.starts_with("| Module |"))
        .take_while(|line| line.starts_with('|'));
    table.filter_map(|row| Some(row.split('`').nth(1)?.to_owned())).collect()
}

/// Formatted code without its comments and its items for tests.
fn without_tests(text: &str) -> String {
    let (mut code, mut lines) = (String::new(), text.lines());
    while let Some(line) = lines.next() {
        if let Some(indent) = line.strip_suffix("#[cfg(test)]") {
            let ends_item = |line: &str| {
                line.strip_prefix(indent)
                    .is_some_and(|rest| !rest.starts_with(' ') && rest.ends_with([';', '}', ',']))
            };
            lines.find(|line| ends_item(line));
        } else if !line.trim_start().starts_with("//") {
            code.extend([line, "\n"]);
        }
    }
    code
}

fn files() -> BTreeMap<Module, String> {
    let paths = walkdir::WalkDir::new("src").into_iter().map(|entry| entry.unwrap().into_path());
    let file = |path: std::path::PathBuf| {
        let parts = path.with_extension("");
        let module: Module = parts
            .iter()
            .skip(1)
            .map(|part| part.display().to_string())
            .filter(|part| part != "mod")
            .collect();
        (module, without_tests(&fs::read_to_string(path).unwrap()))
    };
    let rust = paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs"));
    rust.map(file).filter(|(module, _)| !module.iter().any(|part| part == "tests")).collect()
}

/// Every path of two or more names, with `a::{b, c}` as `a::b` and `a::c`.
fn paths(code: &str) -> Vec<Module> {
    let (group, path) =
        (Regex::new(r"((?:\w+::)+)\{([^{}]*)\}").unwrap(), Regex::new(r"(?:\w+::)+\w+").unwrap());
    let mut code = code.to_owned();
    while group.is_match(&code) {
        let spread = |found: &regex::Captures| {
            found[2]
                .split(',')
                .map(|name| format!("{}{}", &found[1], name.trim()))
                .collect::<Vec<_>>()
                .join(",")
        };
        code = group.replace_all(&code, spread).into_owned();
    }
    path.find_iter(&code).map(|path| path.as_str().split("::").map(str::to_owned).collect()).collect()
}

/// For each file, the files whose items it names. Passing a name on is no use of it, and is followed.
fn imports(files: &BTreeMap<Module, String>) -> BTreeMap<&Module, BTreeSet<Module>> {
    let export = Regex::new(r"pub(\([\w: ]+\))? use [^;]*;").unwrap();
    let passed_on = |code| export.find_iter(code).flat_map(|found| paths(found.as_str())).collect::<Vec<_>>();
    let exports: BTreeMap<_, _> = files.iter().map(|(module, code)| (module, passed_on(code))).collect();
    let resolve = |from: &Module, path: Module| {
        let (mut at, mut rest) = (from.clone(), path);
        rest.reverse();
        while let Some(name) = rest.pop() {
            match &*name {
                "crate" => at.clear(),
                "super" => drop(at.pop()),
                "self" => {}
                _ if files.contains_key(&[&at[..], std::slice::from_ref(&name)].concat()) => at.push(name),
                _ => {
                    match exports.get(&at).and_then(|all| all.iter().find(|path| path.last() == Some(&name)))
                    {
                        Some(source) if at != *from && !at.is_empty() && source[0] != name => {
                            rest = source.iter().rev().cloned().collect()
                        }
                        _ => break,
                    }
                }
            }
        }
        at
    };
    let used = |module, code| {
        paths(&export.replace_all(code, ""))
            .into_iter()
            .map(|path| resolve(module, path))
            .filter(|to| to != module)
            .collect()
    };
    files.iter().map(|(module, code)| (module, used(module, code))).collect()
}

#[test]
fn only_the_items_for_tests_are_skipped() {
    let text =
        "#[cfg(test)]\nmod tests;\nuse a;\n    #[cfg(test)]\n    fn f() {\n        b;\n    }\n// c\nuse d;\n";
    assert_eq!(without_tests(text), "use a;\nuse d;\n");
}

#[test]
fn the_page_lists_every_module() {
    let found: BTreeSet<_> = files().into_keys().map(|module| module[0].clone()).collect();
    assert_eq!(
        found,
        layers()
            .into_iter()
            .filter(|layer| !layer.contains("::"))
            .chain(["lib", "main"].map(str::to_owned))
            .collect()
    );
}

#[test]
fn imports_go_one_way() {
    let (files, layers) = (files(), layers());
    let imports = imports(&files);
    let row = |module: &Module| {
        layers
            .iter()
            .rposition(|layer| module.starts_with(&Vec::from_iter(layer.split("::").map(str::to_owned))))
    };
    let mut faults = Vec::new();
    for (&from, to) in imports.iter().flat_map(|(from, all)| all.iter().map(move |to| (from, to))) {
        if row(from).zip(row(to)).is_some_and(|(from, to)| from < to) {
            faults.push(format!("{} imports {}, which is below it", from.join("::"), to.join("::")));
        } else if from < to && imports.get(to).is_some_and(|back| back.contains(from)) {
            faults.push(format!("{} and {} import each other", from.join("::"), to.join("::")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
    let module = |path: &str| path.split("::").map(str::to_owned).collect::<Module>();
    assert!(
        imports[&module("sites::builder")].contains(&module("data::batch")),
        "a name that is passed on is followed"
    );
}

#[test]
fn the_core_touches_no_file_and_starts_no_program() {
    let pure = ["registry", "data", "passes", "sites", "model", "render"];
    let is_pure = |module: &Module| {
        pure.contains(&&*module[0]) && !module.iter().any(|part| part == "dump" || part == "drive")
    };
    for (module, code) in files().iter().filter(|(module, _)| is_pure(module)) {
        assert!(!code.contains("fs::") && !code.contains("process::"), "{module:?}");
    }
}

#[test]
fn only_the_binary_sets_a_panic_hook() {
    let setters: Vec<_> = files()
        .into_iter()
        .filter(|(_, code)| code.contains("set_hook"))
        .map(|(module, _)| module.join("::"))
        .collect();
    assert_eq!(setters, ["cli::process"]);
}

/// Messages for people may name a compiler, and so may the format `llvm` of `stats`. `names` demangles for all
/// languages, and `passes` reads LLVM's IR.
#[test]
fn only_its_folder_names_a_compiler() {
    let text = Regex::new(r#"(?s)r#".*?"\#|'\\?"'|"(?:\\.|[^"\\])*""#).unwrap();
    let name = Regex::new(r"(?i)(\b|_)(clang|gcc|rustc|llvm|cargo|swiftc?|thin_?lto)").unwrap();
    let telling = Regex::new(r#"^"(clang|gcc|rustc|llvm|cargo|swiftc|\.rs|\.rlib|\.opt\..*|\.llvm\.|.*at callsite.*|-[a-z]*llvm.*)"$"#).unwrap();
    let mut faults = Vec::new();
    for (module, code) in
        files().iter().filter(|(module, _)| !["compilers", "names", "passes"].contains(&&*module[0]))
    {
        let texts = text.find_iter(code).map(|found| found.as_str()).filter(|found| telling.is_match(found));
        let code = text
            .replace_all(code, "")
            .replace("rustc_hash", "")
            .replace("::Llvm", "")
            .replace("    Llvm,", "");
        let names = name.find_iter(&code).map(|found| found.as_str());
        faults.extend(texts.chain(names).map(|found| format!("{}: {found}", module.join("::"))));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
