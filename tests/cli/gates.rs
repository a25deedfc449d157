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
