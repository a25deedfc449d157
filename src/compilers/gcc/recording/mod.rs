//! Reaching GCC: its driver looks for its compilers and its linker in `COMPILER_PATH`, so the shims stand in for those.

pub(crate) mod plan;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use super::pipeline::{self, GccPipeline};
use crate::compilers::calls::arguments::{
    file_name, has, owned, path, resolved, starts, stem, value_of, without, word,
};
use crate::compilers::calls::call::Call;
use crate::compilers::calls::driver_call::{self, DriverCall};
use crate::compilers::calls::job::{ASSEMBLY, CODE, Invocation, Job};
use crate::compilers::calls::objects::has_line_tables;
use crate::compilers::calls::plan::{Plan, Setting, Step};
use crate::compilers::calls::recorder::{Action, Recorder, Repeat, Shim, kept_code};
use crate::compilers::calls::shims::{has_shims, real_name, search_path};
use crate::compilers::pipeline::Pipeline;
use crate::data::Origin;
use crate::data::function::Text;

// Options that write files: those whose value is the next word, and those that start like this.
const GCC_PAIRS: [&str; 10] =
    ["-o", "-MD", "-MMD", "-MF", "-MT", "-MQ", "-aux-info", "-dumpbase", "-dumpdir", "-auxbase-strip"];
const GCC_JOINED: [&str; 7] = [
    "-MP",
    "-fdeps-",
    "-fdiagnostics-add-output",
    "-fdump-",
    "-fopt-info",
    "-fprofile-note=",
    "-fsave-optimization-record",
];

pub(super) struct GccRecorder;

