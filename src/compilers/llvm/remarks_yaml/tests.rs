//! The scanner against the YAML parser, and the stream against damage.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::compilers::llvm;
use crate::compilers::reading::remark::Remark;
use crate::data::{Origin, Roles, Unit};

const RECORD: &str = "--- !Missed\nPass:            inline\nName:            TooCostly\n\
    DebugLoc:        { File: 'a b.c', Line: 7, Column: 3 }\nFunction:        f\nHotness:         12\nArgs:\n\
    \x20 - Callee:          g\n    DebugLoc:        { File: g.c, \n                       Line: 1, Column: 0 }\n\
    \x20 - String:          ''' is \"big\"'\n  - String:          \"\\n\"\n...\n";

/// Quotes a value by LLVM's rules.
fn quoted(value: &str, in_flow: bool) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-^. ".contains(c) || (c == ',' && !in_flow);
    if value.contains('\n') || !value.is_ascii() {
        format!("\"{}\"", value.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
    } else if value.chars().all(is_plain) && value.starts_with(char::is_alphabetic) && !value.ends_with(' ') {
        value.to_owned()
    } else {
        format!("'{}'", value.replace('\'', "''"))
    }
}

fn location() -> impl Strategy<Value = String> {
    ("[ -~é]{0,12}", any::<u32>(), 0..200_u32, prop::sample::select(vec![" ", " \n          "])).prop_map(
        |(file, line, column, gap)| {
            format!(
                "DebugLoc:   {{ File: {},{gap}Line: {line},{gap}Column: {column} }}\n",
                quoted(&file, true)
            )
        },
    )
}

fn record() -> impl Strategy<Value = String> {
    let value = || prop_oneof!["[ -~\t\né]{0,12}", "[a-z_., ]{1,9}", "yes|no|null|inf|1e3"];
    let value = move || value().prop_map(|text| quoted(&text, false));
    let argument =
        ("[A-Z][a-z_]{0,5}", value(), prop::option::of(location())).prop_map(|(key, value, at)| {
            format!("  - {key}:  {value}\n{}", at.map(|at| format!("    {at}")).unwrap_or_default())
        });
    let arguments = prop::collection::vec(argument, 0..4).prop_map(|all| all.concat());
    (value(), value(), prop::option::of(location()), value(), arguments).prop_map(
        |(pass, name, at, f, args)| {
            let (at, key) = (at.unwrap_or_default(), if args.is_empty() { "" } else { "Args:\n" });
            format!("--- !Passed\nPass:   {pass}\nName: {name}\n{at}Function:  {f}\n{key}{args}...\n")
        },
    )
}

fn scanned(text: &str) -> Option<(String, usize)> {
    let mut remark = Remark::default();
    scanner::scan(text, &mut remark).map(|length| (format!("{remark:?}"), length))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 1000, ..Default::default() })]

    #[test]
    fn both_readers_agree_on_llvms_layout(text in record(), crlf: bool) {
        let text = if crlf { text.replace('\n', "\r\n") } else { text };
        let parsed = format!("{:?}", document::parse(&text).unwrap());
        prop_assert_eq!(scanned(&text), Some((parsed, text.len())));
    }

    #[test]
    fn what_the_scanner_accepts_the_parser_reads_alike(at in 0..RECORD.len(), cut in 0..2_usize, new in "[ -~\n]{0,2}") {
        let text = format!("{}{new}{}", &RECORD[..at], &RECORD[at + cut..]);
        if let Some((remark, length)) = scanned(&text) {
            prop_assert_eq!(Ok(remark), document::parse(&text[..length]).map(|parsed| format!("{parsed:?}")));
        }
    }
}

#[test]
fn a_record_cut_anywhere_costs_only_itself() {
    let wanted = Wanted::new(Roles::All, true);
    for cut in START.len()..RECORD.len() - "...\n".len() {
        let collector = Collector::for_unit(Origin::new(llvm::FAMILY, "llvm"), Unit::default(), &wanted);
        let mut segment = Segment::new(collector);
        segment.block(&format!("{RECORD}{}{RECORD}", &RECORD[..cut]));
        let lines: Vec<_> = segment.skipped.iter().map(|(line, _)| *line).collect();
        assert_eq!(lines, [RECORD.lines().count() + 1], "cut at {cut}");
        assert_eq!(segment.collector.finish().rows.into_values().collect::<Vec<_>>(), [2], "cut at {cut}");
    }
}

/// The counters, and the lines of the records that were skipped.
fn counted(text: &str, wanted: Wanted) -> (Vec<String>, Vec<usize>) {
    let mut segment =
        Segment::new(Collector::for_unit(Origin::new(llvm::FAMILY, "llvm"), Unit::default(), &wanted));
    segment.block(text);
    let run = segment.collector.finish();
    let counters =
        run.kinds().map(|(id, kind)| format!("{} {}", kind.full_name(), run.counted(id))).collect();
    (counters, segment.skipped.iter().map(|(line, _)| *line).collect())
}

#[test]
fn counting_alone_sees_the_same_losses() {
    let whole = RECORD.repeat(4);
    for from in RECORD.len()..2 * RECORD.len() {
        let next = 2 * RECORD.len();
        let holed =
            format!("{}{}{}", &whole[..from], "\0".repeat(RECORD.len()), &whole[from + RECORD.len()..]);
        let spliced = ["--- !", "Name:", "Function:", "Args:"]
            .map(|key| format!("{}\n{}", &whole[..from], &whole[next + RECORD.find(key).unwrap()..]));
        // What is cut in `Function` and goes on with `Args` may look whole, and only its values show otherwise.
        let is_telling = from - RECORD.len() > RECORD.find("Args:").unwrap() + "Args:".len();
        for text in spliced[..if is_telling { 4 } else { 1 }].iter().chain([&holed]) {
            assert_eq!(counted(text, Wanted::default()), counted(text, Wanted::EVERYTHING), "{text}");
        }
    }
}

#[test]
fn equal_arguments_under_another_name_or_at_another_place_are_another_decision() {
    let others =
        [("Line: 7", "Line: 8"), ("TooCostly", "NeverInline"), ("   f\n", "   h\n"), ("   g\n", "   h\n")];
    let text = others.map(|(old, new)| RECORD.replace(old, new)).concat() + RECORD + RECORD;
    let wanted = Wanted::EVERYTHING;
    let mut segment =
        Segment::new(Collector::for_unit(Origin::new(llvm::FAMILY, "llvm"), Unit::default(), &wanted));
    segment.block(&text);
    let run = segment.collector.finish();
    let rows = run.rows.iter().map(|(row, count)| {
        let [function, callee] = [row.function, row.callee].map(|name| &run.strings[name]);
        format!("{} {function} {callee} {} {count}", run[row.kind].name, row.at.line)
    });
    let expected = [
        "TooCostly f g 8 1",
        "NeverInline f g 7 1",
        "TooCostly h g 7 1",
        "TooCostly f h 7 1",
        "TooCostly f g 7 2",
    ];
    assert_eq!(rows.collect::<Vec<_>>(), expected);
}
