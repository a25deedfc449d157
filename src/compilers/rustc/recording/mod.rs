//! Reaching rustc: as cargo's wrapper, or by a shim on `PATH`.

mod cargo;
mod codegen;
mod messages;
mod outputs;
pub(crate) mod plan;
mod remarks;
mod survey;
pub(crate) mod toolchain;
mod wrapper;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, io};

use self::toolchain::Toolchain;
use crate::compilers::calls::arguments::{file_name, path, starts, stem, word};
use crate::compilers::calls::call::Call;
use crate::compilers::calls::job::Invocation;
use crate::compilers::calls::plan::{Plan, Setting, Step};
use crate::compilers::calls::recorder::{Action, Recorder, Repeat, Shim};
use crate::compilers::calls::shims::{has_shims, real_tool};
use crate::compilers::llvm::pipeline::{self, LlvmPipeline};
use crate::compilers::pipeline::Pipeline;
use crate::compilers::reading::Input;
use crate::data::Origin;
use crate::data::function::Text;

/// In the folder of a call that is repeated, the folder of its outputs.
const OUT: &str = "out";

pub(super) struct RustcRecorder;

impl Recorder for RustcRecorder {
    fn own_shims(&self) -> &'static [&'static str] {
        &[wrapper::SHIM]
    }

    fn environment(&self, folder: &Path) -> io::Result<Vec<(&'static str, OsString)>> {
        let users = env::var_os(wrapper::VARIABLE).filter(|users| !word(users).ends_with(wrapper::SHIM));
        let ours = (wrapper::VARIABLE, folder.join(wrapper::SHIM).into());
        Ok(users.map(|users| (wrapper::USERS, users)).into_iter().chain([ours]).collect())
    }

    fn needs_shim(&self, tool: &Path, _: &Path) -> bool {
        (tool.ends_with("rustc") || tool.ends_with("cargo")) && tool.is_file()
    }

    fn intercept(&self, shim: &Shim) -> io::Result<Option<(Call, Action)>> {
        Ok(Some(match shim.name {
            wrapper::SHIM => (wrapped(shim.arguments.to_vec(), shim.is_recording)?, Action::Record),
            "rustc" => (shim.call()?, Action::Record),
            "cargo" => {
                // Its build scripts are to find the shims on `PATH`.
                let call = Call { changes: Vec::new(), ..shim.call()? };
                match cargo::listing(shim.arguments).filter(|_| shim.is_recording) {
                    Some(arguments) => (Call { arguments, ..call }, Action::List(cargo::library_in)),
                    None => (call, Action::PassOn),
                }
            }
            _ => return Ok(None),
        }))
    }

    fn plan(&self, call: &Call, setting: &Setting) -> io::Result<Plan> {
        let lines = |text: &str| Some(text.lines().map(str::to_owned).collect());
        let (invocation, driver) = (call.invocation(lines)?, rustc_in(call));
        // Without this variable, rustup chooses by the folder.
        let choice = invocation.variable("RUSTUP_TOOLCHAIN").unwrap_or(&invocation.directory);
        let ask = || serde_json::to_string(&Toolchain::ask(|| call.beside(&driver))).unwrap_or_default();
        let toolchain = || serde_json::from_str(&(setting.remembered)(&format!("{driver:?} {choice}"), &ask));
        Ok(plan::plan(&invocation, &driver, || toolchain().unwrap_or_default(), setting))
    }

    fn plan_again(
        &self,
        Repeat { mut call, driver, .. }: Repeat,
        setting: &Setting,
    ) -> io::Result<(Call, Plan)> {
        call.arguments = outputs::sent_to(&call.arguments, &format!("{}/{OUT}", setting.folder));
        Ok((Call::of(&call), plan::plan(&call, driver, || Toolchain::ask(|| call.beside(driver)), setting)))
    }

    fn pipeline(&self) -> &'static dyn Pipeline {
        &LlvmPipeline
    }

    fn watch(&self, plan: &mut Plan, _: &Origin, symbols: &[Text], folder: &Path) {
        const SERIAL: &str = "-Zno-parallel-backend";
        let options = pipeline::watch(plan, None, symbols, folder);
        if let Some(Step::Append(flags)) = plan.steps.first_mut() {
            // Threads would mix their dumps up.
            flags.retain(|flag| flag != SERIAL);
            flags
                .extend(options.iter().flat_map(|option| self.pass_flags(option)).chain([SERIAL.to_owned()]));
        }
    }

    fn pass_flags(&self, option: &str) -> Vec<String> {
        vec![format!("-Cllvm-args={option}")]
    }

    fn use_libraries(&self, call: &mut Invocation, folder: &Path) {
        let made = folder.join(OUT);
        for argument in &mut call.arguments {
            let again = argument.split_once('=').map(|(name, file)| (name, made.join(path(file_name(file)))));
            if let Some((name, file)) = again.filter(|(_, file)| file.is_file()) {
                *argument = format!("{name}={}", word(file));
            }
        }
        call.arguments.push(format!("-Ldependency={}", word(made)));
    }

    /// A link that rustc started is the only place where the crate's objects can be had.
    fn see_link(&self, arguments: &[String]) {
        let Some(folder) = env::var_os(outputs::OBJECTS).map(PathBuf::from) else { return };
        for object in arguments.iter().filter(|word| word.ends_with(outputs::OBJECT_ENDING)) {
            let _ = std::fs::copy(path(object), folder.join(path(file_name(object))));
        }
    }

    fn later_stages(&self) -> &'static [&'static str] {
        &[".lto.", "thin-lto.", ".codegen."]
    }

    fn inputs(&self, files: Vec<Input>) -> Vec<Input> {
        survey::joined(files)
    }
}

fn wrapped(mut arguments: Vec<String>, is_recording: bool) -> io::Result<Call> {
    // Cargo may have found rustc's shim on `PATH`.
    for program in arguments.iter_mut().take(2).filter(|word| path(word).parent().is_some_and(has_shims)) {
        *program = word(real_tool(&path(program)));
    }
    // Cargo starts rustc in the package's folder, and reads its configuration from its own.
    let folder = PathBuf::from(format!("/proc/{}/cwd", std::os::unix::process::parent_id()));
    let users = wrapper::users(&folder.read_link().or_else(|_| env::current_dir())?);
    match users.filter(|users| !(is_recording && wrapper::is_cache(users))) {
        Some(users) => Call::new(&users, arguments),
        None if arguments.is_empty() => Err(io::Error::other("it was not told which rustc")),
        None => Call::new(&path(&arguments.remove(0)), arguments),
    }
}

/// rustc itself in a call that may pass through wrappers, with rustup's `+toolchain`.
fn rustc_in(call: &Call) -> Vec<String> {
    let line: Vec<_> =
        [word(&call.program)].into_iter().chain(call.arguments.iter().take(3).cloned()).collect();
    let programs =
        line.iter().take_while(|word| !starts(word, &["-", "+", "@"]) && !word.ends_with(".rs")).count();
    let rustc = line[..programs].iter().rposition(|word| stem(word).starts_with("rustc"));
    let rustc = rustc.unwrap_or(programs.saturating_sub(1));
    let toolchain = line.get(rustc + 1).filter(|word| word.starts_with('+'));
    [&line[rustc]].into_iter().chain(toolchain).cloned().collect()
}
