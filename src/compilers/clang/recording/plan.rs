//! clang's plans. One plain compile gets its flags appended. Of any other call the driver is asked its jobs.

use once_cell::sync::Lazy;
use regex::Regex;

use super::flags::{
    LINE_TABLES, colour_flag, dependency_flags, record_flags, replay_flags, takes_line_tables,
};
use crate::compilers::calls::arguments::{
    file_name, has, has_start, path, starts, stem, value_of, values, without, word,
};
use crate::compilers::calls::job::{Invocation, Job, State};
use crate::compilers::calls::plan::{Keep, Plan, Setting, Step};
use crate::compilers::calls::probe::is_probe;

const SOURCES: [&str; 10] = [".c", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".m", ".mm", ".i"];
const LINKER_INPUTS: [&str; 7] = [".o", ".a", ".so", ".dylib", ".rlib", ".lo", ".res"];
/// With one of these there is no code.
const ONLY_READING: [&str; 7] = ["-E", "-M", "-MM", "-fsyntax-only", "-###", "--version", "--help"];
/// The word after one of these is not an input and no option of the driver.
const WITH_VALUE: [&str; 17] = [
    "-o",
    "-MF",
    "-MT",
    "-MQ",
    "-I",
    "-D",
    "-U",
    "-L",
    "-include",
    "-isystem",
    "-iquote",
    "-isysroot",
    "-mllvm",
    "-Xlinker",
    "-Xassembler",
    "-Xpreprocessor",
    "-target",
];
/// Options that start like this add jobs, change what they write, or hide other options.
const NOT_PLAIN: [&str; 29] = [
    "-S",
    "-Wp,-M",
    "-X",
    "-x",
    "-v",
    "-g",
    "-o",
    "@",
    "--",
    "-arch",
    "-save-temps",
    "-emit-",
    "-MJ",
    "-ObjC",
    "-fembed-",
    "-ffat-lto",
    "-fmodule",
    "-fno-integrated-as",
    "-no-integrated-",
    "-foffload",
    "-fopenmp-targets",
    "-fsycl",
    "-fthin",
    "-ftime-trace",
    "-frecord-",
    "-fsave-optimization-record",
    "-foptimization-record",
    "-rewrite-",
    "-working-directory",
];
/// Exceptions to `NOT_PLAIN`.
const PLAIN: [&str; 4] = ["--sysroot", "--target=", "--gcc-toolchain=", "--param"];
const DEBUG: [&str; 9] =
    ["-g", "-g1", "-g2", "-g3", "-ggdb", "-ggdb3", "-gdwarf-4", "-gdwarf-5", "-gline-tables-only"];

pub(crate) fn is_driver(name: &str) -> bool {
    static DRIVER: Lazy<Regex> =
        Lazy::new(|| Regex::new(r"^(.+-)?clang(\+\+|-cl)?(-[0-9.]+)?$").expect("a valid pattern"));
    name.contains("clang") && DRIVER.is_match(name)
}

/// `None` if only the driver can tell. `is_configured` says that it takes options from elsewhere too.
pub(crate) fn plan(call: &Invocation, is_configured: bool, setting: &Setting) -> Option<Plan> {
    let words = without(&call.arguments, &WITH_VALUE, &[]);
    let inputs: Vec<_> = words.iter().filter(|word| !word.starts_with('-') || *word == "-").collect();
    let job = |source: &str| Job::new("clang", call, source, setting.job_folder(0));
    if words.first().is_none_or(|word| word.starts_with("-cc1"))
        || has(&words, &ONLY_READING) && !has_start(&words, &["-X"])
    {
        return Some(Plan::default());
    }
    if let Some(probe) = inputs.iter().find(|input| is_probe(&call.directory, input)) {
        let is_link = has_ending(probe, &LINKER_INPUTS);
        return Some(if is_link { Plan::default() } else { Plan::untouched(job(probe), State::Probe) });
    }
    if is_configured || file_name(&call.program).contains("clang-cl") {
        return None;
    }
    let is_for_linker = |input: &&String| has_ending(input, &LINKER_INPUTS) || input.contains(".so.");
    if inputs.iter().all(is_for_linker)
        && !has_start(&words, &["-flto", "-fthinlto", "-x", "--config"])
        && !setting.has_lto_input(&words)
    {
        return Some(Plan::default());
    }
    let is_plain =
        |word: &String| !starts(word, &NOT_PLAIN) || starts(word, &PLAIN) || DEBUG.contains(&&**word);
    let target = words.iter().rev().find_map(|word| word.strip_prefix("--target="));
    let target = target.or(value_of(&call.arguments, "-target")).unwrap_or_default();
    let [source] = inputs[..] else { return None };
    let is_compile = has(&words, &["-c"])
        && has_ending(source, &SOURCES)
        && words.iter().all(is_plain)
        && !values(&call.arguments, "-Xpreprocessor").iter().any(|option| option.starts_with("-M"));
    if !is_compile || !takes_line_tables(target) || target.contains("windows") {
        return None;
    }

    let default_output = format!("{}.o", stem(source));
    let output = value_of(&call.arguments, "-o").unwrap_or(&default_output);
    let job = Job { product: output.to_owned(), ..job(source) };
    let mut flags = record_flags(&job, setting);
    flags.extend(replay_flags(&job, setting));
    flags.extend((!has(&words, &DEBUG)).then(|| LINE_TABLES.to_owned()));
    flags.extend(colour_flag(call, setting));
    let mut keep = vec![Keep::code(output, &job)];
    if has(&words, &["-MD", "-MMD"]) {
        let beside = word(path(output).with_extension("d"));
        keep.push(Keep::dependencies(values(&call.arguments, "-MF").pop().unwrap_or(&beside), &job));
    } else {
        flags.extend(dependency_flags(&job));
    }
    Some(Plan {
        steps: vec![Step::Append(flags.into_iter().flat_map(|flag| ["-Xclang".to_owned(), flag]).collect())],
        keep,
        jobs: vec![job],
        ..Plan::default()
    })
}

fn has_ending(word: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| word.ends_with(ending))
}
