//! A run on disk says what its sources said, appears whole or not at all, and keeps its format.

use std::fs::{self, File};
use std::process::{Child, Stdio};

use crate::sandbox::{OPTSTAT, Sandbox, call};

#[test]
fn a_stored_run_answers_as_its_sources_do() {
    let sandbox = Sandbox::new();
    sandbox.ok("import new gcc other -o run");
    for command in [
        "stats",
        "query",
        "sites",
        "sites --pass gvn",
        "stats --by unit,function",
        "stats --by unit,category --sort sites",
        "stats --pass inline --outcome rejected --unit main*",
        "stats --kind LoadClobbered",
        "stats --all",
        "query --kind TooCostly --function blend",
    ] {
        for format in ["table --limit 0", "json"] {
            let on = |source: &str| sandbox.ok(&format!("{command} {source} --format {format}"));
            assert_eq!(on("run"), on("new gcc other"), "{command} as {format}");
        }
    }
}

#[test]
fn a_question_reads_only_what_its_answer_needs() {
    let sandbox = Sandbox::new();
    let unit = |unit: usize, lost: Option<usize>| {
        String::from_iter((0..500).map(|line| {
            call(Some(line) != lost, &format!("u{unit}.c:{}:1", line + 1), "f", &format!("g{line}"))
        }))
    };
    for index in 0..12 {
        sandbox.write(format!("a/u{index}.opt.yaml"), unit(index, None));
        sandbox
            .write(format!("b/u{index}.opt.yaml"), unit(index, [3, 5, 9].contains(&index).then_some(index)));
    }
    for run in ["a", "b"] {
        sandbox.ok(&format!("import {run} -o {run}.run"));
    }
    assert_eq!(sandbox.rows("diff a.run b.run", "sites", "change line"), ["lost 10", "lost 4", "lost 6"]);
    sandbox.says("diff a.run b.run", 0, "3 lost, 0 gained, of 6,000 sites");
    sandbox.says("diff a.run b.run --unit u1 --unit u5", 0, "1 lost, 0 gained, of 1,000 sites");
    sandbox.says("diff a.run b.run --callee g3", 0, "1 lost, 0 gained, of 12 sites");

    sandbox.write("a.run/sites/part-00000.parquet", "").write("a.run/decisions/part-00000.parquet", "");
    assert_eq!(sandbox.rows("stats a.run", "counters", "kind count sites"), ["Inlined 6000 6000"]);
    sandbox.says("diff a.run a.run", 0, "of 6,000 sites");
    sandbox.says("diff a.run b.run", 2, "part-00000.parquet: damaged");
}

#[test]
fn merged_runs_keep_their_origins_apart() {
    let sandbox = Sandbox::new();
    sandbox.ok("import old -o a");
    sandbox.ok("import gcc -o b");
    sandbox.ok("import a b -o a");
    let inlined = sandbox.rows("stats a --pass inline --kind Inlined --by topic", "counters", "origin count");
    assert_eq!(inlined, ["gcc 12.2.0 3", "llvm 2"]);
    assert_eq!(sandbox.json("query a --origin gcc"), sandbox.json("query b"));
}

#[test]
fn a_run_inside_its_own_source_is_not_counted_again() {
    let sandbox = Sandbox::new();
    let expected = sandbox.ok("stats old");
    sandbox.ok("import old -o old/run");
    sandbox.ok("import old -o old/run");
    assert_eq!(sandbox.ok("stats old/run"), expected);
    sandbox.says("stats old", 0, "both are counted");
}

/// Whether `now` has all that `then` had. Objects may have gained fields.
fn covers(now: &serde_json::Value, then: &serde_json::Value) -> bool {
    then.as_object()
        .map_or(now == then, |fields| fields.iter().all(|(field, value)| covers(&now[field], value)))
}

fn still_opens_whole(sandbox: &Sandbox, folder: &str) {
    for command in ["query", "sites", "functions"] {
        let stored = sandbox.text(&format!("{folder}/{command}.jsonl"));
        let now = sandbox.json(&format!("{command} {folder}/run --strict"));
        assert_eq!(now.len(), stored.lines().count());
        now.iter()
            .zip(stored.lines())
            .for_each(|(now, then)| assert!(covers(now, &then.parse().unwrap()), "{now} {then}"));
    }
}

