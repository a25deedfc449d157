//! The manual is true: its commands are run.
//!
//! In a `console` block, what follows a `$` line must be its output. An `sh` block must succeed in
//! `tests/fixtures/project`. A `bash` block is not run here: it installs, tests or measures this crate.
//! `OPTSTAT_BLESS=1 cargo test --test cli docs` writes the present output into the pages.

use crate::sandbox::{Sandbox, repository};

/// The pages whose `console` blocks run in `examples/demo`. All others' run in `tests/fixtures`.
const ABOUT_PASSES: [&str; 4] = ["docs/cleanup.md", "docs/inlining.md", "docs/passes.md", "docs/regions.md"];
/// Its `sh` blocks run in `examples/upgrade`.
const UPGRADE: &str = "docs/upgrade.md";
const GENERATED: &str = "<!-- The rest is written by `OPTSTAT_BLESS=1 cargo test --test cli docs`. -->\n\n";

/// All pages, or the one that `OPTSTAT_PAGE` names.
fn pages() -> Vec<String> {
    let names = std::fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().file_name());
    let pages = names.map(|name| format!("docs/{}", name.display())).chain(["README.md".to_owned()]);
    let wanted = std::env::var("OPTSTAT_PAGE").unwrap_or(".md".to_owned());
    pages.filter(|name| name.ends_with(&wanted)).collect()
}

fn page(name: &str) -> String {
    std::fs::read_to_string(repository(name)).unwrap()
}

fn hold(name: &str, current: &str) {
    if std::env::var_os("OPTSTAT_BLESS").is_some() {
        std::fs::write(repository(name), current).unwrap();
    }
    let written = page(name);
    let differing = written.lines().zip(current.lines()).find(|(written, current)| written != current);
    assert!(written == current, "{name} is stale; run with OPTSTAT_BLESS=1\n{differing:#?}");
}

/// `text`, with the body of each block in `language` passed through `replace`.
fn with_blocks(text: &str, language: &str, mut replace: impl FnMut(&str) -> String) -> String {
    let fence = format!("```{language}\n");
    let mut pieces = text.split(&fence);
    let first = pieces.next().unwrap().to_owned();
    pieces
        .map(|piece| piece.split_once("```\n").unwrap())
        .fold(first, |all, (body, rest)| all + &fence + &replace(body) + "```\n" + rest)
}

#[test]
fn console_blocks_show_their_real_output() {
    for name in &pages() {
        let is_about_passes = ABOUT_PASSES.contains(&name.as_str());
        let sandbox = Sandbox::copy_of(if is_about_passes { "examples/demo" } else { "tests/fixtures" });
        let replay = |line: &str| {
            Some(format!(
                "{line}\n{}",
                sandbox.shell(&format!("exec 2>&1; {}", line.strip_prefix("$ ")?)).out
            ))
        };
        hold(name, &with_blocks(&page(name), "console", |body| body.lines().filter_map(replay).collect()));
    }
}

#[test]
fn the_kinds_are_all_listed() {
    let (written, kinds) = (page("docs/kinds.md"), Sandbox::new().ok("kinds --format markdown"));
    hold(
        "docs/kinds.md",
        &format!("{}{GENERATED}{}\n", written.split_once(GENERATED).unwrap().0, kinds.trim_end()),
    );
}

#[test]
#[ignore = "needs clang-19, clang-22, gcc, make, cmake, ninja, git and duckdb"]
fn scripts_succeed() {
    for name in pages().iter().filter(|name| *name != UPGRADE) {
        let sandbox = Sandbox::new();
        sandbox.write("project/Cargo.toml", "[package]\nname = \"app\"\nedition = \"2024\"\n[workspace]\n");
        for folder in ["examples", "sql"] {
            std::os::unix::fs::symlink(repository(folder), sandbox.path("project").join(folder)).unwrap();
        }
        with_blocks(&page(name), "sh", |script| {
            let done = sandbox.shell(&format!("cd project\n{script}"));
            assert_eq!(done.status, 0, "{name}:\n{script}\n{done:#?}");
            String::new()
        });
    }
}

