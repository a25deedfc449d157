//! A profile is refused or rescaled.
#![no_main]

mod command;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let files = [("u.gcda", bytes), ("most.ll", b"")];
    command::run(&files, "optstat profile merge u.gcda most.ll --runs most.ll=1000 --out-dir out");
});
