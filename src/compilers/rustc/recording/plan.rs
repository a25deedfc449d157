//! rustc's plan.
//!
//! Only `-Zremark-dir` gives remarks with their names and functions. `RUSTC_BOOTSTRAP` allows it on stable
//! Rust. It is set for real compilations alone, and further flags take back what else it would change.

use super::codegen::Codegen;
use super::messages;
use super::outputs::{self, Outputs};
use super::remarks::{INLINE, Remarks, Reporting};
use super::survey::SURVEY;
use super::toolchain::Toolchain;
use crate::compilers::calls::arguments::{has_start, owned, stem, values};
use crate::compilers::calls::job::{Invocation, Job, State};
use crate::compilers::calls::plan::{Keep, Plan, Setting, Step};

/// `driver` is rustc itself, without wrappers. It is asked about only if the call is worth recording.
pub(crate) fn plan(
    call: &Invocation,
    driver: &[String],
    toolchain: impl FnOnce() -> Toolchain,
    setting: &Setting,
) -> Plan {
    let (words, codegen) = (&call.arguments, Codegen::of(&call.arguments));
    let Some(source) = words.iter().find(|word| word.ends_with(".rs")).filter(|_| makes_code(call)) else {
        return Plan::default();
    };
    let name =
        values(words, "--crate-name").pop().map_or_else(|| stem(source).replace('-', "_"), str::to_owned);
    let outputs = Outputs::new(words, &name, &codegen);
    let job = Job {
        driver: driver.to_vec(),
        options: codegen.steering(),
        // Its files' names hold a hash of the options and the compiler.
        product: format!("{source} {} {}", outputs.types.join(","), target(words)),
        library: Some(outputs.library(call)),
        is_link_time: codegen.get("lto").is_some_and(|kind| !["off", "no", "n", "false"].contains(&kind)),
        name,
        ..Job::new("rustc", call, source, setting.job_folder(0))
    };
    if codegen.get("opt-level").is_none_or(|level| level == "0") {
        return Plan::untouched(job, State::Unoptimised);
    }
    let toolchain = toolchain();
    let is_unstable = toolchain.is_unstable(call.variable("RUSTC_BOOTSTRAP"), &job.name);
    if !is_unstable && has_start(words, &["-Z"]) {
        return Plan::default();
    }
    if !toolchain.has_remark_dir {
        return Plan::untouched(job, State::Missed("this rustc has no -Zremark-dir".to_owned()));
    }

    let (mut plan, mut flags) = (Plan { announces: true, ..Plan::default() }, Vec::new());
    plan.messages = Some((messages::without_remarks, None));
    let remarks = (!codegen.has("remark")).then(|| Remarks::new(call, &codegen, &toolchain, setting));
    if !is_unstable && remarks.is_some() {
        plan.environment.push(("RUSTC_BOOTSTRAP", "1".to_owned()));
        flags.push("-Zallow-features=".to_owned());
        let is_chosen = ["symbol-mangling-version", "instrument-coverage"].iter().any(|key| codegen.has(key));
        if toolchain.mangles_the_old_way && !is_chosen {
            flags.extend(owned(["-Zunstable-options", "-Csymbol-mangling-version=legacy"]));
        }
    }
    if codegen.get("debuginfo").is_none_or(|level| ["0", "none"].contains(&level)) {
        flags.push("-Cdebuginfo=line-tables-only".to_owned());
        // Debug information would keep an inlined function's variables alive, where the plain build drops them.
        let may_drop = toolchain.can_drop_variables && remarks.is_some() && !has_start(words, &["-Z"]);
        flags.extend(may_drop.then(|| "-Zinline-mir-preserve-debug=no".to_owned()));
        // Otherwise the tables would go to files of their own.
        let splits = codegen.has("split-debuginfo") || cfg!(target_vendor = "apple");
        flags.extend((splits && !target(words).contains("msvc")).then(|| "-Csplit-debuginfo=off".to_owned()));
    }
    flags.extend(setting.replay_of(&job).iter().map(|option| format!("-Cllvm-args={option}")));
    // A codegen unit from the cache decides nothing. Without any cache, the crate would be split otherwise.
    let cache =
        |name| codegen.has("incremental").then(|| format!("-Cincremental={}/cache/{name}", setting.folder));

    if let Some(remarks) = remarks.as_ref().filter(|_| setting.wants(INLINE) && setting.is_read) {
        let Reporting { flags: reporting, messages } = remarks.of_survey(&format!("{}/{SURVEY}", job.folder));
        let mut line = vec![call.program.clone()];
        line.extend(outputs::sent_to(words, &format!("{}/cache/out", setting.folder)));
        line.extend(
            flags.iter().cloned().chain(reporting).chain(cache(SURVEY)).chain(["-Zno-link".to_owned()]),
        );
        let environment = plan.environment.clone();
        plan.survey = Some(
            Plan { steps: vec![Step::Run(line)], environment, messages: Some(messages), ..Plan::default() }
                .into(),
        );
    }
    match remarks.map(|remarks| remarks.of_build(&job.folder)) {
        Some(reporting) => {
            (plan.messages, flags) = (Some(reporting.messages), [reporting.flags, flags].concat())
        }
        None => keep_users_remarks(words, &job, &mut plan),
    }
    flags.extend(cache("build"));
    if setting.colour && !has_start(words, &["--color", "--error-format", "--json"]) {
        flags.push("--color=always".to_owned());
    }
    flags.extend(outputs.keep(&job, &mut plan));
    Plan { jobs: vec![job], steps: vec![Step::Append(flags)], ..plan }
}

/// Not if it only answers a question, checks, or probes a feature.
fn makes_code(call: &Invocation) -> bool {
    let is_code = |(kind, _): &(&str, _)| !["dep-info", "metadata", "mir"].contains(kind);
    // Cargo sets this for build scripts as they run, and not for compilations.
    let is_probe = call.variable("CARGO_CFG_TARGET_OS").is_some();
    outputs::emitted(&call.arguments).iter().any(is_code)
        && !has_start(&call.arguments, &["--print"])
        && !is_probe
}

fn keep_users_remarks(words: &[String], job: &Job, plan: &mut Plan) {
    match words.iter().find_map(|word| word.trim_start_matches("-Z").strip_prefix("remark-dir=")) {
        Some(folder) => plan.keep.push(Keep::Family {
            from: format!("{folder}/{}.", job.name),
            ending: String::new(),
            to: format!("{}/{}.", job.folder, job.name),
        }),
        None => {
            plan.messages = Some((messages::with_users_remarks, Some(format!("{}/notes.log", job.folder))))
        }
    }
}

fn target(words: &[String]) -> &str {
    values(words, "--target").pop().unwrap_or_default()
}
