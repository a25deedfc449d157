//! The report: the data in the page, and the page in a browser. `tests/page` has what the browsers do.

use std::time::{Duration, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, call, finish, repository};

const MARKUP: &str = "</script><img src=x onerror=\"document.title='taken'\">";
const LONG_NAME: &str = "_ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_\
                         ESt4lessIS5_ESaIS8_EE24_M_get_insert_unique_posERS7_";

/// A page, unpacked.
struct Page {
    html: String,
    blocks: Vec<Value>,
}

impl Page {
    #[track_caller]
    fn of(sandbox: &Sandbox, words: &str) -> Self {
        sandbox.ok(&format!("report {words} -o page.html"));
        let html = sandbox.text("page.html");
        let unpack = |element: &str| {
            let packed = BASE64_STANDARD.decode(element.split(['>', '<']).nth(1).unwrap()).unwrap();
            serde_json::from_reader(std::io::BufReader::new(flate2::read::GzDecoder::new(&*packed))).unwrap()
        };
        Self { blocks: html.split("<script type=\"text/plain\"").skip(1).map(unpack).collect(), html }
    }

    fn index(&self) -> &Value {
        self.blocks.last().unwrap()
    }

    fn list(&self, name: &str) -> Vec<&Value> {
        let numbers = self.index()[name]["blocks"].as_array().unwrap();
        numbers
            .iter()
            .flat_map(|number| self.blocks[number.as_u64().unwrap() as usize].as_array().unwrap())
            .collect()
    }

    fn entry(&self, table: &str, number: &Value) -> &Value {
        &self.index()[table][number.as_u64().unwrap() as usize]
    }

    fn files(&self, path: &str) -> Vec<&Value> {
        self.index()["files"].as_array().unwrap().iter().filter(|file| file["path"] == path).collect()
    }

    fn holds(&self, text: &str) -> bool {
        self.html.contains(text) || self.blocks.iter().any(|block| block.to_string().contains(text))
    }
}

fn set_age(sandbox: &Sandbox, name: &str, seconds: u64) {
    let file = std::fs::File::options().write(true).open(sandbox.path(name)).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(seconds)).unwrap();
}

/// Adds to both runs 2,700 calls in 15 functions, two files of one name, markup, and a long C++ name.
fn large_runs() -> Sandbox {
    let sandbox = Sandbox::new();
    let source: String = (0..2700).map(|n| format!("    step_{n}();\n")).collect();
    let calls = |n| {
        call(n % 3 == 0, &format!("big.c:{}:5", n + 1), &format!("stage_{}", n / 180), &format!("step_{n}"))
    };
    sandbox.write("project/big.c", source).write("project/odd.c", MARKUP);
    for folder in ["left", "right"] {
        sandbox.write(format!("project/{folder}/util.c"), format!("int on_the_{folder};\n"));
    }
    for run in ["old", "new"] {
        sandbox.write(format!("{run}/big.opt.yaml"), (0..2700).map(calls).collect::<String>());
        sandbox.write(
            format!("{run}/odd.opt.yaml"),
            call(false, "odd.c:1:1", MARKUP, "g") + &call(false, "odd.c:1:2", "g", LONG_NAME),
        );
        for folder in ["left", "right"] {
            sandbox
                .write(format!("{run}/{folder}/util.opt.yaml"), call(false, "util.c:1:1", "setup", "helper"));
        }
    }
    sandbox
}

#[test]
fn the_page_holds_every_site_that_sites_lists() {
    let sandbox = large_runs();
    let mut held: Vec<_> = Page::of(&sandbox, "new")
        .list("sites")
        .iter()
        .map(|site| site["id"].as_str().unwrap().to_owned())
        .collect();
    held.sort();
    assert!(held.len() > 2700);
    assert_eq!(held, sandbox.rows("sites new", "", "id"));
}

