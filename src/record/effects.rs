//! What a job that has ended read and wrote: its source files, the variables, and the outputs that its arguments name.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::SystemTime;

use crate::compilers::calls::arguments::{bytes, path, word};
use crate::compilers::calls::job::{DEPENDENCIES, Job};
use crate::compilers::calls::shims::listed;
use crate::names::symbol;

/// With this rustc starts the line of a variable that the crate reads.
const VARIABLE: &str = "# env-dep:";

/// Fills in the job's inputs, and the variables that it read.
pub(super) fn learn_inputs(job: &mut Job) {
    let text = std::fs::read(path(&job.folder).join(DEPENDENCIES)).unwrap_or_default();
    let text = word(OsStr::from_bytes(&text));
    let files = prerequisites(&text).into_iter().chain(job.source.clone());
    let files: BTreeSet<_> = files.map(|file| word(job.path_of(&file))).collect();
    job.inputs = files.into_iter().filter(|file| !symbol::is_system_file(file)).collect();
    for line in text.lines().filter_map(|line| line.strip_prefix(VARIABLE)) {
        let name = line.split('=').next().unwrap_or(line);
        if let Some(value) = env::var_os(bytes(name)) {
            job.invocation.environment.entry(name.to_owned()).or_insert(word(value));
        }
    }
}

/// Fills in the job's outputs. An option may hold a file's name after `=` or `,`, or right after its own letters.
pub(super) fn learn_outputs(job: &mut Job, started: SystemTime) {
    let is_written = |name: &&str| {
        let file = job.path_of(name);
        let is_new =
            |file: std::fs::Metadata| file.is_file() && file.modified().is_ok_and(|time| time >= started);
        file.metadata().is_ok_and(is_new) && !job.inputs.contains(&word(file))
    };
    let named = job.invocation.arguments.iter().flat_map(|argument| names_in(argument));
    let outputs: BTreeSet<_> = named.filter(is_written).map(str::to_owned).collect();
    job.outputs = outputs.into_iter().collect();
}

/// The parts of an argument that may be the name of a file. Each is a slice of it.
pub(super) fn names_in(argument: &str) -> impl Iterator<Item = &str> {
    let joined = ["-o", "-MF", "-MJ"].into_iter().filter_map(|option| argument.strip_prefix(option));
    let is_option = argument.starts_with('-');
    let parts = argument.split(move |c| is_option && (c == '=' || c == ','));
    parts.chain(joined).filter(|name| !name.is_empty() && !name.starts_with('-'))
}

/// The makefiles that may have chosen the job's options, if a plain make started it. Such a make compiles nothing
/// again when they change.
pub(super) fn makefiles(folder: &Path, root: &Path) -> Vec<String> {
    let is_makefile = |file: &std::path::PathBuf| {
        let name = word(file.file_name().unwrap_or_default()).to_lowercase();
        name.contains("makefile") || name.ends_with(".mk") || name.ends_with(".mak")
    };
    if folder.ancestors().any(|above| above.join("CMakeCache.txt").exists()) {
        return Vec::new();
    }
    let folders = folder.ancestors().take_while(|above| *above == folder || above.starts_with(root));
    folders.flat_map(|above| listed(above).unwrap_or_default()).filter(is_makefile).map(word).collect()
}

/// The files after the colon of each rule.
fn prerequisites(text: &str) -> Vec<String> {
    const SPACE: &str = "\0";
    let text = text.replace("\\\r\n", " ").replace("\\\n", " ").replace("\\ ", SPACE);
    let rules = text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "));
    let files = rules.flat_map(|(_, files)| files.split_whitespace());
    files.map(|file| file.replace(SPACE, " ").replace("\\#", "#").replace("$$", "$")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dependency_file_is_read_with_its_escapes() {
        let text = "my\\ a.o: a.c \\\n  my\\ dir/b\\#1.h c$$.h\nc$$.h:\n# env-dep:HOME=/x: y\n";
        assert_eq!(prerequisites(text), ["a.c", "my dir/b#1.h", "c$.h"]);
    }

    #[test]
    fn an_option_may_name_a_file() {
        let names = |argument| names_in(argument).collect::<Vec<_>>();
        assert_eq!(
            [names("a=b.c"), names("-Wl,-Map=a.map"), names("-MJa.json")],
            [["a=b.c"], ["a.map"], ["a.json"]]
        );
    }
}
