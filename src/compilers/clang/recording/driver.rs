//! The plan for a call whose commands the driver has listed with `-###`: they are run one by one.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Stdio;
use std::{fs, io};

use super::flags::{
    LINE_TABLES, colour_flag, dependency_flags, record_flags, replay_flags, takes_line_tables,
};
use crate::compilers::calls::arguments::{file_name, has, has_start, owned, starts, value_of, without, word};
use crate::compilers::calls::call::Call;
use crate::compilers::calls::job::{CODE, Invocation, Job, State};
use crate::compilers::calls::plan::{Keep, Plan, Setting, Step};
use crate::compilers::calls::probe::is_probe;

/// The actions of the compiler proper that run LLVM's passes.
const GENERATING: [&str; 4] = ["-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"];
/// With these the driver itself prints or writes something.
const DRIVERS_OWN_WORK: [&str; 4] =
    ["-MJ", "-gen-cdb-fragment-path", "-fproc-stat-report", "-gen-reproducer"];
const CACHE_PAIRS: [&str; 2] = ["--thinlto-cache-dir", "-cache_path_lto"];
const CACHE_JOINED: [&str; 4] =
    ["--thinlto-cache-dir=", "-plugin-opt=cache-dir=", "--plugin-opt=cache-dir=", "/lldltocache:"];

/// The driver's answer.
#[derive(Debug, Default)]
pub(crate) struct Listing {
    pub(crate) commands: Vec<Vec<String>>,
    /// Its own warnings, as lines.
    pub(crate) warnings: String,
}

impl Listing {
    /// The commands that clang's driver would run. Their temporary files are put in `folder`.
    pub(crate) fn of(call: &Call, folder: &Path) -> io::Result<Self> {
        fs::create_dir(folder).and_then(|()| fs::create_dir(folder.join("cache")))?;
        // After `--`, all is input.
        let mut question = call.clone().with("TMPDIR", Some(folder.join("cache")));
        let at = question.arguments.iter().position(|word| word == "--").unwrap_or(question.arguments.len());
        question.arguments.insert(at, "-###".to_owned());
        let answer = question.command().stdin(Stdio::null()).output()?;
        let listing = Self::parse(&answer.stderr).filter(|_| answer.status.success());
        listing.ok_or_else(|| io::Error::other(String::from_utf8_lossy(&answer.stderr).trim().to_owned()))
    }

    pub(crate) fn parse(printed: &[u8]) -> Option<Self> {
        let mut listing = Self::default();
        for line in word(OsStr::from_bytes(printed)).lines() {
            if line.starts_with(" \"") {
                listing.commands.push(shlex::split(line).filter(|words| words.len() > 1)?);
            } else if line.contains("error: ") {
                return None;
            } else if line.contains("warning: ") || line.contains("note: ") {
                listing.warnings.extend([line, "\n"]);
            }
        }
        Some(listing)
    }

    /// The commands that lead up to the one at `index`, from the one that reads the source, and that one.
    pub(crate) fn leading_to(&self, index: usize) -> Vec<usize> {
        let mut chain = vec![index];
        for earlier in (0..index).rev() {
            if self.feeds(earlier, chain[0]) && is_proper(&self.commands[earlier]) {
                chain.insert(0, earlier);
            }
        }
        chain
    }

    /// The source file that the command at `index` works on.
    pub(crate) fn source(&self, index: usize) -> &str {
        self.commands[self.leading_to(index)[0]].last().map_or("", String::as_str)
    }

    /// The object that comes of the command at `index`, perhaps by way of an assembler.
    fn object(&self, index: usize) -> Option<&str> {
        let command = &self.commands[index];
        let next = (index + 1..self.commands.len()).find(|&later| self.feeds(index, later));
        match next {
            _ if has(command, &["-emit-obj"]) => value_of(command, "-o"),
            Some(next) if is_proper(&self.commands[next]) => self.object(next),
            Some(assembler) if has(command, &["-S"]) => value_of(&self.commands[assembler], "-o"),
            _ => None,
        }
    }

