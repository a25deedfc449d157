//! `profile merge` and `--runs`, on files made here and on GCC's own.

use std::fs;

use crate::{attempt, folder_with, refusal, run};

/// A unit of GCC 11 or 12: arcs, a record of zeros, one value profile, and an order stamp.
fn gcda(major: u8, runs: u32, sum_max: u32, arcs: &[i64], value_counts: [i64; 2]) -> Vec<u8> {
    let mut words =
        vec![u32::from_be_bytes(*b"gcda"), u32::from_be_bytes([b'B', b'0' + major - 10, b'2', b'*']), 77];
    words.extend((major == 12).then_some(88));
    let unit = if major == 12 { 4 } else { 1 };
    let mut record =
        |tag: u32, body: &[u32]| words.extend([tag, body.len() as u32 * unit].iter().chain(body));
    let counts =
        |counts: &[i64]| counts.iter().flat_map(|&n| [n as u32, (n >> 32) as u32]).collect::<Vec<_>>();
    record(0xa100_0000, &[runs, sum_max]);
    record(0x0100_0000, &[1, 2, 3]);
    record(0x01a1_0000, &counts(arcs));
    record(0x01a7_0000, &counts(&[value_counts[0], 1, -123_456, value_counts[1]]));
    record(0x01af_0000, &counts(&[4]));
    words.extend([0x01a3_0000, (6 * unit).wrapping_neg(), 0]);
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn merged(first: &[u8], second: &[u8]) -> (String, Vec<u8>) {
    let folder = folder_with(&[("a.gcda", first), ("b.gcda", second)]);
    let table = run(folder.path(), "optstat profile merge a.gcda b.gcda --out-dir out --format csv");
    let read = |name| fs::read(folder.path().join(name)).unwrap();
    assert_eq!(
        (read("a.gcda"), read("b.gcda"), read("out/b.gcda")),
        (first.to_vec(), second.to_vec(), second.to_vec())
    );
    (table, read("out/a.gcda"))
}

#[test]
fn counts_scale_and_values_and_stamps_do_not() {
    for major in [11, 12] {
        let most = gcda(major, 3, 5, &[9], [0, 0]);
        let (table, once) = merged(&gcda(major, 2, 7, &[0, 1, 7], [-10, 6]), &most);
        assert_eq!(once, gcda(major, 3, 11, &[0, 2, 11], [-15, 9]));
        assert_eq!(
            table.lines().collect::<Vec<_>>(),
            ["unit,runs,scale,sum_max", "a.gcda,2,1.5000,11", "b.gcda,3,1.0000,5"]
        );
        assert_eq!(merged(&once, &most).1, once, "merging twice");
    }
}

#[test]
fn units_without_runs_are_left_alone() {
    let idle = gcda(12, 0, 0, &[3], [0, 0]);
    assert_eq!(merged(&idle, &gcda(12, 9, 1, &[1], [0, 0])).1, idle);
    assert_eq!(merged(&idle, &idle).1, idle);
}

#[test]
fn huge_counts_and_a_million_runs_are_exact() {
    let (_, scaled) =
        merged(&gcda(12, 999_999, 0, &[(999_999 << 43) + 1], [0, 0]), &gcda(12, 1_000_000, 0, &[], [0, 0]));
    assert_eq!(scaled, gcda(12, 1_000_000, 0, &[(1_000_000 << 43) + 1], [0, 0]));
}

#[test]
fn an_error_names_the_unit_and_nothing_is_written() {
    let good = gcda(12, 4, 1, &[1], [0, 0]);
    let mut bad = vec![
        (gcda(12, 1, 1, &[-2], [0, 0]), "the count -2 is negative"),
        (gcda(12, 1, 1, &[i64::MAX / 3], [0, 0]), "no longer fits"),
        ([&good[..32], &[9; 4], &good[36..]].concat(), "no known record"),
        (b"text".to_vec(), "does not start as a .gcda file does"),
    ];
    bad.extend((4..good.len()).step_by(5).map(|length| (good[..length].to_vec(), "cut short")));
    for (bytes, cause) in bad {
        let folder = folder_with(&[("good.gcda", &good), ("bad.gcda", &bytes)]);
        let message = refusal(folder.path(), "optstat profile merge good.gcda bad.gcda --out-dir out");
        assert!(message.contains("bad.gcda: byte") && message.contains(cause), "{message}");
        assert!(!folder.path().join("out").exists());
    }
    let folder = folder_with(&[("a/u.gcda", &good), ("b/u.gcda", &good)]);
    run(folder.path(), "optstat profile merge a/u.gcda b/u.gcda --out-dir out");
    assert_eq!(std::fs::read(folder.path().join("out/b/u.gcda")).unwrap(), good);
    assert!(
        refusal(folder.path(), "optstat profile merge a/u.gcda --out-dir a").contains("would be overwritten")
    );
}

const COUNTED: &str = include_str!("cases/splice_counts.ll");

#[test]
fn counts_in_ir_scale_once_and_branch_weights_never() {
    let summarised = format!("{COUNTED}!4 = !{{!\"MaxCount\", i64 100}}\n");
    let folder = folder_with(&[("a.ll", summarised.as_bytes()), ("b.ll", COUNTED.as_bytes())]);
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    let table =
        run(folder.path(), "optstat profile merge a.ll b.ll --runs a.ll=2 --runs b.ll=5 --out-dir one");
    assert!(table.contains("whole program: 5 runs, sum_max 250"), "{table}");
    let scaled = [
        "count\", i64 250}",
        "i32 0, i64 250, i64 -4242, i64 225}",
        "i32 30, i32 0}",
        "MaxCount\", i64 250}",
    ];
    assert!(scaled.iter().all(|part| read("one/a.ll").contains(part)), "{}", read("one/a.ll"));
    assert_eq!(read("one/b.ll"), COUNTED);
    let again = attempt(
        folder.path(),
        "optstat profile merge one/a.ll one/b.ll --runs a.ll=2 --runs b.ll=5 --out-dir two",
    );
    assert!(String::from_utf8(again.stderr).unwrap().contains("it records 5 runs itself"));
    assert_eq!(read("two/a.ll"), read("one/a.ll"));

    run(folder.path(), "optstat opt a.ll b.ll --runs a.ll=2 --runs b.ll=5 -o run");
    let inlined = run(folder.path(), "optstat query run --kind Inlined --sort hotness --format json");
    let hotness =
        |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["hotness"].as_u64().unwrap();
    assert_eq!(inlined.lines().map(hotness).collect::<Vec<_>>(), [75, 30]);
}

#[test]
fn an_invokes_weights_are_scaled_and_a_branch_with_the_same_node_keeps_its_own() {
    let ir = "declare void @g()\ndefine void @f(i1 %c) personality ptr @g {\n  br i1 %c, label %a, label %done, !prof !1\n\
        a:\n  invoke void @g() to label %b unwind label %pad, !prof !1\n\
        b:\n  invoke void @g() to label %done unwind label %pad, !prof !2\n\
        done:\n  ret void\npad:\n  %e = landingpad i8 cleanup\n  resume i8 %e\n}\n\
        !1 = !{!\"branch_weights\", i32 9, i32 1}\n!2 = !{!\"branch_weights\", i32 7, i32 2}\n";
    let folder = folder_with(&[("a.ll", ir.as_bytes()), ("b.ll", ir.as_bytes())]);
    run(folder.path(), "optstat profile merge a.ll b.ll --runs a.ll=1 --runs b.ll=10 --out-dir out");
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    let scaled = ir.replace("%pad, !prof !1", "%pad, !prof !3").replace("i32 7, i32 2", "i32 70, i32 20");
    assert!(
        read("out/a.ll").starts_with(&format!("{scaled}\n!3 = !{{!\"branch_weights\", i32 90, i32 10}}"))
    );
    assert_eq!(read("out/b.ll"), ir);
}

#[test]
fn runs_must_name_one_input_and_counts_must_be_possible() {
    let negative = COUNTED.replace("count\", i64 30}", "count\", i64 -30}");
    let folder = folder_with(&[("a.ll", negative.as_bytes())]);
    assert!(
        refusal(folder.path(), "optstat opt a.ll --runs b.ll=2")
            .contains("b.ll, which is not among the inputs")
    );
    assert!(refusal(folder.path(), "optstat opt a.ll --runs a.ll=-2").contains("zero or more"));
    assert!(
        refusal(folder.path(), "optstat opt a.ll --runs a.ll=2")
            .contains("a.ll:18:33: -30 is not a possible count")
    );
}

#[test]
#[ignore = "needs gcc-11 and gcc-12"]
fn gcc_reads_back_its_own_rescaled_profiles() {
    let source = b"int step(int n) { return n + 1; }\nint (*volatile next)(int) = step;\nchar to[99], from[99];\n\
        int main(int argc, char **argv) {\n  int sum = 0;\n  for (int i = 0; i < 70; i = next(i)) sum += i % (argc + 3);\n\
          __builtin_memcpy(to, from, argc * 9);\n  return sum == 0;\n}\n";
    for version in [11, 12] {
        let folder = folder_with(&[("few.c", source), ("many.c", source)]);
        let sh = |line: String| run(folder.path(), &line);
        for (name, runs) in [("few", 2), ("many", 6)] {
            sh(format!("gcc-{version} -O2 -fprofile-generate -c {name}.c"));
            sh(format!("gcc-{version} -fprofile-generate {name}.o -o {name}"));
            (0..runs).for_each(|_| _ = sh(format!("env ./{name}")));
        }
        sh("optstat profile merge few.gcda many.gcda --out-dir out".into());
        // The program does the same on each run, so 2 runs scaled to 6 are 6 runs.
        let dump = |file: &str| -> Vec<String> {
            let text = sh(format!("gcov-dump-{version} -l {file}")).replace(file, "");
            text.lines()
                .filter(|line| line.contains("runs=") || line.contains(" 0: "))
                .map(String::from)
                .collect()
        };
        let (scaled, real) = (dump("out/few.gcda"), dump("many.gcda"));
        assert!(real.len() > 5 && scaled.len() == real.len());
        // Ids of functions and addresses differ between the two programs.
        let small = |line: &String| {
            line.split(' ').filter(|word| word.len() < 5 || word.contains('=')).collect::<String>()
        };
        assert_eq!(scaled.iter().map(small).collect::<Vec<_>>(), real.iter().map(small).collect::<Vec<_>>());
        sh("cp out/few.gcda few.gcda".into());
        sh(format!("gcc-{version} -O2 -fprofile-use -fprofile-correction -Werror=missing-profile -c few.c"));
    }
}
