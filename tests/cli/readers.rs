//! Each format gives the right counters and decisions, however the file was saved.

mod gcc;
mod logs;

use serde_json::json;

use crate::sandbox::{Sandbox, call, remark};

const DECISION: &str = "pass kind detail outcome function callee file line column count message args";

#[test]
fn yaml_counts_are_those_of_the_text() {
    let sandbox = Sandbox::new();
    let text = sandbox.text("new/image.opt.yaml");
    let counters = sandbox.json("stats new/image.opt.yaml")[0]["counters"].as_array().unwrap().clone();
    let total: u64 = counters.iter().map(|counter| counter["count"].as_u64().unwrap()).sum();
    assert_eq!(total as usize, text.matches("--- !").count());
    assert_eq!(
        sandbox.rows("stats new --kind TooCostly", "counters", "count sites category"),
        ["2 2 too-costly"]
    );
}

#[test]
fn bitstreams_of_both_versions_say_what_the_yaml_says() {
    let sandbox = Sandbox::new();
    // llvm-remarkutil doubles the quotes in messages.
    let fields = DECISION.replace(" message", "");
    for (bitstream, yaml) in [("version-0", "old"), ("version-1", "new")] {
        let read = |source: String| {
            sandbox.rows(&format!("query {source} --pass inline,loop-vectorize,licm"), "", &fields)
        };
        let expected = read(format!("{yaml}/image.opt.yaml"));
        assert!(expected.len() > 5);
        assert_eq!(read(format!("other/{bitstream}.bitstream")), expected);
    }
}

#[test]
fn gcc_reasons_become_kinds_with_their_numbers_in_arguments() {
    let sandbox = Sandbox::new();
    let missing = sandbox.rows("query gcc --category no-definition", "", "origin function callee line");
    assert_eq!(missing, ["gcc 12.2.0 fingerprint checksum 39", "gcc 12.2.0 main fingerprint 11"]);
    let growth = &sandbox.json("query gcc --kind EarlyGrowth")[0];
    assert_eq!(growth["args"][1]["key"], "Growth");
    assert_eq!(
        sandbox.rows("query gcc --callee clamp --outcome accepted", "", "pass function"),
        ["einline blend", "einline brighten"]
    );
    assert!(
        !sandbox.ok("query gcc --all --limit 0").contains("node 0x5"),
        "heap addresses differ on every run"
    );
}

#[test]
fn rustc_notes_read_alike_as_text_json_and_cargo_json() {
    let sandbox = Sandbox::new();
    let wrap = |line| {
        format!("{{\"reason\":\"compiler-message\",\"target\":{{\"name\":\"app\"}},\"message\":{line}}}\n")
    };
    let cargo: String = sandbox.text("other/rustc.json").lines().map(wrap).collect();
    sandbox.write("cargo.json", cargo + "{\"reason\":\"build-finished\",\"success\":true}\n");
    let expected = sandbox.rows("query other/rustc.log", "", DECISION);
    assert!(
        expected
            .iter()
            .any(|row| row.starts_with("inline NeverInline noinline rejected main _ZN4main5scale"))
    );
    assert_eq!(sandbox.rows("query other/rustc.json", "", DECISION), expected);
    assert_eq!(sandbox.rows("query cargo.json", "", DECISION), expected);
    assert_eq!(sandbox.json("query cargo.json")[0]["unit"], "app");
}

