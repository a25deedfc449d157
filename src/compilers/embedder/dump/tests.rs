use super::*;
use crate::compilers::reading::Found;
use crate::data::Roles;

const HEAD: &str = r#"{"type":"dump","format":1,"directory":"/w/lib"}
{"type":"kind","pass":"p","kind":"K","outcome":"Rejected","category":"own","cure":"Try.","former_names":["Old"]}
"#;
const DECISION: &str = r#"{"type":"decision","pass":"p","kind":"K","function":"f","at":["../a.c",7,3]}
"#;
const END: &str = "{\"type\":\"end\"}\n";

fn read_as(text: &str, adjust: impl Fn(Input) -> Input, rows: Roles) -> Result<Batch, FileError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.optstat.jsonl");
    std::fs::write(&path, text).unwrap();
    let Ok(Some(Found::Records(input))) = Found::identify(&path, "a", false) else { panic!("not claimed") };
    adjust(*input).read(&Wanted::new(rows, true))
}

fn parsed(parts: &[&str]) -> Batch {
    let [counted, run] =
        [Roles::None, Roles::All].map(|rows| read_as(&parts.concat(), |input| input, rows).unwrap());
    assert_eq!(counted.counters, run.counters);
    run
}

/// The first kind's counter, its decisions, and whether the run is whole.
fn summary(run: &Batch) -> (u128, u64, bool) {
    (run.counters[0].to_u128(), run.rows.values().sum(), !run.warnings.incomplete)
}

#[test]
fn a_kind_keeps_its_category_cure_and_former_names() {
    let run = parsed(&[HEAD, END]);
    let (_, kind) = run.kinds().next().unwrap();
    assert_eq!(
        (kind.category_name(), &*kind.cure, &kind.former_names[..]),
        ("own", "Try.", &["Old".into()][..])
    );
}

#[test]
fn the_counter_is_the_last_count_or_else_the_decisions() {
    let count =
        |count: u128| format!("{{\"type\":\"kind\",\"pass\":\"p\",\"kind\":\"K\",\"count\":{count}}}\n");
    assert_eq!(summary(&parsed(&[HEAD, DECISION, DECISION, END])), (2, 2, true));
    assert_eq!(summary(&parsed(&[HEAD, DECISION, &count(9), END, &count(5), END])), (5, 1, true));
    assert_eq!(summary(&parsed(&[HEAD, &count(u128::MAX), END])), (u128::MAX, 0, true));
    let twice = [HEAD, &count(u128::MAX), END].concat().repeat(2);
    assert!(read_as(&twice, |input| input, Roles::All).is_err());
}

#[test]
fn joined_dumps_add_up_and_a_discard_stays_in_its_own() {
    let scoped = DECISION.replace("\"at\"", "\"scopes\":[4,2],\"at\"");
    let discard = "{\"type\":\"discard\",\"scope\":2}\n";
    let run = parsed(&[HEAD, &scoped, DECISION, discard, END, "\u{feff}", HEAD, &scoped, END]);
    assert_eq!(summary(&run), (2, 2, true));
}

#[test]
fn a_crash_keeps_what_was_written() {
    for ending in ["", "{\"type\":\"crash\"}\n", &DECISION[..40], "\0\0\0\0"] {
        assert_eq!(summary(&parsed(&[HEAD, DECISION, END, DECISION, ending])), (2, 2, false), "{ending}");
    }
    assert!(parsed(&[]).warnings.incomplete);
}

#[test]
fn a_bad_line_costs_only_itself_and_is_named() {
    for (line, cause) in [
        ("make: done", "no JSON object"),
        (r#"{"type":"decision","pass":"p","kind":"Other"}"#, "declares p.Other"),
        (r#"{"type":"decision","pass":"p"}"#, "missing field `kind`"),
        (r#"{"type":"kind","pass":"p","kind":"K","outcome":"accepted"}"#, "another meaning"),
        (r#"{"type":"kind","pass":"p","kind":"L","outcome":"missed"}"#, "`missed` is no outcome"),
        (r#"{"type":"kind","pass":"p","kind":"L","count":-1}"#, "at column"),
        (r#"{"type":"timer","pass":"p","kind":"T","buckets":[[1,1]]}"#, "need a `sum`"),
        (r#"{"type":"timer","pass":"p","kind":"T","buckets":[[1,1]],"sum":1,"min":1,"max":9}"#, "do not fit"),
    ] {
        let run = parsed(&[HEAD, line, "\r\n\r\n", DECISION, END]);
        assert_eq!(summary(&run), (1, 1, false), "{line}");
        assert!(
            run.warnings.messages[0].contains(":3: ") && run.warnings.messages[0].contains(cause),
            "{:?}",
            run.warnings
        );
    }
}

#[test]
fn what_a_later_writer_adds_leaves_the_run_whole() {
    let run = parsed(&[HEAD, &DECISION.replace("\"at\"", "\"mood\":{},\"at\""), END, "{\"type\":\"gauge\"}"]);
    assert_eq!(summary(&run), (1, 1, true));
    assert!(run.warnings.messages[0].contains("`gauge`"));
}

#[test]
fn limits_and_newer_formats_are_refused() {
    let kinds: String =
        (0..MAX_KINDS).map(|n| format!("{{\"type\":\"kind\",\"pass\":\"p\",\"kind\":\"K{n}\"}}\n")).collect();
    for (text, line, cause) in [
        (HEAD.replace(":1,", ":2,"), 1, "format 2"),
        (HEAD.to_owned() + &kinds, MAX_KINDS + 2, "more than 10000 kinds"),
        (HEAD.to_owned() + &"x".repeat(MAX_RECORD + 1), 3, "more than 16 MiB"),
    ] {
        let error = read_as(&text, |input| input, Roles::All).unwrap_err();
        assert!(error.line == Some(line) && error.cause.contains(cause), "{error}");
    }
}

#[test]
#[cfg(unix)]
fn recorded_paths_start_from_the_root() {
    let text = [HEAD, DECISION, &DECISION.replace("../a.c", "b.c"), END].concat();
    let run = read_as(
        &text,
        |input| {
            input.laid_out(crate::names::path::Layout {
                root: "/w".into(),
                compiled_in: "/w".into(),
                ..Default::default()
            })
        },
        Roles::All,
    )
    .unwrap();
    let names: Vec<_> =
        run.rows.keys().map(|row| (&*run[row.unit].name, &run.strings[row.at.file])).collect();
    assert_eq!(names, [("a.c", "a.c"), ("lib/b.c", "lib/b.c")]);
}
