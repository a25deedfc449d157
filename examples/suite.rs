//! Judges a patch to a small compiler on a suite of programs.
//!
//! The compiler allocates registers by a linear scan. Before the patch it spills the value that has just come, and after
//! the patch the one that lives longest. This program plays both that compiler and the script that compares the two.
//!
//! ```sh
//! cargo run --example suite
//! ```

use std::error::Error;
use std::process::Command;
use std::{env, iter};

use optstat::Reason;

optstat::reasons! {
    enum Allocate in "allocate" {
        /// Values that live on the stack.
        Spills: measure,
        /// Values that were looked at.
        Values,
    }
}

const REGISTERS: usize = 6;
const PROGRAMS: [&str; 8] = ["blur", "crc", "fft", "json", "lexer", "matmul", "sort", "zip"];
const VERSION: &str = "ALLOCATOR_VERSION";

/// `lengths` says for how many steps each value lives. One value starts at each step.
fn allocate(lengths: impl Iterator<Item = usize>, is_patched: bool) {
    let mut ends: Vec<usize> = Vec::new();
    for (step, length) in lengths.enumerate() {
        Allocate::Values.count();
        ends.retain(|&end| end > step);
        ends.push(step + length);
        if ends.len() > REGISTERS {
            Allocate::Spills.add(1);
            if is_patched {
                ends.sort_unstable();
            }
            ends.pop();
        }
    }
}

/// The programs are made up: each function is a row of numbers that follows from its name.
fn compile_suite(version: &str) {
    let _dump = optstat::dump_on_exit();
    optstat::name_compiler("allocator", version);
    for program in PROGRAMS {
        for function in ["setup", "kernel", "finish"] {
            let _context = optstat::context().unit(program).function(function).enter();
            let seed = program.bytes().chain(function.bytes()).map(usize::from).sum::<usize>();
            let numbers = iter::successors(Some(seed), |number| Some((number * 75 + 74) % 65_537));
            allocate(numbers.map(|number| 1 + number % (12 + seed % 9)).take(200), version == "new");
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    if let Ok(version) = env::var(VERSION) {
        compile_suite(&version);
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    env::set_current_dir(&folder)?;
    for version in ["old", "new"] {
        Command::new(env::current_exe()?)
            .env(VERSION, version)
            .env("OPTSTAT_DUMP", format!("{version}/"))
            .output()?;
    }
    match optstat::cli::run("optstat diff old new --by program --fail-on total-allocate.Spills+0".split(' '))
    {
        0 => Ok(()),
        _ => Err("the patch spills more".into()),
    }
}

#[test]
fn the_patch_helps() -> Result<(), Box<dyn Error>> {
    main()
}
