//! clang's `-ftime-trace`.
#![no_main]

mod command;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let lines = ["optstat stats u.json --by function", "optstat diff u.json u.json --by unit"];
    command::run(&[("u.json", bytes)], lines[bytes.len() % 2]);
});
