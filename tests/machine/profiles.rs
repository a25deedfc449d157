//! Shares of time in the program `hot`, from callgrind's count of it and from samples written to order.

use object::{Object, ObjectSection, ObjectSymbol};

use crate::sandbox::Sandbox;
use crate::{damaged, fixtures};

const RUN: &str = "hot.opt.yaml hot.o";
/// Where the program is mapped. perf sees other addresses than the linker chose.
const BASE: u64 = 0x5500_0000_0000;
const IN_BUSY: (&str, u64) = ("busy", 4);
const IN_IDLE: (&str, u64) = ("idle", 0);
const IN_TWICE: (&str, u64) = ("work", 0x20);
const AFTER_FIRST_CALL: (&str, u64) = ("work", 0x12);
const AFTER_CALL_IN_LOOP: (&str, u64) = ("work", 0x33);
const IN_START: (&str, u64) = ("_start", 0x11);

fn words(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn record(kind: u64, body: &[u8]) -> Vec<u8> {
    let size = body.len().next_multiple_of(8) + 8;
    // Its `misc` says that it is of user space.
    let mut record = [&words(&[kind | 2 << 32 | (size as u64) << 48]), body].concat();
    record.resize(size, 0);
    record
}

/// A `perf.data` of one process that ran `hot`, with the weight and the stack of each sample.
fn perf_data(sandbox: &Sandbox, samples: &[(u64, &[(&str, u64)])]) -> Vec<u8> {
    let bytes = sandbox.bytes("hot");
    let program = object::File::parse(&*bytes).unwrap();
    let text = program.section_by_name(".text").unwrap();
    let address = |&(name, offset): &(&str, u64)| {
        BASE + program.symbol_by_name(name).unwrap().address() - text.address()
            + text.file_range().unwrap().0
            + offset
    };
    let (process, path) = (7 | 7 << 32, b"/elsewhere/hot\0");
    let mut data = record(1, &[&words(&[process, BASE, 0x1000, 0])[..], path].concat());
    for (weight, stack) in samples {
        let chain: Vec<_> = stack.iter().map(address).collect();
        data.extend(record(
            9,
            &words(&[&[chain[0], process, *weight, chain.len() as u64], &chain[..]].concat()),
        ));
    }
    let id = record(0, &[&[0; 4], program.build_id().unwrap().unwrap(), &[0; 4], path].concat());
    // A software event, whose samples have an address, a process, a chain and a period.
    let attributes = words(&[1 | 64 << 32, 0, 1, 0x123, 0, 0, 0, 0]);
    let events = [words(&[1 | 64 << 32]), attributes, words(&[8 << 32]), b"clock\0\0\0".to_vec()].concat();
    let [data_size, id_size, events_size] = [&data, &id, &events].map(|part| part.len() as u64);
    let header = words(&[104, 80, 104, 0, 104, data_size, 0, 0, 1 << 2 | 1 << 12, 0, 0, 0]);
    let features = words(&[136 + data_size, id_size, 136 + data_size + id_size, events_size]);
    [b"PERFILE2".to_vec(), header, data, features, id, events].concat()
}

/// In percent, by the given fields.
#[track_caller]
fn shares(sandbox: &Sandbox, command: &str, profile: &str, fields: [&str; 2]) -> Vec<String> {
    let rows = sandbox.json(&format!("{command} {RUN} --profile {profile}"));
    let rows = rows.iter().filter(|row| row["share"].as_f64().unwrap() > 0.0005);
    let text = |value: &serde_json::Value| {
        value.as_str().map_or(value.to_string(), str::to_owned).replace("null", "-")
    };
    rows.map(|row| {
        format!(
            "{} {} {:.1}",
            text(&row[fields[0]]),
            text(&row[fields[1]]),
            100.0 * row["share"].as_f64().unwrap()
        )
    })
    .collect()
}

fn of_sites(sandbox: &Sandbox, profile: &str) -> Vec<String> {
    shares(sandbox, "sites", profile, ["line", "callee"])
}

#[test]
fn callgrinds_counts_give_each_function_call_and_loop_its_share() {
    let sandbox = fixtures();
    // Of 16,033 instructions, 9,009 are in `busy` and 7,018 in `work`.
    assert_eq!(
        shares(&sandbox, "functions", "callgrind.out", ["function", ""]),
        ["busy - 56.2", "work - 43.8"]
    );
    // A round has 7 instructions, of which 1 is from `twice`, and a call of 9.
    let exact = of_sites(&sandbox, "callgrind.instr.out");
    assert_eq!(exact[..4], ["19 work 100.0", "10 - 99.8", "11 busy 56.1", "11 twice 6.2"]);
    // By lines alone, what line 10 does before the loop is not told from what it does in it.
    let by_line = of_sites(&sandbox, "callgrind.out");
    assert_eq!([&by_line[0], &by_line[2]], [&exact[0], &exact[2]]);
    sandbox.says(&format!("sites {RUN} --profile callgrind.out"), 0, "~98");
}

#[test]
fn callgrinds_text_may_be_saved_in_any_way() {
    let sandbox = fixtures();
    let text = sandbox.text("callgrind.out");
    sandbox.write("saved", format!("\u{feff}==21== Callgrind\n{text}").replace('\n', " \r\n"));
    assert_eq!(of_sites(&sandbox, "saved"), of_sites(&sandbox, "callgrind.out"));
}

#[test]
fn callers_in_a_profile_tell_two_calls_of_one_function_apart() {
    let sandbox = fixtures();
    let samples: [(u64, &[_]); 4] = [
        (50, &[IN_BUSY, AFTER_FIRST_CALL, IN_START]),
        (30, &[IN_BUSY, AFTER_CALL_IN_LOOP, IN_START]),
        (15, &[IN_TWICE, IN_START]),
        // A tail call leaves no frame.
        (5, &[IN_IDLE, IN_START]),
    ];
    sandbox.write("perf.data", perf_data(&sandbox, &samples));
    let sites = of_sites(&sandbox, "perf.data");
    assert_eq!(sites[..5], ["19 work 100.0", "9 busy 50.0", "10 - 45.0", "11 busy 30.0", "11 twice 15.0"]);
}

#[test]
fn without_callers_the_time_goes_to_the_call_in_the_hot_loop() {
    let sandbox = fixtures();
    sandbox.write("perf.data", perf_data(&sandbox, &[(80, &[IN_BUSY]), (20, &[IN_TWICE])]));
    let sites = of_sites(&sandbox, "perf.data");
    assert_eq!(sites[..4], ["19 work 100.0", "10 - 98.4", "11 busy 78.4", "11 twice 20.0"]);
    sandbox.says(&format!("sites {RUN} --profile perf.data"), 0, "~78");
}

#[test]
fn a_profile_of_something_else_is_refused() {
    let sandbox = fixtures();
    sandbox.write("perf.data", perf_data(&sandbox, &[(1, &[IN_BUSY])]));
    sandbox.says("functions x86-64.o --profile perf.data", 2, "perf.data: it is of another program");
    sandbox.says("functions x86-64.o --profile callgrind.out", 2, "callgrind.out: it is of another program");
    sandbox.says("functions hot.o --profile hot.c", 2, "hot.c: it is neither");
    sandbox.says("sites hot.opt.yaml --profile perf.data", 2, "needs the machine code");

    sandbox.write("hot", sandbox.bytes("gcc.so"));
    sandbox.says(
        "functions hot.o --profile perf.data",
        2,
        "/elsewhere/hot, where 100% of the time went, was rebuilt",
    );
}

#[test]
fn a_profile_of_another_build_is_refused() {
    let sandbox = fixtures();
    sandbox.write("perf.data", perf_data(&sandbox, &[(1, &[IN_BUSY])]));
    let mut object = sandbox.bytes("hot.o");
    let size_of_work = object.windows(16).position(|bytes| bytes == words(&[0x40, 92])).unwrap() + 8;
    object[size_of_work] -= 5;
    sandbox.write("hot.o", object);
    sandbox.says("functions hot.o --profile perf.data", 2, "of 4 functions in both, 1 differ, such as work");

    // Without the program, a call that the run's code cannot make gives it away.
    let sandbox = fixtures();
    let text = sandbox.text("callgrind.out").replace("(1) hot", "(1) gone");
    sandbox.write("other", text.replace("3 9009", "3 9009\ncfn=(6)\ncalls=1 4\n3 2"));
    sandbox.says("functions hot.o --profile other", 2, "gone is another build");
}

#[test]
fn a_damaged_profile_is_read_or_refused() {
    let sandbox = fixtures();
    let text = sandbox.text("callgrind.out");
    sandbox
        .write("cut", &text[..text.find("fn=(4)\n3").unwrap()])
        .write("bad", text.replace("3 9009", "3 many"));
    sandbox.says("functions hot.o --profile cut", 2, "cut: it is cut");
    sandbox.says("functions hot.o --profile bad", 2, "bad:56: invalid line `3 many`");
    for profile in [perf_data(&sandbox, &[(1, &[IN_BUSY, AFTER_FIRST_CALL])]), text.into_bytes()] {
        for bytes in damaged(&profile, 40) {
            let done = sandbox.write("damaged", bytes).run(&format!("sites {RUN} --profile damaged"));
            assert!(done.status == 0 || done.status == 2 && done.err.contains("damaged"), "{done:#?}");
        }
    }
}

#[test]
fn time_is_absolute_and_its_rows_add_up() {
    let sandbox = fixtures();
    let slower = sandbox
        .text("callgrind.out")
        .replace("3 9009", "3 9009\nob=(9) libc.so.6\nfn=(99) strlen\n3 5000\nob=(1)\nfn=(4)\n3 1000");
    sandbox.write("slower", slower).ok(&format!("import {RUN} -o run"));
    let diff = "diff run run --profile callgrind.out --profile slower";
    let profile = &sandbox.json(diff)[0]["profile"];
    assert_eq!([&profile["old"], &profile["new"]], [16_033, 22_033]);
    let rows =
        crate::sandbox::rows(&profile["functions"].as_array().unwrap()[..2], "function library old new");
    assert_eq!(rows, ["busy null 9009 10009", "strlen libc.so.6 0 5000"]);
    sandbox.says(&format!("{diff} --fail-on total-time+37%"), 1, "went from 16033 to 22033");
    sandbox.ok(&format!("{diff} --fail-on total-time+38%"));
    sandbox.says("diff run run --fail-on total-time+5%", 2, "needs a --profile for each side");
}

#[test]
fn what_sampling_explains_is_no_change() {
    let sandbox = fixtures();
    for (name, samples) in [("100", 100), ("110", 110), ("200", 200)] {
        sandbox.write(name, perf_data(&sandbox, &vec![(1000, &[IN_BUSY][..]); samples]));
    }
    sandbox.says(
        "diff hot.o hot.o --profile 100 --profile 110 --fail-on total-time+5%",
        0,
        "within the sampling error of 28,403",
    );
    sandbox.says("diff hot.o hot.o --profile 100 --profile 200 --fail-on total-time+5%", 1, "+100.0%");
}

#[test]
fn one_part_of_a_callgrind_run_is_noticed() {
    let sandbox = fixtures();
    sandbox.write("part", sandbox.text("callgrind.out").replace("part: 1", "part: 3"));
    sandbox.says("functions hot.o --profile part", 0, "only one part of a callgrind run");
}