#[test]
fn a_change_has_both_verdicts_and_the_cure_that_why_gives() {
    let sandbox = Sandbox::new();
    let page = Page::of(&sandbox, "new --base old");
    let lost: Vec<_> = page.list("sites").into_iter().filter(|site| site["change"] == "lost").collect();
    assert_eq!(lost.len(), 3);
    let names = [&lost[1]["old"], lost[1]].map(|verdict| &page.entry("kinds", &verdict["kinds"][0])["name"]);
    assert_eq!(names, ["Inlined", "TooCostly"]);
    for site in page.list("sites").into_iter().filter(|site| site["cures"].is_array()) {
        let told = sandbox.ok(&format!("why new {}", site["id"].as_str().unwrap()));
        assert!(told.contains(page.entry("texts", &site["cures"][0]).as_str().unwrap()), "{told}");
    }
    assert!(lost[1]["cures"].is_array());
}

#[test]
fn filters_and_a_limit_cut_the_page_and_are_named_in_it() {
    let sandbox = large_runs();
    let page = Page::of(&sandbox, "new --function stage_3 --exclude outcome=accepted");
    assert_eq!(page.list("sites").len(), 120);
    assert_eq!(page.index()["filters"], json!(["--function stage_3", "--exclude outcome=accepted"]));
    assert!(!page.holds("stage_4"));
    let page = Page::of(&sandbox, "new --function stage_3 --limit 2");
    assert_eq!((page.list("sites").len(), &page.index()["siteTotal"]), (2, &json!(180)));
    sandbox.says("report new --kind TooCostyl -o page.html", 2, "did you mean `TooCostly`");
}

#[test]
fn findings_about_instructions_are_sites_only_when_asked_for() {
    let sandbox = Sandbox::new();
    let findings = |words| {
        let page = Page::of(&sandbox, words);
        page.list("sites")
            .iter()
            .filter(|site| page.entry("kinds", &site["kinds"][0])["isVerdict"] == false)
            .count()
    };
    assert!(findings("new") == 0 && findings("new --all") > 0);
}

