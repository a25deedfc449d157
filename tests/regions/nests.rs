//! A seeded generator of C loop nests, whose bounds and subscripts are now affine and now not.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

/// The same `count` functions on every call.
pub fn program(count: usize) -> String {
    let mut runner = TestRunner::deterministic();
    let function = (select(&["int", "long", "unsigned long"][..]), statements(0));
    let mut source = String::from("float G[100][100]; void step(void);\n");
    for index in 0..count {
        let (ty, body) = function.new_tree(&mut runner).unwrap().current();
        source += &format!(
            "void f{index}({ty} n, {ty} m, float *A, float *B, float V[n][m], float **rows) {{ {body} }}\n"
        )
        .replace("COUNTER", ty);
    }
    source
}

const NAMES: [&str; 8] = ["n", "m", "1", "7", "i", "j", "k", "l"];

/// An expression over the parameters and the counters of `depth` loops.
fn expression(depth: usize) -> BoxedStrategy<String> {
    let leaf = || select(&NAMES[..4 + depth]);
    let shapes =
        ["X + Y", "X - Y", "2 * X + Y", "X * Y", "X / 3", "X % 4", "X & 7", "X >> 1", "X < Y ? X : Y"];
    let compound = (select(shapes.to_vec()), leaf(), leaf())
        .prop_map(|(shape, x, y)| format!("({})", shape.replace('X', x).replace('Y', y)));
    prop_oneof![3 => leaf().prop_map(str::to_owned), 1 => compound].boxed()
}

fn access(depth: usize) -> BoxedStrategy<String> {
    let shapes = ["A[X]", "A[X + Y]", "B[X * n + Y]", "V[X][Y]", "G[X][Y]", "G[Y][X]", "rows[X][Y]"];
    (select(shapes.to_vec()), expression(depth), expression(depth))
        .prop_map(|(shape, x, y)| shape.replace('X', &x).replace('Y', &y))
        .boxed()
}

fn statements(depth: usize) -> BoxedStrategy<String> {
    let update = (access(depth), access(depth)).prop_map(|(to, from)| format!("{to} += {from};")).boxed();
    let tested = prop_oneof![expression(depth), access(depth)];
    let guarded =
        (expression(depth), tested, prop_oneof![4 => update.clone(), 1 => Just("step();".to_owned())])
            .prop_map(|(left, right, body)| format!("if ({left} < {right}) {body}"));
    let simple = prop_oneof![4 => update, 1 => guarded];
    if depth == 3 {
        return simple.boxed();
    }
    let headers = ["@ = 0; @ < Y; @++", "@ = X; @ <= Y; @++", "@ = X; @ < Y; @ += 2", "@ = Y; @ > X; @--"];
    let nest = (select(headers.to_vec()), expression(depth), expression(depth), statements(depth + 1))
        .prop_map(move |(header, x, y, body)| {
            let header = header.replace('@', NAMES[4 + depth]).replace('X', &x).replace('Y', &y);
            format!("for (COUNTER {header}) {{ {body} }}")
        });
    let statement = if depth == 0 { nest.boxed() } else { prop_oneof![simple, nest].boxed() };
    prop::collection::vec(statement, 1..3).prop_map(|statements| statements.join(" ")).boxed()
}