    fn feeds(&self, earlier: usize, later: usize) -> bool {
        let (output, command) = (value_of(&self.commands[earlier], "-o"), &self.commands[later]);
        // The compiler proper has one input, at the end. Other files that it reads are not its unit.
        let inputs = if is_proper(command) { &command[command.len() - 1..] } else { &command[..] };
        output.is_some_and(|output| has(inputs, &[output]))
    }
}

pub(crate) fn plan(call: &Invocation, listing: &Listing, setting: &Setting) -> Plan {
    let (mut plan, mut commands) = (Plan::default(), listing.commands.clone());
    let product = commands.last().and_then(|last| value_of(last, "-o")).unwrap_or_default().to_owned();
    let targets: Vec<_> =
        listing.commands.iter().filter(|command| optimises(command)).map(|command| target(command)).collect();
    for (index, command) in listing.commands.iter().enumerate() {
        let folder = setting.job_folder(index);
        if optimises(command) {
            let mut job = Job::new("clang", call, listing.source(index), folder);
            if is_probe(&call.directory, &job.name) {
                return Plan::untouched(job, State::Probe);
            }
            let has_one_target = targets.iter().all(|other| *other == target(command));
            job.options.extend((!has_one_target).then(|| target(command)));
            // Where the driver makes an object for each source, that object is this job's product.
            let is_final = has(&call.arguments, &["-c", "/c"]) && has_one_target;
            job.product = listing.object(index).filter(|_| is_final).unwrap_or(&product).to_owned();
            compile(listing, index, &job, setting, &mut commands, &mut plan);
            plan.jobs.push(job);
        } else if index + 1 == commands.len()
            && !is_proper(command)
            && optimises_at_link(call, command, setting)
        {
            let mut job = Job::link("clang", call, &product, folder);
            link(&mut commands[index], &mut job, setting, &mut plan);
            plan.jobs.push(job);
        }
    }
    if plan.jobs.iter().any(|job| job.state == State::Running) {
        for command in commands.iter_mut().filter(|command| is_proper(command)) {
            command.extend(colour_flag(call, setting));
        }
        plan.steps = commands.into_iter().map(Step::Run).collect();
        plan.warnings.clone_from(&listing.warnings);
        plan.then_untouched =
            has(&call.arguments, &["-v", "--verbose"]) || has_start(&call.arguments, &DRIVERS_OWN_WORK);
    }
    plan
}

/// An option that tells a job from the call's other jobs of the same source.
pub(crate) fn target(command: &[String]) -> String {
    let processor = value_of(command, "-target-cpu").map(|name| format!(" -mcpu={name}"));
    format!("--target={}{}", value_of(command, "-triple").unwrap_or_default(), processor.unwrap_or_default())
}

fn is_proper(command: &[String]) -> bool {
    command.get(1).is_some_and(|mode| mode == "-cc1")
}

pub(crate) fn optimises(command: &[String]) -> bool {
    is_proper(command) && has(command, &GENERATING) && !has(command, &["-disable-llvm-passes"])
}

fn optimises_at_link(call: &Invocation, command: &[String], setting: &Setting) -> bool {
    let choice =
        call.arguments.iter().rfind(|word| starts(word, &["-flto", "-fno-lto"]) && !word.contains("-flto-"));
    (choice.is_some_and(|choice| choice != "-fno-lto") || setting.has_lto_input(command))
        && !has(&call.arguments, &["-c", "/c", "-S"])
        && command.get(1).is_some_and(|mode| mode != "-cc1as")
}