#[test]
fn format_3_still_opens_whole() {
    let sandbox = Sandbox::new();
    still_opens_whole(&sandbox, "format-3");
    let by_file = sandbox.json("stats format-3/run --file * --pass inline");
    assert_eq!(sandbox.json("stats format-3/run --pass inline")[0]["counters"], by_file[0]["counters"]);
    sandbox.says("asm format-3/run busy", 0, "lea eax, [rax+rax*4]");
    sandbox.says("functions format-3/run --data", 0, "pointer      8");
    assert_eq!(
        sandbox.rows("stats format-3/run --by unit", "distributions", "unit count sum"),
        ["a.c 3 500"]
    );
}

#[test]
fn format_2_still_opens_whole() {
    let sandbox = Sandbox::new();
    still_opens_whole(&sandbox, "format-2");
    assert_eq!(sandbox.rows("stats format-2/run", "distributions", "kind count sum"), ["Size 3 500"]);
    sandbox.says("why format-2/run a.c:7", 0, "Raise --limit.");
    sandbox.says("asm format-2/run work", 2, "Runs of optstat 0.2 have none, so record it again");
}

#[test]
fn format_1_still_opens_whole() {
    let sandbox = Sandbox::new();
    let decisions = sandbox.ok("query format-1/run --strict --format json");
    assert_eq!(decisions, sandbox.text("format-1/decisions.jsonl").replace("\r\n", "\n"));
    let counted =
        sandbox.json("stats format-1/run --outcome rejected")[0]["counters"].as_array().unwrap().clone();
    let listed = sandbox.json("query format-1/run --outcome rejected");
    let sum = |values: &[serde_json::Value]| {
        values.iter().map(|value| value["count"].as_u64().unwrap()).sum::<u64>()
    };
    assert_eq!(sum(&counted), sum(&listed));

    let snapshot = optstat::Snapshot::load(sandbox.path("format-1/snapshot.yaml")).unwrap();
    let counters: Vec<_> = snapshot
        .counters()
        .iter()
        .map(|c| format!("{} {} {} {} {}", c.kind, c.outcome, c.category, c.merge, c.count))
        .collect();
    let expected = [
        "Depth note other max 4",
        "TooLarge rejected too-costly sum 0",
        "Unrolled accepted other sum 18446744073709551616",
    ];
    assert_eq!(counters, expected);
    sandbox.says("stats format-1/snapshot.yaml", 0, "18,446,744,073,709,551,616");
}

#[test]
fn a_later_format_is_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("later/run.yaml", "optstat-format: 99\nsomething: else\n").says(
        "stats later",
        2,
        "optstat-format is 99",
    );
}

#[test]
fn a_damaged_run_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.ok("import old -o run");
    let (manifest, part) = (sandbox.text("run/run.yaml"), "run/decisions/part-00000.parquet");
    sandbox.write("run/run.yaml", &manifest[..manifest.find("parts:").unwrap()]).says(
        "stats run",
        2,
        "not a whole run",
    );
    sandbox.write("run/run.yaml", manifest.replace("part-00000", "../x")).says(
        "stats run",
        2,
        "not a plain file name",
    );
    sandbox.write("run/run.yaml", manifest.replace("kind: Inlined", "kind: Other")).says(
        "stats run",
        2,
        "does not list",
    );
    let mut bytes = sandbox.bytes(part);
    bytes[100] ^= 1;
    sandbox.write("run/run.yaml", manifest).write(part, bytes).says(
        "query run",
        2,
        "part-00000.parquet: damaged",
    );
}

#[test]
fn a_malformed_part_is_an_error_even_with_the_right_checksum() {
    let sandbox = Sandbox::new();
    for (file, run, checksum) in
        [("no-dictionary", "format-1/run", "1708422381"), ("short-page", "format-3/run", "507227673")]
    {
        let (part, mut crc) = (sandbox.bytes(&format!("other/{file}.parquet")), flate2::Crc::new());
        crc.update(&part);
        let manifest = sandbox.text(&format!("{run}/run.yaml")).replace(checksum, &crc.sum().to_string());
        sandbox
            .write(format!("{run}/run.yaml"), manifest)
            .write(format!("{run}/decisions/part-00000.parquet"), part);
        let done = sandbox.run(&format!("query {run}"));
        assert!(done.status == 2 && done.err.contains("this part is malformed"), "{done:?}");
        assert_eq!(done.err.lines().count(), 1, "{done:?}");
    }
}

