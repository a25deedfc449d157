//! GCC's modes, epilogues, builtins and clones are settled as its records are read.

use crate::sandbox::Sandbox;

const RECORDS: &str = "other/loops.cpp.opt-record.json.gz";

#[test]
fn a_loops_reason_is_that_of_the_first_vector_mode() {
    let rejected = Sandbox::new().rows(
        &format!("query {RECORDS} --pass vect --outcome rejected"),
        "",
        "function category",
    );
    assert_eq!(rejected, ["carried dependence", "leftover unprofitable", "overlap alias"]);
}

#[test]
fn a_vectorised_loop_counts_once_and_has_its_width() {
    let accepted = Sandbox::new().json(&format!("query {RECORDS} --pass vect --outcome accepted"));
    let [decision] = &accepted[..] else { panic!("{accepted:?}") };
    let figures = crate::sandbox::rows(decision["args"].as_array().unwrap(), "key value");
    assert_eq!(figures, ["InterleaveCount 1", "VectorBytes 32", "VectorizationFactor 8"]);
}

#[test]
fn a_builtin_is_counted_apart_from_real_calls() {
    let counters = Sandbox::new().rows(
        &format!("stats {RECORDS} --kind BodyNotAvailable"),
        "counters",
        "detail category",
    );
    assert_eq!(counters, ["builtin no-definition", "null no-definition"]);
}

#[test]
fn a_clone_has_its_whole_name() {
    let calls = Sandbox::new().rows(&format!("query {RECORDS} --pass inline"), "", "function callee");
    assert!(calls.iter().any(|call| call.ends_with("void Point::show() const.isra")), "{calls:?}");
    assert!(!calls.iter().any(|call| call.contains("show.isra")), "{calls:?}");
}

/// The unit has a split function, a loop in a library, and a loop that fails in several vector modes.
#[test]
fn the_text_notes_give_the_sites_of_the_json() {
    let sandbox = Sandbox::new();
    let sites = |file: &str| {
        sandbox.rows(
            &format!("sites notes/notes.cpp.{file} --all"),
            "",
            "id line column pass kinds outcome function",
        )
    };
    assert_eq!(sites("opt-info"), sites("opt-record.json.gz"));
    assert_eq!(
        sandbox.rows("sites notes/notes.cpp.opt-info --pass vect,cunrolli", "", "line kinds"),
        ["16 [\"Vectorized\"]", "17 [\"FullyUnrolled\"]", "18 [\"Dependence/memory\"]"]
    );
}

#[test]
fn a_loop_that_gcc_made_is_not_put_at_its_function() {
    let notes = ";; Function f (f, funcdef_no=0)\n{\n}\na.c:1:6: optimized: loop turned into non-loop; it never loops\n\
                 a.c:1:6: optimized: loop vectorized using 16 byte vectors\na.c:1:6: note: vectorized 1 loops in function.\n";
    let sandbox = Sandbox::new();
    let sites = sandbox.write("a.opt-info", notes).rows("sites a.opt-info", "", "function line pass");
    assert_eq!(sites, ["f 1 vect", "f null cunroll"]);
}