fn compile(
    listing: &Listing,
    index: usize,
    job: &Job,
    setting: &Setting,
    commands: &mut [Vec<String>],
    plan: &mut Plan,
) {
    let given = &listing.commands[index];
    match value_of(given, "-opt-record-file") {
        Some(users) => {
            let format = value_of(given, "-opt-record-format").unwrap_or("yaml");
            plan.keep
                .push(Keep::Copy { from: users.to_owned(), to: format!("{}/unit.opt.{format}", job.folder) });
        }
        None => commands[index].extend(record_flags(job, setting)),
    }
    commands[index].extend(replay_flags(job, setting));
    // Before clang 17, the trace is always beside the output.
    let beside = value_of(given, "-o")
        .filter(|_| has(given, &["-ftime-trace"]))
        .map(|it| word(Path::new(it).with_extension("json")));
    let trace =
        given.iter().find_map(|word| word.strip_prefix("-ftime-trace=")).map(str::to_owned).or(beside);
    plan.keep.extend(trace.map(|from| Keep::Copy { from, to: format!("{}/time-trace.json", job.folder) }));
    let object = listing.object(index);
    plan.keep.extend(object.map(|object| Keep::code(object, job)));

    let first = &mut commands[listing.leading_to(index)[0]];
    match value_of(first, "-dependency-file") {
        Some(users) => plan.keep.push(Keep::dependencies(users, job)),
        None => first.extend(dependency_flags(job)),
    }

    // Places come from the front end, which is an earlier command where temporary files are kept.
    let front = listing.leading_to(index).into_iter().find(|&step| has(&listing.commands[step], &GENERATING));
    let front = &mut commands[front.unwrap_or(index)];
    let ends_as_code = object.is_some() || has(given, &["-emit-llvm-bc"]) && has_start(given, &["-flto"]);
    if !has_start(front, &["-debug-info-kind="]) {
        if ends_as_code && takes_line_tables(value_of(given, "-triple").unwrap_or_default()) {
            front.push(LINE_TABLES.to_owned());
        } else if !has(front, &["-opt-record-file"]) {
            // This tracks places, and emits no table.
            front.extend(owned(["-opt-record-file", "/dev/null"]));
        }
    }
}

fn link(command: &mut Vec<String>, job: &mut Job, setting: &Setting, plan: &mut Plan) {
    let records = format!("{}/{}.opt.ld.yaml", job.folder, file_name(&job.name));
    let value = |name: &str| command.iter().rev().find_map(|word| Some(word.split_once(name)?.1.to_owned()));
    let users = value("opt-remarks-filename=").or_else(|| {
        let flag = command.iter().position(|word| word == "-lto-pass-remarks-output")?;
        command.get(flag + 2).cloned()
    });
    let (mut added, has_objects) = (setting.replay_of(job), value("obj-path=").is_some());
    if has(command, &["-lto_library", "-platform_version"]) {
        if users.is_none() {
            added.extend(["-lto-pass-remarks-output".to_owned(), records.clone()]);
            added.extend(setting.pass_pattern().map(|passes| format!("-lto-pass-remarks-filter={passes}")));
        }
        added = added.into_iter().flat_map(|option| ["-mllvm".to_owned(), option]).collect();
        plan.keep.push(Keep::code(&job.name, job));
    } else if has_start(command, &["-plugin"]) || file_name(&command[0]).contains("ld.lld") {
        if users.is_none() {
            added.extend([format!("opt-remarks-filename={records}"), "opt-remarks-format=yaml".to_owned()]);
            added.extend(setting.pass_pattern().map(|passes| format!("opt-remarks-passes={passes}")));
        }
        match has_objects {
            true => plan.keep.push(Keep::code(&job.name, job)),
            false => added.push(format!("obj-path={}/{CODE}/lto.o", job.folder)),
        }
        added = added.into_iter().map(|option| format!("-plugin-opt={option}")).collect();
    } else {
        job.state = State::Missed(format!("{} takes no flag for records", file_name(&command[0])));
        return;
    }
    plan.keep.extend(users.map(|from| Keep::Family { from, ending: String::new(), to: records }));
    *command = without_cache(command);
    command.extend(added);
}

/// A hit in ThinLTO's cache decides nothing.
fn without_cache(command: &[String]) -> Vec<String> {
    let mut kept = without(command, &CACHE_PAIRS, &CACHE_JOINED);
    while let Some(at) =
        kept.windows(2).position(|pair| pair[0].ends_with("-plugin-opt") && pair[1].starts_with("cache-dir="))
    {
        kept.drain(at..at + 2);
    }
    kept
}
