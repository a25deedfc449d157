//! Inputs far larger than usual. Work that grew with their square would not finish.

use crate::{INLINE, Optimised, optimise};

/// Each function calls the one before it twice, and all must be inlined.
pub fn doubling_chain() -> Optimised {
    let mut ir = String::from(
        "define void @f0(ptr %p) alwaysinline {\n  store volatile i8 0, ptr %p\n  ret void\n}\n",
    );
    for n in 1..60 {
        let call = format!("  call void @f{}(ptr %p)\n", n - 1);
        ir += &format!("define void @f{n}(ptr %p) alwaysinline {{\n{call}{call}  ret void\n}}\n");
    }
    optimise(&ir, INLINE, &[])
}

#[test]
fn exponential_growth_stops_at_the_limit() {
    let result = doubling_chain();
    assert!(result.count("inline", "UnitTooLarge") > 0);
    assert!(result.ir.lines().count() < 110_000);
}

#[test]
fn mutually_recursive_alwaysinline_functions_end() {
    let calls: String = (0..6).map(|n| format!("  call void @f{n}()\n")).collect();
    let ir: String =
        (0..6).map(|n| format!("define void @f{n}() alwaysinline {{\n{calls}  ret void\n}}\n")).collect();
    assert!(optimise(&ir, INLINE, &[]).count("inline", "Recursive") >= 6);
}

#[test]
fn one_block_with_many_calls() {
    let calls: String = (0..30_000).map(|n| format!("  %v{} = call i32 @next(i32 %v{n})\n", n + 1)).collect();
    let ir = format!(
        "define i32 @next(i32 %n) {{\n  %m = add i32 %n, 1\n  ret i32 %m\n}}\n\
         define i32 @main() {{\n  %v0 = add i32 0, 0\n{calls}  ret i32 %v30000\n}}\n"
    );
    assert!(optimise(&ir, INLINE, &[]).ir.ends_with("@main() {\n  ret i32 30000\n}\n"));
}

#[test]
fn a_long_chain_of_branches_on_one_variable() {
    let step = |n: usize| {
        format!(
            "b{n}:\n  br i1 %c, label %s{n}, label %b{0}\ns{n}:\n  store i32 {n}, ptr %x\n  br label %b{0}\n",
            n + 1
        )
    };
    let steps: String = (0..30_000).map(step).collect();
    let ir = format!(
        "define i32 @main(i1 %c) {{\n  %x = alloca i32\n  br label %b0\n{steps}b30000:\n  %v = load i32, ptr %x\n  ret i32 %v\n}}"
    );
    assert_eq!(optimise(&ir, INLINE, &[]).ir.matches(" = phi ").count(), 30_000);
}
