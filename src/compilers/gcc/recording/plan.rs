//! GCC's plans. Its driver has already split a call into jobs: it starts one compiler proper for each unit,
//! and `collect2` for the link.

use once_cell::sync::Lazy;
use regex::bytes::Regex;
use rustc_hash::FxHashSet;

use crate::compilers::calls::arguments::{
    file_name, has, has_start, is_stream, owned, starts, stem, value_of, values, without,
};
use crate::compilers::calls::job::{ASSEMBLY, Invocation, Job, State, c_options};
use crate::compilers::calls::plan::{Keep, Plan, Setting, Step, Vet};
use crate::compilers::calls::probe::is_probe;
use crate::compilers::gcc::opt_info;

pub(crate) const LINKER: &str = "collect2";
pub(crate) const PROGRAMS: [&str; 5] = ["cc1", "cc1plus", "f951", "lto1", LINKER];
/// Tells each `lto1` the folder of the link that it is part of. If it is empty, that link runs untouched.
pub(crate) const LINK: &str = "OPTSTAT_LINK";

const FLAG: &str = "-fsave-optimization-record";
const ENDING: &str = ".opt-record.json.gz";
/// The word after one of these is not an input.
const WITH_VALUE: [&str; 31] = [
    "-A",
    "-D",
    "-F",
    "-I",
    "-J",
    "-MD",
    "-MF",
    "-MMD",
    "-MQ",
    "-MT",
    "-U",
    "-aux-info",
    "-auxbase",
    "-auxbase-strip",
    "-dumpbase",
    "-dumpbase-ext",
    "-dumpdir",
    "-fintrinsic-modules-path",
    "-idirafter",
    "-imacros",
    "-imultiarch",
    "-imultilib",
    "-include",
    "-iprefix",
    "-iquote",
    "-isysroot",
    "-isystem",
    "-iwithprefix",
    "-iwithprefixbefore",
    "-o",
    "--param",
];
/// Options that start like this read or write files that `-dumpbase` names, as it does the records.
const NAMED_BY_DUMPBASE: [&str; 17] = [
    FLAG,
    "-da",
    "-fauto-profile",
    "-fbranch-probabilities",
    "-fcallgraph-info",
    "-fcompare-debug",
    "-fcondition-coverage",
    "-fdiagnostics-add-output",
    "-fdiagnostics-format=json-file",
    "-fdiagnostics-format=sarif-file",
    "-fdump",
    "-fpath-coverage",
    "-fplugin",
    "-fprofile",
    "-fstack-usage",
    "-ftest-coverage",
    "-gsplit-dwarf",
];
/// With an option that starts like this, the text notes will not do: they lack a profile's counts, or the user has a use
/// of their own for the notes, the dumps or the standard output.
const NEEDING_JSON: [&str; 11] = [
    FLAG,
    "-fauto-profile",
    "-fbranch-probabilities",
    "-fprofile-use",
    "-fopt-info",
    "-fdump",
    "-fplugin",
    "-fc-prototypes",
    "--help",
    "--target-help",
    "--version",
];
const STRIPPING: [&str; 4] = ["-s", "-S", "--strip-all", "--strip-debug"];

pub(crate) fn is_driver(name: &str) -> bool {
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').trim_end_matches('-');
    ["gcc", "g++", "gfortran", "cc", "c++"].contains(&unversioned.rsplit('-').next().unwrap_or_default())
}

pub(crate) fn plan(call: &Invocation, setting: &Setting) -> Plan {
    let words = &call.arguments;
    let only_reads = has(words, &["-E", "-fsyntax-only"]) || has_start(words, &["--output-pch"]);
    match (file_name(&call.program), value_of(words, "-dumpbase")) {
        (LINKER, _) => link(call, setting),
        (_, None) => Plan::default(),
        _ if only_reads => Plan::default(),
        ("lto1", Some(base)) => part_of_link(call, base, setting),
        (_, Some(base)) => compile(call, base, setting),
    }
}

/// The options that the driver was given.
pub(crate) fn drivers_options(call: &Invocation) -> Vec<String> {
    call.variable("COLLECT_GCC_OPTIONS").and_then(shlex::split).unwrap_or_default()
}

/// The driver's call that makes an object of a job's assembly.
pub(crate) fn assembling(job: &Job, object: String) -> Vec<String> {
    let listed = job.invocation.variable("COLLECT_AS_OPTIONS").and_then(shlex::split).unwrap_or_default();
    let for_target = drivers_options(&job.invocation).into_iter().filter(|word| starts(word, &["-m", "-B/"]));
    // A listing and a dependency file are the build's own to write.
    let listed = without(&listed, &["--MD", "-MD"], &["-a", "--MD="]);
    let for_assembler = listed.into_iter().flat_map(|option| ["-Xassembler".to_owned(), option]);
    let files = ["-c".to_owned(), format!("{}/{ASSEMBLY}", job.folder), "-o".to_owned(), object];
    job.driver.iter().cloned().chain(for_target).chain(for_assembler).chain(files).collect()
}