#[test]
fn a_command_reads_only_the_parts_that_it_needs() {
    let sandbox = Sandbox::new();
    sandbox.ok("import old -o run");
    fs::remove_file(sandbox.path("run/decisions/part-00001.parquet")).unwrap();
    assert_eq!(sandbox.ok("stats run"), sandbox.ok("stats old"));
    sandbox.ok("query run --kind Inlined");
    sandbox.says("query run --all", 2, "part-00001.parquet");
}

#[test]
fn only_a_run_is_replaced() {
    let sandbox = Sandbox::new();
    sandbox.says("import old -o project", 2, "is not a run");
    sandbox.says("import old -o rules.yaml", 2, "is not a run");
    sandbox.ok("import old -o run");
    sandbox.write("run/notes.txt", "mine").write("run/decisions/notes.txt", "also").ok("import new -o run");
    assert_eq!(
        (sandbox.text("run/decisions/notes.txt"), sandbox.ok("stats run")),
        ("also".to_owned(), sandbox.ok("stats new"))
    );
    assert_eq!(sandbox.text("run/notes.txt"), "mine");
    assert!(sandbox.path("project/image.c").exists() && !sandbox.path(".run.partial").exists());
}

#[test]
fn a_second_writer_is_turned_away() {
    let sandbox = Sandbox::new();
    sandbox.ok("import old -o run");
    let lock = File::open(sandbox.write(".run.partial/lock", "").path(".run.partial/lock")).unwrap();
    lock.lock().unwrap();
    sandbox.says("import new -o run", 2, "another optstat is writing this run");
    assert_eq!(sandbox.ok("stats run"), sandbox.ok("stats old"));
    lock.unlock().unwrap();
    sandbox.ok("import new -o run");
    assert!(!sandbox.path(".run.partial").exists());
}

#[test]
#[cfg(unix)]
fn a_full_disk_leaves_the_previous_run() {
    let sandbox = Sandbox::new();
    sandbox.ok("import old -o run");
    let done = sandbox.shell("trap '' XFSZ; ulimit -f 2; optstat import new -o run");
    assert!(done.status == 2 && done.err.contains("nothing was replaced"), "{done:?}");
    assert_eq!(sandbox.ok("query run"), sandbox.ok("query old"));
}

/// Imports `many` over a run of `old`, and stops the writer once it has written a part and before it is done.
#[cfg(unix)]
fn stopped_writer(sandbox: &Sandbox) -> Child {
    sandbox.ok("import old -o run");
    for unit in 0..3 {
        let calls = (1..17_000).map(|n| call(true, &format!("a.c:{n}:1"), "f", "g"));
        sandbox.write(format!("many/{unit}.opt.yaml"), calls.collect::<String>());
    }
    let mut writer =
        sandbox.command(OPTSTAT).args(["import", "many", "-o", "run"]).stderr(Stdio::null()).spawn().unwrap();
    while !sandbox.path(".run.partial/new/decisions").exists() {
        assert!(writer.try_wait().unwrap().is_none(), "it ended before a part was seen");
        std::thread::yield_now();
    }
    signal(&writer, rustix::process::Signal::STOP);
    writer
}

#[cfg(unix)]
fn signal(child: &Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}

#[test]
#[cfg(unix)]
fn a_killed_writer_leaves_the_previous_run() {
    let sandbox = Sandbox::new();
    let mut writer = stopped_writer(&sandbox);
    assert_eq!(writer.kill().and_then(|()| writer.wait()).unwrap().code(), None);
    assert!(sandbox.path(".run.partial/new/decisions").exists(), "the kill landed in mid-write");
    assert_eq!(sandbox.ok("query run --all --strict"), sandbox.ok("query old --all"));
    sandbox.ok("import new -o run");
    assert!(!sandbox.path(".run.partial").exists());
}

#[test]
#[cfg(unix)]
fn an_interrupted_writer_leaves_nothing_behind() {
    let sandbox = Sandbox::new();
    let mut writer = stopped_writer(&sandbox);
    signal(&writer, rustix::process::Signal::TERM);
    signal(&writer, rustix::process::Signal::CONT);
    assert_eq!(writer.wait().unwrap().code(), None);
    assert!(!sandbox.path(".run.partial").exists());
    assert_eq!(sandbox.ok("stats run --strict"), sandbox.ok("stats old"));
}