impl Recorder for GccRecorder {
    fn own_shims(&self) -> &'static [&'static str] {
        &plan::PROGRAMS
    }

    fn environment(&self, folder: &Path) -> io::Result<Vec<(&'static str, OsString)>> {
        let others = search_path("COMPILER_PATH").into_iter().filter(|other| !has_shims(other));
        let folders =
            env::join_paths([folder.to_owned()].into_iter().chain(others)).map_err(io::Error::other)?;
        Ok(vec![("COMPILER_PATH", folders)])
    }

    fn needs_shim(&self, tool: &Path, folder: &Path) -> bool {
        plan::is_driver(&word(tool.file_name().unwrap_or_default()))
            && !tool.starts_with("/usr/bin")
            && !tool.starts_with("/bin")
            && is_gcc(tool)
            && is_relocated(tool, folder)
    }

    fn intercept(&self, shim: &Shim) -> io::Result<Option<(Call, Action)>> {
        if plan::PROGRAMS.contains(&shim.name) {
            let action = if shim.name == plan::LINKER { Action::RecordLink } else { Action::Record };
            return Ok(Some((proper(shim.path, shim.name, shim.arguments.to_vec())?, action)));
        } else if !is_gcc(&shim.tool()) {
            return Ok(None);
        }
        let mut call = shim.call()?;
        let is_question =
            |word: &String| starts(word, &["-print-", "--print-", "-dump", "--version", "-###"]);
        if shim.is_recording && !call.arguments.iter().any(is_question) && call.arguments != ["-v"] {
            call.arguments.insert(0, format!("-B{}/", word((shim.own_shims)()?)));
        }
        Ok(Some((call, Action::PassOn)))
    }

    fn plan(&self, call: &Call, setting: &Setting) -> io::Result<Plan> {
        let mut invocation = call.invocation(shlex::split)?;
        invocation
            .environment
            .extend(env::var_os(plan::LINK).map(|link| (plan::LINK.to_owned(), word(link))));
        Ok(plan::plan(&invocation, setting))
    }

    fn plan_again(
        &self,
        Repeat { mut call, directory, .. }: Repeat,
        setting: &Setting,
    ) -> io::Result<(Call, Plan)> {
        let output = |name: &str| format!("{}/{name}", setting.folder);
        let base = value_of(&call.arguments, "-dumpbase").unwrap_or_default().to_owned();
        // `-fprofile-use` looks for its counts beside the output.
        let counts = format!("{}.gcda", stem(&base));
        let beside = value_of(&call.arguments, "-dumpdir").unwrap_or_default().to_owned() + &counts;
        std::fs::create_dir(path(setting.folder))?;
        std::os::unix::fs::symlink(resolved(directory, &beside), path(&output(&counts)))?;
        call.arguments = without(&call.arguments, &GCC_PAIRS, &GCC_JOINED);
        call.arguments.extend(owned(["-o", &output("unit.s"), "-dumpbase", &output(file_name(&base))]));
        call.environment.remove("DEPENDENCIES_OUTPUT");
        Ok((Call::of(&call), plan::plan(&call, setting)))
    }

    fn pipeline(&self) -> &'static dyn Pipeline {
        &GccPipeline
    }

    fn watch(&self, plan: &mut Plan, _: &Origin, _: &[Text], _: &Path) {
        for step in plan.steps.iter_mut().chain(plan.vet.iter_mut().flat_map(|vet| &mut vet.instead)) {
            if let Step::Append(flags) = step {
                // Those dumps would be missing from their files.
                flags.retain(|flag| !flag.starts_with("-fdump-"));
                flags.extend(owned(pipeline::FLAGS));
            }
        }
    }

    fn pass_flags(&self, option: &str) -> Vec<String> {
        vec![option.to_owned()]
    }

    fn driver_call(&self, call: &Invocation, driver: &[String], source: &str) -> Option<DriverCall> {
        let language =
            [("cc1", "c"), ("cc1plus", "c++")].into_iter().find(|it| it.0 == file_name(&call.program))?.1;
        // The driver does not list what `-Wp` passes on. It gives its own macros a word of their own, but for these.
        let is_passed_on = |word: &&String| {
            word.len() > 2
                && starts(word, &["-D", "-U"])
                && !["-D_GNU_SOURCE", "-D_REENTRANT"].contains(&&***word)
        };
        let macros = call.arguments.iter().filter(is_passed_on).cloned();
        let arguments =
            plan::drivers_options(call).into_iter().chain(macros).chain(owned(["-x", language])).collect();
        Some(DriverCall::new(of_driver(call, driver.first()?, arguments), source))
    }

    /// The user's own inputs and options are between the driver's first objects and its libraries.
    fn link_call(&self, call: &Invocation) -> Option<Invocation> {
        let words = &call.arguments;
        let first = words.iter().position(|word| file_name(word).starts_with("crtbegin"))? + 1;
        let end = words.iter().position(|word| word.starts_with("-lgcc")).filter(|&end| end >= first);
        let is_own = |word: &&String| {
            !word.starts_with("-L/usr/lib") && !word.starts_with("-L/lib") && !is_temporary(word)
        };
        let is_input = |word: &str| {
            starts(word, &["-l", "-L"])
                || word.ends_with(".o")
                || word.ends_with(".a")
                || word.contains(".so") && path(word).is_file()
        };
        let mut is_value = false;
        let for_driver = |word: &String| {
            let is_plain = !std::mem::replace(&mut is_value, ["-soname", "-h", "-rpath"].contains(&&**word))
                && is_input(word);
            if is_plain { word.clone() } else { format!("-Wl,{word}") }
        };
        let mut own = words[first..end.unwrap_or(words.len())].to_vec();
        own.pop_if(|word| word == "--start-group");
        let mut options = without(&plan::drivers_options(call), &["-B", "-L"], &[]);
        options.extend(
            without(&own, &["-Map"], &["-Map=", "--dependency-file"]).iter().filter(is_own).map(for_driver),
        );
        driver_call::linking(&of_driver(call, call.variable("COLLECT_GCC")?, options))
    }

    fn stand_in(&self, plan: &mut Plan, job: usize, other: &DriverCall) {
        let (job, own) = (&plan.jobs[job], &plan.jobs[job].invocation);
        let assembly = value_of(&own.arguments, "-o")
            .filter(|file| *file != "-")
            .map_or("-".to_owned(), |file| word(job.path_of(file)));
        // The build's own call still writes its list of dependencies.
        let own =
            [vec![own.program.clone()], without(&own.arguments, &["-o"], &[]), owned(["-o", "/dev/null"])]
                .concat();
        plan.steps = vec![Step::Run(own), Step::Other(other.making("-S", &assembly))];
        (plan.vet, plan.output) = (None, None);
    }

    fn untouched(&self, call: &Call) -> Call {
        call.clone().with(plan::LINK, Some(""))
    }

    fn version_option(&self) -> &'static str {
        "-dumpfullversion"
    }

    fn later_stages(&self) -> &'static [&'static str] {
        &[".ltrans."]
    }

    /// GCC's driver makes the object after its compiler, and so our shim, has ended.
    fn machine_code(&self, job: &Job, is_sole_maker: bool) -> Result<Vec<PathBuf>, String> {
        let (folder, object) = (path(&job.folder), job.path_of(&job.product));
        let time = |file: &Path| file.metadata().and_then(|file| file.modified()).ok();
        let Some(assembled) = time(&folder.join(ASSEMBLY)) else { return Ok(kept_code(job)) };
        let is_object = has(&plan::drivers_options(&job.invocation), &["-c"]) && object.is_file();
        // Without line tables, the build has stripped it since.
        if is_sole_maker && is_object && time(&object) >= Some(assembled) && has_line_tables(&object) {
            return Ok(vec![object]);
        }
        let cause = match job
            .invocation
            .beside(&plan::assembling(job, word(folder.join(CODE).join("unit.o"))))
            .output()
        {
            Ok(made) if made.status.success() => return Ok(kept_code(job)),
            Ok(made) => String::from_utf8_lossy(&made.stderr).trim().to_owned(),
            Err(error) => error.to_string(),
        };
        Err(format!("its machine code was not read: {cause}"))
    }
}

