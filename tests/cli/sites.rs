//! Folding attempts into sites, and the views that rest on it: `why`, near misses and hotness.

use crate::sandbox::{Sandbox, call, remark};

fn costly(place: &str, callee: &str, cost: &str, hotness: &str) -> String {
    let args = [("Callee", callee), ("Cost", cost), ("Threshold", "225"), ("Hotness", hotness)];
    remark("Missed inline TooCostly", place, "f", &args)
}

#[test]
fn repeats_retries_and_the_link_fold_into_one_verdict() {
    let sandbox = Sandbox::new();
    let missing = remark("Missed inline NoDefinition", "a.c:9:3", "f", &[("Callee", "far")]);
    let (miss, hit) = (call(false, "a.c:5:3", "f", "g"), call(true, "a.c:5:3", "f", "g"));
    sandbox.write("t/z.opt.yaml", [&*miss, &miss, &hit, &missing, &missing].concat());
    sandbox.write("t/app.opt.ld.yaml", call(false, "a.c:9:3", "f.llvm.42", "far"));
    let counters = sandbox.rows("stats t", "counters", "kind count sites");
    assert_eq!(counters, ["Inlined 1 1", "NoDefinition 2 0", "TooCostly 3 1"]);
    let story = sandbox.ok("why t a.c:9");
    assert!(
        story.find("1. NoDefinition") < story.find("2. TooCostly") && story.contains("[at link time]"),
        "{story}"
    );
}

#[test]
fn a_loops_reasons_belong_to_the_loop_wherever_they_point() {
    let sandbox = Sandbox::new();
    let story = &sandbox.json("why new image.c:19")[0];
    assert_eq!(story["history"].as_array().unwrap().len(), 2);
    assert_eq!(story["verdict"]["line"], 20);
}

#[test]
fn why_finds_the_source_the_definition_and_the_nearest_site() {
    let sandbox = Sandbox::new();
    sandbox.says("why new blend --source-root project", 0, "24 | return clamp((a + b) / 2);");
    sandbox.says("why new image.c:39:12", 0, "checksum is defined in unit main, so link-time optimisation");
    sandbox.says("why new image.c:26", 0, "the nearest are\nplace");
    sandbox.says("why new brigthen", 0, "did you mean `brighten`?");
    sandbox.says("why other/rustc.log scale", 0, "main::scale into main");
}

#[test]
fn near_misses_are_final_rejections_closest_first() {
    let sandbox = Sandbox::new();
    let retried = costly("a.c:3:1", "later", "226", "0") + &call(true, "a.c:3:1", "f", "later");
    sandbox.write(
        "a.opt.yaml",
        costly("a.c:1:1", "far", "900", "0") + &costly("a.c:2:1", "near", "230", "0") + &retried,
    );
    let misses = sandbox.json("query a.opt.yaml --near-misses");
    assert_eq!(misses.iter().map(|miss| &miss["callee"]).collect::<Vec<_>>(), ["near", "far"]);
    sandbox.says("query a.opt.yaml --near-misses", 0, "lower bound");
}

#[test]
fn hotness_is_summed_once_for_each_site() {
    let sandbox = Sandbox::new();
    let cold = [1, 2, 3].map(|line| costly(&format!("a.c:{line}:1"), "cold", "300", "10")).concat();
    sandbox.write("a.opt.yaml", cold + &costly("a.c:9:1", "hot", "300", "500").repeat(2));
    let groups = sandbox.json("stats a.opt.yaml --by callee --sort hotness")[0]["counters"].clone();
    assert_eq!([&groups[0]["hotness"], &groups[1]["hotness"]], [500, 30]);
    assert_eq!(sandbox.json("query a.opt.yaml --sort hotness")[0]["callee"], "hot");
    assert_eq!(sandbox.rows("query a.opt.yaml --min-hotness 11", "", "callee"), ["hot"]);
    sandbox.says("stats old --sort hotness", 0, "takes a profile");
}

#[test]
fn a_library_loop_in_the_users_function_is_shown() {
    let in_function =
        |name| remark("Passed loop-vectorize Vectorized", "library/core/src/iter/range.rs:1:1", name, &[]);
    let sandbox = Sandbox::new();
    sandbox.write("a.opt.yaml", in_function("_RNvCs1_3app5total") + &in_function("_RNvCs1_4core4fold"));
    let table = sandbox.ok("query a.opt.yaml");
    assert!(table.contains("app::total") && !table.contains("core::fold"), "{table}");
}

#[test]
fn the_table_says_what_it_hides_and_shows_what_is_asked_for() {
    let sandbox = Sandbox::new();
    let gvn = remark("Missed gvn LoadClobbered", "a.c:2:1", "f", &[]);
    sandbox.write(
        "a.opt.yaml",
        call(true, "a.c:1:1", "f", "g") + &call(false, "/usr/include/x.h:1:1", "f", "h") + &gvn,
    );
    let table = sandbox.ok("stats a.opt.yaml");
    assert!(!table.contains("TooCostly") && !table.contains("gvn"), "{table}");
    assert!(
        table.contains("1 per-instruction or analysis remark, 1 remark in system headers; --all"),
        "{table}"
    );
    sandbox.says("stats a.opt.yaml --all", 0, "TooCostly");
    sandbox.says("stats a.opt.yaml --pass gvn", 0, "LoadClobbered");
    sandbox.says("query a.opt.yaml --file x.h", 0, "TooCostly");
}
