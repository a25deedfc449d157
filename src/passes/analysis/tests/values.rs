//! Scalar evolution against plain execution, in 8 bits so that everything wraps.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{seeded, with_facts};
use crate::passes::analysis::Evolution;
use crate::passes::analysis::algebra::{Algebra, Expr, Form};
use crate::passes::ir::{Opcode, Operand, TypeId, Value};

/// IR that computes `%R` from `%X` and `%Y`, with `%T` and `%U` to spare, and the same in Rust.
type Operation = (&'static str, fn(i8, i8) -> i8);

const OPERATIONS: &[Operation] = &[
    ("%R = add i8 %X, %Y", i8::wrapping_add),
    ("%R = sub i8 %X, %Y", i8::wrapping_sub),
    ("%R = mul i8 %X, %Y", i8::wrapping_mul),
    ("%R = add i8 %X, 100", |x, _| x.wrapping_add(100)),
    ("%R = mul i8 %X, -3", |x, _| x.wrapping_mul(-3)),
    ("%R = shl i8 %X, 2", |x, _| x << 2),
    ("%R = lshr i8 %X, 3", |x, _| (x as u8 >> 3) as i8),
    ("%R = udiv i8 %X, 5", |x, _| (x as u8 / 5) as i8),
    ("%R = urem i8 %X, 6", |x, _| (x as u8 % 6) as i8),
    ("%R = and i8 %X, 28", |x, _| x & 28),
    ("%R = xor i8 %X, -1", |x, _| !x),
    ("%T = shl i8 %X, 4\n%R = ashr i8 %T, 3", |x, _| x << 4 >> 3),
    ("%T = trunc i8 %X to i4\n%R = sext i4 %T to i8", |x, _| x << 4 >> 4),
    ("%T = icmp sgt i8 %X, %Y\n%R = select i1 %T, i8 %X, i8 %Y", i8::max),
    ("%T = icmp uge i8 %X, %Y\n%R = select i1 %T, i8 %Y, i8 %X", |x, y| (x as u8).min(y as u8) as i8),
    ("%T = sext i8 %X to i16\n%U = lshr i16 %T, 4\n%R = trunc i16 %U to i8", |x, _| x >> 4),
    ("%T = zext i8 %X to i16\n%U = lshr i16 %T, 4\n%R = trunc i16 %U to i8", |x, _| (x as u8 >> 4) as i8),
];

type Test = (&'static str, fn(i8, i8) -> bool);

const TESTS: &[Test] = &[
    ("ne", |x, y| x != y),
    ("eq", |x, y| x == y),
    ("slt", |x, y| x < y),
    ("sle", |x, y| x <= y),
    ("sgt", |x, y| x > y),
    ("sge", |x, y| x >= y),
    ("ult", |x, y| (x as u8) < y as u8),
    ("ule", |x, y| x as u8 <= y as u8),
    ("ugt", |x, y| x as u8 > y as u8),
];

/// A loop over `%v2`, with the parameters `%v0` and `%v1`. Its body defines `%more`.
fn looping(start: &str, step: i8, body: &str) -> String {
    format!(
        "define void @f(i8 %v0, i8 %v1) {{\nentry:\nbr label %loop\nloop:\n\
         %v2 = phi i8 [ {start}, %entry ], [ %next, %loop ]\n%next = add i8 %v2, {step}\n{body}\n\
         br i1 %more, label %loop, label %end\nend:\nret void\n}}\n"
    )
}

/// `None` if `expr` holds an unknown that is no argument, or a recurrence of high degree.
fn evaluate(algebra: &mut Algebra, expr: Expr, arguments: [i8; 2], iteration: u8) -> Option<u128> {
    let bound = algebra.rewrite(expr, &mut |algebra, part| match algebra.form(part) {
        Form::Unknown(Value::Arg(position), _) => {
            Some(algebra.constant(arguments[position as usize].into(), 8))
        }
        _ => None,
    });
    let value = in_iteration(algebra, bound, iteration);
    algebra.as_unsigned(value)
}

fn in_iteration(algebra: &mut Algebra, expr: Expr, iteration: u8) -> Expr {
    algebra.rewrite(expr, &mut |algebra, part| {
        let Form::Recurrence(_) = algebra.form(part) else { return None };
        let count = algebra.constant(iteration.into(), 32);
        algebra.after_iterations(part, count)
    })
}

fn literal_or(value: i8, parameter: &str, is_literal: bool) -> String {
    if is_literal { value.to_string() } else { parameter.to_owned() }
}

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn an_expression_has_the_value_of_its_instructions(
        program in vec((select(OPERATIONS), any::<[Index; 2]>()), 1..10),
        (arguments, step, iteration) in (any::<[i8; 2]>(), -3..4_i8, any::<u8>()),
    ) {
        let mut values = vec![arguments[0], arguments[1], arguments[0].wrapping_add(step.wrapping_mul(iteration as i8))];
        let mut body = String::new();
        for ((text, run), operands) in program {
            let ([x, y], new) = (operands.map(|index| index.index(values.len())), values.len());
            let names = [("%X", 'v', x), ("%Y", 'v', y), ("%R", 'v', new), ("%T", 't', new), ("%U", 'u', new)];
            body += &names.iter().fold(format!("{text}\n"), |ir, (hole, a, b)| ir.replace(hole, &format!("%{a}{b}")));
            values.push(run(values[x], values[y]));
        }
        body += &format!("%more = icmp ne i8 %v{}, %v1", values.len() - 1);
        let (found, is_curved) = with_facts(&looping("%v0", step, &body), |facts| {
            let (_, test) = facts.body.placed().filter(|(_, inst)| inst.op == Opcode::ICmp).last().unwrap();
            let mut evolution = Evolution::new(facts, true);
            let expr = evolution.of(Operand::new(test.operand(0), TypeId::I8)).unwrap();
            (evaluate(&mut evolution.algebra, expr, arguments, iteration), body.matches("mul i8 %v").count() > 1)
        });
        prop_assert!(found == values.last().map(|&last| (last as u8).into()) || found.is_none() && is_curved, "{found:?}\n{body}");
    }

    #[test]
    fn a_trip_count_is_exact(
        ((predicate, holds), step, arguments) in (select(TESTS), -4..5_i8, any::<[i8; 2]>()),
        [literal_start, literal_bound, tests_next] in any::<[bool; 3]>(),
    ) {
        let (start, bound) = (literal_or(arguments[0], "%v0", literal_start), literal_or(arguments[1], "%v1", literal_bound));
        let counter = if tests_next { "%next" } else { "%v2" };
        let ir = looping(&start, step, &format!("%more = icmp {predicate} i8 {counter}, {bound}"));
        let counters = std::iter::successors(Some(arguments[0]), |counter| Some(counter.wrapping_add(step)));
        let actual = counters.skip(tests_next.into()).take(256).position(|counter| !holds(counter, arguments[1]));
        let found = with_facts(&ir, |facts| {
            let mut evolution = Evolution::new(facts, true);
            let count = evolution.back_edge_count(facts.loops.innermost(facts.cfg.reverse_postorder()[1]).unwrap())?;
            Some(evaluate(&mut evolution.algebra, count, arguments, 0).unwrap() as usize)
        });
        let must_know = matches!((predicate, step), ("ne" | "slt" | "ult", 1) | ("ne" | "sgt" | "ugt", -1))
            || literal_start && literal_bound && actual.is_some_and(|count| count < 100);
        prop_assert!(found == actual || found.is_none() && !must_know, "{found:?} for {actual:?}\n{ir}");
    }
}
