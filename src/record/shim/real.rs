//! From the name that a shim was started under to the real tool's call.

use std::env;
use std::io;
use std::path::{Path, PathBuf};

use super::call::Call;
use super::folders::{has_shims, real_tool, search_path, without_shims};
use super::install::{Tool, proper_shims};
use crate::record::clang::handover;
use crate::record::gcc;
use crate::record::job::Compiler;
use crate::record::rustc::wrapper;
use crate::record::words::{bytes, file_name, path, starts, stem, word};

/// What a shim does about a call.
pub(super) enum Part {
    Compiler(Compiler),
    Cargo,
    /// It only passes the call on.
    None,
}

/// The call, and what to do about it. `is_recording` is false once the recording has ended.
pub(super) fn find(
    shim: &Path,
    started_as: &Path,
    arguments: Vec<String>,
    is_recording: bool,
) -> io::Result<(Call, Part)> {
    let name = word(shim.file_name().unwrap_or_default());
    Ok(match &*name {
        handover::SHIM => (clang(handed_over()?), Part::Compiler(Compiler::Clang)),
        wrapper::SHIM => (wrapped(arguments, is_recording)?, Part::Compiler(Compiler::Rustc)),
        name if gcc::PROGRAMS.contains(&name) => {
            (proper(shim, name, arguments)?, Part::Compiler(Compiler::Gcc))
        }
        _ => {
            let real = real_tool(shim);
            // A driver takes its mode and target from its name, which a link to the shim may have changed.
            let alias = started_as
                .file_name()
                .filter(|alias| **alias != *name)
                .map(|alias| real.with_file_name(alias));
            let mut call = Call { name: alias.map(Into::into), ..Call::new(&real, arguments)? };
            match Tool::at(&real) {
                // It would store the paths of the shims that it finds.
                Some(Tool::Cmake) => (call, Part::None),
                // Its build scripts are to find the shims on `PATH`.
                Some(Tool::Cargo) => (Call { changes: Vec::new(), ..call }, Part::Cargo),
                Some(Tool::Rustc) => (call, Part::Compiler(Compiler::Rustc)),
                Some(Tool::Gcc) => {
                    let is_question =
                        |word: &String| starts(word, &["-print-", "--print-", "-dump", "--version", "-###"]);
                    if is_recording && !call.arguments.iter().any(is_question) && call.arguments != ["-v"] {
                        call.arguments.insert(0, format!("-B{}/", word(proper_shims()?)));
                    }
                    (call, Part::None)
                }
                Some(Tool::Clang) | None => (clang(call), Part::Compiler(Compiler::Clang)),
            }
        }
    })
}

/// With the user's own edits to its arguments, and without ours.
fn clang(call: Call) -> Call {
    let users = env::var_os(handover::VARIABLE).and_then(|edits| handover::users_edits(&word(edits)));
    call.with(handover::VARIABLE, users.as_deref().map(bytes))
        .with("COMPILER_PATH", without_shims("COMPILER_PATH"))
}

fn handed_over() -> io::Result<Call> {
    let (executable, mut arguments) = handover::parent()?;
    let name = path(&arguments.remove(0));
    // The path that it was called by says more than the executable's: `clang++` is a link to `clang`.
    let call = match Call::new(&name, arguments.clone()) {
        Ok(call) if call.program.canonicalize().is_ok_and(|real| real == executable) => call,
        _ => Call::new(&executable, arguments)?,
    };
    Ok(Call { name: Some(name.into()), ..call })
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
pub(super) fn rustc_in(call: &Call) -> Vec<String> {
    let line: Vec<_> =
        [word(&call.program)].into_iter().chain(call.arguments.iter().take(3).cloned()).collect();
    let programs =
        line.iter().take_while(|word| !starts(word, &["-", "+", "@"]) && !word.ends_with(".rs")).count();
    let rustc = line[..programs].iter().rposition(|word| stem(word).starts_with("rustc"));
    let rustc = rustc.unwrap_or(programs.saturating_sub(1));
    let toolchain = line.get(rustc + 1).filter(|word| word.starts_with('+'));
    [&line[rustc]].into_iter().chain(toolchain).cloned().collect()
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
    if program == gcc::LINKER {
        "ld".clone_into(&mut program);
    } else if program.is_empty() || path(&program).parent().is_some_and(has_shims) {
        return Err(io::Error::other(format!("{} does not say where it is", file_name(&word(driver)))));
    }
    // The link runs the driver again by this name, which must then not be a relative one.
    let call = Call::new(&path(&program), arguments)?;
    Ok(call.with("COLLECT_GCC", Some(std::path::absolute(question.program)?)))
}