#[test]
fn a_run_that_is_being_replaced_is_read_whole() {
    let sandbox = Sandbox::new();
    sandbox.ok("import old -o run");
    let either = ["old", "new"].map(|source| sandbox.ok(&format!("query {source} --all")));
    std::thread::scope(|threads| {
        let writer = threads.spawn(|| {
            ["new", "old"]
                .repeat(8)
                .iter()
                .for_each(|source| drop(sandbox.ok(&format!("import {source} -o run"))))
        });
        while !writer.is_finished() {
            assert!(either.contains(&sandbox.ok("query run --all --strict")));
        }
    });
}

#[test]
fn a_shard_that_lost_anything_makes_the_merged_run_incomplete() {
    let damages: [fn(&Sandbox); 5] = [
        |sandbox| fs::remove_file(sandbox.path("shards/b/decisions/part-00001.parquet")).unwrap(),
        |sandbox| fs::remove_file(sandbox.path("shards/b/run.yaml")).unwrap(),
        |sandbox| _ = sandbox.write("shards/b/sites/part-00000.parquet", "PAR1"),
        |sandbox| _ = sandbox.write("shards/b/run.yaml", &sandbox.text("shards/b/run.yaml")[..200]),
        |sandbox| {
            ["decisions", "sites", "index"]
                .iter()
                .for_each(|table| fs::remove_dir_all(sandbox.path("shards/b").join(table)).unwrap())
        },
    ];
    for damage in damages {
        let sandbox = Sandbox::new();
        sandbox.ok("import old/main.opt.yaml -o shards/a");
        sandbox.ok("import old/image.opt.yaml -o shards/b");
        damage(&sandbox);
        sandbox.says("import shards -o all", 0, "marked incomplete");
        sandbox.says("diff all all --fail-on lost", 1, "the new run is incomplete");
    }
}

#[test]
fn questions_cross_batches_and_row_groups() {
    // The first unit has more rows than a row group, and the others share a batch.
    let (sandbox, sizes) = (Sandbox::new(), [66_000, 3, 3]);
    for (side, lost) in [("a", 0), ("b", 1)] {
        for (unit, size) in sizes.into_iter().enumerate() {
            let remark = |n| {
                call(n + lost <= size, &format!("u{unit}.c:{}:1", n + lost), &format!("f{}", n / 100), "g")
            };
            sandbox.write(format!("{side}/u{unit}.opt.yaml"), (1..=size).map(remark).collect::<String>());
        }
    }
    std::thread::scope(|threads| {
        threads.spawn(|| sandbox.ok("import a -o run-a"));
        sandbox.ok("import b -o run-b");
    });
    assert!(sandbox.path("run-a/sites/part-00001.parquet").exists());
    assert_eq!(
        sandbox.rows("stats run-b", "counters", "kind count sites"),
        ["Inlined 66003 66003", "TooCostly 3 3"]
    );
    assert_eq!(sandbox.rows("query run-a --file u2.c", "", "unit line"), ["u2 1", "u2 2", "u2 3"]);
    sandbox.says("diff run-a run-b", 0, "3 lost, 0 gained, of 66,006 sites");
}

#[test]
#[cfg(unix)]
fn a_reader_holds_up_no_writer_and_gets_its_whole_answer() {
    let sandbox = Sandbox::new();
    for unit in 0..3 {
        let calls = (1..=17_000).map(|n| crate::sandbox::call(false, &format!("u{unit}.c:{n}:1"), "f", "g"));
        sandbox.write(format!("many/u{unit}.opt.yaml"), calls.collect::<String>());
    }
    sandbox.ok("import many -o held/run");
    let reader = optstat::model::Run::open(sandbox.path("held/run")).unwrap();
    sandbox.ok("import old -o held/run");
    assert_eq!(reader.sites(&Default::default()).unwrap().len(), 51_000);
    assert_eq!(sandbox.ok("stats held/run"), sandbox.ok("stats old"));
    drop(reader);
    assert_eq!(sandbox.shell("ls -A held").out, "run\n");
}
