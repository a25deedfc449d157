//! A program of its own, since a clash makes every snapshot in the process fail.

optstat::reasons! { enum First in "unroll" { TooLarge } }
optstat::reasons! { enum Second in "unroll" { TooSmall, TooLarge } }

#[test]
#[should_panic = "unroll.TooLarge is declared twice, at tests/declared_twice.rs:3 and at tests/declared_twice.rs:4"]
fn two_declarations_of_one_key_are_named() {
    optstat::snapshot();
}
