//! Each piece of advice in the vocabularies has a line in `advice/` that it is given for, and works there.

use std::collections::{BTreeMap, BTreeSet};

use serde_yaml::Value;

use crate::cures::{comments, recorded};
use crate::sandbox::{Sandbox, repository};

/// Each file with the key of its language's advice.
const FILES: [(&str, &str); 3] = [("calls.c", "cure"), ("loops.c", "cure"), ("crate.rs", "rustc")];
/// Advice that starts like this has no line.
const ELSEWHERE: [&str; 9] = [
    // These only say where to look.
    "The Reason argument names",
    "The loop-vectorize remarks",
    "With the callee declared inline",
    "Put the loop in a function of its own",
    // `a_callee_in_another_crate_is_edited_there`, and the cases of region detection.
    "Mark the callee #[inline], or set lto",
    "Let the callee be inlined.$",
    "Mark the pointers restrict.$",
    // A kind that needs a profile has part of the advice of `TooCostly`.
    "Move the callee's rare paths into a function of their own, or mark it always_inline.$",
    "Move the callee's rare paths into a #[cold] function, or mark it #[inline(always)].$",
];

struct Claim<'t> {
    line: usize,
    compiler: &'t str,
    kind: &'t str,
    /// The compiler and the line that follow the advice.
    heeded: (String, usize),
}

fn claims(text: &str) -> Vec<Claim<'_>> {
    let heeding = |line| comments(text).find(|&(later, word)| later > line && word == "heeded").unwrap().0;
    let claims = comments(text).filter(|(_, word)| *word != "heeded");
    let claims = claims.flat_map(|(line, claims)| claims.split(" | ").map(move |claim| (line, claim)));
    Vec::from_iter(claims.map(|(line, claim)| {
        let (compiler, rest) = claim.split_once(": ").unwrap();
        match rest.split_once(" => ") {
            Some((kind, flags)) => {
                Claim { line, compiler, kind, heeded: (format!("{compiler} {flags}"), line) }
            }
            None => Claim { line, compiler, kind: rest, heeded: (compiler.to_owned(), heeding(line)) },
        }
    }))
}

#[test]
fn all_advice_has_a_line() {
    let (sandbox, mut untested) = (Sandbox::copy_of("tests/record/advice"), BTreeSet::new());
    for (family, key) in [("llvm", "cure"), ("llvm", "rustc"), ("gcc", "cure")] {
        let texts =
            Vec::from_iter(FILES.iter().filter(|file| file.1 == key).map(|file| sandbox.text(file.0)));
        let claims = texts.iter().flat_map(|text| claims(text));
        let claimed = BTreeSet::from_iter(
            claims.filter(|it| it.compiler.contains("gcc") == (family == "gcc")).map(|it| it.kind),
        );
        let table =
            std::fs::read_to_string(repository(&format!("src/compilers/{family}/vocabulary.yaml"))).unwrap();
        let topics: Vec<Value> = serde_yaml::from_str(&table).unwrap();
        let (list, mut is_tested) =
            (|value: &Value| value.as_sequence().cloned().unwrap_or_default(), BTreeMap::new());
        for kind in topics.iter().flat_map(|topic| list(&topic["kinds"])) {
            let name = |entry: &Value| entry["name"].as_str().unwrap().to_owned();
            let details =
                list(&kind["details"]).into_iter().map(|it| (format!("{}/{}", name(&kind), name(&it)), it));
            for (name, entry) in details.chain([(name(&kind), kind.clone())]) {
                let mut names =
                    list(&entry["was"]).into_iter().map(|it| it.as_str().unwrap().to_owned()).chain([name]);
                if let Some(advice) = entry[key].as_str() {
                    *is_tested.entry(format!("{advice}$")).or_insert(false) |=
                        names.any(|name| claimed.contains(&*name));
                }
            }
        }
        is_tested.retain(|advice, is_tested| {
            !*is_tested && !ELSEWHERE.iter().any(|start| advice.starts_with(start))
        });
        untested.extend(is_tested.into_keys().map(|advice| format!("{family} {key}: {advice}")));
    }
    assert!(untested.is_empty(), "{untested:#?}");
}

#[test]
#[ignore = "needs clang-16, clang-19, clang-22 and gcc-12, on x86-64"]
fn advice_works_when_heeded() {
    let (sandbox, mut runs, mut faults) =
        (Sandbox::copy_of("tests/record/advice"), BTreeMap::new(), Vec::new());
    for (file, _) in FILES {
        for Claim { line, compiler, kind, heeded } in claims(&sandbox.text(file)) {
            let [before, after] =
                [compiler, &heeded.0].map(|compiler| recorded(&sandbox, &mut runs, compiler, file));
            let at = |question: String, line: usize| {
                Vec::from_iter(sandbox.json(&question).into_iter().filter(|it| it["line"] == line))
            };
            let sites = at(format!("sites {before} --all"), line);
            let rejected =
                sites.iter().find(|it| it["outcome"] == "rejected" && it["kinds"].to_string().contains(kind));
            let works = match rejected.map(|site| site["topic"].as_str().unwrap()) {
                Some(topic) if topic != "bounds-check" => {
                    let topics = topic.replace("loop-vectorize", "loop-vectorize,slp-vectorizer");
                    !at(format!("sites {after} --pass {topics} --outcome accepted"), heeded.1).is_empty()
                }
                // A finding has no verdict. It is cured if it is no longer made.
                _ => {
                    let command = if rejected.is_some() { "sites" } else { "query" };
                    let found =
                        |run: &str, line| !at(format!("{command} {run} --kind {kind}"), line).is_empty();
                    found(&before, line) && !found(&after, heeded.1)
                }
            };
            faults.extend((!works).then(|| format!("{file}:{line}: {compiler}: {kind}")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
