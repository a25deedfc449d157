//! Drops during a panic, iterators, trait objects and formatting.

use std::collections::BTreeMap;
use std::panic::{catch_unwind, set_hook};

struct Entry(String);

impl Drop for Entry {
    fn drop(&mut self) {
        println!("closed {}", self.0);
    }
}

fn share(total: u32, people: u32) -> u32 {
    let _entry = Entry(format!("{total}/{people}"));
    total / people
}

fn main() {
    set_hook(Box::new(|_| ()));
    let rules: Vec<Box<dyn Fn(u32) -> u32>> = vec![Box::new(|n| n % 3), Box::new(|n| n.saturating_sub(2))];
    let mut results = BTreeMap::new();
    for (n, people) in (0..6).flat_map(|n| rules.iter().map(move |rule| (n, rule(n)))) {
        results.entry(n).or_insert_with(Vec::new).push(catch_unwind(|| share(60, people)).ok());
    }
    println!("{results:?}");
}