fn with_driver(job: Job) -> Job {
    Job { driver: job.invocation.variable("COLLECT_GCC").map(str::to_owned).into_iter().collect(), ..job }
}

fn compile(call: &Invocation, base: &str, setting: &Setting) -> Plan {
    let (words, options) = (&call.arguments, drivers_options(call));
    let inputs = without(words, &WITH_VALUE, &[]);
    let input = inputs.iter().find(|word| !word.starts_with('-') || *word == "-").map_or(base, |word| word);
    // Where temporary files are kept, the input is one of them.
    let source =
        if has(&options, &["-save-temps"]) || has_start(&options, &["-save-temps="]) { base } else { input };
    let mut job = with_driver(Job::new("gcc", call, source, setting.job_folder(0)));
    if is_probe(&call.directory, input) {
        return Plan::untouched(job, State::Probe);
    }
    let default_output =
        if has(&options, &["-c"]) { format!("{}.o", stem(source)) } else { "a.out".to_owned() };
    job.product = value_of(&options, "-o").map_or(default_output, str::to_owned);

    let (is_piped, others) = (value_of(words, "-o") == Some("-"), without(words, &["-o"], &[]));
    let prints = words.iter().any(|word| is_stream(word))
        || others.iter().filter(|word| *word == "-").count() > usize::from(input == "-");
    let notes = (!prints && !has_start(words, &NEEDING_JSON))
        .then(|| format!("{}/{}{}", job.folder, file_name(base), opt_info::ENDING));
    let is_inline_alone = !setting.passes.is_empty() && setting.passes.iter().all(|it| it.contains("inline"));
    let (mut flags, mut keep) = match notes {
        Some(_) if is_inline_alone => (owned([opt_info::FLAGS[0], opt_info::FLAGS[1]]), Vec::new()),
        Some(_) => (owned(opt_info::FLAGS), Vec::new()),
        None => records(words, base, &job.folder),
    };
    // The notes take the standard output, so with `-pipe` the assembly waits in a file.
    let waiting = format!("{}/piped.s", job.folder);
    let step = |flags: Vec<String>| match is_piped {
        true => {
            Step::Run([vec![call.program.clone()], others.clone(), owned(["-o", &waiting]), flags].concat())
        }
        false => Step::Append(flags),
    };
    keep.extend(is_piped.then(|| Keep::Print { from: waiting.clone() }));
    let listed = ["-MF", "-MD", "-MMD"].into_iter().find_map(|option| values(words, option).pop());
    match listed.or_else(|| call.variable("DEPENDENCIES_OUTPUT")?.split(' ').next()) {
        Some(users) => keep.push(Keep::dependencies(users, &job)),
        // Fortran's compiler lists dependencies only with its preprocessor.
        None if file_name(&call.program) == "f951" => {}
        None => flags.extend(["-MD".to_owned(), job.dependency_file()]),
    }
    if setting.colour && !has_start(words, &["-fdiagnostics-color", "-fdiagnostics-plain"]) {
        flags.push("-fdiagnostics-color=always".to_owned());
    }
    let mut vet = None;
    if !has(&options, &["-S"]) {
        let to = format!("{}/{ASSEMBLY}", job.folder);
        if takes_line_tables(call, setting) {
            let instead = vec![step(flags.clone())];
            vet = Some(Vet { file: to.clone(), is_unusable: clashes_with_line_tables, instead });
            // The driver tells the assembler of any later version, and only if it was given `-g` itself.
            flags.extend(owned(["-gdwarf-4", "-g1"]));
            // A header that an `#include` finds precompiled without line tables is read itself.
            flags.extend(has(words, &["-Winvalid-pch"]).then(|| "-Wno-invalid-pch".to_owned()));
        }
        let assembly = if is_piped { Some(&*waiting) } else { value_of(words, "-o") };
        keep.extend(assembly.filter(|_| !is_lto(words)).map(|from| Keep::Copy { from: from.to_owned(), to }));
    }
    Plan { steps: vec![step(flags)], jobs: vec![job], output: notes, keep, vet, ..Plan::default() }
}

