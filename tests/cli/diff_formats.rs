//! A diff in each format: what people read first, and what review tools and editors take.

use crate::sandbox::{Sandbox, call, remark};

fn sides(old: String, new: String) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a/u.opt.yaml", old).write("b/u.opt.yaml", new);
    sandbox
}

fn one_loss(file: &str, callee: &str) -> Sandbox {
    sides(call(true, &format!("{file}:3:5"), "f", callee), call(false, &format!("{file}:4:5"), "f", callee))
}

#[test]
fn the_table_leads_with_the_news_and_ends_with_counters() {
    let table = one_loss("u.c", "g").ok("diff a b");
    let starts: Vec<_> =
        table.lines().filter_map(|line| line.split(' ').next().filter(|word| !word.is_empty())).collect();
    assert!(table.starts_with("1 lost, 0 gained, of 1 site\n"), "{table}");
    assert_eq!(starts, ["1", "change", "LOST", "pass", "inline", "inline"]);
}

#[test]
fn the_instances_of_a_template_are_one_row() {
    let side =
        |verdict| ["i", "l", "d"].map(|it| call(verdict, "t.h:3:5", &format!("_Z1fI{it}Evv"), "g")).concat();
    let sandbox = sides(side(true), side(false));
    let (table, all) = (sandbox.ok("diff a b"), sandbox.ok("diff a b --sites"));
    assert_eq!((table.matches("LOST").count(), all.matches("LOST").count()), (1, 3));
    assert!(table.starts_with("3 lost") && table.contains("t.h:3       3  TooCostly"), "{table}");
}

#[test]
fn a_trade_is_one_row() {
    let side = |is_old: bool| call(is_old, "u.c:9:1", "main", "f") + &call(!is_old, "u.c:3:1", "f", "g");
    let table = sides(side(true), side(false)).ok("diff a b");
    assert!(
        table.contains("TooCostly, because g was inlined into it") && !table.contains("GAINED"),
        "{table}"
    );
}

#[test]
fn a_narrower_vector_is_a_measure() {
    let side =
        |width| remark("Passed loop-vectorize Vectorized", "u.c:3:1", "f", &[("VectorizationFactor", width)]);
    let sandbox = sides(side("8"), side("2"));
    assert_eq!(sandbox.rows("diff a b", "measures", "name function line old new"), ["width f 3 8 2"]);
    sandbox.says("diff a b --fail-on width-0", 1, "width of f: 8 -> 2");
    sandbox.ok("diff a b --fail-on width-6,lost");
    sandbox.says("diff a b --fail-on stack+0", 2, "needs machine code in both runs");
}

#[test]
fn csv_holds_the_counters_or_the_sites() {
    let sandbox = one_loss("u.c", "g");
    sandbox.says("diff a b --format csv", 0, "inline,TooCostly,,rejected,too-costly,,1\n");
    sandbox.says("diff a b --format csv --sites", 0, "lost,inline,u,f,g,u.c,4,5,,Inlined,TooCostly,");
}

#[test]
fn markdown_fits_a_comment_and_says_what_failed() {
    let side =
        |verdict| (1..2000).map(|n| call(verdict, &format!("u.c:{n}:1"), "f", &format!("g{n}"))).collect();
    let text = sides(side(true), side(false)).run("diff a b --format markdown --sites --fail-on lost").out;
    assert!((30_000..65_536).contains(&text.len()), "{}", text.len());
    assert!(
        text.starts_with("1,999 lost")
            && text.contains("gate failed")
            && text.contains("cut to fit a comment")
    );
}

#[test]
fn editors_and_workflows_get_a_line_each() {
    let sandbox = one_loss("a,b.c", "g%0A");
    assert_eq!(
        sandbox.ok("diff a b --format gnu"),
        "a,b.c:4:5: warning: g%0A into f: lost: TooCostly [inline/lost]\n"
    );
    assert_eq!(
        sandbox.run("diff a b --format github --fail-on lost").out,
        "::error file=a%2Cb.c,line=4,col=5,title=inline/lost::g%250A into f: lost: TooCostly\n"
    );
}

#[test]
fn sarif_fits_its_schema_and_its_fingerprint_is_the_id() {
    let sandbox = one_loss("my src/u.c", "-[G draw]");
    let id = &sandbox.rows("sites a", "", "id")[0];
    sandbox.write("w.yaml", format!("waivers: [{{site: '{id}', because: agreed}}]"));
    let text = sandbox.run("diff a b --format sarif --fail-on TooCostly+0").out;
    // The types are generated from the published schema, so what they drop is not in it.
    let typed: serde_sarif::sarif::Sarif = serde_json::from_str(&text).unwrap();
    let sarif: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!(serde_json::to_value(typed).unwrap(), sarif);
    let (run, result) = (&sarif["runs"][0], &sarif["runs"][0]["results"][0]);
    assert_eq!(result["partialFingerprints"]["primaryLocationLineHash"], **id);
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "my%20src/u.c");
    assert!(result["message"]["text"].as_str().unwrap().starts_with(r"-\[G draw\]"), "{result}");
    assert_eq!(run["invocations"][0]["toolExecutionNotifications"][0]["level"], "error");

    // Code scanning would raise an alert for a suppressed result.
    let waived = sandbox.ok("diff a b --format sarif --waivers w.yaml");
    assert!(waived.contains(r#""results": []"#) && waived.contains("(waived: agreed)"), "{waived}");
}

#[test]
fn sarif_has_no_more_results_than_code_scanning_takes() {
    let sandbox = Sandbox::new();
    for (run, is_inlined) in [("a", true), ("b", false)] {
        let calls = (1..=25_001).map(|n| call(is_inlined, &format!("u.c:{n}:1"), "f", &format!("g{n}")));
        sandbox.write(format!("{run}/u.opt.yaml"), calls.collect::<String>());
    }
    let sarif: serde_json::Value = serde_json::from_str(&sandbox.ok("diff a b --format sarif")).unwrap();
    assert_eq!(sarif["runs"][0]["results"].as_array().unwrap().len(), 25_000);
    assert!(sarif["runs"][0]["invocations"].to_string().contains("the first 25000 of 25001"));
}