#[test]
fn counters_are_no_sites_and_keep_every_digit() {
    let sandbox = Sandbox::new();
    sandbox
        .write("old.stats", r#"{"walk.NumSteps": 7}"#)
        .write("new.stats", r#"{"walk.NumSteps": 18446744073709551615}"#);
    let page = Page::of(&sandbox, "new.stats --base old.stats");
    assert!(page.list("sites").is_empty() && page.index()["hasSites"] == false);
    let kind = &page.index()["kinds"][0];
    assert_eq!([&kind["oldCount"], &kind["count"]], ["7", "18446744073709551615"]);
}

#[test]
fn two_files_of_one_name_stay_two() {
    let sandbox = large_runs();
    assert_eq!(Page::of(&sandbox, "new").files("util.c").len(), 2);
    let page = Page::of(&sandbox, "new --source-root project");
    let texts: Vec<_> = page
        .files("util.c")
        .iter()
        .map(|file| &page.blocks[file["block"].as_u64().unwrap() as usize][0])
        .collect();
    assert_eq!(texts, ["int on_the_left;", "int on_the_right;"]);
}

#[test]
fn source_that_is_newer_than_imported_records_is_suspect() {
    let sandbox = Sandbox::new();
    let words = "report new/image.opt.yaml --source-root project -o page.html";
    set_age(&sandbox, "project/image.c", 600);
    assert_eq!(sandbox.run(words).err, "wrote page.html\n");
    set_age(&sandbox, "new/image.opt.yaml", 1200);
    sandbox.says(words, 0, "warning: image.c: may have been edited");
}

#[test]
fn the_page_is_whole_and_no_name_enters_its_markup() {
    let sandbox = large_runs();
    std::fs::rename(sandbox.path("new"), sandbox.path("<img>")).unwrap();
    let page = Page::of(&sandbox, "<img> --source-root project");
    assert!(page.holds("onerror") && page.holds("return clamp((a + b) / 2);"));
    assert!(["<img", "onerror", "http:", "https:", "\nimport "].iter().all(|text| !page.html.contains(text)));
    assert!(!Page::of(&sandbox, "<img> --source-root project --no-source").holds("return clamp("));
}

#[test]
fn only_a_report_is_written_over() {
    let sandbox = Sandbox::new();
    sandbox.ok("import new -o run");
    sandbox.write("index.html", "<!doctype html><title>Mine</title>").write("new/empty.opt.yaml", "");
    for target in ["run/run.yaml", "project/image.c", "index.html", "new/main.opt.yaml", "new/empty.opt.yaml"]
    {
        let before = sandbox.bytes(target);
        sandbox.says(&format!("report run --base new -o {target}"), 2, target);
        assert_eq!(sandbox.bytes(target), before);
    }
    sandbox.says("report run -o project", 2, "is a folder");
    sandbox
        .write("empty.html", "")
        .write("earlier.html", "<!doctype html>\n<html>\n<title>optstat: run</title>");
    for target in ["empty.html", "earlier.html", "earlier.html", "pages/new.html"] {
        sandbox.ok(&format!("report run -o {target}"));
        assert!(sandbox.text(target).contains("block-0"));
    }
}

/// Writes the pages that `tests/page/report.test.js` opens.
fn pages() -> Sandbox {
    let sandbox = large_runs();
    sandbox.write(
        "timed.optstat.jsonl",
        r#"{"type":"dump","format":1}
           {"type":"kind","pass":"fold","kind":"Folded","outcome":"accepted","count":12}
           {"type":"histogram","pass":"fold","kind":"Size","sum":220,"min":10,"max":200,"buckets":[[10,2],[200,1]]}
           {"type":"end"}"#,
    );
    let done = sandbox.shell(
        "optstat report new --base old --source-root project --exclude pass=licm -o large.html
         optstat report timed.optstat.jsonl -o counters.html
         cd project
         optstat record -o before -- clang-19 -O2 -gdwarf-4 image.c main.c -o app
         valgrind -q --tool=callgrind --dump-instr=yes --callgrind-out-file=first ./app > /dev/null 2>&1 || test -s first
         optstat record -o after -- clang-19 -O2 -gdwarf-4 -DCHECKED -DTOKEN=hush-hush image.c main.c -o app
         valgrind -q --tool=callgrind --dump-instr=yes --callgrind-out-file=profile ./app > /dev/null 2>&1 || test -s profile
         echo 'static __attribute__((noinline)) void twin(volatile int *v) { for (int i = 0; i < N; i++) *v = i; }
               int main(void) { int v; for (int i = 0; i < 9999999; i++) twin(&v); }' | tee a.c > b.c
         for v in 1 2 3; do optstat record -o v$v -- sh -c \"clang-19 -O2 -DN=$v a.c -o a; clang-19 -O2 -DN=12-$v*$v b.c -o b\"; done
         optstat report v1 v2 v3 --trend -o ../series.html
         perf record -q -e cpu-clock -o perf.data ./b; optstat report v3 --profile perf.data -o ../sampled.html
         echo >> main.c
         optstat report after --base before --profile first --profile profile -o ../recorded.html",
    );
    assert!(done.status == 0 && done.err.contains("main.c: edited after the build"), "{done:#?}");
    let mut counts = serde_json::Map::new();
    for group in sandbox.json("stats project/after --by topic,category")[0]["counters"].as_array().unwrap() {
        for (key, field) in [("pass", "topic"), ("outcome", "outcome"), ("category", "category")] {
            let value = group[field].as_str().unwrap();
            let listed = sandbox.ok(&format!("sites project/after --limit 0 --{key} {value}"));
            counts.insert(
                format!("{key}={value}"),
                json!(listed.lines().skip(1).take_while(|line| !line.is_empty()).count()),
            );
        }
    }
    sandbox.write("counts.json", Value::from(counts).to_string());
    let page = Page::of(&sandbox, "project/after --all");
    assert!(!page.holds("hush-hush") && !page.holds(sandbox.path("project").to_str().unwrap()));
    sandbox
}

#[test]
#[ignore = "needs chromium, firefox, clang-19, valgrind, perf, and node after `npm ci`"]
fn the_page_works_in_chromium_and_firefox() {
    let done = finish(pages().command("node").arg(repository("tests/page/report.test.js")));
    assert!(done.status == 0, "{}\n{}", done.out, done.err);
}

#[test]
#[ignore = "needs node"]
fn the_logic_of_the_script_holds() {
    let done = finish(Sandbox::new().command("node").arg(repository("tests/page/logic.test.js")));
    assert!(done.status == 0, "{}\n{}", done.out, done.err);
}
