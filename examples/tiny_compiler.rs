//! A compiler for arithmetic in reverse Polish notation that counts why it folds, or does not.
//!
//! ```sh
//! OPTSTAT_DUMP=table cargo run --example tiny_compiler -- '2 3 + x *' '1 0 /'
//! ```

use optstat::Reason;

optstat::reasons! {
    /// What became of each operator.
    enum Fold in "fold" {
        /// Both operands were constants.
        Folded: accepted,
        /// An operand is not known until run time.
        UnknownOperand: rejected(Other),
        /// The result is undefined, and is left to trap at run time.
        WouldTrap: rejected(Unsupported),
        /// The most values on the stack at once.
        DeepestStack: max,
    }
}

/// Returns the program with its constant parts computed, or `None` if it is malformed.
fn compile(source: &str) -> Option<String> {
    let mut stack: Vec<String> = Vec::new();
    for (column, token) in (1..).zip(source.split_whitespace()) {
        let operation: fn(i64, i64) -> Option<i64> = match token {
            "+" => i64::checked_add,
            "*" => i64::checked_mul,
            "/" => i64::checked_div,
            operand => {
                stack.push(operand.to_owned());
                Fold::DeepestStack.add(stack.len() as u64);
                continue;
            }
        };
        let (right, left) = (stack.pop()?, stack.pop()?);
        let result = left.parse().ok().zip(right.parse().ok()).map(|(a, b)| operation(a, b));
        let kind = match result {
            Some(Some(_)) => Fold::Folded,
            Some(None) => Fold::WouldTrap,
            None => Fold::UnknownOperand,
        };
        kind.record(|decision| {
            decision.at("<argument>", 1, column).arg("operator", token);
        });
        stack.push(result.flatten().map_or_else(|| format!("{left} {right} {token}"), |n| n.to_string()));
    }
    stack.pop().filter(|_| stack.is_empty())
}

fn main() {
    let _dump = optstat::dump_on_exit();
    for source in std::env::args().skip(1) {
        println!("{}", compile(&source).unwrap_or_else(|| format!("malformed: {source}")));
    }
}

#[test]
fn each_operator_gets_one_verdict() {
    let scope = optstat::Scope::collecting();
    assert_eq!(scope.enter(|| compile("2 3 + x * 1 0 / +")).unwrap(), "5 x * 1 0 / +");
    let kinds = [Fold::Folded, Fold::UnknownOperand, Fold::WouldTrap, Fold::DeepestStack];
    assert_eq!(kinds.map(|kind| scope.snapshot().get(kind)), [1, 2, 1, 3]);
    assert_eq!(scope.take_decisions()[2].location.as_ref().unwrap().column, 8);
}
