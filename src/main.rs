//! The `optstat` command.

fn main() {}