/// A call of the driver, where `call` is of a program that it started.
fn of_driver(call: &Invocation, driver: &str, arguments: Vec<String>) -> Invocation {
    let mut call = Invocation { program: driver.to_owned(), arguments, ..call.clone() };
    call.environment.retain(|name, _| !starts(name, &["COLLECT_", "GCC_EXEC_PREFIX", "DEPENDENCIES_OUTPUT"]));
    call
}

/// Whether it is an object that the driver made for this link alone, such as `/tmp/ccA1b2C3.o`.
fn is_temporary(file: &str) -> bool {
    file.starts_with('/')
        && file_name(file).strip_prefix("cc").is_some_and(|rest| rest.len() == 8 && rest.ends_with(".o"))
}

fn is_gcc(tool: &Path) -> bool {
    real_name(tool).is_some_and(|name| plan::is_driver(&name))
}

/// Asks the driver that started this shim what it would have run.
fn proper(shim: &Path, name: &str, arguments: Vec<String>) -> io::Result<Call> {
    let driver = env::var_os("COLLECT_GCC").map_or_else(|| "gcc".into(), PathBuf::from);
    let options = env::var("COLLECT_GCC_OPTIONS").ok().as_deref().and_then(shlex::split).unwrap_or_default();
    let prefixes = options.windows(2).filter(|pair| pair[0] == "-B" && !has_shims(Path::new(&pair[1])));
    let question = prefixes.map(|pair| pair.concat()).chain([format!("-print-prog-name={name}")]).collect();
    // Only the folders after this shim's count, so that no chain of wrappers can come back to it.
    let mut folders = search_path("COMPILER_PATH");
    folders.drain(..folders.iter().position(|folder| Some(&**folder) == shim.parent()).unwrap_or(0));
    folders.retain(|folder| !has_shims(folder));
    let folders = env::join_paths(folders).ok().filter(|folders| !folders.is_empty());
    let question = Call::new(&driver, question)?.with("COMPILER_PATH", folders);
    let answer = question.command().output()?.stdout;
    let mut program =
        word(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(answer.trim_ascii()));
    if program == plan::LINKER {
        "ld".clone_into(&mut program);
    } else if program.is_empty() || path(&program).parent().is_some_and(has_shims) {
        return Err(io::Error::other(format!("{} does not say where it is", file_name(&word(driver)))));
    }
    // The link runs the driver again by this name, which must then not be a relative one.
    let call = Call::new(&path(&program), arguments)?;
    Ok(call.with("COLLECT_GCC", Some(std::path::absolute(question.program)?)))
}

/// A GCC outside the prefix that it was configured for finds its own programs before `COMPILER_PATH`.
fn is_relocated(driver: &Path, shims: &Path) -> bool {
    let answer = Command::new(driver).arg("-print-prog-name=cc1").env("COMPILER_PATH", shims).output();
    answer.is_ok_and(|answer| {
        answer.stdout.starts_with(b"/") && !answer.stdout.starts_with(shims.as_os_str().as_encoded_bytes())
    })
}