#[test]
fn statistics_add_up_except_for_maxima_and_timers() {
    let sandbox = Sandbox::new();
    let max = u64::MAX;
    sandbox.write(
        "s/a.stats",
        format!(r#"{{"gvn.NumX": {max}, "gvn.NumX": {max}, "sroa.MaxUses": 7, "time.x.wall": 1e-3}}"#),
    );
    sandbox.write(
        "s/b.stats",
        "{\n\t\"sroa.MaxUses\": 9,\n\t\"licm.NumMinMax\": 2\n}\n{\n\t\"licm.NumMinMax\": 3\n}\n",
    );
    let expected = format!("gvn,NumX,{}\nlicm,NumMinMax,5\nsroa,MaxUses,9", 2 * u128::from(max));
    let csv = sandbox.ok("stats s --format csv");
    let found = csv
        .lines()
        .skip(1)
        .map(|line| line.split(',').collect::<Vec<_>>())
        .map(|f| [f[0], f[1], f[5]].join(","));
    assert_eq!(found.collect::<Vec<_>>(), expected.lines().collect::<Vec<_>>());
}

#[test]
fn statistics_are_found_inside_a_build_log() {
    let sandbox = Sandbox::new();
    let table = "===---===\n   ... Statistics Collected ...\n===---===\n\n 12 gvn    - Number of loads deleted\n  4 sroa   - Maximum number of uses\n\n";
    sandbox.write("build.txt", format!("3 files - compiling\ncc -c a.c\n{table}cc -c b.c\n{table}done\n"));
    let counters = sandbox.rows("stats build.txt", "counters", "pass kind count");
    assert_eq!(counters, ["gvn Number of loads deleted 24", "sroa Maximum number of uses 4"]);
    sandbox.write("pasted.txt", table.replace(" - ", " \u{2013} "));
    assert_eq!(sandbox.rows("stats pasted.txt", "counters", "pass count"), ["gvn 12", "sroa 4"]);
    sandbox.write("off.txt", "Statistics are disabled.  Build with asserts\n").says(
        "stats off.txt",
        2,
        "built without statistics",
    );
}

#[test]
fn rustcs_empty_statistics_say_why() {
    Sandbox::new().write("app.json", "{\n\n}\n").says("stats app.json", 2, "built without statistics");
}

#[test]
fn gcc_statistics_break_down_by_function() {
    let sandbox = Sandbox::new();
    let lines = sandbox.text("other/gcc.statistics");
    let of_main = lines.lines().filter(|line| line.contains("\"main\""));
    let expected: u64 = of_main.map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum();
    let found = sandbox.rows("stats other/gcc.statistics --by function --function main", "counters", "count");
    assert_eq!(found, [expected.to_string()]);
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let sandbox = Sandbox::new();
    for name in ["old/image.opt.yaml", "other/rustc.log", "other/gcc.statistics"] {
        let (text, expected) = (sandbox.text(name), sandbox.rows(&format!("query {name}"), "", DECISION));
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let saved = [
            text.replace('\n', "\r\n"),
            format!("\u{feff}{text}"),
            format!("Building 1/2\r{text}"),
            format!("\nmake: Entering\n{text}\n\nmake: Leaving\n"),
        ];
        for variant in saved.map(String::into_bytes).into_iter().chain([utf16]) {
            sandbox.write(name, variant);
            assert_eq!(sandbox.rows(&format!("query {name} --strict"), "", DECISION), expected, "{name}");
        }
    }
}

#[test]
fn other_layouts_tags_and_names_are_counted_too() {
    let sandbox = Sandbox::new();
    let flow =
        "--- !Missed {Pass: inline, Name: TooCostly, Function: f, Args: [{Callee: g}, {Cost: 300}]}\n...\n";
    let block = "--- !Later\nPass: novel\nName: Idea\nFunction: f\nArgs:\n  - String: |\n      two\n      lines\n...\n";
    let decisions = sandbox.write("x.opt.yaml", [flow, block].concat()).json("query x.opt.yaml");
    assert_eq!(
        decisions[0]["args"],
        json!([{"key": "Callee", "value": "g"}, {"key": "Cost", "value": "300"}])
    );
    assert_eq!(
        [&decisions[1]["kind"], &decisions[1]["outcome"], &decisions[1]["message"]],
        ["Idea", "note", "two\nlines"]
    );
}

#[test]
fn swifts_and_mlirs_remarks_have_their_meaning_and_their_text() {
    let sandbox = Sandbox::new();
    let swift = remark("Missed sil-inliner sil.NoInlinedCost", "a.swift:9:3", "total", &[("Callee", "area")]);
    let texts = [("Remark", "could "), ("Remark", "not tile"), ("Reason", "dynamic shape")];
    sandbox
        .write("a.opt.yaml", swift)
        .write("b.opt.yaml", remark("Failure tiling tile", "k.mlir:4:3", "f", &texts));
    assert_eq!(sandbox.rows("query a.opt.yaml --pass inline", "", "category callee"), ["too-costly area"]);
    assert_eq!(sandbox.rows("query b.opt.yaml", "", "message"), ["could not tile; Reason: dynamic shape"]);
}

#[test]
fn remarks_that_decide_nothing_are_notes() {
    let sandbox = Sandbox::new();
    let notes = [
        "Missed annotation-remarks AutoInitUnknownInstruction",
        "Analysis loop-vectorize VectorMixedPrecision",
    ];
    sandbox.write("a.opt.yaml", notes.map(|what| remark(what, "a.c:1:1", "f", &[])).concat());
    assert_eq!(sandbox.rows("stats a.opt.yaml", "counters", "outcome"), ["note", "note"]);
}

#[test]
fn a_folder_is_searched_and_unrelated_files_are_ignored() {
    let sandbox = Sandbox::new();
    for name in ["t/a/u.opt.yaml", "t/b/u.opt.yaml", "t/app.opt.ld.yaml.thin.1.yaml"] {
        sandbox.write(name, call(true, "u.c:1:1", "f", "g"));
    }
    sandbox.write("t/empty.opt.yaml", "").write("t/ci.yaml", "jobs: []\n").write("t/elf.yaml", "--- !ELF\n");
    sandbox
        .write("t/package.json", "{\"version\": 3}")
        .write("t/config.log", "checking...\n")
        .write("t/a.tar.gz", [0x1f, 0x8b]);
    assert_eq!(
        sandbox.rows("query t t/a/u.opt.yaml --strict", "", "unit count"),
        ["a/u 1", "app 1", "b/u 1"]
    );
}

#[test]
fn a_source_without_records_says_how_to_get_some() {
    let sandbox = Sandbox::new();
    sandbox.write("empty/a.opt.yaml", "");
    for source in ["project", "project/image.c", "empty"] {
        sandbox.says(&format!("stats {source}"), 2, "-fsave-optimization-record");
    }
    sandbox.says("stats missing", 2, "error: missing: ");
}

#[test]
fn a_file_of_several_segments_reads_the_same_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    let padding = "x".repeat(8000);
    let group = |n: usize| {
        let reason = remark("Analysis loop-vectorize UnsafeDep", &format!("a.c:{}:9", n + 2), "f", &[]);
        let closer = remark("Missed loop-vectorize MissedDetails", &format!("a.c:{}:3", n + 1), "f", &[]);
        let note =
            remark("Analysis loop-vectorize InterleavingAvoided", "a.c:1:1", "f", &[("String", &padding)]);
        [reason, note, closer, call(true, "a.c:1:1", "f", "g")].concat()
    };
    let text: String = (0..4200).map(group).collect();
    let cut_line = text.lines().count() + 1;
    sandbox.write("big.opt.yaml", text + "--- !Missed\nPass: inl");
    let with_threads = |threads| {
        let mut stats = sandbox.command(crate::sandbox::OPTSTAT);
        crate::sandbox::finish(stats.args(["stats", "big.opt.yaml"]).env("RAYON_NUM_THREADS", threads))
    };
    let (one, four) = (with_threads("1"), with_threads("4"));
    assert!(one.err.contains(&format!("big.opt.yaml:{cut_line}: ")), "{}", one.err);
    assert_eq!(one.out.matches("4,200").count(), 5, "{}", one.out);
    assert_eq!((one.out, one.err), (four.out, four.err));
}
