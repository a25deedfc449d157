//! `diff --fail-on` and `check`: 1 with the evidence, 2 for a mistake, and never a pass by default.

use crate::sandbox::Sandbox;

#[test]
fn fail_on_names_what_broke() {
    let sandbox = Sandbox::new();
    sandbox.says(
        "diff old new --fail-on lost --format json",
        1,
        "gate failed: lost: image.c:24: clamp into blend: TooCostly",
    );
    sandbox.says("diff old new --fail-on NoDefinition+299%", 1, "inline NoDefinition went from 2 to 8");
    sandbox.says("diff old new --fail-on Inlined-1", 1, "from 2 to 0");
    sandbox.ok("diff old new --fail-on gained,NoDefinition+6,NoDefinition+300%,NoDefinition-0");
    sandbox.ok("diff old old --fail-on lost,reason,added,removed,ambiguous,any+0");
}

#[test]
fn a_gate_that_cannot_judge_does_not_pass() {
    let sandbox = Sandbox::new();
    sandbox.says("diff old old --fail-on lost --function renamed", 1, "the filters match no site");
    sandbox.says("diff old new --fail-on lots", 2, "did you mean `lost`?");
    sandbox.says("diff old new --fail-on TooCostyl+1", 2, "did you mean `TooCostly`?");
    sandbox.says("diff old new --fail-on lost --pass inlne", 2, "did you mean `inline`?");
    sandbox.write("baseline.yaml", sandbox.ok("stats old --format yaml"));
    sandbox.says("diff baseline.yaml new --fail-on lost", 2, "needs decisions in both runs");

    sandbox.write("cut/image.opt.yaml", sandbox.text("old/image.opt.yaml") + "--- !Missed\n");
    sandbox.says("diff old/image.opt.yaml cut --fail-on lost", 1, "the new run is incomplete");
    sandbox.says("check cut --rules rules.yaml", 1, "the run is incomplete");
}

#[test]
fn rules_hold_or_fail_with_their_sites() {
    let sandbox = Sandbox::new();
    sandbox.ok("check old --rules rules.yaml");
    sandbox.says("check new --rules rules.yaml", 1, "clamp into blend");
    for (rule, status, text) in [
        ("{kind: NoDefinition, at-most: 8}", 0, "counted 8"),
        ("{kind: NoDefinition, at-most: 7}", 1, "at most 7"),
        ("{kind: [Vectorized, Inlined], at-least: 2}", 1, "at least 2"),
        ("{kind: NotInlined, at-most: 0}", 0, "counted 0"),
        ("{file: image.c, line: 29, pass: loop-vectorize, expect: rejected}", 0, "1 of 1 rejected"),
        ("{function: renamed, expect: accepted}", 1, "matches nothing"),
        ("{function: renamed, kind: TooCostly, at-most: 5}", 1, "matches nothing"),
        (
            "{funtcion: f, expect: accepted}",
            2,
            "r.yaml:2: rules[0]: unknown field `funtcion`; did you mean `function`?",
        ),
        ("{kind: TooCostyl, at-most: 1}", 2, "did you mean `TooCostly`?"),
        ("{pass: loop-vectorise, expect: accepted}", 2, "did you mean `loop-vectorize`?"),
        ("{category: to-costly, at-most: 1}", 2, "did you mean `too-costly`?"),
        ("{function: blend}", 2, "asserts nothing"),
        ("{outcome: accepted, expect: accepted}", 2, "by their verdict"),
    ] {
        sandbox.write("r.yaml", format!("rules:\n- {rule}\n")).says("check new --rules r.yaml", status, text);
    }
}

#[test]
fn each_name_in_a_rules_list_must_match() {
    let sandbox = Sandbox::new();
    sandbox.write("r.yaml", "rules: [{function: [blend, renamed], pass: inline, expect: accepted}]");
    sandbox.says("check old --rules r.yaml", 1, "the function `renamed` matches nothing");
}

#[test]
fn a_rule_holds_a_loop_to_its_width() {
    let sandbox = Sandbox::new();
    for (least, status) in [(4, 0), (64, 1)] {
        sandbox
            .write("r.yaml", format!("rules: [{{function: brighten, measure: width, at-least: {least}}}]"));
        sandbox.says("check old --rules r.yaml", status, "width");
    }
}

#[test]
fn a_noisy_counter_can_be_left_out() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.stats", r#"{"p.Same": 1, "p.Steps": 10}"#)
        .write("b.stats", r#"{"p.Same": 1, "p.Steps": 11}"#);
    sandbox.says("diff a.stats b.stats --fail-on any+0", 1, "Steps went from 10 to 11");
    sandbox.ok("diff a.stats b.stats --fail-on any+0 --exclude kind=Steps");
}

#[test]
fn a_waiver_lets_one_site_pass_and_a_stale_one_is_named() {
    let (sandbox, gate) = (Sandbox::new(), "--fail-on lost --waivers w.yaml");
    let id = &sandbox.rows("diff old new --function blend --pass inline", "sites", "id")[0];
    sandbox.write(
        "w.yaml",
        format!("\u{feff}waivers:\r\n- site: {}\r\n  because: too large\r\n", id.to_uppercase()),
    );
    sandbox.says(&format!("diff old new --function blend --pass inline {gate}"), 0, "1 lost (1 waived)");
    sandbox.says(&format!("diff old new {gate}"), 1, "gate failed: lost");
    sandbox.says(&format!("diff old old {gate}"), 0, &format!("the waiver of {id} is stale"));
    sandbox.write("w.yaml", "waivers:\n- {site: blend, because: x}").says(
        &format!("diff old new {gate}"),
        2,
        "w.yaml:2: invalid site id `blend`",
    );
}

#[test]
fn a_gate_can_keep_to_the_lines_of_a_patch() {
    let sandbox = Sandbox::new();
    for (line, status) in [(24, 1), (1, 0)] {
        sandbox.write("p.diff", format!("--- a/image.c\n+++ b/image.c\n@@ -{line} +{line} @@\n-old\n+new\n"));
        sandbox.says("diff old new --fail-on lost --touched p.diff", status, &format!("{status} lost"));
    }
    sandbox.says("diff old new --touched rules.yaml", 2, "rules.yaml: not a unified diff");
}

#[test]
fn an_oversized_file_of_a_flag_is_refused() {
    let sandbox = Sandbox::new();
    std::fs::File::create(sandbox.path("huge")).unwrap().set_len(5 << 30).unwrap();
    sandbox.says("diff old new --waivers huge", 2, "huge: larger than the limit of 256 MiB");
}
