//! Our flags for the compiler proper, `clang -cc1`. They mean the same in every mode of the driver.

use crate::compilers::calls::arguments::stem;
use crate::compilers::calls::job::{Invocation, Job};
use crate::compilers::calls::plan::Setting;

/// Parts of the triples for which line tables are more than a section that nothing loads.
const NO_LINE_TABLES: [&str; 7] = ["msvc", "uefi", "nvptx", "amdgcn", "spir", "bpf", "dxil"];
pub(crate) const LINE_TABLES: &str = "-debug-info-kind=line-tables-only";

pub(crate) fn record_flags(job: &Job, setting: &Setting) -> Vec<String> {
    let file = ["-opt-record-file".to_owned(), format!("{}/{}.opt.yaml", job.folder, stem(&job.name))];
    let passes = setting.pass_pattern().map(|pattern| ["-opt-record-passes".to_owned(), pattern]);
    file.into_iter().chain(passes.into_iter().flatten()).collect()
}

/// Has the compiler list the files that it reads, where the user did not ask for that.
pub(crate) fn dependency_flags(job: &Job) -> Vec<String> {
    vec!["-dependency-file".to_owned(), job.dependency_file(), "-MT".to_owned(), "unit".to_owned()]
}

pub(crate) fn replay_flags(job: &Job, setting: &Setting) -> Vec<String> {
    setting.replay_of(job).into_iter().flat_map(|option| ["-mllvm".to_owned(), option]).collect()
}

pub(crate) fn colour_flag(call: &Invocation, setting: &Setting) -> Option<String> {
    let is_chosen = call.arguments.iter().any(|word| word.starts_with("-f") && word.contains("color"));
    (setting.colour && !is_chosen).then(|| "-fcolor-diagnostics".to_owned())
}

pub(crate) fn takes_line_tables(triple: &str) -> bool {
    !NO_LINE_TABLES.iter().any(|part| triple.contains(part))
}