/// The JSON records. GCC takes no name for their file. `-dumpbase` moves it, unless that would move other files too.
fn records(words: &[String], base: &str, folder: &str) -> (Vec<String>, Vec<Keep>) {
    let ours = format!("{folder}/{}", file_name(base));
    if !has_start(words, &NAMED_BY_DUMPBASE) {
        return (owned([FLAG, "-dumpbase", &ours]), Vec::new());
    }
    let prefix = value_of(words, "-dumpdir").filter(|_| !base.contains('/')).unwrap_or_default();
    let (from, to) = (format!("{prefix}{base}{ENDING}"), ours + ENDING);
    match has(words, &[FLAG]) {
        true => (Vec::new(), vec![Keep::Copy { from, to }]),
        false => (owned([FLAG]), vec![Keep::Move { from, to }]),
    }
}

/// Not if there is debug information already, or a precompiled header, which needs the same as its users.
fn takes_line_tables(call: &Invocation, setting: &Setting) -> bool {
    let (words, assembler) = (&call.arguments, call.variable("COLLECT_AS_OPTIONS").unwrap_or_default());
    let choice =
        words.iter().rfind(|word| word.starts_with("-g") && !starts(word, &["-gno-", "-gz", "-grecord"]));
    let folders = [values(words, "-I"), values(words, "-iquote")].concat();
    let is_precompiled = |header: &&str| {
        let mut files =
            folders.iter().map(|folder| format!("{folder}/{header}")).chain([(*header).to_owned()]);
        files.any(|file| (setting.exists)(&format!("{file}.gch")))
    };
    choice.is_none_or(|choice| choice == "-g0")
        && !has(words, &["-gsplit-dwarf"])
        && !["'-g", "'--g"].iter().any(|own_tables| assembler.contains(own_tables))
        && !values(words, "-include").iter().any(is_precompiled)
}

/// Whether inline assembly numbers source files, as our line tables do. The assembler runs after our shim has ended,
/// so nothing could be taken back if it failed. GCC numbers each file once, and an assembler refuses a number that is
/// given twice.
fn clashes_with_line_tables(assembly: &[u8]) -> bool {
    static NUMBERING: Lazy<Regex> =
        Lazy::new(|| Regex::new(r"(?m)(?:^|;)[ \t]*\.file[ \t]+([0-9]+)").expect("a valid pattern"));
    let mut numbers = FxHashSet::default();
    NUMBERING.captures_iter(assembly).any(|found| !numbers.insert(found[1].to_vec()))
}

fn is_lto(words: &[String]) -> bool {
    let choice =
        words.iter().rfind(|word| ["-flto", "-fno-lto"].contains(&&***word) || word.starts_with("-flto="));
    choice.is_some_and(|choice| choice != "-fno-lto")
}

fn link(call: &Invocation, setting: &Setting) -> Plan {
    let (words, output) = (&call.arguments, value_of(&call.arguments, "-o").unwrap_or("a.out"));
    let optimises = is_lto(words) || !has(words, &["-fno-lto"]) && setting.has_lto_input(words);
    if !optimises || is_probe(&call.directory, output) {
        return Plan::default();
    }
    let job = with_driver(Job::link("gcc", call, output, setting.job_folder(0)));
    let job = Job { options: c_options(&drivers_options(call)), ..job };
    // GCC's inlined calls have names only in the linked program, so one that is stripped is linked twice.
    let strips = has(words, &STRIPPING);
    let unstripped = words.iter().filter(|word| !STRIPPING.contains(&&***word));
    let unstripped = [&call.program].into_iter().chain(unstripped).cloned().collect();
    Plan {
        steps: vec![if strips { Step::Run(unstripped) } else { Step::Append(Vec::new()) }],
        environment: vec![(LINK, job.folder.clone())],
        keep: vec![Keep::code(output, &job)],
        then_untouched: strips,
        jobs: vec![job],
        ..Plan::default()
    }
}

fn part_of_link(call: &Invocation, base: &str, setting: &Setting) -> Plan {
    let (folder, jobs) = match call.variable(LINK) {
        Some("") => return Plan::default(),
        Some(folder) => (folder.to_owned(), Vec::new()),
        // Only a library of the link was compiled with `-flto`. Its parts are `app.wpa`, `app.ltrans0.ltrans` and so on.
        None => {
            let whole = value_of(&call.arguments, "-dumpdir").unwrap_or_default().to_owned() + base;
            let name = whole.split(".ltrans").next().unwrap_or(&whole).trim_end_matches(".wpa");
            let job = with_driver(Job::link("gcc", call, name, setting.job_folder(0)));
            (job.folder.clone(), vec![job])
        }
    };
    let (flags, keep) = records(&call.arguments, base, &folder);
    Plan { jobs, steps: vec![Step::Append(flags)], keep, ..Plan::default() }
}