#[test]
#[ignore = "needs clang-19, clang-22, make, valgrind and git"]
fn the_upgrade_goes_as_told() {
    let (sandbox, mut printed) = (Sandbox::copy_of("examples/upgrade"), String::new());
    with_blocks(&page(UPGRADE), "sh", |script| {
        let done = sandbox.shell(script);
        assert_eq!(done.status, 0, "{script}\n{done:#?}");
        printed += &done.out;
        String::new()
    });
    // Figures differ a little with the C library.
    let words = |text: &str| text.replace(|c: char| c.is_ascii_digit() || c == ' ', "");
    with_blocks(&page(UPGRADE), "text", |shown| {
        shown.lines().for_each(|line| assert!(words(&printed).contains(&words(line)), "{line}\n{printed}"));
        String::new()
    });
}

#[test]
#[ignore = "needs actionlint, clang-19, make and git"]
fn the_workflow_stops_a_pull_request_that_loses_a_site() {
    // The second edit makes nothing out of date.
    for (edit, line) in
        [("sed -i '1i #define CHECKED' image.c", 25), ("echo 'CFLAGS += -fno-inline' >> Makefile", 24)]
    {
        let (sandbox, mut scripts) = (Sandbox::new(), Vec::new());
        with_blocks(&page("docs/gates.md"), "yaml", |workflow| {
            let linted = sandbox.write("workflow.yml", workflow).shell("actionlint workflow.yml");
            // A pull request from a fork has neither.
            assert!(
                linted.status == 0 && !workflow.contains("vars.") && !workflow.contains("secrets."),
                "{linted:#?}"
            );
            let workflow: serde_json::Value = serde_yaml::from_str(workflow).unwrap();
            let named = workflow["jobs"]["optstat"]["steps"].as_array().unwrap().iter();
            let named = named.filter(|step| step["name"].is_string());
            scripts.extend(named.map(|step| step["run"].as_str().unwrap().to_owned()));
            String::new()
        });
        let commit = "git add . && git -c user.name=test -c user.email=test@example.org commit -qm change";
        let history = sandbox.write("project/waivers.yaml", "waivers: []");
        let history = history.shell(&format!("cd project; git init -q && {commit} && {edit} && {commit}"));
        assert_eq!(history.status, 0, "{history:#?}");

        let variables = "RUNNER_TEMP=$PWD/temp GITHUB_STEP_SUMMARY=$PWD/summary.md; cd project";
        let done: Vec<_> =
            scripts.iter().map(|script| sandbox.shell(&format!("{variables}\n{script}"))).collect();
        assert_eq!(done.iter().map(|done| done.status).collect::<Vec<_>>(), [0, 0, 1], "{done:#?}");
        assert!(done[2].out.contains(&format!("::error file=image.c,line={line}")), "{}", done[2].out);
        assert!(
            sandbox.text("summary.md").contains(" lost")
                && sandbox.text("project/optstat.sarif").contains("inline/lost")
        );
    }
}

#[test]
fn links_lead_somewhere() {
    let link = regex::Regex::new(r"\]\(([^)#]*)(?:#([^)]*))?\)").unwrap();
    for name in &pages() {
        for found in link.captures_iter(&page(name)) {
            let from = repository(name);
            let target = if found[1].is_empty() { from } else { from.with_file_name(&found[1]) };
            assert!(target.exists(), "{name}: {}", &found[0]);
            let Some(anchor) = found.get(2) else { continue };
            let text = std::fs::read_to_string(target).unwrap().to_lowercase().replace(['`', ','], "");
            let mut headings =
                text.lines().filter_map(|line| Some(line.strip_prefix('#')?.split_once(' ')?.1));
            assert!(
                headings.any(|heading| heading.replace(' ', "-") == anchor.as_str()),
                "{name}: {}",
                &found[0]
            );
        }
    }
}
