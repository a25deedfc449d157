//! The machine code has the last word. The remarks are written to order, about the code of `hot.c`.

use crate::fixtures;
use crate::sandbox::{Sandbox, call, remark};

/// The outcome of a remark's site, and whether it is in the code.
#[track_caller]
fn verdict(remarks: &str, object: &str) -> Vec<String> {
    let sandbox = fixtures();
    let name = object.replace(".o", ".opt.yaml");
    sandbox.write(&name, remarks);
    sandbox.rows(&format!("sites {name} {object}"), "", "outcome in_code")
}

fn with_remarks(remarks: &str) -> Sandbox {
    let sandbox = fixtures();
    sandbox.write("hot.opt.yaml", remarks).ok("import hot.opt.yaml hot.o -o run");
    sandbox
}

#[test]
fn a_rejected_call_stands_if_the_code_makes_it() {
    assert_eq!(verdict(&call(false, "hot.c:11:5", "work", "busy"), "hot.o"), ["rejected true"]);
    assert_eq!(verdict(&call(false, "hot.c:12:3", "work", "idle"), "hot.o"), ["rejected true"]);
}

#[test]
fn a_call_that_was_optimised_away_is_gone_though_others_call_the_callee() {
    assert_eq!(verdict(&call(false, "hot.c:15:45", "maybe", "idle"), "hot.o"), ["rejected false"]);
}

#[test]
fn a_call_that_a_silent_stage_inlined_is_accepted() {
    let remark = call(false, "hot.c:11:10", "work", "twice");
    assert_eq!(verdict(&remark, "hot.o"), ["accepted false"]);
    with_remarks(&remark).says("why run hot.c:11", 0, "A later stage inlined it");
}

#[test]
fn what_the_code_does_not_tell_is_unknown() {
    // It may have been merged into a call on another line.
    assert_eq!(verdict(&call(false, "hot.c:13:1", "work", "idle"), "hot.o"), ["rejected null"]);
    assert_eq!(verdict(&call(false, "shapes.c:9:26", "tail", "far"), "mips.o"), ["rejected null"]);
}

#[test]
fn without_lines_a_call_goes_by_its_caller_and_callee() {
    assert_eq!(verdict(&call(false, "shapes.c:9:26", "tail", "far"), "gcc.o"), ["rejected true"]);
    assert_eq!(verdict(&call(false, "shapes.c:23:26", "leaf", "far"), "gcc.o"), ["rejected false"]);
}

#[test]
fn a_loop_takes_its_function_from_the_code() {
    let sandbox =
        with_remarks(&remark("Missed loop-vectorize VectorizationNotBeneficial", "hot.c:10:3", "", &[]));
    assert_eq!(sandbox.rows("sites hot.opt.yaml hot.o", "", "function line in_code"), ["work 10 true"]);
}

#[test]
fn why_explains_a_call_that_left_no_remark() {
    let sandbox = with_remarks(&call(false, "hot.c:9:3", "work", "busy"));
    sandbox.says("why run hot.c:11", 0, "twice is inlined into work in the machine code");
}
